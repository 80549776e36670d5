// Turn the level-by-level account of a kernel's run_levels into results by round.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "graph/graph.hpp"
#include "rounds/batch_loops.hpp"
#include "rounds/entropy.hpp"
#include "runtime/buffer.hpp"
#include "runtime/isa.hpp"

namespace fastdhc {

// The entropy of each round. The nodes of value k are those in level k and not in level k + 1, so
// two successive levels give that class's term for all rounds.
class LevelEntropies {
 public:
  static constexpr bool kNeedsNodes = false;

  // Each round of a level removes a node, which bounds their number.
  struct Storage {
    Buffer<index_t> lower, upper;
    Buffer<fixed_t> term_steps;
  };

  FASTDHC_INLINE LevelEntropies(const Graph& graph, Storage& storage, std::vector<double>& out)
      : graph_(graph),
        out_(out),
        entropy_(graph.n_nodes),
        lower_{storage.lower.reserve(graph.n_nodes + 1), 0},
        upper_{storage.upper.reserve(graph.n_nodes + 1), 0},
        term_steps_(storage.term_steps.reserve(graph.n_nodes + 2)) {
    lower_.sizes[0] = graph.n_nodes;
    term_steps_[0] = 0;
  }

  FASTDHC_INLINE void begin_level(index_t size) {
    upper_.sizes[0] = size;
    upper_.last_round = 0;
  }

  FASTDHC_INLINE void remove(index_t round, const index_t*, index_t count) {
    upper_.sizes[round] = upper_.sizes[round - 1] - count;
    upper_.last_round = round;
    term_steps_[last_round_ + 1] = 0;
    last_round_ = std::max(last_round_, round);
  }

  FASTDHC_INLINE void end_level() {
    fixed_t previous = 0;
    for (index_t round = 0; round <= std::max(lower_.last_round, upper_.last_round); ++round) {
      const fixed_t term = entropy_.term(lower_.size(round) - upper_.size(round));
      term_steps_[round] += term - std::exchange(previous, term);
    }
    std::swap(lower_, upper_);
  }

  FASTDHC_INLINE void finish(index_t, Nodes hubs) {
    const index_t top_size = lower_.sizes[0];
    begin_level(0);
    end_level();
    fixed_t sum = term_steps_[0];
    // The levels took the hubs for members of the top class, which is right from round 1 on.
    const fixed_t without_hubs = entropy_.term(top_size - static_cast<index_t>(hubs.size()));
    out_.push_back(
        entropy_.bits(sum - entropy_.term(top_size) + without_hubs + degree_terms(hubs)));
    for (index_t round = 1; round <= last_round_; ++round) {
      out_.push_back(entropy_.bits(sum += term_steps_[round]));
    }
    if (last_round_ == 0 && !hubs.empty()) out_.push_back(entropy_.bits(sum));
  }

 private:
  struct Level {
    index_t size(index_t round) const { return sizes[std::min(round, last_round)]; }
    index_t* sizes;
    index_t last_round;
  };

  FASTDHC_INLINE fixed_t degree_terms(Nodes nodes) {
    index_t* const count = lower_.sizes;
    for (const index_t v : nodes) count[graph_.degree(v)] = 0;
    fixed_t sum = 0;
    for (const index_t v : nodes) {
      const index_t size = ++count[graph_.degree(v)];
      sum += entropy_.term(size) - entropy_.term(size - 1);
    }
    return sum;
  }

  const Graph graph_;
  std::vector<double>& out_;
  const Entropy entropy_;
  index_t last_round_ = 0;
  Level lower_, upper_;
  fixed_t* const term_steps_;  // the sum of terms in a round, less that in the one before
};

// The values in chosen rounds. Rows first count how far each node falls since the row before.
class LevelValues {
 public:
  static constexpr bool kNeedsNodes = true;

  FASTDHC_INLINE LevelValues(const Graph& graph, const RoundRows<index_t>& out)
      : graph_(graph), out_(out) {
    for (std::size_t i = 0; i < out.orders.size(); ++i) std::fill_n(out.row(i), graph.n_nodes, 0);
  }

  FASTDHC_INLINE void begin_level(index_t) { row_ = 0; }
  FASTDHC_INLINE void end_level() {}

  FASTDHC_INLINE void remove(index_t round, const index_t* nodes, index_t count) {
    while (row_ < out_.orders.size() && out_.orders[row_] < round) ++row_;
    if (row_ == out_.orders.size()) return;
    index_t* const falls = out_.row(row_);
    for (index_t i = 0; i < count; ++i) ++falls[nodes[i]];
  }

  FASTDHC_INLINE void finish(index_t top_level, Nodes) {
    const index_t n = graph_.n_nodes;
    for (std::size_t i = 0; i < out_.orders.size(); ++i) {
      index_t* const row = out_.row(i);
      if (i > 0 && out_.orders[i - 1] > 0) {
        const index_t* const before = out_.row(i - 1);
        for (index_t v = 0; v < n; ++v) row[v] = before[v] - row[v];
      } else {
        const index_t cap = out_.orders[i] > 0 ? top_level : n;
        for (index_t v = 0; v < n; ++v) row[v] = std::min(graph_.degree(v), cap) - row[v];
      }
    }
  }

 private:
  const Graph graph_;
  const RoundRows<index_t> out_;
  std::size_t row_ = 0;
};

}  // namespace fastdhc
