// A list that threads fill together, and then work through together.
//
// Each thread appends to a part of its own, with no synchronisation. Since each also starts on its
// own share of the tasks, items mostly stay with the core that has their data in cache.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// One thread's growing array, which is checked for room once for many items.
template <class T>
class alignas(kCacheLine) Pile {
 public:
  class Writer {
   public:
    FASTDHC_INLINE Writer(Pile& pile, offset_t room) : pile_(pile), next_(pile.open(room + 1)) {}
    Writer(const Writer&) = delete;
    FASTDHC_INLINE ~Writer() { pile_.close(next_); }

    // Takes the condition as data, since a branch on it would be mispredicted.
    FASTDHC_INLINE void push_if(bool wanted, const T& item) {
      *next_ = item;
      next_ += wanted;
    }

   private:
    Pile& pile_;
    T* next_;
  };

  // Returns where up to `room` more items can be written. close() takes where they ended.
  T* open(offset_t room) { return items_.reserve(size_ + room, size_) + size_; }
  void close(const T* end) {
    size_ = end - items_.data();
    FASTDHC_ASSERT(0 <= size_ && size_ <= items_.capacity());
  }

  void clear() { size_ = 0; }
  std::span<const T> view() const { return {items_.data(), static_cast<std::size_t>(size_)}; }

 private:
  Buffer<T> items_;
  offset_t size_ = 0;
};

template <class T>
class Worklist {
 public:
  // Empties the list, and expects up to `capacity` items in all.
  void reset(const Splitter& splitter, index_t capacity) {
    parts_.resize(splitter.size());
    clear();
    for (Pile<T>& part : parts_) part.open(capacity / splitter.size() * offset_t{9} / 8 + 2);
  }

  void clear() {
    for (Pile<T>& part : parts_) part.clear();
  }

  Pile<T>& part(int slot) { return parts_[slot]; }

  index_t size() const {
    std::size_t total = 0;
    for (const Pile<T>& part : parts_) total += part.view().size();
    return static_cast<index_t>(total);
  }

  // Calls body(items, slot) on pieces that cover the list.
  template <class Body>
  void share_out(Splitter& splitter, offset_t work, const Body& body) const {
    share_out(splitter, work, 0, size(), body);
  }

  // Likewise, for the items from `first` up to `last`.
  template <class Body>
  void share_out(Splitter& splitter, offset_t work, offset_t first, offset_t last,
                 const Body& body) const {
    splitter.for_ranges(static_cast<index_t>(last - first), work,
                        [&](offset_t begin, offset_t end, int slot) {
                          offset_t shift = first;
                          for (const Pile<T>* part = parts_.data(); end + shift > 0; ++part) {
                            const std::span<const T> items = part->view();
                            const offset_t from = std::max<offset_t>(begin + shift, 0);
                            const offset_t to = std::min<offset_t>(end + shift, std::ssize(items));
                            if (from < to) body(items.subspan(from, to - from), slot);
                            shift -= std::ssize(items);
                          }
                        });
  }

 private:
  std::vector<Pile<T>> parts_;
};

}  // namespace fastdhc
