import networkx as nx
import pytest

from fastdhc import InputError, InputWarning, as_batch, from_smiles, iter_dhce
from tests.molecules import plain

Chem = pytest.importorskip("rdkit.Chem")

SMILES = ["Cc1cc[nH]c1", "CN(=O)=O", "[2H]C([2H])O.[H+]", "N->[Pt]"]


@pytest.mark.parametrize(
    "make",
    [
        Chem.MolFromSmiles,
        lambda smiles: Chem.AddHs(Chem.MolFromSmiles(smiles)),
        lambda smiles: Chem.RWMol(Chem.MolFromSmiles(smiles)),
        lambda smiles: Chem.MolFromSmiles(smiles, sanitize=False),
    ],
)
def test_molecules_equal_their_smiles_and_stay_unchanged(make):
    molecules = list(map(make, SMILES))
    before = [molecule.ToBinary() for molecule in molecules]
    assert plain(as_batch(molecules)) == plain(from_smiles(SMILES))
    assert plain(as_batch(molecules[1])) == plain(from_smiles(SMILES[1]))
    assert [molecule.ToBinary() for molecule in molecules] == before


def test_none_is_refused_or_skipped():
    items = {"a": Chem.MolFromSmiles("CO"), "b": None, "c": nx.path_graph(3)}
    items["d"] = Chem.MolFromSmiles("N")
    with pytest.raises(InputError, match=r"graph 'b'.*skip_bad=True"):
        as_batch(items)
    with pytest.warns(InputWarning, match="graph 'b'"):
        batch = as_batch(items, skip_bad=True)
    assert (batch.names.tolist(), batch.n_nodes.tolist()) == (["a", "c", "d"], [2, 3, 1])


def test_properties_give_targets_and_names():
    molecules = [Chem.MolFromSmiles("CO methanol"), None, Chem.MolFromSmiles("N")]
    molecules[0].SetDoubleProp("logP", -0.75)
    molecules[2].SetIntProp("logP", 2)
    with pytest.warns(InputWarning, match="graph 1"):
        batch = as_batch(molecules, column="logP", names="_Name", skip_bad=True)
    assert (batch.names.tolist(), batch.targets.tolist()) == (["methanol", "2"], [-0.75, 2])
    with pytest.raises(InputError, match=r"no property 'pKa'.*logP"):
        as_batch(molecules[:1], column="pKa")


def test_a_supplier_is_read_once():
    class Supplier(Chem.SmilesMolSupplier):
        n_starts = 0

        def __iter__(self):
            self.n_starts += 1
            assert self.n_starts == 1
            return super().__iter__()

    supplier = Supplier()
    supplier.SetData("C\nCC\n", titleLine=False, nameColumn=-1)
    assert as_batch(supplier).n_nodes.tolist() == [1, 2]


@pytest.mark.parametrize(("text", "names"), [("C\nC1\nCC\n", ["0", "2"]), ("C1\nC\n", ["1"])])
def test_a_supplier_streams_each_molecule_once(text, names):
    supplier = Chem.SmilesMolSupplierFromText(text, titleLine=False, nameColumn=-1)
    with pytest.warns(InputWarning, match="skipped 1 "):
        chunks = list(iter_dhce(supplier, skip_bad=True))
    assert [name for own, _ in chunks for name in own] == names
