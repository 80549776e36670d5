"""Small files in the shapes that users have reported, each of which stands for a whole kind."""

import json
import os
import re
from pathlib import Path

import pytest

import fastdhc

_LISTING = Path(os.environ.get("FASTDHC_DATA", "no data")).parent / "cases" / "expected.json"
CASES = json.loads(_LISTING.read_text()) if _LISTING.exists() else [{"path": "no data"}]


def outcome(path, options):
    try:
        graphs = fastdhc.read(path, **options)
    except fastdhc.InputError as error:
        return str(error).replace(str(path), "")
    return list(map(list, zip(graphs.n_nodes.tolist(), graphs.n_edges.tolist(), strict=True)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["path"])
def test_case(data, case):
    found = outcome(data.parent / "cases" / case["path"], case.get("options", {}))
    if isinstance(found, str):
        assert "refusal" in case, found
        assert re.search(case["refusal"], found)
    else:
        assert found == case.get("graphs")
