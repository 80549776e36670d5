"""Hypothesis strategies that several test files share."""

import networkx as nx
from hypothesis import strategies as st


@st.composite
def graphs(draw, min_nodes=0, max_nodes=40):
    n_nodes = draw(st.integers(min_nodes, max_nodes))
    density = draw(st.sampled_from([0, 0.03, 0.08, 0.2, 0.5, 0.9]))
    return nx.gnp_random_graph(n_nodes, density, seed=draw(st.integers(0, 1000)))
