#include "layers/sparse.hpp"

#include "layers/row_arithmetic.hpp"

namespace fastdhc {

template <class T>
void Sparse<T>::multiply(Matrix<const T> x, Matrix<T> out, const Team& team) const {
  FASTDHC_ASSERT(out.n_rows == n_rows() && out.width == x.width);
  const auto sum_row = [=, *this](index_t row) FASTDHC_INLINE {
    write_sum(out[row], x.width, [&](const auto& add) FASTDHC_INLINE {
      for_entries(row, [&](T weight, index_t column) FASTDHC_INLINE { add(weight, x[column]); });
    });
  };
  team.for_each(out.n_rows, n_entries() * x.width, sum_row);
}

// Each thread owns a part of the result, and passes over the entries that bear on other parts.
template <class T>
void Sparse<T>::add_transposed_product(Matrix<const T> x, Matrix<T> out, const Team& team) const {
  FASTDHC_ASSERT(x.n_rows == n_rows() && out.width == x.width);
  const offset_t n_products = n_entries() * x.width;
  const int n_parts = team.threads_for(n_products);
  const auto add_part = [=, *this](offset_t part) FASTDHC_INLINE {
    const offset_t begin = out.n_rows * part / n_parts, end = out.n_rows * (part + 1) / n_parts;
    for (index_t row = 0; row < x.n_rows; ++row) {
      for_entries(row, [&](T weight, index_t column) FASTDHC_INLINE {
        if (begin <= column && column < end) add_row(out[column], x.width, weight, x[row]);
      });
    }
  };
  team.for_each(n_parts, n_products, add_part);
}

template <class T>
void Sparse<T>::sample_products(Matrix<const T> a, Matrix<const T> b, T* out,
                                const Team& team) const {
  FASTDHC_ASSERT(a.n_rows == n_rows() && a.width == b.width);
  const auto sample_row = [=, *this](index_t row) FASTDHC_INLINE {
    for (offset_t i = offsets[row]; i < offsets[row + 1]; ++i) {
      out[i] = dot(a[row], b[columns[i]], a.width);
    }
  };
  team.for_each(a.n_rows, n_entries() * a.width, sample_row);
}

template struct Sparse<float>;
template struct Sparse<double>;

}  // namespace fastdhc
