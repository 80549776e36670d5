import csv
import gzip
import pickle

import numpy as np
import pytest

import fastdhc
from fastdhc import InputError, InputWarning, from_smiles
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources, format_of
from fastdhc.io.formats import molecule_table, sdf, smiles
from fastdhc.tables import molecules
from tests.molecules import plain, plain_rdkit

Chem = pytest.importorskip("rdkit.Chem")
pandas = pytest.importorskip("pandas")

SMILES = ["CCO", "c1ccccc1N(=O)=O", "C#N.[Na+]"]
NAMES = ["ethanol", "nitro benzene", "007"]


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, text, **options):
        content = text.encode() if isinstance(text, str) else text
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
        return fastdhc.read(tmp_path / name, **options)

    return write_and_read


@pytest.fixture
def small_parts(monkeypatch):
    for module in (molecule_table, sdf, smiles):
        monkeypatch.setattr(module, "PART_BYTES", 20_000)
    monkeypatch.setattr(molecules, "_PART_ROWS", 1000)


def lines(template, top="", end="\n"):
    return top + "".join(template.format(*row) + end for row in zip(SMILES, NAMES, strict=True))


def sdf_text(strings, v3000=False, **properties):
    text = ""
    for row, string in enumerate(strings):
        molecule = Chem.MolFromSmiles(string, sanitize=False)
        molecule.UpdatePropertyCache(strict=False)
        molecule.SetProp("_Name", properties.get("title", [""] * len(strings))[row])
        text += Chem.MolToMolBlock(molecule, kekulize=False, forceV3000=v3000)
        for name, values in properties.items():
            if name != "title" and values[row] is not None:
                text += f">  <{name}>  ({row + 1}) \n{values[row]}\n\n"
        text += "$$$$\n"
    return text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.smi", lines("{} {}")),
        ("m.smi.gz", lines("{}\t{}", end="\r\n")),
        ("m.smi", lines("{} {}", end="\r")),
        ("m.smi", lines("  {}   {} ", "\ufeff# a note\n\n", "\n\n")),
        ("m.smi", lines("{} {}", "SMILES Name \n")),
        ("m.smi", lines("{} {}", "#smiles name\n")),
        ("m.smi", lines("{}\t{}\t46.07\tliquid")),
        ("m.smi", lines("{},{}")),
        ("m.smi", lines('"{}";"{}"', '"smiles";"id"\n')),
        ("m.smi", lines("{1}\t{0}", "zinc_id\tsmiles\n")),
        ("m.cxsmiles", lines("{} |$;;R 1$,&1:1| {}")),
        ("m.cxsmiles", lines("{} |&1:1,2|\t{}\t1.5", "smiles\tidnumber\tMW\n")),
        ("m.csv", lines("{1},{0}", "name,smiles\n")),
        ("m.csv.gz", lines('7,"{} |c:1,3|",x,{}', ",Canonical_SMILES,assay_id,mol_id\n")),
        ("m.csv", lines('{};"two\nlines";{}', "Smiles;Name;Molecule ChEMBL ID\n")),
        ("m.tsv", lines("{} \t{}", "My compounds\n\nSMILES\tID\n")),
        ("m.sdf", sdf_text(SMILES, title=NAMES)),
        ("m.sdf.gz", sdf_text(SMILES, v3000=True, title=NAMES).replace("\n", "\r\n")),
        ("m.txt", sdf_text(SMILES, title=NAMES).removesuffix("$$$$\n")),
        ("m.sdf", sdf_text(SMILES, title=NAMES, unit=["µM"] * 3).encode("latin-1") + b"\n\n"),
    ],
    ids=lambda value: value[:30],
)
def test_every_form_gives_the_same_molecules_and_names(read, name, text, backend):
    batch = read(name, text, backend=backend)
    assert plain(batch) == plain(from_smiles(SMILES, backend=backend))
    assert batch.names.tolist() == NAMES


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("m.smi", "C\n\nN\nO", ["m.smi:1", "m.smi:2", "m.smi:3"]),
        ("m.smi", "C 12\nN\nO |r|\n", ["12", "m.smi:2", "m.smi:3"]),
        ("m.smi", "C 12\nN 12\nO 5\n", ["12", "12", "5"]),
        ("m.csv", "smiles\nC\nN\nO\n", ["m.csv:1", "m.csv:2", "m.csv:3"]),
        ("m.csv", "smiles,id\nC,a\nN,\nO,a\n", ["a", "m.csv:2", "a"]),
        ("m.sdf", sdf_text("CNO", title=["", "b", ""]), ["m.sdf:1", "b", "m.sdf:3"]),
    ],
)
def test_a_row_without_an_id_is_called_by_its_number(read, name, text, names):
    batch = read(name, text)
    assert (batch.names.tolist(), batch.node_labels.tolist()) == (names, ["CH4", "NH3", "OH2"])


def test_options_choose_the_columns(read):
    text = "id,structure,code,y\na,CC,x1,1\nb,CO,x2,0\n"
    batch = read("m.csv", text, smiles="structure", names="code", column=3)
    assert (batch.names.tolist(), batch.targets.tolist()) == (["x1", "x2"], [1, 0])
    assert read("m.csv", text, smiles=1, names="structure").names.tolist() == ["CC", "CO"]
    assert read("m.smi", "CC a 0.5\nCO b 1.5\n", column=2).targets.tolist() == [0.5, 1.5]
    assert read("m.smi", "mol y\nCC 1\nCO 0\n", header=True).n_edges.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("cells", "targets"),
    [
        (["1", "0", "1"], np.array([1, 0, 1])),
        (["1.0", "0.0", "-2.0"], np.array([1, 0, -2])),
        (["True", "False", "true"], np.array([1, 0, 1])),
        (["-0,5", "", "NA"], np.array([-0.5, np.nan, np.nan])),
        (["CI", "", "1"], np.array(["CI", "", "1"], object)),
    ],
)
def test_a_target_is_whole_numbers_or_numbers_or_text(read, cells, targets):
    batch = read("m.csv", "smiles;y\n" + "".join(f"C;{cell}\n" for cell in cells), column="y")
    np.testing.assert_array_equal(batch.targets, targets, strict=True)


def write_table(path, frame):
    if path.suffix == ".parquet":
        frame.to_parquet(path, row_group_size=1500)
    elif path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    elif path.suffix == ".sdf":
        strings = frame["smiles"].replace("C1", "C(C)(C)(C)(C)C").tolist()
        columns = {"title": frame["id"], "y": frame["y"], "split": frame["split"]}
        path.write_text(sdf_text(strings, **{k: v.tolist() for k, v in columns.items()}))
    else:
        frame.to_csv(path, index=False, sep="\t" if path.suffix == ".smi" else ",")


def make_frame(n_rows):
    """Row i is a chain of i % 7 + 1 atoms, but every fiftieth is bad. Ids repeat."""
    rows = np.arange(n_rows)
    return pandas.DataFrame(
        {
            "id": [f"molecule {row // 2}" for row in rows],
            "smiles": ["C1" if row % 50 == 3 else "C" * (row % 7 + 1) for row in rows],
            "y": rows / 2,
            "split": np.where(rows % 3, "train", "test"),
        }
    )


def assert_rows_follow(batch, frame):
    kept = frame[frame["smiles"] != "C1"]
    assert batch.n_nodes.tolist() == kept["smiles"].str.len().tolist()
    assert batch.names.tolist() == kept["id"].tolist()
    assert batch.targets.tolist() == kept["y"].tolist()
    assert batch.properties["split"].tolist() == kept["split"].tolist()


@pytest.mark.parametrize(
    ("name", "n_rows", "place"),
    [
        ("m.csv.gz", 5000, "line 5"),
        ("m.smi", 5000, "line 5"),
        ("m.parquet", 5000, "row 4"),
        ("m.xlsx", 100, "line 5"),
        ("m.sdf", 150, "line 46"),
    ],
)
def test_other_columns_follow_the_rows_that_are_left(tmp_path, small_parts, name, n_rows, place):
    frame = make_frame(n_rows)
    write_table(tmp_path / name, frame)
    with pytest.raises(InputError, match=f"{name}: {place}: .*skip_bad=True"):
        fastdhc.read(tmp_path / name)
    with pytest.warns(InputWarning, match=f"skipped {n_rows // 50} of") as caught:
        batch = fastdhc.read(tmp_path / name, column="y", properties=["split"], skip_bad=True)
    assert len(caught) == 1
    assert_rows_follow(batch, frame)


def test_a_dataframe_is_read_as_its_file_is():
    frame = make_frame(100)
    with pytest.warns(InputWarning, match="index 53"):
        batch = fastdhc.as_batch(frame, column="y", properties="split", skip_bad=True)
    assert_rows_follow(batch, frame)
    assert fastdhc.as_batch(frame[["smiles"]][:3]).names.tolist() == ["0", "1", "2"]
    assert fastdhc.as_batch(frame.loc[[9, 4, 7], ["smiles"]]).names.tolist() == ["9", "4", "7"]


def test_a_dataframe_streams(small_parts):
    frame = pandas.DataFrame({"smiles": ["CCO"] * 10_000})
    chunks = [names for names, _ in fastdhc.iter_dhce(frame, width=2)]
    assert len(chunks) > 1
    assert np.concatenate(chunks).tolist() == list(map(str, range(10_000)))


@pytest.mark.parametrize(("name", "top"), [("m.smi", ""), ("m.csv.gz", "smiles\n")])
def test_parts_know_their_rows_and_lines(tmp_path, read, small_parts, name, top):
    text = top + "CCCCCCCCCO\n\n" * 9000 + "CC(\nN\n"
    with pytest.warns(InputWarning, match=f"line {18001 + bool(top)}: 'CC"):
        whole = read(name, text, skip_bad=True)
    assert whole.names.tolist() == [f"{name}:{row}" for row in [*range(1, 9001), 9002]]

    options = InputOptions(skip_bad=True)
    (source,) = find_sources(tmp_path / name, options)
    parts = list(format_of(source, options).split(source, options))
    assert max(len(part.text) for part in parts) < 21_000
    drafts = [pickle.loads(pickle.dumps(part)).parse(options) for part in parts]
    names = np.concatenate([draft.columns.graphs["names"] for draft in drafts])
    assert names.tolist() == whole.names.tolist()


def test_a_late_word_among_numbers_is_refused(read, small_parts):
    with pytest.raises(InputError, match="line 20002: the target '>10' is not a number"):
        read("m.csv", "smiles,y\n" + "CC,1\n" * 20_000 + "CC,>10\n", column="y")


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("m.csv", "smiles,y\nC,1\n,0\n", {}, "line 3: has no SMILES"),
        ("m.csv", "smiles,y\nC,<1\nN,2\nO,3\n", {"column": "y"}, "line 2: the target '<1' is not"),
        (
            "m.csv",
            "smiles,y\nC,1\n",
            {"column": "z"},
            r"no column, or several, called 'z'.*\['smiles', 'y'\]",
        ),
        ("m.csv", "smiles,canonical_smiles\nC,C\n", {}, "choose with smiles="),
        ("m.csv", "id,smiles\n1,C\n#2,N\n", {}, "line 3 could be a comment"),
        ("m.csv", "source,target\n1,2\n", {"column": "target"}, "column= has no use"),
        ("m.csv", "smiles,y\n", {}, "holds no graph"),
        ("m.smi", "# nothing\n", {}, "holds no graph"),
        ("m.smi", "CC\n", {"density": 0.5}, "weights"),
        ("m.smi", "aspirin\n", {"skip_bad": True}, "found no graph(?s:.*)aspirin"),
        ("m.smi", b"C caf\xe9\n", {}, "not UTF-8"),
        ("m.sdf", sdf_text("C", y=[1]), {"column": "z"}, "no record has the property 'z'.*'y'"),
        ("m.sdf", sdf_text("CN")[:-40], {}, "line 8: is no molecule"),
        ("m.sdf", sdf_text("CN").replace("$$$$\n", ""), {}, "line 1: is no molecule"),
        ("m.sdf", sdf_text([""]), {}, "has no atoms"),
        ("m.sdf", sdf_text("C", title=["é"]).encode("latin-1"), {}, "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(read, name, text, options, message):
    with pytest.raises(InputError, match=message):
        read(name, text, **options)


def test_a_property_that_some_records_lack(read):
    batch = read("m.sdf", sdf_text("CNO", y=[None, 2.5, None]), column="y", properties="y")
    np.testing.assert_array_equal(batch.targets, [np.nan, 2.5, np.nan])
    assert batch.properties["y"].tolist() == ["", "2.5", ""]


def test_files_of_several_kinds_join(tmp_path):
    (tmp_path / "a.smi").write_text("CO\n")
    (tmp_path / "b.csv").write_text("id,smiles\nx,[Na+]\n")
    batch = fastdhc.read(tmp_path)
    assert batch.names.tolist() == ["a.smi:1", "x"]
    assert batch.node_labels.tolist() == ["CH3", "OH", "Na+"]


def test_public_table(data):
    with (data / "molecules/bace.csv").open() as file:
        rows = list(csv.DictReader(file))
    batch = fastdhc.read(data / "molecules/bace.csv", column="active", properties="split")
    assert batch.names.tolist() == [row["mol_id"] for row in rows]
    assert batch.targets.tolist() == [int(row["active"]) for row in rows]
    assert batch.properties["split"].tolist() == [row["split"] for row in rows]


def test_public_sdf(data):
    with gzip.open(data / "molecules/logBB.sdf.gz") as file:
        expected = list(Chem.ForwardSDMolSupplier(file))
    batch = fastdhc.read(data / "molecules/logBB.sdf.gz", column="logBB")
    assert plain(batch) == list(map(plain_rdkit, expected))
    assert batch.names.tolist() == [molecule.GetProp("_Name") for molecule in expected]
    assert batch.targets.tolist() == [molecule.GetDoubleProp("logBB") for molecule in expected]


@pytest.mark.parametrize("delimiter", "\t,")
def test_the_bars_of_cxsmiles_are_no_delimiter(read, delimiter):
    text = "smiles\tid\tMW\nC[C@H](N)O |&1:1|\tZ2\t4\nCCO |&1:1|\tZ3\t5\n"
    graphs = read("m.cxsmiles", text.replace("\t", delimiter), column="MW")
    found = graphs.names.tolist(), graphs.n_nodes.tolist(), graphs.targets.tolist()
    assert found == (["Z2", "Z3"], [4, 3], [4, 5])


def test_a_target_with_a_typeset_minus(read):
    text = "smiles,y\nC,-1.5\nCC,-2\nCCC,0.5\n".replace("-", "\N{MINUS SIGN}")
    assert read("m.csv", text, column="y").targets.tolist() == [-1.5, -2, 0.5]
