// A plain reference for the table parser: strings and searches, one row after the other.
#pragma once

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "parse/table.hpp"

namespace fastdhc::plain {

inline const std::vector<std::string> kBlanks{" ", "\t", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"};

inline std::string trimmed(std::string text) {
  for (std::size_t before = text.size() + 1; text.size() < before;) {
    before = text.size();
    for (const std::string& blank : kBlanks) {
      if (text.starts_with(blank)) text.erase(0, blank.size());
      if (text.ends_with(blank)) text.erase(text.size() - blank.size());
    }
  }
  return text;
}

inline std::optional<double> numeral(std::string cell, char decimal) {
  std::ranges::replace(cell, decimal, '.');
  if (cell.empty() || cell.find_first_not_of("0123456789+-.eE") != cell.npos) return std::nullopt;
  char* stop = nullptr;
  const double value = std::strtod(cell.c_str(), &stop);
  return *stop == 0 ? std::optional(value) : std::nullopt;
}

inline std::optional<double> number(std::string cell, char decimal) {
  if (const auto value = numeral(cell, decimal)) return value;
  for (char& c : cell) c = c >= 'A' && c <= 'Z' ? c + 32 : c;
  if (cell == "true" || cell == "false") return cell == "true";
  for (const char* mark : {"", "na", "n/a", "#n/a", "null", "nan", "+nan", "-nan"}) {
    if (cell == mark) return NAN;
  }
  const std::string size = cell.substr(cell[0] == '+' || cell[0] == '-');
  if (size == "inf" || size == "infinity") return cell[0] == '-' ? -INFINITY : INFINITY;
  return std::nullopt;
}

inline std::optional<std::int64_t> integer(const std::string& cell, char decimal) {
  const auto value = numeral(cell, decimal);
  if (!value) return std::nullopt;
  char* stop = nullptr;
  errno = 0;
  const std::int64_t digits = std::strtoll(cell.c_str(), &stop, 10);
  if (*stop == 0 && errno == 0) return digits;
  if (std::abs(*value) >= 0x1p53 || *value != std::round(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

// Decodes each character, and sees whether it needed that many bytes.
inline bool is_text(const std::string& cell) {
  for (std::size_t at = 0; at < cell.size();) {
    const std::uint8_t lead = cell[at++];
    const int size = std::countl_one(lead);
    if (lead == 0 || size == 1 || size > 4) return false;
    unsigned code = lead & 0x7f >> size;
    for (int i = 1; i < size; ++i) {
      if (at == cell.size() || (cell[at] & 0xc0) != 0x80) return false;
      code = code << 6 | (cell[at++] & 0x3f);
    }
    const int needed = code < 0x80 ? 0 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (needed != size || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
  }
  return true;
}

struct Row {
  offset_t line = 0;
  std::vector<std::string> cells;
  bool open_quote = false;
  bool is_comment = false;  // and its mark touches a character
};

class Reader {
 public:
  Reader(std::string text, Dialect dialect, std::size_t n_roles, Rest rest)
      : text_(std::move(text)), dialect_(std::move(dialect)), n_roles_(n_roles), rest_(rest) {
    std::erase(dialect_.comments, dialect_.delimiter);
  }

  std::vector<Row> rows() {
    std::vector<Row> rows;
    for (offset_t line = 1; at_ < text_.size();) {
      const std::size_t start = at_;
      skip_blanks(true);
      if (at_mark(at_)) {
        const bool touched = !is_one_of(at_ + 1, " \t") && !at_line_end(at_ + 1);
        at_ = start;
        const std::string comment = take_until("");
        if (touched) {
          rows.push_back(Reader(comment, dialect_, n_roles_, rest_).cut(line));
          rows.back().is_comment = true;
        }
      } else {
        at_ = start;
        rows.push_back(cut(line));
        if (rows.back().open_quote) break;
      }
      at_ += 1 + (text_.compare(at_, 2, "\r\n") == 0);
      for (std::size_t i = start; i < at_ && i < text_.size(); ++i) {
        line += is_one_of(i, "\r\n") && text_.compare(i, 2, "\r\n") != 0;
      }
    }
    return rows;
  }

 private:
  bool spaced() const { return dialect_.delimiter == ' '; }
  bool is_one_of(std::size_t at, const std::string& bytes) const {
    return at < text_.size() && bytes.find(text_[at]) != bytes.npos;
  }
  bool at_mark(std::size_t at) const { return is_one_of(at, dialect_.comments); }
  bool at_line_end(std::size_t at) const { return at >= text_.size() || is_one_of(at, "\r\n"); }
  std::string delimiters() const { return spaced() ? " \t" : std::string(1, dialect_.delimiter); }

  void skip_blanks(bool tabs) {
    for (std::size_t before = text_.npos; at_ != before;) {
      before = at_;
      for (const std::string& blank : kBlanks) {
        if ((tabs || blank != "\t") && text_.compare(at_, blank.size(), blank) == 0) {
          at_ += blank.size();
        }
      }
    }
  }

  std::string take_until(const std::string& stops) {
    std::string taken;
    while (!at_line_end(at_) && !is_one_of(at_, stops)) taken += text_[at_++];
    return taken;
  }

  std::optional<std::string> take_number_and_comment() {
    const std::size_t start = at_;
    const std::string word = take_until(delimiters() + " \t");
    const std::size_t end = at_;
    while (is_one_of(at_, dialect_.delimiter == '\t' ? " " : " \t")) ++at_;
    const bool is_alone = !spaced() || at_line_end(at_ + 1) || is_one_of(at_ + 1, " \t");
    if (at_ > end && at_mark(at_) && is_alone && number(word, dialect_.decimal)) {
      take_until("");
      return word;
    }
    at_ = start;
    return std::nullopt;
  }

  std::optional<std::string> take_quoted() {
    const std::size_t start = at_++;
    std::string inner;
    for (;; inner += text_[at_++]) {
      if (at_ == text_.size()) return std::nullopt;
      if (text_[at_] == '"' && !is_one_of(++at_, "\"")) break;
    }
    if (trimmed(take_until(delimiters())).empty()) return inner;
    if (inner.find_first_of("\r\n") != inner.npos) return std::nullopt;
    return text_.substr(start, at_ - start);
  }

  Row cut(offset_t line) {
    Row row{line, {}};
    for (;; ++at_) {
      skip_blanks(dialect_.delimiter != '\t');
      if ((spaced() && at_line_end(at_)) || (row.cells.size() >= n_roles_ && at_mark(at_))) break;
      std::optional<std::string> cell;
      if (rest_ == Rest::join && row.cells.size() + 1 == n_roles_) {
        cell = take_until("");
      } else if (is_one_of(at_, "\"")) {
        cell = take_quoted();
      } else if (cell = take_number_and_comment(); !cell) {
        cell = take_until(delimiters());
      }
      row.open_quote = !cell;
      if (cell) row.cells.push_back(trimmed(*cell));
      if (!cell || at_line_end(at_)) break;
    }
    take_until("");
    return row;
  }

  std::string text_;
  Dialect dialect_;
  std::size_t n_roles_;
  Rest rest_;
  std::size_t at_ = 0;
};

}  // namespace fastdhc::plain
