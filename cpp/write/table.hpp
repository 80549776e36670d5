// Spells out a table of results as delimited text.
//
// Rows are cut into ranges, and each is written by one thread into a buffer of its own, whose size
// is bounded beforehand, so that no cell needs a check. A real number gets the fewest digits that
// read back exactly. A sparse row is laid down as zeros by block copies, so that its cost beside
// the bytes is that of its entries. Time and memory are linear in the text.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/settings.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

// One column. Each cell, quoted already, is followed by one byte that is no part of it.
struct TextCells {
  std::span<const char> bytes;
  std::span<const offset_t> offsets;
};

// At least one column, row after row.
template <class T>
struct DenseCells {
  std::span<const T> values;
  offset_t width;
};

// At least one column. The columns of each row ascend.
struct SparseCells {
  std::span<const offset_t> indptr;
  std::span<const index_t> indices;
  std::span<const std::int64_t> values;
  offset_t width;
};

using Cells = std::variant<TextCells, DenseCells<std::int64_t>, DenseCells<double>, SparseCells>;

struct Text {
  Buffer<char> bytes;
  offset_t size = 0;
};

// Sets the blocks side by side, and returns their lines in consecutive parts.
std::vector<Text> format_table(std::span<const Cells> blocks, offset_t n_rows, char delimiter,
                               const Settings& settings);

}  // namespace fastdhc
