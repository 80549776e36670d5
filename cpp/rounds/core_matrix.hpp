// The edges among some nodes, as a bit matrix that is cut into panels of 512 columns.
//
// Cost: one pass over those nodes' rows. Memory: a bit for each pair of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "rounds/network.hpp"
#include "rounds/node_set.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

inline constexpr index_t kPanel = 512;
using Panel = NodeSet<kPanel>;

inline index_t panels_for(index_t n_nodes) { return (n_nodes + kPanel - 1) / kPanel; }

class CoreMatrix {
 public:
  static constexpr int kDigits = 14;
  static constexpr index_t kMaxSize = (1 << kDigits) - 1;

  // Rows and columns are in the order of `members`.
  void load(const Graph& graph, Nodes members, Splitter& splitter, Isa isa) {
    FASTDHC_ASSERT(std::ssize(members) <= kMaxSize);
    graph_ = graph;
    size_ = static_cast<index_t>(members.size());
    n_panels_ = panels_for(size_);
    assign_columns(members);
    rows_.reserve(n_panels_ * offset_t{size_ + 1});
    for (index_t p = 0; p < n_panels_; ++p) panel(p)[size_] = {};
    splitter.for_ranges(size_, graph.size(), [&](index_t begin, index_t end, int) {
      with_isa(isa, [&]<class Simd>(Simd) FASTDHC_INLINE {
        std::vector<std::uint64_t> words(n_panels_ * Panel::kWords + 1);
        std::vector<std::uint8_t> flags(n_panels_ * kPanel + 1);
        for (index_t i = begin; i < end; ++i)
          load_row<Simd>(members_by_id_[i], words.data(), flags.data());
      });
    });
  }

  index_t size() const { return size_; }

  // A row for each member, and then an empty one.
  FASTDHC_INLINE Panel* panel(index_t p) const { return rows_.data() + p * offset_t{size() + 1}; }

 private:
  // All other nodes share the column after the last panel, which is not kept.
  void assign_columns(Nodes members) {
    const auto outside = static_cast<std::uint16_t>(n_panels_ * kPanel);
    columns_.assign(graph_.n_nodes, outside);
    for (index_t i = 0; i < size_; ++i) columns_[members[i]] = static_cast<std::uint16_t>(i);
    index_t* const by_id = members_by_id_.reserve(size_ + 1);
    for (index_t v = 0, count = 0; v < graph_.n_nodes; ++v) {
      by_id[count] = v;
      count += columns_[v] != outside;
    }
  }

  // A long row goes by way of bytes, since setting a bit must wait for the last one in its word.
  template <class Simd>
  FASTDHC_INLINE void load_row(index_t v, std::uint64_t* words, std::uint8_t* flags) const {
    const std::uint16_t* const columns = columns_.data();
    const offset_t first_node = graph_.first_node, n_words = n_panels_ * Panel::kWords;
    if (graph_.degree(v) < Simd::kEntriesAWordToPack * n_words) {
      std::fill_n(words, n_words, 0);
      for (const index_t id : graph_.row(v)) {
        const unsigned column = columns[id - first_node];
        words[column / 64] |= std::uint64_t{1} << column % 64;
      }
    } else {
      FASTDHC_UNROLL
      for (const index_t id : graph_.row(v)) flags[columns[id - first_node]] = 0x80;
      for (offset_t w = 0; w < n_words; ++w) {
        words[w] = Simd::top_bits(flags + 64 * w);
        std::memset(flags + 64 * w, 0, 64);
      }
    }
    for (index_t p = 0; p < n_panels_; ++p) {
      std::memcpy(panel(p) + columns[v], words + p * Panel::kWords, sizeof(Panel));
    }
  }

  Graph graph_{};
  Buffer<index_t> members_by_id_;  // the order in which their rows are fastest to read
  index_t size_ = 0, n_panels_ = 0;
  std::vector<std::uint16_t> columns_;  // of each node
  Buffer<Panel> rows_;
};

}  // namespace fastdhc
