// Visits the types of a graph, with one search for each node and edge, whatever the number of
// views.
//
// Nodes that agree in all quantities are of one kind, and so are edges whose ends agree in all that
// edge views use. Graphs have few kinds. The types of each are numbered when it is first met, and
// remembered from graph to graph. Colours have no such pattern, and are searched one by one.
#pragma once

#include <utility>
#include <vector>

#include "features/key_index.hpp"
#include "features/typing.hpp"
#include "runtime/buffer.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

// The kinds of nodes or of edges, and how many of each the current graph has.
class Kinds {
 public:
  explicit Kinds(std::span<const View> views) : views_(views) {}

  // Counts one more of a kind. For a new kind, number_under(view) must number each of its types.
  template <class NumberUnder>
  void count(std::uint64_t signature, const NumberUnder& number_under) {
    const index_t kind = index_.add(signature);
    if (kind == std::ssize(counts_)) {
      for (const View view : views_) numbers_.push_back(number_under(view));
      counts_.push_back(0);
      present_.push_back(0);
    }
    present_[n_present_] = kind;  // with no branch: it stays only if it is the graph's first
    n_present_ += counts_[kind]++ == 0;
  }

  // Calls visit(number, count) for each type of each kind counted, and starts the next graph.
  template <class Visit>
  void flush(const Visit& visit) {
    const std::size_t n_views = views_.size();
    for (const index_t kind : std::span(present_).first(std::exchange(n_present_, 0))) {
      const offset_t count = std::exchange(counts_[kind], 0);
      for (const index_t number : std::span(numbers_).subspan(kind * n_views, n_views)) {
        visit(number, count);
      }
    }
    if (index_.size() > kMaxRemembered) *this = Kinds(views_);
  }

 private:
  static constexpr index_t kMaxRemembered = 1 << 16;

  std::span<const View> views_;
  KeyIndex index_;
  std::vector<index_t> numbers_;  // for each kind, one a view
  std::vector<offset_t> counts_;
  std::vector<index_t> present_ = {0};  // one longer than counts_
  std::size_t n_present_ = 0;
};

class TypeWalk {
 public:
  static constexpr index_t kNoNode = -1;

  explicit TypeWalk(const Typing& typing)
      : typing_(typing), nodes_(typing.node_views), edges_(typing.edge_views) {
    for (const View view : typing.edge_views) end_quantities_ |= view.quantities;
  }

  // Calls visit(number_of(type, node), count) for all types of the graph, some more than once.
  // A type's number must never change. The node is one that has that colour, or else kNoNode.
  template <class NumberOf, class Visit>
  void operator()(const Graph& graph, Splitter& splitter, const NumberOf& number_of,
                  const Visit& visit) {
    const Typing& typing = typing_;
    const index_t first = graph.first_node, end = first + graph.n_nodes;
    std::uint64_t* const ends = ends_.reserve(graph.n_nodes);
    for (index_t v = first; v < end; ++v) {
      nodes_.count(typing.pack(Typing::kAllQuantities, v),
                   [&](View view) { return number_of(typing.node_type(view, v), kNoNode); });
      const std::uint64_t own = ends[v - first] = typing.pack(end_quantities_, v);
      FASTDHC_ASSERT(own >> 32 == 0);
      for (const index_t u : graph.row(v - first)) {
        if (u > v) break;
        const std::uint64_t other = ends[u - first];
        edges_.count(std::min(own, other) << 32 | std::max(own, other),
                     [&](View view) { return number_of(typing.edge_type(view, u, v), kNoNode); });
      }
      splitter.spend(graph.degree(v - first));
    }
    nodes_.flush(visit);
    edges_.flush(visit);
    for (offset_t row = 0; row < std::ssize(typing.colour_prefixes); ++row) {
      splitter.for_ranges(graph.n_nodes, graph.n_nodes, [&](index_t begin, index_t stop, int) {
        for (index_t v = first + begin; v < first + stop; ++v) {
          visit(number_of(typing.colour_type(row, v), v), 1);
        }
      });
    }
  }

 private:
  const Typing& typing_;
  std::int64_t end_quantities_ = 0;
  Kinds nodes_, edges_;
  Buffer<std::uint64_t> ends_;  // each node's signature as the end of an edge
};

}  // namespace fastdhc
