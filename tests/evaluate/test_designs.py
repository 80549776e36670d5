import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import fastdhc
from fastdhc import InputError, InputWarning
from fastdhc.evaluate import classify, compare, controls, regress
from fastdhc.evaluate.design import Design

SEEDS = st.integers(0, 1000)
QUICK = {"classifiers": ["knn"], "n_repeats": 1}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def scans(rng):
    """Correlations of 12 regions. In every other subject, the first four go together."""
    series = rng.normal(size=(40, 12, 60))
    series[1::2, :4] += 2 * rng.normal(size=(20, 1, 60))
    return np.array([np.corrcoef(subject) for subject in series])


@pytest.mark.parametrize(("n_classes", "scoring"), [(2, "roc_auc"), (3, "roc_auc_ovr")])
def test_leaving_one_site_out_agrees_with_scikit_learn(rng, n_classes, scoring):
    classes, sites = np.arange(144) % n_classes, np.arange(144) // 12
    rows = rng.normal(size=(144, 3)) + classes[:, None] / 2
    expected = cross_val_score(
        KNeighborsClassifier(), rows, classes, groups=sites, cv=LeaveOneGroupOut(), scoring=scoring
    )
    score = classify(rows, classes, groups=sites, metric="auc")
    assert score.auc == pytest.approx(expected.mean())


def test_regression_agrees_with_scikit_learn(rng):
    rows, values, sites = rng.normal(size=(60, 2)), rng.normal(size=60), np.arange(60) % 4
    predicted = cross_val_predict(
        KNeighborsRegressor(), rows, values, groups=sites, cv=LeaveOneGroupOut()
    )
    score = regress(rows, values, "knn", groups=sites)
    assert score.rmse == pytest.approx(np.sqrt(np.mean((predicted - values) ** 2)))
    assert score.mae == pytest.approx(np.mean(abs(predicted - values)))


def test_a_split_trains_on_its_training_graphs_alone(rng):
    rows, classes = rng.normal(size=(90, 2)), rng.integers(2, size=90)
    split = rng.choice(["train", "Valid", "test"], 90)
    train, test = split == "train", split == "test"
    model = KNeighborsClassifier().fit(rows[train], classes[train])
    assert classify(rows, classes, split=split).accuracy == model.score(rows[test], classes[test])


def test_repeated_scans_do_not_give_their_subject_away(rng):
    subjects = np.arange(240) // 6
    rows = rng.normal(size=(40, 5))[subjects] + rng.normal(size=(240, 5)) / 100
    assert classify(rows, subjects % 2, n_repeats=1).accuracy > 0.95
    assert classify(rows, subjects % 2, groups=subjects, n_repeats=1).accuracy < 0.7


@given(SEEDS, st.booleans(), st.sampled_from([0, 2]))
def test_folds_and_shuffles_respect_the_groups(seed, one_target_a_group, n_classes):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.arange(50) % 9)
    truth = groups % 2 if one_target_a_group else rng.integers(2, size=50)
    design = Design(truth, n_classes, "accuracy", 4, groups)
    for level in design, design.inside(groups > 1):
        folds = level.folds(rng)
        assert len(set(zip(level.groups, folds, strict=True))) == len(set(level.groups))
        assert set(folds) == set(range(level.n_folds))
    before, after = (
        np.bincount(groups, each.truth) / np.bincount(groups)
        for each in (design, design.shuffled(rng))
    )
    if one_target_a_group:
        assert sorted(after) == sorted(before)
    else:
        assert after.tolist() == before.tolist()


def test_a_confounded_site_is_no_discovery(rng):
    """Pairs of sites share a scanner and a prevalence, so holding one site out is not enough."""
    sites = np.arange(160) // 40
    classes = rng.random(160) < np.array([0.15, 0.15, 0.85, 0.85])[sites]
    rows = rng.normal(size=(160, 2)) + 5 * (sites[:, None] // 2)
    assert classify(rows, classes, n_repeats=1, n_permutations=19).p_value == 0.05
    held_out = classify(rows, classes, groups=sites, n_permutations=19)
    assert held_out.accuracy > 0.7
    assert held_out.p_value > 0.05


def test_missing_targets_are_left_out_and_counted(rng):
    rows, targets = rng.normal(size=(30, 2)), np.array(["a", "b"] * 15, object)
    targets[:4] = None, "", "n/a", np.nan
    with pytest.warns(InputWarning, match="4 of 30 graphs"):
        score = classify(rows, targets)
    assert (score.n_missing, score.accuracy) == (4, classify(rows[4:], targets[4:]).accuracy)


def test_a_site_spelt_in_two_ways_is_pointed_out(rng):
    with pytest.warns(InputWarning, match="'NYU' and 'nyu'"):
        classify(rng.normal(size=(12, 2)), [0, 1] * 6, groups=["NYU", "nyu", "Yale"] * 4)


def test_the_targets_choose_the_task(study):
    sizes = fastdhc.as_batch(study.graphs).n_nodes
    report = compare(study.graphs, targets=sizes / 2, **QUICK)
    assert report["node and edge counts", "knn"].rmse < report["none", "mean"].rmse
    assert report["embedding", "knn"].accuracy is None
    with pytest.raises(InputError, match='metric="rmse" if they are a measurement'):
        compare(study.graphs, targets=sizes)
    assert "12 classes" in repr(compare(study.graphs, targets=np.arange(24) % 12, **QUICK))


def test_a_density_is_chosen_inside_the_training_folds(scans):
    graphs, classes = fastdhc.as_batch(scans, density=[0.0, 0.09]), np.arange(40) % 2
    model = fastdhc.NodeProfile()
    report = compare(graphs, model, classes, n_folds=4, **QUICK)
    assert report["embedding", "knn"].densities == {0.0: 0, 0.09: 4}
    assert report["embedding", "knn"].accuracy > 0.9
    assert "40 graphs" in repr(report)


def test_copies_at_other_densities_do_not_leak(scans, rng):
    graphs = fastdhc.as_batch(scans, density=[0.3, 0.31, 0.32])
    noise = dict(zip(dict.fromkeys(graphs.names), rng.permutation(40) % 2, strict=True))
    targets = [noise[name] for name in graphs.names]
    protocol = {"n_neighbors": 1, "n_folds": 4, "n_repeats": 1}
    assert classify(graphs, targets, estimator=fastdhc.NodeProfile(), **protocol).accuracy < 0.7


def test_with_groups_any_transformer_is_fitted_on_the_training_graphs(study):
    fitted_on = []

    class Spy(BaseEstimator):
        def fit(self, X):
            fitted_on.append({int(name) // 8 for name in X.names})
            return self

        def transform(self, X):
            return fastdhc.dhce(X, 3)

    compare(study.graphs, Spy(), [0, 1] * 12, groups=np.arange(24) // 8, **QUICK)
    assert sorted(map(sorted, fitted_on)) == [[0, 1], [0, 2], [1, 2]]


def test_controls_fit_the_data(study, scans):
    report = compare(study.graphs, np.zeros((24, 1)), ["x"] * 18 + ["y"] * 6, classifiers=["knn"])
    assert [name for name, _ in report] == ["embedding", "node and edge counts", "none"]
    assert report["none", "majority"].accuracy == 0.75
    assert report["node and edge counts", "knn"].accuracy > report["embedding", "knn"].accuracy

    classes = np.arange(40) % 2
    known = {"age": 20.5 + 9 * classes, "site": list("abcde") * 8}
    report = compare(scans.round(3), None, classes, density=0.3, covariates=known, **QUICK)
    names = ["embedding", "node strengths", "edge weights", "covariates", "none"]
    assert [name for name, _ in report] == names
    assert report["edge weights", "knn"].accuracy == report["covariates", "knn"].accuracy == 1
    assert "counts are the same for all graphs" in repr(report)


def test_the_majority_of_a_small_study_is_not_below_chance(study):
    report = compare(study.graphs, None, np.arange(24) % 4, **QUICK)
    assert report["none", "majority"].accuracy == 0.25


@pytest.mark.parametrize("directed", [False, True])
def test_controls_match_nodes_by_name(directed):
    edges = [("a", "b", 1), ("b", "c", 2), ("d", "a", 4)]
    graphs = [nx.DiGraph() if directed else nx.Graph() for _ in range(2)]
    graphs[0].add_weighted_edges_from(edges)
    graphs[1].add_weighted_edges_from((u, v, 10 * w) for u, v, w in reversed(edges))
    batch = fastdhc.as_batch(graphs, weighted=True, directed=directed)
    found = controls.of_nodes_and_edges(batch, controls.shared_nodes(batch))
    strengths = [1, 2, 0, 4, 4, 1, 2, 0] if directed else [5, 3, 2, 4]
    assert found["node strengths"].tolist() == np.outer([1, 10], strengths).tolist()
    assert sorted(found["edge weights"].T.tolist()) == [[1, 10], [2, 20], [4, 40]]


def test_direction_is_used_or_refused():
    stars = [nx.DiGraph((0, leaf) for leaf in range(1, n)) for n in range(5, 15)]
    graphs, classes = stars + [star.reverse() for star in stars], [0] * 10 + [1] * 10
    looped = [nx.compose(g, nx.DiGraph([(0, 1), (1, 0)])) for g in graphs]
    assert compare(looped, None, classes, mode="in", **QUICK)["embedding", "knn"].accuracy > 0.7
    with pytest.raises(InputError, match="mode="):
        compare(graphs, None, classes, directed=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": [0] * 24}, "one group"),
        ({"split": [0, 1] * 12}, '"train", "valid" or "test"'),
        ({"split": ["train", "test"] * 12, "groups": np.arange(24) // 2}, "both sides"),
        ({"split": ["train", "test"] * 12, "metric": "auc"}, "no AUC"),
        ({"split": ["train", "test"] * 12, "n_folds": 5}, "give one"),
        ({"groups": np.arange(24) // 6, "classifiers": ["kmeans"]}, "kmeans has no training"),
        ({"metric": "rmse"}, "must be numbers"),
        ({"metric": "auroc"}, "give one of"),
        ({"classifiers": ["ridge"]}, "no model 'ridge' for classes"),
    ],
)
def test_refusals(study, options, message):
    with pytest.raises(InputError, match=message):
        compare(study.graphs, None, ["a", "b"] * 12, **options)
