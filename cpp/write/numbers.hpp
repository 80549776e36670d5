// Writes numbers as Python's repr does. Each function returns the end of what it wrote.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace fastdhc {

// The room that a number needs, with one byte after it.
inline constexpr int kNumberBytes = 25;

inline char* write_number(char* out, std::int64_t value) {
  return std::to_chars(out, out + kNumberBytes, value).ptr;
}

// For macOS, where to_chars takes reals only from version 13.3. It reads back exactly too, though
// a rare value gets a digit more than it needs.
inline char* write_digits_by_trial(char* out, double finite) {
  int size = 0;
  for (int n_digits = 15; n_digits <= 17; ++n_digits) {
    size = std::snprintf(out, kNumberBytes, "%.*g", n_digits, finite);
    if (std::strtod(out, nullptr) == finite) break;
  }
  std::replace(out, out + size, ',', '.');  // the locale's
  return out + size;
}

inline char* write_digits(char* out, double finite) {
#if defined(__APPLE__)
  return write_digits_by_trial(out, finite);
#else
  const double size = std::abs(finite);
  const bool is_moderate = size == 0 || (size >= 1e-4 && size < 1e16);
  const auto format = is_moderate ? std::chars_format::fixed : std::chars_format::scientific;
  return std::to_chars(out, out + kNumberBytes, finite, format).ptr;
#endif
}

inline char* write_word(char* out, std::string_view word) {
  return std::copy(word.begin(), word.end(), out);
}

inline char* write_number(char* out, double value) {
  if (std::isnan(value)) return write_word(out, "nan");
  if (std::isinf(value)) return write_word(out, value > 0 ? "inf" : "-inf");
  char* const end = write_digits(out, value);
  const bool looks_whole = std::none_of(out, end, [](char c) { return c == '.' || c == 'e'; });
  return looks_whole ? write_word(end, ".0") : end;
}

}  // namespace fastdhc
