// A set of strings, numbered from 0 as they come: a hash table with linear probing, at most half
// full, over one array of bytes. It takes 28 to 44 bytes a name beside the names.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// Strings, end to end.
class StringList {
 public:
  offset_t size() const { return std::ssize(offsets_) - 1; }

  std::string_view operator[](offset_t i) const {
    return {address(i), offsets_[i + 1] - offsets_[i]};
  }

  const char* address(offset_t i) const { return bytes_.data() + offsets_[i]; }  // i <= size()

  void push_back(std::string_view text) {
    bytes_ += text;
    offsets_.push_back(bytes_.size());
  }

 private:
  std::string bytes_;
  std::vector<std::size_t> offsets_{0};
};

inline index_t checked_name_count(offset_t count) {
  if (count > std::numeric_limits<index_t>::max()) {
    throw std::length_error("a text has more than 2,147,483,647 distinct names");
  }
  return static_cast<index_t>(count);
}

class NameTable {
 public:
  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
  }

  index_t size() const { return static_cast<index_t>(hashes_.size()); }
  std::string_view name(index_t number) const { return names_[number]; }
  std::uint32_t hash(index_t number) const { return hashes_[number]; }

  // Fetches what insert() will look at first.
  FASTDHC_INLINE void expect(std::uint32_t hash) const {
    prefetch(&slots_[hash & (slots_.size() - 1)]);
  }

  // Fetches what it will look at next, once that has come.
  FASTDHC_INLINE void expect_name(std::uint32_t hash) const {
    prefetch(names_.address(std::max(slots_[hash & (slots_.size() - 1)].number, 0)));
  }

  // Returns the name's number, which is size() - 1 if it is new.
  index_t insert(std::string_view name, std::uint32_t hash) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    for (; slots_[at].number != kVacant; at = (at + 1) & mask) {
      if (slots_[at].hash == hash && names_[slots_[at].number] == name) return slots_[at].number;
    }
    slots_[at] = {hash, checked_name_count(names_.size() + 1) - 1};
    names_.push_back(name);
    hashes_.push_back(hash);
    if (2 * hashes_.size() > slots_.size()) grow();
    return size() - 1;
  }

 private:
  static constexpr index_t kVacant = -1;

  struct Slot {
    std::uint32_t hash = 0;
    index_t number = kVacant;
  };

  void grow() {
    std::vector<Slot> larger(2 * slots_.size());
    const std::size_t mask = larger.size() - 1;
    for (const Slot& slot : slots_) {
      if (slot.number == kVacant) continue;
      std::size_t at = slot.hash & mask;
      while (larger[at].number != kVacant) at = (at + 1) & mask;
      larger[at] = slot;
    }
    slots_ = std::move(larger);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  StringList names_;
  std::vector<std::uint32_t> hashes_;
};

}  // namespace fastdhc
