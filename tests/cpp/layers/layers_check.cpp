// Holds the kernels of a layer to their plain definitions, for the sanitizers: at widths that take
// each size of block, and on enough rows for threads to share.
#include <cmath>
#include <cstdio>
#include <random>
#include <thread>

#include "layers/activation.hpp"
#include "layers/segments.hpp"
#include "layers/sparse.hpp"
#include "testing.hpp"

using namespace fastdhc;
using testing::require;

namespace {

std::mt19937 generator(0);

index_t below(index_t bound) { return static_cast<index_t>(generator() % bound); }

// Small whole numbers, whose sums are exact in any order.
template <class T>
struct Dense {
  Dense(index_t n_rows, index_t width) : n_rows(n_rows), width(width), values(n_rows * width) {}

  static Dense random(index_t n_rows, index_t width) {
    Dense matrix(n_rows, width);
    for (T& value : matrix.values) value = static_cast<T>(below(9) - 4);
    return matrix;
  }

  T& operator()(offset_t row, index_t column) { return values[row * width + column]; }
  Matrix<const T> in() const { return {values.data(), n_rows, width}; }
  Matrix<T> out() { return {values.data(), n_rows, width}; }

  index_t n_rows, width;
  std::vector<T> values;
};

std::vector<offset_t> random_offsets(index_t n_parts, index_t longest) {
  std::vector<offset_t> offsets{0};
  while (n_parts-- > 0) offsets.push_back(offsets.back() + below(longest + 1));
  return offsets;
}

void fork_threads(void (*body)(void*), void* data, unsigned n_threads, unsigned) {
  std::vector<std::thread> threads;
  while (n_threads-- > 0) threads.emplace_back(body, data);
  for (std::thread& thread : threads) thread.join();
}

template <class T>
void verify_sparse(index_t n_rows, index_t width, const Team& team) {
  const index_t n_columns = n_rows / 2 + 1;
  const std::vector<offset_t> offsets = random_offsets(n_rows, 6);
  std::vector<index_t> columns(offsets.back()), own(n_rows);
  for (index_t& column : columns) column = below(n_columns);
  for (index_t& column : own) column = below(n_columns);
  const std::vector<T> weights = Dense<T>::random(1, static_cast<index_t>(offsets.back())).values;
  const Sparse<T> matrix{offsets, columns, weights, own, 3};

  auto a = Dense<T>::random(n_rows, width), b = Dense<T>::random(n_columns, width);
  Dense<T> product(n_rows, width), sum = b;
  std::vector<T> samples(columns.size());
  for (index_t row = 0; row < n_rows; ++row) {
    for (index_t c = 0; c < width; ++c) {
      product(row, c) = 3 * b(own[row], c);
      sum(own[row], c) += 3 * a(row, c);
      for (offset_t i = offsets[row]; i < offsets[row + 1]; ++i) {
        product(row, c) += weights[i] * b(columns[i], c);
        sum(columns[i], c) += weights[i] * a(row, c);
        samples[i] += a(row, c) * b(columns[i], c);
      }
    }
  }
  Dense<T> found_product = a, found_sum = b;
  std::vector<T> found_samples = weights;
  matrix.multiply(b.in(), found_product.out(), team);
  matrix.add_transposed_product(a.in(), found_sum.out(), team);
  matrix.sample_products(a.in(), b.in(), found_samples.data(), team);
  require(found_product.values == product.values, "product");
  require(found_sum.values == sum.values, "transposed product");
  require(found_samples == samples, "sampled products");
}

template <class T>
void verify_segments(index_t n_graphs, index_t width, const Team& team) {
  constexpr index_t kHeight = 5;
  const std::vector<offset_t> offsets = random_offsets(n_graphs, 9);
  const auto n_rows = static_cast<index_t>(offsets.back());
  auto left = Dense<T>::random(n_rows, kHeight), right = Dense<T>::random(n_rows, width);
  auto stack = Dense<T>::random(n_graphs * kHeight, width);
  Dense<T> lefts(n_rows, kHeight), rights(n_rows, width), stacks(stack.n_rows, width);
  for (index_t g = 0; g < n_graphs; ++g) {
    for (offset_t row = offsets[g]; row < offsets[g + 1]; ++row) {
      for (index_t k = 0; k < kHeight; ++k) {
        for (index_t c = 0; c < width; ++c) {
          stacks(g * kHeight + k, c) += left(row, k) * right(row, c);
          rights(row, c) += left(row, k) * stack(g * kHeight + k, c);
          lefts(row, k) += right(row, c) * stack(g * kHeight + k, c);
        }
      }
    }
  }
  const Segments<T> segments{offsets};
  Dense<T> found_left = left, found_right = right, found_stack = stack;
  segments.outer_sums(left.in(), right.in(), found_stack.out(), team);
  segments.times(left.in(), stack.in(), found_right.out(), team);
  segments.times_transposed(right.in(), stack.in(), found_left.out(), team);
  require(found_stack.values == stacks.values, "outer sums");
  require(found_right.values == rights.values, "products by graph");
  require(found_left.values == lefts.values, "transposed products by graph");
}

// The Python tests hold the values to torch's. Here they must not depend on the team.
template <class T>
void verify_activation(index_t n_rows, index_t width, const Team& team) {
  const auto rows = Dense<T>::random(n_rows, width), gradient = Dense<T>::random(n_rows, width);
  const auto weight = Dense<T>::random(1, width), bias = Dense<T>::random(1, width);
  const std::vector<T> shares(n_rows, T{1} / std::max(n_rows, 1));
  const Activation<T> activation{rows.in(), shares, weight.values, bias.values, T{1} / 64};
  const auto results = [&](const Team& chosen) {
    Dense<T> moments(2, width), out(n_rows, width), of_rows(n_rows, width), of_parameters(2, width);
    activation.forward(moments.out(), out.out(), chosen);
    activation.backward(moments.in(), gradient.in(), of_rows.out(), of_parameters.out(), chosen);
    return std::vector{moments.values, out.values, of_rows.values, of_parameters.values};
  };
  require(results(team) == results(Team{nullptr, 1, Isa::portable}), "activation");
}

template <class T>
void verify(index_t n_rows, index_t width) {
  for (const Isa isa : {Isa::portable, Isa::avx2}) {
    if (!cpu_supports(isa)) continue;
    const Team team{fork_threads, 3, isa};
    verify_sparse<T>(n_rows, width, team);
    verify_segments<T>(n_rows / 4, width, team);
    verify_activation<T>(n_rows, width, team);
  }
}

}  // namespace

int main() {
  for (const index_t width : {0, 1, 2, 7, 8, 33, 64, 107}) {
    for (const index_t n_rows : {0, 1, 23}) {
      verify<float>(n_rows, width);
      verify<double>(n_rows, width);
    }
  }
  verify<float>(2100, 67);
  std::puts("The kernels of a layer agree with their definitions.");
}
