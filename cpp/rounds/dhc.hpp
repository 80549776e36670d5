// Degree, H-index and coreness of every graph in a batch.
//
// Wang, Deng, Lü and Chen, "Hyperparameter-free and Explainable Whole Graph Embedding", 2021.
// Results are the same, bit for bit, under all Settings.
#pragma once

#include <functional>
#include <span>

#include "graph/graph.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// A row-major matrix with a row for each graph, and at least one column.
struct Embedding {
  double* values;
  offset_t width;
};

// DHC-E (Algorithm 1): the entropy of each round, from degree to coreness. Once the longest
// sequence is known, `allocate` chooses the width. A row holds the first width - 1 rounds, and the
// last round in all columns that remain.
void dhc_entropies(const Batch& batch, const Settings& settings,
                   const std::function<Embedding(offset_t longest)>& allocate);

// Writes round orders[i] of all nodes to row i of `out`. Orders ascend.
void h_indices(const Batch& batch, const Settings& settings, std::span<const offset_t> orders,
               index_t* out);

// Writes the last round of all nodes, in time linear in the size of the batch.
void coreness(const Batch& batch, const Settings& settings, index_t* out);

}  // namespace fastdhc
