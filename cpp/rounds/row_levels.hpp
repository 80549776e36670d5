// One thread's levels of a graph, on its rows as they are.
//
// A node that is no member of a level, or fails its first round, does so at every higher level. So
// the counts before and after round 1 are carried up from level to level, which takes each row
// once. Only the later rounds, which remove far fewer nodes, start anew.
#pragma once

#include <algorithm>
#include <numeric>

#include "rounds/cascade.hpp"
#include "rounds/influence.hpp"
#include "rounds/ranking.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

class RowLevels {
 public:
  // Touches no array, which is left to the thread that will use it.
  void start(const Influence& influence, const Ranking& ranking) {
    sources_ = influence.sources;
    dependents_ = influence.dependents;
    ranking_ = &ranking;
    counted_level_ = level_ = 0;
  }

  // Each node's number of sources among the members of a level.
  const index_t* counts_at_start(index_t level, Splitter& splitter) {
    if (counted_level_ == 0 || counted_level_ > level) {
      counted_level_ = 0;
      write_degrees(at_start_);
    }
    const Nodes too_low = ranking_->members(counted_level_).subspan(ranking_->n_members(level));
    add<-1>(too_low, at_start_.data(), splitter);
    counted_level_ = level;
    return at_start_.data();
  }

  // Runs round 1, and returns how many members pass it. wave() is then that of round 2. Levels must
  // rise from call to call.
  index_t begin_level(index_t level, Splitter& splitter) {
    FASTDHC_ASSERT(level > level_);
    const index_t n = sources_.n_nodes;
    if (level_ == 0) {
      write_degrees(after_first_);
      n_passed_ = n;
      passed_.reserve(n);
      std::iota(passed_.data(), passed_.data() + n, 0);
    }
    level_ = level;
    const index_t* const at_start = counts_at_start(level, splitter);
    index_t* const passed = passed_.data();
    index_t* const failed = now_.reserve(n);
    offset_t n_passed = 0, n_failed = 0;
    for (const index_t v : Nodes(passed, n_passed_)) {
      const bool passes = at_start[v] >= level;
      passed[n_passed] = failed[n_failed] = v;
      n_passed += passes;
      n_failed += !passes;
    }
    n_passed_ = static_cast<index_t>(n_passed);
    if (is_less_work(dependents_, Nodes(passed, n_passed), Nodes(failed, n_failed))) {
      std::fill_n(after_first_.data(), n, 0);
      add<+1>(Nodes(passed, n_passed), after_first_.data(), splitter);
    } else {
      add<-1>(Nodes(failed, n_failed), after_first_.data(), splitter);
    }

    std::copy_n(after_first_.data(), n, now_.data());
    std::copy_n(passed, n_passed, cascade_.start(dependents_, now_.data(), n_passed_));
    cascade_.begin_level(level);
    splitter.spend(n);
    return n_passed_;
  }

  bool passes_first_round(index_t rank) const { return at_start_[ranking_->node(rank)] >= level_; }

  static index_t node(index_t in_wave) { return in_wave; }
  Nodes wave() const { return cascade_.wave(); }
  void advance(Splitter& splitter) { cascade_.advance(splitter); }

 private:
  void write_degrees(Buffer<index_t>& counts) const {
    const Graph graph = sources_;
    index_t* const degrees = counts.reserve(graph.n_nodes);
    for (index_t v = 0; v < graph.n_nodes; ++v) degrees[v] = graph.degree(v);
  }

  // Adds Step to the count of each entry in the nodes' rows.
  template <int Step>
  void add(Nodes nodes, index_t* counts, Splitter& splitter) const {
    const offset_t first_node = dependents_.first_node;
    for_entries(dependents_, nodes, splitter, [=](Nodes ids) FASTDHC_INLINE {
      FASTDHC_UNROLL
      for (const index_t id : ids) counts[id - first_node] += Step;
    });
  }

  Graph sources_{}, dependents_{};
  const Ranking* ranking_ = nullptr;
  index_t level_ = 0, counted_level_ = 0, n_passed_ = 0;
  Buffer<index_t> at_start_, after_first_, now_;  // counts of sources
  Buffer<index_t> passed_;
  Cascade cascade_;
};

}  // namespace fastdhc
