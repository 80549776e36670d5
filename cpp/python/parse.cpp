// Binds the parsers. fastdhc/_backends/interface/parse.py describes the methods.
#include "parse/graph6.hpp"
#include "parse/lists.hpp"
#include "parse/table.hpp"
#include "python/arrays.hpp"
#include "python/backend.hpp"

namespace fastdhc {
namespace {

// The class of that name in the interface.
py::object interface(const char* name) {
  return py::module_::import("fastdhc._backends.interface.parse").attr(name);
}

// Holding `buffer` keeps the bytes in place.
std::string_view view_text(const py::buffer_info& buffer) {
  if (buffer.ndim != 1 || buffer.itemsize != 1 || (buffer.size > 1 && buffer.strides[0] != 1)) {
    throw py::type_error("expected contiguous bytes");
  }
  return {static_cast<const char*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

Dialect to_dialect(py::handle dialect) {
  return {dialect.attr("delimiter").cast<char>(), dialect.attr("decimal").cast<char>(),
          dialect.attr("comments").cast<std::string>()};
}

template <class Enum>
Enum to_enum(py::handle object, Enum last) {
  const int value = object.cast<int>();
  if (value < 0 || value > static_cast<int>(last)) throw py::value_error("unknown enumerator");
  return static_cast<Enum>(value);
}

RowShape to_row_shape(py::handle dialect, const py::iterable& roles) {
  RowShape shape{{}, 0, to_enum(dialect.attr("rest"), Rest::join)};
  for (const py::handle role : roles) shape.roles.push_back(to_enum(role, Role::text));
  const py::object min_cells = dialect.attr("min_cells");
  shape.min_cells = min_cells.is_none() ? std::ssize(shape.roles) : min_cells.cast<offset_t>();
  return shape;
}

py::str to_str(std::string_view text, const char* errors = "replace") {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors);
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

py::array to_python(Names names) {
  if (auto* const ids = std::get_if<std::vector<std::int64_t>>(&names)) {
    return hand_over(std::move(*ids));
  }
  const StringList& texts = std::get<StringList>(names);
  py::array array(py::dtype("O"), texts.size());  // of null pointers
  auto* const items = static_cast<PyObject**>(array.mutable_data());
  for (offset_t i = 0; i < texts.size(); ++i) {
    if (i % 65536 == 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
    items[i] = to_str(texts[i]).release().ptr();
  }
  return array;
}

py::object to_python(Coded coded, offset_t n_rows) {
  return interface("Coded")(hand_over(std::move(coded.codes), {coded.n_columns, n_rows}),
                            to_python(std::move(coded.names)));
}

py::object to_python(const std::optional<Fault>& fault) {
  if (!fault) return py::none();
  return interface("Fault")(interface("FaultKind")(static_cast<int>(fault->kind)), fault->line,
                            fault->column, to_str(fault->text), fault->n_cells);
}

py::object table(const Backend& backend, const py::buffer& text, py::handle dialect,
                 const py::iterable& roles, offset_t first_line, int n_threads) {
  const py::buffer_info buffer = text.request();
  const std::string_view bytes = view_text(buffer);
  const Dialect rules = to_dialect(dialect);
  const RowShape shape = to_row_shape(dialect, roles);
  ParsedTable parsed = backend.run(n_threads, [&](const Settings& settings) {
    return parse_table(bytes, rules, shape, first_line, settings);
  });
  const offset_t n_rows = parsed.n_rows;
  py::list keys;
  for (Coded& key : parsed.keys) keys.append(to_python(std::move(key), n_rows));
  return interface("ParsedTable")(
      n_rows, hand_over(std::move(parsed.numbers), {n_rows, shape.count(Role::number)}),
      hand_over(std::move(parsed.integers), {n_rows, shape.count(Role::integer)}),
      to_python(std::move(parsed.nodes), n_rows), keys,
      hand_over(std::move(parsed.texts), {shape.count(Role::text), n_rows, offset_t{2}}),
      py::make_tuple(hand_over(std::move(parsed.lines.rows)),
                     hand_over(std::move(parsed.lines.numbers))),
      parsed.rowlike_comment, to_python(parsed.fault));
}

py::object lists(const Backend& backend, const py::buffer& text, py::handle dialect,
                 offset_t first_line, int n_threads) {
  const py::buffer_info buffer = text.request();
  const std::string_view bytes = view_text(buffer);
  const Dialect rules = to_dialect(dialect);
  ParsedLists parsed = backend.run(n_threads, [&](const Settings& settings) {
    return parse_lists(bytes, rules, first_line, settings);
  });
  const offset_t n_cells = parsed.offsets.back();
  return interface("ParsedLists")(to_python(std::move(parsed.cells), n_cells),
                                  hand_over(std::move(parsed.offsets)),
                                  hand_over(std::move(parsed.lines)), to_python(parsed.fault));
}

// Bytes that are not UTF-8 come and go as surrogates.
py::list split_rows(const py::iterable& lines, py::handle dialect) {
  constexpr const char* kEscape = "surrogateescape";
  const Syntax syntax(to_dialect(dialect));
  py::list rows;
  for (const py::handle line : lines) {
    const py::bytes text = line.attr("encode")("utf-8", kEscape);
    Scanner scanner(syntax, text, 1);
    py::list cells;
    for (scanner.begin_row(); scanner.has_cell();) {
      Scanner before = scanner;
      Cell cell = scanner.next_cell();
      if (cell.has_open_quote) cell = before.rest_of_line();
      cells.append(cell.has_doubled_quotes ? to_str(cell.value(), kEscape)
                                           : to_str(cell.text, kEscape));
    }
    rows.append(cells);
  }
  return rows;
}

py::object graph6(const Backend& backend, const py::buffer& text, bool directed,
                  const py::function& admit, int n_threads) {
  const py::buffer_info buffer = text.request();
  const std::string_view bytes = view_text(buffer);
  const auto admit_with_gil = [&](offset_t n_nodes, offset_t n_edges) {
    py::gil_scoped_acquire gil;
    admit(n_nodes, n_edges);
  };
  DecodedGraphs graphs = backend.run(n_threads, [&](const Settings& settings) {
    return decode_graph6(bytes, directed, admit_with_gil, settings);
  });
  const offset_t n_nodes = graphs.graph_offsets.back(), n_entries = graphs.indptr[n_nodes];
  py::object fault = py::none();
  if (graphs.fault) fault = py::make_tuple(graphs.fault->graph, graphs.fault->position);
  const py::object csr = interface("Csr")(hand_over(std::move(graphs.indptr), {n_nodes + 1}),
                                          hand_over(std::move(graphs.indices), {n_entries}),
                                          hand_over(std::move(graphs.graph_offsets)));
  return interface("DecodedGraphs")(csr, graphs.self_loops, graphs.repeated_edges, fault);
}

}  // namespace

void bind_parse(py::module_& module, BackendClass& backend) {
  module.def("split_rows", &split_rows);
  backend.def("parse_table", &table).def("parse_lists", &lists).def("decode_graph6", &graph6);
}

}  // namespace fastdhc
