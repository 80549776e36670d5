// Degree, H-index and coreness of every graph in a network without weights.
//
// Wang, Deng, Lü and Chen, "Hyperparameter-free and Explainable Whole Graph Embedding", 2021.
// Results are the same, bit for bit, under all Settings.
#pragma once

#include <span>

#include "rounds/network.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// DHC-E: the entropy of each round, from degree to coreness.
void dhc_entropies(const Network& network, const Settings& settings,
                   const AllocateEmbedding& allocate);

// Writes round orders[i] of all nodes to row i of `out`. Orders ascend.
void h_indices(const Network& network, const Settings& settings, std::span<const offset_t> orders,
               index_t* out);

// Writes the last round of all nodes, in time linear in the size of the batch.
void coreness(const Network& network, const Settings& settings, index_t* out);

}  // namespace fastdhc
