// The synchronous weighted rounds of a graph of any size.
//
// As in frontier_kernel.hpp, each node keeps its slack, here the weight by which its support
// exceeds its value. A node that falls takes the weight of its edge from each dependent whose value
// it falls past, and exactly those whose slack turns negative are recomputed. A fall passes few
// real values, so threads rarely meet at a slack, and an atomic subtraction serves.
//
// Cost: in each round, the degrees of the nodes that change. Memory: about 40 bytes a node.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>
#include <vector>

#include "rounds/histogram.hpp"
#include "rounds/influence.hpp"
#include "rounds/strength.hpp"
#include "rounds/weight_classes.hpp"
#include "rounds/weighted_h_operator.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/worklist.hpp"

namespace fastdhc {

class WeightedFrontierKernel {
 public:
  // Enters round 0, where values are strengths.
  void start(const Influence& influence, Splitter& splitter, Isa isa) {
    sources_ = influence.sources;
    dependents_ = influence.dependents;
    splitter_ = &splitter;
    isa_ = isa;
    round_ = 0;
    const index_t n = sources_.n_nodes;
    scale_ = write_strengths(sources_, splitter, isa, value_.reserve(n));
    classes_.reset({value_.data(), static_cast<std::size_t>(n)}, sources_.n_entries());
    if (std::ssize(slack_) < n) slack_ = std::vector<std::atomic<weight_t>>(n);
    falling_.reset(splitter, n);
    changes_.reset(splitter, n);
    slots_.resize(splitter.size());
    histogram_.reset(n);
    splitter.for_ranges(n, n * kPublishWork, [&](index_t begin, index_t end, int slot) {
      for (index_t v = begin; v < end; ++v) slots_[slot].tally.add(classes_.id_of(value_[v]), 1);
    });
    gather_slots();
    changed_work_ = sweep_work();
  }

  // Enters the next round, or returns false if it would equal this one. That ends the rounds.
  bool advance() {
    FASTDHC_ASSERT(round_ == 0 || changes_.size() > 0);
    if (changed_work_ * kSweepRatio >= sweep_work()) {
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

  void copy_values(double* out) const {
    const index_t n = sources_.n_nodes;
    splitter_->for_ranges(n, n / 4, [&](index_t begin, index_t end, int) {
      for (index_t v = begin; v < end; ++v) out[v] = scale_.real(value_[v]);
    });
  }

 private:
  static constexpr offset_t kSweepRatio = 2;
  static constexpr offset_t kVisitWork = 12;  // reaching a row, in entries
  static constexpr offset_t kPublishWork = 6;
  static constexpr index_t kAhead = 6;

  struct Change {
    index_t node;
    weight_t from, to;
  };

  struct alignas(kCacheLine) Slot {
    WeightedHOperator h_operator;
    Tally tally;
    offset_t changed_work = 0;
  };

  offset_t sweep_work() const { return sources_.n_entries() + kVisitWork * sources_.n_nodes; }

  // Recomputes all nodes.
  void sweep() {
    changes_.clear();
    splitter_->for_ranges(
        sources_.n_nodes, sweep_work(), [&](index_t begin, index_t end, int slot) {
          recompute<true>(end - begin, [=](index_t i) { return begin + i; }, slot);
        });
  }

  // Recomputes the nodes that the last changes left short of support.
  void follow_changes() {
    falling_.clear();
    const bool shared = splitter_->shares(changed_work_);
    changes_.share_out(*splitter_, changed_work_, [&](std::span<const Change> changes, int slot) {
      withdraw_support(changes, shared, falling_.part(slot));
    });
    const offset_t work = falling_.size() * (changed_work_ / changes_.size());
    changes_.clear();
    falling_.share_out(*splitter_, work, [&](std::span<const index_t> nodes, int slot) {
      recompute<false>(
          static_cast<index_t>(nodes.size()), [=](index_t i) { return nodes[i]; }, slot);
    });
  }

  // The entries that a fall passes are first collected, without a branch, in blocks.
  void withdraw_support(std::span<const Change> changes, bool shared, Pile<index_t>& falling) {
    constexpr offset_t kBlock = 512;
    const Rows rows = dependents_;
    const weight_t* const value = value_.data();
    offset_t passed[2 * kBlock], n_passed = 0;
    const auto count = static_cast<index_t>(changes.size());
    for (index_t i = 0; i < count; ++i) {
      prefetch_rows(rows, i, count, [=](index_t j) { return changes[j].node; });
      const Change change = changes[i];
      for (offset_t e = rows.indptr[change.node], end = rows.indptr[change.node + 1]; e < end;) {
        const offset_t stop = std::min(end, e + kBlock);
        FASTDHC_UNROLL
        for (; e < stop; ++e) {
          passed[n_passed] = e;
          n_passed += WeightedHOperator::is_between(
              value[rows.indices[e] - offset_t{rows.first_node}], change.to + 1, change.from);
        }
        if (n_passed >= kBlock) subtract(passed, std::exchange(n_passed, 0), shared, falling);
      }
    }
    subtract(passed, n_passed, shared, falling);
  }

  void subtract(const offset_t* entries, offset_t count, bool shared, Pile<index_t>& falling) {
    const Rows rows = dependents_;
    const Scale scale = scale_;
    std::atomic<weight_t>* const slack = slack_.data();
    for (offset_t i = 0; i < count; ++i) {
      prefetch(rows.weights + entries[i]);
      prefetch(slack + (rows.indices[entries[i]] - rows.first_node));
    }
    Pile<index_t>::Writer writer(falling, count);
    for (offset_t i = 0; i < count; ++i) {
      const index_t v = rows.indices[entries[i]] - rows.first_node;
      const weight_t weight = scale.fixed(rows.weights[entries[i]]);
      weight_t before;
      if (shared) {
        before = slack[v].fetch_sub(weight, std::memory_order_relaxed);
      } else {
        before = slack[v].load(std::memory_order_relaxed);
        slack[v].store(before - weight, std::memory_order_relaxed);
      }
      writer.push_if((before >= 0) & (before < weight), v);
    }
  }

  // Records the new value and slack of node_at(0) to node_at(count - 1).
  template <bool IsSweep, class NodeAt>
  void recompute(index_t count, const NodeAt& node_at, int slot) {
    with_isa(isa_, [&]<class Simd>(Simd) FASTDHC_INLINE {
      const Rows sources = sources_;
      const Scale scale = scale_;
      const weight_t* const value = value_.data();
      WeightedHOperator& h_operator = slots_[slot].h_operator;
      Pile<Change>::Writer changes(changes_.part(slot), count);
      offset_t changed_work = 0;
      for (index_t i = 0; i < count; ++i) {
        const index_t v = node_at(i);
        WeightedH h;
        if constexpr (IsSweep) {
          h = h_operator.apply<Simd>(sources, scale, value, v);
        } else {
          prefetch_rows(sources, i, count, node_at);
          if (count - i > kAhead) prefetch_node(node_at(i + kAhead));
          const weight_t support = value[v] + slack_[v].load(std::memory_order_relaxed);
          h = h_operator.apply_to_falling<Simd>(sources, scale, value, v, support);
        }
        FASTDHC_ASSERT(h.value <= value[v] && h.value <= h.support);
        slack_[v].store(h.support - h.value, std::memory_order_relaxed);
        changes.push_if(h.value != value[v], {v, value[v], h.value});
        changed_work += (h.value != value[v]) * (dependents_.degree(v) + kVisitWork);
      }
      slots_[slot].changed_work += changed_work;
    });
  }

  FASTDHC_INLINE void prefetch_node(index_t v) const {
    prefetch(value_.data() + v);
    prefetch(slack_.data() + v);
    prefetch(sources_.weights + sources_.indptr[v]);
    prefetch(sources_.weights + sources_.indptr[v] + sources_.degree(v) / 2);
    prefetch(sources_.weights + sources_.indptr[v + 1]);
  }

  // Values change only here, after all were computed: that makes the rounds synchronous.
  void publish() {
    const auto write = [&](std::span<const Change> changes, int slot) {
      Tally& tally = slots_[slot].tally;
      for (const Change& change : changes) {
        tally.add(classes_.id_of(change.from), -1);
        tally.add(classes_.id_of(change.to), 1);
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

  Rows sources_{}, dependents_{};
  Splitter* splitter_ = nullptr;
  Isa isa_{};
  Scale scale_;
  offset_t round_ = 0;
  offset_t changed_work_ = 0;  // of reading the rows of the nodes that changed last
  Buffer<weight_t> value_;
  std::vector<std::atomic<weight_t>> slack_;
  Worklist<index_t> falling_;
  Worklist<Change> changes_;
  std::vector<Slot> slots_;
  WeightClasses classes_;
  Histogram histogram_;
};

}  // namespace fastdhc
