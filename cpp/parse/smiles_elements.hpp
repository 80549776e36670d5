// The elements' symbols, and the valences that tell how many hydrogens a bare atom has.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace fastdhc::smiles {

// By atomic number. 0 is the wildcard.
inline constexpr std::array<std::string_view, 119> kSymbols{
    "*",  "H",  "He", "Li", "Be", "B",  "C",  "N",  "O",  "F",  "Ne", "Na", "Mg", "Al", "Si",
    "P",  "S",  "Cl", "Ar", "K",  "Ca", "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni", "Cu",
    "Zn", "Ga", "Ge", "As", "Se", "Br", "Kr", "Rb", "Sr", "Y",  "Zr", "Nb", "Mo", "Tc", "Ru",
    "Rh", "Pd", "Ag", "Cd", "In", "Sn", "Sb", "Te", "I",  "Xe", "Cs", "Ba", "La", "Ce", "Pr",
    "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu", "Hf", "Ta", "W",
    "Re", "Os", "Ir", "Pt", "Au", "Hg", "Tl", "Pb", "Bi", "Po", "At", "Rn", "Fr", "Ra", "Ac",
    "Th", "Pa", "U",  "Np", "Pu", "Am", "Cm", "Bk", "Cf", "Es", "Fm", "Md", "No", "Lr", "Rf",
    "Db", "Sg", "Bh", "Hs", "Mt", "Ds", "Rg", "Cn", "Nh", "Fl", "Mc", "Lv", "Ts", "Og"};

// Any atomic number. Those that the rules speak of have names.
enum Element : std::uint8_t {
  kWildcard = 0,
  kHydrogen = 1,
  kBoron = 5,
  kCarbon = 6,
  kNitrogen = 7,
  kOxygen = 8,
  kFluorine = 9,
  kSilicon = 14,
  kPhosphorus = 15,
  kSulfur = 16,
  kChlorine = 17,
  kArsenic = 33,
  kSelenium = 34,
  kBromine = 35,
  kTellurium = 52,
  kIodine = 53,
  kNoElement = 255,
};

// Takes a capital, and a small letter or 0.
inline Element element_of(char capital, char small) {
  static constexpr auto kElements = [] {
    std::array<std::array<Element, 27>, 26> elements{};
    for (auto& row : elements) row.fill(kNoElement);
    for (std::size_t number = 1; number < kSymbols.size(); ++number) {
      const std::string_view symbol = kSymbols[number];
      elements[symbol[0] - 'A'][symbol.size() > 1 ? symbol[1] - 'a' : 26] = Element(number);
    }
    return elements;
  }();
  return kElements[capital - 'A'][small ? small - 'a' : 26];
}

constexpr bool may_be_aromatic(Element element) {
  for (const Element other : {kBoron, kCarbon, kNitrogen, kOxygen, kSilicon, kPhosphorus, kSulfur,
                              kArsenic, kSelenium, kTellurium}) {
    if (element == other) return true;
  }
  return false;
}

constexpr bool is_halogen(Element element) {
  return element == kFluorine || element == kChlorine || element == kBromine || element == kIodine;
}

// Noble gases pass for metals, since they too bond outside the rules of valence.
constexpr bool is_metal(Element element) {
  return element > kHydrogen && !may_be_aromatic(element) && !is_halogen(element);
}

// The hydrogens that OpenSMILES gives an atom without brackets: enough to reach its next normal
// valence, or for an aromatic atom its lowest, less one. As in RDKit, iodine may be hypervalent,
// and nitrogen with four bonds needs a charge.
class ImplicitHydrogens {
 public:
  static constexpr int kImpossible = -1;

  constexpr ImplicitHydrogens() {
    allow(kBoron, {3});
    allow(kCarbon, {4});
    allow(kNitrogen, {3, 5});
    allow(kOxygen, {2});
    allow(kPhosphorus, {3, 5});
    allow(kSulfur, {2, 4, 6});
    allow(kFluorine, {1});
    allow(kChlorine, {1});
    allow(kBromine, {1});
    allow(kIodine, {1, 3, 5});
    counts_[kNitrogen][false][4] = kImpossible;
  }

  constexpr int operator()(Element element, bool aromatic, int valence) const {
    return counts_[element][aromatic][valence < kValences ? valence : kValences - 1];
  }

 private:
  static constexpr int kValences = 8;

  constexpr void allow(Element element, std::initializer_list<int> normal) {
    auto& [plain, aromatic] = counts_[element];
    plain.fill(kImpossible);
    aromatic.fill(kImpossible);
    int valence = 0;
    for (const int next : normal) {
      for (; valence <= next; ++valence) {
        plain[valence] = static_cast<std::int8_t>(next - valence);
        const int spare = *normal.begin() - 1 - valence;
        aromatic[valence] = static_cast<std::int8_t>(spare > 0 ? spare : 0);
      }
    }
  }

  std::array<std::array<std::array<std::int8_t, kValences>, 2>, kSymbols.size()> counts_{};
};

inline constexpr ImplicitHydrogens kImplicitHydrogens;

}  // namespace fastdhc::smiles
