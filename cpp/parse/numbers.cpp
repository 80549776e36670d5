#include "parse/numbers.hpp"

#include <cstdlib>
#include <limits>
#include <string>
#include <utility>

namespace fastdhc {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr double kFirstInexactInteger = 0x1p53;
constexpr std::int64_t kHugeExponent = std::int64_t{1} << 50;  // no run of digits makes up for it

constexpr std::pair<std::string_view, double> kWords[] = {
    {"", kMissing},           {"na", kMissing},
    {"nan", kMissing},        {"true", 1.0},
    {"false", 0.0},           {"n/a", kMissing},
    {"#n/a", kMissing},       {"null", kMissing},
    {"+nan", kMissing},       {"-nan", kMissing},
    {"inf", kInfinity},       {"+inf", kInfinity},
    {"-inf", -kInfinity},     {"infinity", kInfinity},
    {"+infinity", kInfinity}, {"-infinity", -kInfinity}};

bool equals_in_any_case(std::string_view cell, std::string_view lower) {
  return std::ranges::equal(cell, lower, [](char c, char wanted) {
    return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == wanted;
  });
}

const char* skip_digits(const char* at, const char* end) {
  return std::find_if_not(at, end, is_digit);
}

// Leaves `at` where it is unless a whole exponent starts there.
std::int64_t read_exponent(const char*& at, const char* end) {
  if (end - at < 2 || (*at != 'e' && *at != 'E')) return 0;
  const char sign = at[1];
  const char* const digits = at + 1 + (sign == '-' || sign == '+');
  const char* const stop = skip_digits(digits, end);
  if (stop == digits) return 0;
  std::int64_t size = kHugeExponent;  // which from_chars leaves alone if the digits overflow
  std::from_chars(digits, stop, size);
  at = stop;
  return std::min(size, kHugeExponent) * (sign == '-' ? -1 : 1);
}

// from_chars takes no plus sign.
std::string_view without_plus(std::string_view cell) {
  return cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell;
}

std::optional<double> to_numeral(std::string_view cell, char decimal) {
  cell = without_plus(cell);
  std::string pointed;
  if (decimal != '.' && cell.find(decimal) != cell.npos) {
    pointed = cell;
    std::ranges::replace(pointed, decimal, '.');
    cell = pointed;
  }
  if (cell.empty() || !(is_digit(cell.back()) || cell.back() == '.')) return std::nullopt;
  const char* const end = cell.data() + cell.size();
  double value = 0;
  if (read_numeral(cell.data(), end, value) == end) return value;
  if (read_numeral_by_strtod(cell.data(), end, value) == end) return value;
  return std::nullopt;
}

}  // namespace

const char* read_numeral_by_strtod(const char* at, const char* end, double& value) {
  const char* const whole = at + (at != end && *at == '-');
  const char* const point = skip_digits(whole, end);
  const char* const fraction = point + (point != end && *point == '.');
  const char* stop = skip_digits(fraction, end);
  if (whole == point && fraction == stop) return nullptr;

  std::string numeral(at, point);
  numeral.append(fraction, stop).push_back('e');
  const std::int64_t n_decimals = stop - fraction;
  numeral += std::to_string(read_exponent(stop, end) - n_decimals);
  value = std::strtod(numeral.c_str(), nullptr);
  return stop;
}

std::optional<double> to_number(std::string_view cell, char decimal) {
  if (const auto numeral = to_numeral(cell, decimal)) return numeral;
  for (const auto& [word, value] : kWords) {
    if (equals_in_any_case(cell, word)) return value;
  }
  return std::nullopt;
}

std::optional<std::int64_t> to_integer(std::string_view cell, char decimal) {
  const std::string_view digits = without_plus(cell);
  const char* const end = digits.data() + digits.size();
  std::int64_t integer = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, integer);
  if (error == std::errc{} && stop == end) return integer;
  const auto number = to_numeral(cell, decimal);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= kFirstInexactInteger) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*number);
}

std::optional<std::int64_t> to_plain_integer(std::string_view cell) {
  if (cell.starts_with("-0") || (cell.starts_with('0') && cell.size() > 1)) return std::nullopt;
  const char* const end = cell.data() + cell.size();
  std::int64_t integer = 0;
  const auto [stop, error] = std::from_chars(cell.data(), end, integer);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return integer;
}

}  // namespace fastdhc
