#include "rounds/dhc.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "rounds/batch_loops.hpp"
#include "rounds/bitset_kernel.hpp"
#include "rounds/frontier_kernel.hpp"
#include "rounds/influence.hpp"
#include "rounds/level_observers.hpp"
#include "rounds/peel_kernel.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

// One worker's kernels, and the choice among them.
class Kernels {
 public:
  static bool suits_bitsets(const Graph& graph, Mode mode, const Settings& settings) {
    return graph.n_nodes <= 512 && mode != Mode::all && settings.kernel == Kernel::automatic;
  }

  // Calls use(kernel) with the smallest bitset kernel that holds the graph.
  template <class Use>
  void with_bitsets(const Graph& graph, Isa isa, const Use& use) {
    const auto try_one = [&](auto& kernel) {
      if (graph.n_nodes > kernel.kCapacity) return false;
      with_isa(isa, [&](auto) FASTDHC_INLINE { use(kernel); });
      return true;
    };
    const bool held =
        std::apply([&](auto&... kernels) { return (try_one(kernels) || ...); }, bitset_);
    FASTDHC_ASSERT(held);
  }

  // Calls use(kernel) with a frontier kernel that stands at round 0.
  template <class Use>
  void with_frontier(const Influence& influence, const Settings& settings, Splitter& splitter,
                     const Use& use) {
    if (settings.kernel != Kernel::sparse_wide && narrow_.fits(influence)) {
      narrow_.start(influence, splitter, settings.isa);
      use(narrow_);
    } else {
      wide_.start(influence, splitter, settings.isa);
      use(wide_);
    }
  }

  Orienter orienter;
  PeelKernel peel;

 private:
  std::tuple<BitsetKernel<64>, BitsetKernel<128>, BitsetKernel<256>, BitsetKernel<512>> bitset_;
  FrontierKernel<std::int16_t> narrow_;
  FrontierKernel<std::int32_t> wide_;
};

void write_in_degrees(const Graph graph, Splitter& splitter, index_t* degrees) {
  std::fill_n(degrees, graph.n_nodes, 0);
  constexpr offset_t kStep = 1 << 20;
  for (offset_t e = graph.indptr[0], last = graph.indptr[graph.n_nodes]; e < last;) {
    const offset_t length = std::min(last - e, kStep), end = e + length;
    FASTDHC_UNROLL
    for (; e < end; ++e) ++degrees[graph.indices[e] - graph.first_node];
    splitter.spend(length);
  }
}

CanSplit if_on_frontier(Mode mode, const Settings& settings) {
  return [mode, &settings](const Graph& graph) {
    return !Kernels::suits_bitsets(graph, mode, settings);
  };
}

}  // namespace

void dhc_entropies(const Network& network, const Settings& settings,
                   const AllocateEmbedding& allocate) {
  FASTDHC_ASSERT(!network.weights);
  const auto append = [&](const Graph& graph, Kernels& kernels, Splitter& splitter,
                          std::vector<double>& entropies) {
    const Influence influence = kernels.orienter.orient(network, graph, splitter);
    const auto by_level = [&]<int Capacity>(BitsetKernel<Capacity>& kernel) FASTDHC_INLINE {
      LevelEntropies<Capacity> observer(influence.sources);
      observer.append_to(entropies, kernel.run_levels(influence, observer));
    };
    const auto by_round = [&](auto& kernel) { append_entropies(kernel, entropies); };
    if (Kernels::suits_bitsets(graph, network.mode, settings)) {
      kernels.with_bitsets(graph, settings.isa, by_level);
    } else {
      kernels.with_frontier(influence, settings, splitter, by_round);
    }
  };
  embed_each_graph<Kernels>(network.batch, settings, if_on_frontier(network.mode, settings),
                            allocate, append);
}

void h_indices(const Network& network, const Settings& settings, std::span<const offset_t> orders,
               index_t* out) {
  FASTDHC_ASSERT(!network.weights && std::is_sorted(orders.begin(), orders.end()));
  const auto write = [&](const Graph& graph, Kernels& kernels, Splitter& splitter) {
    const Influence influence = kernels.orienter.orient(network, graph, splitter);
    const RoundRows<index_t> rows{orders, out + graph.first_node, network.batch.n_nodes()};
    const auto by_level = [&](auto& kernel) FASTDHC_INLINE {
      LevelValues observer(influence.sources, rows);
      observer.finish(kernel.run_levels(influence, observer));
    };
    const auto by_round = [&](auto& kernel) { write_rounds(kernel, rows); };
    if (Kernels::suits_bitsets(graph, network.mode, settings)) {
      kernels.with_bitsets(graph, settings.isa, by_level);
    } else {
      kernels.with_frontier(influence, settings, splitter, by_round);
    }
  };
  for_each_graph<Kernels>(network.batch, settings, if_on_frontier(network.mode, settings), write);
}

void coreness(const Network& network, const Settings& settings, index_t* out) {
  FASTDHC_ASSERT(!network.weights);
  const auto write = [&](const Graph& graph, Kernels& kernels, Splitter& splitter) {
    index_t* const core = out + graph.first_node;
    if (network.mode == Mode::in) {  // peeling needs only the number of sources: no transpose
      write_in_degrees(graph, splitter, core);
      kernels.peel.coreness(graph, splitter, core);
      return;
    }
    const Influence influence = kernels.orienter.orient(network, graph, splitter);
    if (Kernels::suits_bitsets(graph, network.mode, settings)) {
      kernels.with_bitsets(graph, settings.isa,
                           [&](auto& kernel) FASTDHC_INLINE { kernel.coreness(influence, core); });
    } else {
      for (index_t v = 0; v < graph.n_nodes; ++v) core[v] = influence.sources.degree(v);
      kernels.peel.coreness(influence.dependents, splitter, core);
    }
  };
  for_each_graph<Kernels>(network.batch, settings, if_dominant(network.batch), write);
}

}  // namespace fastdhc
