// The rounds of frontier.hpp without weights, where support is a number of sources.
//
// Memory: at most 24 bytes a node.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "rounds/countdown.hpp"
#include "rounds/dense_h_operator.hpp"
#include "rounds/frontier.hpp"
#include "rounds/h_operator.hpp"
#include "rounds/influence.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

// Narrow values keep more of the graph in cache. A degree that does not fit is stored as the
// largest Value, which changes no H-index as long as fits(graph).
template <class Value>
class FrontierKernel : public Frontier<FrontierKernel<Value>, Value, HOperator<Value>> {
 public:
  // An H-index of h takes h nodes of degree h or more, or half as many if they can count twice.
  static bool fits(const Influence& influence) {
    return influence.sources.n_entries() * (influence.is_simple() ? 1 : 2) < offset_t{kMax} * kMax;
  }

  // Enters round 0, where values are degrees.
  void start(const Influence& influence, Splitter& splitter, Isa isa) {
    FASTDHC_ASSERT(fits(influence));
    const Graph graph = influence.sources;
    is_simple_ = influence.is_simple();
    // With direction a node can have a sink for its only source, and then falls from 1 to 0.
    final_value_ = influence.mode == Mode::in || influence.mode == Mode::out ? 0 : 1;
    slack_.reserve(graph.n_nodes);
    Value* const value = value_.reserve(graph.n_nodes);
    Base::enter_round_zero(influence, splitter, isa, [=](index_t v) {
      value[v] = static_cast<Value>(std::min(graph.degree(v), kMax));
      return graph.degree(v);
    });
    for (auto& slot : slots_) slot.h_operator.reserve(histogram_.largest_ever());
  }

  void copy_values(index_t* out) const {
    const index_t n = sources_.n_nodes;
    splitter_->for_ranges(n, n / 8, [&](index_t begin, index_t end, int) {
      for (index_t v = begin; v < end; ++v) out[v] = class_of(v, value_[v]);
    });
  }

 private:
  using Base = Frontier<FrontierKernel, Value, HOperator<Value>>;
  using Change = typename Base::Change;
  using Base::changed_work_, Base::changes_, Base::falling_, Base::histogram_, Base::slots_;
  using Base::dependents_, Base::isa_, Base::sources_, Base::splitter_, Base::value_;
  friend Base;

  static constexpr index_t kMax = std::numeric_limits<Value>::max();

  FASTDHC_INLINE index_t class_of(index_t v, Value value) const {
    return value == kMax ? sources_.degree(v) : value;
  }

  // A sweep gains less where it cannot pass over the nodes of value 1.
  offset_t sweep_ratio() const { return final_value_ == 0 ? 2 : 4; }

  void withdraw_support() {
    countdown_.spread(dependents_, *splitter_, changes_, changed_work_, slack_.data(), falling_,
                      [value = value_.data()](const Change& change, index_t v) {
                        // to < value <= from, in one comparison
                        return static_cast<unsigned>(value[v] - (change.to + 1)) <
                               static_cast<unsigned>(change.from - change.to);
                      });
  }

  void prepare(offset_t work) {
    on_bitsets_ = is_simple_ && DenseHOperator::suits(sources_, work);
    if (!on_bitsets_) return;
    // No round has more work than the first.
    if (Base::round() == 0) dense_.load_rows(sources_, *splitter_, isa_);
    dense_.load_values(std::span<const Value>(value_.data(), sources_.n_nodes));
  }

  template <bool IsSweep, class NodeAt>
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
        changed_work += (h.value != from) * (dependents.degree(v) + Base::kVisitWork);
      };
      if (on_bitsets_) {
        dense_.apply(value, final_value_, count, node_at, take);
      } else {
        slots_[slot].h_operator.template apply<Simd, IsSweep>(sources_, value, slack, final_value_,
                                                              count, node_at, take);
      }
      slots_[slot].changed_work += changed_work;
    });
  }

  bool is_simple_ = true;
  Value final_value_ = 1;
  Buffer<index_t> slack_;
  Countdown countdown_;
  DenseHOperator dense_;
  bool on_bitsets_ = false;
};

}  // namespace fastdhc
