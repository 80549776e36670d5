// Every H-index round of a small graph, on bitsets.
//
// A node's value is at least k in round t exactly when k or more of its neighbours had a value of
// at least k in round t - 1. So each level k evolves on its own: start from the nodes of degree k
// or more, and in each round remove, all at once, those with fewer than k neighbours left. The
// k-core remains. The kernel runs one level after the other. Removing a node adds its adjacency
// row to bit-sliced counters, whose overflow names the nodes to remove next, so no node is tested.
//
// Cost: one pass over the edges, and one row addition for each unit by which a value falls.
#pragma once

#include <algorithm>
#include <cstring>

#include "graph/graph.hpp"
#include "rounds/influence.hpp"
#include "rounds/node_set.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

template <int Capacity>
class BitsetKernel {
 public:
  static constexpr index_t kCapacity = Capacity;

  // Tells the observer, for levels 1, 2, and so on:
  //   begin_level(size)             how many nodes have at least that degree;
  //   remove(round, nodes, count)   who falls below the level, in rounds 1, 2, and so on;
  //   end_level().
  // Only an observer that has kNeedsNodes may read `nodes`. Last comes finish(top_level, hubs). The
  // hubs have a degree above the last level, and are too few to keep a higher value in round 1.
  template <class Observer>
  FASTDHC_INLINE void run_levels(const Influence& influence, Observer& observer) {
    const Graph& graph = influence.sources;
    Counters<Capacity> below_degree = load(influence);
    Counters<Capacity> at_start = below_degree;
    Set members = Set::first(graph.n_nodes);
    index_t n_members = graph.n_nodes;
    for (index_t level = 1;; ++level) {
      below_degree.increment();
      const index_t n_too_low = members.extract(below_degree.overflow, removed_);
      n_members -= n_too_low;
      if (n_members <= level) {
        const index_t n_hubs = Set(members).extract(members, removed_);
        return observer.finish(level - 1, Nodes(removed_, n_hubs));
      }
      at_start.increment();
      add_removed_rows(at_start, n_too_low);

      observer.begin_level(n_members);
      Counters<Capacity> lost = at_start;
      Set alive = members;
      for (index_t round = 1, n_alive = n_members;; ++round) {
        const index_t count = alive.extract(lost.overflow, removed_);
        if (count == 0) break;
        observer.remove(round, removed_, count);
        n_alive -= count;
        if (n_alive == 0) break;
        if (n_alive <= level) {  // too few are left to support one another
          if constexpr (Observer::kNeedsNodes) Set(alive).extract(alive, removed_);
          observer.remove(round + 1, removed_, n_alive);
          break;
        }
        add_removed_rows(lost, count);
      }
      observer.end_level();
    }
  }

  // The last round alone. Cores are nested, so each level goes on from the one before.
  FASTDHC_INLINE void coreness(const Influence& influence, index_t* core) {
    const Graph& graph = influence.sources;
    Counters<Capacity> lost = load(influence);
    Set alive = Set::first(graph.n_nodes);
    for (index_t level = 0, n_alive = graph.n_nodes; n_alive > 0; ++level) {
      lost.increment();
      index_t n_removed = 0;
      while (const index_t count = alive.extract(lost.overflow, removed_ + n_removed)) {
        n_removed += count;
        if (n_removed == n_alive) break;
        add_removed_rows(lost, count, n_removed - count);
      }
      for (index_t i = 0; i < n_removed; ++i) core[removed_[i]] = level;
      n_alive -= n_removed;
    }
  }

 private:
  using Set = NodeSet<Capacity>;
  static constexpr index_t kPadding = Counters<Capacity>::kMaxPadding;

  struct InOrder {
    index_t operator[](index_t i) const { return i; }
  };

  // Builds each node's set of dependents. Returns counters that overflow once more than a node's
  // degree is added.
  FASTDHC_INLINE Counters<Capacity> load(const Influence& influence) {
    const index_t n = influence.sources.n_nodes;
    FASTDHC_ASSERT(n <= Capacity && influence.is_simple());
    Set* const rows = rows_.reserve(n + kPadding);
    empty_row_ = n;
    if constexpr (Capacity == 64) {
      const Graph& graph = influence.dependents;
      // Differences of a running XOR give the rows without a loop, and its exit, for each one.
      std::uint64_t* const running = running_xor_.reserve(graph.n_entries() + 1);
      const offset_t start = graph.indptr[0], n_entries = graph.n_entries();
      std::uint64_t bits = running[0] = 0;
      for (offset_t e = 0; e < n_entries; ++e) {
        running[e + 1] = bits ^= std::uint64_t{1} << (graph.indices[start + e] - graph.first_node);
      }
      for (index_t v = 0; v < n; ++v) {
        rows[v] = {running[graph.indptr[v + 1] - start] ^ running[graph.indptr[v] - start]};
      }
      std::fill_n(rows + n, kPadding, Set{});
    } else {
      // Write the sources as columns: successive entries then touch different words.
      const Graph& graph = influence.sources;
      std::memset(rows, 0, (n + kPadding) * sizeof(Set));
      const offset_t first = graph.first_node;
      for (index_t v = 0; v < n; ++v) {
        const std::uint64_t bit = std::uint64_t{1} << (v % 64);
        for (const index_t u : graph.row(v)) rows[u - first].word[v / 64] |= bit;
      }
    }
    Counters<Capacity> degree{};
    degree.add_rows(rows, InOrder{}, n);
    degree.complement();
    return degree;
  }

  FASTDHC_INLINE void add_removed_rows(Counters<Capacity>& counters, index_t count,
                                       index_t first = 0) {
    std::fill_n(removed_ + first + count, kPadding, empty_row_);
    counters.add_rows(rows_.data(), removed_ + first, count);
  }

  Buffer<Set> rows_;
  Buffer<std::uint64_t> running_xor_;
  index_t empty_row_;
  index_t removed_[Capacity + kPadding];
};

}  // namespace fastdhc
