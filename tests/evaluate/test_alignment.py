"""Each subject counts once, and with its own row."""

import numpy as np
import pytest

import fastdhc
from fastdhc import InputError
from fastdhc.evaluate import classify, cluster, compare_nodes

pd = pytest.importorskip("pandas")

N = 16
RNG = np.random.default_rng(0)
MATRICES = abs(np.array([np.corrcoef(series) for series in RNG.normal(size=(N, 8, 20))]))
GRAPHS = fastdhc.as_batch(MATRICES, density=0.4)
NAMES = [f"sub-{number:02}_fc.csv" for number in range(1, N + 1)]
TABLE = pd.DataFrame({"g": list("aabb") * 4, "age": RNG.random(N), "site": list("xy") * 8})
SHUFFLE = RNG.permutation(N)


def t_of(graphs, table):
    known = {"covariates": table[["age"]], "groups": table["site"]}
    return compare_nodes(graphs, table["g"], n_permutations=0, **known).t.tolist()


@pytest.mark.parametrize("density", [0.4, [0.25, 0.5]])
@pytest.mark.parametrize(
    ("names", "index"),
    [
        (NAMES, NAMES),
        (NAMES, [name[:6] for name in NAMES]),
        (NAMES, pd.Index(range(1, N + 1), name="subject")),
        (np.arange(N) + 101, np.arange(N) + 101),
    ],
)
def test_an_index_of_names_is_followed(names, index, density):
    weighted = fastdhc.as_batch(MATRICES, weighted=True).annotate(names=names)
    graphs = fastdhc.as_batch(weighted, density=density)
    assert t_of(graphs, TABLE.set_axis(index).iloc[SHUFFLE]) == t_of(graphs, TABLE)


@pytest.mark.parametrize("graphs", [GRAPHS, GRAPHS.annotate(names=NAMES)])
@pytest.mark.parametrize("index", [SHUFFLE, SHUFFLE + 1, [f"x{n}y" for n in SHUFFLE]])
def test_another_index_is_not(graphs, index):
    assert t_of(graphs, TABLE.set_axis(index)) == t_of(graphs, TABLE)


def test_a_doubtful_index_is_refused():
    with pytest.raises(InputError, match=r"one row for each of 'sub-01_fc\.csv';"):
        t_of(GRAPHS.annotate(names=NAMES), TABLE.set_axis(["other", *NAMES[1:]]).iloc[SHUFFLE])
    with pytest.raises(InputError, match="rename_axis"):
        t_of(GRAPHS.annotate(names=np.arange(N) + 1), TABLE.set_axis(SHUFFLE + 1))


def test_an_embedding_with_named_rows():
    table = TABLE.set_axis(NAMES)
    rows = (table[["g"]] == "a").astype(float)
    targets = table["g"].iloc[SHUFFLE]
    assert classify(rows, targets, n_repeats=1).accuracy == cluster(rows, targets).accuracy == 1
    graphs, ages = GRAPHS.annotate(names=NAMES), table[["age"]]
    expected = compare_nodes(ages.to_numpy(), TABLE["g"], n_permutations=0).t
    found = compare_nodes(graphs, targets, embedding=ages.iloc[::-1], n_permutations=0).t
    assert found == expected


def test_a_file_counts_once():
    graphs = GRAPHS.annotate(names=NAMES)
    with pytest.raises(InputError, match=r"'sub-01_fc\.csv' comes twice"):
        compare_nodes(graphs[[*range(N), 0]], [*TABLE["g"], "a"])
    two_sites = GRAPHS.annotate(names=NAMES[: N // 2] * 2)
    assert t_of(two_sites, TABLE) == t_of(graphs, TABLE)
