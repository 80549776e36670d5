// Every H-index round of a graph that fits the cache, level by level.
//
// As in bitset_kernel.hpp, each level "value >= k" evolves alone: start from its members, the nodes
// of degree k or more, and remove, wave after wave, those with fewer than k sources left. A low
// level has many members, but removes mostly nodes of short rows, so it runs on the rows as they
// are (row_levels.hpp). A high level removes hubs, but has few members, so it runs on a bit matrix
// (matrix_levels.hpp). Threads take whole levels, and never wait for one another. What each level
// lost in each round is kept, and told to the observer at the end.
//
// Cost: at most a node's row for each unit by which its value falls. try_start() estimates that.
// Memory: the matrix, of at most 4 MB or 4 bytes an entry, and for each thread 24 bytes a node.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "rounds/core_matrix.hpp"
#include "rounds/influence.hpp"
#include "rounds/matrix_levels.hpp"
#include "rounds/ranking.hpp"
#include "rounds/row_levels.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

class LevelKernel {
 public:
  // Returns false if going round by round is likely to cost less.
  bool try_start(const Influence& influence) {
    influence_ = influence;
    if (!influence.is_simple() || influence.sources.n_nodes > kMaxNodes) return false;
    ranking_.count(influence.sources);
    first_high_ = ranking_.min_degree() + 1;
    while (has_high_levels() && !suits_matrix(first_high_)) ++first_high_;
    if (likely_work_on_rows() > kMaxPasses * influence.sources.size()) return false;
    ranking_.sort(influence.sources);
    return true;
  }

  // As BitsetKernel::run_levels.
  template <class Observer>
  void run_levels(Splitter& splitter, Isa isa, Observer& observer) {
    Splitter alone = splitter.of_slot(0);
    record_levels(repays_threads() ? splitter : alone, isa, Observer::kNeedsNodes);
    const index_t top_level = ranking_.top_level();
    for (index_t level = 1; level <= top_level; ++level) {
      observer.begin_level(ranking_.n_members(level));
      if (level > ranking_.min_degree()) tell(histories_[level], observer);
      observer.end_level();
    }
    observer.finish(top_level, ranking_.members(top_level + 1));
  }

 private:
  static constexpr index_t kMaxNodes = 1 << 17;
  static constexpr offset_t kMaxPasses = 18;  // over the rows: what the frontier kernel is worth
  static constexpr offset_t kColumnsAnEntry = 96;  // that a matrix adds in the same time

  struct alignas(kCacheLine) Slot {
    RowLevels low;
    MatrixLevels high;
    CoreMatrix matrix;
    std::vector<index_t> wave_sizes, nodes;
  };

  // Where a level's history is: the sizes of its waves, and perhaps their nodes.
  struct History {
    const Slot* slot;
    offset_t first_wave, end_wave, first_node;
  };

  bool has_high_levels() const { return first_high_ <= ranking_.top_level(); }

  // A graph of two panels takes little longer than starting a thread does, unless it is very dense.
  bool repays_threads() const {
    return influence_.sources.n_nodes > 2 * kPanel || influence_.sources.n_entries() > 1 << 18;
  }

  bool suits_matrix(index_t level) const {
    const offset_t n = ranking_.n_members(level);
    const offset_t max_bytes = 4 * std::max<offset_t>(influence_.sources.n_entries(), 1 << 20);
    return n <= kColumnsAnEntry * level && n <= CoreMatrix::kMaxSize && n * n / 8 <= max_bytes;
  }

  // A small sparse matrix is made faster than it is fetched from another core's cache.
  bool matrix_repays_sharing() const {
    const index_t n = ranking_.n_members(first_high_), n_rows = n * panels_for(n);
    return n_rows > 1 << 16 || influence_.sources.n_entries() > 32 * n_rows;
  }

  // The entries that the low levels would remove, if edges were drawn at random. The nodes of
  // degree d or more then last if, with their share of all entries, d sources leave enough.
  offset_t likely_work_on_rows() const {
    std::vector<offset_t> held(ranking_.max_degree() + 2);  // by the nodes of each degree or more
    for (index_t d = ranking_.max_degree(); d >= 0; --d) {
      held[d] = held[d + 1] + offset_t{d} * (ranking_.n_members(d) - ranking_.n_members(d + 1));
    }
    offset_t work = 0;
    for (index_t level = ranking_.min_degree() + 1, lasting = 0; level < first_high_; ++level) {
      while (held[lasting] > 0 && lasting * held[lasting] < level * held[0]) ++lasting;
      work += held[level] - held[lasting];
    }
    return work;
  }

  // Levels up to the least degree remove no node, and have no history.
  void record_levels(Splitter& splitter, Isa isa, bool keeps_nodes) {
    isa_ = isa;
    keeps_nodes_ = keeps_nodes;
    histories_.resize(ranking_.top_level() + 1);
    slots_.resize(splitter.size());
    for (Slot& slot : slots_) {
      slot.low.start(influence_, ranking_);
      slot.wave_sizes.clear();
      slot.nodes.clear();
    }
    next_low_ = ranking_.min_degree() + 1;
    next_high_ = first_high_;
    shares_matrix_ = has_high_levels() && matrix_repays_sharing();
    if (shares_matrix_) load_matrix(slots_[0].matrix, splitter);

    // Half of the threads start on the high levels, so that the others seldom need a matrix.
    splitter.for_tasks(splitter.size(), [&](offset_t task, int slot) {
      Splitter own = splitter.of_slot(slot);
      if (task % 2 == 1) run_high_levels(slots_[slot], own);
      run_low_levels(slots_[slot], own);
      run_high_levels(slots_[slot], own);
    });
  }

  void load_matrix(CoreMatrix& matrix, Splitter& splitter) const {
    matrix.load(influence_.dependents, ranking_.members(first_high_), splitter, isa_);
  }

  void run_low_levels(Slot& slot, Splitter& splitter) {
    for (index_t level = next_low_++; level < first_high_; level = next_low_++) {
      record_level(level, slot.low, slot, splitter);
    }
  }

  void run_high_levels(Slot& slot, Splitter& splitter) {
    // Past the first third, levels are too light to repay a thread for joining in.
    const index_t top_level = ranking_.top_level();
    if (!has_high_levels() || next_high_ > first_high_ + (top_level - first_high_) / 3) return;
    CoreMatrix& matrix = shares_matrix_ ? slots_[0].matrix : slot.matrix;
    if (!shares_matrix_) load_matrix(matrix, splitter);
    slot.high.start(matrix, ranking_, first_high_, slot.low.counts_at_start(first_high_, splitter));
    with_isa(isa_, [&](auto) FASTDHC_INLINE {
      for (index_t level = next_high_++; level <= top_level; level = next_high_++) {
        record_level(level, slot.high, slot, splitter);
      }
    });
  }

  template <class Levels>
  FASTDHC_INLINE void record_level(index_t level, Levels& levels, Slot& slot, Splitter& splitter) {
    History& history = histories_[level];
    history = {&slot, std::ssize(slot.wave_sizes), 0, std::ssize(slot.nodes)};
    const index_t n_members = ranking_.n_members(level);
    const index_t n_failed = n_members - levels.begin_level(level, splitter);
    if (n_failed > 0) slot.wave_sizes.push_back(n_failed);
    for (index_t rank = 0; keeps_nodes_ && rank < n_members; ++rank) {
      if (!levels.passes_first_round(rank)) slot.nodes.push_back(ranking_.node(rank));
    }
    for (; !levels.wave().empty(); levels.advance(splitter)) {
      slot.wave_sizes.push_back(static_cast<index_t>(levels.wave().size()));
      if (!keeps_nodes_) continue;
      for (const index_t member : levels.wave()) slot.nodes.push_back(levels.node(member));
    }
    history.end_wave = std::ssize(slot.wave_sizes);
  }

  template <class Observer>
  void tell(const History& history, Observer& observer) const {
    const index_t* nodes = history.slot->nodes.data() + history.first_node;
    for (offset_t wave = history.first_wave; wave < history.end_wave; ++wave) {
      const index_t size = history.slot->wave_sizes[wave];
      observer.remove(static_cast<index_t>(wave - history.first_wave + 1), nodes, size);
      if (Observer::kNeedsNodes) nodes += size;
    }
  }

  Influence influence_{};
  Isa isa_{};
  Ranking ranking_;
  index_t first_high_ = 0;  // the lowest level that runs on the matrix
  bool keeps_nodes_ = false, shares_matrix_ = false;
  std::atomic<index_t> next_low_ = 0, next_high_ = 0;
  std::vector<History> histories_;
  std::vector<Slot> slots_;
};

}  // namespace fastdhc
