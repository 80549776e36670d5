// Coreness alone, by peeling: for k = 0, 1, ..., remove nodes of degree k until none is left.
//
// Cost: one pass over the edges, and one over the remaining nodes for each level that has any,
// which is no more, since a node remains for at most as many levels as it has neighbours.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "buffer.hpp"
#include "countdown.hpp"
#include "graph.hpp"
#include "isa.hpp"
#include "team.hpp"

namespace fastdhc {

class PeelKernel {
 public:
  void coreness(const Graph& graph, Crew& crew, index_t* core) {
    const index_t n = graph.n_nodes, first = graph.first_node;
    index_t* const degree = core;
    index_t* const remaining = remaining_.reserve(n + 1);
    index_t* const queue = queue_.reserve(n + 1);
    for (index_t v = 0; v < n; ++v) {
      degree[v] = graph.degree(v);
      remaining[v] = v;
    }
    index_t n_remaining = n, n_left = n;
    for (index_t level = 0; n_left > 0; ++level) {
      index_t kept = 0, tail = 0;
      for (index_t i = 0; i < n_remaining; ++i) {
        const index_t v = remaining[i], d = degree[v];
        remaining[kept] = queue[tail] = v;
        kept += d > level;
        tail += d == level;
      }
      n_remaining = kept;
      crew.spend(kept);
      for (index_t head = 0; head < tail && tail < n_left; ++head) {
        if (head + 16 < tail) prefetch(graph.indptr + queue[head + 16]);
        if (head + 8 < tail) {
          const index_t* row = graph.indices + graph.indptr[queue[head + 8]];
          prefetch(row);
          prefetch(row + 15);
        }
        const auto row = graph.row(queue[head]);
        for (const index_t id : row) {
          const index_t v = id - first, d = degree[v];
          degree[v] = d - (d > level);
          queue[tail] = v;
          tail += d == level + 1;
        }
        crew.spend(std::ssize(row));
      }
      n_left -= tail;
    }
  }

 private:
  Buffer<index_t> remaining_, queue_;
};

}  // namespace fastdhc
