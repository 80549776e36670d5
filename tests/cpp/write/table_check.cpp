// Tables of random bits, and the longest numbers, must fit their buffers and read back exactly.
#include <bit>
#include <limits>
#include <random>
#include <string>

#include "testing.hpp"
#include "write/numbers.hpp"
#include "write/table.hpp"

using namespace fastdhc;
using testing::require;

namespace {

constexpr offset_t kRows = 30'000, kSparseWidth = 7;
constexpr double kLongest = -2.2250738585072014e-308;

std::string formatted(std::span<const Cells> blocks, int n_threads) {
  std::string text;
  for (const Text& part : format_table(blocks, kRows, ',', testing::all_settings(n_threads)[0])) {
    text.append(part.bytes.data(), part.size);
  }
  return text;
}

// Reads a number, and steps over the byte after it.
double take_real(const char*& at) {
  char* end;
  const double value = std::strtod(at, &end);
  at = end + 1;
  return value;
}

}  // namespace

int main() {
  std::mt19937_64 random(0);
  std::vector<double> reals(2 * kRows);
  for (double& real : reals) {
    real = std::bit_cast<double>(random());
    if (!std::isfinite(real) || random() % 2) real = kLongest;
  }
  const std::vector<std::int64_t> lowest(kRows, std::numeric_limits<std::int64_t>::min());
  std::vector<offset_t> indptr(kRows + 1), offsets(kRows + 1);
  std::vector<index_t> indices(kRows);
  std::string names;
  for (offset_t row = 0; row < kRows; ++row) {
    indices[row] = static_cast<index_t>(random() % kSparseWidth);
    indptr[row + 1] = row + 1;
    names += std::string(row % 3, 'x') + '\0';
    offsets[row + 1] = std::ssize(names);
  }
  const Cells blocks[] = {TextCells{names, offsets}, DenseCells<double>{reals, 2},
                          SparseCells{indptr, indices, lowest, kSparseWidth},
                          DenseCells<std::int64_t>{lowest, 1}};
  const std::string text = formatted(blocks, 3);
  require(text == formatted(blocks, 1), "text on several threads");

  const char* at = text.c_str();
  for (offset_t row = 0; row < kRows; ++row) {
    at += row % 3 + 1;
    for (const double real : {reals[2 * row], reals[2 * row + 1]}) {
      require(take_real(at) == real, "real number");
      char digits[kNumberBytes];
      *write_digits_by_trial(digits, real) = '\0';
      require(std::strtod(digits, nullptr) == real, "real number by trial");
    }
    for (index_t column = 0; column < kSparseWidth; ++column) {
      require(take_real(at) == (column == indices[row] ? -0x1p63 : 0), "count");
    }
    require(take_real(at) == -0x1p63 && at[-1] == '\n', "end of a row");
  }
  require(*at == '\0', "end of the text");
}
