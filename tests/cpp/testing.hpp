// What all checks (AREA/*_check.cpp) and fuzzers (AREA/*_fuzz.cpp) share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "runtime/settings.hpp"

namespace fastdhc::testing {

inline void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "wrong %s\n", what);
  std::abort();
}

// Each instruction set that runs here, with each kernel.
inline std::vector<Settings> all_settings(int n_threads) {
  std::vector<Settings> found;
  for (const Isa isa : {Isa::portable, Isa::avx2}) {
    for (const Kernel kernel : {Kernel::automatic, Kernel::sparse, Kernel::sparse_wide}) {
      if (cpu_supports(isa)) found.push_back({n_threads, isa, [](offset_t, offset_t) {}, kernel});
    }
  }
  return found;
}

}  // namespace fastdhc::testing
