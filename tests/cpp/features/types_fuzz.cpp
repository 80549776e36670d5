// libFuzzer's entry: bytes describe graphs, and then their labels and values.
#include <fuzzer/FuzzedDataProvider.h>

#include "verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider bytes(data, size);
  const auto up_to = [&](index_t highest) { return bytes.ConsumeIntegralInRange(0, highest); };
  const index_t min_graphs = up_to(3);
  Graphs graphs;
  for (index_t n_graphs = up_to(4); n_graphs > 0; --n_graphs) {
    const index_t n_nodes = up_to(4 << up_to(4));
    Edges edges(n_nodes > 0 ? up_to(3 * n_nodes) : 0);
    for (auto& edge : edges) edge = {up_to(n_nodes - 1), up_to(n_nodes - 1)};
    graphs.add(n_nodes, edges);
  }
  verify(graphs, 1, min_graphs, up_to);
  return 0;
}
