// libFuzzer's entry: bytes describe a list of entries, or matrices and a selection.
#include <fuzzer/FuzzedDataProvider.h>

#include <bit>
#include <cstdint>
#include <limits>

#include "build_verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

namespace {

// Small whole numbers, which tie, or any float at all.
template <class Value>
std::vector<Value> draw_values(FuzzedDataProvider& bytes, offset_t size) {
  std::vector<Value> pool(bytes.ConsumeIntegralInRange(1, 97));
  for (Value& value : pool) {
    value = bytes.ConsumeIntegralInRange(-2, 5);
    if (value == 5) value = std::bit_cast<float>(bytes.ConsumeIntegral<std::uint32_t>());
    if (std::isnan(value)) value = std::numeric_limits<Value>::quiet_NaN();
  }
  std::vector<Value> values(size);
  for (offset_t i = 0; i < size; ++i) values[i] = pool[i % pool.size()];
  return values;
}

void fuzz_compress(FuzzedDataProvider& bytes) {
  const index_t n_nodes = bytes.ConsumeIntegralInRange(1, 1 << bytes.ConsumeIntegralInRange(0, 17));
  const bool weighted = bytes.ConsumeBool(), mirror = bytes.ConsumeBool();
  const Merge repeats = bytes.PickValueInArray({Merge::largest, Merge::sum});
  std::vector<index_t> rows(bytes.ConsumeIntegralInRange(1, 200)), cols(rows.size());
  const std::vector<double> weights = draw_values<double>(bytes, std::ssize(rows));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = bytes.ConsumeIntegralInRange(0, n_nodes - 1);
    cols[i] = bytes.ConsumeIntegralInRange(0, n_nodes - 1);
  }
  verify_compress({n_nodes, rows, cols, weighted ? weights.data() : nullptr, mirror, repeats}, 2);
}

template <class Value>
void fuzz_selection(FuzzedDataProvider& bytes) {
  const index_t n_graphs = bytes.ConsumeIntegralInRange(0, 2);
  const index_t n = bytes.ConsumeIntegralInRange(0, 70);
  Selection selection{std::vector<offset_t>(bytes.ConsumeIntegralInRange(0, 2)),
                      bytes.ConsumeIntegralInRange(-4, 8) / 2.0,
                      bytes.PickValueInArray({Merge::largest, Merge::sum, Merge::mean}),
                      1e-5,
                      bytes.ConsumeBool(),
                      bytes.ConsumeBool(),
                      bytes.ConsumeBool()};
  for (offset_t& rank : selection.ranks) rank = bytes.ConsumeIntegralInRange(0, n * n);
  verify_selection(draw_values<Value>(bytes, n_graphs * n * n), n_graphs, n, selection, 2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider bytes(data, size);
  bytes.PickValueInArray({fuzz_compress, fuzz_selection<float>, fuzz_selection<double>})(bytes);
  return 0;
}
