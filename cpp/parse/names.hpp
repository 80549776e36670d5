// Numbers the names in columns of cells: ascending if all are plain integers, else by first
// mention.
//
// While text is parsed, each worker gives a cell a provisional code. A small natural number, the
// usual id, is its own code. Any other name goes into the worker's hash table, and its code is the
// complement of its number there. Afterwards a bitmap ranks the small ids, the tables are merged in
// shards, and the codes are rewritten in place. Time is linear, but for sorting ids that are large
// or negative. The result does not depend on which worker saw what.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "parse/chunks.hpp"
#include "parse/name_table.hpp"
#include "parse/numbers.hpp"
#include "parse/scanner.hpp"
#include "runtime/buffer.hpp"

namespace fastdhc {

using Names = std::variant<std::vector<std::int64_t>, StringList>;

struct Coded {
  Buffer<index_t> codes;  // column after column
  offset_t n_columns = 0;
  Names names;
};

// One worker's part.
class alignas(kCacheLine) NameCoder {
 public:
  // The size of the text bounds the small ids, so that their bitmap is never larger than it.
  explicit NameCoder(std::size_t text_bytes)
      : id_limit_(static_cast<std::uint32_t>(
            std::min<std::size_t>(4 * text_bytes, std::numeric_limits<index_t>::max()))) {}

  // Codes the scanner's next cell and passes it, if it is plainly a small id.
  FASTDHC_INLINE bool code_in_place(Scanner& scanner, index_t* code) {
    const char* const at = scanner.position();
    std::uint32_t id = 0;
    const char* const stop = read_natural(at, scanner.end(), id);
    if (!stop || id >= id_limit_ || (*at == '0' && stop - at > 1) || !scanner.accept(stop)) {
      return false;
    }
    *code = static_cast<index_t>(id);
    return true;
  }

  // Codes any cell, by the next flush() at the latest. Names are looked up in batches, so that
  // their cache misses overlap.
  void code(const Cell& cell, index_t* code);
  void flush();

  const NameTable& table() const { return table_; }

 private:
  struct Pending {
    std::string_view name;
    std::uint32_t hash;
    index_t* code;
  };

  std::uint32_t id_limit_;
  NameTable table_;
  std::array<Pending, 32> pending_;
  std::size_t n_pending_ = 0;
};

// Makes provisional codes final, and closes the gaps between chunks. Column c starts at slot
// c * n_slots of `codes`. There is a coder for each worker.
Coded number_names(Buffer<index_t> codes, offset_t n_columns, offset_t n_slots,
                   const std::vector<Slots>& chunks, std::span<const NameCoder> coders,
                   ThreadPool& pool, Isa isa);

}  // namespace fastdhc
