// Read-only views of graphs in compressed sparse row form.
//
// Every kernel but check_csr trusts that rows are sorted and free of loops and repeats, that the
// adjacency is symmetric, and that no edge leaves its graph.
#pragma once

#include <algorithm>
#include <span>

#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// One graph of a batch. Its nodes are 0 to n_nodes - 1, but rows hold ids of the whole batch:
// subtract `first_node` from an entry to get a node of this graph.
struct Graph {
  const offset_t* indptr;
  const index_t* indices;
  index_t first_node;
  index_t n_nodes;

  offset_t n_entries() const { return indptr[n_nodes] - indptr[0]; }
  offset_t size() const { return n_nodes + n_entries(); }
  index_t degree(index_t v) const { return static_cast<index_t>(indptr[v + 1] - indptr[v]); }
  std::span<const index_t> row(index_t v) const {
    return {indices + indptr[v], indices + indptr[v + 1]};
  }
};

// Graphs as the diagonal blocks of one matrix.
struct Batch {
  std::span<const offset_t> indptr;
  std::span<const index_t> indices;
  std::span<const offset_t> graph_offsets;

  offset_t n_graphs() const { return std::ssize(graph_offsets) - 1; }
  offset_t n_nodes() const { return std::ssize(indptr) - 1; }

  // Nodes, entries and graphs that precede graph g: a measure of work that grows with each graph.
  offset_t size_before(offset_t g) const { return g + graph_offsets[g] + indptr[graph_offsets[g]]; }

  Graph operator[](offset_t g) const {
    return {indptr.data() + graph_offsets[g], indices.data(),
            static_cast<index_t>(graph_offsets[g]),
            static_cast<index_t>(graph_offsets[g + 1] - graph_offsets[g])};
  }
};

}  // namespace fastdhc
