// Parses rows in pieces that fit a core's cache, and joins the pieces in their order.
//
// A piece's place in the result is known only once those before it are parsed. So the work goes in
// waves: the threads parse a few pieces each, and then copy them to their places while they are
// still in cache. The cost is linear in the text, and the working memory is that of one wave.
#include "parse/smiles.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "parse/smiles_syntax.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc::smiles {
namespace {

constexpr offset_t kPieceBytes = 1 << 13;
constexpr int kPiecesPerWorker = 4;

// An atom's element, hydrogens and charge, in 7, 4 and 5 bits.
constexpr int kKeys = 1 << 16;
static_assert(kSymbols.size() <= 1 << 7 && kMaxHydrogens < 1 << 4 && 2 * kMaxCharge < 1 << 5);

code_t key_of(const Atom& atom) {
  FASTDHC_ASSERT(atom.hydrogens <= kMaxHydrogens && std::abs(atom.charge) <= kMaxCharge);
  return static_cast<code_t>(atom.element << 9 | atom.hydrogens << 5 | (atom.charge + kMaxCharge));
}

AtomKind kind_of(code_t key) {
  return {kSymbols[key >> 9], key >> 5 & 15, (key & 31) - kMaxCharge};
}

class Rows {
 public:
  Rows(std::string_view text, std::span<const offset_t> spans) : text_(text), spans_(spans) {
    for (offset_t row = 0; row < size(); ++row) {
      const offset_t first = spans[2 * row], end = spans[2 * row + 1];
      if (first < 0 || end < first || end > std::ssize(text)) {
        throw std::out_of_range("a span lies outside the text");
      }
      max_atoms_ += max_atoms(row);
    }
  }

  offset_t size() const { return std::ssize(spans_) / 2; }

  std::string_view operator[](offset_t row) const {
    return {text_.data() + spans_[2 * row], std::size_t(spans_[2 * row + 1] - spans_[2 * row])};
  }

  // Each atom takes a character, and so does each bond that no atom brings with it.
  offset_t max_atoms() const { return max_atoms_; }
  offset_t max_atoms(offset_t row) const {
    return std::min<offset_t>(std::ssize((*this)[row]), kMaxLength);
  }

 private:
  std::string_view text_;
  std::span<const offset_t> spans_;
  offset_t max_atoms_ = 0;
};

// Some rows' molecules, with atoms and entries numbered from 0.
class alignas(kCacheLine) Piece {
 public:
  // Takes rows from `first` on, and returns the first that it leaves.
  offset_t claim(const Rows& rows, offset_t first) {
    first_row_ = end_row_ = first;
    max_atoms_ = 0;
    while (end_row_ < rows.size() && max_atoms_ + end_row_ - first < kPieceBytes) {
      max_atoms_ += rows.max_atoms(end_row_++);
    }
    return end_row_;
  }

  void parse(const Rows& rows, Parser& parser) {
    keys_.reserve(max_atoms_);
    row_ends_.reserve(max_atoms_);
    indices_.reserve(2 * max_atoms_ + kUsualBonds);
    n_atoms_ = n_entries_ = 0;
    graph_ends_.clear();
    faults_.clear();
    for (offset_t row = first_row_; row < end_row_; ++row) {
      try {
        append(parser.parse(rows[row]));
      } catch (const Refusal& refusal) {
        faults_.push_back({row, refusal.position, refusal.reason});
      }
    }
  }

  // Takes its place after the atoms and entries so far.
  void place(Molecules& out, offset_t& n_entries) {
    first_atom_ = out.n_atoms();
    first_entry_ = n_entries;
    if (first_atom_ + n_atoms_ > std::numeric_limits<index_t>::max()) {
      throw std::length_error("the molecules have too many atoms for one batch; work in parts");
    }
    n_entries += n_entries_;
    for (const index_t end : graph_ends_) out.graph_offsets.push_back(first_atom_ + end);
    out.faults.insert(out.faults.end(), faults_.begin(), faults_.end());
  }

  void copy_to(const Molecules& out) const {
    std::copy_n(keys_.data(), n_atoms_, out.codes.data() + first_atom_);
    std::transform(row_ends_.data(), row_ends_.data() + n_atoms_,
                   out.indptr.data() + first_atom_ + 1,
                   [first = first_entry_](index_t end) { return first + end; });
    std::transform(indices_.data(), indices_.data() + n_entries_, out.indices.data() + first_entry_,
                   [first = static_cast<index_t>(first_atom_)](index_t v) { return first + v; });
  }

 private:
  void append(const Molecule& molecule) {
    const index_t first = n_atoms_;
    index_t v = n_atoms_, entry = n_entries_;
    for (const Atom& atom : molecule.atoms()) {
      // Copying the usual number, whatever the degree, spares a branch that no processor predicts.
      index_t row[kUsualBonds];
      std::memcpy(row, atom.neighbours, sizeof row);
      for (index_t& neighbour : row) neighbour += first;
      std::memcpy(&indices_[entry], row, sizeof row);
      for (int i = kUsualBonds; i < atom.degree; ++i) {
        indices_[entry + i] = first + atom.neighbours[i];
      }
      entry += atom.degree;
      row_ends_[v] = entry;
      keys_[v++] = key_of(atom);
    }
    FASTDHC_ASSERT(v <= max_atoms_ && entry <= 2 * max_atoms_);
    n_atoms_ = v;
    n_entries_ = entry;
    graph_ends_.push_back(v);
  }

  offset_t first_row_ = 0, end_row_ = 0, max_atoms_ = 0;
  offset_t first_atom_ = 0, first_entry_ = 0;
  index_t n_atoms_ = 0, n_entries_ = 0;
  Buffer<code_t> keys_;
  Buffer<index_t> row_ends_, indices_;
  std::vector<index_t> graph_ends_;
  std::vector<Fault> faults_;
};

struct alignas(kCacheLine) Worker {
  Parser parser;
};

// Replaces each key by its rank among those that occur.
void number_kinds(Molecules& out, ThreadPool& pool) {
  constexpr offset_t kTaskAtoms = 1 << 17;
  const offset_t n_tasks = (out.n_atoms() + kTaskAtoms - 1) / kTaskAtoms;
  const auto atoms_of = [&](offset_t task) {
    const offset_t first = task * kTaskAtoms;
    return std::span(out.codes.data() + first, std::min(kTaskAtoms, out.n_atoms() - first));
  };

  std::vector<std::vector<code_t>> found(n_tasks);
  pool.run(n_tasks, [&](offset_t task, int) {
    std::bitset<kKeys> seen;
    for (const code_t key : atoms_of(task)) {
      if (seen[key]) continue;
      seen[key] = true;
      found[task].push_back(key);
    }
  });
  std::vector<code_t> keys;
  for (const auto& some : found) keys.insert(keys.end(), some.begin(), some.end());
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());

  Buffer<code_t> buffer;
  code_t* const code_of = buffer.reserve(kKeys);
  for (const code_t key : keys) {
    code_of[key] = static_cast<code_t>(out.kinds.size());
    out.kinds.push_back(kind_of(key));
  }
  pool.run(n_tasks, [&](offset_t task, int) {
    for (code_t& key : atoms_of(task)) key = code_of[key];
  });
}

}  // namespace

Molecules parse_smiles(std::string_view text, std::span<const offset_t> spans,
                       const Settings& settings) {
  const Rows rows(text, spans);
  Molecules out;
  // Pages past those that are filled are never touched, and cost no memory.
  out.indptr.reserve(rows.max_atoms() + 1)[0] = 0;
  out.indices.reserve(2 * rows.max_atoms() + 1);
  out.codes.reserve(rows.max_atoms() + 1);
  out.graph_offsets.reserve(rows.size() + 1);
  out.graph_offsets.push_back(0);

  const offset_t useful_threads = rows.max_atoms() / (kPiecesPerWorker * kPieceBytes) + 1;
  ThreadPool pool(static_cast<int>(std::min<offset_t>(settings.n_threads, useful_threads)),
                  settings.poll);
  std::vector<Worker> workers(pool.size());
  std::vector<Piece> pieces(kPiecesPerWorker * pool.size());
  offset_t n_entries = 0;
  for (offset_t row = 0; row < rows.size();) {
    offset_t n_pieces = 0;
    while (n_pieces < std::ssize(pieces) && row < rows.size()) {
      row = pieces[n_pieces++].claim(rows, row);
    }
    pool.run(n_pieces,
             [&](offset_t i, int worker) { pieces[i].parse(rows, workers[worker].parser); });
    for (offset_t i = 0; i < n_pieces; ++i) pieces[i].place(out, n_entries);
    pool.run(n_pieces, [&](offset_t i, int) { pieces[i].copy_to(out); });
    pool.checkpoint(0);
  }
  number_kinds(out, pool);
  return out;
}

}  // namespace fastdhc::smiles
