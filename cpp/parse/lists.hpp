// Parses rows of any length, such as adjacency lists, and numbers their filled cells together.
//
// Threads parse chunks straight into the result, as for a table. A chunk's delimiters and lines
// bound its cells. Time is linear in the text.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "parse/dialect.hpp"
#include "parse/names.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// A row for each line that is no comment.
struct ParsedLists {
  Coded cells;
  std::vector<offset_t> offsets{0};
  std::vector<offset_t> lines;
  std::optional<Fault> fault;  // with one, there are no rows
};

ParsedLists parse_lists(std::string_view text, const Dialect& dialect, offset_t first_line,
                        const Settings& settings);

}  // namespace fastdhc
