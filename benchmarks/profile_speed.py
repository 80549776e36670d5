"""DHCProfile beside Graph2Vec from NetworkX graphs, and beside `dhce` on a prepared batch."""

from functools import partial

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import baselines, inputs


def main():
    print_header("input", "from NetworkX", "Graph2Vec", "gain", "prepared", "prepared / `dhce`")
    for name in "NCI1", "PROTEINS", "IMDB-BINARY", "brain networks":
        batch = inputs.COLLECTIONS[name]()
        graphs, theirs = (inputs.to_networkx(batch, labelled=True) for _ in range(2))
        profile = fastdhc.DHCProfile().fit_transform
        graph2vec = baselines.karateclub("Graph2Vec", attributed=batch.node_labels is not None)
        calls = (
            partial(profile, graphs),
            partial(graph2vec, theirs),
            partial(profile, batch),
            partial(fastdhc.dhce, batch),
        )
        ours, peer, prepared, dhce = best_of_each(calls, budget=0.3)
        print_row(
            name,
            duration(ours),
            duration(peer),
            ratio(peer / ours),
            duration(prepared),
            ratio(prepared / dhce),
        )


if __name__ == "__main__":
    main()
