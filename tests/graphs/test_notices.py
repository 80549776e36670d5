import pickle

import numpy as np
import pytest

from fastdhc import InputWarning, as_batch
from fastdhc.graphs.build import build
from fastdhc.graphs.drafts import Columns, Entries, Meaning
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import InputOptions


def notices_of(names, skipped=(), **options):
    """Build a path from an edge list."""
    nodes = np.arange(len(names))
    columns = Columns({}, {"names": np.array(names, object)}, {"weights": nodes[1:] * 1.0})
    draft = Entries(
        Meaning.LISTED,
        np.array([0, len(names)]),
        nodes[:-1],
        nodes[1:],
        where="path.csv",
        columns=columns,
        skipped=skipped,
    )
    notices = Notices()
    build(draft, InputOptions(**options), notices)
    return pickle.loads(pickle.dumps(notices))


def said(*parts):
    whole = Notices()
    for part in parts:
        whole.add(part)
    with pytest.warns(InputWarning) as caught:
        whole.warn()
    (warning,) = caught
    return str(warning.message)


def test_one_warning_gives_the_range_of_the_densities_that_were_missed():
    distinct = np.triu(np.arange(25.0).reshape(5, 5))
    matrices = [np.ones((5, 5)), distinct, np.eye(5, k=1), np.eye(6)]
    with pytest.warns(InputWarning, match=r"density=0.2 gave 0 to 1 in 3 graphs") as caught:
        as_batch(matrices, density=0.2)
    assert [warning.filename for warning in caught] == [__file__]


def test_edge_lists_of_unequal_size():
    parts = [notices_of(list(names), density=0.2) for names in ("abcde", "abcdef")]
    assert "from 5 to 6 nodes" in said(*parts)


def test_names_that_differ_only_in_case():
    assert "'Ann' and 'ann'" in said(notices_of(["Ann", "Bob"]), notices_of(["Ann", "Bob", "ann"]))


def test_skipped_records_are_counted_but_not_all_kept():
    part = notices_of(["a", "b"], skipped=[f"line {line}" for line in range(500)])
    assert len(part.skipped.first) == 20
    lines = said(*[part] * 4000).splitlines()
    assert lines[0] == "skipped 2,000,000 of the records:"
    assert lines[20:] == ["  line 19", "  and 1,999,980 more"]
