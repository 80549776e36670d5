// The H operator (equation 2 of the DHC-E paper): the largest h such that at least h of a node's
// neighbours have a value of at least h.
//
// Nodes are served in blocks. First their neighbours' values are copied side by side, in a loop
// whose scattered reads overlap. Counting the values above a bar then takes a few vector
// instructions, and a search over bars finds h with no sorting.
#pragma once

#include <algorithm>
#include <bit>

#include "graph/graph.hpp"
#include "rounds/scattered_rows.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"
#include "runtime/isa.hpp"

namespace fastdhc {

struct HIndex {
  index_t value;
  index_t support;  // neighbours at or above `value`
};

// As ?: is, but never compiled to a branch, which would be mispredicted.
FASTDHC_INLINE inline index_t choose(bool condition, index_t if_true, index_t if_false) {
  return if_false ^ ((if_true ^ if_false) & -index_t{condition});
}

// Searches down from a bound on h. Any probe and its count have h between them.
template <class CountAtLeast>
FASTDHC_INLINE inline HIndex bisect_h(index_t bound, const CountAtLeast& count_at_least) {
  constexpr index_t kUnknown = -1;
  index_t low = 0, high = bound, probe = bound, support_of_low = kUnknown;
  do {
    const index_t count = count_at_least(probe);
    const index_t holds = count >= probe, floor = std::min(probe, count);
    support_of_low = choose(holds, count, choose(floor > low, kUnknown, support_of_low));
    low = std::max(low, floor);
    high = std::min(high, std::max(probe - 1 + holds, count));
    probe = low + (high - low + 1) / 2;
  } while ((low < high) | (support_of_low == kUnknown));
  return {low, support_of_low};
}

template <class Value>
class HOperator {
 public:
  void reserve(index_t max_degree) { gathered_.reserve(offset_t{kEntries} + max_degree + kLanes); }

  // Calls take(node, h) for node_at(0) to node_at(count - 1), in any order. In a sweep these are
  // consecutive. It passes over nodes
  // whose value is final_value or less. Of a node whose value holds, it may only write the slack.
  template <class Simd, bool IsSweep, class NodeAt, class Take>
  FASTDHC_INLINE void apply(const Graph graph, const Value* value, index_t* slack,
                            Value final_value, index_t count, const NodeAt& node_at,
                            const Take& take) {
    Value* const gathered = gathered_.data();
    const offset_t last_entry = graph.indptr[graph.n_nodes];
    const auto gather = [&](offset_t from, offset_t to, Value* out) FASTDHC_INLINE {
      FASTDHC_UNROLL
      for (offset_t e = from; e < to; ++e) {
        *out++ = value[graph.indices[e] - offset_t{graph.first_node}];
      }
    };
    for (index_t i = 0; i < count;) {
      // Short rows fill `nodes` from the front, and long ones from the back.
      Node nodes[kNodes + 1];
      Node *few_end = nodes, *many_begin = nodes + kNodes + 1;
      const offset_t first_entry = graph.indptr[node_at(i)];
      offset_t size = 0;
      unsigned value_bits = 0;
      for (const index_t stop = i + std::min(count - i, kNodes); i < stop && size < kEntries; ++i) {
        const index_t v = node_at(i), degree = graph.degree(v);
        FASTDHC_ASSERT(size + degree + kLanes <= gathered_.capacity());
        if constexpr (IsSweep) {  // a later block's entries arrive while this one is searched
          prefetch(graph.indices + std::min(graph.indptr[v] + kEntries, last_entry));
        } else {
          prefetch_rows<5>(graph, i, count, node_at);
          gather(graph.indptr[v], graph.indptr[v + 1], gathered + size);
        }
        const bool open = value[v] > final_value, few = degree < kLanes;
        *(few ? few_end : many_begin - 1) = {v, degree, static_cast<index_t>(size), {0, degree}};
        few_end += open & few;
        many_begin -= open & !few;
        value_bits |= value[v];
        size += degree;
      }
      if constexpr (IsSweep) gather(first_entry, first_entry + size, gathered);
      std::fill_n(gathered + size, kLanes, Value{0});

      if constexpr (IsSweep) {  // most values hold in a sweep, and one count shows it
        Node* falling_end = nodes;
        for (const Node node : std::span(nodes, few_end)) {
          const Value bound = value[node.id];
          const index_t support =
              Simd::count_above(gathered + node.start, node.degree, static_cast<Value>(bound - 1));
          slack[node.id] = support - bound;
          *falling_end = node;
          falling_end += support < bound;
        }
        few_end = falling_end;
      }
      search_few<Simd>({nodes, few_end}, std::bit_floor(std::min(value_bits, kLanes - 1u)));
      for (const Node& node : std::span(nodes, few_end)) take(node.id, node.h);
      for (const Node& node : std::span(many_begin, nodes + kNodes + 1)) {
        take(node.id, search_many<Simd>(node, value[node.id]));
      }
    }
  }

 private:
  static constexpr index_t kNodes = 128, kEntries = 4096;

  struct Node {
    index_t id, degree;
    index_t start;  // of its neighbours' values
    HIndex h;
  };

  // Finds h bit by bit, for all nodes in step: no branch, and no wait for the count before.
  template <class Simd>
  FASTDHC_INLINE void search_few(std::span<Node> nodes, index_t top_bit) const {
    const Value* const gathered = gathered_.data();
    for (index_t bit = top_bit; bit > 0; bit >>= 1) {
      for (Node& node : nodes) {
        const index_t probe = node.h.value + bit;
        const index_t reached =
            Simd::count_above(gathered + node.start, node.degree, static_cast<Value>(probe - 1));
        node.h.value += choose(reached >= probe, bit, 0);
        node.h.support = choose(reached >= probe, reached, node.h.support);
      }
    }
  }

  template <class Simd>
  FASTDHC_INLINE HIndex search_many(const Node& node, index_t bound) const {
    const Value* const values = gathered_.data() + node.start;
    const index_t whole = node.degree / kLanes * kLanes;
    return bisect_h(bound, [&](index_t probe) FASTDHC_INLINE {
      const auto bar = static_cast<Value>(probe - 1);
      index_t count = Simd::count_above(values + whole, node.degree - whole, bar);
      for (index_t i = 0; i < whole; i += kLanes) {
        count += Simd::count_above(values + i, kLanes, bar);
      }
      return count;
    });
  }

  Buffer<Value> gathered_;
};

}  // namespace fastdhc
