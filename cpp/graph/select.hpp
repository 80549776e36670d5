// Selects the edges of dense matrices, for one threshold or for several densities at once.
//
// Each matrix is read once, in strips of rows, which folds the two cells of a pair into one value
// and notes the matrix's traits. The pairs above each bar are marked in a matrix of bits, and once
// all are counted, listed as CSR. The cost is O(cells + edges) and one bit a cell for each result.
// Densities also need the folded values of the matrix that a thread is working on.
//
// It refuses nothing: the caller decides from the traits whether the result stands.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/built.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// What some cell off the diagonal, or some pair, is like.
enum Trait : std::uint8_t {
  kMissing = 1,
  kNegative = 2,
  kNotBinary = 4,
  kUpper = 8,     // is above the diagonal, and not zero
  kLower = 16,    // likewise below it
  kUnequal = 32,  // its two cells differ by more than `tolerance` times the smaller
};

// Square matrices with contiguous rows. Strides count cells.
template <class Cell>
struct Stack {
  const Cell* cells;
  offset_t n_graphs;
  index_t n;
  offset_t graph_stride, row_stride;
};

struct Selection {
  std::vector<offset_t> ranks;  // a result for each: that many of the strongest pairs, with ties
  double bar;                   // without ranks, one result: the pairs above this
  Merge merge;                  // of a pair's two cells
  double tolerance;
  bool absolute;
  bool directed;  // each cell is a pair of its own
  bool weighted;
};

// The results of the first matrix, then those of the second, as one block-diagonal matrix.
struct Selected : Built {
  std::vector<std::uint8_t> traits;  // of each matrix
};

// For cells of double, float and std::uint8_t.
template <class Cell>
Selected select_edges(const Stack<Cell>& stack, const Selection& selection,
                      const Settings& settings);

}  // namespace fastdhc
