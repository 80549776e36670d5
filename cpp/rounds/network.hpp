// What the rounds take, and where they put their entropies.
#pragma once

#include <functional>
#include <span>

#include "graph/graph.hpp"

namespace fastdhc {

using Nodes = std::span<const index_t>;

// Which arcs count for a node: those that point to it, those that leave it, or both.
enum class Mode { undirected, in, out, all };

// Under any mode but `undirected`, a row lists the heads of a node's arcs, and need not be
// mirrored.
struct Network {
  Batch batch;
  Mode mode = Mode::undirected;
  const double* weights = nullptr;  // beside batch.indices
};

// A row-major matrix with a row for each graph, and at least one column.
struct Embedding {
  double* values;
  offset_t width;
};

// Chooses the width, once the longest sequence is known. A row holds the first width - 1 rounds,
// and the last round in all columns that remain.
using AllocateEmbedding = std::function<Embedding(offset_t longest)>;

}  // namespace fastdhc
