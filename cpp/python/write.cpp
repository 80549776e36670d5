// Binds the writing of tables. fastdhc/_backends/interface/write.py describes the method.
#include "python/arrays.hpp"
#include "python/backend.hpp"
#include "write/table.hpp"

namespace fastdhc {
namespace {

Cells view_cells(py::handle block) {
  if (Array<double>::check_(block)) {
    return DenseCells<double>{view<double>(block), block.cast<py::array>().shape(1)};
  }
  if (Array<std::int64_t>::check_(block)) {
    return DenseCells<std::int64_t>{view<std::int64_t>(block), block.cast<py::array>().shape(1)};
  }
  if (py::hasattr(block, "offsets")) {
    const auto bytes = view<std::uint8_t>(block.attr("text"));
    return TextCells{{reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                     view<offset_t>(block.attr("offsets"))};
  }
  return SparseCells{view<offset_t>(block.attr("indptr")), view<index_t>(block.attr("indices")),
                     view<std::int64_t>(block.attr("values")),
                     block.attr("width").cast<offset_t>()};
}

py::list format(const Backend& backend, const py::list& given, offset_t n_rows, char delimiter,
                int n_threads) {
  std::vector<Cells> blocks;
  for (const py::handle block : given) blocks.push_back(view_cells(block));
  std::vector<Text> parts = backend.run(n_threads, [&](const Settings& settings) {
    return format_table(blocks, n_rows, delimiter, settings);
  });
  py::list result;
  for (Text& part : parts)
    result.append(hand_over(std::move(part.bytes), {part.size}).attr("data"));
  return result;
}

}  // namespace

void bind_write(BackendClass& backend) { backend.def("format_table", &format); }

}  // namespace fastdhc
