// Walks through text, line by line and cell by cell, by the rules of a dialect.
//
// next_cell() cuts any cell. A caller that expects a number may first read one at position(), and
// keep it if accept() finds that the cell ends where the number does: then each byte is read once.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "parse/dialect.hpp"
#include "runtime/contract.hpp"
#include "runtime/isa.hpp"

namespace fastdhc {

struct Cell {
  std::string_view text = {};  // trimmed, and without the quotes around it
  bool is_ascii = true;        // and free of NULs
  bool has_doubled_quotes = false;
  bool has_open_quote = false;

  // Whether it is UTF-8 without a NUL.
  bool is_text() const;

  // The text with its doubled quotes made single.
  std::string value() const;

  Fault fault(FaultKind kind, offset_t line, offset_t column) const;
};

// What each byte means in a dialect.
class Syntax {
 public:
  enum Kind : std::uint8_t {
    kDelimiter = 1,
    kLineEnd = 2,
    kSpace = 4,       // or a tab, unless tabs alone are the delimiter
    kMaybeBlank = 8,  // the first byte of a blank
    kMark = 16,
    kQuote = 32,
    kForeign = 64,  // NUL, or not ASCII
  };

  explicit Syntax(const Dialect& dialect);

  FASTDHC_INLINE std::uint8_t kind(char c) const { return kinds_[static_cast<std::uint8_t>(c)]; }
  bool spaced() const { return spaced_; }
  char decimal() const { return decimal_; }

  // Whether a number that is read in place is sure to stop at the delimiter.
  bool numbers_end_at_delimiter() const { return numbers_end_at_delimiter_; }

 private:
  std::array<std::uint8_t, 256> kinds_{};
  bool spaced_;
  char decimal_;
  bool numbers_end_at_delimiter_;
};

class Scanner {
 public:
  Scanner(const Syntax& syntax, std::string_view text, offset_t line)
      : syntax_(&syntax), at_(text.data()), end_(text.data() + text.size()), line_(line) {}

  const char* position() const { return at_; }
  const char* end() const { return end_; }
  offset_t line() const { return line_; }

  // At the start of a line.

  // Whether the line is sure to be a row whose first cell is filled.
  FASTDHC_INLINE bool at_ordinary_byte() const { return kind(at_) == 0; }
  // Where the line's comment mark is, or nullptr if the line is no comment.
  const char* comment_mark() const;
  FASTDHC_INLINE void begin_row() { move_to_cell(at_); }

  // Inside a row.

  bool has_cell() const { return has_cell_; }
  bool at_mark() const { return kind(at_) & Syntax::kMark; }
  bool has_one_byte() const { return at_ != end_ && kind(at_ + 1) & Syntax::kDelimiter; }
  Cell next_cell();
  Cell rest_of_line();
  // Returns the rest of the line, and ends the row.
  std::string_view skip_line();

  // Passes a number that ends at `stop`, if that is plainly the end of the cell.
  FASTDHC_INLINE bool accept(const char* stop) {
    if (stop == nullptr) return false;
    const std::uint8_t next = kind(stop);
    if (next & Syntax::kLineEnd) {
      at_ = stop;
      has_cell_ = false;
      return true;
    }
    if (!(next & Syntax::kDelimiter)) return false;
    if (!(kind(stop + 1) & (Syntax::kMaybeBlank | Syntax::kLineEnd | Syntax::kMark))) {
      at_ = stop + 1;
      return true;
    }
    if (syntax_->spaced() && comment_follows(stop)) return false;
    move_to_cell(stop + 1);
    return true;
  }

  // At the end of a row.

  FASTDHC_INLINE void next_line() {
    FASTDHC_ASSERT(kind(at_) & Syntax::kLineEnd);
    if (at_ != end_ && *at_++ == '\r' && at_ != end_ && *at_ == '\n') ++at_;
    ++line_;
  }

 private:
  FASTDHC_INLINE std::uint8_t kind(const char* at) const {
    return at == end_ ? std::uint8_t{Syntax::kLineEnd} : syntax_->kind(*at);
  }

  // Returns the first byte that has one of the `kinds`, and adds the kinds before it to `seen`.
  FASTDHC_INLINE const char* find(const char* at, std::uint8_t kinds, std::uint8_t& seen) const {
    for (; !(kind(at) & (kinds | Syntax::kLineEnd)); ++at) seen |= syntax_->kind(*at);
    return at;
  }

  FASTDHC_INLINE void move_to_cell(const char* at) {
    while (kind(at) & Syntax::kSpace) ++at;
    at_ = kind(at) & Syntax::kMaybeBlank ? skip_blanks(*syntax_, at, end_) : at;
    has_cell_ = !syntax_->spaced() || !(kind(at_) & Syntax::kLineEnd);
  }

  // Whether spaces and a comment start at `at`, given that a number ends there.
  FASTDHC_INLINE bool comment_follows(const char* at) const {
    if (!(kind(at) & Syntax::kSpace)) return false;
    while (kind(at) & Syntax::kSpace) ++at;
    if (!(kind(at) & Syntax::kMark)) return false;
    return !syntax_->spaced() || kind(at + 1) & (Syntax::kSpace | Syntax::kLineEnd);
  }

  // Static, so that a scanner that only passes numbers can stay in registers.
  static const char* skip_blanks(const Syntax& syntax, const char* at, const char* end);
  Cell next_quoted_cell();
  void end_cell(const char* stop);

  const Syntax* syntax_;
  const char* at_;
  const char* end_;
  offset_t line_;
  bool has_cell_ = false;  // one starts at at_; if not, the row ends there
};

}  // namespace fastdhc
