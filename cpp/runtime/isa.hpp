// Compiles one source for several instruction sets, and picks among them at run time.
//
// with_isa(isa, body) calls body(Portable{}) or body(Avx2{}), inlined into a function built for
// that set. Only what is inlined gains, so all that a hot loop calls is marked FASTDHC_INLINE.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#if defined(__GNUC__) && defined(__x86_64__)
#define FASTDHC_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#include <immintrin.h>
#endif

#if defined(__GNUC__)
#define FASTDHC_INLINE __attribute__((always_inline))
#define FASTDHC_KEEP_LOOP _Pragma("GCC unroll 1")  // an unrolled loop would not be vectorised
#define FASTDHC_UNROLL _Pragma("GCC unroll 4")
#define FASTDHC_UNROLL_EIGHT _Pragma("GCC unroll 8")
#else
#define FASTDHC_INLINE
#define FASTDHC_KEEP_LOOP
#define FASTDHC_UNROLL
#define FASTDHC_UNROLL_EIGHT
#endif

// Promises that the iterations of the next loop are independent.
#if defined(__GNUC__) && !defined(__clang__)
#define FASTDHC_IVDEP _Pragma("GCC ivdep")
#else
#define FASTDHC_IVDEP
#endif

namespace fastdhc {

enum class Isa { portable, avx2 };

inline constexpr int kLanes = 32;

// The operations that compilers do not vectorise well by themselves.
struct Portable {
  // How many of the first `count` values are above `bar`. It reads kLanes, and count <= kLanes.
  template <class Value>
  FASTDHC_INLINE static int count_above(const Value* values, int count, Value bar) {
    Value total = 0;
    FASTDHC_KEEP_LOOP
    for (Value lane = 0; lane < kLanes; ++lane) {
      total += (values[lane] > bar) & (lane < static_cast<Value>(count));
    }
    return total;
  }

  // The top bits of 64 bytes, of which no other bit is set.
  FASTDHC_INLINE static std::uint64_t top_bits(const std::uint8_t* bytes) {
    std::uint64_t bits = 0;
    for (int i = 0; i < 8; ++i) {
      std::uint64_t eight;
      std::memcpy(&eight, bytes + 8 * i, 8);
      bits |= (eight * 0x0002040810204081 >> 56) << 8 * i;
    }
    return bits;
  }

  static constexpr int kEntriesAWordToPack = 12;  // from which top_bits beats setting single bits
};

#if defined(FASTDHC_AVX2)

struct Avx2 : Portable {
  using Portable::count_above;

  static constexpr int kEntriesAWordToPack = 1;

  FASTDHC_AVX2 static std::uint64_t top_bits(const std::uint8_t* bytes) {
    const auto* const vectors = reinterpret_cast<const __m256i*>(bytes);
    const std::uint32_t low = _mm256_movemask_epi8(_mm256_loadu_si256(vectors));
    const std::uint32_t high = _mm256_movemask_epi8(_mm256_loadu_si256(vectors + 1));
    return std::uint64_t{high} << 32 | low;
  }

  FASTDHC_AVX2 static int count_above(const std::int16_t* values, int count, std::int16_t bar) {
    const auto* const vectors = reinterpret_cast<const __m256i*>(values);
    const __m256i bars = _mm256_set1_epi16(bar);
    const std::uint32_t low =
        _mm256_movemask_epi8(_mm256_cmpgt_epi16(_mm256_loadu_si256(vectors), bars));
    const std::uint32_t high =
        _mm256_movemask_epi8(_mm256_cmpgt_epi16(_mm256_loadu_si256(vectors + 1), bars));
    // The mask has two bits a value.
    return std::popcount(_bzhi_u64(std::uint64_t{high} << 32 | low, 2 * count)) / 2;
  }
};

inline bool cpu_supports(Isa isa) {
  return isa == Isa::portable ||
         (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"));
}

template <class Body>
FASTDHC_AVX2 void with_avx2(const Body& body) {
  body(Avx2{});
}

template <class Body>
void with_isa(Isa isa, const Body& body) {
  if (isa == Isa::avx2) {
    with_avx2(body);
  } else {
    body(Portable{});
  }
}

#else

inline bool cpu_supports(Isa isa) { return isa == Isa::portable; }

template <class Body>
void with_isa(Isa, const Body& body) {
  body(Portable{});
}

#endif

FASTDHC_INLINE inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

}  // namespace fastdhc
