#include "graph/compress.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "runtime/contract.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {
namespace {

using row_t = std::uint16_t;  // a row within its bucket

constexpr int kMaxRowBits = 16, kMaxDigitBits = 11;
constexpr offset_t kEntriesPerBucket = 1 << 15;
constexpr offset_t kMaxBuckets = 1 << 10;  // scattering to more places would miss the cache
constexpr offset_t kAhead = 16;
constexpr offset_t kEntriesPerChunk = 1 << 18;
constexpr offset_t kEntriesPerThread = 1 << 15;

struct Entry {
  std::uint32_t col, row;
};

struct WeightedEntry : Entry {
  double weight;
};

template <class Item>
struct Scratch {
  Buffer<Item> items, spare;
  std::vector<offset_t> next;
};

// Moves items to `to` in the order of digit(item), which is below n_digits. Ties keep their order.
template <class Item, class Digit>
void counting_sort(const Item* from, Item* to, offset_t size, std::uint32_t n_digits,
                   std::vector<offset_t>& counters, const Digit digit) {
  counters.assign(n_digits, 0);
  offset_t* const next = counters.data();
  for (offset_t i = 0; i < size; ++i) ++next[digit(from[i])];
  std::exclusive_scan(next, next + n_digits, next, offset_t{0});
  for (offset_t i = 0; i < size; ++i) to[next[digit(from[i])]++] = from[i];
}

template <bool kWeighted>
class Compressor {
 public:
  Compressor(const EntryList& list, const Settings& settings)
      : list_(list),
        n_listed_(std::ssize(list.rows)),
        pool_(static_cast<int>(
                  std::clamp<offset_t>(n_listed_ / kEntriesPerThread, 1, settings.n_threads)),
              settings.poll),
        row_bits_(choose_row_bits(list.n_nodes, n_listed_ * (list.mirror ? 2 : 1))),
        n_buckets_((offset_t{list.n_nodes} + (1 << row_bits_) - 1) >> row_bits_),
        n_chunks_(std::max<offset_t>(pool_.size(), n_listed_ / kEntriesPerChunk)),
        cursors_(n_chunks_),
        starts_(n_buckets_ + 1),
        kept_(n_buckets_ + 1) {}

  Compressed run() && {
    result_.n_rows = list_.n_nodes;
    result_.indptr.reserve(result_.n_rows + 1)[0] = 0;
    pool_.run(n_chunks_, [&](offset_t chunk, int) { count(chunk); });
    allocate();
    pool_.run(n_chunks_, [&](offset_t chunk, int) { scatter(chunk); });
    std::vector<Scratch<Item>> scratch(pool_.size());
    pool_.run(n_buckets_, [&](offset_t bucket, int worker) {
      keep_distinct(bucket, sorted(bucket, scratch[worker], worker));
    });
    rows_ = {};
    std::partial_sum(kept_.begin(), kept_.end(), kept_.begin());
    pool_.run(n_buckets_, [&](offset_t bucket, int) { place_rows(bucket); });
    close_gaps(result_.indices);
    if (kWeighted) close_gaps(result_.weights);
    result_.n_loops = n_loops_;
    return std::move(result_);
  }

 private:
  using Item = std::conditional_t<kWeighted, WeightedEntry, Entry>;

  static int choose_row_bits(offset_t n_nodes, offset_t n_entries) {
    const offset_t n_buckets = std::clamp<offset_t>(n_entries / kEntriesPerBucket, 1, kMaxBuckets);
    const auto n_rows = static_cast<std::uint64_t>(n_nodes / n_buckets);
    return std::min<int>(std::bit_width(n_rows), kMaxRowBits);
  }

  std::pair<offset_t, offset_t> chunk_bounds(offset_t chunk) const {
    const offset_t size = n_listed_ / n_chunks_;
    return {chunk * size, chunk + 1 == n_chunks_ ? n_listed_ : (chunk + 1) * size};
  }

  index_t n_rows_in(offset_t bucket) const {
    const offset_t left = list_.n_nodes - (bucket << row_bits_);
    return static_cast<index_t>(std::min<offset_t>(left, 1 << row_bits_));
  }

  void count(offset_t chunk) {
    const EntryList list = list_;
    const int row_bits = row_bits_;
    const auto n_nodes = static_cast<std::uint32_t>(list.n_nodes);
    const auto [begin, end] = chunk_bounds(chunk);
    std::vector<offset_t> counts(n_buckets_);
    offset_t n_loops = 0;
    for (offset_t i = begin; i < end; ++i) {
      const std::uint32_t row = list.rows[i], col = list.cols[i];
      if (row >= n_nodes || col >= n_nodes) throw std::out_of_range("an entry is of no node");
      if (row == col) {
        ++n_loops;
        continue;
      }
      ++counts[row >> row_bits];
      if (list.mirror) ++counts[col >> row_bits];
    }
    n_loops_ += n_loops;
    cursors_[chunk] = std::move(counts);
  }

  // Turns each count into the place of that chunk's first entry in that bucket.
  void allocate() {
    offset_t total = 0;
    for (offset_t bucket = 0; bucket < n_buckets_; ++bucket) {
      for (auto& cursors : cursors_) total += std::exchange(cursors[bucket], total);
      starts_[bucket + 1] = total;
    }
    rows_.reserve(total + kAhead);
    result_.indices.reserve(total + kAhead);
    if (kWeighted) result_.weights.reserve(total + kAhead);
  }

  void scatter(offset_t chunk) {
    const EntryList list = list_;
    const int row_bits = row_bits_;
    offset_t* const cursors = cursors_[chunk].data();
    row_t* const rows = rows_.data();
    index_t* const cols = result_.indices.data();
    double* const weights = result_.weights.data();
    const auto place = [&](index_t row, index_t col, offset_t i) {
      const offset_t at = cursors[row >> row_bits]++;
      FASTDHC_ASSERT(at < starts_[(row >> row_bits) + 1]);
      rows[at] = static_cast<row_t>(row & ((1 << row_bits) - 1));
      cols[at] = col;
      if (kWeighted) weights[at] = list.weights[i];
      // There are more places to write to than the hardware can follow.
      prefetch(rows + at + kAhead);
      prefetch(cols + at + kAhead);
      if (kWeighted) prefetch(weights + at + kAhead);
    };
    const auto [begin, end] = chunk_bounds(chunk);
    for (offset_t i = begin; i < end; ++i) {
      const index_t row = list.rows[i], col = list.cols[i];
      if (row == col) continue;
      place(row, col, i);
      if (list.mirror) place(col, row, i);
    }
  }

  // Returns a copy of a bucket's entries, by row and then by column.
  std::span<const Item> sorted(offset_t bucket, Scratch<Item>& scratch, int worker) {
    const offset_t start = starts_[bucket], size = starts_[bucket + 1] - start;
    const row_t* const rows = rows_.data() + start;
    const index_t* const cols = result_.indices.data() + start;
    Item* items = scratch.items.reserve(size);
    index_t lowest = list_.n_nodes, highest = -list_.n_nodes;
    for (offset_t i = 0; i < size; ++i) {
      items[i].col = cols[i];
      items[i].row = rows[i];
      if constexpr (kWeighted) items[i].weight = result_.weights[start + i];
      lowest = std::min(lowest, cols[i] - rows[i]);
      highest = std::max(highest, cols[i] - rows[i]);
    }
    const auto precedes = [](const Item& a, const Item& b) { return key(a) < key(b); };
    if (std::is_sorted(items, items + size, precedes)) return {items, items + size};

    // Within a row, the distance from the diagonal orders entries as the column does. In a batch of
    // small graphs it has few bits, and so needs one pass.
    Item* spare = scratch.spare.reserve(size);
    const int col_bits = std::bit_width(static_cast<std::uint32_t>(offset_t{highest} - lowest));
    const int n_passes = (col_bits + kMaxDigitBits - 1) / kMaxDigitBits;
    for (int pass = 0; pass < n_passes; ++pass) {
      const int bits = (col_bits + n_passes - 1) / n_passes;
      const auto digit = [lowest, shift = pass * bits, mask = (1u << bits) - 1](const Item& item) {
        return (item.col - item.row - lowest) >> shift & mask;
      };
      counting_sort(items, spare, size, 1u << bits, scratch.next, digit);
      std::swap(items, spare);
      pool_.checkpoint(worker);
    }
    counting_sort(items, spare, size, n_rows_in(bucket), scratch.next,
                  [](const Item& item) { return item.row; });
    return {spare, spare + size};
  }

  static std::uint64_t key(const Item& item) { return std::uint64_t{item.row} << 32 | item.col; }

  // Writes the entries back without repeats, and each row's end as an offset within the bucket.
  void keep_distinct(offset_t bucket, std::span<const Item> items) {
    offset_t* const ends = result_.indptr.data() + (bucket << row_bits_) + 1;
    index_t* const cols = result_.indices.data() + starts_[bucket];
    std::fill_n(ends, n_rows_in(bucket), 0);
    offset_t n_kept = 0;
    std::uint64_t previous = ~std::uint64_t{0};
    for (const Item& item : items) {
      const bool is_new = key(item) != std::exchange(previous, key(item));
      n_kept += is_new;
      cols[n_kept - 1] = static_cast<index_t>(item.col);
      ends[item.row] = n_kept;
      if constexpr (kWeighted) {
        double& weight = result_.weights[starts_[bucket] + n_kept - 1];
        weight = is_new ? item.weight : merged(list_.repeats, weight, item.weight);
      }
    }
    kept_[bucket + 1] = n_kept;
  }

  // Turns the ends of a bucket's rows into offsets within the result.
  void place_rows(offset_t bucket) {
    offset_t last_end = 0;  // stands in for that of an empty row
    for (offset_t& end : std::span(&result_.indptr[(bucket << row_bits_) + 1], n_rows_in(bucket))) {
      last_end = std::max(last_end, end);
      end = kept_[bucket] + last_end;
    }
  }

  // Sets the buckets end to end: in place, unless new arrays would give back much memory.
  template <class T>
  void close_gaps(Buffer<T>& values) {
    const auto move = [&](offset_t bucket, T* to) {
      const offset_t size = kept_[bucket + 1] - kept_[bucket];
      std::memmove(to + kept_[bucket], values.data() + starts_[bucket], size * sizeof(T));
    };
    if (starts_.back() - kept_.back() > kept_.back() / 16) {
      Buffer<T> smaller;
      smaller.reserve(kept_.back());
      pool_.run(n_buckets_, [&](offset_t bucket, int) { move(bucket, smaller.data()); });
      values = std::move(smaller);
      return;
    }
    for (offset_t bucket = 0; bucket < n_buckets_; ++bucket) {
      if (kept_[bucket] < starts_[bucket]) move(bucket, values.data());
      pool_.checkpoint(0);
    }
  }

  const EntryList list_;
  const offset_t n_listed_;
  ThreadPool pool_;
  const int row_bits_;
  const offset_t n_buckets_, n_chunks_;
  std::vector<std::vector<offset_t>> cursors_;  // by chunk of the list, then by bucket
  std::vector<offset_t> starts_, kept_;         // of each bucket, with repeats and without
  std::atomic<offset_t> n_loops_ = 0;
  Buffer<row_t> rows_;
  Compressed result_;
};

}  // namespace

Compressed compress(const EntryList& list, const Settings& settings) {
  FASTDHC_ASSERT(list.n_nodes >= 0 && list.rows.size() == list.cols.size());
  FASTDHC_ASSERT(list.repeats != Merge::mean);
  if (list.weights) return Compressor<true>(list, settings).run();
  return Compressor<false>(list, settings).run();
}

}  // namespace fastdhc
