// The only file that knows Python. fastdhc/_backends/_interface.py describes what it exports.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "check.hpp"
#include "dhc.hpp"

namespace py = pybind11;

namespace fastdhc {
namespace {

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// Never converts: a view of a converted copy would outlive it.
template <class T>
std::span<const T> view(py::handle object) {
  if (!Array<T>::check_(object)) throw py::type_error("expected a contiguous array of exact type");
  const auto array = py::reinterpret_borrow<Array<T>>(object);
  return {array.data(), static_cast<std::size_t>(array.size())};
}

Batch to_batch(const py::tuple& csr) {
  return {view<offset_t>(csr[0]), view<index_t>(csr[1]), view<offset_t>(csr[2])};
}

// The kernels for one instruction set.
class Backend {
 public:
  Backend(std::string_view isa, std::string_view kernel)
      : isa_(isa == "avx2" ? Isa::avx2 : Isa::portable),
        kernel_(kernel == "sparse"        ? Kernel::sparse
                : kernel == "sparse_wide" ? Kernel::sparse_wide
                                          : Kernel::automatic) {
    if (!cpu_supports(isa_)) throw py::value_error("this processor lacks " + std::string(isa));
  }

  int check(const py::tuple& csr, int n_threads) const {
    Flaw flaw{};
    call(csr, n_threads, py::none(),
         [&](const Batch& batch, const Settings& settings) { flaw = check_csr(batch, settings); });
    return static_cast<int>(flaw);
  }

  py::object entropies(const py::tuple& csr, const py::function& allocate, int n_threads,
                       py::handle progress) const {
    py::object result;
    call(csr, n_threads, progress, [&](const Batch& batch, const Settings& settings) {
      dhc_entropies(batch, settings, [&](offset_t longest) {
        py::gil_scoped_acquire gil;
        Array<double> matrix = allocate(longest);
        result = matrix;
        return Embedding{matrix.mutable_data(), matrix.shape(1)};
      });
    });
    return result;
  }

  Array<index_t> rounds(const py::tuple& csr, py::handle orders, int n_threads,
                        py::handle progress) const {
    const auto wanted = view<offset_t>(orders);
    Array<index_t> result({static_cast<offset_t>(wanted.size()), to_batch(csr).n_nodes()});
    index_t* const out = result.mutable_data();
    call(csr, n_threads, progress, [&](const Batch& batch, const Settings& settings) {
      h_indices(batch, settings, wanted, out);
    });
    return result;
  }

  Array<index_t> cores(const py::tuple& csr, int n_threads, py::handle progress) const {
    Array<index_t> result(to_batch(csr).n_nodes());
    index_t* const out = result.mutable_data();
    call(csr, n_threads, progress,
         [&](const Batch& batch, const Settings& settings) { coreness(batch, settings, out); });
    return result;
  }

 private:
  // Runs a kernel without the GIL, which is taken back only to look for Ctrl-C and show progress.
  template <class Body>
  void call(const py::tuple& csr, int n_threads, py::handle progress, const Body& body) const {
    const Batch batch = to_batch(csr);
    const Settings settings{n_threads, isa_, kernel_, [progress](offset_t done, offset_t round) {
                              py::gil_scoped_acquire gil;
                              if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                              if (!progress.is_none()) progress(done, round);
                            }};
    py::gil_scoped_release no_gil;
    body(batch, settings);
  }

  Isa isa_;
  Kernel kernel_;
};

// Finds the position of a node from its key.
class NodeIndex {
 public:
  explicit NodeIndex(py::handle adjacency) : size_(PyDict_Size(adjacency.ptr())) {
    for (const auto [key, neighbours] : py::reinterpret_borrow<py::dict>(adjacency)) {
      keys_.push_back(py::reinterpret_borrow<py::object>(key));
    }
    first_ = size_ > 0 ? as_integer(keys_[0].ptr()) : 0;
    for (offset_t v = 0; v < size_ && counted_; ++v) {
      counted_ = first_ >= 0 && as_integer(keys_[v].ptr()) - first_ == v;
    }
    for (offset_t v = 0; v < size_ && !counted_; ++v) positions_[keys_[v]] = v;
  }

  // Returns -1 for a key that is no node.
  offset_t find(PyObject* key) const {
    PyObject* const position = counted_ ? key : PyDict_GetItem(positions_.ptr(), key);
    const offset_t v = position ? as_integer(position) - (counted_ ? first_ : 0) : -1;
    return v >= 0 && v < size_ ? v : -1;
  }

 private:
  static offset_t as_integer(PyObject* key) {
    int overflow = 0;
    return PyLong_CheckExact(key) ? std::max(PyLong_AsLongLongAndOverflow(key, &overflow), -1LL)
                                  : -1;
  }

  offset_t size_, first_;
  bool counted_ = true;  // the keys are first_, first_ + 1, and so on
  std::vector<py::object> keys_;
  py::dict positions_;
};

// Walks NetworkX's undirected dicts of neighbour dicts. Returns (indptr, indices, graph_offsets,
// self-loops dropped), or None for anything else. By symmetry it writes columns, so that rows
// come out sorted.
py::object csr_from_dicts(const py::list& adjacencies) {
  std::vector<offset_t> indptr{0}, graph_offsets{0};
  std::vector<py::object> rows;
  offset_t n_loops = 0;
  for (const py::handle adjacency : adjacencies) {
    if (!PyDict_CheckExact(adjacency.ptr())) return py::none();
    for (const auto [key, neighbours] : py::reinterpret_borrow<py::dict>(adjacency)) {
      if (!PyDict_CheckExact(neighbours.ptr())) return py::none();
      const bool has_loop = neighbours.contains(key);
      n_loops += has_loop;
      indptr.push_back(indptr.back() + PyDict_Size(neighbours.ptr()) - has_loop);
      rows.push_back(py::reinterpret_borrow<py::object>(neighbours));
    }
    graph_offsets.push_back(std::ssize(rows));
  }
  if (std::ssize(rows) > std::numeric_limits<index_t>::max()) return py::none();

  Array<index_t> result(indptr.back());
  index_t* const indices = result.mutable_data();
  std::vector<offset_t> next(indptr.begin(), indptr.end() - 1);
  for (std::size_t g = 0; g + 1 < graph_offsets.size(); ++g) {
    const NodeIndex index(adjacencies[g]);
    const offset_t first = graph_offsets[g], end = graph_offsets[g + 1];
    for (offset_t v = first; v < end; ++v) {
      PyObject* key = nullptr;
      for (Py_ssize_t at = 0; PyDict_Next(rows[v].ptr(), &at, &key, nullptr);) {
        const offset_t u = first + index.find(key);
        if (u == v) continue;
        if (u < first || u >= end || next[u] == indptr[u + 1]) return py::none();
        indices[next[u]++] = static_cast<index_t>(v);
      }
      if (v % 1024 == 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
  }
  if (!std::equal(next.begin(), next.end(), indptr.begin() + 1)) return py::none();
  return py::make_tuple(Array<offset_t>(std::ssize(indptr), indptr.data()), result,
                        Array<offset_t>(std::ssize(graph_offsets), graph_offsets.data()), n_loops);
}

}  // namespace
}  // namespace fastdhc

PYBIND11_MODULE(_core, module) {
  using fastdhc::Backend;
  module.attr("COMPILER") = FASTDHC_COMPILER;
  module.attr("INSTRUCTION_SETS") = fastdhc::cpu_supports(fastdhc::Isa::avx2)
                                        ? py::tuple(py::make_tuple("avx2", "portable"))
                                        : py::tuple(py::make_tuple("portable"));
  py::class_<Backend>(module, "Backend")
      .def(py::init<std::string_view, std::string_view>(), py::arg("isa"),
           py::arg("kernel") = "automatic")
      .def("check", &Backend::check)
      .def("entropies", &Backend::entropies)
      .def("rounds", &Backend::rounds)
      .def("coreness", &Backend::cores);
  module.def("csr_from_dicts", &fastdhc::csr_from_dicts);
}
