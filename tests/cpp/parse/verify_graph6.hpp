// Holds decode_graph6 to a plain reference, which spells out the bits and gathers a set of pairs.
#pragma once

#include <optional>
#include <set>
#include <sstream>
#include <string>

#include "parse/graph6.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

struct PlainGraphs {
  std::vector<offset_t> offsets{0};
  std::set<std::pair<offset_t, offset_t>> entries;
  offset_t n_listed = 0;
};

inline bool add_plainly(std::string word, bool directed, PlainGraphs& graphs) {
  const char kind = word[0];
  if ((kind == '&') != directed) return false;
  if (kind == '&' || kind == ':') word.erase(0, 1);
  const std::size_t n_marks = word.starts_with("~~") ? 2 : word.starts_with("~");
  std::vector<bool> bits;
  for (const char c : word.substr(n_marks)) {
    if (c < '?' || c > '~') return false;
    for (int bit = 5; bit >= 0; --bit) bits.push_back((c - '?') >> bit & 1);
  }
  offset_t at = 0;
  const auto take = [&](int n_bits) {
    offset_t value = 0;
    while (n_bits-- > 0) value = 2 * value + bits[at++];
    return value;
  };
  const int n_count_bits = n_marks == 0 ? 6 : 18 * n_marks;
  if (std::ssize(bits) < n_count_bits) return false;
  const offset_t n = take(n_count_bits), first = graphs.offsets.back();
  if (n >= offset_t{1} << 31) return false;
  const auto add = [&](offset_t a, offset_t b) {
    ++graphs.n_listed;
    if (a != b) graphs.entries.emplace(first + a, first + b);
    if (a != b && !directed) graphs.entries.emplace(first + b, first + a);
  };
  if (kind == ':') {
    int width = 0;
    while (offset_t{1} << width < n) ++width;
    for (offset_t v = 0; at + width < std::ssize(bits);) {
      v += take(1);
      const offset_t x = take(width);
      if (x <= v && v < n) add(v, x);
      v = std::max(v, x);
    }
  } else {
    const offset_t n_padding = std::ssize(bits) - at - (directed ? n * n : n * (n - 1) / 2);
    if (n_padding < 0 || n_padding > 5) return false;
    for (offset_t a = 0; a < n; ++a) {
      for (offset_t b = 0; b < (directed ? n : a); ++b) {
        if (take(1)) add(a, b);
      }
    }
  }
  graphs.offsets.push_back(first + n);
  return true;
}

inline void verify_graph6(std::string_view text, bool directed, const std::vector<Settings>& all) {
  struct TooLarge {};
  PlainGraphs expected;
  bool is_whole = true;
  std::istringstream words{std::string(text)};
  for (std::string word; is_whole && words >> word;) {
    while (word.starts_with(">>graph6<<") || word.starts_with(">>sparse6<<") ||
           word.starts_with(">>digraph6<<")) {
      word.erase(0, word.find("<<") + 2);
    }
    is_whole = word.empty() || add_plainly(word, directed, expected);
  }
  const auto admit = [&](offset_t n_nodes, offset_t) {
    require(is_whole && n_nodes == expected.offsets.back(), "number of nodes");
    if (n_nodes > 100'000) throw TooLarge{};
  };
  for (const Settings& settings : all) {
    DecodedGraphs graphs;
    try {
      graphs = decode_graph6(text, directed, admit, settings);
    } catch (const TooLarge&) {
      continue;
    }
    require(graphs.fault.has_value() != is_whole, "fault");
    if (graphs.fault) {
      require(graphs.fault->graph == std::ssize(expected.offsets) - 1, "graph at fault");
      continue;
    }
    require(graphs.graph_offsets == expected.offsets, "offsets");
    require(graphs.indptr[expected.offsets.back()] == std::ssize(expected.entries), "entries");
    offset_t at = 0;
    for (const auto& [row, column] : expected.entries) {
      require(graphs.indptr[row] <= at && at < graphs.indptr[row + 1], "row");
      require(graphs.indices[at++] == column, "neighbour");
    }
    const offset_t n_left_out = expected.n_listed - at / (directed ? 1 : 2);
    require(graphs.self_loops + graphs.repeated_edges == n_left_out, "loops and repeats");
  }
}

}  // namespace fastdhc::testing
