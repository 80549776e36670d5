// Parses seeded tables on several threads, under the sanitizers.
#include <random>

#include "verify_table.hpp"

namespace {

using namespace fastdhc;

std::string random_numeral(std::mt19937_64& random) {
  const auto digits = [&](int most) { return std::to_string(random()).substr(0, random() % most); };
  std::string numeral = (random() % 2 ? "-" : "") + digits(4) + "0." + digits(19);
  if (random() % 4 == 0) numeral += (random() % 2 ? "e-" : "E") + std::to_string(random() % 340);
  return numeral;
}

// Small ids, ids that need the hash table, names, and names that hold a line end.
std::string random_node(std::mt19937_64& random, int kind) {
  const std::string id = std::to_string(random() % 300);
  const std::string forms[] = {id, "-1" + id + "000000000", "\xc3\xa9" + id,
                               "\"a\"\"\n" + id + "\""};
  return forms[random() % (kind + 1)];
}

}  // namespace

int main() {
  std::mt19937_64 random(0);
  for (int i = 0; i < 20'000; ++i) testing::verify_strtod(random_numeral(random));

  const RowShape shape{
      {Role::node, Role::number, Role::text, Role::node, Role::key, Role::integer}, 6, Rest::fault};
  for (int kind = 0; kind < 4; ++kind) {
    for (const std::string delimiter : {";", " "}) {
      std::string text;
      for (int row = 0; row < 300; ++row) {
        for (const Role role : shape.roles) {
          text += role == Role::number ? random_numeral(random)
                                       : random_node(random, role == Role::integer ? 1 : kind);
          text += delimiter;
        }
        text += random() % 20 ? "\r\n" : "\n\n# a comment\n";
      }
      const Dialect dialect{delimiter[0], kind % 2 ? ',' : '.'};
      if (dialect.decimal == ',') std::ranges::replace(text, '.', ',');
      for (const std::string& variant : {text, text + "1\n" + text}) {
        testing::verify_table(variant, dialect, shape, testing::all_settings(3));
      }
      testing::verify_lists(text, dialect, testing::all_settings(3));
    }
  }
}
