#include "graph/select.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>

#include "graph/bars.hpp"
#include "graph/bit_matrix.hpp"
#include "graph/schedule.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

constexpr index_t kStripRows = 64;
constexpr offset_t kCellsPerTask = 1 << 16;

// Merges cells into `values`, which hold their mirror images, and returns the traits of both.
template <Merge kMerge, class Cell, class Value>
FASTDHC_INLINE inline int fold(const Cell* __restrict cells, Value* __restrict values, index_t size,
                               const Selection& selection) {
  // Flags as wide as the values let the loop run in vectors.
  using Flags = std::conditional_t<sizeof(Value) == 8, std::int64_t, std::int32_t>;
  const auto flag = [](bool holds, Trait trait) { return -Flags{holds} & trait; };
  const auto tolerance = static_cast<Value>(selection.tolerance);
  const Flags kept_bits = selection.absolute ? std::numeric_limits<Flags>::max() : -1;
  const auto signed_or_not = [kept_bits](Value value) {
    return std::bit_cast<Value>(std::bit_cast<Flags>(value) & kept_bits);
  };
  Flags traits = 0;
  for (index_t j = 0; j < size; ++j) {
    const Value upper = signed_or_not(cells[j]), lower = signed_or_not(values[j]);
    const Value smaller = std::min(std::abs(upper), std::abs(lower));
    traits |= flag((upper != upper) | (lower != lower), kMissing) |
              flag((upper < 0) | (lower < 0), kNegative) |
              flag(((upper != 0) & (upper != 1) & (upper == upper)) |
                       ((lower != 0) & (lower != 1) & (lower == lower)),
                   kNotBinary) |
              flag(upper != 0, kUpper) | flag(lower != 0, kLower) |
              flag(std::abs(upper - lower) > tolerance * smaller, kUnequal);
    values[j] = merged<kMerge>(upper, lower);
  }
  return static_cast<int>(traits);
}

template <class Cell>
class Selector {
 public:
  Selector(const Stack<Cell>& stack, const Selection& selection, const Settings& settings)
      : stack_(stack),
        selection_(selection),
        isa_(settings.isa),
        n_(stack.n),
        n_cells_(offset_t{n_} * n_),
        n_results_(std::max<offset_t>(std::ssize(selection.ranks), 1)),
        pool_(static_cast<int>(std::clamp<offset_t>(stack.n_graphs * n_cells_ / kCellsPerTask, 1,
                                                    settings.n_threads)),
              settings.poll),
        strips_(pool_.size()) {}

  Selected run() && {
    result_.n_rows = stack_.n_graphs * n_results_ * n_;
    FASTDHC_ASSERT(result_.n_rows <= std::numeric_limits<index_t>::max());
    result_.traits.resize(stack_.n_graphs);
    offset_t* const indptr = result_.indptr.reserve(result_.n_rows + 1);
    indptr[0] = 0;
    bits_.reserve(result_.n_rows * BitMatrix::words_for(n_));
    for_each_matrix([&](offset_t graph, Workspace& workspace, Splitter& splitter) {
      mark_edges(graph, workspace, splitter);
      count_edges(graph, splitter);
    });
    std::partial_sum(indptr, indptr + result_.n_rows + 1, indptr);
    result_.indices.reserve(result_.n_entries());
    if (selection_.weighted) result_.weights.reserve(result_.n_entries());
    for_each_matrix(
        [&](offset_t graph, Workspace&, Splitter& splitter) { list_edges(graph, splitter); });
    return std::move(result_);
  }

 private:
  using Value = std::conditional_t<std::is_same_v<Cell, double>, double, float>;

  struct Workspace {
    Buffer<Value> values;
    BarFinder<Value> finder;
    std::vector<Value> bars;
  };

  // Threads share the work of one matrix only if there are too few to go round.
  template <class Body>
  void for_each_matrix(const Body& body) {
    const offset_t step = std::max<offset_t>(kCellsPerTask / (n_cells_ + 1), 1);
    const bool is_shared = pool_.size() > 1 && stack_.n_graphs < 4 * pool_.size() && step == 1;
    std::vector<Run> runs;
    for (offset_t graph = 0; graph < stack_.n_graphs; graph += step) {
      runs.push_back({graph, std::min(graph + step, stack_.n_graphs), is_shared});
    }
    for_each_run<Workspace>(runs, pool_, [&](offset_t run, Workspace& own, Splitter& splitter) {
      for (offset_t g = runs[run].begin; g < runs[run].end; ++g) body(g, own, splitter);
    });
  }

  // Calls body(begin, end, slot) for each `height` rows.
  template <class Body>
  void for_rows(index_t height, Splitter& splitter, const Body& body) const {
    splitter.for_ranges((n_ - 1 + height) / height, n_cells_, [&](index_t a, index_t b, int slot) {
      for (index_t i = a; i < b; ++i) body(i * height, std::min((i + 1) * height, n_), slot);
    });
  }

  // A row's values are those right of the diagonal, or if directed, all.
  index_t first_column(index_t i) const { return selection_.directed ? 0 : i + 1; }
  offset_t values_before(offset_t i) const {
    return selection_.directed ? i * n_ : i * n_ - i * (i + 1) / 2;
  }

  const Cell* row(offset_t graph, index_t i) const {
    return stack_.cells + graph * stack_.graph_stride + i * stack_.row_stride;
  }

  BitMatrix bits(offset_t graph, offset_t result) const {
    return {bits_.data() + (graph * n_results_ + result) * n_ * BitMatrix::words_for(n_), n_};
  }

  // Whole words are compared at once, which reads a little past both ends of the values.
  static Value* reserve_padded(Buffer<Value>& buffer, offset_t size) {
    Value* const values = buffer.reserve(size + 2 * kWordBits) + kWordBits;
    std::fill_n(values - kWordBits, kWordBits, Value{0});
    std::fill_n(values + size, kWordBits, Value{0});
    return values;
  }

  void mark_edges(offset_t graph, Workspace& workspace, Splitter& splitter) {
    std::atomic<int> traits = 0;
    workspace.bars.assign(n_results_, static_cast<Value>(selection_.bar));
    if (selection_.ranks.empty()) {
      for_rows(kStripRows, splitter, [&](index_t begin, index_t end, int slot) {
        Value* const values = reserve_padded(strips_[splitter.worker() + slot],
                                             values_before(end) - values_before(begin));
        traits |= fold_strip(graph, begin, end, values);
        mark_strip(graph, begin, end, values, workspace.bars);
      });
    } else {
      Value* const values = reserve_padded(workspace.values, values_before(n_));
      for_rows(kStripRows, splitter, [&](index_t begin, index_t end, int) {
        traits |= fold_strip(graph, begin, end, values + values_before(begin));
      });
      workspace.finder.find({values, values + values_before(n_)}, selection_.ranks, workspace.bars,
                            isa_, splitter);
      for_rows(kStripRows, splitter, [&](index_t begin, index_t end, int) {
        mark_strip(graph, begin, end, values + values_before(begin), workspace.bars);
      });
    }
    result_.traits[graph] = static_cast<std::uint8_t>(traits);
  }

  // Writes the values of some rows, and returns their traits.
  int fold_strip(offset_t graph, index_t begin, index_t end, Value* values) const {
    offset_t starts[kStripRows];  // where each row's column 0 would be
    for (index_t i = begin; i < end; ++i) {
      starts[i - begin] = values_before(i) - values_before(begin) - first_column(i);
    }
    if (!selection_.directed) copy_columns(graph, begin, end, starts, values);
    int traits = 0;
    with_isa(isa_, [&](auto) FASTDHC_INLINE {
      for (index_t i = begin; i < end; ++i) {
        const Cell* const cells = row(graph, i) + first_column(i);
        Value* const own = values + (starts[i - begin] + first_column(i));
        if (selection_.directed) {
          std::copy_n(cells, n_, own);
          traits |= fold<Merge::largest>(cells, own, i, selection_);
          own[i] = std::numeric_limits<Value>::quiet_NaN();
          traits |= fold<Merge::largest>(cells + i + 1, own + i + 1, n_ - i - 1, selection_);
        } else if (selection_.merge == Merge::largest) {
          traits |= fold<Merge::largest>(cells, own, n_ - i - 1, selection_);
        } else if (selection_.merge == Merge::sum) {
          traits |= fold<Merge::sum>(cells, own, n_ - i - 1, selection_);
        } else {
          traits |= fold<Merge::mean>(cells, own, n_ - i - 1, selection_);
        }
      }
    });
    return traits;
  }

  // Copies a strip of columns, from below the diagonal, to the values of the rows that mirror them.
  void copy_columns(offset_t graph, index_t begin, index_t end, const offset_t* starts,
                    Value* values) const {
    constexpr index_t kAhead = 16, kCellsPerLine = kCacheLine / sizeof(Cell);
    const index_t n = n_;
    for (index_t j = begin + 1; j < end; ++j) {
      for (index_t i = begin; i < j; ++i) values[starts[i - begin] + j] = row(graph, j)[i];
    }
    // Only the last strip is narrower, and it has no rows below it.
    index_t j = end;
    for (; j + 4 <= n; j += 4) {
      const Cell* cells[4];
      for (index_t k = 0; k < 4; ++k) {
        const Cell* const ahead = row(graph, std::min(j + k + kAhead, n - 1)) + begin;
        for (index_t i = 0; i < kStripRows; i += kCellsPerLine) prefetch(ahead + i);
        prefetch(ahead + kStripRows - 1);
        cells[k] = row(graph, j + k) + begin;
      }
      for (index_t i = 0; i < kStripRows; ++i) {
        const Value four[4] = {Value(cells[0][i]), Value(cells[1][i]), Value(cells[2][i]),
                               Value(cells[3][i])};
        std::copy_n(four, 4, values + (starts[i] + j));
      }
    }
    for (; j < n; ++j) {
      for (index_t i = begin; i < end; ++i) values[starts[i - begin] + j] = row(graph, j)[i];
    }
  }

  void mark_strip(offset_t graph, index_t begin, index_t end, const Value* values,
                  const std::vector<Value>& bars) const {
    with_isa(isa_, [&](auto isa) FASTDHC_INLINE {
      for (index_t i = begin; i < end; ++i) {
        const index_t first = first_column(i);
        const Value* const own = values + (values_before(i) - values_before(begin));
        for (index_t word = selection_.directed ? 0 : i / kWordBits;
             word < BitMatrix::words_for(n_); ++word) {
          const index_t column = word * kWordBits;
          const word_t inside = bit_range(first - column, n_ - column);
          for (offset_t result = 0; result < n_results_; ++result) {
            bits(graph, result).row(i)[word] =
                bits_above(isa, own + (column - first), bars[result]) & inside;
          }
        }
      }
    });
  }

  // Completes the matrices of bits, and writes each row's size where its end will be.
  void count_edges(offset_t graph, Splitter& splitter) {
    for_rows(kWordBits, splitter, [&](index_t begin, index_t end, int) {
      with_isa(isa_, [&](auto) FASTDHC_INLINE {
        for (offset_t result = 0; result < n_results_; ++result) {
          const BitMatrix matrix = bits(graph, result);
          offset_t* const sizes = &result_.indptr[(graph * n_results_ + result) * n_ + 1];
          if (!selection_.directed) matrix.mirror_band(begin / kWordBits);
          for (index_t i = begin; i < end; ++i) sizes[i] = matrix.count(i);
        }
      });
    });
  }

  void list_edges(offset_t graph, Splitter& splitter) {
    for (offset_t result = 0; result < n_results_; ++result) {
      const BitMatrix matrix = bits(graph, result);
      const auto first = static_cast<index_t>((graph * n_results_ + result) * n_);
      const offset_t* const indptr = result_.indptr.data() + first;
      for_rows(kWordBits, splitter, [&](index_t begin, index_t end, int) {
        with_isa(isa_, [&](auto) FASTDHC_INLINE {
          for (index_t i = begin; i < end; ++i) {
            matrix.list(i, first, result_.indices.data() + indptr[i]);
          }
        });
        for (index_t i = begin; i < end && selection_.weighted; ++i) {
          for (offset_t entry = indptr[i]; entry < indptr[i + 1]; ++entry) {
            result_.weights[entry] = value_of(graph, i, result_.indices[entry] - first);
          }
        }
      });
    }
  }

  Value value_of(offset_t graph, index_t i, index_t j) const {
    const auto cell = [&](index_t a, index_t b) {
      const Value value = row(graph, a)[b];
      return selection_.absolute ? std::abs(value) : value;
    };
    return selection_.directed ? cell(i, j) : merged(selection_.merge, cell(i, j), cell(j, i));
  }

  const Stack<Cell> stack_;
  const Selection& selection_;
  const Isa isa_;
  const index_t n_;
  const offset_t n_cells_, n_results_;
  ThreadPool pool_;
  std::vector<Buffer<Value>> strips_;  // one a worker
  Buffer<word_t> bits_;
  Selected result_;
};

}  // namespace

template <class Cell>
Selected select_edges(const Stack<Cell>& stack, const Selection& selection,
                      const Settings& settings) {
  FASTDHC_ASSERT(stack.n >= 0 && stack.n_graphs >= 0);
  FASTDHC_ASSERT(std::all_of(selection.ranks.begin(), selection.ranks.end(),
                             [](offset_t rank) { return rank >= 0; }));
  return Selector<Cell>(stack, selection, settings).run();
}

template Selected select_edges(const Stack<double>&, const Selection&, const Settings&);
template Selected select_edges(const Stack<float>&, const Selection&, const Settings&);
template Selected select_edges(const Stack<std::uint8_t>&, const Selection&, const Settings&);

}  // namespace fastdhc
