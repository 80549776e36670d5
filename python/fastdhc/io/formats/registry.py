"""Every format that is read, and how a file is recognised: by signature, and else by extension."""

import codecs
import re
import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import (
    adjlist,
    afni,
    cifti,
    dimacs,
    dsi_studio,
    gexf,
    gml,
    graph6,
    graphml,
    json_graphs,
    konect,
    lgl,
    mapped,
    matlab,
    matrix_market,
    metis,
    numpy_files,
    ogb,
    pajek,
    parquet,
    sdf,
    sif,
    smiles,
    spreadsheet,
    table,
    tu,
)
from fastdhc.io.formats.foreign import FOREIGN, Foreign
from fastdhc.io.source import START_BYTES, NotAGraphError, Part, Source, reached, split_extension

Reader = Callable[[Source, InputOptions], Iterator[Draft]]
# Yields a file's parts in order, or returns None for a file that can only be read whole.
Splitter = Callable[[Source, InputOptions], Iterator[Part] | None]


class Format(NamedTuple):
    name: str
    read: Reader
    options: frozenset[str] = frozenset()  # those of FORMAT_OPTIONS that it honours
    extensions: tuple[str, ...] = ()
    signature: re.Pattern[bytes] | None = None  # matches the start of the content
    split: Splitter | None = None


def _format(
    name: str,
    read: Reader,
    options: str = "",
    extensions: str = "",
    signature: bytes = b"",
    split: Splitter | None = None,
) -> Format:
    pattern = re.compile(signature) if signature else None
    return Format(name, read, frozenset(options.split()), tuple(extensions.split()), pattern, split)


def _format_of_parts(
    name: str, split: Splitter, options: str, extensions: str, signature: bytes = b""
) -> Format:
    """Describe a format that is always read part after part."""

    def read(source: Source, options: InputOptions) -> Iterator[Draft]:
        return (part.parse(options) for part in split(source, options) or ())

    return _format(name, read, options, extensions, signature, split)


_OF_MOLECULES = "column properties names"
_OF_COLUMNS = f"format ends by ids smiles timeseries n_nodes weight {_OF_MOLECULES}"
_OF_TABLES = f"{_OF_COLUMNS} header delimiter decimal comments"
_OF_ARRAYS = "format ends by ids timeseries n_nodes weight"
_OF_VARIABLES = f"{_OF_ARRAYS} variable names"
_OF_KEYS = "weight node_label node_attributes"

TABLE = _format(
    "a table",
    table.read_table,
    _OF_TABLES,
    ".csv .tsv .txt .dat .tab .adj .edge .1d",
    split=table.split_table,
)
EDGE_LIST = _format("an edge list", table.read_edge_list, _OF_TABLES, ".edges .edgelist .el")
NCOL = _format("an edge list", table.read_ncol, _OF_TABLES, ".ncol")
FILE_FORMATS = (
    TABLE,
    EDGE_LIST,
    NCOL,
    _format("Excel", spreadsheet.read_xlsx, f"{_OF_COLUMNS} header comments variable", ".xlsx"),
    _format(
        "Parquet",
        parquet.read_parquet,
        _OF_COLUMNS,
        ".parquet .pq",
        rb"PAR1[\x00-\x1f]",
        parquet.split_parquet,
    ),
    _format_of_parts(
        "SMILES",
        smiles.split_smi,
        f"{_OF_MOLECULES} smiles header delimiter comments",
        ".smi .smiles .cxsmiles .ism",
    ),
    _format_of_parts("SDF", sdf.split_sdf, _OF_MOLECULES, ".sdf .sd .mol", sdf.SIGNATURE),
    _format("NumPy", numpy_files.read_npy, _OF_ARRAYS, ".npy", rb"\x93NUMPY"),
    _format("NumPy", numpy_files.read_npz, _OF_VARIABLES, ".npz", numpy_files.NPZ_SIGNATURE),
    _format("MATLAB", matlab.read_matlab, _OF_VARIABLES, ".mat", matlab.SIGNATURE),
    _format("CIFTI", cifti.read_cifti, "timeseries", ".pconn.nii .ptseries.nii", cifti.SIGNATURE),
    _format("AFNI's matrices", afni.read_afni, "variable", ".netcc", afni.SIGNATURE),
    _format("a connectogram", dsi_studio.read_connectogram, "", "", dsi_studio.SIGNATURE),
    _format("Matrix Market", matrix_market.read_matrix_market, "", ".mtx", matrix_market.SIGNATURE),
    _format("GraphML", graphml.read_graphml, _OF_KEYS, ".graphml", graphml.SIGNATURE),
    _format("GEXF", gexf.read_gexf, _OF_KEYS, ".gexf", gexf.SIGNATURE),
    _format("GML", gml.read_gml, _OF_KEYS, ".gml", gml.SIGNATURE),
    _format("JSON", json_graphs.read_json, _OF_KEYS, ".json .cyjs", json_graphs.SIGNATURE),
    _format("Pajek", pajek.read_pajek, "weight", ".net .pajek .paj", pajek.SIGNATURE),
    _format("DIMACS", dimacs.read_dimacs, "weight", ".dimacs .gr .col .clq", dimacs.SIGNATURE),
    _format("KONECT", konect.read_konect, "format weight", "", konect.SIGNATURE),
    _format("METIS", metis.read_metis, "weight", ".graph .metis .chaco"),
    _format("an adjacency list", adjlist.read_adjlist, "delimiter comments", ".adjlist"),
    _format("SIF", sif.read_sif, "delimiter", ".sif"),
    _format("LGL", lgl.read_lgl, "weight", ".lgl"),
    _format(
        "graph6",
        graph6.read_graph6,
        "",
        ".g6 .graph6 .s6 .sparse6 .d6 .digraph6",
        graph6.SIGNATURE,
        graph6.split_graph6,
    ),
)
TU = _format("a TU folder", tu.read_tu, "weight")
OGB = _format("an OGB folder", ogb.read_ogb, "weight properties")
MAPPED = _format("a mapped folder", mapped.read_mapped)

# The options that only some formats honour.
FORMAT_OPTIONS = frozenset().union(*(known.options for known in FILE_FORMATS))

# Parsing these lets go of the GIL, so that threads can share a folder of them.
THREADED_EXTENSIONS = frozenset(
    [*TABLE.extensions, *EDGE_LIST.extensions, *NCOL.extensions, ".npy"]
)

_KNOWN: Sequence[Format | Foreign] = (*FILE_FORMATS, *FOREIGN)
_BY_SIGNATURE = [(known.signature.match, known) for known in _KNOWN if known.signature]
_BY_EXTENSION = {extension: known for known in reversed(_KNOWN) for extension in known.extensions}
_NOTES = re.compile(r"read_?me|licen[sc]e|notes?|changes|changelog|citation", re.IGNORECASE)


def recognise(source: Source) -> tuple[Format, bytes]:
    """Return a file's format and its first bytes, or raise NotAGraphError with the reason.

    Text that no signature or extension claims is a table if the file was asked for by name. A file
    whose extension promises a graph, but which holds something else, is a plain InputError.
    """
    stem, extension = split_extension(source.path.name)
    promised = _BY_EXTENSION.get(extension)
    if source.in_folder and _NOTES.fullmatch(stem):
        raise NotAGraphError(
            f"{source.label}: has the name of a README or other notes; if it is a graph, give "
            "its own path"
        )
    try:
        start = _read_start(source)
    except InputError as error:
        if source.in_folder and not isinstance(promised, Format):
            raise NotAGraphError(str(error)) from error
        raise

    head = start.removeprefix(codecs.BOM_UTF8)
    found = next((known for matches, known in _BY_SIGNATURE if matches(head)), promised)
    if isinstance(found, Format):
        return found, start
    if isinstance(promised, Foreign):  # says more than a signature such as XML's
        raise NotAGraphError(f"{source.label}: is {promised.name}; {promised.remedy}")
    if found is not None:
        refusal = NotAGraphError if promised is None else InputError
        raise refusal(f"{source.label}: is {found.name}; {found.remedy}")
    if b"\0" in head:
        raise NotAGraphError(
            f"{source.label}: is neither UTF-8 text nor in a known format; give it the extension "
            "of its format, or save it as CSV"
        )
    if source.in_folder:
        raise NotAGraphError(
            f"{source.label}: has no extension of a graph file; choose it with pattern=, if it is "
            "a table"
        )
    return TABLE, start


def recognise_folder(source: Source, file_names: Collection[str]) -> Format | None:
    """Return the format of a folder whose files make up one data set, if they do."""
    if tu.find_name(source, file_names):
        return TU
    if ogb.is_ogb(source, file_names):
        return OGB
    if mapped.FILES.issubset(file_names):
        return MAPPED
    return None


def graph_stem(file_name: str) -> str:
    """Return a file's name without the extensions of its format and compression."""
    stem, extension = split_extension(file_name)
    return stem if isinstance(_BY_EXTENSION.get(extension), Format) else file_name


def _read_start(source: Source) -> bytes:
    with reached(source):
        if not stat.S_ISREG(source.path.stat().st_mode):  # opening a pipe could wait for ever
            raise NotAGraphError(f"{source.label}: is not a regular file; save its content to one")
    return source.read_start(START_BYTES)
