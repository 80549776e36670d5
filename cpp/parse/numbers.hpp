// Reads numbers, correctly rounded and whatever the locale. The standard library does that, but for
// short ids and short decimals, which need only integer arithmetic and are most of all files.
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

// Signs come at random, so a branch on them would often be mispredicted.
FASTDHC_INLINE inline double with_sign(double size, bool is_negative) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | std::uint64_t{is_negative}
                                                                        << 63);
}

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
  if (at == end) return nullptr;
  const bool is_negative = *at == '-';
  const auto [stop, error] = std::from_chars(at + is_negative, end, value);
  if (error != std::errc{} || std::isnan(value) || std::signbit(value)) return nullptr;
  value = with_sign(value, is_negative);
  return stop;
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

// Reads [-]digits[.digits] of at most 15 digits, and looks for no exponent. The digits and their
// power of ten are then exact doubles, whose quotient is rounded once, as the library would round
// (Clinger 1990).
FASTDHC_INLINE inline const char* read_short_decimal(const char* at, const char* end, char decimal,
                                                     double& value) {
  constexpr int kMaxDigits = 15;
  static constexpr double kPowers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (end - at < kMaxDigits + 4) return nullptr;
  const bool is_negative = *at == '-';
  const char* const first = at + is_negative;
  const char* const limit = first + kMaxDigits + 1;
  std::int64_t digits = 0;
  for (at = first; is_digit(*at) && at != limit; ++at) digits = 10 * digits + (*at - '0');
  if (at == first || at == limit) return nullptr;
  const char* fraction = at;
  if (*at == decimal || *at == '.') {
    for (fraction = ++at; is_digit(*at) && at != limit; ++at) digits = 10 * digits + (*at - '0');
  }
  value = with_sign(static_cast<double>(digits) / kPowers[at - fraction], is_negative);
  return at;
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
