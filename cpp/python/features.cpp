// Binds refining and counting. fastdhc/_backends/interface/features.py describes the methods.
#include "features/count.hpp"
#include "features/quotient.hpp"
#include "features/refine.hpp"
#include "features/rings.hpp"
#include "python/arrays.hpp"
#include "python/backend.hpp"

namespace fastdhc {
namespace {

std::vector<View> to_views(py::handle pairs) {
  std::vector<View> views;
  for (const py::handle pair : pairs) {
    const auto [prefix, quantities] = pair.cast<std::pair<type_t, std::int64_t>>();
    views.push_back({prefix, quantities});
  }
  return views;
}

// Views a Typing tuple.
Typing view_typing(const py::tuple& given, const Batch& batch) {
  Typing typing{view<index_t>(given[0]), view<index_t>(given[1]),  to_views(given[2]),
                to_views(given[3]),      view<colour_t>(given[4]), view<type_t>(given[5])};
  if (!typing.fits(batch)) throw py::value_error("the typing is not that of these graphs");
  return typing;
}

Array<colour_t> colours(const Backend& backend, const py::tuple& csr, const py::array& seeds,
                        index_t n_rounds, int n_threads, py::handle report) {
  const Batch batch = view_batch(csr);
  const auto starts = view<colour_t>(seeds);
  if (n_rounds < 0 || seeds.ndim() != 2 || seeds.shape(1) != batch.n_nodes()) {
    throw py::value_error("expected rows of a seed for each node, and a number of rounds");
  }
  Array<colour_t> result({py::ssize_t{n_rounds} + 1, seeds.shape(0), seeds.shape(1)});
  colour_t* const out = result.mutable_data();
  backend.run(n_threads, report,
              [&](const Settings& settings) { refine(batch, settings, starts, n_rounds, out); });
  return result;
}

py::tuple quotient(const Backend& backend, const py::tuple& csr, py::handle given) {
  const Batch batch = view_batch(csr);
  const auto colours = view<colour_t>(given);
  if (std::ssize(colours) != batch.n_nodes()) throw py::value_error("expected a colour a node");
  Quotient found = backend.run(1, [&](const Settings&) { return quotient_by(batch, colours); });
  return py::make_tuple(hand_over(std::move(found.class_of)),
                        hand_over(std::move(found.first_nodes)), hand_over(std::move(found.sizes)),
                        hand_over(std::move(found.offsets)),
                        hand_over(std::move(found.neighbours)));
}

Array<index_t> rings(const Backend& backend, const py::tuple& csr, int n_threads,
                     py::handle report) {
  const Batch batch = view_batch(csr);
  Array<index_t> result(batch.n_nodes());
  index_t* const out = result.mutable_data();
  backend.run(n_threads, report,
              [&](const Settings& settings) { ring_degrees(batch, settings, out); });
  return result;
}

py::tuple census(const Backend& backend, const py::tuple& csr, const py::tuple& given,
                 offset_t min_graphs, int n_threads, py::handle report) {
  const Batch batch = view_batch(csr);
  const Typing typing = view_typing(given, batch);
  Census found = backend.run(n_threads, report, [&](const Settings& settings) {
    return take_census(batch, settings, typing, min_graphs);
  });
  return py::make_tuple(hand_over(std::move(found.types)), hand_over(std::move(found.n_graphs)),
                        hand_over(std::move(found.witnesses)));
}

py::tuple count(const Backend& backend, const py::tuple& csr, const py::tuple& given,
                py::handle keys, int n_threads, py::handle report) {
  const Batch batch = view_batch(csr);
  const Typing typing = view_typing(given, batch);
  const auto types = view<type_t>(keys);
  if (types.size() >> kColumnBits != 0) throw py::value_error("there are too many columns");
  Counts rows = backend.run(n_threads, report, [&](const Settings& settings) {
    return count_types(batch, settings, typing, types);
  });
  const offset_t n_cells = rows.indptr.back();
  return py::make_tuple(hand_over(std::move(rows.counts), {n_cells}),
                        hand_over(std::move(rows.columns), {n_cells}),
                        hand_over(std::move(rows.indptr)));
}

}  // namespace

void bind_features(BackendClass& backend) {
  backend.def("refine", &colours)
      .def("quotient", &quotient)
      .def("ring_degrees", &rings)
      .def("census", &census)
      .def("count_types", &count);
}

}  // namespace fastdhc
