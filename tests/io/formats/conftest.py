import numpy as np
import pytest

import fastdhc


@pytest.fixture
def read_text(tmp_path):
    """Save text under a name, and read it."""

    def read(name, text, **options):
        (tmp_path / name).write_bytes(text.encode())
        return fastdhc.read(tmp_path / name, **options)

    return read


@pytest.fixture(scope="session")
def links():
    """Describe a batch as {(name, name): weight or None}, with each edge once, in order."""

    def describe(batch):
        names = list(map(str, batch.node_names))
        rows = np.repeat(np.arange(len(names)), np.diff(batch.indptr))
        weights = [None] * len(rows) if batch.weights is None else batch.weights.tolist()
        return {
            (names[u], names[v]): weight
            for u, v, weight in zip(rows, batch.indices, weights, strict=True)
            if batch.directed or names[u] < names[v]
        }

    return describe
