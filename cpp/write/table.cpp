#include "write/table.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "runtime/contract.hpp"
#include "runtime/thread_pool.hpp"
#include "write/numbers.hpp"

namespace fastdhc {
namespace {

constexpr offset_t kTaskBytes = 1 << 20;

offset_t most_bytes(const TextCells& cells, offset_t begin, offset_t end) {
  FASTDHC_ASSERT(end < std::ssize(cells.offsets) && cells.offsets[end] <= std::ssize(cells.bytes));
  return cells.offsets[end] - cells.offsets[begin];
}

template <class T>
offset_t most_bytes(const DenseCells<T>& cells, offset_t begin, offset_t end) {
  FASTDHC_ASSERT(cells.width > 0 && end * cells.width <= std::ssize(cells.values));
  return (end - begin) * cells.width * kNumberBytes;
}

offset_t most_bytes(const SparseCells& cells, offset_t begin, offset_t end) {
  FASTDHC_ASSERT(cells.width > 0 && end < std::ssize(cells.indptr));
  return (end - begin) * cells.width * 2 + (cells.indptr[end] - cells.indptr[begin]) * kNumberBytes;
}

offset_t most_bytes(std::span<const Cells> blocks, offset_t begin, offset_t end) {
  offset_t total = 0;
  for (const Cells& block : blocks) {
    total += std::visit([&](const auto& cells) { return most_bytes(cells, begin, end); }, block);
  }
  return total;
}

// Writes one row of a block, with the delimiter after each cell.
class RowWriter {
 public:
  RowWriter(std::span<const Cells> blocks, char delimiter) : delimiter_(delimiter) {
    for (const Cells& block : blocks) {
      if (const auto* sparse = std::get_if<SparseCells>(&block)) {
        while (std::ssize(zeros_) < 2 * sparse->width) zeros_ += {'0', delimiter};
      }
    }
  }

  char* write(char* out, const TextCells& cells, offset_t row) const {
    const offset_t size = cells.offsets[row + 1] - cells.offsets[row] - 1;
    return finish_cell(std::copy_n(cells.bytes.data() + cells.offsets[row], size, out));
  }

  template <class T>
  char* write(char* out, const DenseCells<T>& cells, offset_t row) const {
    const T* const values = cells.values.data() + row * cells.width;
    const char* previous = out;
    for (offset_t column = 0; column < cells.width; ++column) {
      char* const start = out;
      // Rows end in a run of one value, since a short sequence repeats its last.
      if (column > 0 && std::memcmp(values + column, values + column - 1, sizeof(T)) == 0) {
        out = std::copy_n(previous, start - previous, out);
      } else {
        out = finish_cell(write_number(out, values[column]));
      }
      previous = start;
    }
    return out;
  }

  char* write(char* out, const SparseCells& cells, offset_t row) const {
    offset_t next_column = 0;
    for (offset_t entry = cells.indptr[row]; entry < cells.indptr[row + 1]; ++entry) {
      const offset_t column = cells.indices[entry];
      FASTDHC_ASSERT(next_column <= column && column < cells.width);
      out = write_zeros(out, column - next_column);
      out = finish_cell(write_number(out, cells.values[entry]));
      next_column = column + 1;
    }
    return write_zeros(out, cells.width - next_column);
  }

 private:
  char* finish_cell(char* out) const {
    *out = delimiter_;
    return out + 1;
  }

  char* write_zeros(char* out, offset_t count) const {
    return std::copy_n(zeros_.data(), 2 * count, out);
  }

  char delimiter_;
  std::string zeros_;
};

}  // namespace

std::vector<Text> format_table(std::span<const Cells> blocks, offset_t n_rows, char delimiter,
                               const Settings& settings) {
  FASTDHC_ASSERT(!blocks.empty());
  const RowWriter writer(blocks, delimiter);
  const offset_t n_tasks = std::min(n_rows, most_bytes(blocks, 0, n_rows) / kTaskBytes + 1);
  std::vector<Text> parts(n_tasks);
  ThreadPool pool(settings.n_threads, settings.poll);
  pool.run(n_tasks, [&](offset_t task, int) {
    const offset_t begin = n_rows * task / n_tasks, end = n_rows * (task + 1) / n_tasks;
    char* const start = parts[task].bytes.reserve(most_bytes(blocks, begin, end));
    char* out = start;
    for (offset_t row = begin; row < end; ++row) {
      for (const Cells& block : blocks) {
        out = std::visit([&](const auto& cells) { return writer.write(out, cells, row); }, block);
      }
      out[-1] = '\n';
    }
    parts[task].size = out - start;
  });
  return parts;
}

}  // namespace fastdhc
