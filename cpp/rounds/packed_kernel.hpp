// The synchronous rounds of a graph whose H-indices are small, such as a road map or a mesh.
//
// One word a node counts, in its eight bytes, the sources of value at least 1, 2, ..., 8. Each
// byte starts so far up that its top bit says whether its count is enough for that level. The next
// value is therefore read off the word, and no node is ever recomputed from its row. While much of
// the graph is falling, all words are summed anew, as differences of a running sum, which needs no
// loop for each row. After that, each level that still loses nodes takes its bytes apart, and
// lowers them around each wave of losses. Levels share nothing, so threads can take one each.
//
// Cost: in each round, one pass, or the degrees of the nodes that change. Memory: 10 bytes a node,
// and for each level one more, and its waves.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "rounds/entropy.hpp"
#include "rounds/influence.hpp"
#include "rounds/scattered_rows.hpp"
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
    follows_waves_ = false;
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
    if (round_ == 0) {
      adopt_sweep();
    } else if (!follows_waves_ && sweep_pays()) {
      sum_words<false>();
      adopt_sweep();
    } else {
      follow_waves();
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
      const index_t size = reached_[value] - reached_[value + 1];
      if (known_[value].size != size) known_[value] = {size, entropy_.term(size)};
      sum += known_[value].term;
    }
    return entropy_.bits(sum);
  }

  void copy_values(index_t* out) const {
    const index_t n = sources_.n_nodes;
    for (index_t v = 0; v < n; ++v) out[v] = round_ ? value_[v] : sources_.degree(v);
    for (int level = 0; follows_waves_ && level < kLevels; ++level) {
      if (!levels_[level].is_apart) continue;
      const std::uint8_t* const counts = levels_[level].counts.data();
      for (index_t v = 0; v < n; ++v) out[v] -= (value_[v] > level) & (counts[v] < kEnough);
    }
    splitter_->spend(n);
  }

 private:
  using Word = std::uint64_t;

  static constexpr int kLevels = 8;
  static constexpr index_t kMaxDegree = 127;
  static constexpr offset_t kSweepRatio = 3;
  static constexpr offset_t kVisitWork = 16;  // following a node's short row, in entries
  static constexpr std::uint8_t kEnough = 128;
  static constexpr Word kOnes = 0x0101010101010101, kTopBits = kOnes << 7;
  static constexpr Word kNoSources = 0x78797A7B7C7D7E7F;  // 128 less the level

  // What a source of each value adds to a word.
  static constexpr std::array<Word, kLevels + 1> kCounts = [] {
    std::array<Word, kLevels + 1> counts{};
    for (int value = 1; value <= kLevels; ++value) counts[value] = counts[value - 1] << 8 | 1;
    return counts;
  }();

  struct alignas(kCacheLine) Level {
    bool is_apart;
    Buffer<std::uint8_t> counts;  // its byte of each word
    Buffer<index_t> wave, next_wave;
    index_t n_lost;  // in this round: the size of the wave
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
    reached_.fill(0);
    for (index_t d = max_degree, total = 0; d >= 0; --d) {
      degrees_[d] = counts[0][d] + counts[1][d] + counts[2][d] + counts[3][d];
      reached_[std::min(d, kLevels)] = total += degrees_[d];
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
    n_changed_ = 0;
    std::array<index_t, kLevels> reached{};
    for (const Slot& slot : slots_) {
      n_changed_ += slot.n_changed;
      for (int level = 0; level < kLevels; ++level) reached[level] += slot.reached[level];
    }
    for (int level = 0; level < kLevels; ++level) {
      levels_[level].n_lost = reached_[level + 1] - reached[level];
      reached_[level + 1] = reached[level];
    }
  }

  // A sweep can use all threads, though memory holds back more than a few.
  bool sweep_pays() const {
    const offset_t n_threads =
        splitter_->shares(sources_.size() / 8) ? std::min(splitter_->size(), 8) : 1;
    return n_changed_ * kSweepRatio * n_threads >= sources_.n_nodes;
  }

  void follow_waves() {
    if (!std::exchange(follows_waves_, true)) n_changed_ = list_changed();
    int moving[kLevels], n_moving = 0;
    for (int level = 0; level < kLevels; ++level) {
      if (levels_[level].n_lost > 0) moving[n_moving++] = level;
    }
    if (n_moving > 1 && splitter_->shares(n_changed_ * kVisitWork)) {
      splitter_->for_tasks(n_moving, [&](offset_t task, int slot) {
        Splitter own = splitter_->of_slot(slot);
        follow_wave(moving[task], own);
      });
    } else {
      for (const int level : std::span(moving, n_moving)) follow_wave(level, *splitter_);
    }
    n_changed_ = 0;
    for (const int level : std::span(moving, n_moving)) {
      n_changed_ += levels_[level].n_lost;
      reached_[level + 1] -= levels_[level].n_lost;
    }
  }

  // After the last sweep, next_value_ holds the values before it. A fall from a high degree to
  // kLevels passes no level, and is not listed.
  offset_t list_changed() {
    index_t* const changed = changed_.reserve(n_changed_ + 1);
    const std::uint8_t *const from = next_value_.data(), *const to = value_.data();
    offset_t count = 0;
    for (index_t v = 0, n = sources_.n_nodes; v < n; ++v) {
      changed[count] = v;
      count += from[v] != to[v];
    }
    for (Level& level : levels_) level.is_apart = false;
    return count;
  }

  void take_apart(int number) {
    Level& level = levels_[number];
    const index_t n = sources_.n_nodes;
    std::uint8_t* const counts = level.counts.reserve(n);
    const Word* const words = words_.data();
    for (index_t v = 0; v < n; ++v) counts[v] = static_cast<std::uint8_t>(words[v] >> 8 * number);
    const std::uint8_t* const before = next_value_.data();
    index_t* const wave = level.wave.reserve(level.n_lost + offset_t{1});
    offset_t size = 0;
    for (const index_t v : Nodes(changed_.data(), n_changed_)) {
      wave[size] = v;
      size += (before[v] > number) & (counts[v] < kEnough);
    }
    FASTDHC_ASSERT(size == level.n_lost);
    level.is_apart = true;
  }

  // The level of that number counts the sources of a higher value.
  void follow_wave(int number, Splitter& splitter) {
    Level& level = levels_[number];
    if (!level.is_apart) take_apart(number);
    std::uint8_t* const counts = level.counts.data();
    const offset_t first_node = dependents_.first_node;
    offset_t n_lost = 0;
    const auto lower = [&](Nodes ids) FASTDHC_INLINE {
      index_t* const lost = level.next_wave.reserve(n_lost + std::ssize(ids), n_lost);
      offset_t size = n_lost;
      for (const index_t id : ids) {
        const offset_t v = id - first_node;
        lost[size] = static_cast<index_t>(v);
        size += counts[v]-- == kEnough;
      }
      n_lost = size;
    };
    for_entries(dependents_, Nodes(level.wave.data(), level.n_lost), splitter, lower);
    std::swap(level.wave, level.next_wave);
    level.n_lost = static_cast<index_t>(n_lost);
  }

  Graph sources_{}, dependents_{};
  Splitter* splitter_ = nullptr;
  offset_t round_ = 0;
  offset_t n_changed_ = 0;
  bool follows_waves_ = false;
  Buffer<std::uint8_t> value_, next_value_;  // a degree above kLevels is stored as kLevels
  Buffer<Word> words_;
  Buffer<index_t> changed_;  // in the last sweep
  std::array<Level, kLevels> levels_;
  std::vector<Slot> slots_;

  Entropy entropy_{0};
  index_t max_degree_ = 0;
  std::array<index_t, kMaxDegree + 1> degrees_;  // nodes of each
  std::array<index_t, kLevels + 2> reached_;     // nodes of each value or more
  std::array<KnownTerm, kLevels + 1> known_;
};

}  // namespace fastdhc
