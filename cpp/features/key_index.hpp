// Numbers 64-bit keys in the order in which they are added.
//
// A hash table with linear probing, mostly empty, so that nearly every search ends at its
// first slot. Slots hold numbers and not keys, which keeps the table small enough for the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/contract.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

class KeyIndex {
 public:
  static constexpr index_t kAbsent = -1;

  // More slots make searches faster, and growing slower.
  explicit KeyIndex(int slots_a_key = 8) : slots_a_key_(slots_a_key) {
    FASTDHC_ASSERT(slots_a_key > 1);
  }

  index_t size() const { return static_cast<index_t>(keys_.size() - 1); }
  std::uint64_t key(index_t number) const { return keys_[number + offset_t{1}]; }

  index_t find(std::uint64_t key) const { return slots_[slot_of(key)]; }

  // Returns the key's number. That of a new key is the former size.
  index_t add(std::uint64_t key) {
    const std::size_t slot = slot_of(key);
    return slots_[slot] == kAbsent ? add_new(key, slot) : slots_[slot];
  }

 private:
  static constexpr int kFirstBits = 8;

  std::size_t first_slot(std::uint64_t key) const {
    return (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> shift_;
  }

  std::size_t next_slot(std::size_t slot) const { return (slot + 1) & (slots_.size() - 1); }

  std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = first_slot(key);
    while (holds_another(slot, key)) slot = next_slot(slot);
    return slot;
  }

  // One test for two conditions: either alone is a coin toss, but together they are rarely true.
  bool holds_another(std::size_t slot, std::uint64_t key) const {
    const auto if_taken = static_cast<std::uint64_t>(-std::int64_t{slots_[slot] != kAbsent});
    return ((this->key(slots_[slot]) ^ key) & if_taken) != 0;
  }

  // Out of line, so that `add` is small enough to be inlined.
  index_t add_new(std::uint64_t key, std::size_t slot);

  offset_t slots_a_key_;
  std::vector<std::uint64_t> keys_ = {0};  // the first stands for kAbsent
  std::vector<index_t> slots_ = std::vector<index_t>(1 << kFirstBits, kAbsent);
  int shift_ = 64 - kFirstBits;
};

}  // namespace fastdhc
