// The loops over graphs and over rounds, which are the same with and without weights.
//
// A kernel that goes round by round has round(), advance(), entropy() and copy_values(out).
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "graph/schedule.hpp"
#include "rounds/network.hpp"
#include "runtime/contract.hpp"
#include "runtime/settings.hpp"

namespace fastdhc {

// Whether a graph's kernel can use several threads. If not, it had better run beside other graphs.
using CanSplit = std::function<bool(const Graph&)>;

inline std::vector<Run> plan_runs(const Batch& batch, int n_threads, const CanSplit& can_split) {
  std::vector<Run> runs = plan_runs(batch, n_threads);
  for (Run& run : runs)
    run.needs_all_threads = run.needs_all_threads && can_split(batch[run.begin]);
  return runs;
}

// Peeling shares only what it does first, which is worth it for a graph that outweighs all others.
inline CanSplit if_dominant(const Batch& batch) {
  return [total = batch.size_before(batch.n_graphs())](const Graph& graph) {
    return 4 * graph.size() > 3 * total;
  };
}

// Calls body(graph, workspace, splitter) for each graph.
template <class Workspace, class Body>
void for_each_graph(const Batch& batch, const Settings& settings, const CanSplit& can_split,
                    const Body& body) {
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size(), can_split);
  for_each_run<Workspace>(runs, pool, [&](offset_t run, Workspace& workspace, Splitter& splitter) {
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) body(batch[g], workspace, splitter);
  });
}

// The entropy sequences of one run, end to end.
struct alignas(kCacheLine) Sequences {
  void end_sequence() {
    FASTDHC_ASSERT(std::ssize(entropies) > ends.back());
    longest = std::max<offset_t>(longest, std::ssize(entropies) - ends.back());
    ends.push_back(std::ssize(entropies));
  }

  void align(double* row, offset_t width) const {
    for (std::size_t i = 1; i < ends.size(); ++i, row += width) {
      const offset_t kept = std::min(ends[i] - ends[i - 1], width - 1);
      std::copy_n(entropies.data() + ends[i - 1], kept, row);
      std::fill(row + kept, row + width, entropies[ends[i] - 1]);
    }
  }

  std::vector<double> entropies;
  std::vector<offset_t> ends{0};
  offset_t longest = 1;
};

// Fills an embedding with what append(graph, workspace, splitter, entropies) adds for each graph.
template <class Workspace, class Append>
void embed_each_graph(const Batch& batch, const Settings& settings, const CanSplit& can_split,
                      const AllocateEmbedding& allocate, const Append& append) {
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size(), can_split);
  std::vector<Sequences> sequences(runs.size());
  for_each_run<Workspace>(runs, pool, [&](offset_t run, Workspace& workspace, Splitter& splitter) {
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) {
      append(batch[g], workspace, splitter, sequences[run].entropies);
      sequences[run].end_sequence();
    }
  });

  offset_t longest = 1;
  for (const Sequences& run : sequences) longest = std::max(longest, run.longest);
  constexpr offset_t kMinSharedCells = 1 << 16;
  if (batch.n_graphs() * longest < kMinSharedCells) pool.dismiss();
  const Embedding out = allocate(longest);
  FASTDHC_ASSERT(out.width >= 1);
  pool.run(std::ssize(runs), [&](offset_t run, int) {
    sequences[run].align(out.values + runs[run].begin * out.width, out.width);
  });
}

// Algorithm 1 of the DHC-E paper, for a kernel that stands at round 0.
template <class RoundKernel>
void append_entropies(RoundKernel& kernel, std::vector<double>& entropies) {
  do {
    entropies.push_back(kernel.entropy());
  } while (kernel.advance());
}

// Where to write the nodes' values: row i takes round orders[i], and orders ascend.
template <class Value>
struct RoundRows {
  Value* row(std::size_t i) const { return values + static_cast<offset_t>(i) * stride; }

  std::span<const offset_t> orders;
  Value* values;
  offset_t stride;
};

template <class RoundKernel, class Value>
void write_rounds(RoundKernel& kernel, const RoundRows<Value>& rows) {
  bool moving = true;
  for (std::size_t i = 0; i < rows.orders.size(); ++i) {
    while (moving && kernel.round() < rows.orders[i]) moving = kernel.advance();
    kernel.copy_values(rows.row(i));
  }
}

}  // namespace fastdhc
