// Removes the nodes that have fewer than k sources, wave after wave, until the k-core remains.
//
// Each node has a count of its sources that are left, which stops falling at k - 1. A small wave
// lowers the counts around it, and tests each. A large one only lowers them, which takes half the
// time, and a scan of the nodes that are left tests them. If those nodes have fewer entries than
// the wave, they are instead counted afresh from their own rows.
//
// Cost: at most one pass over the rows of the nodes that are removed, and a scan for each level.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "graph/graph.hpp"
#include "rounds/scattered_rows.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

// Adds Step to the count of each entry in the nodes' rows, unless that count is below the level.
template <int Step>
void step_counts(const Graph graph, Nodes nodes, std::uint32_t level, index_t* counts,
                 Splitter& splitter) {
  for_entries(graph, nodes, splitter, [=](Nodes ids) FASTDHC_INLINE {
    FASTDHC_UNROLL
    for (const index_t id : ids) {
      const std::uint32_t count = counts[id - offset_t{graph.first_node}];
      counts[id - offset_t{graph.first_node}] = count + Step * (count >= level);
    }
  });
}

// Whether some nodes are fewer than others, and have fewer entries too.
inline bool is_less_work(const Graph graph, Nodes some, Nodes others) {
  if (some.size() >= others.size()) return false;
  offset_t excess = 0;
  for (const index_t v : some) excess += graph.degree(v);
  for (const index_t v : others) excess -= graph.degree(v);
  return excess < 0;
}

class Cascade {
 public:
  // The graph lists each node's dependents. The caller writes the `n_members` nodes that take part
  // to where this returns. The counts of all others must be below every level.
  index_t* start(const Graph& dependents, index_t* counts, index_t n_members) {
    graph_ = dependents;
    counts_ = counts;
    mean_degree_ = dependents.n_entries() / std::max(dependents.n_nodes, 1) + 1;
    n_listed_ = n_members_ = n_members;
    level_ = head_ = tail_ = 0;
    queue_.reserve(n_members + offset_t{1});
    return listed_.reserve(n_members + offset_t{1});
  }

  // Finds the first wave. A higher level goes on from where the one before ended.
  void begin_level(index_t level) {
    FASTDHC_ASSERT(head_ == tail_ && level > level_);
    scan(std::exchange(level_, level));
  }

  Nodes wave() const { return {queue_.data() + head_, queue_.data() + tail_}; }
  index_t n_left() const { return n_members_ - tail_; }

  // Finds the next wave, which is empty once the core remains.
  FASTDHC_INLINE void advance(Splitter& splitter) {
    const Nodes removed = wave();
    head_ = tail_;
    if (n_left() == 0) return;
    const offset_t likely_work = std::ssize(removed) * std::max<offset_t>(mean_degree_, level_);
    if (likely_work < n_listed_) return lower_and_test(removed, splitter);
    if (n_listed_ > n_left()) scan(level_);
    const Nodes left(listed_.data(), n_listed_);
    if (is_less_work(graph_, left, removed)) {
      recount(left, splitter);
    } else {
      step_counts<-1>(graph_, removed, level_, counts_, splitter);
    }
    scan(0);
  }

 private:
  // Strikes the nodes below the level off the list, and queues those that are not below `floor`.
  void scan(index_t floor) {
    index_t* const listed = listed_.data();
    index_t* const queue = queue_.data();
    const index_t* const counts = counts_;
    const index_t level = level_;
    offset_t n_kept = 0, tail = tail_;
    FASTDHC_UNROLL
    for (const index_t v : Nodes(listed, n_listed_)) {
      const index_t count = counts[v];
      listed[n_kept] = queue[tail] = v;
      n_kept += count >= level;
      tail += static_cast<unsigned>(count - floor) < static_cast<unsigned>(level - floor);
    }
    n_listed_ = static_cast<index_t>(n_kept);
    tail_ = static_cast<index_t>(tail);
  }

  FASTDHC_INLINE void lower_and_test(Nodes removed, Splitter& splitter) {
    index_t* const queue = queue_.data();
    index_t* const counts = counts_;
    const std::uint32_t level = level_;
    const offset_t first_node = graph_.first_node;
    offset_t tail = tail_;
    for_entries(graph_, removed, splitter, [&](Nodes ids) FASTDHC_INLINE {
      for (const index_t id : ids) {
        const offset_t v = id - first_node;
        const std::uint32_t count = counts[v];
        counts[v] = count - (count >= level);
        queue[tail] = static_cast<index_t>(v);
        tail += count == level;
      }
    });
    tail_ = static_cast<index_t>(tail);
  }

  // The counting starts from the level, which sets these nodes apart from the removed ones.
  void recount(Nodes left, Splitter& splitter) {
    index_t* const counts = counts_;
    const std::uint32_t level = level_;
    for (const index_t v : left) counts[v] = level;
    step_counts<+1>(graph_, left, level, counts, splitter);
    for (const index_t v : left) counts[v] = std::max(counts[v] - level, level - 1);
  }

  Graph graph_{};
  index_t* counts_ = nullptr;
  offset_t mean_degree_ = 0;
  index_t level_ = 0, n_members_ = 0;
  Buffer<index_t> listed_;  // the nodes that the last scan left
  Buffer<index_t> queue_;   // all waves so far; the present one is from head_ to tail_
  index_t n_listed_ = 0, head_ = 0, tail_ = 0;
};

}  // namespace fastdhc
