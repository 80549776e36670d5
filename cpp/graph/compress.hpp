// Builds CSR from a list of entries in any order.
//
// One pass counts the entries of each bucket of consecutive rows, and a second scatters them to
// their bucket's part of the result. Each bucket, sized to fit in cache, is then radix sorted and
// cleared of repeats. The cost is O(nodes + entries), and the memory beside the result is two bytes
// an entry, or where repeats are many, one more copy of the result. Every step is stable, so
// repeats add up in the order of the list, whatever the number of threads.
#pragma once

#include <span>

#include "graph/built.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

struct EntryList {
  index_t n_nodes;
  std::span<const index_t> rows, cols;
  const double* weights;  // null if there are none
  bool mirror;            // each entry also stands for its transpose
  Merge repeats;          // largest or sum
};

struct Compressed : Built {
  offset_t n_loops = 0;  // entries on the diagonal, which were left out
};

// Throws std::out_of_range for an id that is no node.
Compressed compress(const EntryList& list, const Settings& settings);

}  // namespace fastdhc
