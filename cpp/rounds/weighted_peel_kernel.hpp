// The s-coreness alone, by peeling: remove the node of least remaining strength, again and again.
// A node's coreness is the level, the largest such strength so far.
//
// A heap of all nodes would be mended at every edge. Here only a window, the weakest eighth or so,
// is kept in order, and for all other nodes an edge costs one subtraction. The window is cut into
// so many buckets that most hold one node or none, and only the lowest bucket is a heap. A node
// that falls is filed again, and its old entries are passed over once it is gone. Nodes that fall
// to the level need no order at all. One thread peels a graph, as in peel_kernel.hpp.
//
// Cost: one pass over the edges and about eight over the nodes. Only if strengths crowd into a few
// buckets does it near a heap's m log n.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "rounds/draws.hpp"
#include "rounds/influence.hpp"
#include "rounds/strength.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

class WeightedPeelKernel {
 public:
  void coreness(const Influence& influence, Splitter& splitter, Isa isa, double* core) {
    const index_t n = influence.sources.n_nodes;
    rows_ = influence.dependents;
    splitter_ = &splitter;
    core_ = core;
    scale_ = write_strengths(influence.sources, splitter, isa, strength_.reserve(n));
    remaining_.reserve(n + offset_t{1});
    removed_.reserve(n);
    for (index_t v = 0; v < n; ++v) remaining_[v] = v;
    n_remaining_ = n;
    n_removed_ = n_spread_ = 0;
    level_ = 0;
    const offset_t n_scanned = std::max(kFewNodes, 2 * rows_.n_entries() / std::max(n, 1));
    while (n - n_removed_ > n_scanned) {
      open_window();
      for (offset_t word = 0; word < std::ssize(in_use_); ++word) {
        while (in_use_[word] != 0) {
          bucket_ = 64 * word + std::countr_zero(in_use_[word]);
          in_use_[word] &= in_use_[word] - 1;
          empty_bucket();
        }
      }
    }
    while (n_removed_ < n) remove_weakest();
  }

 private:
  // The strength of a removed node. Losing all its edges leaves it above any other.
  static constexpr weight_t kGone = std::numeric_limits<weight_t>::max();
  static constexpr offset_t kNoEntry = 0;
  static constexpr offset_t kFewNodes = 128, kBucketsANode = 8;
  static constexpr index_t kAhead = 8;

  struct Entry {
    offset_t previous;  // in the same bucket
    index_t node;
  };

  bool is_gone(index_t v) const { return strength_[v] >= kAboveAnyStrength; }

  // Once a row is about as long as the list of nodes left, a scan costs less than any order.
  void remove_weakest() {
    index_t* const remaining = remaining_.data();
    const weight_t* const strength = strength_.data();
    weight_t weakest = kGone;
    index_t n_kept = 0, chosen = 0;
    for (index_t i = 0; i < n_remaining_; ++i) {
      const index_t v = remaining[n_kept] = remaining[i];
      n_kept += strength[v] < kAboveAnyStrength;
      chosen += (v - chosen) & -index_t{strength[v] < weakest};
      weakest = std::min(weakest, strength[v]);
    }
    n_remaining_ = n_kept;
    level_ = top_ = weakest;
    remove(chosen);
    spread_removals();
  }

  // Takes the nodes up to some strength out of the remaining ones, and files them.
  void open_window() {
    index_t* const remaining = remaining_.data();
    const weight_t* const strength = strength_.data();
    const weight_t top = top_ = choose_top();
    index_t* const inside = near_.reserve(n_remaining_ + offset_t{1});
    index_t n_kept = 0, n_inside = 0;
    for (index_t i = 0; i < n_remaining_; ++i) {
      const index_t v = remaining[i];
      remaining[n_kept] = inside[n_inside] = v;
      n_kept += (strength[v] > top) & (strength[v] < kAboveAnyStrength);
      n_inside += strength[v] <= top;
    }
    splitter_->spend(n_remaining_);
    n_remaining_ = n_kept;

    fill_buckets({inside, inside + n_inside});
  }

  // A counting sort, so that the first entries lie in the order of their turns.
  void fill_buckets(std::span<const index_t> nodes) {
    bottom_ = top_;
    for (const index_t v : nodes) bottom_ = std::min(bottom_, strength_[v]);
    const auto range = static_cast<std::uint64_t>(top_ - bottom_);
    shift_ = static_cast<int>(std::bit_width(range / (nodes.size() + 1) / kBucketsANode));
    const offset_t n_buckets = bucket_of(top_) + 1, n_groups = n_buckets / kBucketsANode + 1;
    last_entry_.assign(n_buckets, kNoEntry);
    in_use_.assign(n_buckets / 64 + 1, 0);
    next_entry_.assign(n_groups + 1, 0);
    next_entry_[0] = kNoEntry + 1;
    for (const index_t v : nodes) ++next_entry_[bucket_of(strength_[v]) / kBucketsANode + 1];
    std::partial_sum(next_entry_.begin(), next_entry_.end(), next_entry_.begin());
    entries_.assign(1 + nodes.size() + 2 * kAhead, Entry{});
    n_sorted_ = std::ssize(nodes);
    for (const index_t v : nodes) {
      const offset_t bucket = bucket_of(strength_[v]), e = next_entry_[bucket / kBucketsANode]++;
      entries_[e] = link(v, bucket, e);
    }
  }

  FASTDHC_INLINE Entry link(index_t v, offset_t bucket, offset_t position) {
    FASTDHC_ASSERT(0 <= bucket && bucket < std::ssize(last_entry_));
    in_use_[bucket / 64] |= std::uint64_t{1} << bucket % 64;
    return {std::exchange(last_entry_[bucket], position), v};
  }

  FASTDHC_INLINE offset_t bucket_of(weight_t strength) const {
    return (strength - bottom_) >> shift_;
  }

  // About the lowest eighth of a sample, and the strength of some node that is left.
  weight_t choose_top() {
    constexpr index_t kSample = 64;
    weight_t sample[kSample];
    for (index_t i = 0; i < kSample;) {
      const index_t v = remaining_[random_.below(n_remaining_)];
      sample[i] = strength_[v];
      i += !is_gone(v);
    }
    std::nth_element(sample, sample + kSample / 8, sample + kSample);
    return sample[kSample / 8];
  }

  // Puts a node of the window where its strength belongs.
  FASTDHC_INLINE void file(index_t v) {
    const weight_t strength = strength_[v];
    if (strength <= level_) return remove(v);
    const offset_t bucket = bucket_of(strength);
    if (bucket > bucket_) {
      entries_.push_back(link(v, bucket, std::ssize(entries_)));
    } else {
      heap_.emplace_back(strength, v);
      std::push_heap(heap_.begin(), heap_.end(), std::greater{});
    }
  }

  FASTDHC_INLINE void remove(index_t v) {
    strength_[v] = kGone;
    core_[v] = scale_.real(level_);
    removed_[n_removed_++] = v;
  }

  FASTDHC_INLINE void empty_bucket() {
    // Its weakest nodes, which are often all of them, never enter the heap.
    weight_t weakest = kGone;
    for (offset_t e = last_entry_[bucket_]; e != kNoEntry; e = entries_[e].previous) {
      prefetch_after(e);
      weakest = std::min(weakest, strength_[entries_[e].node]);
    }
    if (weakest >= kAboveAnyStrength) return;
    level_ = weakest;
    for (offset_t e = last_entry_[bucket_]; e != kNoEntry; e = entries_[e].previous) {
      if (!is_gone(entries_[e].node)) file(entries_[e].node);
    }
    spread_removals();
    while (!heap_.empty()) {
      const auto [strength, v] = heap_.front();
      std::pop_heap(heap_.begin(), heap_.end(), std::greater{});
      heap_.pop_back();
      if (is_gone(v)) continue;
      FASTDHC_ASSERT(strength == strength_[v] && strength >= level_);
      level_ = strength;
      remove(v);
      spread_removals();
    }
  }

  // Takes the removed nodes' edges away. Once all are removed, their rows have nothing to tell.
  void spread_removals() {
    const Rows rows = rows_;
    const Scale scale = scale_;
    const weight_t top = top_;
    weight_t* const strength = strength_.data();
    while (n_spread_ < n_removed_ && n_removed_ < rows.n_nodes) {
      prefetch_wave();
      const index_t u = removed_[n_spread_++];
      index_t* const inside = near_.reserve(rows.degree(u) + offset_t{1});
      offset_t n_inside = 0;
      for (offset_t e = rows.indptr[u], end = rows.indptr[u + 1]; e < end; ++e) {
        const index_t v = rows.indices[e] - rows.first_node;
        const weight_t left = strength[v] -= scale.fixed(rows.weights[e]);
        inside[n_inside] = v;
        n_inside += left <= top;
      }
      for (offset_t i = 0; i < n_inside; ++i) {
        prefetch(rows.indptr + inside[i]);
        if (!is_gone(inside[i])) file(inside[i]);  // a row of A + A.T can list a node twice
      }
      splitter_->spend(rows.degree(u));
    }
  }

  FASTDHC_INLINE void prefetch_row(index_t v) const {
    const offset_t first = rows_.indptr[v], last = rows_.indptr[v + 1];
    prefetch(rows_.indices + first);
    prefetch(rows_.indices + last);
    prefetch(rows_.weights + first);
    prefetch(rows_.weights + (first + last) / 2);
    prefetch(rows_.weights + last);
  }

  // A fixed number, since the end of a loop over the row would be mispredicted.
  FASTDHC_INLINE void prefetch_strengths(index_t v) const {
    constexpr index_t kFitsCache = 1 << 16, kCount = 16;
    const offset_t first = rows_.indptr[v];
    if (rows_.n_nodes < kFitsCache || first + kCount > rows_.indptr[rows_.n_nodes]) return;
    for (index_t i = 0; i < kCount; ++i) {
      prefetch(strength_.data() + (rows_.indices[first + i] - rows_.first_node));
    }
  }

  FASTDHC_INLINE void prefetch_wave() const {
    if (n_removed_ - n_spread_ <= kAhead) return;
    prefetch(rows_.indptr + removed_[std::min(n_spread_ + 2 * kAhead, n_removed_ - 1)]);
    prefetch_row(removed_[n_spread_ + kAhead]);
    prefetch_strengths(removed_[n_spread_ + kAhead / 2]);
  }

  FASTDHC_INLINE void prefetch_after(offset_t entry) const {
    if (entry > n_sorted_) return;
    const index_t far = entries_[entry + 2 * kAhead].node;
    prefetch(rows_.indptr + far);
    prefetch(strength_.data() + far);
    prefetch_row(entries_[entry + kAhead].node);
    prefetch_strengths(entries_[entry + kAhead / 2].node);
  }

  Rows rows_{};
  Splitter* splitter_ = nullptr;
  double* core_ = nullptr;
  Scale scale_;
  Draws random_;
  weight_t level_ = 0;
  Buffer<weight_t> strength_;
  Buffer<index_t> remaining_;  // above the window when it opened
  Buffer<index_t> removed_;    // in order; the first n_spread_ have lost their edges
  Buffer<index_t> near_;
  index_t n_remaining_ = 0, n_removed_ = 0, n_spread_ = 0;

  // The window. Bucket b starts at bottom_ + (b << shift_).
  weight_t bottom_ = 0, top_ = 0;
  int shift_ = 0;
  offset_t bucket_ = 0, n_sorted_ = 0;
  std::vector<offset_t> last_entry_, next_entry_;
  std::vector<std::uint64_t> in_use_;  // a bit for each bucket
  std::vector<Entry> entries_;
  std::vector<std::pair<weight_t, index_t>> heap_;
};

}  // namespace fastdhc
