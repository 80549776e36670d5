"""Real studies beside their controls, and the test at each node beside statsmodels and nilearn."""

import argparse
import time
import warnings

import numpy as np

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import inputs, studies
from fastdhc.evaluate import classify, compare, compare_nodes

DENSITY = 0.1
N_PERMUTATIONS = 10_000


def abide_at_one_density():
    matrices, table = studies.abide()
    covariates = {name: table[name] for name in studies.COVARIATES}
    return fastdhc.as_batch(matrices, density=DENSITY), table, covariates


def confounds(table):
    """The covariates as the matrix that the peers take, without a constant."""
    sites = table["site"][:, None] == np.unique(table["site"])[1:]
    columns = [sites, table["age"], table["sex"] == "male", table["motion"]]
    return np.column_stack([column.astype(float) for column in columns])


def print_scores(matrices, targets, metric, controls, **design):
    """One row for each embedding, and then the controls of the first."""
    graphs = fastdhc.as_batch(matrices, density=DENSITY)
    weighted = fastdhc.as_batch(matrices, threshold=0, weighted=True)
    models = ["knn", "logistic"]
    design |= {"metric": metric}
    report = compare(
        graphs, None, targets, classifiers=models, unthresholded=weighted, **controls, **design
    )
    embeddings = {
        "DHC-E, weighted": fastdhc.dhce(weighted),
        "NodeProfile": fastdhc.NodeProfile().fit_transform(graphs),
        "NodeProfile, weighted": fastdhc.NodeProfile().fit_transform(weighted),
    }
    print_header(metric, *models)
    print_row("DHC-E", *(f"{getattr(report['embedding', m], metric):.2f}" for m in models))
    for name, rows in embeddings.items():
        scores = (classify(rows, targets, model, **design) for model in models)
        print_row(name, *(f"{getattr(score, metric):.2f}" for score in scores))
    for name in dict.fromkeys(name for name, _ in report if name not in ("embedding", "none")):
        print_row(name, *(f"{getattr(report[name, m], metric):.2f}" for m in models))
    print(f"\nmajority: {getattr(report['none', 'majority'], metric):.2f}", *report.notes, sep="\n")


def abide():
    matrices, table = studies.abide()
    known = {name: table[name] for name in ("age", "sex", "motion")}
    print_scores(matrices, table["diagnosis"], "auc", {"covariates": known}, groups=table["site"])


def mice():
    matrices, table = studies.mice()
    print_scores(matrices, table["genotype"], "accuracy", {"covariates": {"sex": table["sex"]}})


def regions():
    graphs, table, covariates = abide_at_one_density()
    test = {"contrast": ("autism", "control"), "n_permutations": N_PERMUTATIONS}
    tests = {
        "degree": {"order": 0},
        "H-index": {"order": 1},
        "coreness": {"order": "coreness"},
        "DHC-E's columns": {"embedding": fastdhc.DHCE()},
    }
    print_header("tested", "q <= 0.05", "p_max <= 0.05", "largest t, in magnitude", "its p_max")
    for name, options in tests.items():
        found = compare_nodes(graphs, table["diagnosis"], covariates=covariates, **test, **options)
        best = np.nanargmax(abs(found.t))
        counts = (found.q <= 0.05).sum(), (found.p_max <= 0.05).sum()
        print_row(name, *counts, f"{found.t[best]:.2f}", f"{found.p_max[best]:.2g}")


def alarms(n_studies=3000):
    """On ABIDE's real H-indices, with made-up targets that the graphs know nothing of."""
    graphs, table, covariates = abide_at_one_density()
    rows = fastdhc.NodeProfile(1).fit_transform(graphs)
    rng, (_, sites) = np.random.default_rng(0), np.unique(table["site"], return_inverse=True)

    def by_site():
        return rng.random(len(sites)) < rng.choice([0.15, 0.85], sites.max() + 1)[sites]

    cases = {
        "shuffled diagnoses": (lambda: rng.permutation(table["diagnosis"]), covariates, None),
        "goes with the site; site among the covariates": (by_site, covariates, None),
        "goes with the site; site as groups": (by_site, None, sites),
        "goes with the site; site ignored": (by_site, None, None),
    }
    print_header("target", "regions with p <= 0.05", "studies with a q", "studies with a p_max")
    for name, (draw, known, groups) in cases.items():
        rates = []
        for seed in range(n_studies):
            found = compare_nodes(
                rows, draw(), covariates=known, groups=groups, n_permutations=199, random_state=seed
            )
            rates.append(
                [np.mean(found.p <= 0.05), found.q.min() <= 0.05, found.p_max.min() <= 0.05]
            )
        print_row(name, *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


def peers():
    import statsmodels.api
    from nilearn.mass_univariate import permuted_ols

    graphs, table, covariates = abide_at_one_density()
    rows, known = fastdhc.NodeProfile(1).fit_transform(graphs), confounds(table)
    is_control = (table["diagnosis"] == "control").astype(float)

    def ours(given):
        return compare_nodes(
            graphs, table["diagnosis"], covariates=given, n_permutations=N_PERMUTATIONS
        )

    def nilearn(n_jobs):
        with warnings.catch_warnings(action="ignore"):
            return permuted_ols(
                is_control[:, None],
                rows,
                known,
                n_perm=N_PERMUTATIONS,
                n_jobs=n_jobs,
                random_state=0,
            )

    model = statsmodels.api.add_constant(np.column_stack([is_control, known]), prepend=False)
    expected = [statsmodels.api.OLS(column, model).fit().tvalues[0] for column in rows.T]
    found = ours(known)
    print(f"largest difference from statsmodels' t: {abs(found.t - expected).max():.1e}")
    theirs = 10 ** -nilearn(-1)["logp_max_t"].ravel()
    print(f"largest difference from nilearn's p_max: {abs(found.p_max - theirs).max():.3f}")
    calls = {
        "compare_nodes, shuffling within sites": lambda: ours(covariates),
        "compare_nodes, shuffling freely, as nilearn does": lambda: ours(known),
        "permuted_ols, one job": lambda: nilearn(1),
        "permuted_ols, a job for each core": lambda: nilearn(-1),
    }
    times = best_of_each(list(calls.values()), n_turns=2)
    print_header("call", "time", "against nilearn's best")
    for name, seconds in zip(calls, times, strict=True):
        print_row(name, duration(seconds), ratio(min(times[2:]) / seconds))


def scale():
    """Real molecules, with a made-up, noisy class that goes with their size."""
    molecules = fastdhc.read(inputs.data_path("molecules/chembl.smi.gz"))
    print_header("graphs", "compare, at its defaults")
    for n_graphs in 5_000, 50_000:
        graphs = molecules[:n_graphs]
        sizes = graphs.n_edges + np.random.default_rng(0).normal(0, 10, n_graphs)
        start = time.perf_counter()
        compare(graphs, targets=sizes > np.median(sizes))
        print_row(f"{n_graphs:,}", duration(time.perf_counter() - start))


def size():
    graphs = fastdhc.GraphBatch.concatenate(studies.bitcoin_months())
    correlation = np.corrcoef(fastdhc.dhce(graphs).mean(axis=1), np.log(graphs.n_edges))[0, 1]
    print(f"{len(graphs)} months of {graphs.n_edges.min():,} to {graphs.n_edges.max():,} edges")
    print(f"the mean entropy correlates {correlation:.2f} with the log of the edge count")


def main():
    parts = {part.__name__: part for part in (abide, mice, regions, alarms, peers, scale, size)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
