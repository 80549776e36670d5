import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc import GraphBatch, InputError
from fastdhc.graphs.labels import MAX_LABELS, UNKNOWN, Vocabulary, element_of


def path(labels):
    return fastdhc.as_batch(nx.path_graph(len(labels))).annotate(node_labels=list(labels))


def together(*graphs):
    return GraphBatch.concatenate(graphs).annotate(names=None)


BARE = fastdhc.as_batch(nx.path_graph(3))
SYMBOLS = together(*[path("CCNOCC"), path("CCCO")] * 3)
ATOMS = path(["CH3", "CH2", "C", "O", "OH"])


@pytest.fixture(params=["DHCProfile", "GraPHmax"])
def estimator(request):
    if request.param == "GraPHmax":
        pytest.importorskip("torch")
        return fastdhc.GraPHmax(dim=4, max_epochs=0, encoder_epochs=0, random_state=0)
    return fastdhc.DHCProfile()


def test_a_saved_model_refuses_graphs_without_its_labels(estimator, tmp_path):
    estimator.fit(SYMBOLS).save(tmp_path / "model")
    for model in estimator, fastdhc.load(tmp_path / "model"):
        for graphs, message in [
            (BARE, "'0' has no node labels, .* such as 'C', 'N', 'O'"),
            (together(SYMBOLS, BARE), "'6' has no node labels"),
            (path([6]), "'0' has node labels such as '6', .* such as 'C'"),
            (together(SYMBOLS, path([6, 8])), "'6' has node labels such as '6', '8'"),
            (together(SYMBOLS, path("ccnoc")), "'6' has node labels such as 'c', 'n', 'o'"),
            (path("ccnocC"), "5 of 6 node labels are new to the model, such as 'c'"),
        ]:
            with pytest.raises(InputError, match=message):
                model.transform(graphs)
        assert model.transform(together(path("CCSC"), path(["Na", "Cl"]))).shape[0] == 2


def test_a_model_that_met_graphs_without_labels_takes_more_of_them(estimator, tmp_path):
    estimator.fit(together(SYMBOLS, BARE)).save(tmp_path / "model")
    assert fastdhc.load(tmp_path / "model").transform(BARE).shape[0] == 1


def test_words_are_refused_where_numbers_were_learned():
    with pytest.raises(InputError, match=r"such as 'C', but .* such as '6', '8'"):
        Vocabulary.learn(path([6, 8])).encode(path("C"))


def test_a_few_unseen_or_missing_labels_are_unknown():
    graphs = together(path(["C", "S", "", "O"]), fastdhc.as_batch(nx.empty_graph(0)))
    assert Vocabulary.learn(SYMBOLS).encode(graphs).tolist() == [[0, UNKNOWN, UNKNOWN, 2]]


def test_a_molecule_of_rare_atoms_is_taken_alone():
    borane = path(["BH"] * 10 + ["Co+3"])
    assert (Vocabulary.learn(ATOMS).encode(borane) == UNKNOWN).all()


def test_elements_and_atoms_are_two_vocabularies():
    with pytest.raises(InputError, match="bare elements"):
        Vocabulary.learn(ATOMS).encode(path("CCO" * 200))
    with pytest.raises(InputError, match="new to the model, such as 'CH3'"):
        Vocabulary.learn(SYMBOLS).encode(together(ATOMS, ATOMS))
    fullerene = path("C" * 60)
    assert not Vocabulary.learn(ATOMS).encode(fullerene).any()


def test_switzerland_is_no_carbon_atom():
    assert not Vocabulary.learn(path(["CH", "AT"])).encode(path(["AT"] * 600)).any()


def test_a_full_vocabulary_takes_the_graphs_that_it_was_learned_from():
    graph = path(range(3 * MAX_LABELS))
    assert np.sum(Vocabulary.learn(graph).encode(graph) != UNKNOWN) == MAX_LABELS


def test_a_missing_column_of_labels_is_refused():
    with pytest.raises(InputError, match="no node labels in column 1"):
        Vocabulary.learn(path([[1, 2], [1, 3]])).encode(path([1, 1]))


def test_elements():
    labels = ["CH3", "NH3+", "O-", "Fe+2", "Hg", "H2", "HH", "*", "6", "Thalamus", ""]
    elements = ["C", "N", "O", "Fe", "Hg", "H2", "H", "*", "6", "Thalamus", ""]
    assert list(map(element_of, labels)) == elements


def test_coded_labels_are_judged_by_those_in_use():
    molecules = fastdhc.from_smiles(["CCO", "[Na+].[Cl-]"])
    vocabulary = Vocabulary.learn(molecules[0])
    assert vocabulary.columns == [["OH", "CH2", "CH3"]]
    assert vocabulary.encode(molecules).tolist() == [[2, 1, 0, UNKNOWN, UNKNOWN]]
