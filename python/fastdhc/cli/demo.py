"""fastdhc demo"""

import time

import click

import fastdhc

_GRAPHS_A_CLASS, _NODES, _DEGREE = 50, 100, 10


@click.command()
def demo() -> None:
    """Embed generated random, small-world and scale-free graphs, and tell them apart."""
    import networkx as nx

    from fastdhc._backends import describe

    models = {
        "random (ER)": lambda seed: nx.gnm_random_graph(_NODES, _NODES * _DEGREE // 2, seed),
        "small-world": lambda seed: nx.watts_strogatz_graph(_NODES, _DEGREE, 0.2, seed),
        "scale-free (BA)": lambda seed: nx.barabasi_albert_graph(_NODES, _DEGREE // 2, seed),
    }
    kinds = [kind for kind in models for _ in range(_GRAPHS_A_CLASS)]
    graphs = fastdhc.as_batch(models[kind](seed) for seed, kind in enumerate(kinds))
    fastdhc.dhce(graphs[0])  # loads the kernels
    start = time.perf_counter()
    embedding = fastdhc.dhce(graphs)
    milliseconds = (time.perf_counter() - start) * 1000

    click.echo(
        f"Embedded {len(graphs)} graphs of {_NODES} nodes as {embedding.shape[1]} entropies each, "
        f"in {milliseconds:.1f} ms on the {describe()['backend']} backend.\n"
    )
    click.echo(f"{'':<16} degree round 1 round 2 round 3      coreness")
    for first in range(0, len(graphs), _GRAPHS_A_CLASS):
        for row in embedding[first : first + 2]:
            early = "".join(f"{entropy:8.3f}" for entropy in row[:4])
            click.echo(f"{kinds[first]:<15}{early}  ... {row[-1]:8.3f}")
    score = fastdhc.evaluate.classify(embedding, kinds)
    click.echo(
        f"\nCross-validated accuracy: {score.accuracy:.1%} (5 nearest neighbours, 10 folds; "
        f"guessing gives {1 / len(models):.1%})\nNext: fastdhc embed YOUR_FOLDER -o out.csv"
    )
