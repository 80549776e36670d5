// How a call runs. No setting changes a result.
#pragma once

#include <functional>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// Called every few hundredths of a second with the items finished, and with the round that the
// calling thread has reached in its current item. It throws to cancel the work.
using Poll = std::function<void(offset_t done, offset_t round)>;

// Tests name a kernel, to reach with small inputs the code that large ones use.
enum class Kernel { automatic, sparse, sparse_wide };

struct Settings {
  int n_threads;
  Isa isa;
  Poll poll;
  Kernel kernel = Kernel::automatic;
};

}  // namespace fastdhc
