#include "layers/segments.hpp"

#include "layers/row_arithmetic.hpp"

namespace fastdhc {

template <class T>
void Segments<T>::outer_sums(Matrix<const T> left, Matrix<const T> right, Matrix<T> stack,
                             const Team& team) const {
  FASTDHC_ASSERT(left.n_rows == right.n_rows && stack.width == right.width);
  const auto multiply = [=, *this](offset_t g) FASTDHC_INLINE {
    for (index_t k = 0; k < left.width; ++k) {
      write_sum(stack[g * left.width + k], right.width, [&](const auto& add) FASTDHC_INLINE {
        for (offset_t row = offsets[g]; row < offsets[g + 1]; ++row) add(left[row][k], right[row]);
      });
    }
  };
  team.for_each(n_graphs(), left.size() * right.width, multiply);
}

template <class T>
void Segments<T>::times(Matrix<const T> left, Matrix<const T> stack, Matrix<T> right,
                        const Team& team) const {
  FASTDHC_ASSERT(left.n_rows == right.n_rows && stack.width == right.width);
  const auto multiply = [=, *this](offset_t g) FASTDHC_INLINE {
    for (offset_t row = offsets[g]; row < offsets[g + 1]; ++row) {
      write_sum(right[row], right.width, [&](const auto& add) FASTDHC_INLINE {
        for (index_t k = 0; k < left.width; ++k) add(left[row][k], stack[g * left.width + k]);
      });
    }
  };
  team.for_each(n_graphs(), left.size() * right.width, multiply);
}

template <class T>
void Segments<T>::times_transposed(Matrix<const T> right, Matrix<const T> stack, Matrix<T> left,
                                   const Team& team) const {
  FASTDHC_ASSERT(left.n_rows == right.n_rows && stack.width == right.width);
  const auto multiply = [=, *this](offset_t g) FASTDHC_INLINE {
    for (offset_t row = offsets[g]; row < offsets[g + 1]; ++row) {
      for (index_t k = 0; k < left.width; ++k) {
        left[row][k] = dot(right[row], stack[g * left.width + k], right.width);
      }
    }
  };
  team.for_each(n_graphs(), left.size() * right.width, multiply);
}

template struct Segments<float>;
template struct Segments<double>;

}  // namespace fastdhc
