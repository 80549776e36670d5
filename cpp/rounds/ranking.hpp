// The nodes by falling degree. The members of a level, which have at least that degree, come first.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "graph/graph.hpp"
#include "rounds/network.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

class Ranking {
 public:
  // Finds the sizes of the levels.
  void count(const Graph graph) {
    FASTDHC_ASSERT(graph.n_nodes > 0);
    next_rank_.clear();
    in_turns(graph.n_nodes, [&](index_t v, int quarter) {
      const auto degree = static_cast<std::size_t>(graph.degree(v));
      if (degree >= next_rank_.size()) [[unlikely]] {
        next_rank_.resize(degree + 1);
      }
      ++next_rank_[degree][quarter];
    });
    n_members_.assign(next_rank_.size() + 1, 0);
    index_t total = 0;
    for (index_t degree = max_degree(); degree >= 0; --degree) {
      for (index_t& rank : next_rank_[degree]) total += std::exchange(rank, total);
      n_members_[degree] = total;
    }
    for (min_degree_ = 0; n_members_[min_degree_ + 1] == graph.n_nodes;) ++min_degree_;
    for (top_level_ = min_degree_; n_members_[top_level_ + 1] > top_level_ + 1;) ++top_level_;
  }

  // Orders the nodes, once after count().
  void sort(const Graph graph) {
    index_t* const nodes = nodes_.reserve(graph.n_nodes);
    in_turns(graph.n_nodes,
             [&](index_t v, int quarter) { nodes[next_rank_[graph.degree(v)][quarter]++] = v; });
  }

  index_t min_degree() const { return min_degree_; }
  index_t max_degree() const { return static_cast<index_t>(n_members_.size()) - 2; }
  // Higher levels have too few members to outlast round 1.
  index_t top_level() const { return top_level_; }

  index_t n_members(index_t level) const { return n_members_[level]; }
  index_t node(index_t rank) const { return nodes_[rank]; }
  Nodes members(index_t level) const { return Nodes(nodes_.data(), n_members_[level]); }

 private:
  // Successive nodes often share a degree, and would wait for one counter. So each quarter of the
  // nodes has counters of its own, and they take turns.
  template <class Visit>
  static void in_turns(index_t n_nodes, const Visit& visit) {
    const index_t length = n_nodes / 4;
    for (index_t i = 0; i < length; ++i) {
      for (int quarter = 0; quarter < 4; ++quarter) visit(quarter * length + i, quarter);
    }
    for (index_t v = 4 * length; v < n_nodes; ++v) visit(v, 3);
  }

  std::vector<std::array<index_t, 4>> next_rank_;  // for each degree and quarter
  index_t min_degree_ = 0, top_level_ = 0;
  std::vector<index_t> n_members_;
  Buffer<index_t> nodes_;
};

}  // namespace fastdhc
