// Shares the graphs of a batch among threads.
//
// A graph too large to balance against the others gets the whole team. The rest are cut into runs
// of similar size, which workers take one by one.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "graph.hpp"
#include "team.hpp"

namespace fastdhc {

// Consecutive graphs, from `begin` up to but not including `end`.
struct Run {
  offset_t begin, end;
  bool needs_team;
};

// Threads that the batch has work for: starting one takes as long as some 30,000 entries.
inline int useful_threads(const Batch& batch, int n_threads) {
  const offset_t size = batch.size_before(batch.n_graphs());
  return static_cast<int>(std::clamp<offset_t>(size >> 15, 1, std::max(n_threads, 1)));
}

inline std::vector<Run> plan_runs(const Batch& batch, int n_threads) {
  constexpr offset_t kMinRun = 1 << 12, kMaxRun = 1 << 18, kMinTeamGraph = 1 << 15;
  const offset_t n_graphs = batch.n_graphs(), share = batch.size_before(n_graphs) / n_threads;
  const offset_t run_size = std::clamp(share / 32, kMinRun, kMaxRun);
  const offset_t team_size = std::max({share / 4, run_size, kMinTeamGraph});
  std::vector<Run> runs;
  for (offset_t begin = 0; begin < n_graphs; begin = runs.back().end) {
    // The longest run that fits, by bisection, or else a single graph.
    offset_t end = begin + 1;
    for (offset_t too_far = n_graphs + 1; too_far - end > 1;) {
      const offset_t middle = (end + too_far) / 2;
      (batch.size_before(middle) - batch.size_before(begin) <= run_size ? end : too_far) = middle;
    }
    runs.push_back({begin, end, n_threads > 1 && batch[begin].size() > team_size});
  }
  return runs;
}

// Calls body(run, workspace, crew) for the index of each run. A worker keeps one Workspace.
template <class Workspace, class Body>
void for_each_run(const std::vector<Run>& runs, Team& team, const Body& body) {
  std::vector<std::unique_ptr<Workspace>> workspaces(team.size());
  const auto process = [&](offset_t run, int worker, Crew crew) {
    if (!workspaces[worker]) workspaces[worker].reset(new Workspace);
    body(run, *workspaces[worker], crew);
    team.report_graphs(runs[run].end - runs[run].begin);
    crew.report_round(0);
  };
  for (offset_t run = 0; run < std::ssize(runs); ++run) {
    if (runs[run].needs_team) process(run, 0, Crew::whole(team));
  }
  team.run(std::ssize(runs), [&](offset_t run, int worker) {
    if (!runs[run].needs_team) process(run, worker, Crew::alone(team, worker));
  });
}

}  // namespace fastdhc
