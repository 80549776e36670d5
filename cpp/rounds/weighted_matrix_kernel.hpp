// The synchronous weighted rounds of a small dense graph, such as a connectome.
//
// One ordering of the nodes by falling value serves all of them. Adding up the matrix's rows in
// that order gives every node's running sum w_1 + ... + w_k at once, in vectors. The sums are kept
// after each block of eight rows. A node finds the block in which its sum overtakes the values, and
// takes the largest min(w_1 + ... + w_k, y_k) there. The sums after a block depend only on which
// nodes come before its end, so they last until a node crosses that end.
//
// Cost: at most n^2 additions a round, and n^2 / 8 once the order has settled.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "rounds/entropy.hpp"
#include "rounds/influence.hpp"
#include "rounds/strength.hpp"
#include "rounds/weight_classes.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

class WeightedMatrixKernel {
 public:
  static bool suits(const Graph& graph) {
    const offset_t n = graph.n_nodes;
    return n <= kMaxNodes && graph.n_entries() >= n * (n / 20 + 4);
  }

  // Enters round 0, where values are strengths.
  void start(const Influence& influence, Splitter& splitter, Isa isa) {
    splitter_ = &splitter;
    isa_ = isa;
    round_ = 0;
    n_ = influence.sources.n_nodes;
    n_blocks_ = (n_ + kBlock - 1) / kBlock;
    width_ = n_blocks_ * kBlock;
    scale_ = write_strengths(influence.sources, splitter, isa, value_.reserve(n_));
    classes_.reset({value_.data(), static_cast<std::size_t>(n_)}, influence.sources.n_entries());
    load_matrix(influence.dependents);
    std::fill_n(sums_.reserve((n_blocks_ + 1) * width_), width_, 0);
    blocks_passed_.reserve(width_);

    // Nodes without edges fill the last block. No node has been in any block yet.
    ranking_.resize(width_);
    for (index_t v = 0; v < width_; ++v) ranking_[v] = {v < n_ ? value_[v] : 0, v, n_blocks_};
    std::sort(ranking_.begin(), ranking_.begin() + n_,
              [](const Ranked& a, const Ranked& b) { return a.value > b.value; });
  }

  // Enters the next round, or returns false if it would equal this one.
  bool advance() {
    bool changed = false;
    with_isa(isa_, [&](auto) FASTDHC_INLINE {
      update_sums();
      changed = recompute();
    });
    splitter_->spend(offset_t{n_blocks_} * width_);
    if (!changed) return false;
    rank_again();
    splitter_->report_round(++round_);
    return true;
  }

  offset_t round() const { return round_; }

  // The nodes of a class are neighbours in the ranking.
  double entropy() const {
    const Entropy entropy(n_);
    fixed_t sum = 0;
    offset_t previous = -1;
    index_t size = 0;
    for (index_t i = 0; i < n_; ++i) {
      const offset_t current = classes_.of(ranking_[i].value);
      const index_t ended = size * (current != previous);
      sum += entropy.term(ended);
      size += 1 - ended;
      previous = current;
    }
    return entropy.bits(sum + entropy.term(size));
  }

  void copy_values(double* out) const {
    for (index_t v = 0; v < n_; ++v) out[v] = scale_.real(value_[v]);
  }

 private:
  static constexpr offset_t kMaxNodes = 2048;
  static constexpr index_t kBlock = 8;

  struct Ranked {
    weight_t value;
    index_t node;
    index_t block;  // that it was in when the sums were made
  };

  // What a node adds to the support of each node.
  FASTDHC_INLINE weight_t* row(index_t node) const { return matrix_.data() + node * width_; }

  void load_matrix(const Rows dependents) {
    std::fill_n(matrix_.reserve(width_ * width_), width_ * width_, 0);
    const Scale scale = scale_;
    for (index_t u = 0; u < n_; ++u) {
      weight_t* const cells = row(u);
      for (offset_t e = dependents.indptr[u], end = dependents.indptr[u + 1]; e < end; ++e) {
        cells[dependents.indices[e] - dependents.first_node] += scale.fixed(dependents.weights[e]);
      }
    }
  }

  // Row b of the sums adds up the blocks before b.
  FASTDHC_INLINE void update_sums() {
    const index_t width = width_;
    index_t latest_block = 0;
    for (index_t block = 0; block < n_blocks_; ++block) {
      const weight_t* rows[kBlock];
      for (index_t i = 0; i < kBlock; ++i) {
        Ranked& ranked = ranking_[block * kBlock + i];
        latest_block = std::max(latest_block, std::exchange(ranked.block, block));
        rows[i] = row(ranked.node);
      }
      if (latest_block <= block) continue;
      const weight_t* const before = sums_.data() + block * width;
      weight_t* const after = sums_.data() + (block + 1) * width;
      FASTDHC_IVDEP
      for (index_t v = 0; v < width; ++v) {
        weight_t sum = before[v];
        for (const weight_t* const cells : rows) sum += cells[v];
        after[v] = sum;
      }
    }
  }

  // Returns whether a value changed. The old ones stay in the ranking: the round is synchronous.
  FASTDHC_INLINE bool recompute() {
    const index_t n = n_, width = width_;
    const weight_t* const sums = sums_.data();
    offset_t* const passed = blocks_passed_.data();
    std::fill_n(passed, width, 0);
    for (index_t block = 1; block < n_blocks_; ++block) {
      const weight_t last_value = ranking_[block * kBlock - 1].value;
      FASTDHC_IVDEP
      for (index_t v = 0; v < width; ++v) passed[v] += sums[block * width + v] < last_value;
    }
    bool changed = false;
    for (index_t v = 0; v < n; ++v) {
      weight_t sum = sums[passed[v] * width + v], h = sum;
      for (const Ranked& ranked :
           std::span<const Ranked, kBlock>(&ranking_[passed[v] * kBlock], kBlock)) {
        sum += row(ranked.node)[v];
        h = std::max(h, std::min(sum, ranked.value));
      }
      FASTDHC_ASSERT(h <= value_[v]);
      changed |= h != value_[v];
      value_[v] = h;
    }
    return changed;
  }

  // By insertion, since the order changes little.
  void rank_again() {
    for (index_t i = 0; i < n_; ++i) {
      Ranked moved = ranking_[i];
      moved.value = value_[moved.node];
      index_t at = i;
      for (; at > 0 && ranking_[at - 1].value < moved.value; --at) ranking_[at] = ranking_[at - 1];
      ranking_[at] = moved;
    }
  }

  Splitter* splitter_ = nullptr;
  Isa isa_{};
  Scale scale_;
  offset_t round_ = 0;
  index_t n_ = 0, n_blocks_ = 0, width_ = 0;
  Buffer<weight_t> value_, matrix_, sums_;
  Buffer<offset_t> blocks_passed_;
  std::vector<Ranked> ranking_;
  WeightClasses classes_;
};

}  // namespace fastdhc
