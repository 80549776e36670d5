#include "parse/graph6.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "parse/chunks.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

constexpr offset_t kMaxNodes = std::numeric_limits<index_t>::max();
constexpr unsigned kLongerCount = 63;
constexpr std::string_view kHeaders[] = {">>graph6<<", ">>sparse6<<", ">>digraph6<<"};

// A character's first bit is its highest.
constexpr auto kFirstBitLowest = [] {
  std::array<std::uint64_t, 64> reversed{};
  for (int value = 1; value < 64; ++value)
    reversed[value] = reversed[value >> 1] >> 1 | (value & 1) << 5;
  return reversed;
}();

// Above 63 for a character that holds no bits.
unsigned six_bits(char c) { return static_cast<std::uint8_t>(c - 63); }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// In digraph6, an arc from `row` to `column`. Otherwise row > column.
struct Edge {
  index_t row, column;

  auto operator<=>(const Edge&) const = default;
};

// The graphs of one chunk, with nodes counted from its first.
struct Decoded {
  std::vector<offset_t> graph_ends;
  std::vector<Edge> edges;
  offset_t n_nodes = 0, self_loops = 0, repeated_edges = 0;
  const char* fault = nullptr;

  void add(offset_t row, offset_t column) {
    if (row == column) {
      ++self_loops;
    } else {
      edges.push_back(
          {static_cast<index_t>(n_nodes + row), static_cast<index_t>(n_nodes + column)});
    }
  }
};

// Takes the number of nodes off the front: one, three or six characters, after none, one or two ~.
std::optional<offset_t> take_node_count(std::string_view& data) {
  std::size_t n_marks = 0;
  while (n_marks < 2 && n_marks < data.size() && six_bits(data[n_marks]) == kLongerCount) ++n_marks;
  const std::size_t n_digits = n_marks == 0 ? 1 : 3 * n_marks;
  if (data.size() < n_marks + n_digits) return std::nullopt;
  offset_t count = 0;
  for (const char c : data.substr(n_marks, n_digits)) count = count << 6 | six_bits(c);
  data.remove_prefix(n_marks + n_digits);
  return count;
}

// Calls visit(position) for the set bits among the first n_bits, if `data` is just long enough.
template <class Visit>
bool for_each_bit(std::string_view data, offset_t n_bits, const Visit& visit) {
  constexpr offset_t kStep = 10;  // characters that fill a word
  if (std::ssize(data) != (n_bits + 5) / 6) return false;
  for (offset_t first = 0; first < std::ssize(data); first += kStep) {
    std::uint64_t word = 0;
    const offset_t count = std::min(kStep, std::ssize(data) - first);
    for (offset_t i = 0; i < count; ++i)
      word |= kFirstBitLowest[six_bits(data[first + i])] << 6 * i;
    for (; word != 0; word &= word - 1) {
      const offset_t position = 6 * first + std::countr_zero(word);
      if (position < n_bits) visit(position);
    }
  }
  return true;
}

// The lower triangle, row by row. Row r starts at bit r (r - 1) / 2, which a square root inverts.
bool add_triangle(std::string_view data, offset_t n, Decoded& out) {
  return for_each_bit(data, n * (n - 1) / 2, [&](offset_t position) {
    const auto row = static_cast<offset_t>(0.5 + std::sqrt(0.25 + 2.0 * position));
    out.add(row, position - row * (row - 1) / 2);
  });
}

bool add_square(std::string_view data, offset_t n, Decoded& out) {
  return for_each_bit(data, n * n, [&](offset_t position) { out.add(position / n, position % n); });
}

// Steps of a bit and a node. The bit moves on by a row. A node past the row is the new row, and any
// other is its neighbour.
void add_steps(std::string_view data, offset_t n, Decoded& out) {
  const int width = n > 1 ? std::bit_width(static_cast<std::uint64_t>(n - 1)) : 0;
  const offset_t n_before = std::ssize(out.edges);
  std::uint64_t bits = 0;
  int n_bits = 0;
  offset_t row = 0;
  for (const char c : data) {
    bits = bits << 6 | six_bits(c);
    for (n_bits += 6; n_bits > width; n_bits -= width + 1) {
      row += bits >> (n_bits - 1) & 1;
      const offset_t node = bits >> (n_bits - 1 - width) & ((std::uint64_t{1} << width) - 1);
      if (node > row) {
        row = node;
      } else if (row < n) {
        out.add(row, node);
      }
    }
  }
  const auto own = out.edges.begin() + n_before;
  if (!std::is_sorted(own, out.edges.end())) std::sort(own, out.edges.end());
  const auto repeats = std::unique(own, out.edges.end());
  out.repeated_edges += out.edges.end() - repeats;
  out.edges.erase(repeats, out.edges.end());
}

// Takes one graph off the front of `text`, if a whole one is there.
bool take_graph(std::string_view& text, bool directed, Decoded& out) {
  const bool is_sparse = text.starts_with(':');
  if (text.starts_with('&') != directed) return false;
  text.remove_prefix(is_sparse || directed);
  std::size_t size = 0;
  while (size < text.size() && six_bits(text[size]) < 64) ++size;
  std::string_view data = text.substr(0, size);
  text.remove_prefix(size);
  const std::optional<offset_t> n = take_node_count(data);
  if (!n || *n > kMaxNodes || !(text.empty() || is_space(text.front()))) return false;
  if (is_sparse) {
    add_steps(data, *n, out);
  } else if (!(directed ? add_square(data, *n, out) : add_triangle(data, *n, out))) {
    return false;
  }
  out.graph_ends.push_back(out.n_nodes += *n);
  return true;
}

Decoded decode_chunk(std::string_view text, bool directed) {
  Decoded out;
  out.edges.reserve(text.size());
  while (!text.empty()) {
    const auto starts_text = [&](std::string_view header) { return text.starts_with(header); };
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (text.front() == '>' && std::ranges::any_of(kHeaders, starts_text)) {
      text.remove_prefix(text.find("<<") + 2);
    } else if (const char* const start = text.data(); !take_graph(text, directed, out)) {
      out.fault = start;
      break;
    }
  }
  return out;
}

// Writes the rows of a chunk's nodes. `ends[v]` becomes the end of node v's row.
void fill_rows(const Decoded& chunk, bool directed, index_t first_node, offset_t first_entry,
               offset_t* ends, index_t* indices) {
  std::fill_n(ends, chunk.n_nodes, 0);
  for (const auto [row, column] : chunk.edges) {
    FASTDHC_ASSERT(row < chunk.n_nodes && column >= 0 && column < chunk.n_nodes);
    ++ends[row];
    ends[column] += !directed;
  }
  std::exclusive_scan(ends, ends + chunk.n_nodes, ends, first_entry);
  for (const auto [row, column] : chunk.edges) {
    indices[ends[row]++] = first_node + column;
    if (!directed) indices[ends[column]++] = first_node + row;
  }
}

}  // namespace

DecodedGraphs decode_graph6(std::string_view text, bool directed, const Admit& admit,
                            const Settings& settings) {
  const offset_t size = std::min<offset_t>(chunk_bytes(settings), 1 << 15);  // its rows fit a cache
  ThreadPool pool(threads_for(text, size, settings), settings.poll);
  const std::vector<Chunk> chunks = cut_into_chunks(text, size, 1, pool);
  std::vector<Decoded> decoded(chunks.size());
  pool.run(std::ssize(chunks),
           [&](offset_t i, int) { decoded[i] = decode_chunk(chunks[i].text, directed); });

  DecodedGraphs graphs;
  std::vector<offset_t> first_nodes{0}, first_edges{0};
  for (const Decoded& chunk : decoded) {
    for (const offset_t end : chunk.graph_ends) {
      graphs.graph_offsets.push_back(first_nodes.back() + end);
    }
    if (chunk.fault) {
      DecodedGraphs none;
      none.fault = {std::ssize(graphs.graph_offsets) - 1, chunk.fault - text.data()};
      *none.indptr.reserve(1) = 0;
      return none;
    }
    first_nodes.push_back(first_nodes.back() + chunk.n_nodes);
    first_edges.push_back(first_edges.back() + std::ssize(chunk.edges));
    graphs.self_loops += chunk.self_loops;
    graphs.repeated_edges += chunk.repeated_edges;
  }
  admit(first_nodes.back(), first_edges.back());
  if (first_nodes.back() > kMaxNodes) throw std::length_error("the graphs have too many nodes");

  const int entries_an_edge = directed ? 1 : 2;
  *graphs.indptr.reserve(first_nodes.back() + 1) = 0;
  graphs.indices.reserve(entries_an_edge * first_edges.back());
  pool.run(std::ssize(chunks), [&](offset_t i, int) {
    fill_rows(decoded[i], directed, static_cast<index_t>(first_nodes[i]),
              entries_an_edge * first_edges[i], graphs.indptr.data() + first_nodes[i] + 1,
              graphs.indices.data());
  });
  return graphs;
}

}  // namespace fastdhc
