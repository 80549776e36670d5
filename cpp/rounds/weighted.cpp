#include "rounds/weighted.hpp"

#include <algorithm>
#include <vector>

#include "rounds/batch_loops.hpp"
#include "rounds/influence.hpp"
#include "rounds/weighted_frontier_kernel.hpp"
#include "rounds/weighted_matrix_kernel.hpp"
#include "rounds/weighted_peel_kernel.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

// One worker's kernels for the rounds, and the choice between them.
class WeightedKernels {
 public:
  static bool suits_matrix(const Graph& graph, const Settings& settings) {
    return settings.kernel == Kernel::automatic && WeightedMatrixKernel::suits(graph);
  }

  // Calls use(kernel) with a kernel that stands at round 0.
  template <class Use>
  void with_rounds(const Network& network, const Graph& graph, const Settings& settings,
                   Splitter& splitter, const Use& use) {
    const Influence influence = orienter_.orient(network, graph, splitter);
    if (suits_matrix(graph, settings)) {
      matrix_.start(influence, splitter, settings.isa);
      use(matrix_);
    } else {
      frontier_.start(influence, splitter, settings.isa);
      use(frontier_);
    }
  }

 private:
  Orienter orienter_;
  WeightedMatrixKernel matrix_;
  WeightedFrontierKernel frontier_;
};

struct Peeler {
  Orienter orienter;
  WeightedPeelKernel kernel;
};

bool has_weights(const Network& network) {
  return network.weights || network.batch.indices.empty();
}

CanSplit if_on_frontier(const Settings& settings) {
  return
      [&settings](const Graph& graph) { return !WeightedKernels::suits_matrix(graph, settings); };
}

}  // namespace

void weighted_entropies(const Network& network, const Settings& settings,
                        const AllocateEmbedding& allocate) {
  FASTDHC_ASSERT(has_weights(network));
  const auto append = [&](const Graph& graph, WeightedKernels& kernels, Splitter& splitter,
                          std::vector<double>& entropies) {
    kernels.with_rounds(network, graph, settings, splitter,
                        [&](auto& kernel) { append_entropies(kernel, entropies); });
  };
  embed_each_graph<WeightedKernels>(network.batch, settings, if_on_frontier(settings), allocate,
                                    append);
}

void h_indices(const Network& network, const Settings& settings, std::span<const offset_t> orders,
               double* out) {
  FASTDHC_ASSERT(has_weights(network) && std::is_sorted(orders.begin(), orders.end()));
  const auto write = [&](const Graph& graph, WeightedKernels& kernels, Splitter& splitter) {
    const RoundRows<double> rows{orders, out + graph.first_node, network.batch.n_nodes()};
    kernels.with_rounds(network, graph, settings, splitter,
                        [&](auto& kernel) { write_rounds(kernel, rows); });
  };
  for_each_graph<WeightedKernels>(network.batch, settings, if_on_frontier(settings), write);
}

void coreness(const Network& network, const Settings& settings, double* out) {
  FASTDHC_ASSERT(has_weights(network));
  const auto write = [&](const Graph& graph, Peeler& peeler, Splitter& splitter) {
    const Influence influence = peeler.orienter.orient(network, graph, splitter);
    peeler.kernel.coreness(influence, splitter, settings.isa, out + graph.first_node);
  };
  for_each_graph<Peeler>(network.batch, settings, if_dominant(network.batch), write);
}

}  // namespace fastdhc
