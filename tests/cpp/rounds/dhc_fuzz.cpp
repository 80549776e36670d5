// libFuzzer's entry: bytes describe graphs, their mode and their weights.
#include <fuzzer/FuzzedDataProvider.h>

#include <bit>
#include <stdexcept>

#include "verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

namespace {

// The definition is not exact for any doubles, but peeling must still agree with the last round.
void verify_any_weights(Network network, FuzzedDataProvider& bytes) {
  const Batch& batch = network.batch;
  const auto factor = std::bit_cast<double>(bytes.ConsumeIntegral<std::uint64_t>());
  const int spread = bytes.ConsumeIntegralInRange(1, 200);
  std::vector<double> weights(network.weights, network.weights + batch.indices.size());
  for (double& weight : weights)
    weight = std::ldexp(weight * factor, static_cast<int>(weight) % spread);
  network.weights = weights.data();
  const bool usable = std::all_of(weights.begin(), weights.end(), [](double weight) {
    return std::isfinite(weight) && !std::signbit(weight);
  });

  const offset_t last_round[] = {batch.n_nodes()};
  std::vector<double> last(batch.n_nodes()), cores(batch.n_nodes());
  for (const Settings& settings : all_settings(2)) {
    try {
      h_indices(network, settings, last_round, last.data());
      coreness(network, settings, cores.data());
      require(usable && last == cores, "last round");
    } catch (const std::domain_error&) {
      require(!usable, "refusal");
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider bytes(data, size);
  const auto up_to = [&](index_t highest) { return bytes.ConsumeIntegralInRange(0, highest); };
  const bool weighted = bytes.ConsumeBool();
  Example example(static_cast<Mode>(up_to(3)), weighted);
  for (index_t n_graphs = up_to(3); n_graphs > 0; --n_graphs) {
    const index_t n_nodes = up_to(9 << up_to(7));
    std::vector<Arc> arcs;
    // Each step joins a node to a stretch of others, so that few bytes can make a dense graph.
    for (index_t n_steps = n_nodes ? up_to(255) : 0; n_steps > 0; --n_steps) {
      const index_t u = up_to(n_nodes - 1), first = up_to(n_nodes - 1);
      const index_t last = first + up_to((1 << up_to(7)) - 1), heaviest = 1 + up_to(255);
      for (index_t v = first; v <= last; ++v)
        arcs.push_back({u, v % n_nodes, 1 + v * 37 % heaviest});
    }
    example.add_graph(n_nodes, arcs);
  }
  example.verify(all_settings(2));
  if (weighted)
    example.with_network([&](const Network& network) { verify_any_weights(network, bytes); });
  return 0;
}
