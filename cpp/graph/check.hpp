// The scan that stands between raw arrays and the kernels.
#pragma once

#include "graph/graph.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// What keeps arrays from being a valid Batch, from the mildest to the gravest.
enum class Flaw {
  none,
  asymmetric,    // some edge has one direction only
  untidy,        // a row is unsorted, or has a loop or a repeat
  stray_index,   // an edge leaves its graph
  stray_offset,  // indptr decreases, or points outside indices
};

// Returns the gravest flaw, reading nothing outside the arrays. It needs only that graph_offsets
// rises from 0 to the number of nodes.
//
// Symmetry is tested by a 64-bit fingerprint in which the two directions of an edge cancel, so
// that the check is one pass in memory order. With `weights`, they cancel only if these are equal.
Flaw check_csr(const Batch& batch, const Settings& settings, const double* weights = nullptr);

}  // namespace fastdhc
