// Numbers 64-bit keys in the order in which they are added.
//
// A hash table with linear probing, at most a quarter full, so that nearly every search ends at its
// first slot. Slots hold numbers and not keys, which keeps the table small enough for the cache.
#pragma once

#include <cstdint>
#include <limits>
#include <stdexcept>
#include <vector>

#include "runtime/types.hpp"

namespace fastdhc {

class KeyIndex {
 public:
  static constexpr index_t kAbsent = -1;

  index_t size() const { return static_cast<index_t>(keys_.size()); }
  std::uint64_t key(index_t number) const { return keys_[number]; }

  index_t find(std::uint64_t key) const { return slots_[slot_of(key)]; }

  // Returns the key's number. That of a new key is the former size.
  index_t add(std::uint64_t key) {
    const std::size_t slot = slot_of(key);
    return slots_[slot] == kAbsent ? add_new(key, slot) : slots_[slot];
  }

 private:
  static constexpr int kFirstBits = 8;

  std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> shift_;
    while (slots_[slot] != kAbsent && keys_[slots_[slot]] != key) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  index_t add_new(std::uint64_t key, std::size_t slot) {
    if (size() == std::numeric_limits<index_t>::max()) {
      throw std::length_error("the graphs have 2^31 types or more; lower the radius");
    }
    slots_[slot] = size();
    keys_.push_back(key);
    if (4 * keys_.size() > slots_.size()) {
      slots_.assign(2 * slots_.size(), kAbsent);
      --shift_;
      for (index_t number = 0; number < size(); ++number) slots_[slot_of(keys_[number])] = number;
    }
    return size() - 1;
  }

  std::vector<std::uint64_t> keys_;
  std::vector<index_t> slots_ = std::vector<index_t>(1 << kFirstBits, kAbsent);
  int shift_ = 64 - kFirstBits;
};

}  // namespace fastdhc
