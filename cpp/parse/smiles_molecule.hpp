// One molecule, from the atoms and bonds as written to a form that does not depend on the spelling.
//
// An atom ends with its element, hydrogens and charge, which say what bond orders would, so nothing
// is kekulised. To get there, hydrogen atoms fold into their neighbours, groups such as N(=O)=O
// take their charged form as they do in RDKit, and bare atoms get their implicit hydrogens. The
// cost is linear in the atoms.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <tuple>
#include <vector>

#include "parse/smiles_elements.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc::smiles {

// Thrown for a string that is no molecule. The reason finishes "the character at this position".
struct Refusal {
  index_t position;
  const char* reason;
};

// What a bond adds to the valence of its first atom, and of its second. A dative bond adds to one.
struct Bond {
  std::uint8_t first = 1;
  std::uint8_t second = 1;
  bool aromatic = false;  // written as a colon

  bool operator==(const Bond&) const = default;
  Bond reversed() const { return {second, first, aromatic}; }
};

inline constexpr int kUsualBonds = 4;
inline constexpr int kMaxBonds = 26;
inline constexpr int kMaxHydrogens = 15;
inline constexpr int kMaxCharge = 15;

// Rows of a fixed size take bonds in any order, and need no second pass to be laid out. The counts
// are wider than a byte, because a store to a byte may alias the parser's state.
struct Atom {
  index_t position;  // in the string
  index_t index;     // among the atoms that remain, while hydrogens are folded
  Element element;
  bool aromatic;
  bool bare;  // has no brackets, so that its hydrogens are implicit
  bool beside_aromatic;
  std::int16_t charge;
  std::int16_t hydrogens;
  std::int16_t valence;  // the orders of its bonds, and its hydrogens in brackets
  std::uint16_t degree;
  std::uint16_t ring_system;      // shared by a run of aromatic atoms; far runs may share one too
  index_t neighbours[kMaxBonds];  // ascending

  std::span<const index_t> row() const { return {neighbours, degree}; }
};

class Molecule {
 public:
  void start(offset_t max_atoms) {
    atoms_.reserve(max_atoms);
    n_atoms_ = 0;
    has_hydrogen_atoms_ = false;
    multiple_bonds_.clear();
  }

  std::span<const Atom> atoms() const { return {atoms_.data(), std::size_t(n_atoms_)}; }

  index_t add_bare_atom(index_t position, Element element, bool aromatic) {
    Atom& atom = atoms_[n_atoms_];
    atom.position = position;
    atom.element = element;
    atom.aromatic = aromatic;
    atom.bare = true;
    atom.beside_aromatic = false;
    atom.charge = 0;
    atom.hydrogens = atom.valence = atom.degree = 0;
    std::fill_n(atom.neighbours, kUsualBonds, 0);  // so many may be read, whatever the degree
    atom.ring_system = static_cast<std::uint16_t>(n_atoms_);
    return n_atoms_++;
  }

  index_t add_bracket_atom(index_t position, Element element, bool aromatic, int hydrogens,
                           int charge) {
    FASTDHC_ASSERT(hydrogens <= kMaxHydrogens && std::abs(charge) <= kMaxCharge);
    Atom& atom = atoms_[add_bare_atom(position, element, aromatic)];
    atom.bare = false;
    atom.hydrogens = atom.valence = static_cast<std::int16_t>(hydrogens);
    atom.charge = static_cast<std::int16_t>(charge);
    has_hydrogen_atoms_ |= element == kHydrogen;
    return n_atoms_ - 1;
  }

  // Bonds an atom to the one just added, which keeps both rows in order.
  void extend(index_t u, index_t v, Bond bond) {
    FASTDHC_ASSERT(u < v && v == n_atoms_ - 1);
    Atom &first = atoms_[u], &second = atoms_[v];
    append(first, v);
    append(second, u);
    second.ring_system = first.aromatic ? first.ring_system : second.ring_system;
    account(u, v, bond);
  }

  // Bonds any two atoms. `position` is that of the ring's number.
  void close_ring(index_t u, index_t v, Bond bond, index_t position) {
    if (u == v) throw Refusal{position, "bonds an atom to itself"};
    insert(atoms_[u], v, position);
    insert(atoms_[v], u, position);
    account(u, v, bond);
  }

  void finish() {
    if (has_hydrogen_atoms_) fold_hydrogens();
    for (const auto [u, v, order] : multiple_bonds_) {
      normalise_group(atoms_[u], atoms_[v], order);
      normalise_group(atoms_[v], atoms_[u], order);
    }
    std::uint64_t odd_systems = 0;
    for (Atom& atom : std::span(atoms_.data(), n_atoms_)) {
      int implicit = atom.bare ? kImplicitHydrogens(atom.element, atom.aromatic, atom.valence) : 0;
      if (implicit == ImplicitHydrogens::kImpossible) implicit = hydrogens_of_ligand(atom);
      if (atom.aromatic & ((atom.degree < 2) | !atom.beside_aromatic)) {
        throw Refusal{atom.position,
                      "is an aromatic atom outside an aromatic ring; a metal needs brackets"};
      }
      atom.hydrogens += implicit;
      atom.valence += implicit;
      odd_systems ^= std::uint64_t{awaits_double_bond(atom)} << atom.ring_system % 64;
    }
    if (odd_systems != 0) check_ring_systems();
  }

 private:
  struct MultipleBond {
    index_t u, v;
    int order;
  };

  static void append(Atom& atom, index_t neighbour) {
    if (atom.degree == kMaxBonds) throw Refusal{atom.position, "is an atom with over 26 bonds"};
    atom.neighbours[atom.degree++] = neighbour;
  }

  static void insert(Atom& atom, index_t neighbour, index_t position) {
    append(atom, neighbour);
    for (int i = atom.degree - 1; i > 0 && atom.neighbours[i - 1] >= neighbour; --i) {
      if (atom.neighbours[i - 1] == neighbour) throw Refusal{position, "bonds two atoms twice"};
      std::swap(atom.neighbours[i - 1], atom.neighbours[i]);
    }
  }

  void account(index_t u, index_t v, Bond bond) {
    atoms_[u].valence += bond.first;
    atoms_[v].valence += bond.second;
    if (bond.first > 1) multiple_bonds_.push_back({u, v, bond.first});
    if (bond.aromatic) atoms_[u].aromatic = atoms_[v].aromatic = true;
    atoms_[u].beside_aromatic |= atoms_[v].aromatic;
    atoms_[v].beside_aromatic |= atoms_[u].aromatic;
  }

  // A hydrogen stays an atom only if it is charged, alone, or bridges two atoms.
  void fold_hydrogens() {
    constexpr index_t kFolded = -1;
    index_t n_kept = 0;
    for (index_t v = 0; v < n_atoms_; ++v) {
      Atom& atom = atoms_[v];
      if (!is_loose_hydrogen(atom) ||
          (is_loose_hydrogen(partner(atom)) && atom.neighbours[0] > v)) {
        atom.index = n_kept++;
        continue;
      }
      atom.index = kFolded;
      Atom& host = partner(atom);
      // Implicit hydrogens come on top, and are fewer than four.
      if (++host.hydrogens > kMaxHydrogens - 4) {
        throw Refusal{host.position, "is an atom with too many hydrogens"};
      }
    }
    std::erase_if(multiple_bonds_, [&](const MultipleBond& bond) {
      return atoms_[bond.u].index == kFolded || atoms_[bond.v].index == kFolded;
    });
    for (MultipleBond& bond : multiple_bonds_) {
      bond = {atoms_[bond.u].index, atoms_[bond.v].index, bond.order};
    }
    for (Atom& atom : std::span(atoms_.data(), n_atoms_)) {
      index_t* const end = atom.neighbours + atom.degree;
      std::transform(atom.neighbours, end, atom.neighbours,
                     [&](index_t neighbour) { return atoms_[neighbour].index; });
      atom.degree = std::remove(atom.neighbours, end, kFolded) - atom.neighbours;
    }
    std::ignore = std::remove_if(atoms_.data(), atoms_.data() + n_atoms_,
                                 [](const Atom& atom) { return atom.index == kFolded; });
    n_atoms_ = n_kept;
  }

  static bool is_loose_hydrogen(const Atom& atom) {
    return atom.element == kHydrogen && atom.degree == 1 && atom.valence <= 1 &&
           atom.hydrogens == 0 && atom.charge == 0;
  }

  Atom& partner(const Atom& atom) const { return atoms_[atom.neighbours[0]]; }

  // Looks at a multiple bond from one side, for the groups that RDKit writes with charges.
  void normalise_group(Atom& centre, Atom& end, int order) {
    if (centre.charge != 0) return;
    const int valence = centre.valence + centre.aromatic;
    if (centre.element == kNitrogen && valence == 5) {
      // Nitro, N-oxide, nitrone and nitrile oxide; azide and diazo.
      if (is_oxo(end) || (end.element == kNitrogen && end.charge == 0 && order == 3)) {
        separate_charges(centre, end);
      }
    } else if (centre.element == kPhosphorus && centre.valence == 5 && centre.degree == 3) {
      // RC=P(=O)X and RN=P(=O)X.
      if ((end.element != kCarbon && end.element != kNitrogen) || end.degree < 2) return;
      for (const index_t v : centre.row()) {
        if (is_oxo(atoms_[v])) return separate_charges(centre, atoms_[v]);
      }
    } else if (is_halogen(centre.element) && centre.element != kFluorine) {
      // Perchlorate and its kin.
      const auto row = centre.row();
      const auto is_oxygen = [&](index_t v) { return atoms_[v].element == kOxygen; };
      if (valence > 7 || valence % 2 == 0 || !std::all_of(row.begin(), row.end(), is_oxygen))
        return;
      for (const index_t v : row) {
        if (is_oxo(atoms_[v])) separate_charges(centre, atoms_[v]);
      }
    }
  }

  static bool is_oxo(const Atom& atom) {
    return atom.element == kOxygen && atom.charge == 0 && atom.degree == 1 && atom.valence == 2 &&
           atom.hydrogens == 0;
  }

  // Turns one order of their bond into a pair of charges.
  static void separate_charges(Atom& centre, Atom& end) {
    ++centre.charge;
    --end.charge;
    --centre.valence;
    --end.valence;
    centre.bare = end.bare = false;
  }

  // A bare atom may pass its valence only by a dative bond to a metal that is written as plain.
  int hydrogens_of_ligand(const Atom& atom) const {
    for (const index_t neighbour : atom.row()) {
      if (is_metal(atoms_[neighbour].element)) return 0;
    }
    throw Refusal{atom.position,
                  "is an atom with too many bonds, which needs brackets and perhaps a charge"};
  }

  // Such an atom has an odd number of electrons left.
  static bool awaits_double_bond(const Atom& atom) {
    return atom.aromatic & (atom.element + atom.charge + atom.valence) & 1;
  }

  // Double bonds pair atoms off, so an odd number that await one is a mistake, as in c1ccnc1. The
  // count says nothing beside a metal, a wildcard or a radical.
  void check_ring_systems() {
    std::vector<bool> seen(n_atoms_);
    std::vector<index_t> system;
    for (index_t first = 0; first < n_atoms_; ++first) {
      if (!atoms_[first].aromatic || seen[first]) continue;
      bool odd = false, excused = false;
      seen[first] = true;
      system.assign(1, first);
      for (std::size_t i = 0; i < system.size(); ++i) {
        const Atom& atom = atoms_[system[i]];
        odd ^= awaits_double_bond(atom);
        excused |= !atom.bare && atom.valence == 2 && atom.element - atom.charge == kCarbon;
        for (const index_t v : atom.row()) {
          excused |= atoms_[v].element == kWildcard || is_metal(atoms_[v].element);
          if (!atoms_[v].aromatic || seen[v]) continue;
          seen[v] = true;
          system.push_back(v);
        }
      }
      if (odd && !excused) {
        throw Refusal{atoms_[first].position,
                      "starts an aromatic ring that lacks a hydrogen or a charge, as in [nH] or "
                      "[n+]"};
      }
    }
  }

  Buffer<Atom> atoms_;
  offset_t n_atoms_ = 0;
  bool has_hydrogen_atoms_ = false;
  std::vector<MultipleBond> multiple_bonds_;
};

}  // namespace fastdhc::smiles
