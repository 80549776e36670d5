// The threads among which the kernels of a layer divide their rows.
//
// These kernels run between torch's operations, whose threads keep spinning on their cores, and
// threads of our own measured slower than none. So the caller lends threads. Each number of a
// result is summed by one thread in one fixed order, so their number cannot change it.
#pragma once

#include <algorithm>
#include <atomic>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

struct Team {
  // Calls body(data) on up to n_threads threads, and waits for them. It is OpenMP's GOMP_parallel.
  using Fork = void (*)(void (*body)(void*), void* data, unsigned n_threads, unsigned flags);

  Fork fork;  // without it, the calling thread does all
  int size;
  Isa isa;

  // How many threads so many multiplications repay.
  int threads_for(offset_t n_products) const {
    return fork ? static_cast<int>(std::clamp<offset_t>(n_products >> 16, 1, size)) : 1;
  }

  // Calls body(i) for each i below `count`. The body is FASTDHC_INLINE, and throws nothing.
  template <class Body>
  void for_each(index_t count, offset_t n_products, const Body& body) const {
    const offset_t n_parts = threads_for(n_products);
    std::atomic<offset_t> next = 0;
    auto take_parts = [&] {
      with_isa(isa, [&](auto) FASTDHC_INLINE {
        const Body own_copy = body;  // whose captures then stay in registers
        for (offset_t part = next++; part < n_parts; part = next++) {
          const auto end = static_cast<index_t>(count * (part + 1) / n_parts);
          for (auto i = static_cast<index_t>(count * part / n_parts); i < end; ++i) own_copy(i);
        }
      });
    };
    if (n_parts == 1) return take_parts();
    // All threads are asked for, since OpenMP ends those that a smaller team leaves out.
    fork([](void* data) { (*static_cast<decltype(take_parts)*>(data))(); }, &take_parts, size, 0);
  }
};

}  // namespace fastdhc
