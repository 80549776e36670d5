// The synchronous H-index rounds (equation 3 of the DHC-E paper) of a graph of any size.
//
// Each node keeps its slack: how many more sources stand at or above its value than it needs.
// A node that falls takes one from the slack of each dependent whose value it falls past. Exactly
// the nodes whose slack turns negative fall in the next round, and only they are recomputed. While
// much of the graph is falling, a sweep over all nodes in memory order is cheaper, and is used.
//
// Cost: in each round, the degrees of the nodes that change. Memory: at most 24 bytes a node.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "graph/graph.hpp"
#include "rounds/countdown.hpp"
#include "rounds/dense_h_operator.hpp"
#include "rounds/h_operator.hpp"
#include "rounds/histogram.hpp"
#include "rounds/influence.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"
#include "runtime/worklist.hpp"

namespace fastdhc {

// Narrow values keep more of the graph in cache. A degree that does not fit is stored as the
// largest Value, which changes no H-index as long as fits(graph).
template <class Value>
class FrontierKernel {
 public:
  // An H-index of h takes h nodes of degree h or more, or half as many if they can count twice.
  static bool fits(const Influence& influence) {
    return influence.sources.n_entries() * (influence.is_simple() ? 1 : 2) < offset_t{kMax} * kMax;
  }

  // Enters round 0, where values are degrees.
  void start(const Influence& influence, Splitter& splitter, Isa isa) {
    FASTDHC_ASSERT(fits(influence));
    const Graph& graph = graph_ = influence.sources;
    dependents_ = influence.dependents;
    is_simple_ = influence.is_simple();
    // With direction a node can have a sink for its only source, and then falls from 1 to 0.
    final_value_ = influence.mode == Mode::in || influence.mode == Mode::out ? 0 : 1;
    splitter_ = &splitter;
    isa_ = isa;
    round_ = 0;
    value_.reserve(graph.n_nodes);
    slack_.reserve(graph.n_nodes);
    falling_.reset(splitter, graph.n_nodes);
    changes_.reset(splitter, graph.n_nodes);
    slots_.resize(splitter.size());
    histogram_.reset(graph.n_nodes);
    splitter.for_ranges(graph.n_nodes, graph.n_nodes * kPublishWork,
                        [&](index_t begin, index_t end, int slot) {
                          Tally& tally = slots_[slot].tally;
                          for (index_t v = begin; v < end; ++v) {
                            const index_t degree = graph.degree(v);
                            value_[v] = static_cast<Value>(std::min(degree, kMax));
                            tally.add(degree, 1);
                          }
                        });
    gather_slots();
    for (Slot& slot : slots_) slot.h_operator.reserve(histogram_.largest_ever());
    changed_work_ = sweep_work();
  }

  // Enters the next round, or returns false if it would equal this one. That ends the rounds.
  bool advance() {
    FASTDHC_ASSERT(round_ == 0 || changes_.size() > 0);
    if (changed_work_ * sweep_ratio() >= sweep_work()) {
      sweep();
    } else {
      follow_changes();
    }
    if (changes_.size() == 0) return false;
    publish();
    gather_slots();
    splitter_->report_round(++round_);
    return true;
  }

  offset_t round() const { return round_; }
  double entropy() const { return histogram_.entropy(); }

  void copy_values(index_t* out) const {
    splitter_->for_ranges(graph_.n_nodes, graph_.n_nodes / 8, [&](index_t begin, index_t end, int) {
      for (index_t v = begin; v < end; ++v) out[v] = true_value(v);
    });
  }

 private:
  static constexpr index_t kMax = std::numeric_limits<Value>::max();
  static constexpr offset_t kVisitWork = 12;  // reaching a row, in entries
  static constexpr offset_t kPublishWork = 6;

  struct Change {
    index_t node;
    Value from, to;
  };

  struct alignas(kCacheLine) Slot {
    HOperator<Value> h_operator;
    Tally tally;
    offset_t changed_work = 0;
  };

  FASTDHC_INLINE index_t true_value(index_t v) const {
    return value_[v] == kMax ? graph_.degree(v) : value_[v];
  }

  // A sweep gains less where it cannot pass over the nodes of value 1.
  offset_t sweep_ratio() const { return final_value_ == 0 ? 2 : 3; }
  offset_t sweep_work() const { return graph_.n_entries() + kVisitWork * graph_.n_nodes; }

  // Recomputes all nodes.
  void sweep() {
    begin_changes(sweep_work());
    splitter_->for_ranges(graph_.n_nodes, sweep_work(), [&](index_t begin, index_t end, int slot) {
      recompute<true>(end - begin, [=](index_t i) { return begin + i; }, slot);
    });
  }

  // Recomputes the nodes that the last changes left short of support.
  void follow_changes() {
    const offset_t work_a_node = changed_work_ / changes_.size();
    countdown_.spread(dependents_, *splitter_, changes_, changed_work_, slack_.data(), falling_,
                      [value = value_.data()](const Change& change, index_t v) {
                        // to < value <= from, in one comparison
                        return static_cast<unsigned>(value[v] - (change.to + 1)) <
                               static_cast<unsigned>(change.from - change.to);
                      });
    const offset_t work = falling_.size() * work_a_node;
    begin_changes(work);
    falling_.share_out(*splitter_, work, [&](std::span<const index_t> nodes, int slot) {
      recompute<false>(
          static_cast<index_t>(nodes.size()), [=](index_t i) { return nodes[i]; }, slot);
    });
  }

  void begin_changes(offset_t work) {
    changes_.clear();
    on_bitsets_ = is_simple_ && DenseHOperator::suits(graph_, std::min(work, sweep_work()));
    if (!on_bitsets_) return;
    // No round has more work than the first.
    if (round_ == 0) dense_.load_rows(graph_, *splitter_, isa_);
    dense_.load_values(std::span<const Value>(value_.data(), graph_.n_nodes));
  }

  // Records the new value and slack of node_at(0) to node_at(count - 1).
  template <bool Consecutive, class NodeAt>
  void recompute(index_t count, const NodeAt& node_at, int slot) {
    with_isa(isa_, [&]<class Simd>(Simd) FASTDHC_INLINE {
      const Value* const value = value_.data();
      index_t* const slack = slack_.data();
      const Graph dependents = dependents_;
      typename Pile<Change>::Writer changes(changes_.part(slot), count);
      offset_t changed_work = 0;
      const auto take = [&](index_t v, HIndex h) FASTDHC_INLINE {
        const Value from = value[v];
        FASTDHC_ASSERT(h.value <= from && h.value <= h.support);
        slack[v] = h.support - h.value;
        changes.push_if(h.value != from, {v, from, static_cast<Value>(h.value)});
        changed_work += (h.value != from) * (dependents.degree(v) + kVisitWork);
      };
      if (on_bitsets_) {
        dense_.apply(value, final_value_, count, node_at, take);
      } else {
        slots_[slot].h_operator.template apply<Simd, Consecutive>(graph_, value, final_value_,
                                                                  count, node_at, take);
      }
      slots_[slot].changed_work += changed_work;
    });
  }

  // Values change only here, after all were computed: that makes the rounds synchronous.
  void publish() {
    changes_.share_out(
        *splitter_, changes_.size() * kPublishWork, [&](std::span<const Change> changes, int slot) {
          Tally& tally = slots_[slot].tally;
          for (const Change& change : changes) {
            tally.add(change.from == kMax ? graph_.degree(change.node) : change.from, -1);
            tally.add(change.to, 1);
            value_[change.node] = change.to;
          }
        });
  }

  void gather_slots() {
    changed_work_ = 0;
    for (Slot& slot : slots_) {
      histogram_.absorb(slot.tally);
      changed_work_ += std::exchange(slot.changed_work, 0);
    }
  }

  Graph graph_{};  // each node's sources
  Graph dependents_{};
  bool is_simple_ = true;
  Value final_value_ = 1;
  Splitter* splitter_ = nullptr;
  Isa isa_{};
  offset_t round_ = 0;
  offset_t changed_work_ = 0;  // of reading the rows of the nodes that changed last
  Buffer<Value> value_;
  Buffer<index_t> slack_;
  Worklist<index_t> falling_;
  Worklist<Change> changes_;
  std::vector<Slot> slots_;
  Countdown countdown_;
  DenseHOperator dense_;
  bool on_bitsets_ = false;
  Histogram histogram_;
};

}  // namespace fastdhc
