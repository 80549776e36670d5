#include "parse/table.hpp"

#include <array>
#include <atomic>

#include "parse/chunks.hpp"
#include "parse/numbers.hpp"
#include "parse/scanner.hpp"

namespace fastdhc {
namespace {

// Whether the row has a cell in that column. Past the last role, a comment mark ends it.
bool has_cell(Scanner& scanner, offset_t column, const RowShape& shape) {
  if (scanner.has_cell() && column >= std::ssize(shape.roles) && scanner.at_mark()) {
    scanner.skip_line();
  }
  return scanner.has_cell();
}

Cell cut_cell(Scanner& scanner, offset_t column, const RowShape& shape) {
  const bool joins = shape.rest == Rest::join && column == std::ssize(shape.roles) - 1;
  return joins ? scanner.rest_of_line() : scanner.next_cell();
}

// Passes the row, unless it has a filled cell.
bool skip_blank_row(Scanner& scanner, const RowShape& shape) {
  Scanner ahead = scanner;
  for (offset_t column = 0; has_cell(ahead, column, shape); ++column) {
    const Cell cell = cut_cell(ahead, column, shape);
    if (!cell.text.empty() || cell.has_open_quote) return false;
  }
  scanner = ahead;
  return true;
}

// Passes a row from its cell of that column on, and tells of an open quote or a wrong length.
std::optional<Fault> finish_row(Scanner& scanner, offset_t column, offset_t line,
                                const RowShape& shape) {
  bool too_long = false;
  for (; has_cell(scanner, column, shape); ++column) {
    const Cell cell = cut_cell(scanner, column, shape);
    if (cell.has_open_quote) return Fault{FaultKind::open_quote, line, column};
    too_long |= column >= std::ssize(shape.roles) && !cell.text.empty();
  }
  if (column >= shape.min_cells && !(too_long && shape.rest == Rest::fault)) return std::nullopt;
  return Fault{.kind = FaultKind::ragged, .line = line, .n_cells = column};
}

// Reads up to `count` numbers in place, and returns how many it could.
offset_t read_numbers(Scanner& row, double* numbers, offset_t count, char decimal) {
  Scanner scanner = row;  // a copy stays in registers
  const char* const end = scanner.end();
  offset_t n_read = 0;
  for (; n_read < count && scanner.has_cell(); ++n_read) {
    const char* const at = scanner.position();
    if (scanner.has_one_byte() && is_digit(*at) && scanner.accept(at + 1)) {
      numbers[n_read] = *at - '0';  // most of a binary or sparse matrix
    } else if (!scanner.accept(read_short_decimal(at, end, decimal, numbers[n_read]))) {
      break;
    }
  }
  // A row's numbers are much alike, so after a long one the short way is tried no more.
  for (; n_read < count && scanner.has_cell(); ++n_read) {
    const char* const at = scanner.position();
    const char* const stop = decimal == '.' ? read_numeral(at, end, numbers[n_read])
                                            : read_comma_numeral(at, end, numbers[n_read]);
    if (!scanner.accept(stop)) break;
  }
  row = scanner;
  return n_read;
}

// What parsing a chunk finds, beside its cells.
struct Findings {
  Lines lines;  // of the chunk's own rows
  offset_t rowlike_comment = 0;
  std::optional<Fault> fault;
};

class TableParser {
 public:
  TableParser(std::string_view text, const Syntax& syntax, const RowShape& shape,
              const std::vector<Chunk>& chunks, ThreadPool& pool)
      : text_(text), syntax_(syntax), shape_(shape), chunks_(chunks), pool_(pool) {
    for (const Chunk& chunk : chunks) {
      slots_.push_back({n_slots_});
      // A row has a byte for each cell, so blank lines cannot make a wide table cost much.
      const offset_t fitting = std::ssize(chunk.text) / std::max<offset_t>(shape.min_cells, 1);
      n_slots_ += std::min(chunk.n_lines, fitting + 1);
    }
    lay_out_columns();
  }

  ParsedTable parse(Isa isa) {
    std::vector<Findings> findings(chunks_.size());
    std::atomic<offset_t> faulty_chunk = std::ssize(chunks_);  // any one; those behind it are moot
    pool_.run(std::ssize(chunks_), [&](offset_t chunk, int worker) {
      if (chunk > faulty_chunk) return;
      slots_[chunk].worker = worker;
      findings[chunk] = parse_chunk(chunk, worker);
      if (findings[chunk].fault) faulty_chunk = chunk;
    });

    ParsedTable table;
    for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
      const auto& [lines, rowlike_comment, fault] = findings[chunk];
      if (fault) {
        table = {};
        table.fault = fault;
        slots_.clear();
        break;
      }
      for (std::size_t i = 0; i < lines.rows.size(); ++i) {
        table.lines.add(table.n_rows + lines.rows[i], lines.numbers[i]);
      }
      if (table.rowlike_comment == 0) table.rowlike_comment = rowlike_comment;
      table.n_rows += slots_[chunk].n_used;
    }
    hand_over(table, isa);
    return table;
  }

 private:
  struct Column {
    Role role;
    bool in_place;     // whether a number may be read before the cell is cut
    offset_t start;    // of its cells, in the array of its role
    offset_t group;    // of names that are numbered together: the nodes, then each key
    offset_t run = 1;  // columns of this role that may be read in place, from this one on
  };

  void lay_out_columns() {
    std::array<offset_t, 6> counts{};
    for (const Role role : shape_.roles) {
      const offset_t nth = counts[static_cast<int>(role)]++;
      Column column{role, syntax_.numbers_end_at_delimiter(), nth, 0};
      if (role == Role::node) column.start = nth * n_slots_;
      if (role == Role::text) column.start = 2 * nth * n_slots_;
      if (role == Role::key) column = {role, column.in_place, 0, 1 + nth};
      columns_.push_back(column);
    }
    if (shape_.rest == Rest::join && !columns_.empty()) columns_.back().in_place = false;
    for (offset_t i = std::ssize(columns_) - 1; i > 0; --i) {
      const Column& next = columns_[i];
      if (next.in_place && next.role == columns_[i - 1].role) columns_[i - 1].run += next.run;
    }

    n_numbers_ = shape_.count(Role::number);
    n_integers_ = shape_.count(Role::integer);
    numbers_.reserve(n_slots_ * n_numbers_);
    integers_.reserve(n_slots_ * n_integers_);
    texts_.reserve(2 * n_slots_ * shape_.count(Role::text));
    codes_.resize(1 + shape_.count(Role::key));
    codes_[0].reserve(n_slots_ * shape_.count(Role::node));
    for (Buffer<index_t>& key : std::span(codes_).subspan(1)) key.reserve(n_slots_);
    coders_.assign(codes_.size() * pool_.size(), NameCoder(text_.size()));
  }

  NameCoder& coder(offset_t group, int worker) { return coders_[group * pool_.size() + worker]; }

  Findings parse_chunk(offset_t index, int worker) {
    const Chunk& chunk = chunks_[index];
    Scanner scanner(syntax_, chunk.text, chunk.first_line);
    Checkpoints checkpoints(pool_, worker, scanner.position());
    Findings found;
    const offset_t first_slot = slots_[index].first;
    offset_t n_rows = 0;
    for (; scanner.position() != scanner.end(); scanner.next_line()) {
      checkpoints.reach(scanner.position());
      const offset_t line = scanner.line();
      const bool is_ordinary = scanner.at_ordinary_byte();
      if (!is_ordinary && skip_comment(scanner, found)) continue;
      scanner.begin_row();
      if (!is_ordinary && skip_blank_row(scanner, shape_)) continue;
      if (!parse_row(scanner, first_slot + n_rows, worker, found.fault)) break;
      found.lines.add(n_rows++, line);
    }
    for (offset_t group = 0; group < std::ssize(codes_); ++group) coder(group, worker).flush();
    slots_[index].n_used = n_rows;
    return found;
  }

  bool skip_comment(Scanner& scanner, Findings& found) const {
    const char* const mark = scanner.comment_mark();
    if (mark == nullptr) return false;
    Scanner as_row(syntax_, scanner.skip_line(), scanner.line());
    const bool touched = mark + 1 != as_row.end() && mark[1] != ' ' && mark[1] != '\t';
    if (touched && found.rowlike_comment == 0) {
      as_row.begin_row();
      if (!finish_row(as_row, 0, 0, shape_)) found.rowlike_comment = scanner.line();
    }
    return true;
  }

  FASTDHC_INLINE bool parse_row(Scanner& scanner, offset_t slot, int worker,
                                std::optional<Fault>& fault) {
    FASTDHC_ASSERT(slot < n_slots_);
    const offset_t line = scanner.line();
    offset_t n_cells = 0;
    for (const Column *column = columns_.data(), *end = column + columns_.size(); column != end;) {
      const offset_t n_read = column->in_place && scanner.has_cell()
                                  ? read_in_place(scanner, *column, slot, worker)
                                  : 0;
      n_cells += n_read;
      column += n_read;
      if (n_read == 0 && !cut_and_store(scanner, *column++, n_cells, line, slot, worker, fault))
        return false;
    }
    if (!scanner.has_cell() && n_cells >= shape_.min_cells) return true;
    fault = finish_row(scanner, n_cells, line, shape_);
    return !fault;
  }

  // Returns how many cells it has read, from that column on.
  FASTDHC_INLINE offset_t read_in_place(Scanner& scanner, const Column& column, offset_t slot,
                                        int worker) {
    if (column.role == Role::number) {
      return read_numbers(scanner, &numbers_[slot * n_numbers_ + column.start], column.run,
                          syntax_.decimal());
    }
    if (column.role == Role::node || column.role == Role::key) {
      return coder(column.group, worker)
          .code_in_place(scanner, &codes_[column.group][column.start + slot]);
    }
    std::uint32_t natural = 0;
    if (column.role == Role::integer &&
        scanner.accept(read_natural(scanner.position(), scanner.end(), natural))) {
      integers_[slot * n_integers_ + column.start] = natural;
      return 1;
    }
    return 0;
  }

  bool cut_and_store(Scanner& scanner, const Column& column, offset_t& n_cells, offset_t line,
                     offset_t slot, int worker, std::optional<Fault>& fault) {
    const offset_t position = &column - columns_.data();
    n_cells += scanner.has_cell();
    const Cell cell = scanner.has_cell() ? cut_cell(scanner, position, shape_) : Cell{};
    if (cell.has_open_quote) {
      fault = Fault{FaultKind::open_quote, line, position};
      return false;
    }
    const std::optional<FaultKind> wrong = store(cell, column, slot, worker);
    if (!wrong) return true;
    fault = finish_row(scanner, n_cells, line, shape_).value_or(cell.fault(*wrong, line, position));
    return false;
  }

  std::optional<FaultKind> store(const Cell& cell, const Column& column, offset_t slot,
                                 int worker) {
    if (column.role == Role::skip) return std::nullopt;
    if (column.role == Role::number) {
      const auto number = to_number(cell.text, syntax_.decimal());
      if (!number) return FaultKind::not_a_number;
      numbers_[slot * n_numbers_ + column.start] = *number;
    } else if (column.role == Role::integer) {
      const auto integer = to_integer(cell.text, syntax_.decimal());
      if (!integer) return FaultKind::not_an_integer;
      integers_[slot * n_integers_ + column.start] = *integer;
    } else if (!cell.is_text()) {
      return FaultKind::not_utf8;
    } else if (column.role == Role::text) {
      const offset_t begin = cell.text.empty() ? 0 : cell.text.data() - text_.data();
      texts_[column.start + 2 * slot] = begin;
      texts_[column.start + 2 * slot + 1] = begin + std::ssize(cell.text);
    } else {
      coder(column.group, worker).code(cell, &codes_[column.group][column.start + slot]);
    }
    return std::nullopt;
  }

  void hand_over(ParsedTable& table, Isa isa) {
    close_gaps(slots_, numbers_.data(), n_numbers_, numbers_.data());
    close_gaps(slots_, integers_.data(), n_integers_, integers_.data());
    for (offset_t column = 0; column < shape_.count(Role::text); ++column) {
      close_gaps(slots_, texts_.data() + 2 * column * n_slots_, 2,
                 texts_.data() + 2 * column * table.n_rows);
    }
    table.numbers = std::move(numbers_);
    table.integers = std::move(integers_);
    table.texts = std::move(texts_);
    const auto numbered = [&](offset_t group, offset_t n_columns) {
      const std::span<const NameCoder> coders(&coder(group, 0), pool_.size());
      return number_names(std::move(codes_[group]), n_columns, n_slots_, slots_, coders, pool_,
                          isa);
    };
    table.nodes = numbered(0, shape_.count(Role::node));
    for (offset_t group = 1; group < std::ssize(codes_); ++group) {
      table.keys.push_back(numbered(group, 1));
    }
  }

  const std::string_view text_;
  const Syntax& syntax_;
  const RowShape& shape_;
  const std::vector<Chunk>& chunks_;
  ThreadPool& pool_;

  std::vector<Slots> slots_;
  offset_t n_slots_ = 0, n_numbers_ = 0, n_integers_ = 0;
  std::vector<Column> columns_;
  Buffer<double> numbers_;
  Buffer<std::int64_t> integers_;
  Buffer<offset_t> texts_;
  std::vector<Buffer<index_t>> codes_;  // of each group
  std::vector<NameCoder> coders_;
};

}  // namespace

ParsedTable parse_table(std::string_view text, const Dialect& dialect, const RowShape& shape,
                        offset_t first_line, const Settings& settings) {
  const Syntax syntax(dialect);
  return parse_in_chunks(
      text, first_line, settings, [&](const std::vector<Chunk>& chunks, ThreadPool& pool) {
        return TableParser(text, syntax, shape, chunks, pool).parse(settings.isa);
      });
}

}  // namespace fastdhc
