// Holds parse_table and parse_lists to the plain reference.
#pragma once

#include <cstring>
#include <map>

#include "parse/lists.hpp"
#include "plain_table.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

inline bool is_filled(const std::string& cell) { return !cell.empty(); }

inline std::optional<Fault> shape_fault(const plain::Row& row, const RowShape& shape) {
  const offset_t n_cells = std::ssize(row.cells);
  if (row.open_quote) return Fault{FaultKind::open_quote, row.line, n_cells};
  const auto extra = row.cells.begin() + std::min(row.cells.size(), shape.roles.size());
  const bool too_long = shape.rest == Rest::fault && std::any_of(extra, row.cells.end(), is_filled);
  if (n_cells < shape.min_cells || too_long)
    return Fault{FaultKind::ragged, row.line, 0, "", n_cells};
  return std::nullopt;
}

inline std::optional<Fault> cell_fault(const plain::Row& row, const std::vector<Role>& roles,
                                       char decimal) {
  for (offset_t column = 0; column < std::ssize(roles); ++column) {
    const std::string& cell = row.cells[column];
    const auto fault = [&](FaultKind kind) {
      return Fault{kind, row.line, column, cell.substr(0, Fault::kTextBytes)};
    };
    const Role role = roles[column];
    if (role == Role::number && !plain::number(cell, decimal))
      return fault(FaultKind::not_a_number);
    if (role == Role::integer && !plain::integer(cell, decimal))
      return fault(FaultKind::not_an_integer);
    if (role >= Role::node && !plain::is_text(cell)) return fault(FaultKind::not_utf8);
  }
  return std::nullopt;
}

// `cells` come row by row.
inline void verify_coded(const Coded& coded, const std::vector<std::string>& cells) {
  std::map<std::string, index_t> mentions;
  std::map<std::int64_t, index_t> ranks;
  for (const std::string& cell : cells) {
    mentions.emplace(cell, mentions.size());
    const std::int64_t id = std::strtoll(cell.c_str(), nullptr, 10);
    if (std::to_string(id) == cell) ranks[id];
  }
  const auto* const ids = std::get_if<std::vector<std::int64_t>>(&coded.names);
  require((ids != nullptr) == (ranks.size() == mentions.size()), "kind of names");
  const auto n_names = std::visit([](const auto& names) { return std::ssize(names); }, coded.names);
  require(n_names == std::ssize(mentions), "number of names");
  require(!ids || std::ranges::is_sorted(*ids), "order of ids");
  for (offset_t i = 0; i < std::ssize(cells); ++i) {
    const offset_t n_rows = std::ssize(cells) / coded.n_columns;
    const index_t code = coded.codes[i % coded.n_columns * n_rows + i / coded.n_columns];
    if (ids) {
      require(std::to_string(ids->at(code)) == cells[i], "id");
    } else {
      require(code == mentions[cells[i]], "order of names");
      require(std::get<StringList>(coded.names)[code] == cells[i], "name");
    }
  }
}

inline void verify_cells(std::string_view text, const ParsedTable& table,
                         const std::vector<plain::Row>& rows, const RowShape& shape, char decimal) {
  std::vector<std::string> nodes;
  std::vector<std::vector<std::string>> keys(shape.count(Role::key));
  offset_t n_numbers = 0, n_integers = 0;
  for (offset_t row = 0; row < table.n_rows; ++row) {
    offset_t n_keys = 0, n_texts = 0;
    for (std::size_t column = 0; column < shape.roles.size(); ++column) {
      const std::string& cell = rows[row].cells[column];
      const Role role = shape.roles[column];
      if (role == Role::number) {
        const double found = table.numbers[n_numbers++], expected = *plain::number(cell, decimal);
        require(std::memcmp(&found, &expected, sizeof found) == 0, "number");
      } else if (role == Role::integer) {
        require(table.integers[n_integers++] == plain::integer(cell, decimal), "integer");
      } else if (role == Role::node) {
        nodes.push_back(cell);
      } else if (role == Role::key) {
        keys[n_keys++].push_back(cell);
      } else if (role == Role::text) {
        const offset_t* const span = &table.texts[2 * (n_texts++ * table.n_rows + row)];
        const std::string_view found = text.substr(span[0], span[1] - span[0]);
        require(found == cell || Cell{found, true, true}.value() == cell, "span");
      }
    }
  }
  verify_coded(table.nodes, nodes);
  for (std::size_t key = 0; key < keys.size(); ++key) verify_coded(table.keys.at(key), keys[key]);
}

inline void verify_table(std::string_view text, const Dialect& dialect, const RowShape& shape,
                         const std::vector<Settings>& all) {
  std::vector<plain::Row> rows;
  std::optional<Fault> fault;
  offset_t rowlike_comment = 0;
  for (auto& row :
       plain::Reader(std::string(text), dialect, shape.roles.size(), shape.rest).rows()) {
    if (row.is_comment) {
      if (rowlike_comment == 0 && !shape_fault(row, shape)) rowlike_comment = row.line;
    } else if (row.open_quote || std::ranges::any_of(row.cells, is_filled)) {
      fault = shape_fault(row, shape);
      row.cells.resize(shape.roles.size());
      if (!fault) fault = cell_fault(row, shape.roles, dialect.decimal);
      if (fault) break;
      rows.push_back(row);
    }
  }
  for (const Settings& settings : all) {
    const ParsedTable table = parse_table(text, dialect, shape, 1, settings);
    require(table.fault == fault, "fault");
    require(table.n_rows == (fault ? 0 : std::ssize(rows)), "number of rows");
    require(fault || table.rowlike_comment == rowlike_comment, "comment like a row");
    verify_cells(text, table, rows, shape, dialect.decimal);
    for (offset_t row = 0; row < table.n_rows; ++row) {
      const auto run =
          std::ranges::upper_bound(table.lines.rows, row) - table.lines.rows.begin() - 1;
      require(table.lines.numbers[run] + row - table.lines.rows[run] == rows[row].line, "line");
    }
  }
}

inline void verify_lists(std::string_view text, const Dialect& dialect,
                         const std::vector<Settings>& all) {
  ParsedLists expected;
  std::vector<std::string> cells;
  for (const auto& row : plain::Reader(std::string(text), dialect, -1, Rest::skip).rows()) {
    if (row.is_comment) continue;
    expected.fault = shape_fault(row, {{}, 0, Rest::skip});
    if (!expected.fault)
      expected.fault = cell_fault(row, std::vector(row.cells.size(), Role::node), '.');
    if (expected.fault) break;
    std::ranges::copy_if(row.cells, std::back_inserter(cells), is_filled);
    expected.offsets.push_back(std::ssize(cells));
    expected.lines.push_back(row.line);
  }
  for (const Settings& settings : all) {
    const ParsedLists lists = parse_lists(text, dialect, 1, settings);
    require(lists.fault == expected.fault, "fault of lists");
    if (lists.fault) continue;
    require(lists.offsets == expected.offsets && lists.lines == expected.lines, "rows of lists");
    verify_coded(lists.cells, cells);
  }
}

// The way for a library without from_chars, which no other check here would take for long.
inline void verify_strtod(std::string_view cell) {
  if (cell.empty() || cell.starts_with('+')) return;
  double found = 0;
  const char* const end = cell.data() + cell.size();
  const bool is_whole = read_numeral_by_strtod(cell.data(), end, found) == end;
  const auto expected = plain::numeral(std::string(cell), '.');
  require(is_whole == expected.has_value(), "end of a numeral");
  require(!is_whole || std::memcmp(&found, &*expected, sizeof found) == 0, "numeral");
}

}  // namespace fastdhc::testing
