// The synchronous rounds of a graph whose H-indices are small, such as a road map or a mesh.
//
// One word a node counts, in its eight bytes, the sources of value at least 1, 2, ..., 8. Each
// byte starts so far up that its top bit says whether its count is enough for that level. The next
// value is therefore read off the word, and no node is ever recomputed from its row. A node that
// falls subtracts one mask from the word of each dependent. While much of the graph is falling, all
// words are summed anew, as differences of a running sum, which needs no loop for each row.
//
// Cost: in each round, the degrees of the nodes that change, or one pass. Memory: 10 bytes a node,
// and the lists of changes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "rounds/entropy.hpp"
#include "rounds/influence.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

class PackedKernel {
 public:
  // Enters round 0, unless a degree or an H-index is too high for the words.
  bool try_start(const Influence& influence, Splitter& splitter) {
    sources_ = influence.sources;
    dependents_ = influence.dependents;
    splitter_ = &splitter;
    const index_t n = sources_.n_nodes;
    if (sources_.n_entries() > offset_t{kLevels} * n || !load_degrees()) return false;
    entropy_ = Entropy(n);
    round_ = 0;
    next_value_.reserve(n);
    words_.reserve(n);
    slots_.resize(splitter.size());
    sum_words<true>();
    return !std::any_of(slots_.begin(), slots_.end(),
                        [](const Slot& slot) { return slot.too_high; });
  }

  // Enters the next round, or returns false if it would equal this one. That ends the rounds.
  bool advance() {
    FASTDHC_ASSERT(round_ == 0 || n_changed_ > 0);
    // Only a sweep uses threads, and memory holds back more than a few.
    const offset_t n_threads =
        splitter_->shares(sources_.size() / 8) ? std::min(splitter_->size(), 8) : 1;
    if (round_ == 0) {
      adopt_sweep();
    } else if (n_changed_ * kSweepRatio * n_threads >= sources_.n_nodes) {
      sum_words<false>();
      adopt_sweep();
    } else {
      follow_changes();
    }
    if (n_changed_ == 0) return false;
    splitter_->report_round(++round_);
    return true;
  }

  offset_t round() const { return round_; }

  double entropy() {
    fixed_t sum = 0;
    if (round_ == 0) {
      for (index_t degree = 0; degree <= max_degree_; ++degree)
        sum += entropy_.term(degrees_[degree]);
      known_.fill({});
      return entropy_.bits(sum);
    }
    for (int value = 0; value <= kLevels; ++value) {
      if (known_[value].size != sizes_[value])
        known_[value] = {sizes_[value], entropy_.term(sizes_[value])};
      sum += known_[value].term;
    }
    return entropy_.bits(sum);
  }

  void copy_values(index_t* out) const {
    for (index_t v = 0; v < sources_.n_nodes; ++v) out[v] = round_ ? value_[v] : sources_.degree(v);
    splitter_->spend(sources_.n_nodes / 8);
  }

 private:
  using Word = std::uint64_t;

  static constexpr int kLevels = 8;
  static constexpr index_t kMaxDegree = 127;
  static constexpr offset_t kSweepRatio = 5;
  static constexpr Word kOnes = 0x0101010101010101, kTopBits = kOnes << 7;
  static constexpr Word kNoSources = 0x78797A7B7C7D7E7F;  // 128 less the level

  // What a source of each value adds to a word.
  static constexpr std::array<Word, kLevels + 1> kCounts = [] {
    std::array<Word, kLevels + 1> counts{};
    for (int value = 1; value <= kLevels; ++value) counts[value] = counts[value - 1] << 8 | 1;
    return counts;
  }();

  struct Change {
    index_t node;
    std::uint8_t from, to;
  };

  struct alignas(kCacheLine) Slot {
    std::array<index_t, kLevels> reached;  // nodes at each level or above
    index_t n_changed;
    bool too_high;
  };

  struct KnownTerm {
    index_t size = 0;
    fixed_t term = 0;
  };

  static std::uint8_t value_of(Word word) {
    return static_cast<std::uint8_t>(std::countr_zero(~word & kTopBits) / 8);
  }

  bool load_degrees() {
    const Graph graph = sources_;
    std::uint8_t* const value = value_.reserve(graph.n_nodes);
    // Neighbouring nodes often share a degree, and would wait for one counter.
    index_t counts[4][kMaxDegree + 1] = {};
    index_t max_degree = 0;
    for (index_t v = 0; v < graph.n_nodes; ++v) {
      const index_t degree = graph.degree(v);
      if (degree > kMaxDegree) return false;
      ++counts[v % 4][degree];
      value[v] = static_cast<std::uint8_t>(std::min(degree, kLevels));
      max_degree = std::max(max_degree, degree);
    }
    max_degree_ = max_degree;
    for (index_t d = 0; d <= max_degree; ++d) {
      degrees_[d] = counts[0][d] + counts[1][d] + counts[2][d] + counts[3][d];
    }
    return true;
  }

  // Makes all words, and the next values, from the present values.
  template <bool IsFirst>
  void sum_words() {
    std::fill(slots_.begin(), slots_.end(), Slot{});
    splitter_->for_ranges(sources_.n_nodes, sources_.size() / 8,
                          [&](index_t begin, index_t end, int slot) {
                            for (index_t v = begin; v < end && !slots_[slot].too_high;)
                              v = sum_block<IsFirst>(v, end, slots_[slot]);
                          });
  }

  // Serves the nodes from `begin` on that the running sum has room for, and returns where they end.
  template <bool IsFirst>
  index_t sum_block(index_t begin, index_t end, Slot& slot) const {
    constexpr index_t kNodes = 255;  // what a byte can count
    constexpr offset_t kEntries = 2048;
    const Graph graph = sources_;
    const offset_t first = graph.indptr[begin];
    end = begin + std::min(end - begin, kNodes);
    while (graph.indptr[end] - first > kEntries) end = begin + (end - begin) / 2;

    const std::uint8_t* const value = value_.data();
    const index_t* const indices = graph.indices + first;
    Word running[kEntries + 1], sum = running[0] = 0;
    FASTDHC_UNROLL
    for (offset_t e = 0, count = graph.indptr[end] - first; e < count; ++e) {
      running[e + 1] = sum += kCounts[value[indices[e] - offset_t{graph.first_node}]];
    }

    Word* const words = words_.data();
    std::uint8_t* const next_value = next_value_.data();
    Word reached = 0, before = 0;
    index_t n_changed = 0;
    bool too_high = false;
    for (index_t v = begin; v < end; ++v) {
      const Word after = running[graph.indptr[v + 1] - first];
      const Word word = words[v] = kNoSources + after - std::exchange(before, after);
      const std::uint8_t next = value_of(word);
      reached += (word & kTopBits) >> 7;
      n_changed += next != (IsFirst ? graph.degree(v) : value[v]);
      if constexpr (IsFirst) too_high |= next == kLevels && passes_top(v);
      next_value[v] = next;
    }
    for (int level = 0; level < kLevels; ++level) slot.reached[level] += reached >> 8 * level & 255;
    slot.n_changed += n_changed;
    slot.too_high |= too_high;
    return end;
  }

  // Whether a node's first H-index is above the highest level.
  bool passes_top(index_t v) const {
    index_t count = 0;
    for (const index_t id : sources_.row(v))
      count += sources_.degree(id - sources_.first_node) > kLevels;
    return count > kLevels;
  }

  void adopt_sweep() {
    std::swap(value_, next_value_);
    changes_are_listed_ = false;
    n_changed_ = 0;
    sizes_ = {sources_.n_nodes};
    for (const Slot& slot : slots_) {
      n_changed_ += slot.n_changed;
      for (int level = 0; level < kLevels; ++level) {
        sizes_[level] -= slot.reached[level];
        sizes_[level + 1] += slot.reached[level];
      }
    }
  }

  // After a sweep, next_value_ holds the values before it.
  offset_t list_changes() {
    Change* const changes = changes_.reserve(n_changed_ + 1);
    const std::uint8_t *const from = next_value_.data(), *const to = value_.data();
    offset_t count = 0;
    for (index_t v = 0, n = sources_.n_nodes; v < n; ++v) {
      changes[count] = {v, from[v], to[v]};
      count += from[v] != to[v];
    }
    return count;
  }

  void follow_changes() {
    const offset_t n_changes = changes_are_listed_ ? n_changed_ : list_changes();
    const offset_t n_falling = withdraw_support(static_cast<index_t>(n_changes));

    // A node that lost several levels is listed for each.
    Change* const changes = changes_.reserve(n_falling + 1);
    const index_t* const falling = falling_.data();
    const Word* const words = words_.data();
    std::uint8_t* const value = value_.data();
    offset_t count = 0;
    for (offset_t i = 0; i < n_falling; ++i) {
      const index_t v = falling[i];
      const std::uint8_t from = value[v], to = value_of(words[v]);
      FASTDHC_ASSERT(to <= from);
      changes[count] = {v, from, to};
      count += to != from;
      value[v] = to;
    }
    for (offset_t begin = 0; begin < count; begin += 255) {
      Word lost = 0;
      for (offset_t i = begin; i < std::min(begin + 255, count); ++i) {
        lost += kCounts[changes[i].from] - kCounts[changes[i].to];
      }
      for (int level = 0; lost != 0; ++level, lost >>= 8) {
        sizes_[level] += lost & 255;
        sizes_[level + 1] -= lost & 255;
      }
    }
    n_changed_ = count;
    changes_are_listed_ = true;
    splitter_->spend(n_changes * kLevels);
  }

  // Lists a node whenever it loses a level, and returns the length of the list.
  offset_t withdraw_support(index_t n_changes) {
    const Graph graph = dependents_;
    const Change* const changes = changes_.data();
    Word* const words = words_.data();
    offset_t n_falling = 0;
    for (index_t i = 0; i < n_changes; ++i) {
      prefetch_rows(graph, i, n_changes, [=](index_t j) { return changes[j].node; });
      const Word lost = kCounts[changes[i].from] - kCounts[changes[i].to];
      const auto row = graph.row(changes[i].node);
      index_t* const falling = falling_.reserve(n_falling + std::ssize(row) + 1, n_falling);
      for (const index_t id : row) {
        const index_t v = id - graph.first_node;
        const Word before = words[v], after = words[v] = before - lost;
        falling[n_falling] = v;
        n_falling += ((before ^ after) & kTopBits) != 0;
      }
    }
    return n_falling;
  }

  Graph sources_{}, dependents_{};
  Splitter* splitter_ = nullptr;
  offset_t round_ = 0;
  offset_t n_changed_ = 0;
  bool changes_are_listed_ = false;
  Buffer<std::uint8_t> value_, next_value_;  // a degree above kLevels is stored as kLevels
  Buffer<Word> words_;
  Buffer<Change> changes_;
  Buffer<index_t> falling_;
  std::vector<Slot> slots_;

  Entropy entropy_{0};
  index_t max_degree_ = 0;
  std::array<index_t, kMaxDegree + 1> degrees_;  // nodes of each
  std::array<index_t, kLevels + 1> sizes_;       // nodes of each value, from round 1 on
  std::array<KnownTerm, kLevels + 1> known_;
};

}  // namespace fastdhc
