// The extension module, fastdhc._backends._core. Only this folder knows Python.
#include <string>

#include "python/backend.hpp"

namespace fastdhc {

void bind_features(BackendClass& backend);
void bind_graph(py::module_& module, BackendClass& backend);
void bind_layers(BackendClass& backend);
void bind_parse(py::module_& module, BackendClass& backend);
void bind_rounds(BackendClass& backend);
void bind_write(BackendClass& backend);
void bind_smiles(BackendClass& backend);

namespace {

Isa isa_named(const std::string& name) {
  if (name == "portable") return Isa::portable;
  if (name == "avx2" && cpu_supports(Isa::avx2)) return Isa::avx2;
  throw py::value_error("there is no instruction set '" + name + "' on this processor");
}

Kernel kernel_named(const std::string& name) {
  if (name == "automatic") return Kernel::automatic;
  if (name == "sparse") return Kernel::sparse;
  if (name == "sparse_wide") return Kernel::sparse_wide;
  throw py::value_error("there is no kernel '" + name + "'");
}

Backend make_backend(const std::string& isa, const std::string& kernel) {
  return {isa_named(isa), kernel_named(kernel)};
}

// The best comes first.
py::tuple instruction_sets() {
  if (cpu_supports(Isa::avx2)) return py::make_tuple("avx2", "portable");
  return py::make_tuple("portable");
}

}  // namespace
}  // namespace fastdhc

PYBIND11_MODULE(_core, module) {
  using namespace fastdhc;
  module.attr("COMPILER") = FASTDHC_COMPILER;
  module.attr("INSTRUCTION_SETS") = instruction_sets();
  BackendClass backend(module, "Backend");
  backend.def(py::init(&make_backend), py::arg("isa"), py::arg("kernel") = "automatic");
  bind_features(backend);
  bind_graph(module, backend);
  bind_layers(backend);
  bind_parse(module, backend);
  bind_rounds(backend);
  bind_write(backend);
  bind_smiles(backend);
}
