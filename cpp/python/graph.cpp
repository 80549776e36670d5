// Binds the checking and building of graphs. fastdhc/_backends/interface/graph.py describes it.
#include <limits>
#include <vector>

#include "graph/check.hpp"
#include "python/arrays.hpp"
#include "python/backend.hpp"

namespace fastdhc {
namespace {

int check(const Backend& backend, const py::tuple& csr, int n_threads) {
  const Batch batch = view_batch(csr);
  return static_cast<int>(
      backend.run(n_threads, [&](const Settings& settings) { return check_csr(batch, settings); }));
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
  backend.def("check", &check);
  module.def("csr_from_dicts", &csr_from_dicts);
}

}  // namespace fastdhc
