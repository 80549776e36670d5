#include "dhc.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "bitset_kernel.hpp"
#include "frontier_kernel.hpp"
#include "level_observers.hpp"
#include "peel_kernel.hpp"
#include "schedule.hpp"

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
  void with_frontier(const Graph& graph, const Settings& settings, Crew& crew, const Use& use) {
    const auto start = [&](auto& kernel) {
      kernel.start(graph, crew, settings.isa);
      use(kernel);
    };
    settings.kernel != Kernel::sparse_wide&& narrow_.fits(graph) ? start(narrow_) : start(wide_);
  }

  PeelKernel peel;

 private:
  std::tuple<BitsetKernel<64>, BitsetKernel<128>, BitsetKernel<256>, BitsetKernel<512>> bitset_;
  FrontierKernel<std::int16_t> narrow_;
  FrontierKernel<std::int32_t> wide_;
};

// Calls body(graph, run, kernels, crew) for each graph, in order within a run.
template <class Body>
void for_each_graph(const Batch& batch, const std::vector<Run>& runs, Team& team,
                    const Body& body) {
  for_each_run<Kernels>(runs, team, [&](offset_t run, Kernels& kernels, Crew& crew) {
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) body(batch[g], run, kernels, crew);
  });
}

// The entropy sequences of one run, end to end.
struct alignas(kCacheLine) Sequences {
  void end_sequence() {
    longest = std::max(longest, std::ssize(entropies) - ends.back());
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
  std::ptrdiff_t longest = 1;
};

}  // namespace

void dhc_entropies(const Batch& batch, const Settings& settings,
                   const std::function<Embedding(offset_t)>& allocate) {
  Team team(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, team.size());
  std::vector<Sequences> sequences(runs.size());

  for_each_graph(
      batch, runs, team, [&](const Graph& graph, offset_t run, Kernels& kernels, Crew& crew) {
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
          kernels.with_frontier(graph, settings, crew, by_round);
        }
        sequences[run].end_sequence();
      });

  offset_t longest = 1;
  for (const Sequences& run : sequences) longest = std::max<offset_t>(longest, run.longest);
  const Embedding out = allocate(longest);
  team.run(std::ssize(runs), [&](offset_t run, int) {
    sequences[run].align(out.values + runs[run].begin * out.width, out.width);
  });
}

void h_indices(const Batch& batch, const Settings& settings, std::span<const offset_t> orders,
               index_t* out) {
  Team team(useful_threads(batch, settings.n_threads), settings.poll);
  for_each_graph(batch, plan_runs(batch, team.size()), team,
                 [&](const Graph& graph, offset_t, Kernels& kernels, Crew& crew) {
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
                     kernels.with_frontier(graph, settings, crew, by_round);
                   }
                 });
}

void coreness(const Batch& batch, const Settings& settings, index_t* out) {
  Team team(useful_threads(batch, settings.n_threads), settings.poll);
  for_each_graph(batch, plan_runs(batch, team.size()), team,
                 [&](const Graph& graph, offset_t, Kernels& kernels, Crew& crew) {
                   index_t* const core = out + graph.first_node;
                   const auto on_bitsets = [&](auto& kernel)
                                               FASTDHC_INLINE { kernel.coreness(graph, core); };
                   if (!kernels.try_bitset(graph, settings, on_bitsets))
                     kernels.peel.coreness(graph, crew, core);
                 });
}

}  // namespace fastdhc
