// Compiles one source for several instruction sets, and picks among them at run time.
//
// with_isa(isa, body) inlines `body` into a function built for `isa`. Only what is inlined gains,
// so `body` and all that it calls in a hot loop are marked FASTDHC_INLINE.
#pragma once

#if defined(__GNUC__)
#define FASTDHC_INLINE __attribute__((always_inline))
#define FASTDHC_KEEP_LOOP _Pragma("GCC unroll 1")  // an unrolled loop would not be vectorised
#else
#define FASTDHC_INLINE
#define FASTDHC_KEEP_LOOP
#endif

// Promises that the iterations of the next loop are independent.
#if defined(__clang__)
#define FASTDHC_IVDEP _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define FASTDHC_IVDEP _Pragma("GCC ivdep")
#else
#define FASTDHC_IVDEP
#endif

namespace fastdhc {

enum class Isa { portable, avx2 };

#if defined(__GNUC__) && defined(__x86_64__)

inline bool cpu_supports(Isa isa) {
  return isa == Isa::portable ||
         (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"));
}

template <class Body>
__attribute__((target("avx2,bmi,bmi2,popcnt"))) void with_avx2(const Body& body) {
  body();
}

template <class Body>
void with_isa(Isa isa, const Body& body) {
  isa == Isa::avx2 ? with_avx2(body) : body();
}

#else

inline bool cpu_supports(Isa isa) { return isa == Isa::portable; }

template <class Body>
void with_isa(Isa, const Body& body) {
  body();
}

#endif

FASTDHC_INLINE inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

}  // namespace fastdhc
