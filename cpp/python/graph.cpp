// Binds the checking and building of graphs. fastdhc/_backends/interface/graph.py describes it.
#include <pybind11/stl.h>

#include <limits>
#include <vector>

#include "graph/check.hpp"
#include "graph/compress.hpp"
#include "graph/select.hpp"
#include "python/arrays.hpp"
#include "python/backend.hpp"

namespace fastdhc {
namespace {

// Returns null for None.
const double* view_weights(py::handle weights, std::size_t n_entries) {
  if (weights.is_none()) return nullptr;
  if (view<double>(weights).size() != n_entries)
    throw py::value_error("expected a weight an entry");
  return view<double>(weights).data();
}

// Returns (indptr, indices, weights or None, extra).
py::tuple hand_over_built(Built&& built, bool weighted, py::object extra) {
  const offset_t n_entries = built.n_entries();
  py::object weights = py::none();
  if (weighted) weights = hand_over(std::move(built.weights), {n_entries});
  return py::make_tuple(hand_over(std::move(built.indptr), {built.n_rows + 1}),
                        hand_over(std::move(built.indices), {n_entries}), weights, extra);
}

int check(const Backend& backend, const py::tuple& csr, int n_threads, py::handle weights) {
  const Batch batch = view_batch(csr);
  const double* const values = view_weights(weights, batch.indices.size());
  return static_cast<int>(backend.run(
      n_threads, [&](const Settings& settings) { return check_csr(batch, settings, values); }));
}

py::tuple compress_entries(const Backend& backend, index_t n_nodes, py::handle rows,
                           py::handle cols, py::handle weights, bool mirror, int repeats,
                           int n_threads) {
  EntryList list{n_nodes, view<index_t>(rows), view<index_t>(cols), nullptr,
                 mirror,  Merge{repeats}};
  if (list.rows.size() != list.cols.size()) throw py::value_error("expected a column for each row");
  list.weights = view_weights(weights, list.rows.size());
  Compressed result =
      backend.run(n_threads, [&](const Settings& settings) { return compress(list, settings); });
  const py::int_ n_loops(result.n_loops);
  return hand_over_built(std::move(result), !weights.is_none(), n_loops);
}

template <class Cell>
Selected select_from(const Backend& backend, const py::array& array, const Selection& selection,
                     int n_threads) {
  constexpr py::ssize_t kSize = sizeof(Cell);
  if (!py::array_t<Cell>::check_(array) || array.ndim() != 3 || array.shape(1) != array.shape(2) ||
      (array.size() > 0 && array.shape(2) > 1 && array.strides(2) != kSize)) {
    throw py::type_error("expected square matrices with contiguous rows of an exact type");
  }
  const Stack<Cell> stack{static_cast<const Cell*>(array.data()), array.shape(0),
                          static_cast<index_t>(array.shape(1)), array.strides(0) / kSize,
                          array.strides(1) / kSize};
  return backend.run(n_threads, [&](const Settings& settings) {
    return select_edges(stack, selection, settings);
  });
}

py::tuple select_dense(const Backend& backend, const py::array& stack, const py::tuple& rule,
                       int n_threads) {
  const Selection selection{.ranks = rule.attr("ranks").cast<std::vector<offset_t>>(),
                            .bar = rule.attr("bar").cast<double>(),
                            .merge = Merge{rule.attr("merge").cast<int>()},
                            .tolerance = rule.attr("tolerance").cast<double>(),
                            .absolute = rule.attr("absolute").cast<bool>(),
                            .directed = rule.attr("directed").cast<bool>(),
                            .weighted = rule.attr("weighted").cast<bool>()};
  Selected result;
  if (stack.itemsize() == sizeof(double)) {
    result = select_from<double>(backend, stack, selection, n_threads);
  } else if (stack.itemsize() == sizeof(float)) {
    result = select_from<float>(backend, stack, selection, n_threads);
  } else {
    result = select_from<std::uint8_t>(backend, stack, selection, n_threads);
  }
  const py::object traits = hand_over(std::move(result.traits));
  return hand_over_built(std::move(result), selection.weighted, traits);
}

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
  return py::make_tuple(hand_over(std::move(indptr)), result, hand_over(std::move(graph_offsets)),
                        n_loops);
}

}  // namespace

void bind_graph(py::module_& module, BackendClass& backend) {
  backend.def("check", &check, py::arg(), py::arg(), py::arg() = py::none())
      .def("compress", &compress_entries)
      .def("select_edges", &select_dense);
  module.def("csr_from_dicts", &csr_from_dicts);
}

}  // namespace fastdhc
