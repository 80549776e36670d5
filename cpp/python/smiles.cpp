// Binds the SMILES parser. fastdhc/_backends/interface/smiles.py describes it.
#include "parse/smiles.hpp"

#include "python/arrays.hpp"
#include "python/backend.hpp"

namespace fastdhc {
namespace {

py::object parse_smiles(const Backend& backend, const py::buffer& text, py::handle spans,
                        int n_threads) {
  const py::buffer_info bytes = text.request();
  if (bytes.ndim != 1 || bytes.strides[0] != 1) throw py::type_error("expected contiguous bytes");
  const std::string_view characters(static_cast<const char*>(bytes.ptr), bytes.size);
  const auto bounds = view<offset_t>(spans);
  smiles::Molecules found = backend.run(n_threads, [&](const Settings& settings) {
    return smiles::parse_smiles(characters, bounds, settings);
  });

  const py::module_ types = py::module_::import("fastdhc._backends.interface.smiles");
  py::list kinds, faults;
  for (const auto& [symbol, hydrogens, charge] : found.kinds) {
    kinds.append(types.attr("AtomKind")(symbol, hydrogens, charge));
  }
  for (const auto& [row, position, reason] : found.faults) {
    faults.append(types.attr("SmilesFault")(row, position, reason));
  }
  const offset_t n_atoms = found.n_atoms(), n_entries = found.n_entries();
  const py::object csr = types.attr("Csr")(hand_over(std::move(found.indptr), {n_atoms + 1}),
                                           hand_over(std::move(found.indices), {n_entries}),
                                           hand_over(std::move(found.graph_offsets)));
  return types.attr("Molecules")(csr, hand_over(std::move(found.codes), {n_atoms}), kinds, faults);
}

}  // namespace

void bind_smiles(BackendClass& backend) { backend.def("parse_smiles", &parse_smiles); }

}  // namespace fastdhc
