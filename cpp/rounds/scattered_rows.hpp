// Reading the rows of scattered nodes, which waits for memory and for mispredicted ends of loops.
#pragma once

#include <algorithm>
#include <cstring>

#include "graph/graph.hpp"
#include "rounds/network.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

// For step i of a loop over nodes: fetches the offsets of a far node, and the first cache lines of
// the row of a nearer one, whose offsets have arrived.
template <int Lines = 2, class NodeAt>
FASTDHC_INLINE inline void prefetch_rows(const Graph& graph, index_t i, index_t end,
                                         const NodeAt& node_at) {
  constexpr index_t kAhead = Lines > 2 ? 16 : 8;
  if (end - i <= kAhead) return;
  prefetch(graph.indptr + node_at(i + std::min(2 * kAhead, end - i - 1)));
  const Nodes row = graph.row(node_at(i + kAhead));
  for (int line = 0; line < Lines; ++line) {
    prefetch(row.data() + std::min(row.size(), line * kCacheLine / sizeof(index_t)));
  }
}

namespace detail {

// The end of a loop over a short row costs more than its entries do. So such a row is copied, as a
// fixed number of entries, to the end of a block, and the loops run over blocks.
template <offset_t Short, class Visit>
FASTDHC_INLINE inline void for_blocks(const Graph graph, Nodes nodes, Splitter& splitter,
                                      const Visit& visit) {
  constexpr offset_t kBlock = 512, kFitsCache = 1 << 17;
  const bool is_far = graph.size() > kFitsCache;
  const auto count = static_cast<index_t>(nodes.size());
  const offset_t last_safe_start = graph.indptr[graph.n_nodes] - Short;
  index_t block[kBlock + Short];
  for (index_t i = 0; i < count;) {
    offset_t size = 0;
    for (; i < count && size < kBlock; ++i) {
      if (is_far) prefetch_rows(graph, i, count, [=](index_t j) { return nodes[j]; });
      const offset_t start = graph.indptr[nodes[i]], degree = graph.indptr[nodes[i] + 1] - start;
      if (degree <= Short && start <= last_safe_start) {
        std::memcpy(block + size, graph.indices + start, Short * sizeof(index_t));
        size += degree;
      } else {
        visit(graph.row(nodes[i]));
        splitter.spend(degree);
      }
    }
    visit(Nodes(block, size));
    splitter.spend(size);
  }
}

}  // namespace detail

// Calls visit(ids) on pieces that hold each entry of the nodes' rows once, in any order.
template <class Visit>
FASTDHC_INLINE inline void for_entries(const Graph graph, Nodes nodes, Splitter& splitter,
                                       const Visit& visit) {
  if (nodes.size() < 4) {
    for (const index_t v : nodes) {
      visit(graph.row(v));
      splitter.spend(graph.degree(v));
    }
  } else if (graph.n_entries() <= offset_t{4} * graph.n_nodes) {
    detail::for_blocks<4>(graph, nodes, splitter, visit);
  } else {
    detail::for_blocks<16>(graph, nodes, splitter, visit);
  }
}

}  // namespace fastdhc
