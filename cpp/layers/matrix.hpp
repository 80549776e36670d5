// A view of a dense matrix of real numbers.
#pragma once

#include "runtime/contract.hpp"
#include "runtime/isa.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// Rows lie one after another. T is float or double, and may be const.
template <class T>
struct Matrix {
  T* data;
  index_t n_rows, width;

  offset_t size() const { return offset_t{n_rows} * width; }

  FASTDHC_INLINE T* operator[](offset_t row) const {
    FASTDHC_ASSERT(0 <= row && row < n_rows);
    return data + row * width;
  }
};

}  // namespace fastdhc
