// The grammar of OpenSMILES, with what RDKit adds: dative bonds, ~, and ring numbers as %(123).
//
// One pass from left to right hands atoms and bonds to a Molecule. Branches wait on a stack, so no
// depth of nesting recurses. Isotopes, stereochemistry and atom classes are checked and dropped.
// The SMILES ends at the first blank: what follows is a name, or the fields of CXSMILES.
#pragma once

#include <string_view>
#include <vector>

#include "parse/smiles_molecule.hpp"

namespace fastdhc::smiles {

inline constexpr offset_t kMaxLength = 1'000'000;

class Parser {
 public:
  // Throws a Refusal. The result lasts until the next call.
  [[gnu::flatten]] const Molecule& parse(std::string_view text) {
    if (std::ssize(text) > kMaxLength) {
      throw Refusal{kMaxLength, "is past the limit of 1,000,000 characters"};
    }
    start(text);
    while (at_ < end_ && is_blank(*at_)) ++at_;
    read_chain();
    if (!branches_.empty()) {
      throw Refusal{branches_.back().position, "opens a branch that is never closed"};
    }
    if (n_open_rings_ > 0) throw Refusal{first_open_ring(), "opens a ring that is never closed"};
    molecule_.finish();
    return molecule_;
  }

 private:
  static constexpr index_t kNoAtom = -1;
  static constexpr int kNoNumber = -1;
  static constexpr int kUsualRings = 100;

  struct Branch {
    index_t atom, position;
  };

  struct Ring {
    index_t atom = kNoAtom, position = 0;
    Bond bond;
  };

  static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
  static bool is_small(char c) { return c >= 'a' && c <= 'z'; }

  void start(std::string_view text) {
    begin_ = at_ = text.data();
    end_ = begin_ + text.size();
    molecule_.start(std::ssize(text));
    branches_.clear();
    if (n_open_rings_ > 0) rings_.assign(kUsualRings, {});  // left by a refusal
    n_open_rings_ = 0;
  }

  index_t position() const { return static_cast<index_t>(at_ - begin_); }

  // The end of the text reads as a blank.
  char peek() const { return at_ < end_ ? *at_ : ' '; }

  bool accept(char wanted) {
    const bool found = peek() == wanted;
    at_ += found;
    return found;
  }

  [[noreturn]] void refuse(const char* reason) const { throw Refusal{position(), reason}; }

  // Each turn of the loop starts just after an atom, a ring number or a closed branch.
  void read_chain() {
    index_t last = read_atom();
    while (true) {
      if (const index_t atom = try_bare_atom(); atom != kNoAtom) {
        molecule_.extend(last, atom, {});
        last = atom;
      } else if (is_digit(peek())) {
        read_ring(last, {});
      } else if (peek() == '(') {
        branches_.push_back({last, position()});
        ++at_;
        last = accept('.') ? read_atom() : read_bonded_atom(last, read_bond());
      } else if (peek() == ')') {
        if (branches_.empty()) refuse("closes a branch that was never opened");
        last = branches_.back().atom;
        branches_.pop_back();
        ++at_;
      } else if (is_blank(peek())) {
        return;
      } else if (accept('.')) {
        last = read_atom();
      } else if (const Bond bond = read_bond(); is_digit(peek()) || peek() == '%') {
        read_ring(last, bond);
      } else {
        last = read_bonded_atom(last, bond);
      }
    }
  }

  // Returns a single bond if none is written.
  Bond read_bond() {
    if (accept('=')) return {2, 2};
    if (peek() > '\\' && peek() != '~') return {};  // spares aromatic atoms the tests below
    if (accept('-')) return accept('>') ? Bond{0, 1} : Bond{};
    if (accept('#')) return {3, 3};
    if (accept('$')) return {4, 4};
    if (accept(':')) return {1, 1, true};
    if (accept('~')) return {0, 0};
    if (accept('<')) {
      if (!accept('-')) refuse("stands where the - of a dative bond should");
      return {1, 0};
    }
    if (accept('\\')) {
      accept('\\');  // as escaped for JSON or SQL
    } else {
      accept('/');
    }
    return {};
  }

  index_t read_bonded_atom(index_t last, Bond bond) {
    const index_t atom = read_atom();
    molecule_.extend(last, atom, bond);
    return atom;
  }

  index_t read_atom() {
    if (const index_t atom = try_bare_atom(); atom != kNoAtom) return atom;
    if (peek() == '[') return read_bracket_atom();
    if (is_blank(peek())) refuse("comes where an atom should");
    if (peek() == '>') refuse("belongs to a reaction, whose sides must be given apart");
    if (is_capital(peek()) || is_small(peek())) {
      refuse("is no atom; all but B, C, N, O, P, S, F, Cl, Br and I need brackets");
    }
    refuse("stands where an atom should");
  }

  index_t try_bare_atom() {
    static constexpr auto kBare = [] {
      std::array<Element, 256> bare{};
      bare.fill(kNoElement);
      for (const Element element : {kWildcard, kBoron, kCarbon, kNitrogen, kOxygen, kFluorine,
                                    kPhosphorus, kSulfur, kIodine}) {
        const char letter = kSymbols[element][0];
        bare[letter] = element;
        if (may_be_aromatic(element)) bare[letter - 'A' + 'a'] = element;
      }
      return bare;
    }();
    const index_t first = position();
    const char letter = peek();
    Element element = kBare[static_cast<unsigned char>(letter)];
    if (element == kNoElement) return kNoAtom;
    ++at_;
    if (peek() == 'l' && letter == 'C') {
      element = kChlorine;
      ++at_;
    } else if (peek() == 'r' && letter == 'B') {
      element = kBromine;
      ++at_;
    }
    return molecule_.add_bare_atom(first, element, letter >= 'a');
  }

  // [isotope symbol chirality hydrogens charge :class]
  index_t read_bracket_atom() {
    const index_t first = position();
    ++at_;
    read_number(4);
    const bool aromatic = is_small(peek());
    const Element element = read_symbol();
    skip_chirality();
    int hydrogens = 0;
    if (accept('H')) hydrogens = is_digit(peek()) ? read_number(1) : 1;
    const int charge = read_charge();
    if (accept(':') && read_number(9) == kNoNumber) refuse("stands where an atom's class should");
    if (is_blank(peek())) throw Refusal{first, "opens a bracket that is never closed"};
    if (!accept(']')) refuse("has no meaning at this place in a bracket");
    return molecule_.add_bracket_atom(first, element, aromatic, hydrogens, charge);
  }

  Element read_symbol() {
    if (accept('*')) return kWildcard;
    const Refusal unknown{position(), "does not start the symbol of an element"};
    const bool aromatic = is_small(peek());
    if (!aromatic && !is_capital(peek())) throw unknown;
    const char capital = aromatic ? static_cast<char>(*at_ - 'a' + 'A') : *at_;
    ++at_;
    const Element element = element_of(capital, is_small(peek()) ? *at_++ : 0);
    if (element == kNoElement || (aromatic && !may_be_aromatic(element))) throw unknown;
    return element;
  }

  void skip_chirality() {
    if (!accept('@') || accept('@')) return;
    const std::string_view rest(at_, end_ - at_);
    for (const std::string_view shape : {"TH", "AL", "SP", "TB", "OH"}) {
      if (!rest.starts_with(shape)) continue;
      at_ += shape.size();
      read_number(2);
      return;
    }
  }

  int read_charge() {
    const char sign = peek();
    if (sign != '+' && sign != '-') return 0;
    const index_t first = position();
    ++at_;
    int size = read_number(2);
    if (size == kNoNumber) {
      size = 1;
      while (accept(sign)) ++size;
    }
    if (size > kMaxCharge) throw Refusal{first, "starts a charge of more than 15"};
    return sign == '+' ? size : -size;
  }

  int read_number(int max_digits) {
    if (!is_digit(peek())) return kNoNumber;
    int number = 0;
    for (int i = 0; i < max_digits && is_digit(peek()); ++i) number = 10 * number + (*at_++ - '0');
    return number;
  }

  int read_ring_number() {
    if (!accept('%')) return *at_++ - '0';
    const index_t first = position();
    const bool enclosed = accept('(');
    const int number = read_number(enclosed ? 5 : 2);
    if (number == kNoNumber || (enclosed ? !accept(')') : position() != first + 2)) {
      throw Refusal{first - 1, "needs two digits after it, or a number in parentheses"};
    }
    if (number >= std::ssize(rings_)) rings_.resize(number + 1);
    return number;
  }

  // A ring's bond may be written at either end, or at both alike.
  void read_ring(index_t atom, Bond bond) {
    const index_t first = position();
    Ring& ring = rings_[read_ring_number()];
    if (ring.atom == kNoAtom) {
      ring = {atom, first, bond};
      ++n_open_rings_;
      return;
    }
    if (ring.bond == Bond{}) {
      ring.bond = bond.reversed();
    } else if (bond != Bond{} && bond.reversed() != ring.bond) {
      throw Refusal{first, "closes a ring with another bond than it was opened with"};
    }
    molecule_.close_ring(ring.atom, atom, ring.bond, first);
    ring.atom = kNoAtom;
    --n_open_rings_;
  }

  index_t first_open_ring() const {
    index_t first = position();
    for (const Ring& ring : rings_) {
      if (ring.atom != kNoAtom) first = std::min(first, ring.position);
    }
    return first;
  }

  const char* begin_ = nullptr;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  Molecule molecule_;
  std::vector<Branch> branches_;
  std::vector<Ring> rings_ = std::vector<Ring>(kUsualRings);
  int n_open_rings_ = 0;
};

}  // namespace fastdhc::smiles
