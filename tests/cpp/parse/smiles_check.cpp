// Runs the SMILES parser under a sanitizer: on known molecules, on damaged ones, and at its limits.
#include <random>
#include <stdexcept>

#include "smiles_verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

namespace {

const std::vector<std::string> kSamples{
    "CC(=O)Oc1ccccc1C(=O)O aspirin",
    "C[C@@H]([NH3+])C(=O)[O-].[Na+] |&1:1|",
    "[H]N([2H])c1cc[nH]c1N(=O)=O",
    "C%10CC%(123)C=%10C%(123)",
    "FS(F)(F)(F)(F)c1ccc2[se]ccc2n1->[Pt@SP1:7]<-N",
    "CN=N#N.O=Cl(=O)(=O)[O-].CP(=O)=NC.[H][H]",
};

std::string repeated(const std::string& part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += part;
  return text;
}

std::size_t n_atoms_of(const std::string& text) { return parse_plainly({text}, 1)[0].rows.size(); }

void check_known_molecule() {
  const PlainMolecule expected{{"CH2+0", "NH0+1", "OH0-1", "CH1+0"},
                               {{1, 3}, {0, 2, 3}, {1}, {0, 1}}};
  require(parse_plainly({"[H]C1N(=O)=C1"}, 1)[0] == expected, "known molecule");
}

// Enough text for several waves on each number of threads.
void check_damaged_molecules() {
  std::mt19937 random(1);
  std::vector<std::string> strings;
  for (int i = 0; i < 8000; ++i) {
    std::string text = kSamples[random() % kSamples.size()];
    const std::string& other = kSamples[random() % kSamples.size()];
    if (i % 3 == 1) text[random() % text.size()] = other[random() % other.size()];
    if (i % 9 == 2) text.resize(random() % text.size());
    strings.push_back(text);
  }
  const auto expected = parse_plainly(strings, 1);
  for (const int n_threads : {2, 5}) {
    require(parse_plainly(strings, n_threads) == expected, "result on threads");
  }
  strings.resize(300);
  verify(strings);
}

void check_limits() {
  for (const std::string& sample : kSamples) require(n_atoms_of(sample) > 0, "refusal");
  require(n_atoms_of(repeated("C(", 30000) + "C" + repeated(")", 30000)) == 30001, "deep branch");
  require(n_atoms_of("[U]" + repeated("(C)", 26)) == 27, "most bonds");
  require(n_atoms_of("[U]" + repeated("(C)", 27)) == 0, "too many bonds");
  require(n_atoms_of("[UH9]" + repeated("([H])", 9)) == 0, "too many hydrogens");
  require(n_atoms_of(repeated("C", 1'000'001)) == 0, "too long a string");
  require(parse_plainly({}, 2).empty(), "no rows");
  try {
    const offset_t spans[] = {1, 3};
    smiles::parse_smiles("CC", spans, all_settings(1)[0]);
    require(false, "span outside the text");
  } catch (const std::out_of_range&) {
  }
}

}  // namespace

int main() {
  check_known_molecule();
  check_damaged_molecules();
  check_limits();
}
