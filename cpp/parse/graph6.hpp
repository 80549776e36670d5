// Decodes McKay's graph6, sparse6 and digraph6: one graph a word, six bits a character.
//
// Threads first turn chunks of text into edges, ordered by their higher end and then their lower.
// Dealt out in that order, they fill every row already sorted. Time is linear in the text and the
// nodes, but for a sparse6 graph that lists its edges in another order, which is sorted.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

struct DecodedGraphs {
  struct Fault {
    offset_t graph;
    offset_t position;  // of its first byte
  };

  std::vector<offset_t> graph_offsets{0};
  Buffer<offset_t> indptr;
  Buffer<index_t> indices;
  offset_t self_loops = 0, repeated_edges = 0;  // left out
  std::optional<Fault> fault;                   // the first; with one, there are no graphs
};

// Is told the size before the nodes take memory, and throws to refuse it.
using Admit = std::function<void(offset_t n_nodes, offset_t n_edges)>;

// With `directed` every graph must be in digraph6, and otherwise none.
DecodedGraphs decode_graph6(std::string_view text, bool directed, const Admit& admit,
                            const Settings& settings);

}  // namespace fastdhc
