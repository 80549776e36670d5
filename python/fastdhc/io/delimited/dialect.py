"""Finds the delimiter and the decimal mark of a text, from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from fastdhc._util.errors import InputError
from fastdhc.io.parsing import Dialect, split_rows
from fastdhc.tables import vocabulary
from fastdhc.tables.cells import is_word

_DELIMITERS = "\t;,| "
_LAST_LINES = 5  # of the head, which are data even below many titles
_COLUMNS_JUDGED = 64
_QUOTED = re.compile(r'"[^"]*"')
_NUMBERS = r"[-+\d.,eE]*\d"
# What a wrong delimiter leaves in a cell. A comma before a space is prose, as in "Smith, J".
_UNSPLIT = re.compile(rf"[\t;|]|,(?! )|^{_NUMBERS},? +{_NUMBERS}(?: |$)")
_DECIMAL_COMMA = re.compile(r"[-+]?(?:0,\d+|\d+,(?:\d{1,2}|\d{4,})|\d{4,},\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


def find_delimiter(where: str, lines: Sequence[str]) -> str:
    """Return the delimiter that cuts the lines into the tidiest table, or refuse a tie."""
    last = lines[-_LAST_LINES:]
    found = list(filter("".join(last).__contains__, _DELIMITERS))
    if "\t" in found and " " not in found:
        is_mixed = not all("\t" in line for line in last)
        found += [" "] * is_mixed
    if len(found) == 1 and (found != [" "] or all(" " in line for line in last)):
        return found[0]

    scores = {mark: score for mark in found if (score := _score(lines, mark))}
    best = [mark for mark in scores if scores[mark] == max(scores.values())]
    if len(best) > 1:
        choices = " or ".join(f'delimiter="{mark}"' for mark in best)
        raise InputError(
            f"{where}: its lines, such as {last[-1][:60]!r}, can be cut into columns in more than "
            f"one way; say how, with {choices}"
        )
    return best[0] if best else ","


def find_decimal_mark(where: str, rows: Sequence[Sequence[str]], delimiter: str) -> str:
    """Take decimal commas beside semicolons, or where a comma cannot part thousands."""
    cells = list(chain.from_iterable(row[:_COLUMNS_JUDGED] for row in rows))
    if delimiter != ";" and "," not in "".join(cells):
        return "."
    has_commas = any("," in cell and _DECIMAL_COMMA.fullmatch(cell) for cell in cells)
    if not has_commas and delimiter != ";":
        return "."
    with_point = [cell for cell in cells if "." in cell and not is_word(cell)]
    doubtful = list(filter(_THOUSANDS.fullmatch, with_point))
    if doubtful and (has_commas or len(doubtful) == len(with_point)):
        raise InputError(
            f"{where}: the point in {doubtful[0]} could be a decimal mark, or separate thousands; "
            'pass decimal="." if it is a decimal mark, or else save without thousands separators'
        )
    return ","


def _score(lines: Sequence[str], delimiter: str) -> tuple[int, ...] | None:
    """Rank a delimiter, unless it leaves most lines whole."""
    dialect = Dialect(delimiter, decimal=",")
    last = lines[-_LAST_LINES:]
    # What stands in quotes may hold any delimiter.
    rows = split_rows([_QUOTED.sub("q", line) for line in last], dialect)
    width, n_agreeing = Counter(map(len, reversed(rows))).most_common(1)[0]
    if width < 2:
        return None
    n_untidy = sum(_is_untidy(cell) for row in rows for cell in row[:2])
    above = [row for row in split_rows(lines[:3], dialect) if len(row) == width]
    has_header = any(map(_names_columns, above))
    return has_header, -n_untidy, n_agreeing, delimiter == "\t", len(above)


def _names_columns(row: list[str]) -> bool:
    """Whether cells are a header of known words, with no other delimiter left in them."""
    if any(map(_is_untidy, row[:_COLUMNS_JUDGED])) or not all(map(is_word, row[1:3])):
        return False
    return bool(vocabulary.named_pairs(row) or vocabulary.smiles_columns(row))


def _is_untidy(cell: str) -> bool:
    return cell.endswith(",") or (is_word(cell) and bool(_UNSPLIT.search(cell)))
