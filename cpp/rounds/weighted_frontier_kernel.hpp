// The rounds of frontier.hpp with weights, where support is the weight of the edges to the sources.
//
// A fall passes few real values, so threads rarely meet at a slack, and an atomic subtraction
// serves.
//
// Memory: about 40 bytes a node.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>
#include <vector>

#include "rounds/frontier.hpp"
#include "rounds/influence.hpp"
#include "rounds/scattered_rows.hpp"
#include "rounds/strength.hpp"
#include "rounds/weight_classes.hpp"
#include "rounds/weighted_h_operator.hpp"
#include "runtime/contract.hpp"
#include "runtime/worklist.hpp"

namespace fastdhc {

class WeightedFrontierKernel
    : public Frontier<WeightedFrontierKernel, weight_t, WeightedHOperator> {
 public:
  // Enters round 0, where values are strengths.
  void start(const Influence& influence, Splitter& splitter, Isa isa) {
    const index_t n = influence.sources.n_nodes;
    scale_ = write_strengths(influence.sources, splitter, isa, value_.reserve(n));
    classes_.reset({value_.data(), static_cast<std::size_t>(n)}, influence.sources.n_entries());
    if (std::ssize(slack_) < n) slack_ = std::vector<std::atomic<weight_t>>(n);
    enter_round_zero(influence, splitter, isa, [&](index_t v) { return class_of(v, value_[v]); });
  }

  void copy_values(double* out) const {
    const index_t n = sources_.n_nodes;
    splitter_->for_ranges(n, n / 4, [&](index_t begin, index_t end, int) {
      for (index_t v = begin; v < end; ++v) out[v] = scale_.real(value_[v]);
    });
  }

 private:
  friend Frontier;

  static constexpr index_t kAhead = 6;

  static offset_t sweep_ratio() { return 2; }
  static void prepare(offset_t) {}
  FASTDHC_INLINE index_t class_of(index_t, weight_t value) { return classes_.id_of(value); }

  void withdraw_support() {
    falling_.clear();
    const bool shared = splitter_->shares(changed_work_);
    changes_.share_out(*splitter_, changed_work_, [&](std::span<const Change> changes, int slot) {
      withdraw_support(changes, shared, falling_.part(slot));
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

  Scale scale_;
  std::vector<std::atomic<weight_t>> slack_;
  WeightClasses classes_;
};

}  // namespace fastdhc
