// Sums and dot products of rows, kept in vector registers.
#pragma once

#include <cstring>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// Numbers that one instruction adds. Compilers do not keep a plain array of sums in registers.
template <class T>
struct Register {
#if defined(__GNUC__)
  typedef T Lanes __attribute__((vector_size(32)));
#else
  using Lanes = T;
#endif
  static constexpr index_t kWidth = sizeof(Lanes) / sizeof(T);
};

template <class T>
struct OneLane {
  using Lanes = T;
  static constexpr index_t kWidth = 1;
};

// As write_sum, for the columns from `first` that fill blocks of kCount units. Returns their end.
template <class Unit, int kCount, class T, class Terms>
FASTDHC_INLINE inline index_t write_blocks(T* out, index_t first, index_t width,
                                           const Terms& terms) {
  using Lanes = typename Unit::Lanes;
  for (; width - first >= kCount * Unit::kWidth; first += kCount * Unit::kWidth) {
    Lanes sums[kCount];
    FASTDHC_UNROLL_EIGHT
    for (int i = 0; i < kCount; ++i) sums[i] = Lanes{};
    terms([&](T weight, const T* row) FASTDHC_INLINE {
      FASTDHC_UNROLL_EIGHT
      for (int i = 0; i < kCount; ++i) {
        Lanes lanes;
        std::memcpy(&lanes, row + first + i * Unit::kWidth, sizeof(Lanes));
        sums[i] += weight * lanes;
      }
    });
    FASTDHC_UNROLL_EIGHT
    for (int i = 0; i < kCount; ++i) {
      const Lanes lanes = sums[i];
      std::memcpy(out + first + i * Unit::kWidth, &lanes, sizeof(Lanes));
    }
  }
  return first;
}

// Writes a weighted sum of rows. terms(add) must call add(weight, row) for each of them.
template <class T, class Terms>
FASTDHC_INLINE inline void write_sum(T* out, index_t width, const Terms& terms) {
  index_t done = write_blocks<Register<T>, 8>(out, 0, width, terms);
  done = write_blocks<Register<T>, 4>(out, done, width, terms);
  done = write_blocks<Register<T>, 1>(out, done, width, terms);
  done = write_blocks<OneLane<T>, 2>(out, done, width, terms);
  write_blocks<OneLane<T>, 1>(out, done, width, terms);
}

// Adds a multiple of a row to another.
template <class T>
FASTDHC_INLINE inline void add_row(T* __restrict out, index_t width, T weight,
                                   const T* __restrict row) {
  for (index_t c = 0; c < width; ++c) out[c] += weight * row[c];
}

template <class T>
FASTDHC_INLINE inline T dot(const T* a, const T* b, index_t width) {
  constexpr index_t kWidth = Register<T>::kWidth;
  typename Register<T>::Lanes sums{}, of_a, of_b;
  index_t c = 0;
  for (; width - c >= kWidth; c += kWidth) {
    std::memcpy(&of_a, a + c, sizeof(sums));
    std::memcpy(&of_b, b + c, sizeof(sums));
    sums += of_a * of_b;
  }
  T lanes[kWidth];
  std::memcpy(lanes, &sums, sizeof(sums));
  FASTDHC_UNROLL
  for (index_t half = kWidth / 2; half > 0; half /= 2) {
    for (index_t i = 0; i < half; ++i) lanes[i] += lanes[half + i];
  }
  T total = lanes[0];
  for (; c < width; ++c) total += a[c] * b[c];
  return total;
}

}  // namespace fastdhc
