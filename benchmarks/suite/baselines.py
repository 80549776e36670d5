"""Other whole-graph embeddings. Each takes NetworkX graphs, and returns a matrix."""

import math
import warnings
from collections import Counter

import numpy as np
from scipy import sparse


def plain_python_dhce(graphs):
    """Algorithm 1 of the paper, in the kind of Python that its authors timed."""

    def entropy(values):
        shares = [count / len(values) for count in Counter(values.values()).values()]
        return -sum(share * math.log2(share) for share in shares)

    def h_index(values):
        return sum(value >= rank for rank, value in enumerate(sorted(values, reverse=True), 1))

    rows = []
    for graph in graphs:
        before, values, row = None, dict(graph.degree), []
        while values != before:
            row.append(entropy(values))
            before, values = values, {v: h_index([values[u] for u in graph[v]]) for v in graph}
        rows.append(row)
    width = max(map(len, rows))
    return np.array([row + row[-1:] * (width - len(row)) for row in rows])


def karateclub(name, **options):
    """Return one of karateclub's methods. It adds self-loops to the graphs that it is given."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import karateclub
    sparse.csr_array.asfptype = lambda matrix: matrix.astype(float)  # IGE needs this old method

    if name in ("Graph2Vec", "GL2Vec"):
        options.setdefault("workers", 1)  # on two cores, faster than two or the default four

    def embed(graphs):
        model = getattr(karateclub, name)(**options)
        model.fit(graphs)
        return np.real(model.get_embedding())

    return embed
