#include "parse/names.hpp"

#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

namespace fastdhc {
namespace {

constexpr offset_t kPieceCells = 1 << 16;
constexpr index_t kNamesPerCheckpoint = 1 << 16;

// Codes that one worker wrote, few enough to be one task.
struct Piece {
  std::span<index_t> codes;
  int worker;
};

std::vector<Piece> cut_into_pieces(index_t* codes, offset_t n_columns, offset_t n_slots,
                                   const std::vector<Slots>& chunks) {
  std::vector<Piece> pieces;
  for (offset_t column = 0; column < n_columns; ++column) {
    for (const Slots& slots : chunks) {
      for (offset_t done = 0; done < slots.n_used; done += kPieceCells) {
        index_t* const first = codes + column * n_slots + slots.first + done;
        pieces.push_back(
            {{first, first + std::min(kPieceCells, slots.n_used - done)}, slots.worker});
      }
    }
  }
  return pieces;
}

// The small ids that occur, as a bitmap that counts the ids before each word.
class SmallIds {
 public:
  SmallIds(const std::vector<Piece>& pieces, ThreadPool& pool, Isa isa)
      : words_(highest(pieces, pool, isa) / 64 + 1) {
    pool.run(std::ssize(pieces), [&](offset_t task, int) {
      Word* const words = words_.data();
      for (const index_t code : pieces[task].codes) {
        if (code < 0) continue;
        std::atomic<std::uint64_t>& bits = words[code >> 6].bits;
        // Most ids are known, and a read leaves the line in the other threads' caches.
        if (!(bits.load(std::memory_order_relaxed) & bit(code))) {
          bits.fetch_or(bit(code), std::memory_order_relaxed);
        }
      }
    });
    for (Word& word : words_) {
      word.n_before = size_;
      size_ += std::popcount(word.bits.load());
    }
  }

  index_t size() const { return size_; }

  FASTDHC_INLINE index_t rank(index_t id) const {
    const Word& word = words_[id >> 6];
    return word.n_before + std::popcount(word.bits.load(std::memory_order_relaxed) & (bit(id) - 1));
  }

  std::vector<std::int64_t> ascending() const {
    std::vector<std::int64_t> ids;
    ids.reserve(size_);
    for (offset_t w = 0; w < std::ssize(words_); ++w) {
      for (std::uint64_t bits = words_[w].bits; bits != 0; bits &= bits - 1) {
        ids.push_back(64 * w + std::countr_zero(bits));
      }
    }
    return ids;
  }

 private:
  struct Word {
    std::atomic<std::uint64_t> bits = 0;
    index_t n_before = 0;
  };

  FASTDHC_INLINE static std::uint64_t bit(index_t id) { return std::uint64_t{1} << (id & 63); }

  static index_t highest(const std::vector<Piece>& pieces, ThreadPool& pool, Isa isa) {
    std::vector<index_t> highest(pieces.size() + 1);
    pool.run(std::ssize(pieces), [&](offset_t task, int) {
      with_isa(isa, [&](auto) FASTDHC_INLINE {
        index_t found = 0;
        for (const index_t code : pieces[task].codes) found = std::max(found, code);
        highest[task] = found;
      });
    });
    return std::ranges::max(highest);
  }

  std::vector<Word> words_;
  index_t size_ = 0;
};

// The names in all workers' tables, each once, and in no set order.
class MergedNames {
 public:
  MergedNames(std::span<const NameCoder> coders, ThreadPool& pool) : positions_(coders.size()) {
    for (std::size_t w = 0; w < coders.size(); ++w) positions_[w].resize(coders[w].table().size());
    if (coders.size() == 1) {
      std::iota(positions_[0].begin(), positions_[0].end(), 0);
      append(coders[0].table());
    } else {
      merge(coders, pool);
    }
  }

  const std::vector<std::string_view>& names() const { return names_; }
  const index_t* positions_for(int worker) const { return positions_[worker].data(); }

 private:
  // A table finds a name by the low bits of its hash, so the high bits choose the shard.
  offset_t shard_of(std::uint32_t hash) const { return hash * std::ssize(shards_) >> 32; }

  void merge(std::span<const NameCoder> coders, ThreadPool& pool) {
    constexpr index_t kAhead = 16;
    shards_.resize(coders.size());
    pool.run(std::ssize(shards_), [&](offset_t shard, int worker) {
      NameTable merged;
      for (std::size_t w = 0; w < coders.size(); ++w) {
        const NameTable& table = coders[w].table();
        for (index_t i = 0; i < table.size(); ++i) {
          if (i % kNamesPerCheckpoint == 0) pool.checkpoint(worker);
          if (table.size() - i > kAhead) merged.expect(table.hash(i + kAhead));
          if (shard_of(table.hash(i)) != shard) continue;
          positions_[w][i] = merged.insert(table.name(i), table.hash(i));
        }
      }
      shards_[shard] = std::move(merged);
    });
    std::vector<index_t> n_before;
    for (const NameTable& shard : shards_) {
      n_before.push_back(checked_name_count(std::ssize(names_) + shard.size()) - shard.size());
      append(shard);
    }
    pool.run(std::ssize(coders), [&](offset_t w, int) {
      const NameTable& table = coders[w].table();
      for (index_t i = 0; i < table.size(); ++i) {
        positions_[w][i] += n_before[shard_of(table.hash(i))];
      }
    });
  }

  void append(const NameTable& table) {
    for (index_t i = 0; i < table.size(); ++i) names_.push_back(table.name(i));
  }

  std::vector<NameTable> shards_;
  std::vector<std::string_view> names_;
  std::vector<std::vector<index_t>> positions_;  // in names_, of each worker's names
};

// Turns provisional codes into positions among the small ids, and then among the other names.
void make_dense(const std::vector<Piece>& pieces, const SmallIds& ids, const MergedNames& others,
                ThreadPool& pool, Isa isa) {
  const index_t n_ids = ids.size();
  pool.run(std::ssize(pieces), [&](offset_t task, int) {
    with_isa(isa, [&](auto) FASTDHC_INLINE {
      const index_t* const positions = others.positions_for(pieces[task].worker);
      for (index_t& code : pieces[task].codes) {
        code = code >= 0 ? ids.rank(code) : n_ids + positions[~code];
      }
    });
  });
}

// Appends the names as integers, if all are.
bool append_integers(const std::vector<std::string_view>& names, std::vector<std::int64_t>& ids) {
  for (const std::string_view name : names) {
    const auto id = to_plain_integer(name);
    if (!id) return false;
    ids.push_back(*id);
  }
  return true;
}

void sort_ids(std::vector<std::int64_t>& ids, const std::vector<Piece>& pieces, ThreadPool& pool) {
  std::vector<std::pair<std::int64_t, index_t>> sorted;
  sorted.reserve(ids.size());
  for (index_t i = 0; i < std::ssize(ids); ++i) sorted.emplace_back(ids[i], i);
  std::ranges::sort(sorted);
  std::vector<index_t> ranks(ids.size());
  for (index_t rank = 0; rank < std::ssize(ids); ++rank) {
    ids[rank] = sorted[rank].first;
    ranks[sorted[rank].second] = rank;
  }
  pool.run(std::ssize(pieces), [&](offset_t task, int) {
    for (index_t& code : pieces[task].codes) code = ranks[code];
  });
}

// Renumbers columns without gaps by first mention, row by row, and returns the old codes in order.
std::vector<index_t> order_by_mention(index_t* codes, offset_t n_columns, offset_t n_rows,
                                      index_t n_names, ThreadPool& pool) {
  std::vector<index_t> ranks(n_names, -1), order(n_names + 1);
  index_t n_mentioned = 0;
  for (offset_t row = 0; row < n_rows; ++row) {
    if (row % kPieceCells == 0) pool.checkpoint(0);
    for (offset_t column = 0; column < n_columns; ++column) {
      index_t& code = codes[column * n_rows + row];
      index_t& rank = ranks[code];
      const bool is_new = rank < 0;  // too hard to predict for a branch
      order[n_mentioned] = code;
      rank += is_new * (n_mentioned + 1);
      n_mentioned += is_new;
      code = rank;
    }
  }
  FASTDHC_ASSERT(n_mentioned == n_names);
  order.pop_back();
  return order;
}

}  // namespace

void NameCoder::code(const Cell& cell, index_t* code) {
  if (!cell.text.empty() && is_digit(cell.text.front())) {
    if (const auto id = to_plain_integer(cell.text); id && *id < id_limit_) {
      *code = static_cast<index_t>(*id);
      return;
    }
  }
  if (cell.has_doubled_quotes) {
    const std::string name = cell.value();
    *code = ~table_.insert(name, NameTable::hash_of(name));
    return;
  }
  const std::uint32_t hash = NameTable::hash_of(cell.text);
  table_.expect(hash);
  pending_[n_pending_++] = {cell.text, hash, code};
  if (n_pending_ == pending_.size()) flush();
}

void NameCoder::flush() {
  const std::span<const Pending> cells(pending_.data(), std::exchange(n_pending_, 0));
  for (const Pending& cell : cells) table_.expect_name(cell.hash);
  for (const Pending& cell : cells) *cell.code = ~table_.insert(cell.name, cell.hash);
}

Coded number_names(Buffer<index_t> codes, offset_t n_columns, offset_t n_slots,
                   const std::vector<Slots>& chunks, std::span<const NameCoder> coders,
                   ThreadPool& pool, Isa isa) {
  const std::vector<Piece> pieces = cut_into_pieces(codes.data(), n_columns, n_slots, chunks);
  if (pieces.empty()) return {std::move(codes), n_columns, {}};
  const SmallIds small(pieces, pool, isa);
  const MergedNames merged(coders, pool);
  const std::vector<std::string_view>& others = merged.names();
  const index_t n_names = checked_name_count(small.size() + std::ssize(others));

  std::vector<std::int64_t> ids = small.ascending();
  const bool already_dense = others.empty() && ids.back() == n_names - 1;
  if (!already_dense) make_dense(pieces, small, merged, pool, isa);
  const bool all_integers = append_integers(others, ids);
  if (all_integers && !others.empty()) sort_ids(ids, pieces, pool);

  const offset_t n_rows = count_used(chunks);
  for (offset_t column = 0; column < n_columns; ++column) {
    close_gaps(chunks, codes.data() + column * n_slots, 1, codes.data() + column * n_rows);
  }
  if (all_integers) return {std::move(codes), n_columns, std::move(ids)};

  StringList names;
  for (const index_t old : order_by_mention(codes.data(), n_columns, n_rows, n_names, pool)) {
    if (old < small.size()) {
      names.push_back(std::to_string(ids[old]));
    } else {
      names.push_back(others[old - small.size()]);
    }
  }
  return {std::move(codes), n_columns, std::move(names)};
}

}  // namespace fastdhc
