// Parses delimited text into arrays, a role for each column.
//
// One quick pass counts the lines of each chunk, which bounds its rows. Threads then parse chunks
// straight into the result, and the gaps that comments and blank lines leave are closed. Time is
// linear in the text, and beside the result only the distinct names take memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "parse/dialect.hpp"
#include "parse/names.hpp"
#include "runtime/buffer.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

enum class Role { skip, number, integer, node, key, text };

// What becomes of the cells past the last role.
enum class Rest { fault, skip, join };

struct RowShape {
  std::vector<Role> roles;
  offset_t min_cells;
  Rest rest;

  offset_t count(Role role) const { return std::ranges::count(roles, role); }
};

// Row rows[i] is on line numbers[i], and a row that is not listed is on the line after the last.
struct Lines {
  std::vector<offset_t> rows, numbers;

  void add(offset_t row, offset_t line) {
    if (!rows.empty() && line - numbers.back() == row - rows.back()) return;
    rows.push_back(row);
    numbers.push_back(line);
  }
};

struct ParsedTable {
  offset_t n_rows = 0;
  Buffer<double> numbers;         // row after row
  Buffer<std::int64_t> integers;  // row after row
  Coded nodes;
  std::vector<Coded> keys;
  Buffer<offset_t> texts;  // column after column, the first and past-last byte of each cell
  Lines lines;
  offset_t rowlike_comment = 0;
  std::optional<Fault> fault;  // with one, there are no rows
};

ParsedTable parse_table(std::string_view text, const Dialect& dialect, const RowShape& shape,
                        offset_t first_line, const Settings& settings);

}  // namespace fastdhc
