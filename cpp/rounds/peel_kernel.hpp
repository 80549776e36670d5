// Coreness alone, by peeling: for k = 0, 1, ..., remove nodes of degree k until none is left.
//
// One thread peels a graph: sharing the waves, by atomic counters or by owners, measured slower on
// two cores, since nearly every step writes to a scattered counter.
//
// Cost: one pass over the edges, and one over the remaining nodes for each level, which is no more,
// since a node remains for at most as many levels as it has neighbours.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "graph/graph.hpp"
#include "runtime/buffer.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

class PeelKernel {
 public:
  // The graph lists each node's dependents, and `core` comes with its number of sources. That is
  // its remaining degree, which stops falling at the level that removes it.
  void coreness(const Graph graph, Splitter& splitter, index_t* const core) {
    const index_t n = graph.n_nodes;
    index_t* const remaining = remaining_.reserve(n + offset_t{1});
    index_t* const queue = queue_.reserve(n + offset_t{1});
    index_t level = std::numeric_limits<index_t>::max(), n_remaining = n, n_left = n;
    for (index_t v = 0; v < n; ++v) {
      level = std::min(level, core[v]);
      remaining[v] = v;
    }
    const bool very_sparse = graph.n_entries() < offset_t{3} * n;
    for (; n_left > 0; ++level) {
      index_t n_kept = 0, tail = 0;
      for (index_t i = 0; i < n_remaining; ++i) {
        const index_t v = remaining[i], degree = core[v];
        remaining[n_kept] = queue[tail] = v;
        n_kept += degree > level;
        tail += degree == level;
      }
      splitter.spend(n_remaining);
      n_remaining = n_kept;
      // Once all that are left are in the queue, their rows have nothing to tell.
      for (index_t head = 0; head < tail && tail < n_left;) {
        const index_t end = head + std::min(tail - head, kNodesBetweenChecks);
        const std::span<const index_t> wave(queue + head, queue + end);
        if (very_sparse) {
          tail += remove<true>(graph, splitter, wave, level, core, queue + tail);
        } else {
          tail += remove<false>(graph, splitter, wave, level, core, queue + tail);
        }
        head = end;
      }
      n_left -= tail;
    }
  }

 private:
  static constexpr index_t kNodesBetweenChecks = 2048;

  // Lowers the degrees around a wave. Writes the nodes that reach the level, and returns how many.
  // In a very sparse graph many do, and a branch for them would be mispredicted.
  template <bool BranchFree>
  static index_t remove(const Graph graph, Splitter& splitter, std::span<const index_t> wave,
                        index_t level, index_t* core, index_t* reached) {
    const auto count = static_cast<index_t>(wave.size());
    offset_t n_reached = 0, work = 0;
    for (index_t i = 0; i < count; ++i) {
      prefetch_rows(graph, i, count, [=](index_t j) { return wave[j]; });
      const auto row = graph.row(wave[i]);
      for (const index_t id : row) {
        const index_t v = id - graph.first_node, degree = core[v];
        core[v] = degree - (degree > level);
        if constexpr (BranchFree) {
          reached[n_reached] = v;
          n_reached += degree == level + 1;
        } else if (degree == level + 1) [[unlikely]] {
          reached[n_reached++] = v;
        }
      }
      work += std::ssize(row);
    }
    splitter.spend(work);
    return static_cast<index_t>(n_reached);
  }

  Buffer<index_t> remaining_, queue_;
};

}  // namespace fastdhc
