// Any bytes are a file of graph6, or if they start so, of digraph6.
#include "verify_graph6.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fastdhc;
  if (size > 300) return -1;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::vector<Settings> all = testing::all_settings(1);
  testing::verify_graph6(text, text.starts_with('&'), {all.front(), all.back()});
  return 0;
}
