// Decrements counters that are scattered in memory, and reports each one that passes a limit.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "buffer.hpp"
#include "graph.hpp"
#include "isa.hpp"

namespace fastdhc {

// A counter that falls below `limit` has its node appended to `passed`, once. What it holds after
// that is unspecified, but below the limit.
template <bool Shared>
class Countdown {
 public:
  FASTDHC_INLINE Countdown(index_t* counters, index_t limit, SharedList<index_t>& passed)
      : counters_(counters), limit_(limit), passed_(passed) {}
  FASTDHC_INLINE ~Countdown() { flush(); }

  // Decrements the counter of each node of `row` for which wanted(node) holds. The choice is made
  // without a branch, and the decrements wait until there are enough to prefetch.
  template <class Predicate>
  FASTDHC_INLINE void decrement(std::span<const index_t> row, index_t first_node,
                                const Predicate& wanted) {
    for (; row.size() > kBlock; row = row.subspan(kBlock)) {
      collect(row.first(kBlock), first_node, wanted);
    }
    collect(row, first_node, wanted);
  }

 private:
  static constexpr std::size_t kBlock = 512, kLookAhead = 16, kSlots = 64;

  template <class Predicate>
  FASTDHC_INLINE void collect(std::span<const index_t> ids, index_t first_node,
                              const Predicate& wanted) {
    std::size_t count = n_pending_;
    for (const index_t id : ids) {
      const index_t v = id - first_node;
      pending_[count] = v;
      count += wanted(v);
    }
    n_pending_ = count;
    if (count >= kBlock) flush();
  }

  FASTDHC_INLINE void flush() {
    const std::size_t count = n_pending_;
    n_pending_ = 0;
    for (std::size_t i = 0; i < count; ++i) prefetch(counters_ + pending_[i]);
    for (std::size_t i = 0; i < count; ++i) {
      const index_t v = pending_[i];
      if constexpr (Shared) {
        passed_.push_if(
            std::atomic_ref(counters_[v]).fetch_sub(1, std::memory_order_relaxed) == limit_, v);
      } else {
        passed_.push_if(counters_[v]-- == limit_, v);
      }
    }
  }

  index_t* const counters_;
  const index_t limit_;
  SharedList<index_t>::Writer passed_;
  std::size_t n_pending_ = 0;
  index_t pending_[2 * kBlock];
};

}  // namespace fastdhc
