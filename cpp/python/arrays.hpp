// Passes arrays between NumPy and the kernels, without a copy. All of it needs the GIL.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "graph/graph.hpp"

namespace fastdhc {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// Never converts: a view of a converted copy would outlive it.
template <class T>
std::span<const T> view(py::handle object) {
  if (!Array<T>::check_(object)) throw py::type_error("expected a contiguous array of exact type");
  const auto array = py::reinterpret_borrow<Array<T>>(object);
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// Views a Csr tuple.
inline Batch view_batch(const py::tuple& csr) {
  return {view<offset_t>(csr[0]), view<index_t>(csr[1]), view<offset_t>(csr[2])};
}

// Makes an array of that shape the owner of a Buffer, a vector, or anything else that has data().
template <class Storage>
auto hand_over(Storage storage, py::array::ShapeContainer shape) {
  auto owned = std::make_unique<Storage>(std::move(storage));
  const py::capsule owner(owned.get(), [](void* held) { delete static_cast<Storage*>(held); });
  auto* const data = owned.release()->data();
  return Array<std::remove_cvref_t<decltype(*data)>>(std::move(shape), data, owner);
}

template <class T>
Array<T> hand_over(std::vector<T>&& items) {
  const py::ssize_t size = std::ssize(items);
  return hand_over(std::move(items), {size});
}

}  // namespace fastdhc
