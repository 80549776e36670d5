// Matrix products taken graph by graph, where graphs have different numbers of rows. Pooling needs
// them, and would otherwise pad the graphs to one size.
//
// The gradients of each of the three products are the other two. Each takes time proportional to
// the rows times the size of one graph's matrix.
#pragma once

#include <span>

#include "layers/matrix.hpp"
#include "layers/team.hpp"

namespace fastdhc {

// Graph g has the rows from offsets[g] up to offsets[g + 1]. A `stack` holds a matrix for each
// graph, all of one size, one below the other.
template <class T>
struct Segments {
  std::span<const offset_t> offsets;

  // stack[g] = left[g]^T right[g]
  void outer_sums(Matrix<const T> left, Matrix<const T> right, Matrix<T> stack,
                  const Team& team) const;

  // right[g] = left[g] stack[g]
  void times(Matrix<const T> left, Matrix<const T> stack, Matrix<T> right, const Team& team) const;

  // left[g] = right[g] stack[g]^T
  void times_transposed(Matrix<const T> right, Matrix<const T> stack, Matrix<T> left,
                        const Team& team) const;

  index_t n_graphs() const { return static_cast<index_t>(offsets.size() - 1); }
  offset_t n_rows() const { return offsets.back(); }
};

}  // namespace fastdhc
