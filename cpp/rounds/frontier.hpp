// The synchronous H-index rounds (equation 3 of the DHC-E paper) of a graph of any size.
//
// Each node keeps its slack: how much more support it has, from sources at or above its value, than
// that value needs. A node that falls withdraws its support from each dependent whose value it
// falls past. Exactly the nodes whose slack turns negative fall in the next round, and only they
// are recomputed. While much of the graph is falling, a sweep over all nodes in memory order is
// cheaper, and is used.
//
// Cost: in each round, the degrees of the nodes that change.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "rounds/histogram.hpp"
#include "rounds/influence.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"
#include "runtime/worklist.hpp"

namespace fastdhc {

// What is the same with and without weights. The Kernel that derives from it has:
//   sweep_ratio()        a sweep is used once the changes reach one part in so many;
//   withdraw_support()   replaces falling_ by the nodes that changes_ leave short of support;
//   prepare(work)        comes before the calls to recompute of a round;
//   recompute<IsSweep>(count, node_at, slot)   updates the slack of node_at(0) to
//                        node_at(count - 1), and adds to the slot's changes and changed_work;
//   class_of(v, value)   where a node counts in the entropy.
template <class Kernel, class Value, class Operator>
class Frontier {
 public:
  // Enters the next round, or returns false if it would equal this one. That ends the rounds.
  bool advance() {
    FASTDHC_ASSERT(round_ == 0 || changes_.size() > 0);
    if (changed_work_ * kernel().sweep_ratio() >= sweep_work()) {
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

 protected:
  static constexpr offset_t kVisitWork = 12;  // reaching a row, in entries

  struct Change {
    index_t node;
    Value from, to;
  };

  struct alignas(kCacheLine) Slot {
    Operator h_operator;
    Tally tally;
    offset_t changed_work = 0;
  };

  // Calls first_class(v) once for each node.
  template <class FirstClass>
  void enter_round_zero(const Influence& influence, Splitter& splitter, Isa isa,
                        const FirstClass& first_class) {
    sources_ = influence.sources;
    dependents_ = influence.dependents;
    splitter_ = &splitter;
    isa_ = isa;
    round_ = 0;
    const index_t n = sources_.n_nodes;
    falling_.reset(splitter, n);
    changes_.reset(splitter, n);
    slots_.resize(splitter.size());
    histogram_.reset(n);
    splitter.for_ranges(n, n * kPublishWork, [&](index_t begin, index_t end, int slot) {
      Tally& tally = slots_[slot].tally;
      for (index_t v = begin; v < end; ++v) tally.add(first_class(v), 1);
    });
    gather_slots();
    changed_work_ = sweep_work();
  }

  Rows sources_{}, dependents_{};
  Splitter* splitter_ = nullptr;
  Isa isa_{};
  offset_t changed_work_ = 0;  // of reading the rows of the nodes that changed last
  Buffer<Value> value_;
  Worklist<index_t> falling_;
  Worklist<Change> changes_;
  std::vector<Slot> slots_;
  Histogram histogram_;

 private:
  static constexpr offset_t kPublishWork = 6;

  Kernel& kernel() { return static_cast<Kernel&>(*this); }
  offset_t sweep_work() const { return sources_.n_entries() + kVisitWork * sources_.n_nodes; }

  // Recomputes all nodes.
  void sweep() {
    changes_.clear();
    kernel().prepare(sweep_work());
    splitter_->for_ranges(sources_.n_nodes, sweep_work(),
                          [&](index_t begin, index_t end, int slot) {
                            kernel().template recompute<true>(
                                end - begin, [=](index_t i) { return begin + i; }, slot);
                          });
  }

  // Recomputes the nodes that the last changes left short of support.
  void follow_changes() {
    kernel().withdraw_support();
    const offset_t work = falling_.size() * (changed_work_ / changes_.size());
    changes_.clear();
    kernel().prepare(std::min(work, sweep_work()));
    falling_.share_out(*splitter_, work, [&](Nodes nodes, int slot) {
      kernel().template recompute<false>(
          static_cast<index_t>(nodes.size()), [=](index_t i) { return nodes[i]; }, slot);
    });
  }

  // Values change only here, after all were computed: that makes the rounds synchronous.
  void publish() {
    const auto write = [&](std::span<const Change> changes, int slot) {
      Tally& tally = slots_[slot].tally;
      for (const Change& change : changes) {
        tally.add(kernel().class_of(change.node, change.from), -1);
        tally.add(kernel().class_of(change.node, change.to), 1);
        value_[change.node] = change.to;
      }
    };
    changes_.share_out(*splitter_, changes_.size() * kPublishWork, write);
  }

  void gather_slots() {
    changed_work_ = 0;
    for (Slot& slot : slots_) {
      histogram_.absorb(slot.tally);
      changed_work_ += std::exchange(slot.changed_work, 0);
    }
  }

  offset_t round_ = 0;
};

}  // namespace fastdhc
