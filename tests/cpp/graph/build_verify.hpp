// Holds the two builders to their plain definitions, written with a map and a full sort.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "graph/compress.hpp"
#include "graph/select.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

using Cells = std::map<std::pair<offset_t, offset_t>, double>;

template <class Value>
Value plain_merge(Merge merge, Value a, Value b) {
  if (merge == Merge::largest) return std::fmax(a, b);
  if (merge == Merge::mean) a /= 2, b /= 2;
  return std::isnan(a) ? b : std::isnan(b) ? a : a + b;
}

inline void require_cells(const Built& built, const Cells& cells, bool weighted) {
  require(built.indptr[0] == 0 && built.n_entries() == std::ssize(cells), "number of entries");
  offset_t entry = 0;
  for (const auto& [place, value] : cells) {
    const auto [row, col] = place;
    require(built.indptr[row] <= entry && entry < built.indptr[row + 1], "row");
    require(built.indices[entry] == col, "column");
    if (weighted) {
      const double weight = built.weights[entry];
      require(weight == value || (std::isnan(weight) && std::isnan(value)), "weight");
    }
    ++entry;
  }
  require(std::is_sorted(built.indptr.data(), built.indptr.data() + built.n_rows + 1), "indptr");
}

inline std::vector<Settings> each_isa(int n_threads) {
  std::vector<Settings> settings = all_settings(n_threads);
  std::erase_if(settings, [](const Settings& own) { return own.kernel != Kernel::automatic; });
  return settings;
}

inline void verify_compress(const EntryList& list, int n_threads) {
  Cells cells;
  offset_t n_loops = 0;
  const auto add = [&](offset_t row, offset_t col, double weight) {
    const auto [cell, is_new] = cells.insert({{row, col}, weight});
    if (!is_new) cell->second = plain_merge(list.repeats, cell->second, weight);
  };
  for (std::size_t i = 0; i < list.rows.size(); ++i) {
    const double weight = list.weights ? list.weights[i] : 1;
    if (list.rows[i] == list.cols[i]) {
      ++n_loops;
      continue;
    }
    add(list.rows[i], list.cols[i], weight);
    if (list.mirror) add(list.cols[i], list.rows[i], weight);
  }
  const Compressed result = compress(list, each_isa(n_threads).front());
  require(result.n_rows == list.n_nodes && result.n_loops == n_loops, "counts");
  require_cells(result, cells, list.weights != nullptr);
}

template <class Value>
void verify_selection(const std::vector<Value>& given, offset_t n_graphs, index_t n,
                      const Selection& selection, int n_threads) {
  const std::vector<Value> matrices = given;  // a copy has no spare capacity to hide a stray read
  Cells cells;
  std::vector<bool> has_missing(n_graphs);
  offset_t first = 0;
  for (offset_t graph = 0; graph < n_graphs; ++graph) {
    const auto cell = [&](index_t i, index_t j) {
      const Value value = matrices[(graph * n + i) * n + j];
      if (std::isnan(value)) has_missing[graph] = true;
      return selection.absolute ? std::abs(value) : value;
    };
    const auto for_each_pair = [&](const auto& visit) {
      for (index_t i = 0; i < n; ++i) {
        for (index_t j = selection.directed ? 0 : i + 1; j < n; ++j) {
          if (i == j) continue;
          const Value own = cell(i, j);
          visit(i, j, selection.directed ? own : plain_merge(selection.merge, own, cell(j, i)));
        }
      }
    };
    const auto add_result = [&](const auto& is_edge) {
      for_each_pair([&](index_t i, index_t j, Value value) {
        if (!is_edge(value)) return;
        cells[{first + i, first + j}] = value;
        if (!selection.directed) cells[{first + j, first + i}] = value;
      });
      first += n;
    };
    std::vector<Value> falling;
    for_each_pair([&](index_t, index_t, Value value) {
      if (value > 0) falling.push_back(value);
    });
    std::sort(falling.begin(), falling.end(), std::greater{});
    for (const offset_t rank : selection.ranks) {
      const offset_t n_kept = std::min<offset_t>(rank, std::ssize(falling));
      add_result([&](Value value) { return n_kept > 0 && value >= falling[n_kept - 1]; });
    }
    if (selection.ranks.empty()) add_result([&](Value value) { return value > selection.bar; });
  }
  const Stack<Value> stack{matrices.data(), n_graphs, n, offset_t{n} * n, n};
  for (const Settings& settings : each_isa(n_threads)) {
    const Selected result = select_edges(stack, selection, settings);
    require(result.n_rows == first, "number of rows");
    require_cells(result, cells, selection.weighted);
    for (offset_t graph = 0; graph < n_graphs; ++graph) {
      require(((result.traits[graph] & kMissing) != 0) == has_missing[graph], "trait");
    }
  }
}

}  // namespace fastdhc::testing
