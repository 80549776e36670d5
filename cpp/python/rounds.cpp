// Binds the rounds. fastdhc/_backends/interface/rounds.py describes the methods.
#include "python/arrays.hpp"
#include "python/backend.hpp"
#include "rounds/dhc.hpp"
#include "rounds/weighted.hpp"

namespace fastdhc {
namespace {

bool is_weighted(const py::tuple& network) { return !network[2].is_none(); }

Network view_network(const py::tuple& network) {
  const Batch batch = view_batch(network[0]);
  const int mode = network[1].cast<int>();
  if (mode < 0 || mode > static_cast<int>(Mode::all))
    throw py::value_error("there is no such mode");
  if (!is_weighted(network)) return {batch, static_cast<Mode>(mode)};
  const auto weights = view<double>(network[2]);
  if (weights.size() != batch.indices.size()) throw py::value_error("expected a weight an entry");
  return {batch, static_cast<Mode>(mode), weights.data()};
}

py::object entropies(const Backend& backend, const py::tuple& given, const py::function& allocate,
                     int n_threads, py::handle report) {
  const Network network = view_network(given);
  const auto embed = is_weighted(given) ? weighted_entropies : dhc_entropies;
  py::object result;
  backend.run(n_threads, report, [&](const Settings& settings) {
    embed(network, settings, [&](offset_t longest) {
      py::gil_scoped_acquire gil;
      Array<double> matrix = allocate(longest);
      result = matrix;
      return Embedding{matrix.mutable_data(), matrix.shape(1)};
    });
  });
  return result;
}

// Returns an array that compute(settings, out) has filled: of doubles if there are weights.
template <class Compute>
py::array node_values(const Backend& backend, bool weighted, py::array::ShapeContainer shape,
                      int n_threads, py::handle report, const Compute& compute) {
  const auto fill = [&](auto result) -> py::array {
    auto* const out = result.mutable_data();
    backend.run(n_threads, report, [&](const Settings& settings) { compute(settings, out); });
    return result;
  };
  if (weighted) return fill(Array<double>(shape));
  return fill(Array<index_t>(shape));
}

py::array rounds(const Backend& backend, const py::tuple& given, py::handle orders, int n_threads,
                 py::handle report) {
  const Network network = view_network(given);
  const auto wanted = view<offset_t>(orders);
  const offset_t n_rows = std::ssize(wanted);
  return node_values(
      backend, is_weighted(given), {n_rows, network.batch.n_nodes()}, n_threads, report,
      [&](const Settings& settings, auto* out) { h_indices(network, settings, wanted, out); });
}

py::array cores(const Backend& backend, const py::tuple& given, int n_threads, py::handle report) {
  const Network network = view_network(given);
  return node_values(
      backend, is_weighted(given), {network.batch.n_nodes()}, n_threads, report,
      [&](const Settings& settings, auto* out) { coreness(network, settings, out); });
}

}  // namespace

void bind_rounds(BackendClass& backend) {
  backend.def("entropies", &entropies).def("rounds", &rounds).def("coreness", &cores);
}

}  // namespace fastdhc
