// Strength, weighted H-index and s-coreness of every graph in a network with weights.
//
// A node's next value is the largest h such that its sources of value h or more weigh at least h
// together: Lü et al., "Vital nodes identification in complex networks", 2016. The last round is
// the s-coreness of Eidsaa and Almaas, 2013. Results are the same, bit for bit, under all Settings.
//
// All three throw std::domain_error for a weight that is negative or not finite.
#pragma once

#include <span>

#include "rounds/network.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// The entropy of each round, with values counted in whole mean weights.
void weighted_entropies(const Network& network, const Settings& settings,
                        const AllocateEmbedding& allocate);

// Writes round orders[i] of all nodes to row i of `out`. Orders ascend.
void h_indices(const Network& network, const Settings& settings, std::span<const offset_t> orders,
               double* out);

// Writes the last round of all nodes.
void coreness(const Network& network, const Settings& settings, double* out);

}  // namespace fastdhc
