// Four bytes choose the dialect and the roles, and the rest is the text.
#include "verify_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fastdhc;
  if (size < 4 || size > 300) return -1;
  const Dialect dialect{", \t;|.#e"[data[0] % 8], ".,"[data[0] / 8 % 2], data[0] & 16 ? "" : "#%"};
  RowShape shape{{}, 0, static_cast<Rest>(data[1] % 3)};
  for (int column = 0, roles = data[2] << 8 | data[3]; column < data[1] / 3 % 5;
       ++column, roles /= 6) {
    shape.roles.push_back(static_cast<Role>(roles % 6));
  }
  shape.min_cells = data[0] & 32 ? std::ssize(shape.roles) : data[0] >> 6;
  const std::string_view text(reinterpret_cast<const char*>(data) + 4, size - 4);

  const std::vector<Settings> all = testing::all_settings(1);
  const std::vector<Settings> whole_and_in_chunks{all.front(), all.back()};
  testing::verify_table(text, dialect, shape, whole_and_in_chunks);
  testing::verify_lists(text, dialect, whole_and_in_chunks);
  testing::verify_strtod(text);
  return 0;
}
