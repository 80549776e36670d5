// Sets of nodes as bitsets, and one counter a node as a stack of such sets.
//
// The loops have fixed lengths, and compile to vector instructions.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

template <int Capacity>
struct alignas(std::min(Capacity / 8, 64)) NodeSet {
  static constexpr int kWords = Capacity / 64;

  FASTDHC_INLINE static NodeSet first(index_t count) {
    NodeSet set;
    for (int w = 0; w < kWords; ++w) {
      const int bits = std::clamp(count - 64 * w, 0, 64);
      set.word[w] = bits == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
    }
    return set;
  }

  void insert(index_t node) { word[node / 64] |= std::uint64_t{1} << node % 64; }
  bool contains(index_t node) const { return word[node / 64] >> node % 64 & 1; }

  FASTDHC_INLINE bool empty() const {
    std::uint64_t any = 0;
    for (const std::uint64_t bits : word) any |= bits;
    return any == 0;
  }

  // Removes the members of `other`, writes those that were here to `removed`, and returns how many.
  // They are numbered from `first`.
  FASTDHC_INLINE index_t extract(const NodeSet& other, index_t* removed, index_t first = 0) {
    index_t count = 0;
    std::uint64_t common[kWords], any = 0;
    for (int w = 0; w < kWords; ++w) {
      any |= common[w] = word[w] & other.word[w];
      word[w] ^= common[w];
    }
    // Each pass takes a bit from every word, so that one exit is mispredicted and not one a word.
    while (any) {
      any = 0;
      for (int w = 0; w < kWords; ++w) {
        removed[count] = first + 64 * w + std::countr_zero(common[w]);
        count += common[w] != 0;
        any |= common[w] &= common[w] - 1;
      }
    }
    return count;
  }

  std::uint64_t word[kWords];
};

// A counter for each node, stored by binary digit, so that one vector operation serves hundreds.
// Counters hold values below 2^Digits; `overflow` holds the nodes that went past that.
template <int Capacity, int Digits = std::bit_width(unsigned{Capacity - 1})>
struct Counters {
  using Set = NodeSet<Capacity>;
  static constexpr index_t kMaxPadding = 4;

  // Gives a counter that stands at zero a value.
  void set(index_t node, std::uint32_t value) {
    for (; value != 0; value &= value - 1) digit[std::countr_zero(value)].insert(node);
  }

  // Adds one to every counter.
  FASTDHC_INLINE void increment() {
    FASTDHC_KEEP_LOOP
    for (int w = 0; w < Set::kWords; ++w) carry_from<0>(w, ~std::uint64_t{0});
  }

  // Adds to each counter the number of chosen rows that hold its node. The list of them goes on
  // with kMaxPadding empty rows.
  template <class List>
  FASTDHC_INLINE void add_rows(const Set* rows, const List& chosen, index_t count) {
    index_t i = 0;
    if constexpr (Capacity > 128) {
      for (; count - i > 12; i += 16) add_group<4>(rows, chosen, i);
    }
    for (; i < count; i += 4) add_group<2>(rows, chosen, i);
  }

  // Turns each value x into 2^Digits - 1 - x, which overflows once more than x is added.
  FASTDHC_INLINE void complement() {
    for (Set& set : digit) {
      for (std::uint64_t& word : set.word) word = ~word;
    }
  }

  Set digit[Digits];
  Set overflow;

 private:
  FASTDHC_INLINE static std::uint64_t full_add(std::uint64_t& sum, std::uint64_t x,
                                               std::uint64_t y) {
    const std::uint64_t odd = x ^ y, carry = (x & y) | (sum & odd);
    sum ^= odd;
    return carry;
  }

  // Adds 2^Log rows by a tree of full adders, so that the high digits are touched once for all.
  template <int Log, class List>
  FASTDHC_INLINE void add_group(const Set* rows, const List& chosen, index_t first) {
    const Set* group[1 << Log];
    for (int i = 0; i < 1 << Log; ++i) group[i] = rows + chosen[first + i];
    FASTDHC_IVDEP
    FASTDHC_KEEP_LOOP
    for (int w = 0; w < Set::kWords; ++w) carry_from<Log>(w, carry_of<Log>(group, w));
  }

  template <int Log>
  FASTDHC_INLINE std::uint64_t carry_of(const Set* const* group, int w) {
    if constexpr (Log == 0) {
      return group[0]->word[w];
    } else {
      const std::uint64_t first = carry_of<Log - 1>(group, w);
      const std::uint64_t second = carry_of<Log - 1>(group + (1 << (Log - 1)), w);
      return full_add(digit[Log - 1].word[w], first, second);
    }
  }

  template <int Digit>
  FASTDHC_INLINE void carry_from(int w, std::uint64_t carry) {
    if constexpr (Digit == Digits) {
      overflow.word[w] |= carry;
    } else {
      const std::uint64_t before = digit[Digit].word[w];
      digit[Digit].word[w] = before ^ carry;
      carry_from<Digit + 1>(w, before & carry);
    }
  }
};

}  // namespace fastdhc
