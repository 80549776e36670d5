"""DHCProfile beside Morgan fingerprints, Graph2Vec, and `dhce` on a prepared batch."""

import argparse
import warnings
from functools import partial

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import baselines, inputs, profiles

COLLECTIONS = "NCI1", "PROTEINS", "IMDB-BINARY", "brain networks"
N_PEER_MOLECULES = 4000  # evenly spaced, since RDKit's time is the same for each of any number


def from_smiles():
    print_header(
        "a molecule, one thread", "RDKit", "`transform`", "gain", "`fit_transform`", "gain"
    )
    for name in profiles.MOLECULES:
        smiles = profiles.smiles(name)
        sample = smiles[:: len(smiles) // N_PEER_MOLECULES + 1]
        parse = partial(fastdhc.from_smiles, smiles, n_threads=1)
        fitted = fastdhc.DHCProfile(n_threads=1).fit(parse())
        calls = (
            partial(profiles.morgan_counts, sample),
            lambda fitted=fitted, parse=parse: fitted.transform(parse()),
            lambda parse=parse: fastdhc.DHCProfile(n_threads=1).fit_transform(parse()),
        )
        peer, *ours = best_of_each(calls)
        peer /= len(sample)
        cells = [f"{name}, {len(smiles):,} SMILES", duration(peer)]
        for seconds in ours:
            cells += [duration(seconds / len(smiles)), ratio(peer * len(smiles) / seconds)]
        print_row(*cells)


def prepared():
    print_header("prepared", "`fit_transform`", "/ `dhce`", "`transform`", "/ `dhce`")
    for name in COLLECTIONS:
        batch = inputs.COLLECTIONS[name]()
        calls = (
            partial(fastdhc.dhce, batch),
            partial(fastdhc.DHCProfile().fit_transform, batch),
            partial(fastdhc.DHCProfile().fit(batch).transform, batch),
        )
        dhce, both, alone = best_of_each(calls)
        print_row(name, duration(both), ratio(both / dhce), duration(alone), ratio(alone / dhce))


def from_networkx():
    print_header("from NetworkX", "`fit_transform`", "Graph2Vec", "gain")
    for name in COLLECTIONS:
        batch = inputs.COLLECTIONS[name]()
        graphs, theirs = (inputs.to_networkx(batch, labelled=True) for _ in range(2))
        graph2vec = baselines.karateclub("Graph2Vec", attributed=batch.node_labels is not None)
        calls = partial(fastdhc.DHCProfile().fit_transform, graphs), partial(graph2vec, theirs)
        ours, peer = best_of_each(calls)
        print_row(name, duration(ours), duration(peer), ratio(peer / ours))


TABLES = {"smiles": from_smiles, "prepared": prepared, "networkx": from_networkx}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    warnings.filterwarnings("ignore", "DHCProfile has reached its cap")
    for table in parser.parse_args().tables:
        TABLES[table]()


if __name__ == "__main__":
    main()
