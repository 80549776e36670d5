// Uninitialised working memory that is reused from item to item.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "runtime/contract.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// Huge pages spare large arrays most of their page faults and TLB misses.
inline void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, data, bytes)) {
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

template <class T>
class Buffer {
 public:
  // Makes room for `count` items. Only the first `kept` keep their content.
  T* reserve(offset_t count, offset_t kept = 0) {
    if (count > capacity_) grow(count, kept);
    return data();
  }

  T* data() const { return data_.get(); }
  offset_t capacity() const { return capacity_; }

  T& operator[](offset_t i) const {
    FASTDHC_ASSERT(0 <= i && i < capacity_);
    return data_[i];
  }

 private:
  void grow(offset_t count, offset_t kept) {
    count = std::max(count, 2 * capacity_);
    std::unique_ptr<T[]> larger(new T[count]);
    advise_huge_pages(larger.get(), count * sizeof(T));
    FASTDHC_ASSERT(kept <= capacity_);
    std::copy_n(data(), kept, larger.get());
    data_ = std::move(larger);
    capacity_ = count;
  }

  std::unique_ptr<T[]> data_;
  offset_t capacity_ = 0;
};

}  // namespace fastdhc
