// Shares out a batch for the kernels that give each graph to one thread, however large it is.
#pragma once

#include <vector>

#include "graph/schedule.hpp"

namespace fastdhc {

// Calls body(run, splitter) for the index of each run. The splitter names the worker.
template <class Body>
void for_each_whole_run(const std::vector<Run>& runs, ThreadPool& pool, const Body& body) {
  pool.run(std::ssize(runs), [&](offset_t run, int worker) {
    Splitter splitter = Splitter::alone(pool, worker);
    body(run, splitter);
    pool.report_done(runs[run].end - runs[run].begin);
  });
}

}  // namespace fastdhc
