// Coreness alone, by peeling: for k = 0, 1, ..., remove nodes of degree k until none is left.
//
// One thread peels a graph: sharing the waves, by atomic counters or by owners, measured slower on
// two cores, since nearly every step writes to a scattered counter.
//
// Cost: one pass over the edges, and one over the remaining nodes for each level, which is no more,
// since a node remains for at most as many levels as it has neighbours.
#pragma once

#include <algorithm>
#include <limits>

#include "graph/graph.hpp"
#include "rounds/cascade.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

class PeelKernel {
 public:
  // The graph lists each node's dependents, and `core` comes with its number of sources. That is
  // its remaining degree, which stops falling at the level that removes it.
  void coreness(const Graph graph, Splitter& splitter, index_t* const core) {
    const index_t n = graph.n_nodes;
    index_t* const members = cascade_.start(graph, core, n);
    index_t level = std::numeric_limits<index_t>::max();
    for (index_t v = 0; v < n; ++v) {
      members[v] = v;
      level = std::min(level, core[v]);
    }
    for (; cascade_.n_left() > 0; ++level) {
      splitter.spend(cascade_.n_left());
      cascade_.begin_level(level + 1);
      while (!cascade_.wave().empty()) cascade_.advance(splitter);
    }
  }

 private:
  Cascade cascade_;
};

}  // namespace fastdhc
