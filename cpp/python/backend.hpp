// The one class that Python sees. Each area adds its methods to it, in a file of its own, and
// fastdhc/_backends/interface/ describes them.
#pragma once

#include <pybind11/pybind11.h>

#include "runtime/settings.hpp"

namespace fastdhc {

namespace py = pybind11;

struct Backend {
  // Returns body(settings), which runs without the GIL. It is taken back only to look for Ctrl-C,
  // and to call report(done, round), unless that is None.
  template <class Body>
  auto run(int n_threads, py::handle report, const Body& body) const {
    const auto poll = [report](offset_t done, offset_t round) {
      py::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!report.is_none()) report(done, round);
    };
    const Settings settings{n_threads, isa, poll, kernel};
    py::gil_scoped_release no_gil;
    return body(settings);
  }

  template <class Body>
  auto run(int n_threads, const Body& body) const {
    return run(n_threads, py::none(), body);
  }

  Isa isa;
  Kernel kernel;
};

using BackendClass = py::class_<Backend>;

}  // namespace fastdhc
