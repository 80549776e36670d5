#include "rounds/dhc.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "rounds/batch_loops.hpp"
#include "rounds/bitset_kernel.hpp"
#include "rounds/frontier_kernel.hpp"
#include "rounds/influence.hpp"
#include "rounds/level_kernel.hpp"
#include "rounds/level_observers.hpp"
#include "rounds/packed_kernel.hpp"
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

  // Finds the rounds with the kernel that suits the graph. One that goes by levels is passed to
  // by_level, as a function of the observer. One that goes by rounds is passed to by_round, and
  // stands at round 0. A caller that wants only the first two rounds is better off by rounds.
  template <class ByLevel, class ByRound>
  void run(const Influence& influence, const Settings& settings, bool wants_late_rounds,
           Splitter& splitter, const ByLevel& by_level, const ByRound& by_round) {
    const bool is_free = settings.kernel == Kernel::automatic;
    if (suits_bitsets(influence.sources, influence.mode, settings)) {
      with_bitsets(influence.sources, settings.isa, [&](auto& kernel) FASTDHC_INLINE {
        by_level([&](auto& observer) FASTDHC_INLINE { kernel.run_levels(influence, observer); });
      });
    } else if (is_free && packed_.try_start(influence, splitter)) {
      by_round(packed_);
    } else if (is_free && wants_late_rounds && levels_.try_start(influence)) {
      by_level([&](auto& observer) { levels_.run_levels(splitter, settings.isa, observer); });
    } else if (settings.kernel != Kernel::sparse_wide && narrow_.fits(influence)) {
      narrow_.start(influence, splitter, settings.isa);
      by_round(narrow_);
    } else {
      wide_.start(influence, splitter, settings.isa);
      by_round(wide_);
    }
  }

  LevelEntropies::Storage level_storage;
  Orienter orienter;
  PeelKernel peel;

 private:
  std::tuple<BitsetKernel<64>, BitsetKernel<128>, BitsetKernel<256>, BitsetKernel<512>> bitset_;
  LevelKernel levels_;
  PackedKernel packed_;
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

CanSplit unless_small(Mode mode, const Settings& settings) {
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
    const auto by_level = [&](const auto& run_levels) FASTDHC_INLINE {
      LevelEntropies observer(influence.sources, kernels.level_storage, entropies);
      run_levels(observer);
    };
    const auto by_round = [&](auto& kernel) { append_entropies(kernel, entropies); };
    kernels.run(influence, settings, true, splitter, by_level, by_round);
  };
  embed_each_graph<Kernels>(network.batch, settings, unless_small(network.mode, settings), allocate,
                            append);
}

void h_indices(const Network& network, const Settings& settings, std::span<const offset_t> orders,
               index_t* out) {
  FASTDHC_ASSERT(!network.weights && std::is_sorted(orders.begin(), orders.end()));
  const bool wants_late_rounds = !orders.empty() && orders.back() > 2;
  const auto write = [&](const Graph& graph, Kernels& kernels, Splitter& splitter) {
    const Influence influence = kernels.orienter.orient(network, graph, splitter);
    const RoundRows<index_t> rows{orders, out + graph.first_node, network.batch.n_nodes()};
    const auto by_level = [&](const auto& run_levels) FASTDHC_INLINE {
      LevelValues observer(influence.sources, rows);
      run_levels(observer);
    };
    const auto by_round = [&](auto& kernel) { write_rounds(kernel, rows); };
    kernels.run(influence, settings, wants_late_rounds, splitter, by_level, by_round);
  };
  for_each_graph<Kernels>(network.batch, settings, unless_small(network.mode, settings), write);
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
