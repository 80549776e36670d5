#include "rounds/dhc.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "graph/schedule.hpp"
#include "rounds/bitset_kernel.hpp"
#include "rounds/frontier_kernel.hpp"
#include "rounds/level_observers.hpp"
#include "rounds/peel_kernel.hpp"

namespace fastdhc {
namespace {

// One worker's kernels, and the choice among them.
class Kernels {
 public:
  // Calls use(kernel) with the bitset kernel that suits the graph, if one does.
  template <class Use>
  bool try_bitset(const Graph& graph, const Settings& settings, const Use& use) {
    if (settings.kernel != Kernel::automatic) return false;
    const auto try_one = [&](auto& kernel) {
      if (graph.n_nodes > kernel.kCapacity) return false;
      with_isa(settings.isa, [&](auto) FASTDHC_INLINE { use(kernel); });
      return true;
    };
    return std::apply([&](auto&... kernels) { return (try_one(kernels) || ...); }, bitset_);
  }

  // Calls use(kernel) with a frontier kernel that stands at round 0.
  template <class Use>
  void with_frontier(const Graph& graph, const Settings& settings, Splitter& splitter,
                     const Use& use) {
    const auto start = [&](auto& kernel) {
      kernel.start(graph, splitter, settings.isa);
      use(kernel);
    };
    if (settings.kernel != Kernel::sparse_wide && narrow_.fits(graph)) {
      start(narrow_);
    } else {
      start(wide_);
    }
  }

  PeelKernel peel;

 private:
  std::tuple<BitsetKernel<64>, BitsetKernel<128>, BitsetKernel<256>, BitsetKernel<512>> bitset_;
  FrontierKernel<std::int16_t> narrow_;
  FrontierKernel<std::int32_t> wide_;
};

// Calls body(graph, run, kernels, splitter) for each graph, in order within a run.
template <class Body>
void for_each_graph(const Batch& batch, const std::vector<Run>& runs, ThreadPool& pool,
                    const Body& body) {
  for_each_run<Kernels>(runs, pool, [&](offset_t run, Kernels& kernels, Splitter& splitter) {
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g)
      body(batch[g], run, kernels, splitter);
  });
}

// The entropy sequences of one run, end to end.
struct alignas(kCacheLine) Sequences {
  void end_sequence() {
    longest = std::max<offset_t>(longest, std::ssize(entropies) - ends.back());
    ends.push_back(std::ssize(entropies));
  }

  void align(double* row, offset_t width) const {
    for (std::size_t i = 1; i < ends.size(); ++i, row += width) {
      const offset_t kept = std::min(ends[i] - ends[i - 1], width - 1);
      std::copy_n(entropies.data() + ends[i - 1], kept, row);
      std::fill(row + kept, row + width, entropies[ends[i] - 1]);
    }
  }

  std::vector<double> entropies;
  std::vector<offset_t> ends{0};
  offset_t longest = 1;
};

}  // namespace

void dhc_entropies(const Batch& batch, const Settings& settings,
                   const std::function<Embedding(offset_t)>& allocate) {
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size());
  std::vector<Sequences> sequences(runs.size());

  for_each_graph(
      batch, runs, pool,
      [&](const Graph& graph, offset_t run, Kernels& kernels, Splitter& splitter) {
        std::vector<double>& entropies = sequences[run].entropies;
        const auto by_level = [&]<int Capacity>(BitsetKernel<Capacity>& kernel) FASTDHC_INLINE {
          LevelEntropies<Capacity> observer(graph);
          observer.append_to(entropies, kernel.run_levels(graph, observer));
        };
        const auto by_round = [&](auto& kernel) {
          do entropies.push_back(kernel.entropy());
          while (kernel.advance());
        };
        if (!kernels.try_bitset(graph, settings, by_level)) {
          kernels.with_frontier(graph, settings, splitter, by_round);
        }
        sequences[run].end_sequence();
      });

  offset_t longest = 1;
  for (const Sequences& run : sequences) longest = std::max(longest, run.longest);
  const Embedding out = allocate(longest);
  pool.run(std::ssize(runs), [&](offset_t run, int) {
    sequences[run].align(out.values + runs[run].begin * out.width, out.width);
  });
}

void h_indices(const Batch& batch, const Settings& settings, std::span<const offset_t> orders,
               index_t* out) {
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  for_each_graph(batch, plan_runs(batch, pool.size()), pool,
                 [&](const Graph& graph, offset_t, Kernels& kernels, Splitter& splitter) {
                   const RoundRows rows{orders, out + graph.first_node, batch.n_nodes()};
                   const auto by_level = [&](auto& kernel) FASTDHC_INLINE {
                     LevelValues observer(graph, rows);
                     observer.finish(kernel.run_levels(graph, observer));
                   };
                   const auto by_round = [&](auto& kernel) {
                     bool moving = true;
                     for (std::size_t i = 0; i < orders.size(); ++i) {
                       while (moving && kernel.round() < orders[i]) moving = kernel.advance();
                       kernel.copy_values(rows.row(i));
                     }
                   };
                   if (!kernels.try_bitset(graph, settings, by_level)) {
                     kernels.with_frontier(graph, settings, splitter, by_round);
                   }
                 });
}

void coreness(const Batch& batch, const Settings& settings, index_t* out) {
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  for_each_graph(batch, plan_runs(batch, pool.size()), pool,
                 [&](const Graph& graph, offset_t, Kernels& kernels, Splitter& splitter) {
                   index_t* const core = out + graph.first_node;
                   const auto on_bitsets = [&](auto& kernel)
                                               FASTDHC_INLINE { kernel.coreness(graph, core); };
                   if (!kernels.try_bitset(graph, settings, on_bitsets))
                     kernels.peel.coreness(graph, splitter, core);
                 });
}

}  // namespace fastdhc
