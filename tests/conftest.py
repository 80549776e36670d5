import os
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from fastdhc import _backends
from fastdhc.cli import main

for profile, n_examples, derandomize in ("quick", 60, True), ("long", 5000, False):
    settings.register_profile(
        profile,
        max_examples=n_examples,
        derandomize=derandomize,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
settings.load_profile(os.environ.get("FASTDHC_FUZZ", "quick"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where the public data is present, the set-up is meant to be whole, so a skip fails."""
    report = yield
    if (
        report.skipped
        and os.environ.get("FASTDHC_DATA")
        and "hardware:" not in str(report.longrepr)
    ):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def data(pytestconfig):
    if not os.environ.get("FASTDHC_DATA"):
        pytest.skip("FASTDHC_DATA is not set")
    # The first test to ask may have changed the working directory.
    return (pytestconfig.invocation_params.dir / os.environ["FASTDHC_DATA"]).resolve()


@pytest.fixture(scope="session")
def core():
    return pytest.importorskip("fastdhc._backends._core")


@pytest.fixture(params=["cpp", "numba"])
def backend(request):
    if request.param == "cpp":
        request.getfixturevalue("core")
    return request.param


KERNELS = [
    f"{isa} {kernel}"
    for isa in ("avx2", "portable")
    for kernel in ("automatic", "sparse", "sparse_wide")
]


@pytest.fixture(params=[*KERNELS, "numba"])
def every_kernel(request, monkeypatch):
    """Make each kernel in turn the one that all calls use."""
    if request.param == "numba":
        monkeypatch.setenv("FASTDHC_BACKEND", "numba")
        return
    core = request.getfixturevalue("core")
    isa, kernel = request.param.split()
    if isa not in core.INSTRUCTION_SETS:
        pytest.skip(f"hardware: no {isa}")
    monkeypatch.setattr(_backends, "select", lambda name=None: core.Backend(isa, kernel))


@pytest.fixture
def tu_folder(tmp_path):
    """Three graphs in TU format. The second has no nodes."""
    parts = {
        "A": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n",
        "graph_indicator": "1\n1\n1\n3\n3\n",
        "graph_labels": "1\n-1\n1\n",
        "node_labels": "0\n1\n0\n2\n2\n",
        "node_attributes": "".join(f"0.5, {node}\n" for node in range(1, 6)),
    }
    (tmp_path / "TOY").mkdir()
    for part, text in parts.items():
        (tmp_path / "TOY" / f"TOY_{part}.txt").write_text(text)
    return tmp_path / "TOY"


@pytest.fixture
def study(tmp_path):
    """A folder of 12 trees and 12 denser graphs as matrices, and the graphs themselves."""
    graphs = [nx.barabasi_albert_graph(12 + i, 1 + 2 * (i % 2), seed=i) for i in range(24)]
    (tmp_path / "study").mkdir()
    for number, graph in enumerate(graphs):
        np.savetxt(tmp_path / "study" / f"s{number}.csv", nx.to_numpy_array(graph), "%d", ",")
    rows = [f"s{number},{'dense' if number % 2 else 'tree'}\n" for number in range(24)]
    (tmp_path / "groups.csv").write_text("subject,group\n" + "".join(reversed(rows)))
    return SimpleNamespace(folder=tmp_path / "study", graphs=graphs, groups=tmp_path / "groups.csv")


@pytest.fixture
def cli():
    """Run the command line in this process, and check its exit code."""

    def run(*arguments, code=0, color=False):
        words = list(map(str, arguments))
        result = CliRunner().invoke(main, words, catch_exceptions=False, color=color)
        assert result.exit_code == code, result.stderr
        return result

    return run
