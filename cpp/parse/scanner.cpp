#include "parse/scanner.hpp"

#include "parse/chunks.hpp"
#include "parse/numbers.hpp"

namespace fastdhc {
namespace {

constexpr std::string_view kBlanks[] = {" ", "\t", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"};

std::string_view span(const char* begin, const char* end) {
  return {begin, static_cast<std::size_t>(end - begin)};
}

// Only a control, a space or a foreign byte can be part of a blank.
bool may_be_blank(char c) { return static_cast<signed char>(c) <= ' '; }

std::size_t leading_blank(std::string_view text) {
  if (text.empty() || !may_be_blank(text.front())) return 0;
  for (const std::string_view blank : kBlanks) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

std::size_t trailing_blank(std::string_view text) {
  if (text.empty() || !may_be_blank(text.back())) return 0;
  for (const std::string_view blank : kBlanks) {
    if (text.ends_with(blank)) return blank.size();
  }
  return 0;
}

std::string_view trim_front(std::string_view text) {
  while (const std::size_t size = leading_blank(text)) text.remove_prefix(size);
  return text;
}

std::string_view trim_back(std::string_view text) {
  while (const std::size_t size = trailing_blank(text)) text.remove_suffix(size);
  return text;
}

// The size of the first character if it is well formed and not NUL, else 0 (Unicode, table 3-7).
std::size_t leading_character(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(text[i]); };
  const std::uint8_t lead = byte(0);
  if (lead < 0x80) return lead != 0;
  const std::size_t size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return 0;
  for (std::size_t i = 1; i < size; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
  }
  const bool overlong = (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xf0 && byte(1) < 0x90);
  const bool no_character = (lead == 0xed && byte(1) > 0x9f) || (lead == 0xf4 && byte(1) > 0x8f);
  return overlong || no_character ? 0 : size;
}

}  // namespace

bool Cell::is_text() const {
  if (is_ascii) return true;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t size = leading_character(rest);
    if (size == 0) return false;
    rest.remove_prefix(size);
  }
  return true;
}

std::string Cell::value() const {
  std::string single;
  for (std::size_t i = 0; i < text.size(); i += 1 + (has_doubled_quotes && text[i] == '"')) {
    single += text[i];
  }
  return single;
}

Fault Cell::fault(FaultKind kind, offset_t line, offset_t column) const {
  return {kind, line, column, value().substr(0, Fault::kTextBytes)};
}

Syntax::Syntax(const Dialect& dialect)
    : spaced_(dialect.delimiter == ' '),
      decimal_(dialect.decimal),
      numbers_end_at_delimiter_(std::string_view(" \t,;|:").find(dialect.delimiter) !=
                                    std::string_view::npos &&
                                dialect.delimiter != dialect.decimal) {
  const auto add = [&](std::string_view bytes, std::uint8_t kind) {
    for (const char c : bytes) kinds_[static_cast<std::uint8_t>(c)] |= kind;
  };
  kinds_[0] = kForeign;
  std::fill(kinds_.begin() + 0x80, kinds_.end(), kForeign);
  add(" \t", kSpace);
  for (const std::string_view blank : kBlanks) add(blank.substr(0, 1), kMaybeBlank);
  add("\r\n", kLineEnd);
  add("\"", kQuote);
  add(dialect.comments, kMark);
  if (spaced_) {
    add(" \t", kDelimiter);
  } else {
    kinds_[static_cast<std::uint8_t>(dialect.delimiter)] = kDelimiter;
  }
}

const char* Scanner::comment_mark() const {
  const char* const first = trim_front(span(at_, end_)).data();
  return kind(first) & Syntax::kMark ? first : nullptr;
}

Cell Scanner::next_cell() {
  FASTDHC_ASSERT(has_cell_);
  if (kind(at_) & Syntax::kQuote) return next_quoted_cell();
  const char* const begin = at_;
  std::uint8_t seen = 0;
  const char* stop = find(begin, Syntax::kDelimiter | Syntax::kSpace, seen);
  if (comment_follows(stop) && to_number(span(begin, stop), syntax_->decimal())) {
    skip_line();
  } else {
    stop = find(stop, Syntax::kDelimiter, seen);
    end_cell(stop);
  }
  return {trim_back(span(begin, stop)), !(seen & Syntax::kForeign)};
}

Cell Scanner::next_quoted_cell() {
  const char* const opening = at_;
  const char* closing = opening + 1;
  std::uint8_t seen = 0;
  bool doubled = false;
  for (;; ++closing) {
    closing = find(closing, Syntax::kQuote, seen);
    if (closing == end_) break;
    if (*closing != '"') {
      seen |= Syntax::kLineEnd;
    } else if (kind(closing + 1) & Syntax::kQuote) {
      doubled = true;
      ++closing;
    } else {
      break;
    }
  }
  if (closing != end_) {
    const std::string_view inner = span(opening + 1, closing);
    const char* const stop = find(closing + 1, Syntax::kDelimiter, seen);
    const bool is_ascii = !(seen & Syntax::kForeign);
    if (trim_front(span(closing + 1, stop)).empty()) {
      if (seen & Syntax::kLineEnd) line_ += count_line_ends(inner);
      end_cell(stop);
      return {trim_back(trim_front(inner)), is_ascii, doubled};
    }
    // After a line end, a quote with text behind it was meant to open a later cell.
    if (!(seen & Syntax::kLineEnd)) {
      end_cell(stop);
      return {trim_back(span(opening, stop)), is_ascii};
    }
  }
  skip_line();
  return {.has_open_quote = true};
}

Cell Scanner::rest_of_line() { return {trim_back(trim_front(skip_line())), false}; }

std::string_view Scanner::skip_line() {
  const char* const begin = at_;
  while (!(kind(at_) & Syntax::kLineEnd)) ++at_;
  has_cell_ = false;
  return span(begin, at_);
}

const char* Scanner::skip_blanks(const Syntax& syntax, const char* at, const char* end) {
  while (at != end && syntax.kind(*at) & Syntax::kMaybeBlank) {
    const std::size_t size = leading_blank(span(at, end));
    if (size == 0) break;
    at += size;
  }
  return at;
}

void Scanner::end_cell(const char* stop) {
  if (kind(stop) & Syntax::kLineEnd) {
    at_ = stop;
    has_cell_ = false;
  } else {
    move_to_cell(stop + 1);
  }
}

}  // namespace fastdhc
