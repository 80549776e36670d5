// Finds, for several ranks at once, the bar that the largest values are above.
//
// Positive floats are ordered as their bits are, so one histogram of the leading bits shows the
// bucket in which each rank falls. Only those buckets are gathered, for std::nth_element. The cost
// is three passes over the values, whatever the number of ranks.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

#include "graph/bit_matrix.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

template <class Value>
class BarFinder {
 public:
  // Sets bars[i] so that the values above it are the ranks[i] largest, with their ties, but
  // without any that is not positive.
  void find(std::span<const Value> values, std::span<const offset_t> ranks, std::span<Value> bars,
            Isa isa, Splitter& splitter) {
    FASTDHC_ASSERT(ranks.size() == bars.size());
    choose_buckets(values, isa);
    counts_.assign(kLowest + n_buckets_, 0);
    offset_t* const counts = counts_.data();
    for_each_block(values, isa, splitter,
                   [counts](const Value*, const bucket_t* buckets, int size) {
                     for (int i = 0; i < size; ++i) ++counts[buckets[i]];
                   });

    // at_least_[b] values lie in bucket b or above it.
    at_least_.assign(counts_.size() + 1, 0);
    for (int bucket = kLowest + n_buckets_ - 1; bucket >= kLowest; --bucket) {
      at_least_[bucket] = at_least_[bucket + 1] + counts[bucket];
    }
    gather(values, ranks, isa, splitter);
    for (std::size_t i = 0; i < ranks.size(); ++i) bars[i] = bar_of(ranks[i]);
  }

 private:
  using bucket_t = std::int16_t;

  static constexpr int kOctaves = 16;  // below the largest value; smaller ones share a bucket
  static constexpr int kOctaveBits = sizeof(Value) == 8 ? 20 : 23;  // in leading_bits
  // What is not positive goes to one of the buckets below this, so as not to queue for one counter.
  static constexpr int kLowest = 8;
  static constexpr offset_t kBlock = 1024, kUnwanted = -1;

  FASTDHC_INLINE static std::int32_t leading_bits(Value value) {
    if constexpr (sizeof(Value) == 8) {
      return static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(value) >> 32);
    } else {
      return std::bit_cast<std::int32_t>(value);
    }
  }

  void choose_buckets(std::span<const Value> values, Isa isa) {
    constexpr Value kInfinity = std::numeric_limits<Value>::infinity();
    std::int32_t top = 0;
    with_isa(isa, [&](auto) FASTDHC_INLINE {
      std::int32_t largest = 0;
      for (const Value value : values) {
        const std::int32_t bits = leading_bits(value);
        largest = std::max(largest, bits < leading_bits(kInfinity) ? bits : 0);
      }
      top = largest;
    });
    const int fine_bits = std::clamp<int>(std::bit_width(values.size()) - 9, 0, 8);
    n_buckets_ = kOctaves << fine_bits;
    shift_ = kOctaveBits - fine_bits;
    floor_ = (top >> shift_) - (n_buckets_ - 1);
  }

  // Calls visit(values, their buckets, size) for each block of values.
  template <class Visit>
  void for_each_block(std::span<const Value> values, Isa isa, Splitter& splitter,
                      const Visit visit) const {
    const int shift = shift_, floor = floor_, last = n_buckets_ - 1;
    for (offset_t start = 0; start < std::ssize(values); start += kBlock) {
      const Value* const block = values.data() + start;
      const int size = static_cast<int>(std::min<offset_t>(kBlock, std::ssize(values) - start));
      bucket_t buckets[kBlock];
      with_isa(isa, [&buckets, block, size, shift, floor, last](auto) FASTDHC_INLINE {
        const int count = size, down = shift, first = floor, top = last;
        for (int i = 0; i < count; ++i) {
          const int level = std::min(std::max((leading_bits(block[i]) >> down) - first, 0), top);
          buckets[i] = static_cast<bucket_t>(block[i] > 0 ? kLowest + level : i % kLowest);
        }
      });
      visit(block, buckets, size);
      splitter.spend(size);
    }
  }

  bool needs_search(offset_t rank) const { return 0 < rank && rank < at_least_[kLowest]; }

  int bucket_of(offset_t rank) const {
    const auto above = std::partition_point(at_least_.begin() + kLowest, at_least_.end(),
                                            [rank](offset_t count) { return count >= rank; });
    return static_cast<int>(above - at_least_.begin()) - 1;
  }

  // Copies the buckets that hold a rank. Each ends at its cursor.
  void gather(std::span<const Value> values, std::span<const offset_t> ranks, Isa isa,
              Splitter& splitter) {
    cursors_.assign(counts_.size(), kUnwanted);
    wanted_.clear();
    offset_t total = 0;
    for (const offset_t rank : ranks) {
      if (!needs_search(rank) || cursors_[bucket_of(rank)] != kUnwanted) continue;
      wanted_.push_back(static_cast<bucket_t>(bucket_of(rank)));
      cursors_[wanted_.back()] = total;
      total += counts_[wanted_.back()];
    }
    if (total == 0) return;
    Value* const gathered = gathered_.reserve(total);
    for_each_block(values, isa, splitter,
                   [&](const Value* block, const bucket_t* buckets, int size) {
                     // Few values are wanted, so they are flagged in vectors, and looked for 64 at
                     // a time.
                     with_isa(isa, [&](auto tag) FASTDHC_INLINE {
                       std::int8_t flags[kBlock] = {};
                       const int count = size;
                       for (const bucket_t wanted : wanted_) {
                         for (int i = 0; i < count; ++i) flags[i] |= buckets[i] == wanted;
                       }
                       for (int first = 0; first < count; first += kWordBits) {
                         for (word_t left = bits_above(tag, flags + first, std::int8_t{0}); left;
                              left &= left - 1) {
                           const int i = first + std::countr_zero(left);
                           gathered[cursors_[buckets[i]]++] = block[i];
                         }
                       }
                     });
                   });
  }

  Value bar_of(offset_t rank) {
    if (rank == 0) return std::numeric_limits<Value>::infinity();
    if (!needs_search(rank)) return 0;
    const int bucket = bucket_of(rank);
    Value* const end = gathered_.data() + cursors_[bucket];
    Value* const begin = end - counts_[bucket];
    Value* const last_kept = begin + (rank - at_least_[bucket + 1] - 1);
    FASTDHC_ASSERT(begin <= last_kept && last_kept < end);
    std::nth_element(begin, last_kept, end, std::greater{});
    return std::nextafter(*last_kept, Value{0});
  }

  int n_buckets_ = 0, shift_ = 0, floor_ = 0;
  std::vector<offset_t> counts_, at_least_, cursors_;
  std::vector<bucket_t> wanted_;
  Buffer<Value> gathered_;
};

}  // namespace fastdhc
