// The H operator for a wide round of a dense graph.
//
// Rows, and for each k the nodes of value k or more, are bitsets. Counting a node's neighbours at
// or above k is then an AND and a popcount for every 64 nodes, and reads no neighbour's value.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "graph/graph.hpp"
#include "rounds/h_operator.hpp"
#include "runtime/buffer.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

class DenseHOperator {
 public:
  // Whether a round with that much work, in entries, repays setting up the bitsets. If so, the
  // rows take no more memory than the indices do.
  static bool suits(const Graph& graph, offset_t work) {
    const offset_t n = graph.n_nodes;
    return graph.n_entries() >= n * (n / 32 + 16) && work > n * (n / 64 + 16);
  }

  void load_rows(const Graph& graph, Splitter& splitter, Isa isa) {
    n_words_ = (graph.n_nodes + offset_t{255}) / 256 * 4;
    rows_.reserve(graph.n_nodes * n_words_);
    splitter.for_ranges(graph.n_nodes, graph.size(), [&](index_t begin, index_t end, int) {
      with_isa(isa, [&](auto) FASTDHC_INLINE {
        for (index_t v = begin; v < end; ++v) load_row(graph, v);
      });
    });
  }

  template <class Value>
  void load_values(std::span<const Value> values) {
    const auto [lowest, highest] = std::ranges::minmax(values);
    lowest_ = lowest;
    const offset_t size = (highest - lowest + 1) * n_words_;
    Word* const levels = levels_.reserve(size);
    std::fill_n(levels, size, 0);
    for (std::size_t v = 0; v < values.size(); ++v) {
      levels[(values[v] - lowest) * n_words_ + v / 64] |= Word{1} << v % 64;
    }
    for (offset_t w = size - n_words_; w-- > 0;) levels[w] |= levels[w + n_words_];
  }

  // As HOperator::apply.
  template <class Value, class NodeAt, class Take>
  FASTDHC_INLINE void apply(const Value* value, Value final_value, index_t count,
                            const NodeAt& node_at, const Take& take) const {
    for (index_t i = 0; i < count; ++i) {
      const index_t v = node_at(i);
      if (value[v] > final_value) take(v, search(v, value[v]));
    }
  }

 private:
  using Word = std::uint64_t;

  FASTDHC_INLINE HIndex search(index_t v, index_t bound) const {
    const Word* const row = rows_.data() + v * n_words_;
    return bisect_h(bound, [&](index_t probe) FASTDHC_INLINE {
      const Word* const level = levels_.data() + std::max(probe - lowest_, 0) * n_words_;
      index_t count = 0;
      FASTDHC_UNROLL
      for (offset_t w = 0; w < n_words_; ++w) count += std::popcount(row[w] & level[w]);
      return count;
    });
  }

  // Entries rise, so a word can grow in a register, and each store replaces the one before.
  FASTDHC_INLINE void load_row(const Graph graph, index_t v) {
    Word* const row = rows_.data() + v * n_words_;
    std::fill_n(row, n_words_, 0);
    Word bits = 0;
    unsigned word = 0;
    FASTDHC_UNROLL
    for (const index_t id : graph.row(v)) {
      const auto u = static_cast<unsigned>(id - graph.first_node);
      bits = (bits & -Word{u / 64 == word}) | Word{1} << u % 64;
      row[word = u / 64] = bits;
    }
  }

  offset_t n_words_ = 0;
  index_t lowest_ = 0;
  Buffer<Word> rows_, levels_;
};

}  // namespace fastdhc
