import networkx as nx
import numpy as np
import pytest
from scipy import stats

import fastdhc
from fastdhc import InputError, InputWarning
from fastdhc.evaluate import compare_nodes
from fastdhc.evaluate.shuffling import shuffles_within
from tests import reference

pandas = pytest.importorskip("pandas")
formula = pytest.importorskip("statsmodels.formula.api")
multitest = pytest.importorskip("statsmodels.stats.multitest")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def subjects(rng):
    return pandas.DataFrame(
        {
            "group": rng.choice(["control", "patient"], 60),
            "score": rng.normal(size=60),
            "age": rng.integers(20, 70, 60),
            "site": rng.integers(4, size=60),
            "sex": rng.choice(["f", "m"], 60),
        }
    )


@pytest.mark.parametrize("target", ["group", "score"])
def test_agrees_with_statsmodels(subjects, target):
    graphs = [nx.gnp_random_graph(10, 0.4, seed) for seed in range(60)]
    values = np.array([reference.rounds(graph)[:2][-1] for graph in graphs])
    fits = [
        formula.ols(f"y ~ {target} + age + C(site) + sex", subjects.assign(y=column)).fit()
        for column in values.T
    ]
    term = "score" if target == "score" else "group[T.patient]"
    table = compare_nodes(
        graphs, subjects[target], covariates=subjects[["age", "site", "sex"]], n_permutations=0
    )
    for ours, theirs in ("effect", "params"), ("se", "bse"), ("t", "tvalues"), ("p", "pvalues"):
        expected = [getattr(fit, theirs)[term] for fit in fits]
        assert getattr(table, ours) == pytest.approx(expected, abs=1e-10)
    assert table.q == pytest.approx(multitest.fdrcorrection(table.p)[1])
    assert "age (a number), site (4 categories), sex (2 categories)" in repr(table)


@pytest.mark.parametrize("n_sites", [1, 3])
def test_permutations_are_freedman_and_lanes(rng, n_sites):
    rows, target, known = rng.normal(size=(15, 4)), rng.normal(size=15), rng.normal(size=(15, 2))
    sites = np.arange(15) % n_sites
    reduced = np.column_stack([np.eye(n_sites)[sites], known])
    full = np.column_stack([target, reduced])
    df = 15 - full.shape[1]
    fitted = reduced @ np.linalg.lstsq(reduced, rows)[0]

    def t_of(columns):
        weights, squares, *_ = np.linalg.lstsq(full, columns)
        return abs(weights[0]) / np.sqrt(squares / df * np.linalg.inv(full.T @ full)[0, 0])

    shuffles = shuffles_within(sites, 200, np.random.default_rng(5).spawn(1)[0])
    largest = [t_of(fitted + (rows - fitted)[np.argsort(each)]).max() for each in shuffles]
    expected = [(1 + np.sum(largest >= t)) / 201 for t in t_of(rows)]
    known = {"a": known[:, 0], "b": known[:, 1], "site": np.array(list("xyz"))[sites]}
    table = compare_nodes(rows, target, covariates=known, n_permutations=200, random_state=5)
    assert table.p_max.tolist() == expected


def test_threads_change_no_result(rng):
    rows, target = rng.normal(size=(300, 5)), rng.normal(size=300)
    one, three = (compare_nodes(rows, target, n_threads=count).p_max for count in (1, 3))
    assert one.tolist() == three.tolist()


def test_a_tie_with_the_real_targets_counts():
    table = compare_nodes(np.array([[0.1], [0.2], [0.7], [0.9]]), list("aabb"))
    assert table.p_max[0] == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize("account", ["covariates", "groups", None])
def test_false_alarms_when_the_site_goes_with_the_target(rng, account):
    sites, alarms = np.arange(60) % 3, []
    for seed in range(200):
        target = rng.random(60) < np.array([0.1, 0.5, 0.9])[sites]
        rows = rng.normal(8 * sites[:, None], np.array([1, 4, 1])[sites, None], (60, 8))
        known = {account: sites} if account else {}
        table = compare_nodes(rows, target, n_permutations=99, random_state=seed, **known)
        alarms.append(table.p_max.min() <= 0.05)
    assert 0.01 < np.mean(alarms) < 0.1 if account else np.mean(alarms) > 0.8


def test_repeated_scans_count_once(rng):
    rows, subjects = rng.normal(size=(36, 3)), np.arange(36) // 3
    means = rows.reshape(12, 3, 3).mean(axis=1)
    table = compare_nodes(rows, subjects % 2, groups=subjects, n_permutations=0)
    assert table.t == pytest.approx(stats.ttest_ind(means[1::2], means[::2]).statistic)


def test_scans_before_and_after_are_paired(rng):
    rows = rng.normal(size=(24, 3))
    table = compare_nodes(
        rows, ["pre", "post"] * 12, groups=np.arange(24) // 2, contrast=("post", "pre")
    )
    assert table.t == pytest.approx(stats.ttest_rel(rows[1::2], rows[::2]).statistic)


def test_a_contrast_chooses_two_classes_and_a_trend_fits_a_line(rng):
    rows, doses = rng.normal(size=(30, 1)), np.arange(30) % 3
    table = compare_nodes(rows, doses, contrast=(0, 2))
    assert table.t == pytest.approx(stats.ttest_ind(rows[::3], rows[2::3]).statistic)
    table = compare_nodes(rows, doses, trend=True)
    assert table.effect == pytest.approx(stats.linregress(doses, rows[:, 0]).slope)


def test_constant_columns_are_named_and_cost_no_power(subjects, rng):
    rows = pandas.DataFrame(rng.normal(size=(60, 3)), columns=list("abc"))
    known = subjects[["age"]]
    plain = compare_nodes(rows, subjects.group, covariates=known)
    rows = rows.assign(flat=0.1, aged=subjects.age / 7)
    table = compare_nodes(rows, subjects.group, covariates=known.assign(months=12 * subjects.age))
    assert table.names[table.constant].tolist() == ["flat", "aged"]
    assert table.q[:3] == pytest.approx(plain.q)
    assert table.p_max[:3] == pytest.approx(plain.p_max, abs=0.03)
    assert "'flat', 'aged'" in repr(table)


def test_a_missing_covariate_leaves_its_graph_out(subjects, rng):
    rows, known = rng.normal(size=(60, 2)), subjects[["score", "sex"]].copy()
    known.loc[0, "score"] = known.loc[1, "sex"] = None
    with pytest.warns(InputWarning, match="2 of 60.*'score'.*'sex'"):
        table = compare_nodes(rows, subjects.group, covariates=known)
    assert (table.n_graphs, table.n_missing) == (58, 2)
    assert table.t == pytest.approx(
        compare_nodes(rows[2:], subjects.group[2:], covariates=known[2:]).t
    )


@pytest.mark.parametrize("embedding", [None, fastdhc.DHCE(2)])
def test_several_densities_are_columns_and_not_subjects(rng, embedding):
    scans = np.array([np.corrcoef(subject) for subject in rng.normal(size=(20, 8, 30))])
    both, one = (
        compare_nodes(scans, [0, 1] * 10, embedding=embedding, density=density)
        for density in ([0.2, 0.3], 0.3)
    )
    assert both.t[len(one) :] == pytest.approx(one.t)
    assert both.names[-1] == f"{one.names[-1]} at density 0.3"
    assert (both.p_max[len(one) :] >= one.p_max).all()


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [
        (list("abc") * 4, {}, 'choose two, as in contrast=."b", "a".$'),
        ([0, 1, 2] * 4, {}, "trend=True"),
        (list("ab") * 6, {"contrast": ("a", "c")}, "give two of 'a', 'b'"),
        (list("ab") * 6, {"covariates": {"site": list("wxyz") * 3}}, "'site' explains the target"),
        (list("ab") * 6, {"covariates": {"id": list("abcdefghijkl")}}, "too few"),
        (list("ab") * 6, {"covariates": {"age": [1.5] * 11}}, "give 12"),
        (list("ab") * 6, {"order": 2}, "not for an embedding"),
        (["a"] * 12, {}, "differ"),
    ],
)
def test_refusals(rng, targets, options, message):
    with pytest.raises(InputError, match=message):
        compare_nodes(rng.normal(size=(12, 2)), targets, **options)


def test_equal_graphs_are_refused():
    with pytest.raises(InputError, match="no node varies"):
        compare_nodes([nx.path_graph(4)] * 6, [0, 1] * 3)
