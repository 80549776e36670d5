// Counts each node's ring edges: those that lie on a cycle, which are all but the bridges.
//
// In a depth-first search, a tree edge is a bridge unless another edge leads out of the subtree
// below it (Tarjan, 1974). The time is linear, and threads share graphs.
#pragma once

#include "graph/graph.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

void ring_degrees(const Batch& batch, const Settings& settings, index_t* out);

}  // namespace fastdhc
