// Holds the kernels to the plain definition, on arrays that may be valid or not. Aborts on a fault.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "graph/check.hpp"
#include "rounds/dhc.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

using Edges = std::vector<std::pair<index_t, index_t>>;
using Values = std::vector<index_t>;

struct Arrays {
  void add_graph(index_t n_nodes, const Edges& edges) {
    const auto first = static_cast<index_t>(graph_offsets.back());
    std::vector<Values> rows(n_nodes);
    for (const auto& [u, v] : edges) {
      if (u == v) continue;
      rows[u].push_back(first + v);
      rows[v].push_back(first + u);
    }
    for (Values& row : rows) {
      std::sort(row.begin(), row.end());
      indices.insert(indices.end(), row.begin(), std::unique(row.begin(), row.end()));
      indptr.push_back(std::ssize(indices));
    }
    graph_offsets.push_back(first + n_nodes);
  }

  std::vector<offset_t> indptr{0}, graph_offsets{0};
  Values indices;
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

inline std::vector<Values> plain_rounds(const Graph& graph) {
  std::vector<Values> rounds(1);
  for (index_t v = 0; v < graph.n_nodes; ++v) rounds[0].push_back(graph.degree(v));
  for (Values around;;) {
    Values next(graph.n_nodes);
    for (index_t v = 0; v < graph.n_nodes; ++v) {
      around.clear();
      for (const index_t id : graph.row(v)) around.push_back(rounds.back()[id - graph.first_node]);
      std::sort(around.begin(), around.end(), std::greater{});
      while (next[v] < std::ssize(around) && around[next[v]] > next[v]) ++next[v];
    }
    if (next == rounds.back()) return rounds;
    rounds.push_back(next);
  }
}

inline double plain_entropy(const Values& values) {
  std::map<index_t, double> counts;
  for (const index_t value : values) ++counts[value];
  double sum = 0;
  for (const auto& [_, count] : counts) sum -= count * std::log2(count / std::ssize(values));
  return values.empty() ? 0 : sum / std::ssize(values);
}

inline void verify(const Arrays& given, const std::vector<Settings>& all_settings) {
  const Arrays arrays = given;  // a copy has no spare capacity to hide a stray read
  const Batch batch{arrays.indptr, arrays.indices, arrays.graph_offsets};
  const bool valid = is_valid(batch);
  for (const Settings& settings : all_settings) {
    require((check_csr(batch, settings) == Flaw::none) == valid, "verdict");
  }
  if (!valid) return;

  std::vector<std::vector<Values>> expected;
  offset_t width = 1;
  for (offset_t g = 0; g < batch.n_graphs(); ++g) {
    width = std::max<offset_t>(width, std::ssize(expected.emplace_back(plain_rounds(batch[g]))));
  }
  std::vector<offset_t> orders(width);
  std::iota(orders.begin(), orders.end(), 0);

  for (const Settings& settings : all_settings) {
    std::vector<double> entropies(batch.n_graphs() * width);
    Values rounds(width * batch.n_nodes()), cores(batch.n_nodes());
    dhc_entropies(batch, settings, [&](offset_t longest) {
      require(longest == width, "width");
      return Embedding{entropies.data(), width};
    });
    h_indices(batch, settings, orders, rounds.data());
    coreness(batch, settings, cores.data());

    for (offset_t g = 0; g < batch.n_graphs(); ++g) {
      const auto holds = [&](const Values& values, const index_t* row) {
        return std::equal(values.begin(), values.end(), row + batch[g].first_node);
      };
      require(holds(expected[g].back(), cores.data()), "coreness");
      for (const offset_t t : orders) {
        const Values& values = expected[g][std::min<offset_t>(t, std::ssize(expected[g]) - 1)];
        require(holds(values, rounds.data() + t * batch.n_nodes()), "round");
        require(std::abs(entropies[g * width + t] - plain_entropy(values)) < 1e-12, "entropy");
      }
    }
  }
}

}  // namespace fastdhc::testing
