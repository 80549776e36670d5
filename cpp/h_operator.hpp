// The H operator (equation 2 of the DHC-E paper): the largest h such that at least h of a node's
// neighbours have a value of at least h. Neither method sorts, or branches on a value.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "buffer.hpp"
#include "graph.hpp"
#include "isa.hpp"

namespace fastdhc {

struct HIndex {
  index_t value;
  index_t support;  // neighbours at or above `value`
};

// Values of a graph's nodes, looked up by the batch-wide ids that rows hold.
template <class Value>
struct ValuesById {
  FASTDHC_INLINE Value operator[](index_t id) const { return values[id - first_node]; }

  const Value* values;
  offset_t first_node;
};

template <class Value>
class HOperator {
 public:
  // `bound` is the node's present value, which the result cannot exceed.
  FASTDHC_INLINE HIndex operator()(std::span<const index_t> row, ValuesById<Value> values,
                                   index_t bound) {
    if (row.size() <= kMaxWindowDegree) {
      const index_t floor = std::max(bound - kLanes, 0);
      const HIndex found = in_window(row, values, floor);
      if (found.value > floor || floor == 0) return found;
      bound = floor;
    }
    return by_bisection(row, values, bound);
  }

 private:
  static constexpr int kLanes = 16;
  static constexpr std::size_t kMaxWindowDegree = 48;

  // Counts the support of floor + 1 to floor + kLanes at once, one candidate a vector lane.
  // Gives `floor` if none of them holds.
  FASTDHC_INLINE static HIndex in_window(std::span<const index_t> row, ValuesById<Value> values,
                                         index_t floor) {
    Value below[kLanes], support[kLanes];
    FASTDHC_KEEP_LOOP
    for (int lane = 0; lane < kLanes; ++lane) {
      below[lane] = static_cast<Value>(kLaneNumbers[lane] + floor);
      support[lane] = 0;
    }
    for (const index_t u : row) {
      const Value value = values[u];
      FASTDHC_KEEP_LOOP
      for (int lane = 0; lane < kLanes; ++lane) support[lane] += value > below[lane];
    }
    Value n_held = 0;
    FASTDHC_KEEP_LOOP
    for (int lane = 0; lane < kLanes; ++lane) n_held += support[lane] > below[lane];
    return {floor + n_held, support[std::max(n_held - 1, 0)]};
  }

  // Copies the neighbours' values side by side, where counting them is a short vector loop.
  FASTDHC_INLINE HIndex by_bisection(std::span<const index_t> row, ValuesById<Value> values,
                                     index_t bound) {
    const offset_t degree = std::ssize(row), padded = (degree + kLanes - 1) / kLanes * kLanes;
    Value* const gathered = gathered_.reserve(padded);
    std::fill_n(gathered + padded - kLanes, kLanes, Value{0});
    for (offset_t i = 0; i < degree; ++i) gathered[i] = values[row[i]];

    // A count also bounds the result from the other side: it lies between the probe and the count.
    index_t low = 1, high = bound, probe = bound;
    while (true) {
      const index_t support = count_at_least(gathered, padded, static_cast<Value>(probe));
      if (support >= probe) {
        low = probe;
        high = std::min(high, support);
        if (low == high) return {low, support};
      } else {
        low = std::max(low, support);
        high = probe - 1;
      }
      probe = low + (high - low + 1) / 2;
    }
  }

  FASTDHC_INLINE static index_t count_at_least(const Value* values, offset_t count, Value bar) {
    // Narrow counters fill a vector best; blocks keep them from overflowing.
    constexpr offset_t kBlock = std::numeric_limits<Value>::max() / kLanes * kLanes;
    index_t total = 0;
    for (offset_t start = 0; start < count; start += kBlock) {
      const offset_t length = std::min(kBlock, count - start) / kLanes * kLanes;
      Value in_block = 0;
      for (offset_t i = 0; i < length; ++i) in_block += values[start + i] >= bar;
      total += in_block;
    }
    return total;
  }

  static constexpr Value kLaneNumbers[kLanes] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};

  Buffer<Value> gathered_;
};

}  // namespace fastdhc
