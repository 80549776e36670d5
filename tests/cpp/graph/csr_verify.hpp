// Holds check_csr to the plain definition of a valid batch, on arrays that may be damaged.
#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "graph/check.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

struct CsrArrays {
  // Adds a graph whose edges have ends that draw(n_nodes - 1) gives.
  template <class Draw>
  void add_graph(index_t n_nodes, index_t n_edges, const Draw& draw) {
    const auto first = static_cast<index_t>(graph_offsets.back());
    std::vector<std::set<index_t>> rows(n_nodes);
    for (index_t i = 0; i < n_edges && n_nodes > 0; ++i) {
      const index_t u = draw(n_nodes - 1), v = draw(n_nodes - 1);
      if (u == v) continue;
      rows[u].insert(first + v);
      rows[v].insert(first + u);
    }
    for (const std::set<index_t>& row : rows) {
      indices.insert(indices.end(), row.begin(), row.end());
      indptr.push_back(std::ssize(indices));
    }
    graph_offsets.push_back(first + n_nodes);
  }

  std::vector<offset_t> indptr{0}, graph_offsets{0};
  std::vector<index_t> indices;
};

inline bool is_valid(const Batch& batch) {
  if (batch.indptr.front() != 0 || batch.indptr.back() != std::ssize(batch.indices)) return false;
  if (!std::is_sorted(batch.indptr.begin(), batch.indptr.end())) return false;
  for (offset_t g = 0; g < batch.n_graphs(); ++g) {
    const Graph graph = batch[g];
    for (index_t v = 0; v < graph.n_nodes; ++v) {
      offset_t previous = -1;
      for (const offset_t id : graph.row(v)) {
        const offset_t u = id - graph.first_node;
        if (u <= std::exchange(previous, u) || u == v || u >= graph.n_nodes) return false;
        const auto back = graph.row(static_cast<index_t>(u));
        if (std::find(back.begin(), back.end(), v + graph.first_node) == back.end()) return false;
      }
    }
  }
  return true;
}

inline void verify_verdict(const CsrArrays& given, int n_threads) {
  const CsrArrays arrays = given;  // a copy has no spare capacity to hide a stray read
  const Batch batch{arrays.indptr, arrays.indices, arrays.graph_offsets};
  const Flaw flaw = check_csr(batch, all_settings(n_threads).front());
  require((flaw == Flaw::none) == is_valid(batch), "verdict");
}

}  // namespace fastdhc::testing
