"""On a real cluster of worker processes, on loopback."""

import os
import socket

import numpy as np
import pytest

import fastdhc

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
