// libFuzzer's entry: a SMILES on each line. A byte with its high bit set stands for a whole token,
// which brings the fuzzer to valid molecules sooner.
#include <cstdint>

#include "smiles_verify.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<std::string> kTokens{
      "[H]",  "([H])", "[2H]", "[H+]", "[nH]", "[n+]",     "[O-]", "[Fe+2]", "[C@@H]", "[se]", "Cl",
      "(=O)", "(C)",   "(#N)", "->",   "<-",   "c1ccccc1", "%10",  "%(999)", "[SH9]",  "\xff"};
  if (size > 128) return -1;  // longer inputs are slow, and reach nothing new
  std::vector<std::string> strings(1);
  for (const std::uint8_t byte : std::span(data, size)) {
    if (byte == '\n') {
      strings.emplace_back();
    } else if (byte >= 0x80) {
      strings.back() += kTokens[byte % kTokens.size()];
    } else {
      strings.back() += static_cast<char>(byte);
    }
  }
  fastdhc::testing::verify(strings);
  return 0;
}
