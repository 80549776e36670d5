// What must hold of the SMILES parser for any text at all.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "graph/check.hpp"
#include "parse/smiles.hpp"
#include "testing.hpp"

namespace fastdhc::testing {

// A molecule in the plainest form: a label and a row for each atom.
struct PlainMolecule {
  std::vector<std::string> labels;
  std::vector<std::vector<index_t>> rows;

  bool operator==(const PlainMolecule&) const = default;
};

inline std::string label_of(const smiles::AtomKind& kind) {
  return std::string(kind.symbol) + "H" + std::to_string(kind.hydrogens) +
         (kind.charge < 0 ? "-" : "+") + std::to_string(std::abs(kind.charge));
}

// The text lies in a block of its own size, so that a sanitizer sees any read past its end.
// A bad string gives a molecule without atoms.
inline std::vector<PlainMolecule> parse_plainly(const std::vector<std::string>& strings,
                                                int n_threads) {
  std::string joined;
  std::vector<offset_t> spans;
  for (const std::string& string : strings) {
    spans.push_back(std::ssize(joined));
    spans.push_back(std::ssize(joined += string));
  }
  const std::vector<char> text(joined.begin(), joined.end());
  const Settings settings = all_settings(n_threads)[0];
  const auto found = smiles::parse_smiles({text.data(), text.size()}, spans, settings);

  const Batch batch{{found.indptr.data(), std::size_t(found.n_atoms() + 1)},
                    {found.indices.data(), std::size_t(found.n_entries())},
                    found.graph_offsets};
  require(check_csr(batch, settings) == Flaw::none, "arrays");
  require(batch.n_graphs() + std::ssize(found.faults) == std::ssize(strings), "number of rows");

  std::vector<PlainMolecule> molecules(strings.size());
  auto fault = found.faults.begin();
  for (offset_t row = 0, g = 0; row < std::ssize(strings); ++row) {
    if (fault != found.faults.end() && fault->row == row) {
      require(fault->position >= 0 && fault->position <= std::ssize(strings[row]), "position");
      ++fault;
      continue;
    }
    const Graph graph = batch[g++];
    require(graph.n_nodes > 0, "empty molecule");
    for (index_t v = 0; v < graph.n_nodes; ++v) {
      molecules[row].labels.push_back(label_of(found.kinds.at(found.codes[graph.first_node + v])));
      auto& neighbours = molecules[row].rows.emplace_back();
      for (const index_t u : graph.row(v)) neighbours.push_back(u - graph.first_node);
    }
  }
  return molecules;
}

// Writes every atom in brackets, and every bond as a ring closure across a dot.
inline std::string spell_with_rings(const PlainMolecule& molecule) {
  std::map<std::pair<index_t, index_t>, std::size_t> numbers;
  std::string text;
  for (index_t v = 0; v < std::ssize(molecule.rows); ++v) {
    text += (v > 0 ? ".[" : "[") + molecule.labels[v] + "]";
    for (const index_t u : molecule.rows[v]) {
      const auto number = numbers.emplace(std::minmax(u, v), numbers.size()).first->second;
      text += "%(" + std::to_string(number) + ")";
    }
  }
  return text;
}

// A row's result depends on no other row, and survives being spelt in another way.
inline void verify(const std::vector<std::string>& strings) {
  const auto together = parse_plainly(strings, 2);
  for (std::size_t row = 0; row < strings.size(); ++row) {
    const PlainMolecule& molecule = together[row];
    require(parse_plainly({strings[row]}, 1)[0] == molecule, "molecule alone");
    // A hydrogen atom that was kept for its bond's order would fold, and H10 cannot be written.
    const auto is_odd = [](const std::string& label) {
      return label.starts_with("HH") || label.find("H10") != label.npos ||
             label.find("H11") != label.npos;
    };
    if (molecule.rows.empty() || std::ranges::any_of(molecule.labels, is_odd)) continue;
    require(parse_plainly({spell_with_rings(molecule)}, 1)[0] == molecule, "molecule respelt");
  }
}

}  // namespace fastdhc::testing
