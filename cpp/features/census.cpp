#include <algorithm>

#include "features/count.hpp"
#include "features/type_walk.hpp"
#include "features/whole_graphs.hpp"

namespace fastdhc {
namespace {

// The types that one thread has met.
class alignas(kCacheLine) Register {
 public:
  struct Entry {
    index_t n_graphs;
    index_t last_graph;  // by its first node, which only a graph without types shares
    index_t witness;
  };

  explicit Register(const Typing& typing) : walk_(typing) {}

  void enter(const Graph& graph, Splitter& splitter) {
    walk_(
        graph, splitter, [&](type_t type, index_t node) { return number_of(type, node); },
        [&](index_t number, offset_t) {
          Entry& entry = entries_[number];
          entry.n_graphs += std::exchange(entry.last_graph, graph.first_node) != graph.first_node;
        });
  }

  // Passes over types that are new here, and occur in fewer than `min_graphs` graphs there.
  void take_in(const Register& other, offset_t min_graphs, Splitter& splitter) {
    for (index_t theirs = 0; theirs < other.index_.size(); ++theirs) {
      const Entry& entry = other.entries_[theirs];
      const type_t type = other.index_.key(theirs);
      if (entry.n_graphs >= min_graphs || index_.find(type) != KeyIndex::kAbsent) {
        const index_t ours = number_of(type, entry.witness);
        entries_[ours].n_graphs += entry.n_graphs;
      }
      splitter.spend(1);
    }
  }

  Census census(offset_t min_graphs) const {
    std::vector<std::pair<type_t, index_t>> kept;
    for (index_t number = 0; number < index_.size(); ++number) {
      if (entries_[number].n_graphs >= min_graphs) kept.emplace_back(index_.key(number), number);
    }
    std::sort(kept.begin(), kept.end());
    Census census;
    for (const auto& [type, number] : kept) {
      census.types.push_back(type);
      census.n_graphs.push_back(entries_[number].n_graphs);
      census.witnesses.push_back(entries_[number].witness);
    }
    return census;
  }

 private:
  index_t number_of(type_t type, index_t node) {
    const index_t number = index_.add(type);
    if (number == std::ssize(entries_)) entries_.push_back({0, -1, node});
    entries_[number].witness = std::min(entries_[number].witness, node);
    return number;
  }

  TypeWalk walk_;
  KeyIndex index_{3};
  std::vector<Entry> entries_;
};

}  // namespace

Census take_census(const Batch& batch, const Settings& settings, const Typing& typing,
                   offset_t min_graphs) {
  FASTDHC_ASSERT(typing.fits(batch));
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size());
  std::vector<Register> registers;
  for (int worker = 0; worker < pool.size(); ++worker) registers.emplace_back(typing);
  for_each_whole_run(runs, pool, [&](offset_t run, Splitter& splitter) {
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) {
      registers[splitter.worker()].enter(batch[g], splitter);
    }
  });
  // Merges in pairs, so that many threads do not leave one with all the merging.
  for (int gap = 1; gap < pool.size(); gap *= 2) {
    const offset_t needed = 2 * gap >= pool.size() ? min_graphs : 0;  // only the last knows all
    pool.run((pool.size() + gap - 1) / (2 * gap), [&](offset_t pair, int worker) {
      Splitter splitter = Splitter::alone(pool, worker);
      registers[2 * gap * pair].take_in(registers[2 * gap * pair + gap], needed, splitter);
    });
  }
  return registers[0].census(min_graphs);
}

}  // namespace fastdhc
