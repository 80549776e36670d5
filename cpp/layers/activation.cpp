#include "layers/activation.hpp"

#include <cmath>
#include <vector>

#include "layers/row_arithmetic.hpp"

namespace fastdhc {
namespace {

// Writes `n_sums` sums over the rows. add(begin, end, sums) adds the terms of a block of rows to
// zeros. Blocks have one size for any number of threads, and keep rounding errors small.
template <class T, class Add>
void sum_over_rows(index_t n_rows, T* out, index_t n_sums, const Team& team, const Add& add) {
  constexpr offset_t kBlock = 256;
  const auto n_blocks = static_cast<index_t>((n_rows + kBlock - 1) / kBlock);
  std::vector<T> storage(offset_t{n_blocks} * n_sums);
  const Matrix<T> partial{storage.data(), n_blocks, n_sums};
  team.for_each(n_blocks, offset_t{n_rows} * n_sums, [=](index_t block) FASTDHC_INLINE {
    add(block * kBlock, std::min<offset_t>((block + 1) * kBlock, n_rows), partial[block]);
  });
  for (index_t c = 0; c < n_sums; ++c) {
    double total = 0;
    for (index_t block = 0; block < n_blocks; ++block) total += partial[block][c];
    out[c] = static_cast<T>(total);
  }
}

// What each column is multiplied by, once it is centred.
template <class T>
std::vector<T> scales_of(const Activation<T>& activation, const T* variance) {
  std::vector<T> scales(activation.rows.width);
  for (std::size_t c = 0; c < scales.size(); ++c) {
    scales[c] = activation.weight[c] / std::sqrt(variance[c] + activation.epsilon);
  }
  return scales;
}

}  // namespace

template <class T>
void Activation<T>::forward(Matrix<T> moments, Matrix<T> out, const Team& team) const {
  const index_t n_rows = rows.n_rows, width = rows.width;
  FASTDHC_ASSERT(std::ssize(shares) == n_rows && out.n_rows == n_rows && out.width == width);
  T *const mean = moments[0], *const variance = moments[1];

  const auto add_rows = [=, *this](offset_t begin, offset_t end, T* sums) FASTDHC_INLINE {
    write_sum(sums, width, [&](const auto& add) FASTDHC_INLINE {
      for (offset_t row = begin; row < end; ++row) add(shares[row], rows[row]);
    });
  };
  sum_over_rows(n_rows, mean, width, team, add_rows);

  const auto add_squares = [=, *this](offset_t begin, offset_t end, T* sums) FASTDHC_INLINE {
    for (offset_t row = begin; row < end; ++row) {
      const T share = shares[row], *const x = rows[row];
      FASTDHC_IVDEP
      for (index_t c = 0; c < width; ++c) sums[c] += share * (x[c] - mean[c]) * (x[c] - mean[c]);
    }
  };
  sum_over_rows(n_rows, variance, width, team, add_squares);

  const std::vector<T> scales = scales_of(*this, variance);
  const T *const scale = scales.data(), *const shift = bias.data();
  team.for_each(n_rows, rows.size(), [=, *this](index_t row) FASTDHC_INLINE {
    const T* const x = rows[row];
    T* const y = out[row];
    // In this order, max keeps a NaN, by which training learns of an overflow.
    FASTDHC_IVDEP
    for (index_t c = 0; c < width; ++c)
      y[c] = std::max((x[c] - mean[c]) * scale[c] + shift[c], T{0});
  });
}

template <class T>
void Activation<T>::backward(Matrix<const T> moments, Matrix<const T> gradient, Matrix<T> of_rows,
                             Matrix<T> of_parameters, const Team& team) const {
  const index_t n_rows = rows.n_rows, width = rows.width;
  FASTDHC_ASSERT(gradient.n_rows == n_rows && of_rows.n_rows == n_rows);
  const std::vector<T> scales = scales_of(*this, moments[1]);
  const T *const mean = moments[0], *const scale = scales.data(), *const shift = bias.data();
  const auto past_relu = [=](T of_output, T centred, index_t c) FASTDHC_INLINE {
    return centred * scale[c] + shift[c] > 0 ? of_output : T{0};
  };

  const auto add_terms = [=, *this](offset_t begin, offset_t end, T* sums) FASTDHC_INLINE {
    for (offset_t row = begin; row < end; ++row) {
      const T *const x = rows[row], *const g = gradient[row];
      FASTDHC_IVDEP
      for (offset_t c = 0; c < width; ++c) {
        const T centred = x[c] - mean[c], passed = past_relu(g[c], centred, c);
        sums[c] += passed * centred;
        sums[width + c] += passed;
      }
    }
  };
  sum_over_rows(n_rows, of_parameters.data, 2 * width, team, add_terms);

  T *const of_weight = of_parameters[0], *const of_bias = of_parameters[1];
  std::vector<T> slopes(width);
  for (index_t c = 0; c < width; ++c) {
    const T variance = moments[1][c] + epsilon;
    slopes[c] = of_weight[c] / variance;
    of_weight[c] /= std::sqrt(variance);
  }

  // A row also moves the mean and the variance, by its share.
  const T* const slope = slopes.data();
  team.for_each(n_rows, 2 * rows.size(), [=, *this](index_t row) FASTDHC_INLINE {
    const T share = shares[row], *const x = rows[row], *const g = gradient[row];
    T* const out = of_rows[row];
    FASTDHC_IVDEP
    for (index_t c = 0; c < width; ++c) {
      const T centred = x[c] - mean[c];
      out[c] = scale[c] * (past_relu(g[c], centred, c) - share * (of_bias[c] + centred * slope[c]));
    }
  });
}

template struct Activation<float>;
template struct Activation<double>;

}  // namespace fastdhc
