import csv
import gzip

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastdhc import InputError, InputWarning, from_smiles
from tests.molecules import plain, plain_rdkit

Chem = pytest.importorskip("rdkit.Chem")

DRUGS = [
    "CC(=O)Oc1ccccc1C(=O)O",
    "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
    "C[C@@H]([NH3+])C(=O)[O-].[Na+].[Cl-]",
    "O=[N+]([O-])c1ccc(/C=C/c2cc[nH]c2)[n+]([O-])c1",
    "CS(=O)(=O)Nc1ccc2sc(P(=O)(O)O)nc2c1",
    "C12C3C4C1C5C2C3C45",
    "FS(F)(F)(F)(F)c1cc2cccc[o+]c2c1",
    "c1ccc2c(c1)-c1cc[se]c1C2B(O)O",
    "N#CC(I)(Br)N=[N+]=[N-]",
    "c1cc[cH-]c1.c1cc[cH+]ccc1",
]


def labels_of(smiles, backend=None):
    return " ".join(from_smiles(smiles, backend=backend).node_labels)


def are_isomorphic(first, second):
    graphs = []
    for labels, edges in (first, second):
        graphs.append(nx.Graph(edges))
        graphs[-1].add_nodes_from((v, {"label": label}) for v, label in enumerate(labels))
    return nx.vf2pp_is_isomorphic(*graphs, node_label="label")


def test_atoms_keep_their_written_order(backend):
    assert plain(from_smiles(["OC1CC1(Cl)[NH3+]", "[Na+].[Cl-]"], backend=backend)) == [
        (["OH", "CH", "CH2", "C", "Cl", "NH3+"], [(0, 1), (1, 2), (1, 3), (2, 3), (3, 4), (3, 5)]),
        (["Na+", "Cl-"], []),
    ]


@pytest.mark.parametrize(
    ("smiles", "labels"),
    [
        ("c1ccccc1", "CH CH CH CH CH CH"),
        ("C1CCCCC1", "CH2 CH2 CH2 CH2 CH2 CH2"),
        ("C1:C:C:C:C:N:1", "CH CH CH CH CH N"),
        ("[c]1ccccc1", "C CH CH CH CH CH"),
        ("*c1cc*c1", "* C CH CH * CH"),
        ("c1cc[Se]c1", "CH CH CH Se CH"),
        ("C#N", "CH N"),
        ("[Rh]$[Rh]", "Rh Rh"),
        ("CS(C)=O", "CH3 S CH3 O"),
        ("CP(C)(C)C", "CH3 PH CH3 CH3 CH3"),
        ("[13CH3:12][C@TH1H](F)[2H]", "CH3 CH2 F"),
        ("[Fe++].[Fe+3].[O--].[S-2]", "Fe+2 Fe+3 O-2 S-2"),
        ("[H+].[H].[H-]", "H+ H H-"),
        ("[H][H]", "HH"),
        ("[HH]", "HH"),
        ("[H]/N=C/C", "NH CH CH3"),
        ("N->[Pt](<-O)(Cl)Cl", "NH3 Pt OH2 Cl Cl"),
        ("N->B", "NH3 BH2"),
        ("B<-1CCN1", "BH CH2 CH2 NH2"),
        ("CN(C)(C)[Fe]", "CH3 N CH3 CH3 Fe"),
        ("C~C", "CH4 CH4"),
        ("C=1CC1", "CH CH2 CH"),
        ("C%12CC=%12", "CH CH2 CH"),
        ("C%(1234)CC%(1234)", "CH2 CH2 CH2"),
        ("C1.C1", "CH3 CH3"),
        ("C(O)1CC1", "CH OH CH2 CH2"),
        ("OCl(=O)(=O)=O", "OH Cl+3 O- O- O-"),
        ("[AlH3](C)(C)C", "AlH3 CH3 CH3 CH3"),
        (" CO methanol\n", "CH3 OH"),
        ("C[CH]O |^1:1|\tradical", "CH3 CH OH"),
    ],
)
def test_labels(smiles, labels, backend):
    assert labels_of(smiles, backend) == labels


def test_opensmiles_that_rdkit_refuses(core):
    assert plain(from_smiles("C(.O)C%01CC1")) == [
        (["CH3", "OH2", "CH", "CH2", "CH2"], [(0, 2), (2, 3), (2, 4), (3, 4)])
    ]


def test_every_element(backend):
    symbols = [Chem.GetPeriodicTable().GetElementSymbol(number) for number in range(119)]
    assert labels_of([f"[{symbol}]" for symbol in symbols], backend).split() == symbols


@pytest.mark.parametrize(
    ("neutral", "charged"),
    [
        ("CN(=O)=O", "C[N+](=O)[O-]"),
        ("O=n1ccccc1", "[O-][n+]1ccccc1"),
        ("O=N1=CC=CC=C1", "[O-][n+]1ccccc1"),
        ("CN(C)(C)=O", "C[N+](C)(C)[O-]"),
        ("[H]N([H])(C)=O", "[NH2+](C)[O-]"),
        ("C=N(C)=O", "C=[N+](C)[O-]"),
        ("CN=N(C)=O", "CN=[N+](C)[O-]"),
        ("CC#N=O", "CC#[N+][O-]"),
        ("CN=N#N", "CN=[N+]=[N-]"),
        ("N#N=C", "[N-]=[N+]=C"),
        ("[O-]N(=O)=O", "[O-][N+](=O)[O-]"),
        ("CP(=O)=NC", "C[P+]([O-])=NC"),
        ("[O-]Cl(=O)(=O)=O", "[O-][Cl+3]([O-])([O-])[O-]"),
        ("OI(=O)=O", "O[I+2]([O-])[O-]"),
    ],
)
def test_both_spellings_of_a_group(neutral, charged, backend):
    assert are_isomorphic(*plain(from_smiles([neutral, charged], backend=backend)))


@given(
    smiles=st.sampled_from(DRUGS),
    random=st.randoms(),
    hydrogens=st.booleans(),
    style=st.fixed_dictionaries(
        dict.fromkeys(["kekuleSmiles", "allBondsExplicit", "allHsExplicit"], st.booleans())
    ),
)
def test_any_spelling_gives_rdkits_graph(core, smiles, random, hydrogens, style):
    molecule = Chem.MolFromSmiles(smiles)
    written = Chem.AddHs(molecule) if hydrogens else molecule
    order = random.sample(range(written.GetNumAtoms()), written.GetNumAtoms())
    spelling = Chem.MolToSmiles(Chem.RenumberAtoms(written, order), canonical=False, **style)
    assert are_isomorphic(plain(from_smiles(spelling))[0], plain_rdkit(molecule))


@given(
    st.lists(
        st.lists(
            st.sampled_from([*"CCCNOSPcn(())11=#-.", "Cl", "[H]", "[O-]", "(=O)"]), max_size=7
        ),
        min_size=40,
        max_size=40,
    )
)
def test_what_both_backends_accept_is_one_graph(core, token_lists):
    strings = ["C", *("C" + "".join(tokens) for tokens in token_lists), "("]
    found = []
    for backend in ("cpp", "numba"):
        with pytest.warns(InputWarning):
            batch = from_smiles(strings, skip_bad=True, backend=backend)
        found.append(dict(zip(batch.names, plain(batch), strict=True)))
    for name in found[0].keys() & found[1].keys():
        assert are_isomorphic(found[0][name], found[1][name]), strings[int(name)]


@pytest.mark.parametrize(
    ("smiles", "position", "reason"),
    [
        ("CC1CC", 3, "opens a ring that is never closed"),
        ("CC(C(O)C", 3, "opens a branch that is never closed"),
        ("CC)C", 3, "closes a branch"),
        ("C()C", 3, "where an atom should"),
        ("CC=", 4, "the end comes where an atom should"),
        ("C==C", 3, "where an atom should"),
        ("C..C", 3, "where an atom should"),
        ("1CC1", 1, "where an atom should"),
        ("CZn", 2, "need brackets"),
        ("C[Xx]", 3, "symbol of an element"),
        ("C[fe]", 3, "symbol of an element"),
        ("C[NH3+", 2, "bracket that is never closed"),
        ("C[N+H3]", 5, "no meaning at this place"),
        ("[Fe+16]", 4, "charge of more than 15"),
        ("C%1CC%1", 2, "two digits"),
        ("C11", 3, "to itself"),
        ("C1C1", 4, "twice"),
        ("C=1CC#1", 7, "another bond"),
        ("CC>>CO", 3, "reaction"),
        ("CC\N{EN DASH}O", 3, "'\N{EN DASH}' stands where"),
        ("CC(C)(C)(C)C", 2, "too many bonds"),
        ("CN(C)(C)C", 2, "too many bonds"),
        ("Ccc", 3, "outside an aromatic ring"),
        ("ClCoCl", 4, "a metal needs brackets"),
        ("Cc1ccnc1", 2, "lacks a hydrogen or a charge"),
        ("c1ccnc1Cc1ccnc1", 1, "lacks a hydrogen or a charge"),
        ("Cn1ccccc1", 2, "lacks a hydrogen or a charge"),
        pytest.param("C" * 1_000_001, 1_000_001, "limit", id="too long"),
    ],
)
def test_a_bad_smiles_is_placed_and_explained(core, smiles, position, reason):
    with pytest.raises(InputError, match=f"index 1: .* position {position}, .*{reason}.*skip_bad"):
        from_smiles(["C", smiles, "("])


def test_skip_bad_warns_once_and_names_what_is_left(backend):
    strings = ["C1CC", "CO", None, "", float("nan"), "c1ccnc1", "N", "C(C)(C)(C)(C)C"]
    with pytest.warns(InputWarning, match="(?s)index 0.*index 2: has no SMILES.*index 7") as caught:
        batch = from_smiles(strings, skip_bad=True, backend=backend)
    assert [warning.filename for warning in caught] == [__file__]
    assert batch.names.tolist() == ["1", "6"]
    assert plain(batch) == [(["CH3", "OH"], [(0, 1)]), (["NH3"], [])]


def test_nothing_left_is_an_error_and_nothing_given_is_not():
    with pytest.raises(InputError, match="none of the 2"):
        from_smiles(["aspirin", "caffeine"], skip_bad=True)
    assert len(from_smiles([])) == 0


def test_containers():
    pandas, pyarrow = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    expected = plain(from_smiles(DRUGS))
    for container in (
        iter(DRUGS),
        np.array(DRUGS),
        np.array(DRUGS, "S"),
        pandas.Series(DRUGS, index=range(9, -1, -1)),
        pyarrow.array(DRUGS),
    ):
        assert plain(from_smiles(container)) == expected
    with pytest.raises(InputError, match=r"index 0.*Mol.*as_batch"):
        from_smiles([Chem.MolFromSmiles("C")])
    with pytest.raises(InputError, match="one column"):
        from_smiles(pandas.DataFrame({"C": DRUGS}))


def test_threads_change_nothing(core):
    one, many = (from_smiles(DRUGS * 2000, n_threads=n) for n in (1, 5))
    for first, second in zip(one.csr, many.csr, strict=True):
        assert np.array_equal(first, second)
    assert np.array_equal(one.node_labels, many.node_labels)
    assert plain(many[-10:]) == [plain_rdkit(Chem.MolFromSmiles(smiles)) for smiles in DRUGS]


@pytest.mark.parametrize("name", ["bace.csv", "bbbp.csv", "esol.csv", "hiv.csv.gz"])
def test_public_molecules_equal_rdkits(core, data, name):
    """A sample. benchmarks/molecules.py compares them all."""
    with (gzip.open if name.endswith(".gz") else open)(data / "molecules" / name, "rt") as file:
        strings = [row["smiles"] for row in csv.DictReader(file)]
    step = len(strings) // 500
    found = plain(from_smiles(strings)[::step])
    for smiles, molecule in zip(strings[::step], found, strict=True):
        if reference := Chem.MolFromSmiles(smiles):
            assert molecule == plain_rdkit(reference), smiles
