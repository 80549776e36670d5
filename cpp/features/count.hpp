// Counts types: in how many graphs each occurs, and how often chosen ones occur in each graph.
//
// Both take expected time linear in the size of the batch, and threads share graphs. The census
// holds every distinct type, so a caller bounds its memory by giving a part of the graphs at a
// time.
#pragma once

#include <span>
#include <vector>

#include "features/typing.hpp"
#include "runtime/buffer.hpp"

namespace fastdhc {

struct Census {
  std::vector<type_t> types;  // ascending
  std::vector<offset_t> n_graphs;
  std::vector<offset_t> witnesses;  // for a colour the first node that has it, and otherwise -1
};

// Lists the types that occur in at least `min_graphs` graphs.
Census take_census(const Batch& batch, const Settings& settings, const Typing& typing,
                   offset_t min_graphs);

// A CSR matrix with a row for each graph, whose columns ascend.
struct Counts {
  std::vector<offset_t> indptr;
  Buffer<index_t> columns;
  Buffer<double> counts;
};

inline constexpr int kColumnBits = 24;

// Column i counts types[i]. They are distinct, and fewer than 2^kColumnBits.
Counts count_types(const Batch& batch, const Settings& settings, const Typing& typing,
                   std::span<const type_t> types);

}  // namespace fastdhc
