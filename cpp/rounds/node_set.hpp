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

  // Removes the members of `other`, writes those that were here to `removed`, and returns how many.
  FASTDHC_INLINE index_t extract(const NodeSet& other, index_t* removed) {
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
        removed[count] = 64 * w + std::countr_zero(common[w]);
        count += common[w] != 0;
        any |= common[w] &= common[w] - 1;
      }
    }
    return count;
  }

  std::uint64_t word[kWords];
};

// A counter for each node, stored by binary digit, so that one vector operation serves hundreds.
// Counters hold values below Capacity; `overflow` holds the nodes that went past that.
template <int Capacity>
struct Counters {
  using Set = NodeSet<Capacity>;
  static constexpr int kDigits = std::bit_width(unsigned{Capacity - 1});

  // Adds one to every counter.
  FASTDHC_INLINE void increment() {
    FASTDHC_KEEP_LOOP
    for (int w = 0; w < Set::kWords; ++w) carry_from<0>(w, ~std::uint64_t{0});
  }

  // Adds to each counter the number of the four sets that hold its node.
  FASTDHC_INLINE void add(const Set& a, const Set& b, const Set& c, const Set& d) {
    FASTDHC_IVDEP
    FASTDHC_KEEP_LOOP
    for (int w = 0; w < Set::kWords; ++w) {
      const std::uint64_t first_twos = full_add(digit[0].word[w], a.word[w], b.word[w]);
      const std::uint64_t second_twos = full_add(digit[0].word[w], c.word[w], d.word[w]);
      carry_from<2>(w, full_add(digit[1].word[w], first_twos, second_twos));
    }
  }

  // Turns each value x into Capacity - 1 - x, which overflows once more than x is added.
  FASTDHC_INLINE void complement() {
    for (Set& set : digit) {
      for (std::uint64_t& word : set.word) word = ~word;
    }
  }

  Set digit[kDigits];
  Set overflow;

 private:
  FASTDHC_INLINE static std::uint64_t full_add(std::uint64_t& sum, std::uint64_t x,
                                               std::uint64_t y) {
    const std::uint64_t odd = x ^ y, carry = (x & y) | (sum & odd);
    sum ^= odd;
    return carry;
  }

  template <int Digit>
  FASTDHC_INLINE void carry_from(int w, std::uint64_t carry) {
    if constexpr (Digit == kDigits) {
      overflow.word[w] |= carry;
    } else {
      const std::uint64_t before = digit[Digit].word[w];
      digit[Digit].word[w] = before ^ carry;
      carry_from<Digit + 1>(w, before & carry);
    }
  }
};

}  // namespace fastdhc
