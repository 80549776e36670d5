// FASTDHC_ASSERT states what a kernel relies on. The sanitizer checks and the fuzzers test it, and
// a release build (NDEBUG) compiles it, but never runs it.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace fastdhc {

#if defined(NDEBUG)
inline constexpr bool kCheckContracts = false;
#else
inline constexpr bool kCheckContracts = true;
#endif

[[noreturn]] inline void breach_of_contract(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace fastdhc

#define FASTDHC_ASSERT(condition)                                    \
  do {                                                               \
    if (::fastdhc::kCheckContracts && !(condition)) {                \
      ::fastdhc::breach_of_contract(#condition, __FILE__, __LINE__); \
    }                                                                \
  } while (false)
