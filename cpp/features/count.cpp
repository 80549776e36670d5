#include "features/count.hpp"

#include <bit>
#include <numeric>

#include "features/type_walk.hpp"
#include "features/whole_graphs.hpp"

namespace fastdhc {
namespace {

// A count above its column.
using Cell = std::uint64_t;

// Adds up one row in a dense array, and finds the columns in order by a bit for each.
class Row {
 public:
  explicit Row(index_t n_columns) : counts_(n_columns + 1), used_(n_columns / 64 + 1) {}

  // Place 0 takes what has no column, which spares a branch.
  void add(index_t column, offset_t count) {
    const auto place = static_cast<std::size_t>(column - KeyIndex::kAbsent);
    counts_[place] += count;
    used_[place / 64] |= std::uint64_t{1} << place % 64;
  }

  // Writes the cells, returns their end, and leaves the row empty.
  Cell* drain(Cell* out) {
    used_[0] &= ~std::uint64_t{1};
    counts_[0] = 0;
    for (std::size_t word = 0; word < used_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(used_[word], 0); bits != 0; bits &= bits - 1) {
        const std::size_t place = 64 * word + std::countr_zero(bits);
        *out++ = static_cast<Cell>(std::exchange(counts_[place], 0)) << kColumnBits | (place - 1);
      }
    }
    return out;
  }

 private:
  std::vector<offset_t> counts_;
  std::vector<std::uint64_t> used_;
};

// One thread's rows, run after run.
struct alignas(kCacheLine) Counter {
  Counter(const Typing& typing, index_t n_columns) : walk(typing), row(n_columns) {}

  // Appends a graph's cells, and returns their number.
  offset_t count(const Graph& graph, const KeyIndex& columns, Splitter& splitter) {
    walk(
        graph, splitter, [&](type_t type, index_t) { return columns.find(type); },
        [&](index_t column, offset_t count) { row.add(column, count); });
    Cell* const begin = cells.reserve(n_cells + columns.size(), n_cells) + n_cells;
    const offset_t length = row.drain(begin) - begin;
    n_cells += length;
    return length;
  }

  TypeWalk walk;
  Row row;
  Buffer<Cell> cells;
  offset_t n_cells = 0;
};

}  // namespace

Counts count_types(const Batch& batch, const Settings& settings, const Typing& typing,
                   std::span<const type_t> types) {
  FASTDHC_ASSERT(typing.fits(batch) && types.size() >> kColumnBits == 0);
  KeyIndex columns;
  for (const type_t type : types) columns.add(type);
  FASTDHC_ASSERT(columns.size() == std::ssize(types));

  ThreadPool pool(useful_threads(batch, settings.n_threads), settings.poll);
  const std::vector<Run> runs = plan_runs(batch, pool.size());
  std::vector<Counter> counters;
  for (int worker = 0; worker < pool.size(); ++worker) {
    counters.emplace_back(typing, columns.size());
  }
  Counts result;
  result.indptr.resize(batch.n_graphs() + 1);
  std::vector<std::vector<Cell>> cells_of_run(runs.size());
  for_each_whole_run(runs, pool, [&](offset_t run, Splitter& splitter) {
    Counter& counter = counters[splitter.worker()];
    for (offset_t g = runs[run].begin; g < runs[run].end; ++g) {
      result.indptr[g + 1] = counter.count(batch[g], columns, splitter);
    }
    const Cell* const cells = counter.cells.data();
    cells_of_run[run].assign(cells, cells + std::exchange(counter.n_cells, 0));
  });

  std::partial_sum(result.indptr.begin(), result.indptr.end(), result.indptr.begin());
  result.columns.reserve(result.indptr.back());
  result.counts.reserve(result.indptr.back());
  pool.run(std::ssize(runs), [&](offset_t run, int) {
    offset_t at = result.indptr[runs[run].begin];
    for (const Cell cell : std::exchange(cells_of_run[run], {})) {
      result.columns[at] = static_cast<index_t>(cell & ((1 << kColumnBits) - 1));
      result.counts[at++] = static_cast<double>(static_cast<offset_t>(cell >> kColumnBits));
    }
  });
  return result;
}

}  // namespace fastdhc
