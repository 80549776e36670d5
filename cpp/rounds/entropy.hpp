// Shannon entropy (equation 1 of the DHC-E paper) of n nodes sorted into classes.
//
// With class sizes c, H = (n log n - sum of c log c) / n. The terms are rounded to fixed point, so
// their sum is exact: it can be updated by differences, in any order, by any number of threads,
// and gives the same bits. A single class gives exactly zero.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

using fixed_t = std::int64_t;

class Entropy {
 public:
  // n log n is below 2^(bit_width(n) + 5), so any sum of terms stays below 2^62.
  FASTDHC_INLINE explicit Entropy(index_t n_nodes)
      : unit_(static_cast<double>(fixed_t{1} << (57 - std::bit_width(std::uint32_t(n_nodes))))),
        divisor_(unit_ * (n_nodes > 0 ? n_nodes : 1)),
        whole_(term(n_nodes)) {}

  FASTDHC_INLINE fixed_t term(index_t class_size) const {
    const double exact = class_size < kTabulated ? kTable[class_size] : x_log_x(class_size);
    return static_cast<fixed_t>(exact * unit_);
  }

  FASTDHC_INLINE double bits(fixed_t sum_of_terms) const {
    return static_cast<double>(whole_ - sum_of_terms) / divisor_;
  }

 private:
  static constexpr index_t kTabulated = 4096;

  static double x_log_x(double x) { return x * std::log2(x); }

  static inline const std::array<double, kTabulated> kTable = [] {
    std::array<double, kTabulated> table{};
    for (index_t size = 2; size < kTabulated; ++size) table[size] = x_log_x(size);
    return table;
  }();

  double unit_;
  double divisor_;
  fixed_t whole_;
};

}  // namespace fastdhc
