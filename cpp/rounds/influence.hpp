// Who counts for whom in the rounds of one graph, with or without direction and weights.
//
// A node's value comes from its sources, and bears on its dependents. Without direction both are
// its neighbours. With it, one of the two is the transpose, which a counting sort makes: each
// thread counts and then places the arcs of its own rows, so the result's rows are sorted.
//
// Cost: two passes over the arcs. Memory: a copy of the graph, or two for Mode::all.
#pragma once

#include <algorithm>
#include <utility>

#include "graph/graph.hpp"
#include "rounds/network.hpp"
#include "runtime/buffer.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

// A graph whose weights, if it has any, lie beside its indices.
struct Rows : Graph {
  const double* weights;
};

struct Influence {
  // In A + A.T a row is its two halves end to end, and lists a mutual neighbour twice.
  bool is_simple() const { return mode != Mode::all; }

  Rows sources, dependents;
  Mode mode;
};

class Orienter {
 public:
  // The result lasts until the next call.
  FASTDHC_INLINE Influence orient(const Network& network, const Graph& graph, Splitter& splitter) {
    const Rows given{graph, network.weights};
    if (network.mode == Mode::undirected) return {given, given, network.mode};
    const Rows turned = transpose(given, network.mode == Mode::all, splitter);
    if (network.mode == Mode::out) return {given, turned, network.mode};
    if (network.mode == Mode::in) return {turned, given, network.mode};
    return {turned, turned, network.mode};
  }

 private:
  static constexpr offset_t kMaxStep = 1 << 22;  // entries of a part between two looks for Ctrl-C
  static constexpr offset_t kMinPart = 1 << 19;  // smaller ones are better off in one cache
  static constexpr offset_t kFitsCache = 1 << 18;

  // With `keep_given`, each row starts with the given one.
  Rows transpose(const Rows& given, bool keep_given, Splitter& splitter) {
    const offset_t n = given.n_nodes, n_entries = given.n_entries() * (keep_given ? 2 : 1);
    // Each part needs a cursor for each node, which must not outweigh the graph.
    n_parts_ = std::clamp<offset_t>(given.n_entries() / std::max(n, kMinPart), 1, splitter.size());
    offset_t* const cursors = cursors_.reserve(n_parts_ * n);
    offset_t* const indptr = indptr_.reserve(n + 1);
    indices_.reserve(n_entries);
    if (given.weights) weights_.reserve(n_entries);

    for_parts(given, splitter, [&](index_t begin, index_t end, offset_t part, bool is_first) {
      offset_t* const counts = cursors + part * n;
      if (is_first) std::fill_n(counts, n, 0);
      const offset_t first_node = given.first_node, last = given.indptr[end];
      FASTDHC_UNROLL
      for (offset_t e = given.indptr[begin]; e < last; ++e) ++counts[given.indices[e] - first_node];
    });
    offset_t next = 0;
    for (index_t v = 0; v < n; ++v) {
      indptr[v] = next;
      if (keep_given) next += given.degree(v);
      for (offset_t at = v; at < n_parts_ * n; at += n) next += std::exchange(cursors[at], next);
    }
    indptr[n] = next;
    for_parts(given, splitter, [&](index_t begin, index_t end, offset_t part, bool) {
      if (given.n_entries() > kFitsCache) {
        place<true>(given, begin, end, cursors + part * n);
      } else {
        place<false>(given, begin, end, cursors + part * n);
      }
      if (keep_given) copy_rows(given, begin, end);
    });
    return {{indptr, indices_.data(), given.first_node, given.n_nodes},
            given.weights ? weights_.data() : nullptr};
  }

  // Calls body(begin, end, part, is_first) on ranges of rows, which come in order within a part.
  template <class Body>
  void for_parts(const Graph& graph, Splitter& splitter, const Body& body) const {
    const offset_t n_steps = graph.n_entries() / (n_parts_ * kMaxStep) + 1;
    const offset_t piece_size = graph.n_entries() / (n_parts_ * n_steps) + 1;
    const auto first_row = [&](offset_t piece) {
      const offset_t* const rows = graph.indptr;
      return static_cast<index_t>(
          std::lower_bound(rows, rows + graph.n_nodes, rows[0] + piece * piece_size) - rows);
    };
    for (offset_t step = 0; step < n_steps; ++step) {
      const auto take_step = [&](offset_t part, int) {
        const offset_t piece = part * n_steps + step;
        body(first_row(piece), first_row(piece + 1), part, step == 0);
      };
      if (n_parts_ > 1) {
        splitter.for_tasks(n_parts_, take_step);
      } else {
        take_step(0, 0);
        splitter.spend(piece_size);
      }
    }
  }

  template <bool Prefetch>
  void place(const Rows given, index_t begin, index_t end, offset_t* cursors) const {
    constexpr offset_t kAhead = 24;
    index_t* const indices = indices_.data();
    double* const weights = weights_.data();
    const offset_t first_node = given.first_node, last = given.indptr[end] - 1;
    for (index_t v = begin; v < end; ++v) {
      for (offset_t e = given.indptr[v], row_end = given.indptr[v + 1]; e < row_end; ++e) {
        if constexpr (Prefetch) {
          prefetch(cursors + (given.indices[std::min(e + 2 * kAhead, last)] - first_node));
          const offset_t later = cursors[given.indices[std::min(e + kAhead, last)] - first_node];
          prefetch(indices + later);
          if (given.weights) prefetch(weights + later);
        }
        const offset_t at = cursors[given.indices[e] - first_node]++;
        indices[at] = given.first_node + v;
        if (given.weights) weights[at] = given.weights[e];
      }
    }
  }

  void copy_rows(const Rows given, index_t begin, index_t end) const {
    for (index_t v = begin; v < end; ++v) {
      const offset_t from = given.indptr[v], to = indptr_[v];
      std::copy_n(given.indices + from, given.degree(v), indices_.data() + to);
      if (given.weights) std::copy_n(given.weights + from, given.degree(v), weights_.data() + to);
    }
  }

  offset_t n_parts_ = 1;
  Buffer<offset_t> cursors_, indptr_;
  Buffer<index_t> indices_;
  Buffer<double> weights_;
};

}  // namespace fastdhc
