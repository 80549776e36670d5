// A square matrix of bits, in which edges wait until their number is known.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

using word_t = std::uint64_t;

inline constexpr index_t kWordBits = 64;

// The bits from `begin` up to but not including `end`. Either may lie outside the word.
FASTDHC_INLINE inline word_t bit_range(index_t begin, index_t end) {
  const auto below = [](index_t bit) {
    return bit >= kWordBits ? ~word_t{0} : (word_t{1} << std::max(bit, 0)) - 1;
  };
  return below(end) & ~below(begin);
}

// Marks which of 64 values are above the bar.
template <class Value>
FASTDHC_INLINE inline word_t bits_above(Portable, const Value* values, Value bar) {
  word_t word = 0;
  for (int bit = 0; bit < kWordBits; ++bit) word |= word_t{values[bit] > bar} << bit;
  return word;
}

#if defined(FASTDHC_AVX2)

FASTDHC_AVX2 inline word_t bits_above(Avx2, const double* values, double bar) {
  word_t word = 0;
  for (int bit = 0; bit < kWordBits; bit += 4) {
    const auto above =
        _mm256_cmp_pd(_mm256_loadu_pd(values + bit), _mm256_set1_pd(bar), _CMP_GT_OQ);
    word |= static_cast<word_t>(_mm256_movemask_pd(above)) << bit;
  }
  return word;
}

FASTDHC_AVX2 inline word_t bits_above(Avx2, const float* values, float bar) {
  word_t word = 0;
  for (int bit = 0; bit < kWordBits; bit += 8) {
    const auto above =
        _mm256_cmp_ps(_mm256_loadu_ps(values + bit), _mm256_set1_ps(bar), _CMP_GT_OQ);
    word |= static_cast<word_t>(_mm256_movemask_ps(above)) << bit;
  }
  return word;
}

FASTDHC_AVX2 inline word_t bits_above(Avx2, const std::int8_t* values, std::int8_t bar) {
  word_t word = 0;
  for (int bit = 0; bit < kWordBits; bit += 32) {
    const __m256i own = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values + bit));
    const std::uint32_t above = _mm256_movemask_epi8(_mm256_cmpgt_epi8(own, _mm256_set1_epi8(bar)));
    word |= word_t{above} << bit;
  }
  return word;
}

#endif

// A view of n rows, each of whole words.
struct BitMatrix {
  word_t* words;
  index_t n;

  static index_t words_for(index_t n) { return (n - 1 + kWordBits) / kWordBits; }

  index_t n_words() const { return words_for(n); }
  word_t* row(index_t i) const { return words + offset_t{i} * n_words(); }

  // Fills in the lower triangle of the 64 rows of a band, from the upper one. It writes only these
  // rows' words up to the diagonal, which no other band reads.
  FASTDHC_INLINE void mirror_band(index_t band) const {
    const index_t first = band * kWordBits, n_rows = std::min(kWordBits, n - first);
    for (index_t other = 0; other <= band; ++other) {
      word_t tile[kWordBits] = {};
      for (index_t i = 0; i < (other == band ? n_rows : kWordBits); ++i) {
        tile[i] = row(other * kWordBits + i)[band];
      }
      transpose<kWordBits / 2>(tile, 0x00000000FFFFFFFF);
      for (index_t i = 0; i < n_rows; ++i) {
        word_t& word = row(first + i)[other];
        word = other == band ? word | tile[i] : tile[i];
      }
    }
  }

  FASTDHC_INLINE index_t count(index_t i) const {
    index_t total = 0;
    for (index_t word = 0; word < n_words(); ++word) total += std::popcount(row(i)[word]);
    return total;
  }

  // Writes `first` plus each column of a row, in order.
  FASTDHC_INLINE void list(index_t i, index_t first, index_t* out) const {
    const word_t* const begin = row(i);
    const index_t size = n_words();
    for (index_t word = 0; word < size; ++word) {
      for (word_t left = begin[word]; left != 0; left &= left - 1) {
        *out++ = first + word * kWordBits + std::countr_zero(left);
      }
    }
  }

 private:
  // Swaps the off-diagonal quarters of each block of twice kHalf bits, then of ever smaller ones.
  template <int kHalf>
  FASTDHC_INLINE static void transpose(word_t* tile, word_t low_halves) {
    for (int block = 0; block < kWordBits; block += 2 * kHalf) {
      for (int i = block; i < block + kHalf; ++i) {
        const word_t differ = (tile[i] >> kHalf ^ tile[i + kHalf]) & low_halves;
        tile[i] ^= differ << kHalf;
        tile[i + kHalf] ^= differ;
      }
    }
    if constexpr (kHalf > 1) transpose<kHalf / 2>(tile, low_halves ^ low_halves << kHalf / 2);
  }
};

}  // namespace fastdhc
