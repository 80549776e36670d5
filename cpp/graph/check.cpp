#include "graph/check.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

#include "graph/schedule.hpp"
#include "runtime/isa.hpp"

namespace fastdhc {
namespace {

struct alignas(kCacheLine) Findings {
  Flaw flaw = Flaw::none;
  std::uint64_t fingerprint = 0;
};

FASTDHC_INLINE inline std::uint64_t scrambled(std::uint64_t x) {
  x *= 0x9E3779B97F4A7C15u;
  return (x ^ x >> 32) * 0xD6E8FEB86659FD93u;
}

// The same for both directions of an edge, and otherwise as good as random.
FASTDHC_INLINE inline std::uint64_t edge_hash(std::uint32_t u, std::uint32_t v) {
  return scrambled(std::uint64_t{std::min(u, v)} << 32 | std::max(u, v));
}

void check_rows(const Graph& graph, const double* weights, index_t begin, index_t end,
                Findings& findings) {
  const auto first = static_cast<std::uint32_t>(graph.first_node);
  std::uint32_t largest = 0;
  std::uint64_t fingerprint = 0;
  bool untidy = false;
  for (index_t row = begin; row < end; ++row) {
    const auto v = first + static_cast<std::uint32_t>(row);
    offset_t previous = -1;
    for (const index_t& entry : graph.row(row)) {
      const auto u = static_cast<std::uint32_t>(entry);
      largest = std::max(largest, u - first);
      untidy |= (u <= previous) | (u == v);
      previous = u;
      std::uint64_t hash = edge_hash(u, v);
      if (weights)
        hash = scrambled(hash ^ hash >> 32 ^
                         scrambled(std::bit_cast<std::uint64_t>(weights[&entry - graph.indices])));
      fingerprint ^= hash;
    }
  }
  const bool stray = begin < end && largest >= static_cast<std::uint32_t>(graph.n_nodes);
  findings.flaw = std::max(
      {findings.flaw, stray ? Flaw::stray_index : Flaw::none, untidy ? Flaw::untidy : Flaw::none});
  findings.fingerprint ^= fingerprint;
}

}  // namespace

Flaw check_csr(const Batch& batch, const Settings& settings, const double* weights) {
  if (batch.indptr.front() != 0 || batch.indptr.back() != std::ssize(batch.indices) ||
      !std::is_sorted(batch.indptr.begin(), batch.indptr.end())) {
    return Flaw::stray_offset;
  }
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size());
  std::vector<Findings> by_worker(pool.size());
  struct NoWorkspace {};
  for_each_run<NoWorkspace>(runs, pool, [&](offset_t run, NoWorkspace&, Splitter& splitter) {
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) {
      const Graph graph = batch[g];
      splitter.for_ranges(graph.n_nodes, graph.size(), [&](index_t begin, index_t end, int slot) {
        check_rows(graph, weights, begin, end, by_worker[splitter.worker() + slot]);
      });
    }
  });
  Findings all;
  for (const Findings& findings : by_worker) {
    all.flaw = std::max(all.flaw, findings.flaw);
    all.fingerprint ^= findings.fingerprint;
  }
  return std::max(all.flaw, all.fingerprint == 0 ? Flaw::none : Flaw::asymmetric);
}

}  // namespace fastdhc
