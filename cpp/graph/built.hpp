// What the two builders share: their result, and the ways to make one weight of two.
#pragma once

#include <algorithm>

#include "runtime/buffer.hpp"
#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// A CSR matrix that owns its arrays. Rows are sorted, and free of loops and repeats.
struct Built {
  offset_t n_rows = 0;
  Buffer<offset_t> indptr;
  Buffer<index_t> indices;
  Buffer<double> weights;  // only if they were asked for

  offset_t n_entries() const { return indptr[n_rows]; }
};

enum class Merge { largest, sum, mean };

// A missing value (NaN) gives way to the other.
template <Merge kMerge, class Value>
FASTDHC_INLINE inline Value merged(Value first, Value second) {
  const Value a = first == first ? first : second, b = second == second ? second : first;
  if constexpr (kMerge == Merge::largest) {
    return std::max(a, b);
  } else {
    const Value half = a / 2 + b / 2, whole = a + b;
    const bool has_both = (first == first) & (second == second);
    const Value sum = has_both ? whole : a;
    const Value mean = has_both ? half : a / 2;
    return kMerge == Merge::sum ? sum : mean;
  }
}

template <class Value>
FASTDHC_INLINE inline Value merged(Merge merge, Value first, Value second) {
  if (merge == Merge::largest) return merged<Merge::largest>(first, second);
  if (merge == Merge::sum) return merged<Merge::sum>(first, second);
  return merged<Merge::mean>(first, second);
}

}  // namespace fastdhc
