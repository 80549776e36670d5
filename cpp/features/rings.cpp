#include "features/rings.hpp"

#include "features/whole_graphs.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

class BridgeSearch {
 public:
  void count_ring_edges(const Graph& graph, Splitter& splitter, index_t* out) {
    std::fill_n(depth_.reserve(graph.n_nodes), graph.n_nodes, kUnseen);
    path_.reserve(graph.n_nodes);
    for (index_t v = 0; v < graph.n_nodes; ++v) out[v] = graph.degree(v);
    for (index_t root = 0; root < graph.n_nodes; ++root) {
      if (depth_[root] == kUnseen) subtract_bridges(graph, root, splitter, out);
    }
  }

 private:
  static constexpr index_t kUnseen = -1;

  // A node on the path from the root.
  struct Step {
    offset_t next_entry;
    index_t node;
    index_t reach;  // the least depth that an edge from its subtree leads to, but the tree edge
  };

  void subtract_bridges(const Graph& graph, index_t root, Splitter& splitter, index_t* out) {
    index_t depth = depth_[root] = 0;
    Step step{graph.indptr[root], root, 0};
    while (true) {
      while (step.next_entry < graph.indptr[step.node + 1]) {
        const index_t u = graph.indices[step.next_entry++] - graph.first_node;
        if (depth_[u] == kUnseen) {
          FASTDHC_ASSERT(depth + 1 < graph.n_nodes);
          path_[depth] = step;
          depth_[u] = ++depth;
          step = {graph.indptr[u], u, depth};
        } else {
          // The only neighbour just above a node is its parent.
          step.reach = std::min(step.reach, depth_[u] == depth - 1 ? depth : depth_[u]);
        }
      }
      splitter.spend(graph.degree(step.node));
      if (depth == 0) return;
      const Step child = step;
      const bool is_bridge = child.reach == depth;
      step = path_[--depth];
      step.reach = std::min(step.reach, child.reach);
      out[child.node] -= is_bridge;
      out[step.node] -= is_bridge;
    }
  }

  Buffer<index_t> depth_;
  Buffer<Step> path_;
};

}  // namespace

void ring_degrees(const Batch& batch, const Settings& settings, index_t* out) {
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size());
  for_each_whole_run(runs, pool, [&](offset_t run, Splitter& splitter) {
    BridgeSearch search;
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) {
      search.count_ring_edges(batch[g], splitter, out + batch.graph_offsets[g]);
    }
  });
}

}  // namespace fastdhc
