// libFuzzer's entry: bytes describe graphs, and perhaps damage to their arrays.
#include <fuzzer/FuzzedDataProvider.h>

#include "csr_verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider bytes(data, size);
  const auto up_to = [&](index_t highest) { return bytes.ConsumeIntegralInRange(0, highest); };
  const index_t n_faults = up_to(3);

  CsrArrays arrays;
  for (index_t n_graphs = up_to(3); n_graphs > 0; --n_graphs) {
    const index_t n_nodes = up_to(70);
    arrays.add_graph(n_nodes, up_to(255), up_to);
  }

  const auto damage = [&]<class T>(std::vector<T>& array) {
    if (array.empty()) return;
    T& entry = array[up_to(static_cast<index_t>(array.size()) - 1)];
    entry ^= bytes.ConsumeBool() ? up_to(7) : bytes.ConsumeIntegral<T>();
  };
  for (index_t i = 0; i < n_faults; ++i) {
    if (bytes.ConsumeBool()) {
      damage(arrays.indptr);
    } else {
      damage(arrays.indices);
    }
  }
  verify_verdict(arrays, 2);
  return 0;
}
