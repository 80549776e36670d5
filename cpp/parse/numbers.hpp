// Reads numbers, correctly rounded and whatever the locale. The standard library does the work.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <version>

#include "runtime/isa.hpp"

namespace fastdhc {

FASTDHC_INLINE inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The read_ functions read the number that starts at `at`, and return where it ends, or nullptr if
// none starts there.

// Reads [-]digits[.digits][e[+-]digits] where from_chars cannot: out of range, or with a library
// that has none for floats, such as macOS's. strtod knows the locale by its decimal point alone, so
// it is given the digits without one, and an exponent that makes up for it.
const char* read_numeral_by_strtod(const char* at, const char* end, double& value);

// The same, at the library's best speed. It may also read "inf", and may refuse what is out of
// range.
FASTDHC_INLINE inline const char* read_numeral(const char* at, const char* end, double& value) {
#if defined(__cpp_lib_to_chars)
  const auto [stop, error] = std::from_chars(at, end, value);
  return error == std::errc{} && !std::isnan(value) ? stop : nullptr;
#else
  return read_numeral_by_strtod(at, end, value);
#endif
}

// The same with a decimal comma, for a numeral that fits a window.
FASTDHC_INLINE inline const char* read_comma_numeral(const char* at, const char* end,
                                                     double& value) {
  constexpr int kWindow = 32;
  if (end - at < kWindow) return nullptr;
  char pointed[kWindow];
  std::replace_copy(at, at + kWindow, pointed, ',', '.');
  const char* const stop = read_numeral(pointed, pointed + kWindow, value);
  return stop ? at + (stop - pointed) : nullptr;
}

// Reads digits, with no sign, up to 2^32 - 1. Most ids have fewer than eight, which are joined in
// one word: in pairs, in fours, and all. The library's loop would mispredict its end.
FASTDHC_INLINE inline const char* read_natural(const char* at, const char* end,
                                               std::uint32_t& value) {
  if (std::endian::native == std::endian::little && end - at >= 8) {
    constexpr std::uint64_t kEachByte = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    word ^= '0' * kEachByte;
    const std::uint64_t above_nine = (word | (word + (0x80 - 10) * kEachByte)) & 0x80 * kEachByte;
    const int n_digits = std::countr_zero(above_nine) / 8;
    if (n_digits == 0) return nullptr;
    if (n_digits < 8) {
      word <<= 64 - 8 * n_digits;
      word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
      word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
      value = static_cast<std::uint32_t>(word * 10000 + (word >> 32));
      return at + n_digits;
    }
  }
  std::uint32_t longer = 0;  // so that `value` can stay in a register
  const auto [stop, error] = std::from_chars(at, end, longer);
  value = longer;
  return error == std::errc{} ? stop : nullptr;
}

// The to_ functions take a whole cell.

// A numeral, an infinity, true or false; NaN for a mark of a missing value.
std::optional<double> to_number(std::string_view cell, char decimal);

// Digits that fit 64 bits, or a numeral whose value is whole and below 2^53.
std::optional<std::int64_t> to_integer(std::string_view cell, char decimal);

// An integer in the one way that it prints, so that no two names give the same.
std::optional<std::int64_t> to_plain_integer(std::string_view cell);

}  // namespace fastdhc
