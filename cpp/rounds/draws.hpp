// Cheap random positions, for choices that bear on the time of a kernel and never on its result.
#pragma once

#include <cstdint>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

class Draws {
 public:
  FASTDHC_INLINE index_t below(index_t count) {
    state_ = state_ * 6364136223846793005u + 1;  // Knuth's multiplier
    return static_cast<index_t>((state_ >> 32) * static_cast<std::uint64_t>(count) >> 32);
  }

 private:
  std::uint64_t state_ = 1;
};

}  // namespace fastdhc
