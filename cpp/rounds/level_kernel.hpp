// Every H-index round of a graph that is too large for bitset_kernel.hpp, and dense enough for it.
//
// The method is the same: each level "value >= k" evolves alone. Two things are new. Nodes are
// ranked by falling degree, so that a level's members come first, and it needs only as many panels
// of 512 columns as they fill. And since levels are independent, threads take one after the other
// and never wait. What each level lost in each round is kept, and told to the observer at the end.
//
// Cost: one pass over the edges, and at most one row addition for each unit by which a value falls.
// Memory: a bit for each pair of nodes, and up to 4 MB for each thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "rounds/influence.hpp"
#include "rounds/node_set.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

class WideBitsetKernel {
 public:
  // Longer rows cost more to add, and lie further from the cache, so they must be denser.
  static bool suits(const Influence& influence) {
    const offset_t n = influence.sources.n_nodes;
    return influence.is_simple() && n < 1 << kDigits &&
           influence.sources.n_entries() >= n * n * (n + 4096) >> 21;
  }

  // As BitsetKernel::run_levels.
  template <class Observer>
  index_t run_levels(const Influence& influence, Splitter& splitter, Isa isa, Observer& observer) {
    FASTDHC_ASSERT(suits(influence));
    rank_nodes(influence.sources);
    levels_.resize(top_level_ + 1);
    slots_.resize(splitter.size());
    for (Slot& slot : slots_) start(slot);

    // A small sparse matrix is made faster than it is fetched from another core's cache.
    const Graph& dependents = influence.dependents;
    const offset_t n_rows = panel_start(panels_for(n_));
    if (splitter.size() == 1 || n_rows > kMaxOwnRows || dependents.n_entries() > 32 * n_rows) {
      Set* const rows = slots_[0].own_rows.reserve(n_rows);
      splitter.for_ranges(n_, dependents.size(), [&](index_t begin, index_t end, int) {
        load_rows(dependents, begin, end, isa, rows);
      });
      for (Slot& slot : slots_) slot.rows = rows;
    }

    std::atomic<index_t> next_level = min_degree_ + 1;
    const auto run_next_level = [&](offset_t, int slot) {
      if (!slots_[slot].rows) {
        slots_[slot].rows = slots_[slot].own_rows.reserve(n_rows);
        load_rows(dependents, 0, n_, isa, slots_[slot].rows);
      }
      with_isa(isa,
               [&](auto) FASTDHC_INLINE { run_level(next_level++, slot, Observer::kNeedsNodes); });
    };
    if (splitter.size() > 1) {
      splitter.for_tasks(top_level_ - min_degree_, run_next_level);
    } else {
      for (index_t level = min_degree_; level < top_level_; ++level) {
        run_next_level(0, 0);
        splitter.spend(n_);
      }
    }

    for (index_t k = 1; k <= top_level_; ++k) {
      observer.begin_level(n_members_[k]);
      if (k > min_degree_) tell(levels_[k], observer);
      observer.end_level();
    }
    return top_level_;
  }

 private:
  static constexpr index_t kPanel = 512;
  static constexpr int kDigits = 14;
  static constexpr offset_t kMaxOwnRows = 1 << 16;
  using Set = NodeSet<kPanel>;
  using PanelCounters = Counters<kPanel, kDigits>;

  // Where a level's history is: the sizes of its waves, and perhaps their nodes.
  struct Level {
    int slot;
    offset_t first_wave, end_wave, first_node;
  };

  struct alignas(kCacheLine) Slot {
    index_t level;                         // that at_start stands at
    Buffer<PanelCounters> at_start, lost;  // overflow once a node lacks support
    Set* rows;
    Buffer<Set> own_rows, alive;
    Buffer<index_t> wave;  // of ranks
    std::vector<index_t> wave_sizes, nodes;
  };

  static index_t panels_for(index_t n_nodes) { return (n_nodes + kPanel - 1) / kPanel; }

  // The rows of a panel are followed by an empty one.
  FASTDHC_INLINE offset_t panel_start(index_t panel) const { return panel * offset_t{n_ + 1}; }

  void rank_nodes(const Graph& sources) {
    n_ = sources.n_nodes;
    n_members_.assign(n_ + 1, 0);
    min_degree_ = n_;
    for (index_t v = 0; v < n_; ++v) {
      ++n_members_[sources.degree(v)];
      min_degree_ = std::min(min_degree_, sources.degree(v));
    }
    std::partial_sum(n_members_.rbegin(), n_members_.rend(), n_members_.rbegin());
    for (top_level_ = min_degree_; n_members_[top_level_ + 1] > top_level_ + 1;) ++top_level_;

    std::vector<index_t> next_rank(n_members_.begin() + 1, n_members_.end());
    rank_.reserve(n_);
    node_.reserve(n_);
    // Counters overflow once more than a node's degree is added, less the lowest level.
    initial_.assign(panels_for(n_), PanelCounters{});
    for (index_t v = 0; v < n_; ++v) {
      const index_t rank = next_rank[sources.degree(v)]++;
      rank_[v] = static_cast<std::uint16_t>(rank);
      node_[rank] = v;
      initial_[rank / kPanel].set(rank % kPanel, sources.degree(v) - min_degree_);
    }
    for (PanelCounters& counters : initial_) counters.complement();
  }

  // Writes the rows of some nodes.
  void load_rows(const Graph dependents, index_t begin, index_t end, Isa isa, Set* rows) const {
    const index_t n_panels = panels_for(n_);
    for (index_t panel = 0; panel < n_panels && begin == 0; ++panel)
      rows[panel_start(panel) + n_] = {};
    with_isa(isa, [&]<class Simd>(Simd) FASTDHC_INLINE {
      std::vector<std::uint64_t> words(n_panels * Set::kWords);
      std::vector<std::uint8_t> flags(n_panels * kPanel);
      for (index_t v = begin; v < end; ++v) {
        spell_row<Simd>(dependents, v, words, flags.data());
        for (index_t panel = 0; panel < n_panels; ++panel) {
          std::memcpy(rows + panel_start(panel) + rank_[v], &words[panel * Set::kWords],
                      sizeof(Set));
        }
      }
    });
  }

  // A long row goes by way of bytes, since setting a bit must wait for the last one in its word.
  template <class Simd>
  FASTDHC_INLINE void spell_row(const Graph graph, index_t v, std::span<std::uint64_t> words,
                                std::uint8_t* flags) const {
    const std::uint16_t* const rank = rank_.data();
    const offset_t first_node = graph.first_node;
    if (graph.degree(v) < Simd::kEntriesAWordToPack * std::ssize(words)) {
      std::fill(words.begin(), words.end(), 0);
      for (const index_t id : graph.row(v)) {
        const unsigned column = rank[id - first_node];
        words[column / 64] |= std::uint64_t{1} << column % 64;
      }
      return;
    }
    FASTDHC_UNROLL
    for (const index_t id : graph.row(v)) flags[rank[id - first_node]] = 0x80;
    for (std::size_t w = 0; w < words.size(); ++w) {
      words[w] = Simd::top_bits(flags + 64 * w);
      std::memset(flags + 64 * w, 0, 64);
    }
  }

  void start(Slot& slot) const {
    const index_t n_panels = panels_for(n_);
    slot.level = min_degree_;
    slot.rows = nullptr;
    std::copy_n(initial_.data(), n_panels, slot.at_start.reserve(n_panels));
    slot.lost.reserve(n_panels);
    slot.alive.reserve(n_panels);
    slot.wave.reserve(n_ + PanelCounters::kMaxPadding);
    slot.wave_sizes.clear();
    slot.nodes.clear();
  }

  FASTDHC_INLINE void run_level(index_t level, int slot_number, bool keep_nodes) {
    Slot& slot = slots_[slot_number];
    index_t* const wave = slot.wave.data();
    const index_t n_panels = panels_for(n_members_[level]);

    // Catch up: the nodes whose degree is now too low have consecutive ranks.
    const index_t n_too_low = n_members_[slot.level] - n_members_[level];
    std::iota(wave, wave + n_too_low, n_members_[level]);
    std::fill_n(wave + n_too_low, PanelCounters::kMaxPadding, n_);
    for (index_t panel = 0; panel < n_panels; ++panel) {
      for (index_t k = slot.level; k < level; ++k) slot.at_start[panel].increment();
      slot.at_start[panel].add_rows(slot.rows + panel_start(panel), wave, n_too_low);
      slot.lost[panel] = slot.at_start[panel];
      slot.alive[panel] = Set::first(n_members_[level] - panel * kPanel);
    }
    slot.level = level;

    Level& history = levels_[level];
    history = {slot_number, std::ssize(slot.wave_sizes), 0, std::ssize(slot.nodes)};
    for (index_t n_alive = n_members_[level]; n_alive > 0;) {
      // If too few are left to support one another, all go.
      const bool all_go = n_alive <= level;
      index_t count = all_go && !keep_nodes ? n_alive : 0;
      for (index_t panel = 0; panel < n_panels && count < n_alive; ++panel) {
        const Set doomed = all_go ? slot.alive[panel] : slot.lost[panel].overflow;
        count += slot.alive[panel].extract(doomed, wave + count, panel * kPanel);
      }
      if (count == 0) break;
      slot.wave_sizes.push_back(count);
      for (index_t i = 0; keep_nodes && i < count; ++i) slot.nodes.push_back(node_[wave[i]]);
      n_alive -= count;
      std::fill_n(wave + count, PanelCounters::kMaxPadding, n_);
      for (index_t panel = 0; panel < n_panels && n_alive > level; ++panel) {
        if (!slot.alive[panel].empty())
          slot.lost[panel].add_rows(slot.rows + panel_start(panel), wave, count);
      }
    }
    history.end_wave = std::ssize(slot.wave_sizes);
  }

  template <class Observer>
  void tell(const Level& level, Observer& observer) const {
    const Slot& slot = slots_[level.slot];
    const index_t* nodes = slot.nodes.data() + level.first_node;
    for (offset_t wave = level.first_wave; wave < level.end_wave; ++wave) {
      observer.remove(static_cast<index_t>(wave - level.first_wave + 1), nodes,
                      slot.wave_sizes[wave]);
      if (Observer::kNeedsNodes) nodes += slot.wave_sizes[wave];
    }
  }

  index_t n_ = 0, min_degree_ = 0, top_level_ = 0;
  std::vector<index_t> n_members_;  // nodes of each degree or more
  Buffer<std::uint16_t> rank_;
  Buffer<index_t> node_;  // of each rank
  std::vector<PanelCounters> initial_;
  std::vector<Level> levels_;
  std::vector<Slot> slots_;
};

}  // namespace fastdhc
