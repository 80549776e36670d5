// Runs the kernels without Python, for the sanitizers: on sizes around each switch, and on graphs
// large enough for threads to share.
#include <cstdio>
#include <random>

#include "verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

namespace {

std::mt19937 generator(0);

// Low ids become hubs, so that there are many rounds.
void add_uneven_graph(Arrays& arrays, index_t n_nodes, index_t edges_a_node) {
  Edges edges(n_nodes * edges_a_node);
  for (auto& [u, v] : edges) {
    u = static_cast<index_t>(generator() % n_nodes);
    v = static_cast<index_t>(generator() % (generator() % n_nodes + 1));
  }
  arrays.add_graph(n_nodes, edges);
}

void verify_cancellation() {
  constexpr index_t kLength = 1 << 20;
  Edges path;
  for (index_t v = 1; v < kLength; ++v) path.emplace_back(v - 1, v);
  Arrays arrays;
  arrays.add_graph(kLength, path);
  struct Cancelled {};
  const Settings settings{3, Isa::portable, [](offset_t, offset_t) { throw Cancelled{}; }};
  try {
    for (double last_round;;) {  // until a call lasts long enough to poll
      dhc_entropies({arrays.indptr, arrays.indices, arrays.graph_offsets}, settings,
                    [&](offset_t) { return Embedding{&last_round, 1}; });
      require(last_round == 0, "entropy of a path");
    }
  } catch (const Cancelled&) {
  }
}

}  // namespace

int main() {
  Arrays small, large;
  for (const index_t n_nodes : {0, 1, 2, 63, 64, 65, 128, 129, 256, 257, 512, 513, 1025}) {
    for (const index_t edges_a_node : {0, 1, 4, 40}) add_uneven_graph(small, n_nodes, edges_a_node);
  }
  add_uneven_graph(large, 20, 2);
  add_uneven_graph(large, 12000, 5);
  add_uneven_graph(large, 900, 90);
  verify(Arrays{}, all_settings(1));
  verify(small, all_settings(3));
  verify(large, all_settings(3));
  large.indices[large.indices.size() / 2] = -1;
  verify(large, all_settings(3));
  verify_cancellation();
  std::puts("The kernels agree with the definition.");
}
