"""Sizes past which input is refused before it can exhaust the machine."""

from fastdhc._util.errors import InputError

MAX_NODES = 2**31 - 1
MAX_ISOLATED_NODES = 10**8
MAX_RESULT_CELLS = 2**32
MAX_PADDED_CELLS = 2**27
ALWAYS_ALLOWED_WIDTH = 256
ALWAYS_ALLOWED_EXPANSION = 2**30
ALWAYS_ALLOWED_SHEET_CELLS = 2**24
MAX_EXPANSION_RATIO = 100


def check_node_count(where: str, n_nodes: int, n_entries: int) -> None:
    """Refuse a declared size that 32-bit ids cannot hold, or that the edges do not bear out."""
    if n_nodes > MAX_NODES:
        raise InputError(
            f"{where}: {n_nodes:,} nodes are past the limit of {MAX_NODES:,} for one batch; "
            "check the declared size, or work in parts"
        )
    if n_nodes - 2 * n_entries > MAX_ISOLATED_NODES:
        raise InputError(
            f"{where}: {n_nodes:,} nodes with {n_entries:,} entries are past the limit of "
            f"{MAX_ISOLATED_NODES:,} isolated nodes; check the declared size"
        )


def check_result_size(n_rows: int, n_columns: int, remedy: str) -> None:
    """Refuse a dense result that no ordinary machine holds."""
    if n_rows * n_columns > MAX_RESULT_CELLS:
        raise InputError(
            f"a result of {n_rows:,} x {n_columns:,} values is past the limit of "
            f"{MAX_RESULT_CELLS:,}; {remedy}"
        )


def check_automatic_width(n_graphs: int, longest: int) -> None:
    """Refuse to pad very many rows to the length of a very long one, unless asked to."""
    if longest > ALWAYS_ALLOWED_WIDTH and n_graphs * longest > MAX_PADDED_CELLS:
        raise InputError(
            f"one graph takes {longest:,} rounds, so {n_graphs:,} rows of that width would fill "
            f"{n_graphs * longest * 8 / 1e9:,.1f} GB; choose the number of columns with width=, "
            "such as width=64"
        )


def check_expansion(where: str, packed_bytes: int, unpacked_bytes: int) -> None:
    """Refuse a compressed file that unpacks to far more than graph files do."""
    if unpacked_bytes > max(ALWAYS_ALLOWED_EXPANSION, MAX_EXPANSION_RATIO * packed_bytes):
        raise InputError(
            f"{where}: unpacks to more than 1 GiB and {MAX_EXPANSION_RATIO} times its size, "
            "which is past the limit; if that is as it should be, unpack it first"
        )


def check_sheet_size(where: str, n_cells: int, n_filled: int) -> None:
    """Refuse a sheet whose few filled cells span a huge grid."""
    if n_cells > max(ALWAYS_ALLOWED_SHEET_CELLS, MAX_EXPANSION_RATIO * n_filled):
        raise InputError(
            f"{where}: {n_filled:,} filled cells spread over {n_cells:,} are past the limit; "
            "clear the stray cells, or write the graph as an edge list"
        )
