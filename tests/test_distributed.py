"""On a real cluster of worker processes, on loopback."""

import gzip
import os
import socket

import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources
from fastdhc.streaming.tasks import plan_tasks

dask = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    cluster = dask.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, dask.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize("width", [None, 2])
def test_equals_the_local_result(client, study, width):
    names, rows = fastdhc.distributed.embed(study.folder, client, width=width, return_names=True)
    assert names.tolist() == fastdhc.read(study.folder).names.tolist()
    assert np.array_equal(rows, fastdhc.dhce(study.graphs, width))


def test_fitted_estimators(client, study):
    profile = fastdhc.DHCProfile().fit(study.graphs)
    rows = fastdhc.distributed.embed(study.folder, client, estimator=profile)
    assert np.array_equal(rows.toarray(), profile.transform(study.graphs).toarray())
    assert profile.n_threads is None
    pytest.importorskip("torch")
    network = fastdhc.GraPHmax(8, max_epochs=1).fit(study.graphs)
    rows = fastdhc.distributed.embed(study.folder, client, estimator=network)
    assert rows == pytest.approx(network.transform(study.graphs), rel=1e-3, abs=1e-3)


def test_bad_files_give_the_local_error(client, study):
    for name in "s3.csv", "s20.csv":
        (study.folder / name).write_text("0,1,1,0\n1,0\n1,0,0,0\n0,0,0,0\n")
    with pytest.raises(fastdhc.InputError) as local:
        fastdhc.read(study.folder)
    with pytest.raises(fastdhc.InputError) as remote:
        fastdhc.distributed.embed(study.folder, client)
    assert str(remote.value) == str(local.value)
    with pytest.warns(fastdhc.InputWarning, match="s20.csv"):
        assert len(fastdhc.distributed.embed(study.folder, client, skip_bad=True)) == 22


def test_command_line(client, cli, study):
    remote = cli("embed", study.folder, "--scheduler", client.scheduler.address)
    assert remote.stdout == cli("embed", study.folder).stdout


def test_a_worker_dies_midway(client, study, tmp_path):
    died = tmp_path / "died"

    class DiesOnce:
        def transform(self, batch):
            if "s12.csv" in batch.names and not died.exists():
                died.touch()
                os._exit(1)
            return fastdhc.dhce(batch, 6)

    rows = fastdhc.distributed.embed(study.folder, client, estimator=DiesOnce())
    assert died.exists()
    assert np.array_equal(rows, fastdhc.dhce(study.graphs, 6))


def test_unreachable_scheduler(cli, study, monkeypatch):
    monkeypatch.setattr("fastdhc.streaming.cluster._CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listen
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = cli("embed", study.folder, "--scheduler", address, code=1)
    assert f"no Dask scheduler answers at {address}" in result.stderr


@pytest.fixture
def graph6_file(tmp_path, monkeypatch):
    """Forty graphs, which the client cuts into parts of one to a few."""
    monkeypatch.setattr("fastdhc.io.formats.graph6._CHUNK_BYTES", 60)
    graphs = [nx.gnm_random_graph(5 + i, 2 * i, seed=i) for i in range(40)]
    lines = [nx.to_graph6_bytes(graph, header=False) for graph in graphs]
    (tmp_path / "many.g6").write_bytes(b"\n".join(lines))
    return tmp_path / "many.g6"


def n_tasks(path):
    options = InputOptions()
    return len(list(plan_tasks(find_sources(path, options), options, 2)))


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_large_file_is_split(client, graph6_file, study, is_packed):
    path = graph6_file
    if is_packed:
        path = path.with_suffix(".g6.gz")
        path.write_bytes(gzip.compress(graph6_file.read_bytes()))
    paths = [study.folder / "s0.csv", path, study.folder / "s1.csv"]
    assert n_tasks(paths) > 20
    names, rows = fastdhc.distributed.embed(paths, client, return_names=True)
    graphs = fastdhc.read(paths)
    assert names.tolist() == graphs.names.tolist()
    assert np.array_equal(rows, fastdhc.dhce(graphs))


@pytest.mark.parametrize("skip_bad", [False, True])
@pytest.mark.parametrize("damage", ["lines", "packing"])
def test_faults_in_a_split_file(client, graph6_file, monkeypatch, damage, skip_bad):
    lines = graph6_file.read_bytes().split()
    if damage == "lines":
        graph6_file.write_bytes(b"\n".join([*lines[:20], b"D!", *lines[20:], b"E!"]))
    else:
        monkeypatch.setattr("fastdhc.io.formats.graph6._CHUNK_BYTES", 40_000)
        graph6_file.write_bytes(gzip.compress(b"\n".join(lines * 60))[:-20])
    with pytest.raises(fastdhc.InputError) as local:
        fastdhc.read(graph6_file, skip_bad=skip_bad)
    with pytest.raises(fastdhc.InputError) as remote:
        fastdhc.distributed.embed(graph6_file, client, skip_bad=skip_bad)
    assert str(remote.value) == str(local.value)


def test_weights_direction_and_a_models_options(client, tmp_path):
    matrices = np.random.default_rng(0).random((4, 12, 12))
    for number, matrix in enumerate(matrices):
        np.save(tmp_path / f"{number}.npy", matrix)
    options = {"mode": "out", "weighted": True, "density": 0.5}
    expected = fastdhc.dhce(matrices, **options)
    assert np.array_equal(fastdhc.distributed.embed(tmp_path, client, **options), expected)

    graphs = fastdhc.as_batch(matrices, directed=True, weighted=True, density=0.5)
    model = fastdhc.DHCE(mode="out").fit(graphs)
    assert np.array_equal(fastdhc.distributed.embed(tmp_path, client, estimator=model), expected)
    with pytest.raises(fastdhc.InputError, match=r"fitted on graphs made with density=0\.5"):
        fastdhc.distributed.embed(tmp_path, client, estimator=model, density=0.2)


@pytest.mark.parametrize("name", ["molecules.smi", "molecules.csv"])
def test_a_file_of_molecules_is_split(client, cli, tmp_path, monkeypatch, name):
    for module in "smiles", "molecule_table":
        monkeypatch.setattr(f"fastdhc.io.formats.{module}.PART_BYTES", 50_000)
    molecules = [f"{'C' * (i % 9 + 1)}{['O', 'N', 'c1ccccc1'][i % 3]}" for i in range(60)]
    molecules[7] = molecules[50] = "C1CC"
    path, model = tmp_path / name, tmp_path / "model"
    # A table that fits in the head, which is read to recognise it, comes in one part.
    path.write_text("".join(f"{line}{' ' * 5000}\n" for line in ["smiles", *molecules]))
    assert 3 < n_tasks(path) < 30
    local = cli("embed", path, "--method", "profile", "--model", model, "--skip-bad")
    on_cluster = ["embed", path, "--model", model, "--scheduler", client.scheduler.address]
    remote = cli(*on_cluster, "--skip-bad")
    assert remote.stdout == local.stdout
    assert f"{name}:8," not in remote.stdout
    assert remote.stderr == local.stderr.partition("Fitted")[0]
    assert cli(*on_cluster, code=1).stderr == cli("embed", path, code=1).stderr
