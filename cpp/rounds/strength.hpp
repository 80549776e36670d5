// Weights in 64-bit fixed point, and round 0 of the weighted rounds.
//
// Each graph has its own scale, a power of two that brings its largest strength to between 2^53 and
// 2^62. Sums are then exact and have no order, whole weights stay exact, and values cannot creep
// down for ever. The scale comes from maxima and exact sums, so node order has no part in it.
//
// Cost: two passes over the weights, and a third if the first guess at the scale was too cautious.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "rounds/influence.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

using weight_t = std::int64_t;  // a weight, or a sum of weights, in fixed point

inline constexpr int kWeightBits = 62;
inline constexpr weight_t kAboveAnyStrength = weight_t{1} << kWeightBits;

// As ?: is, but never compiled to a branch.
FASTDHC_INLINE inline weight_t only_if(bool condition, weight_t weight) {
  return weight & -weight_t{condition};
}

class Scale {
 public:
  explicit Scale(int exponent = 0)
      : factor_(std::ldexp(1.0, std::min(exponent, kMaxExponent))), unit_(1 / factor_) {}

  FASTDHC_INLINE weight_t fixed(double weight) const {
    return static_cast<weight_t>(weight * factor_);
  }
  FASTDHC_INLINE double real(weight_t value) const { return static_cast<double>(value) * unit_; }

 private:
  static constexpr int kMaxExponent = 1022;

  double factor_, unit_;
};

namespace detail {

// The largest of what measure(begin, end) returns for ranges that cover the graph's nodes.
template <class Measure>
std::uint64_t largest_over_rows(const Graph& graph, Splitter& splitter, const Measure& measure) {
  std::atomic<std::uint64_t> largest = 0;
  splitter.for_ranges(graph.n_nodes, graph.size() / 2, [&](index_t begin, index_t end, int) {
    const std::uint64_t found = measure(begin, end);
    std::uint64_t seen = largest;
    while (seen < found && !largest.compare_exchange_weak(seen, found)) continue;
  });
  return largest;
}

// An e with all weights below 2^e. Doubles of one sign are ordered as their bits are, and a sign
// bit, an infinity or a NaN lies above them all.
inline int weight_exponent(const Rows& rows, Splitter& splitter, Isa isa) {
  constexpr std::uint64_t kNotFinite = 0x7FF, kBias = 1022;
  const std::uint64_t top = largest_over_rows(rows, splitter, [&](index_t begin, index_t end) {
    std::uint32_t high_half = 0;
    with_isa(isa, [&](auto) FASTDHC_INLINE {
      std::uint32_t found = 0;
      for (offset_t e = rows.indptr[begin]; e < rows.indptr[end]; ++e) {
        std::uint64_t bits;
        std::memcpy(&bits, rows.weights + e, sizeof bits);
        found = std::max(found, static_cast<std::uint32_t>(bits >> 32));
      }
      high_half = found;
    });
    return high_half >> 20;
  });
  if (top >= kNotFinite) throw std::domain_error("a weight is negative or not finite");
  return static_cast<int>(top) - static_cast<int>(kBias);
}

// Returns the largest.
inline std::uint64_t sum_rows(const Rows& rows, Scale scale, Splitter& splitter, weight_t* sums) {
  return largest_over_rows(rows, splitter, [=](index_t begin, index_t end) {
    weight_t largest = 0;
    for (index_t v = begin; v < end; ++v) {
      weight_t sum = 0;
      const offset_t last = rows.indptr[v + 1];
      FASTDHC_UNROLL
      for (offset_t e = rows.indptr[v]; e < last; ++e) {
        sum += scale.fixed(rows.weights[e]);
      }
      sums[v] = sum;
      largest = std::max(largest, sum);
    }
    return largest;
  });
}

}  // namespace detail

// Writes the weight of each node's sources, and returns the scale that it chose.
inline Scale write_strengths(const Rows& sources, Splitter& splitter, Isa isa,
                             weight_t* strengths) {
  constexpr int kSpareBitsToAccept = 8;
  std::uint32_t max_degree = 0;
  for (index_t v = 0; v < sources.n_nodes; ++v) {
    max_degree = std::max<std::uint32_t>(max_degree, sources.degree(v));
  }
  const int cautious = kWeightBits - static_cast<int>(std::bit_width(max_degree)) -
                       detail::weight_exponent(sources, splitter, isa);
  // Each weight lost less than one unit.
  const std::uint64_t bound =
      detail::sum_rows(sources, Scale(cautious), splitter, strengths) + max_degree;
  const int spare_bits = kWeightBits - static_cast<int>(std::bit_width(bound));
  if (spare_bits <= kSpareBitsToAccept) return Scale(cautious);
  const Scale scale(cautious + spare_bits);
  detail::sum_rows(sources, scale, splitter, strengths);
  return scale;
}

}  // namespace fastdhc
