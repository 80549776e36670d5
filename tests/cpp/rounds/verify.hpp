// Holds the kernels to the plain definition, in each mode and with weights. Aborts on a fault.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "rounds/dhc.hpp"
#include "rounds/weighted.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

// Whole weights keep the definition's own arithmetic exact.
struct Arc {
  index_t tail, head;
  offset_t weight;
};

using Values = std::vector<offset_t>;

// Graphs as the kernels take them, beside what the definition makes of them.
class Example {
 public:
  Example(Mode mode, bool weighted) : mode_(mode), weighted_(weighted) {}

  void add_graph(index_t n_nodes, const std::vector<Arc>& arcs) {
    std::vector<std::map<index_t, offset_t>> rows(n_nodes);
    for (const Arc& arc : arcs) {
      if (arc.tail == arc.head) continue;
      rows[arc.tail][arc.head] = weighted_ ? arc.weight : 1;
      if (mode_ == Mode::undirected) rows[arc.head][arc.tail] = rows[arc.tail][arc.head];
    }
    const auto first = static_cast<index_t>(graph_offsets_.back());
    Sources sources(n_nodes);
    for (index_t v = 0; v < n_nodes; ++v) {
      for (const auto& [u, weight] : rows[v]) {
        indices_.push_back(first + u);
        weights_.push_back(static_cast<double>(weight));
        if (mode_ != Mode::in) sources[v].emplace_back(u, weight);
        if (mode_ == Mode::in || mode_ == Mode::all) sources[u].emplace_back(v, weight);
      }
      indptr_.push_back(std::ssize(indices_));
    }
    graph_offsets_.push_back(first + n_nodes);
    solutions_.push_back(solve(sources));
  }

  // Calls use(network). A copy has no spare capacity to hide a stray read.
  template <class Use>
  void with_network(const Use& use) const {
    const auto indptr = indptr_, graph_offsets = graph_offsets_;
    const auto indices = indices_;
    const auto weights = weights_;
    use(Network{{indptr, indices, graph_offsets}, mode_, weighted_ ? weights.data() : nullptr});
  }

  void verify(const std::vector<Settings>& all_settings) const {
    with_network([&](const Network& network) {
      for (const Settings& settings : all_settings) {
        if (!weighted_) {
          verify<index_t>(network, settings, dhc_entropies);
        } else if (settings.kernel != Kernel::sparse_wide) {
          verify<double>(network, settings, weighted_entropies);
        }
      }
    });
  }

 private:
  using Sources = std::vector<std::vector<std::pair<index_t, offset_t>>>;

  struct Solution {
    std::vector<Values> rounds;
    std::vector<double> entropies;
  };

  static Values next_round(const Sources& sources, const Values& values) {
    Values next;
    std::vector<std::pair<offset_t, offset_t>> around;
    for (const auto& row : sources) {
      around.clear();
      for (const auto& [u, weight] : row) around.emplace_back(values[u], weight);
      std::sort(around.begin(), around.end(), std::greater{});
      offset_t sum = 0, h = 0;
      for (const auto& [value, weight] : around) h = std::max(h, std::min(sum += weight, value));
      next.push_back(h);
    }
    return next;
  }

  static double entropy(const Values& values, offset_t n_entries, offset_t total) {
    if (total == 0) return 0;
    std::map<offset_t, double> sizes;
    for (const offset_t value : values) ++sizes[(2 * value * n_entries + total) / (2 * total)];
    double sum = 0;
    for (const auto& [_, size] : sizes) sum -= size * std::log2(size / std::ssize(values));
    return sum / std::ssize(values);
  }

  static Solution solve(const Sources& sources) {
    Values values;
    offset_t n_entries = 0, total = 0;
    for (const auto& row : sources) {
      values.push_back(0);
      for (const auto& [_, weight] : row) values.back() += weight;
      n_entries += std::ssize(row);
      total += values.back();
    }
    Solution solution;
    do {
      solution.rounds.push_back(values);
      solution.entropies.push_back(entropy(values, n_entries, total));
      values = next_round(sources, values);
    } while (values != solution.rounds.back());
    return solution;
  }

  template <class Value, class Embed>
  void verify(const Network& network, const Settings& settings, const Embed& embed) const {
    const Batch& batch = network.batch;
    offset_t width = 1;
    for (const Solution& one : solutions_)
      width = std::max<offset_t>(width, std::ssize(one.rounds));
    std::vector<offset_t> orders(width);
    std::iota(orders.begin(), orders.end(), 0);

    std::vector<double> entropies(batch.n_graphs() * width);
    std::vector<Value> rounds(width * batch.n_nodes()), cores(batch.n_nodes());
    embed(network, settings, [&](offset_t longest) {
      require(longest == width, "width");
      return Embedding{entropies.data(), width};
    });
    h_indices(network, settings, orders, rounds.data());
    coreness(network, settings, cores.data());

    for (offset_t g = 0; g < batch.n_graphs(); ++g) {
      const Solution& expected = solutions_[g];
      const auto holds = [&](const Values& values, const Value* row) {
        return std::equal(values.begin(), values.end(), row + batch[g].first_node);
      };
      require(holds(expected.rounds.back(), cores.data()), "coreness");
      for (const offset_t t : orders) {
        const offset_t own = std::min<offset_t>(t, std::ssize(expected.rounds) - 1);
        require(holds(expected.rounds[own], rounds.data() + t * batch.n_nodes()), "round");
        require(std::abs(entropies[g * width + t] - expected.entropies[own]) < 1e-12, "entropy");
      }
    }
  }

  Mode mode_;
  bool weighted_;
  std::vector<offset_t> indptr_{0}, graph_offsets_{0};
  std::vector<index_t> indices_;
  std::vector<double> weights_;
  std::vector<Solution> solutions_;
};

}  // namespace fastdhc::testing
