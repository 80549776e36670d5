// Runs the rounds without Python, for the sanitizers: on sizes around each switch, and on graphs
// large enough for threads to share.
#include <cstdio>
#include <random>

#include "verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

namespace {

std::mt19937 generator(0);

// Low ids become hubs, so that there are many rounds. Weights have ties, and differ widely.
void add_uneven_graph(Example& example, index_t n_nodes, index_t arcs_a_node) {
  std::vector<Arc> arcs(n_nodes * arcs_a_node);
  for (Arc& arc : arcs) {
    const auto plain = static_cast<index_t>(generator() % n_nodes);
    const auto hub = static_cast<index_t>(generator() % (generator() % n_nodes + 1));
    const auto weight = static_cast<offset_t>(1 + generator() % (2 << generator() % 10));
    arc = generator() % 2 ? Arc{plain, hub, weight} : Arc{hub, plain, weight};
  }
  example.add_graph(n_nodes, arcs);
}

// Arcs join near ids, as on a map.
void add_low_degree_graph(Example& example, index_t n_nodes) {
  std::vector<Arc> arcs(2 * n_nodes);
  for (Arc& arc : arcs) {
    const auto tail = static_cast<index_t>(generator() % n_nodes);
    arc = {tail, static_cast<index_t>((tail + n_nodes - 9 + generator() % 19) % n_nodes), 1};
  }
  example.add_graph(n_nodes, arcs);
}

// Two levels lose nodes for several rounds, in waves that are wide enough for threads.
void add_short_grids(Example& example, index_t n_grids, index_t side) {
  std::vector<Arc> arcs;
  for (index_t v = 0; v < n_grids * side * side; ++v) {
    if (v % side > 0) arcs.push_back({v, v - 1, 1});
    if (v / side % side > 0) arcs.push_back({v, v - side, 1});
  }
  example.add_graph(n_grids * side * side, arcs);
}

// In round 1, eight degrees fall from 12 to 8, and a long path loses only its ends.
void add_high_degrees_and_path(Example& example) {
  std::vector<Arc> arcs;
  for (index_t pair = 0; pair < 8 * 12; ++pair) arcs.push_back({pair / 12, 8 + pair % 12, 1});
  for (index_t v = 21; v < 600; ++v) arcs.push_back({v - 1, v, 1});
  example.add_graph(600, arcs);
}

void verify_sizes(Mode mode, bool weighted) {
  Example small(mode, weighted), large(mode, weighted);
  small.verify(all_settings(1));
  for (const index_t n_nodes : {0, 1, 2, 63, 64, 65, 128, 129, 256, 257, 512, 513}) {
    for (const index_t arcs_a_node : {0, 1, 4, 40}) {
      if (n_nodes < 256 || arcs_a_node < 40 || !weighted)
        add_uneven_graph(small, n_nodes, arcs_a_node);
    }
  }
  small.verify(all_settings(3));
  add_uneven_graph(large, 20, 2);
  add_uneven_graph(large, 8000, 9);
  if (!weighted) {
    add_uneven_graph(large, 900, 90);
    Example small_h(mode, false), rows_and_matrix(mode, false);
    add_low_degree_graph(small_h, 600);
    add_low_degree_graph(small_h, 20000);
    if (mode == Mode::undirected) add_short_grids(small_h, 30, 24);
    add_high_degrees_and_path(small_h);
    small_h.verify({all_settings(3).front()});
    add_uneven_graph(rows_and_matrix, 3000, 16);
    add_uneven_graph(rows_and_matrix, 2000, 6);
    rows_and_matrix.verify({all_settings(3).front()});
  }
  std::vector<Settings> settings = all_settings(3);
  if (weighted || mode != Mode::undirected) settings.resize(1);  // the others differ little here
  large.verify(settings);
}

void verify_cancellation(bool weighted) {
  constexpr index_t kLength = 1 << 20;
  std::vector<offset_t> indptr{0};
  std::vector<index_t> indices;
  for (index_t v = 0; v < kLength; ++v) {
    if (v + 1 < kLength) indices.push_back(v + 1);
    indptr.push_back(std::ssize(indices));
  }
  const std::vector<offset_t> graph_offsets{0, kLength};
  const std::vector<double> weights(indices.size(), 0.5);
  const Network path{
      {indptr, indices, graph_offsets}, Mode::all, weighted ? weights.data() : nullptr};
  const auto embed = weighted ? weighted_entropies : dhc_entropies;
  struct Cancelled {};
  const Settings settings{3, Isa::portable, [](offset_t, offset_t) { throw Cancelled{}; }};
  try {
    for (double last_round;;) {  // until a call lasts long enough to poll
      embed(path, settings, [&](offset_t) { return Embedding{&last_round, 1}; });
      require(last_round == 0, "entropy of a path");
    }
  } catch (const Cancelled&) {
  }
}

}  // namespace

int main() {
  for (const bool weighted : {false, true}) {
    for (const Mode mode : {Mode::undirected, Mode::in, Mode::out, Mode::all}) {
      verify_sizes(mode, weighted);
    }
    verify_cancellation(weighted);
  }
  std::puts("The rounds agree with the definition.");
}
