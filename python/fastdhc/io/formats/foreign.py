"""Formats that are known but not read. Each is refused by its name, with the way to convert it."""

import re
from typing import NamedTuple


class Foreign(NamedTuple):
    name: str
    remedy: str
    extensions: tuple[str, ...]
    signature: re.Pattern[bytes] | None


def _foreign(name: str, remedy: str, extensions: str, signature: bytes = b"") -> Foreign:
    pattern = re.compile(signature) if signature else None
    return Foreign(name, remedy, tuple(extensions.split()), pattern)


_GEPHI = "open it in Gephi, and export it as GraphML"
_EDGES = "save its edges as a table with the columns source and target"
_UNPACK = "unpack it, and give the path of what it holds"
_LOAD = "load it with {}, and give the graphs to fastdhc.as_batch"
_LEAVE = "leave it out"
_C_COMMENTS = rb"(?:\s|//[^\n]*|#[^\n]*|/\*(?s:.*?)\*/)*+"

FOREIGN = (
    # Graphs
    _foreign(
        "a Graphviz DOT file",
        "convert it with Graphviz's gv2gml",
        ".dot .gv",
        _C_COMMENTS + rb'(?i:(?:strict\s+)?(?:di)?graph)(?:\s+(?:\w+|"[^"]*"))?\s*\{\s',
    ),
    _foreign("a UCINET DL file", _GEPHI, ".dl", rb"(?i)\s*dl[\s,]+(?:n[rcm]?|format)\s*="),
    _foreign("a UCINET data set", "export it from UCINET in Pajek's format", ".##h .##d"),
    _foreign("a GUESS GDF file", _GEPHI, ".gdf", rb"(?i)\s*nodedef>"),
    _foreign("a Netdraw VNA file", _GEPHI, ".vna", rb"(?i)\s*\*(?:node|tie) (?:data|properties)"),
    _foreign("a Tulip file", _GEPHI, ".tlp", rb'\s*\(tlp\s+"'),
    _foreign("a Gephi project", _GEPHI, ".gephi"),
    _foreign("a Cytoscape file", "export it from Cytoscape as GraphML", ".cys .xgmml .cx .cx2"),
    _foreign("a Trivial Graph Format file", "open it in yEd, and save it as GraphML", ".tgf"),
    _foreign("a GXL file", "convert it with Graphviz's gxl2gv and gv2gml", ".gxl"),
    _foreign(
        "a LEDA graph",
        _LOAD.format("networkx.read_leda"),
        ".gw .leda .lgr",
        rb"(?:\s|#[^\n]*)*+LEDA\.GRAPH",
    ),
    _foreign("a LEMON graph", _EDGES, ".lgf", rb"(?:\s|#[^\n]*)*+@nodes\s*\n"),
    _foreign("a Network Workbench file", _EDGES, ".nwb", rb"(?:\s|#[^\n]*)*+\*Nodes\b"),
    _foreign("a SteinLib file", _EDGES, ".stp", rb"(?i)33D32945|\s*SECTION (?:Comment|Graph)\s"),
    _foreign("a TSPLIB file", _EDGES, ".tsp .atsp .hcp"),
    _foreign("a TNTP road network", _EDGES, ".tntp", rb"<NUMBER OF ZONES>"),
    _foreign(
        "a GraphStream file", "write the graph from GraphStream as GraphML", ".dgs", rb"DGS00\d"
    ),
    _foreign("in JSON Lines", "save the graphs as one JSON list", ".jsonl .ndjson"),
    _foreign("a hypergraph", _EDGES, ".hgr"),
    _foreign("a DIMACS formula", _EDGES, ".cnf .wcnf", rb"(?:\s|c\b[^\n]*)*+p w?cnf \d"),
    _foreign(
        "a list of graphs in gSpan's format",
        "save the edges as a table with the columns graph, source and target, and pass by=",
        ".gspan .lg",
        rb"\s*t (?:# )?\d+(?: \d+)?\s+v \d+ ",
    ),
    _foreign("a Ligra graph", _EDGES, "", rb"(?:Weighted)?AdjacencyGraph\s+\d+\s+\d"),
    _foreign("a graph-tool file", "save it from graph-tool as GraphML", ".gt", rb"\xe2\x9b\xbe gt"),
    _foreign("a NetworKit binary graph", "write it from NetworKit in METIS's format", ".nkbg"),
    _foreign("a GAP serialized graph", "write it with GAP's converter -e", ".sg .wsg"),
    _foreign("a Harwell-Boeing matrix", _LOAD.format("scipy.io.hb_read"), ".hb .rb .rua .rsa"),
    _foreign("an RDF file", _EDGES, ".nt .nq .n3 .ttl .rdf .owl", rb"\s*@(?:prefix|base) \S* ?<"),
    _foreign("an assembly graph", _EDGES, ".gfa .fastg", rb"H\tVN:Z:"),
    _foreign("a phylogenetic tree", _EDGES, ".nwk .newick .nex .nexus", rb"#NEXUS"),
    _foreign("a structure file", "convert it to SDF with Open Babel", ".mol2 .pdb .cif .xyz .cml"),
    # Data of other programs
    _foreign(
        "a pickle, which could run code",
        "if you trust it, " + _LOAD.format("pickle or torch"),
        ".pickle .pkl .gpickle .joblib .pt .pth",
        rb"\x80[\x02-\x05]",
    ),
    _foreign(
        "an Octave text file", "save it with Octave's save -v7", "", rb"# Created by Octave \d"
    ),
    _foreign(
        "an R data file",
        "write it from R with write.csv, or igraph's write_graph",
        ".rds .rda .rdata",
        rb"RD[AX][23]\n|X\n\0\0\0[\x02\x03]",
    ),
    _foreign("an HDF5 file", _LOAD.format("h5py"), ".h5 .hdf5 .h5ad .nc", rb"\x89HDF\r\n"),
    _foreign("an Arrow file", _LOAD.format("pandas.read_feather"), ".feather .arrow", rb"ARROW1\0"),
    _foreign("a Stata, SPSS or SAS file", "export it as CSV", ".dta .sav .sas7bdat"),
    _foreign("a database", _EDGES, ".sqlite .sqlite3 .db .duckdb", rb"SQLite format 3\0"),
    _foreign("a spreadsheet of another kind", "save it as .xlsx", ".xls .xlsb .ods .numbers"),
    _foreign("an Office 97 file", "save it as .xlsx", ".doc .ppt", rb"\xd0\xcf\x11\xe0"),
    _foreign(
        "a brain image or a tractogram",
        "make a matrix of regions from it, as nilearn and MRtrix do",
        ".nii .gii .mgz .mgh .mif .tck .trk .dcm .annot",
        rb"(?s).{344}n[+i]1\0",
    ),
    _foreign("a saved model", "open it with fastdhc.load", ".safetensors"),
    # Wrappers
    _foreign("a tar archive", _UNPACK, ".tar .tgz .tbz2 .txz", rb"(?s).{257}ustar[\0 ]"),
    _foreign("a zip file", "give its own path, which must end in .zip", ".zip"),
    _foreign(
        "compressed by Zstandard, LZ4, 7-Zip or RAR",
        _UNPACK,
        ".zst .lz4 .7z .rar",
        rb"\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|7z\xbc\xaf|Rar!\x1a",
    ),
    _foreign(
        "a pointer to a file that was not fetched",
        "fetch it with git lfs pull, or datalad get",
        "",
        rb"version https://git-lfs|/annex/objects/",
    ),
    # No data
    _foreign(
        "a web page",
        "if it was meant to be data, download the raw file",
        ".html .htm",
        rb"(?i)\s*<(?:!doctype html|html)\b",
    ),
    _foreign("XML, but neither GraphML nor GEXF", "export it as GraphML", ".xml", rb"\s*<\?xml\s"),
    _foreign("a document", _LEAVE, ".pdf .md .rst .tex .rtf .docx .pptx", rb"%PDF-\d|\{\\rtf"),
    _foreign("a picture", _LEAVE, ".png .jpg .jpeg .gif .svg .tif .tiff .eps .fig", rb"\x89PNG"),
    _foreign("a program or its settings", _LEAVE, ".py .ipynb .r .m .sh .yaml .yml .toml .ini"),
)
