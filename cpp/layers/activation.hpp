// Batch normalisation (Ioffe and Szegedy, 2015) and then ReLU, of rows that each stand for several
// nodes. Values and gradients are those of rows that are really repeated.
//
// The forward pass reads the rows three times, and the backward pass twice. The variance is taken
// around the finished mean, so a large mean costs no precision.
#pragma once

#include <span>

#include "layers/matrix.hpp"
#include "layers/team.hpp"

namespace fastdhc {

template <class T>
struct Activation {
  Matrix<const T> rows;
  std::span<const T> shares;  // of all nodes, for each row
  std::span<const T> weight, bias;
  T epsilon;  // added to the variance

  // `moments` gets two rows: the mean and the variance of each column.
  void forward(Matrix<T> moments, Matrix<T> out, const Team& team) const;

  // From the gradient of `out` to that of the rows. `of_parameters` gets two rows: the gradients of
  // the weight and of the bias.
  void backward(Matrix<const T> moments, Matrix<const T> gradient, Matrix<T> of_rows,
                Matrix<T> of_parameters, const Team& team) const;
};

}  // namespace fastdhc
