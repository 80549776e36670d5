// Products of a sparse matrix with dense rows: the sums of a GIN layer, and their gradients.
//
// The product gathers rows, and the product with the transpose scatters them, so that no transpose
// is ever built. Each takes time proportional to the entries times the width of a row.
#pragma once

#include <span>

#include "layers/matrix.hpp"
#include "layers/team.hpp"

namespace fastdhc {

// A matrix in CSR form, whose rows may repeat a column.
template <class T>
struct Sparse {
  std::span<const offset_t> offsets;
  std::span<const index_t> columns;
  std::span<const T> weights;  // empty if all are 1
  // A further entry in each row, if `own` is not empty: the node itself among its neighbours.
  std::span<const index_t> own;
  T own_weight;

  // out = this x
  void multiply(Matrix<const T> x, Matrix<T> out, const Team& team) const;

  // out += this^T x
  void add_transposed_product(Matrix<const T> x, Matrix<T> out, const Team& team) const;

  // Writes the entry of a b^T for each of `columns`, in their order.
  void sample_products(Matrix<const T> a, Matrix<const T> b, T* out, const Team& team) const;

  offset_t n_rows() const { return std::ssize(offsets) - 1; }
  offset_t n_entries() const { return std::ssize(columns) + std::ssize(own); }

  // Calls visit(weight, column) for each entry of a row.
  template <class Visit>
  FASTDHC_INLINE void for_entries(index_t row, const Visit& visit) const {
    if (!own.empty()) visit(own_weight, own[row]);
    for (offset_t i = offsets[row], end = offsets[row + 1]; i < end; ++i) {
      visit(weights.empty() ? T{1} : weights[i], columns[i]);
    }
  }
};

}  // namespace fastdhc
