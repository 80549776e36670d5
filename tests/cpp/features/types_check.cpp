// Runs refining and counting without Python, for the sanitizers: on empty graphs, on enough small
// ones for threads to share, and on one with more kinds of edges than are remembered.
#include <cstdio>
#include <random>

#include "verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

namespace {

std::mt19937 generator(0);

index_t up_to(index_t highest) { return static_cast<index_t>(generator() % (highest + 1)); }

void add_random_graph(Graphs& graphs, index_t n_nodes, index_t n_edges) {
  Edges edges(n_nodes > 0 ? n_edges : 0);
  for (auto& edge : edges) edge = {up_to(n_nodes - 1), up_to(n_nodes - 1)};
  graphs.add(n_nodes, edges);
}

}  // namespace

int main() {
  const auto extremes = [](index_t highest) { return highest * up_to(1); };
  Graphs empty, small, large;
  verify(empty, 1, 0, extremes);
  empty.add(0, {});
  verify(empty, 1, 0, extremes);
  for (int graph = 0; graph < 2700; ++graph) add_random_graph(small, up_to(24), up_to(36));
  verify(small, 3, 5, extremes);
  add_random_graph(large, 380, 200000);
  add_random_graph(large, 30, 40);
  verify(large, 2, 2, up_to);
  std::puts("Refining and counting agree with their definitions.");
}
