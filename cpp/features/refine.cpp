#include "features/refine.hpp"

#include "graph/schedule.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

// Saved models hold colours, so these constants are fixed. They are those of SplitMix64.
constexpr colour_t kGolden = 0x9E3779B97F4A7C15;

colour_t mix(colour_t x) {
  x += kGolden;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

void next_round(const Batch& batch, offset_t begin, offset_t end, const colour_t* before,
                colour_t* after) {
  const offset_t* const indptr = batch.indptr.data();
  const index_t* const indices = batch.indices.data();
  for (offset_t v = begin; v < end; ++v) {
    colour_t sum = before[v] * kGolden;  // tells the node from its neighbours
    for (offset_t i = indptr[v]; i < indptr[v + 1]; ++i) sum += before[indices[i]];
    after[v] = mix(sum);
  }
}

struct NoWorkspace {};

}  // namespace

void refine(const Batch& batch, const Settings& settings, std::span<const colour_t> seeds,
            index_t n_rounds, colour_t* out) {
  const offset_t n_nodes = batch.n_nodes(), round_size = std::ssize(seeds);
  if (n_nodes == 0) return;
  FASTDHC_ASSERT(n_rounds >= 0 && round_size % n_nodes == 0);
  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size());
  // A run goes through all its rounds while it is in the cache.
  for_each_run<NoWorkspace>(runs, pool, [&](offset_t run, NoWorkspace&, Splitter& splitter) {
    const offset_t first = batch.graph_offsets[runs[run].begin];
    const auto count = static_cast<index_t>(batch.graph_offsets[runs[run].end] - first);
    const offset_t work = batch.size_before(runs[run].end) - batch.size_before(runs[run].begin);
    for (offset_t start = 0; start < round_size; start += n_nodes) {
      colour_t* colours = out + start;
      std::transform(seeds.data() + start + first, seeds.data() + start + first + count,
                     colours + first, mix);
      for (index_t round = 0; round < n_rounds; ++round, colours += round_size) {
        splitter.for_ranges(count, work, [&](index_t begin, index_t end, int) {
          next_round(batch, first + begin, first + end, colours, colours + round_size);
        });
      }
    }
  });
}

}  // namespace fastdhc
