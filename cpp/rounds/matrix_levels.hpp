// One thread's levels of a graph, on the bit matrix of their members.
//
// Removing a node adds its row to bit-sliced counters, as in bitset_kernel.hpp, and a level uses
// only as many panels as its members fill. As in row_levels.hpp, the counters before and after
// round 1 are carried up from level to level.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "rounds/core_matrix.hpp"
#include "rounds/node_set.hpp"
#include "rounds/ranking.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

// The methods are those of RowLevels, but waves hold ranks.
class MatrixLevels {
 public:
  // The matrix holds the members of `level`, and `counts` says how many sources each has there.
  void start(const CoreMatrix& matrix, const Ranking& ranking, index_t level,
             const index_t* counts) {
    matrix_ = &matrix;
    ranking_ = &ranking;
    level_ = level;
    n_passed_ = matrix.size();
    const index_t n_panels = panels_for(n_passed_);
    panels_.assign(n_panels, {});
    for (index_t rank = 0; rank < n_passed_; ++rank) {
      PanelCounters& counters = panels_[rank / kPanel].at_start;
      const index_t spare = counts[node(rank)] - level;
      if (spare >= 0) {
        counters.set(rank % kPanel, spare);
      } else {
        counters.overflow.insert(rank % kPanel);
      }
    }
    for (index_t p = 0; p < n_panels; ++p) {
      panels_[p].at_start.complement();
      panels_[p].after_first = panels_[p].at_start;
      panels_[p].passed = Panel::first(n_passed_ - p * kPanel);
    }
    wave_.reserve(n_passed_ + PanelCounters::kMaxPadding);
  }

  FASTDHC_INLINE index_t begin_level(index_t level, Splitter& splitter) {
    FASTDHC_ASSERT(level >= level_);
    const index_t n_before = ranking_->n_members(level_), n_members = ranking_->n_members(level);
    const index_t rise = level - std::exchange(level_, level);
    n_panels_ = panels_for(n_members);
    splitter.spend(n_before);

    // The nodes whose degree is now too low have consecutive ranks.
    end_wave(n_before - n_members);
    std::iota(wave_.data(), wave_.data() + wave_size_, n_members);
    for (index_t p = 0; p < n_panels_; ++p) {
      for (index_t k = 0; k < rise; ++k) panels_[p].at_start.increment();
      add_wave(panels_[p].at_start, p);
    }

    index_t n_failed = 0;
    for (index_t p = 0; p < panels_for(n_before); ++p) {
      State& panel = panels_[p];
      const Panel& doomed = p < n_panels_ ? panel.at_start.overflow : panel.passed;
      n_failed += panel.passed.extract(doomed, wave_.data() + n_failed, p * kPanel);
    }
    end_wave(n_failed);
    n_left_ = n_passed_ -= wave_size_;
    for (index_t p = 0; p < n_panels_; ++p) {
      State& panel = panels_[p];
      panel.alive = panel.passed;
      if (!can_last(panel)) continue;
      for (index_t k = 0; k < rise; ++k) panel.after_first.increment();
      add_wave(panel.after_first, p);
      panel.now = panel.after_first;
    }
    find_wave();
    return n_passed_;
  }

  bool passes_first_round(index_t rank) const {
    return panels_[rank / kPanel].passed.contains(rank % kPanel);
  }

  index_t node(index_t rank) const { return ranking_->node(rank); }
  Nodes wave() const { return Nodes(wave_.data(), wave_size_); }

  FASTDHC_INLINE void advance(Splitter& splitter) {
    splitter.spend(offset_t{wave_size_} * n_panels_);
    for (index_t p = 0; p < n_panels_; ++p) {
      if (can_last(panels_[p])) add_wave(panels_[p].now, p);
    }
    find_wave();
  }

 private:
  using PanelCounters = Counters<kPanel, CoreMatrix::kDigits>;

  struct State {
    PanelCounters at_start, after_first, now;  // overflow once a node lacks support
    Panel passed, alive;                       // after round 1, and now
  };

  // If too few nodes are left to support one another, they all go, and nothing need be counted.
  FASTDHC_INLINE bool can_last(const State& panel) const {
    return n_left_ > level_ && !panel.alive.empty();
  }

  FASTDHC_INLINE void end_wave(index_t size) {
    wave_size_ = size;
    std::fill_n(wave_.data() + size, PanelCounters::kMaxPadding, matrix_->size());
  }

  FASTDHC_INLINE void add_wave(PanelCounters& counters, index_t p) {
    counters.add_rows(matrix_->panel(p), wave_.data(), wave_size_);
  }

  FASTDHC_INLINE void find_wave() {
    const bool all_go = n_left_ <= level_;
    index_t* const wave = wave_.data();
    State* const panels = panels_.data();
    index_t size = 0;
    for (index_t p = 0, n_panels = n_panels_; p < n_panels; ++p) {
      const Panel doomed = all_go ? panels[p].alive : panels[p].now.overflow;
      size += panels[p].alive.extract(doomed, wave + size, p * kPanel);
    }
    end_wave(size);
    n_left_ -= size;
  }

  const CoreMatrix* matrix_ = nullptr;
  const Ranking* ranking_ = nullptr;
  index_t level_ = 0, n_panels_ = 0, n_passed_ = 0, n_left_ = 0, wave_size_ = 0;
  std::vector<State> panels_;
  Buffer<index_t> wave_;
};

}  // namespace fastdhc
