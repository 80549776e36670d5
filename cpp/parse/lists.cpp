#include "parse/lists.hpp"

#include <numeric>

#include "parse/chunks.hpp"
#include "parse/scanner.hpp"

namespace fastdhc {
namespace {

struct ChunkRows {
  std::vector<offset_t> ends;  // among the chunk's own cells
  std::vector<offset_t> lines;
  std::optional<Fault> fault;
};

offset_t count_possible_cells(const Chunk& chunk, char delimiter) {
  const char other = delimiter == ' ' ? '\t' : delimiter;
  const offset_t n_delimiters =
      std::ranges::count_if(chunk.text, [=](char c) { return (c == delimiter) | (c == other); });
  return std::min<offset_t>(n_delimiters + chunk.n_lines, std::ssize(chunk.text) / 2 + 1);
}

// Codes a row's filled cells from `next` on, and moves it past them.
std::optional<Fault> parse_row(Scanner& scanner, bool in_place, NameCoder& coder, index_t*& next) {
  const offset_t line = scanner.line();
  std::optional<Fault> fault;
  scanner.begin_row();
  for (offset_t column = 0; scanner.has_cell(); ++column) {
    if (index_t id = 0; in_place && coder.code_in_place(scanner, &id)) {
      *next++ = id;
      continue;
    }
    const Cell cell = scanner.next_cell();
    if (cell.has_open_quote) return Fault{FaultKind::open_quote, line, column};
    if (!fault && !cell.is_text()) fault = cell.fault(FaultKind::not_utf8, line, column);
    if (!cell.text.empty()) coder.code(cell, next++);
  }
  return fault;
}

ChunkRows parse_chunk(const Chunk& chunk, const Syntax& syntax, NameCoder& coder,
                      index_t* const codes, Checkpoints checkpoints) {
  ChunkRows rows;
  index_t* next = codes;
  for (Scanner scanner(syntax, chunk.text, chunk.first_line); scanner.position() != scanner.end();
       scanner.next_line()) {
    checkpoints.reach(scanner.position());
    if (scanner.comment_mark()) {
      scanner.skip_line();
      continue;
    }
    rows.lines.push_back(scanner.line());
    rows.fault = parse_row(scanner, syntax.numbers_end_at_delimiter(), coder, next);
    rows.ends.push_back(next - codes);
    if (rows.fault) break;
  }
  coder.flush();
  return rows;
}

}  // namespace

ParsedLists parse_lists(std::string_view text, const Dialect& dialect, offset_t first_line,
                        const Settings& settings) {
  const Syntax syntax(dialect);
  const auto parse = [&](const std::vector<Chunk>& chunks, ThreadPool& pool) {
    const offset_t n_chunks = std::ssize(chunks);
    std::vector<offset_t> bounds(n_chunks + 1);
    pool.run(n_chunks, [&](offset_t chunk, int) {
      bounds[chunk + 1] = count_possible_cells(chunks[chunk], dialect.delimiter);
    });
    std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());

    Buffer<index_t> codes;
    codes.reserve(bounds.back());
    std::vector<NameCoder> coders(pool.size(), NameCoder(text.size()));
    std::vector<Slots> slots(n_chunks);
    std::vector<ChunkRows> rows(n_chunks);
    pool.run(n_chunks, [&](offset_t chunk, int worker) {
      rows[chunk] = parse_chunk(chunks[chunk], syntax, coders[worker], codes.data() + bounds[chunk],
                                Checkpoints(pool, worker, chunks[chunk].text.data()));
      const offset_t n_cells = rows[chunk].ends.empty() ? 0 : rows[chunk].ends.back();
      FASTDHC_ASSERT(n_cells <= bounds[chunk + 1] - bounds[chunk]);
      slots[chunk] = {bounds[chunk], n_cells, worker};
    });

    ParsedLists lists;
    for (const auto& [ends, lines, fault] : rows) {
      if (fault) {
        lists = {};
        lists.fault = fault;
        slots.clear();
        break;
      }
      const offset_t n_before = lists.offsets.back();
      for (const offset_t end : ends) lists.offsets.push_back(n_before + end);
      lists.lines.insert(lists.lines.end(), lines.begin(), lines.end());
    }
    lists.cells =
        number_names(std::move(codes), 1, bounds.back(), slots, coders, pool, settings.isa);
    return lists;
  };
  return parse_in_chunks(text, first_line, settings, parse);
}

}  // namespace fastdhc
