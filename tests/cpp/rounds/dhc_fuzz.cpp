// libFuzzer's entry: bytes describe graphs, and perhaps damage to their arrays.
#include <fuzzer/FuzzedDataProvider.h>

#include "verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider bytes(data, size);
  const auto up_to = [&](index_t highest) { return bytes.ConsumeIntegralInRange(0, highest); };
  const index_t n_faults = std::max(up_to(7) - 4, 0);

  Arrays arrays;
  for (index_t n_graphs = up_to(3); n_graphs > 0; --n_graphs) {
    const index_t n_nodes = up_to(9 << up_to(6));
    Edges edges;
    // Each step joins a node to a stretch of others, so that few bytes can make a dense graph.
    for (index_t n_steps = n_nodes ? up_to(255) : 0; n_steps > 0; --n_steps) {
      const index_t u = up_to(n_nodes - 1), first = up_to(n_nodes - 1),
                    last = first + up_to((1 << up_to(7)) - 1);
      for (index_t v = first; v <= last; ++v) edges.emplace_back(u, v % n_nodes);
    }
    arrays.add_graph(n_nodes, edges);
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

  verify(arrays, all_settings(2));
  return 0;
}
