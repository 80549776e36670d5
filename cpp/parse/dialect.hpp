// How text is cut into cells, and what can be wrong with a row.
// fastdhc/_backends/interface/parse.py states the rules, and has the same enumerations.
#pragma once

#include <string>

#include "runtime/types.hpp"

namespace fastdhc {

struct Dialect {
  char delimiter = ',';  // a space means runs of spaces and tabs
  char decimal = '.';    // a point is always taken
  std::string comments = "#%";
};

enum class FaultKind { ragged, not_a_number, not_an_integer, open_quote, not_utf8 };

struct Fault {
  static constexpr std::size_t kTextBytes = 60;

  FaultKind kind;
  offset_t line = 0;
  offset_t column = 0;
  std::string text = {};
  offset_t n_cells = 0;

  bool operator==(const Fault&) const = default;
};

}  // namespace fastdhc
