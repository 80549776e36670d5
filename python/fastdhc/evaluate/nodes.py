"""Which nodes, or which columns of an embedding, go with a target once covariates are removed."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, stats
from sklearn.base import clone

from fastdhc._backends import thread_count
from fastdhc._util import limits
from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.types import Array, Graphs
from fastdhc.evaluate.alignment import row_names
from fastdhc.evaluate.effects import Effects
from fastdhc.evaluate.features import checked_vectors, embedded, graphs_for
from fastdhc.evaluate.hypothesis import Hypothesis
from fastdhc.evaluate.linear_model import degrees_of_freedom, explains, fit_columns
from fastdhc.evaluate.permutations import Permutations
from fastdhc.evaluate.study import Study, read_study
from fastdhc.profile.nodes import NodeProfile, Order, name_of_round


def compare_nodes(
    graphs: Graphs,
    targets: ArrayLike | None = None,
    *,
    covariates: Any = None,
    order: Order | None = None,
    embedding: Any = None,
    groups: ArrayLike | None = None,
    contrast: Sequence[Any] | None = None,
    trend: bool = False,
    categorical: Collection[str] = (),
    labels: Sequence[str] | None = None,
    n_permutations: int = 9999,
    random_state: int | None = 0,
    mode: str | None = None,
    n_threads: int | None = None,
    **options: Any,
) -> Effects:
    """Test at each node whether its H-index goes with a target, with covariates accounted for.

    Parameters
    ----------
    graphs
        Graphs that share their nodes, as `NodeProfile` takes them. Several densities are tested
        side by side, and corrected for together. Or an embedding, as a matrix or a DataFrame with
        a row for each graph, whose columns are then tested.
    targets : array, optional
        Two groups, or a measurement; by default `graphs.targets`. A graph that lacks its target
        or a covariate is left out, with a warning.
    covariates : DataFrame, dict of columns, or matrix, optional
        Floats are numbers, and words are categories. Whole numbers are categories if they look
        like codes: ten different ones at most, or counted from 0 or 1. The result says which.
    order : int or "coreness"
        The round, by default 1. Round 0 is the degree, or the strength.
    embedding : matrix or transformer, optional
        Test its columns in place of the nodes. The graphs need not then share their nodes.
    groups : array, optional
        Which graphs belong together. If each group has one target, as a subject's repeated scans
        do, its graphs are averaged. Otherwise, as for sites or for scans before and after, the
        groups are a covariate, and permutations stay inside them.
    contrast : (a, b), optional
        Compare these two classes, as a minus b. By default, of two, the later in sorted order
        minus the earlier.
    trend : bool
        Fit a line through a target of a few whole numbers, such as doses.
    categorical : list of str
        Covariates to take as categories, whatever they look like.
    labels : list of str, optional
        Names for the columns of an embedding, or for numbered nodes from the lowest number up.
    n_permutations : int
        Freedman-Lane permutations, for `p_max`. They stay within the groups, or else within the
        covariate that has the most categories.
    random_state : int or None
    mode, n_threads, **options
        As for `h_index`.

    Examples
    --------
    >>> graphs = [nx.gnp_random_graph(12, 0.3, seed) for seed in range(40)]
    >>> for graph in graphs[20:]:
    ...     graph.add_edges_from((7, node) for node in range(7))
    >>> table = fastdhc.evaluate.compare_nodes(graphs, ["a"] * 20 + ["b"] * 20, order=0)
    >>> table.names[table.t.argmax()], float(table.p_max.min())
    ('7', 0.0001)
    """
    require_integer("n_permutations", n_permutations, 0)
    is_matrix = len(getattr(graphs, "shape", ())) == 2  # as one graph, it would be no study
    if is_matrix and (embedding is not None or options):
        raise InputError("a matrix is taken for an embedding, and takes no options for graphs")
    if (is_matrix or embedding is not None) and (order is not None or mode is not None):
        raise InputError("order= and mode= are for the test at each node, not for an embedding")

    unit: Literal["node", "column"] = "column"
    if is_matrix:
        source = rows = checked_vectors(graphs)
        quantity, names = "value", _column_names(graphs, rows)
    elif embedding is not None:
        source = graphs_for(embedding, graphs, options)
        embedding = clone(embedding) if hasattr(embedding, "fit") else embedding
        rows = embedded(source, embedding)
        quantity, names = "value", _column_names(embedding, rows)
    else:
        settings: dict[str, Any] = {"n_threads": n_threads, "backend": options.get("backend")}
        profile = NodeProfile([1 if order is None else order], mode=mode, **settings)
        source = graphs_for(profile, graphs, options | settings)
        rows = profile.fit_transform(source)
        unit, quantity, names = "node", _quantity(profile), profile.nodes_
    names = _labelled(names, labels)
    study = read_study(
        source,
        targets,
        groups=groups,
        covariates=covariates,
        categorical=categorical,
        names=row_names(graphs),
    )
    hypothesis = Hypothesis.of(study, contrast, trend)
    threads = thread_count(n_threads)
    permutations = Permutations(n_permutations, hypothesis.blocks, random_state, threads)
    return _test(rows, names, unit, quantity, hypothesis, permutations)


def _test(
    rows: Any,
    names: list[str],
    unit: Literal["node", "column"],
    quantity: str,
    hypothesis: Hypothesis,
    permutations: Permutations,
) -> Effects:
    study = hypothesis.study
    if study.densities:
        names = [f"{name} at density {d:g}" for d in study.densities for name in names]
    columns = hypothesis.averaging @ _columns(rows, study)
    if explains(hypothesis.basis, columns):
        raise InputError(
            f"no {unit} varies between the graphs, beyond what the covariates explain; check that "
            "the graphs differ, or choose another density or round"
        )
    fit = fit_columns(columns, hypothesis.target, hypothesis.basis, permutations)
    q, tested = np.full(len(names), np.nan), ~np.isnan(fit.p)
    q[tested] = stats.false_discovery_control(fit.p[tested])
    return Effects(
        names=np.array(names, object),
        **fit._asdict(),
        q=q,
        df=degrees_of_freedom(hypothesis.basis),
        n_graphs=len(study),
        n_missing=study.n_missing,
        n_permutations=permutations.count,
        unit=unit,
        meaning=f"{quantity}, {hypothesis.meaning}",
        notes=[*hypothesis.notes, *study.notes()],
    )


def _columns(rows: Any, study: Study) -> Array:
    limits.check_result_size(study.graphs.size, rows.shape[1], "test fewer columns")
    parts = [rows[graphs] for graphs in study.graphs]
    return np.hstack([part.toarray() if sparse.issparse(part) else part for part in parts])


def _column_names(embedding: Any, rows: Any) -> list[str]:
    if hasattr(embedding, "get_feature_names_out"):
        return list(map(str, embedding.get_feature_names_out()))
    return list(map(str, getattr(embedding, "columns", range(rows.shape[1]))))


def _quantity(profile: NodeProfile) -> str:
    (order,) = profile.get_params()["orders"]
    name = "H-index" if order == 1 else name_of_round(order, profile.weighted_)
    if profile.weighted_ and order != 0:
        name = f"weighted {name}"
    return name if profile.mode is None else f"{name} ({profile.mode})"


def _labelled(names: list[str], labels: Sequence[str] | None) -> list[str]:
    if labels is None:
        return names
    if len(labels) != len(names):
        raise InputError(f"labels= has {len(labels):,} names; give {len(names):,}, one for each")
    if not all(name.isdecimal() for name in names):
        raise InputError(
            f"labels= is for numbered nodes, and these have names, such as {names[0]!r}; leave it "
            "out"
        )
    label_of = dict(zip(sorted(names, key=int), map(str, labels), strict=True))
    return [label_of[name] for name in names]
