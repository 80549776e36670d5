// Uninitialised working memory that is reused from graph to graph.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "graph.hpp"
#include "isa.hpp"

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
  // Makes room for `count` items. The content is lost.
  T* reserve(offset_t count) {
    if (count > capacity_) grow(count);
    return data();
  }

  T* data() const { return data_.get(); }
  T& operator[](offset_t i) const { return data_[i]; }

 private:
  void grow(offset_t count) {
    count = std::max(count, 2 * capacity_);
    data_.reset(new T[count]);
    capacity_ = count;
    advise_huge_pages(data(), count * sizeof(T));
  }

  std::unique_ptr<T[]> data_;
  offset_t capacity_ = 0;
};

// A list that several threads append to, each through its own Writer.
template <class T>
class SharedList {
 public:
  class Writer {
   public:
    explicit Writer(SharedList& list) : list_(list) {}
    Writer(const Writer&) = delete;
    FASTDHC_INLINE ~Writer() { flush(); }

    // Takes the condition as data, since a branch on it would be mispredicted.
    FASTDHC_INLINE void push_if(bool wanted, const T& item) {
      pending_[n_pending_] = item;
      n_pending_ += wanted;
      if (n_pending_ == kBlock) flush();
    }

   private:
    static constexpr std::size_t kBlock = 256;

    FASTDHC_INLINE void flush() {
      if (n_pending_ == 0) return;
      const index_t start = list_.size_.fetch_add(static_cast<index_t>(n_pending_));
      std::copy_n(pending_, n_pending_, list_.items_.data() + start);
      n_pending_ = 0;
    }

    SharedList& list_;
    std::size_t n_pending_ = 0;
    T pending_[kBlock];
  };

  void reserve(index_t count) { items_.reserve(count); }
  void clear() { size_.store(0, std::memory_order_relaxed); }
  index_t size() const { return size_; }
  T* data() const { return items_.data(); }

 private:
  Buffer<T> items_;
  std::atomic<index_t> size_ = 0;
};

}  // namespace fastdhc
