// Many SMILES strings to one batch of labelled graphs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/settings.hpp"

namespace fastdhc::smiles {

using code_t = std::uint16_t;

struct AtomKind {
  std::string_view symbol;
  int hydrogens;
  int charge;
};

struct Fault {
  offset_t row;
  index_t position;    // in its string, from 0
  const char* reason;  // what the character at that position does wrong
};

// The rows without a fault, as a valid Batch.
struct Molecules {
  Buffer<offset_t> indptr;
  Buffer<index_t> indices;
  std::vector<offset_t> graph_offsets;
  Buffer<code_t> codes;         // each atom's position in `kinds`
  std::vector<AtomKind> kinds;  // by atomic number, then hydrogens, then charge
  std::vector<Fault> faults;    // by row

  offset_t n_atoms() const { return graph_offsets.back(); }
  offset_t n_entries() const { return indptr[n_atoms()]; }
};

// Row i is the text from spans[2 * i] up to spans[2 * i + 1]. Trusts neither the text nor the
// spans: throws std::out_of_range for a span outside the text, and std::length_error past 2^31
// atoms.
Molecules parse_smiles(std::string_view text, std::span<const offset_t> spans,
                       const Settings& settings);

}  // namespace fastdhc::smiles
