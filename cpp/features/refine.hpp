// Colour refinement (Weisfeiler and Leman, 1968), by hashing.
//
// In each round a node's colour becomes a hash of its own colour and the sum of its neighbours'.
// A sum has no order, so nothing is sorted, and a colour depends on the node's neighbourhood alone:
// it is the same in any batch, on any machine. Two different neighbourhoods get one colour with a
// chance of about 2^-64. A round takes time linear in the size of the batch.
#pragma once

#include <cstdint>
#include <span>

#include "graph/graph.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

using colour_t = std::uint64_t;

// `seeds` holds one or more colourings of all nodes, one after another. Writes round r of colouring
// c to row r * (number of colourings) + c of `out`, for r from 0 to n_rounds.
void refine(const Batch& batch, const Settings& settings, std::span<const colour_t> seeds,
            index_t n_rounds, colour_t* out);

}  // namespace fastdhc
