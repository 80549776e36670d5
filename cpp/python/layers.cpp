// Binds the kernels of a GIN layer. fastdhc/_backends/interface/layers.py describes the methods.
#include <limits>

#if defined(__linux__)
#include <dlfcn.h>
#endif

#include "layers/activation.hpp"
#include "layers/segments.hpp"
#include "layers/sparse.hpp"
#include "python/arrays.hpp"
#include "python/backend.hpp"

namespace fastdhc {
namespace {

// Finds the OpenMP runtime that torch has loaded. Linking one could put two in the process.
Team::Fork torch_threads() {
#if defined(__linux__)
  static const auto found = reinterpret_cast<Team::Fork>(dlsym(RTLD_DEFAULT, "GOMP_parallel"));
  return found;
#else
  return nullptr;
#endif
}

// Calls body(team) without the GIL. Like an operation of torch, it is too short to need Ctrl-C.
template <class Body>
void run(const Backend& backend, int n_threads, const Body& body) {
  py::gil_scoped_release no_gil;
  body(Team{torch_threads(), std::max(n_threads, 1), backend.isa});
}

void require(bool condition) {
  if (!condition) throw py::value_error("the shapes of the arrays do not fit together");
}

// All axes but the last count as rows.
template <class T>
Matrix<const T> input(const py::array& array) {
  const T* const data = view<T>(array).data();
  require(array.ndim() >= 2);
  offset_t n_rows = 1;
  for (py::ssize_t axis = 0; axis < array.ndim() - 1; ++axis) n_rows *= array.shape(axis);
  const offset_t width = array.shape(array.ndim() - 1);
  require(std::max(n_rows, width) <= std::numeric_limits<index_t>::max());
  return {data, static_cast<index_t>(n_rows), static_cast<index_t>(width)};
}

template <class T>
Matrix<const T> input(const py::array& array, offset_t n_rows, offset_t width) {
  const Matrix<const T> matrix = input<T>(array);
  require(matrix.n_rows == n_rows && matrix.width == width);
  return matrix;
}

template <class T>
Matrix<T> output(py::array& array, offset_t n_rows, offset_t width) {
  const Matrix<const T> matrix = input<T>(array, n_rows, width);
  return {static_cast<T*>(array.mutable_data()), matrix.n_rows, matrix.width};
}

template <class T>
std::span<const T> view_or_empty(py::handle object) {
  return object.is_none() ? std::span<const T>{} : view<T>(object);
}

// Calls body(T{}), where T is the type of the array's numbers.
template <class Body>
void with_real_type(const py::array& array, const Body& body) {
  if (array.itemsize() == sizeof(double)) {
    body(double{});
  } else {
    body(float{});
  }
}

// Views a SparseRows tuple.
template <class T>
Sparse<T> view_sparse(const py::tuple& given) {
  const Sparse<T> matrix{view<offset_t>(given[0]), view<index_t>(given[1]),
                         view_or_empty<T>(given[3]), view_or_empty<index_t>(given[4]),
                         given[5].cast<T>()};
  require(matrix.weights.empty() || matrix.weights.size() == matrix.columns.size());
  require(matrix.own.empty() || std::ssize(matrix.own) == matrix.n_rows());
  return matrix;
}

offset_t n_columns(const py::tuple& sparse_rows) { return sparse_rows[2].cast<offset_t>(); }

void multiply(const Backend& backend, const py::tuple& given, const py::array& x, py::array& out,
              int n_threads) {
  with_real_type(x, [&]<class T>(T) {
    const Sparse<T> matrix = view_sparse<T>(given);
    const index_t width = input<T>(x).width;
    const auto factor = input<T>(x, n_columns(given), width);
    const auto product = output<T>(out, matrix.n_rows(), width);
    run(backend, n_threads, [&](const Team& team) { matrix.multiply(factor, product, team); });
  });
}

void add_transposed_product(const Backend& backend, const py::tuple& given, const py::array& x,
                            py::array& out, int n_threads) {
  with_real_type(x, [&]<class T>(T) {
    const Sparse<T> matrix = view_sparse<T>(given);
    const index_t width = input<T>(x).width;
    const auto factor = input<T>(x, matrix.n_rows(), width);
    const auto sum = output<T>(out, n_columns(given), width);
    run(backend, n_threads,
        [&](const Team& team) { matrix.add_transposed_product(factor, sum, team); });
  });
}

void sample_products(const Backend& backend, const py::tuple& given, const py::array& a,
                     const py::array& b, py::array& out, int n_threads) {
  with_real_type(a, [&]<class T>(T) {
    const Sparse<T> matrix = view_sparse<T>(given);
    const index_t width = input<T>(a).width;
    const auto left = input<T>(a, matrix.n_rows(), width);
    const auto right = input<T>(b, n_columns(given), width);
    T* const products = output<T>(out, std::ssize(matrix.columns), 1).data;
    run(backend, n_threads,
        [&](const Team& team) { matrix.sample_products(left, right, products, team); });
  });
}

// Views a Normalized tuple.
template <class T>
Activation<T> view_activation(const py::tuple& given) {
  const Activation<T> activation{input<T>(given[0].cast<py::array>()), view<T>(given[1]),
                                 view<T>(given[2]), view<T>(given[3]), given[4].cast<T>()};
  const index_t n_rows = activation.rows.n_rows, width = activation.rows.width;
  require(std::ssize(activation.shares) == n_rows && std::ssize(activation.weight) == width &&
          std::ssize(activation.bias) == width);
  return activation;
}

void activate(const Backend& backend, const py::tuple& given, py::array& moments, py::array& out,
              int n_threads) {
  with_real_type(out, [&]<class T>(T) {
    const Activation<T> activation = view_activation<T>(given);
    const auto found = output<T>(moments, 2, activation.rows.width);
    const auto result = output<T>(out, activation.rows.n_rows, activation.rows.width);
    run(backend, n_threads, [&](const Team& team) { activation.forward(found, result, team); });
  });
}

void activation_gradients(const Backend& backend, const py::tuple& given, const py::array& moments,
                          const py::array& gradient, py::array& of_rows, py::array& of_parameters,
                          int n_threads) {
  with_real_type(gradient, [&]<class T>(T) {
    const Activation<T> activation = view_activation<T>(given);
    const offset_t n_rows = activation.rows.n_rows, width = activation.rows.width;
    const auto found = input<T>(moments, 2, width), of_out = input<T>(gradient, n_rows, width);
    const auto rows = output<T>(of_rows, n_rows, width);
    const auto parameters = output<T>(of_parameters, 2, width);
    run(backend, n_threads,
        [&](const Team& team) { activation.backward(found, of_out, rows, parameters, team); });
  });
}

template <class T>
Segments<T> view_segments(py::handle offsets) {
  const Segments<T> segments{view<offset_t>(offsets)};
  require(!segments.offsets.empty());
  return segments;
}

void outer_sums(const Backend& backend, py::handle offsets, const py::array& left,
                const py::array& right, py::array& out, int n_threads) {
  with_real_type(out, [&]<class T>(T) {
    const Segments<T> segments = view_segments<T>(offsets);
    const auto a = input<T>(left), b = input<T>(right);
    require(a.n_rows == segments.n_rows() && b.n_rows == segments.n_rows());
    const auto stack = output<T>(out, offset_t{segments.n_graphs()} * a.width, b.width);
    run(backend, n_threads, [&](const Team& team) { segments.outer_sums(a, b, stack, team); });
  });
}

void segment_products(const Backend& backend, py::handle offsets, const py::array& rows,
                      const py::array& stack, bool transposed, py::array& out, int n_threads) {
  with_real_type(out, [&]<class T>(T) {
    const Segments<T> segments = view_segments<T>(offsets);
    require(stack.ndim() == 3 && stack.shape(0) == segments.n_graphs());
    const auto matrices = input<T>(stack);
    const auto factor = input<T>(rows, segments.n_rows(), stack.shape(transposed ? 2 : 1));
    const auto product = output<T>(out, segments.n_rows(), stack.shape(transposed ? 1 : 2));
    run(backend, n_threads, [&](const Team& team) {
      if (transposed) {
        segments.times_transposed(factor, matrices, product, team);
      } else {
        segments.times(factor, matrices, product, team);
      }
    });
  });
}

}  // namespace

void bind_layers(BackendClass& backend) {
  backend.def("multiply", &multiply)
      .def("add_transposed_product", &add_transposed_product)
      .def("sample_products", &sample_products)
      .def("activate", &activate)
      .def("activation_gradients", &activation_gradients)
      .def("outer_sums", &outer_sums)
      .def("segment_products", &segment_products);
}

}  // namespace fastdhc
