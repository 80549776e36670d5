// Binds the rounds. fastdhc/_backends/interface/rounds.py describes the methods.
#include "python/arrays.hpp"
#include "python/backend.hpp"
#include "rounds/dhc.hpp"

namespace fastdhc {
namespace {

py::object entropies(const Backend& backend, const py::tuple& csr, const py::function& allocate,
                     int n_threads, py::handle report) {
  const Batch batch = view_batch(csr);
  py::object result;
  backend.run(n_threads, report, [&](const Settings& settings) {
    dhc_entropies(batch, settings, [&](offset_t longest) {
      py::gil_scoped_acquire gil;
      Array<double> matrix = allocate(longest);
      result = matrix;
      return Embedding{matrix.mutable_data(), matrix.shape(1)};
    });
  });
  return result;
}

Array<index_t> rounds(const Backend& backend, const py::tuple& csr, py::handle orders,
                      int n_threads, py::handle report) {
  const Batch batch = view_batch(csr);
  const auto wanted = view<offset_t>(orders);
  Array<index_t> result({static_cast<offset_t>(wanted.size()), batch.n_nodes()});
  index_t* const out = result.mutable_data();
  backend.run(n_threads, report,
              [&](const Settings& settings) { h_indices(batch, settings, wanted, out); });
  return result;
}

Array<index_t> cores(const Backend& backend, const py::tuple& csr, int n_threads,
                     py::handle report) {
  const Batch batch = view_batch(csr);
  Array<index_t> result(batch.n_nodes());
  index_t* const out = result.mutable_data();
  backend.run(n_threads, report, [&](const Settings& settings) { coreness(batch, settings, out); });
  return result;
}

}  // namespace

void bind_rounds(BackendClass& backend) {
  backend.def("entropies", &entropies).def("rounds", &rounds).def("coreness", &cores);
}

}  // namespace fastdhc
