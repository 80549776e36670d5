"""Results on published graphs, against values that other implementations computed."""

import csv
import io
import json
import os
from pathlib import Path

import numpy as np
import pytest

import fastdhc

_LISTING = Path(os.environ.get("FASTDHC_DATA", "no data"), "expected.json")
EXPECTED = json.loads(_LISTING.read_text()) if _LISTING.exists() else {"no data": {}}


def parse(text):
    rows = list(csv.reader(io.StringIO(text)))[1:]
    return [row[0] for row in rows], np.array([row[1:] for row in rows], float)


@pytest.mark.filterwarnings("ignore:a density could not be reached")
@pytest.mark.parametrize("name", EXPECTED)
def test_expected_values(data, cli, name):
    expected = dict(EXPECTED[name])
    options = expected.pop("options", {})
    graphs = fastdhc.read(data / name, **options)
    embedding = fastdhc.dhce(graphs)
    assert expected == pytest.approx(
        {
            "graphs": len(graphs),
            "nodes": graphs.n_nodes.sum(),
            "edges": graphs.n_edges.sum(),
            "width": embedding.shape[1],
            "max_coreness": fastdhc.coreness(graphs).max(),
            "mean_first": embedding[:, 0].mean(),
            "mean_last": embedding[:, -1].mean(),
        },
        abs=1e-9,
    )
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items()]
    names, written = parse(cli("embed", data / name, *flags).stdout)
    assert names == graphs.names.tolist()
    assert np.array_equal(written, embedding)


def test_the_authors_brain_embedding(data, cli, backend):
    names, ours = parse(cli("embed", data / "brain/subjects", "--backend", backend).stdout)
    their_names, theirs = parse((data / "brain/BrainEmbedding.csv").read_text())
    assert ours.shape == theirs.shape == (40, 39)
    assert np.abs(ours[[names.index(name) for name in their_names]] - theirs).max() < 1e-12
