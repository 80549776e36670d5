// Holds refining and counting to their plain definitions. Aborts on a fault.
#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "features/count.hpp"
#include "features/quotient.hpp"
#include "features/rings.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

using Edges = std::vector<std::pair<index_t, index_t>>;

struct Graphs {
  void add(index_t n_nodes, const Edges& edges) {
    const auto first = static_cast<index_t>(graph_offsets.back());
    std::vector<std::set<index_t>> rows(n_nodes);
    for (const auto& [u, v] : edges) {
      if (u == v) continue;
      rows[u].insert(first + v);
      rows[v].insert(first + u);
    }
    for (const auto& row : rows) {
      indices.insert(indices.end(), row.begin(), row.end());
      indptr.push_back(std::ssize(indices));
    }
    graph_offsets.push_back(first + n_nodes);
  }

  std::vector<offset_t> indptr{0}, graph_offsets{0};
  std::vector<index_t> indices;
};

inline std::span<const index_t> neighbours(const Batch& batch, offset_t v) {
  return batch.indices.subspan(batch.indptr[v], batch.indptr[v + 1] - batch.indptr[v]);
}

// An edge lies on a cycle if a search from one end finds the other without it.
inline bool lies_on_a_cycle(const Batch& batch, index_t from, index_t to) {
  std::set<index_t> seen{from};
  std::vector<index_t> queue{from};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (const index_t u : neighbours(batch, queue[at])) {
      if (u == to && at > 0) return true;
      if (u != to && seen.insert(u).second) queue.push_back(u);
    }
  }
  return false;
}

// A search from each edge is slow, so a large batch is sampled.
inline void verify_rings(const Batch& batch, const Settings& settings) {
  std::vector<index_t> found(batch.n_nodes());
  ring_degrees(batch, settings, found.data());
  for (index_t v = 0; v < batch.n_nodes(); v += 1 + static_cast<index_t>(batch.n_nodes() / 100)) {
    index_t expected = 0;
    for (const index_t u : neighbours(batch, v)) expected += lies_on_a_cycle(batch, v, u);
    require(found[v] == expected, "number of ring edges");
  }
}

// In each round, colours and sorted lists of the former colours must match one to one.
inline std::vector<colour_t> verify_colours(const Batch& batch, const Settings& settings,
                                            const std::vector<colour_t>& seeds, index_t n_rounds) {
  std::vector<colour_t> colours(seeds.size() * (n_rounds + 1));
  refine(batch, settings, seeds, n_rounds, colours.data());
  for (offset_t row = 0; row < std::ssize(colours); row += batch.n_nodes()) {
    std::map<std::vector<colour_t>, colour_t> colour_of;
    std::set<colour_t> distinct;
    const offset_t before = row - std::ssize(seeds);
    for (offset_t v = 0; v < batch.n_nodes(); ++v) {
      std::vector<colour_t> list{before < 0 ? seeds[row + v] : colours[before + v]};
      if (before >= 0) {
        for (const index_t u : neighbours(batch, v)) list.push_back(colours[before + u]);
      }
      std::sort(list.begin() + 1, list.end());
      require(colour_of.emplace(list, colours[row + v]).first->second == colours[row + v],
              "colour");
      distinct.insert(colours[row + v]);
    }
    require(distinct.size() == colour_of.size(), "number of colours");
  }
  return colours;
}

inline void verify_counts(const Batch& batch, const Settings& settings, const Typing& typing,
                          offset_t min_graphs) {
  std::vector<std::map<type_t, offset_t>> rows(batch.n_graphs());
  std::map<type_t, offset_t> n_graphs, witnesses;
  for (offset_t g = 0; g < batch.n_graphs(); ++g) {
    for (offset_t v = batch.graph_offsets[g]; v < batch.graph_offsets[g + 1]; ++v) {
      for (const View view : typing.node_views) ++rows[g][typing.node_type(view, v)];
      for (const View view : typing.edge_views) {
        for (const index_t u : neighbours(batch, v)) {
          if (u > v) ++rows[g][typing.edge_type(view, v, u)];
        }
      }
      for (offset_t row = 0; row < std::ssize(typing.colour_prefixes); ++row) {
        ++rows[g][typing.colour_type(row, v)];
        witnesses.emplace(typing.colour_type(row, v), v);
      }
    }
    for (const auto& [type, count] : rows[g]) ++n_graphs[type];
  }
  std::erase_if(n_graphs, [&](const auto& entry) { return entry.second < min_graphs; });

  const Census census = take_census(batch, settings, typing, min_graphs);
  require(census.types.size() == n_graphs.size(), "number of types");
  std::size_t at = 0;
  for (const auto& [type, count] : n_graphs) {
    require(census.types[at] == type && census.n_graphs[at] == count, "census");
    require(census.witnesses[at++] == witnesses.emplace(type, -1).first->second, "witness");
  }

  const Counts counts = count_types(batch, settings, typing, census.types);
  offset_t cell = 0;
  for (offset_t g = 0; g < batch.n_graphs(); ++g) {
    std::erase_if(rows[g], [&](const auto& entry) { return !n_graphs.contains(entry.first); });
    require(counts.indptr[g + 1] == cell + std::ssize(rows[g]), "length of a row");
    for (const auto& [type, count] : rows[g]) {
      require(census.types[counts.columns[cell]] == type && counts.counts[cell] == count, "count");
      ++cell;
    }
  }
}

inline void verify_quotient(const Batch& batch, std::span<const colour_t> colours) {
  const Quotient found = quotient_by(batch, colours);
  std::map<colour_t, index_t> class_of;
  Quotient expected{{}, {}, {}, {0}, {}};
  for (index_t v = 0; v < batch.n_nodes(); ++v) {
    const auto [entry, is_new] = class_of.emplace(colours[v], std::ssize(class_of));
    if (is_new) {
      expected.first_nodes.push_back(v);
      expected.sizes.push_back(0);
      for (const index_t u : neighbours(batch, v)) expected.neighbours.push_back(u);
      expected.offsets.push_back(std::ssize(expected.neighbours));
    }
    expected.class_of.push_back(entry->second);
    ++expected.sizes[entry->second];
  }
  require(found == expected, "quotient");
}

// `draw(highest)` gives the labels and the values.
template <class Draw>
void verify(const Graphs& graphs, int n_threads, offset_t min_graphs, const Draw& draw) {
  const Batch batch{graphs.indptr, graphs.indices, graphs.graph_offsets};
  const Settings settings = all_settings(n_threads).front();
  std::vector<index_t> labels(batch.n_nodes()), values(Typing::kValues * batch.n_nodes());
  for (index_t& label : labels) label = draw((1 << Typing::kLabelBits) - 1);
  for (index_t& value : values) value = draw((1 << Typing::kValueBits) - 1);
  std::vector<colour_t> seeds(labels.begin(), labels.end());
  seeds.resize(2 * labels.size());

  verify_rings(batch, settings);
  const std::vector<colour_t> colours = verify_colours(batch, settings, seeds, 1);
  verify_quotient(batch, std::span(colours).last(labels.size()));
  const auto prefix = [](type_t number) { return number << (64 - Typing::kPrefixBits); };
  const std::vector<type_t> prefixes{prefix(16), prefix(17), prefix(18), prefix(63)};
  const Typing typing{labels,
                      values,
                      {{prefix(0), 0}, {prefix(1), 0b1000001}},
                      {{prefix(2), 0b110}, {prefix(3), 0b1000011}},
                      colours,
                      prefixes};
  verify_counts(batch, settings, typing, min_graphs);
}

}  // namespace fastdhc::testing
