// Shares the graphs of a batch among threads.
//
// A graph too large to balance against the others gets all threads. The rest are cut into runs
// of similar size, which workers take one by one.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

// Consecutive graphs, from `begin` up to but not including `end`.
struct Run {
  offset_t begin, end;
  bool needs_all_threads;
};

// Threads that the batch has work for: starting one takes as long as some 30,000 entries.
inline int useful_threads(const Batch& batch, int n_threads) {
  const offset_t size = batch.size_before(batch.n_graphs());
  return static_cast<int>(std::clamp<offset_t>(size >> 15, 1, std::max(n_threads, 1)));
}

inline std::vector<Run> plan_runs(const Batch& batch, int n_threads) {
  constexpr offset_t kMinRun = 1 << 12, kMaxRun = 1 << 18, kMinSplitGraph = 1 << 15;
  const offset_t n_graphs = batch.n_graphs(), share = batch.size_before(n_graphs) / n_threads;
  const offset_t run_size = std::clamp(share / 32, kMinRun, kMaxRun);
  const offset_t split_size = std::max({share / 4, run_size, kMinSplitGraph});
  std::vector<Run> runs;
  for (offset_t begin = 0; begin < n_graphs; begin = runs.back().end) {
    // The longest run that fits, by bisection, or else a single graph.
    offset_t end = begin + 1;
    for (offset_t too_far = n_graphs + 1; too_far - end > 1;) {
      const offset_t middle = (end + too_far) / 2;
      if (batch.size_before(middle) - batch.size_before(begin) <= run_size) {
        end = middle;
      } else {
        too_far = middle;
      }
    }
    runs.push_back({begin, end, n_threads > 1 && batch[begin].size() > split_size});
  }
  return runs;
}

// Calls body(run, workspace, splitter) for the index of each run. A worker keeps one Workspace.
template <class Workspace, class Body>
void for_each_run(const std::vector<Run>& runs, ThreadPool& pool, const Body& body) {
  std::vector<std::unique_ptr<Workspace>> workspaces(pool.size());
  const auto process = [&](offset_t run, int worker, Splitter splitter) {
    if (!workspaces[worker]) workspaces[worker].reset(new Workspace);
    body(run, *workspaces[worker], splitter);
    pool.report_done(runs[run].end - runs[run].begin);
    splitter.report_round(0);
  };
  for (offset_t run = 0; run < std::ssize(runs); ++run) {
    if (runs[run].needs_all_threads) process(run, 0, Splitter::whole(pool));
  }
  pool.run(std::ssize(runs), [&](offset_t run, int worker) {
    if (!runs[run].needs_all_threads) process(run, worker, Splitter::alone(pool, worker));
  });
}

}  // namespace fastdhc
