// Runs the two builders under the sanitizers, on input large enough for threads to share.
#include <cstdio>
#include <random>

#include "build_verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

int main() {
  std::mt19937 generator(0);
  const auto draw_values = [&](offset_t size) {
    std::normal_distribution<double> normal;
    std::vector<double> values(size);
    for (double& value : values) value = normal(generator);
    return values;
  };

  constexpr offset_t kEntries = 70'000;
  const std::vector<double> weights = draw_values(kEntries);
  for (const index_t n_nodes : {200, 200'000}) {
    std::vector<index_t> rows(kEntries), cols(kEntries);
    for (index_t& row : rows) row = static_cast<index_t>(generator() % n_nodes);
    for (index_t& col : cols) col = static_cast<index_t>(generator() % n_nodes);
    verify_compress({n_nodes, rows, cols, weights.data(), true, Merge::sum}, 3);
    verify_compress({n_nodes, rows, cols, nullptr, false, Merge::largest}, 3);
  }
  verify_compress({0, {}, {}, nullptr, true, Merge::largest}, 3);

  for (const auto& [n_graphs, n] : {std::pair{1, 370}, {30, 67}, {2, 0}}) {
    const std::vector<double> cells = draw_values(n_graphs * n * n);
    verify_selection(cells, n_graphs, n, {{0, n, 3 * n}, 0, Merge::mean, 0, true, false, true}, 3);
    verify_selection(std::vector<float>(cells.begin(), cells.end()), n_graphs, n,
                     {{}, 2, Merge::largest, 0, false, true, false}, 3);
  }
  std::puts("compress and select_edges agree with their definitions.");
}
