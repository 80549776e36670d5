"""The library as a guest in a process: imports, signals, forks, threads, and limits."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastdhc
from tests import reference
from tests.processes import finish, run_python, start_python

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="hardware: needs Linux")
COMMAND = "from fastdhc.cli import main\nmain()"
HEAVY = {"torch", "numba", "sklearn", "matplotlib", "networkx", "dask", "pandas"}


def modules_after(source):
    listing = run_python(f"import sys\n{source}\nprint(*sys.modules)", FASTDHC_BACKEND="cpp")
    return set(listing.stdout.split())


def test_imports_stay_light(core):
    assert not modules_after("import fastdhc; fastdhc.dhce([[0, 1], [1, 0]])") & HEAVY
    helped = "from fastdhc.cli import main; main(['embed', '--help'], standalone_mode=False)"
    assert not modules_after(helped) & (HEAVY | {"scipy"})


@pytest.mark.parametrize(
    "imports", ["torch, fastdhc._backends._core", "fastdhc._backends._core, torch"]
)
def test_beside_torch(core, imports):
    pytest.importorskip("torch")
    source = f"""
import {imports}
ones = torch.ones(900, 900)
print((ones @ ones).max().item(), fastdhc.coreness(ones, n_threads=2).max())
print((ones @ ones).max().item())
"""
    assert run_python(source).stdout.split() == ["900.0", "899", "900.0"]


def test_without_torch(study):
    source = f"import sys; sys.modules['torch'] = None\n{COMMAND}"
    assert run_python(source, "embed", study.folder).stdout.count("\n") == 25
    refused = run_python(source, "embed", study.folder, "--method", "graphmax", code=1)
    assert 'pip install ".[graphmax]"' in refused.stderr
    helped = run_python("import sys; sys.modules['torch'] = None; import fastdhc; help(fastdhc)")
    assert "dhce" in helped.stdout


# The kernel's first report says that it is under way. The interrupt must surface inside the call.
KERNEL = """
import os, signal, sys, numpy as np, fastdhc
from fastdhc._util.progress import Progress
n = 10**7
indices = np.column_stack([np.arange(-1, n - 1), np.arange(1, n + 1)]).ravel()[1:-1]
path = fastdhc.GraphBatch.from_csr(np.r_[0, np.arange(1, 2 * n - 1, 2), 2 * n - 2], indices)
rounds_seen = []
def report(self, graphs_done, round_reached):
    rounds_seen.append(round_reached)
    os.kill(os.getpid(), signal.SIGINT)
Progress.of_kernel = report
try:
    {call}
except KeyboardInterrupt:
    print(len(rounds_seen), rounds_seen[-1] < n // 2 - 1, fastdhc.coreness([[0, 1], [1, 0]]))
"""


@on_linux
@pytest.mark.parametrize(
    "call", ["fastdhc.dhce(path, 2)", "fastdhc.h_index(path, n)", "fastdhc.coreness(path)"]
)
def test_ctrl_c_in_a_kernel(backend, call):
    result = run_python(KERNEL.format(call=call), FASTDHC_BACKEND=backend)
    assert result.stdout == "1 True [1 1]\n"


# Holds the command in the named phase, until the signal comes.
HELD = """
import sys, time
from fastdhc._util.progress import Progress
def hold(self, done, note=""):
    if self._description == {phase!r}:
        print("held", flush=True)
        time.sleep(100)
Progress.__call__ = hold
"""


@on_linux
@pytest.mark.parametrize(
    ("phase", "arguments", "sent"),
    [
        ("reading", "embed study -o out.csv", signal.SIGINT),
        ("writing", "embed study -o out.csv", signal.SIGINT),
        ("writing", "embed study -o out.npy", signal.SIGTERM),
        ("hierarchy", "embed study -o out.csv --method graphmax --model m", signal.SIGINT),
        ("knn", "evaluate study --targets groups.csv", signal.SIGINT),
        ("merging", "convert out.csv -o mapped", signal.SIGINT),
    ],
)
def test_an_interrupted_command_leaves_things_as_they_were(
    study, monkeypatch, phase, arguments, sent
):
    if "graphmax" in arguments:
        pytest.importorskip("torch")
    home = study.folder.parent
    monkeypatch.chdir(home)
    (home / "out.csv").write_text("1,2\n")
    process = start_python(HELD.format(phase=phase) + COMMAND, *arguments.split())
    assert process.stdout.readline() == "held\n"
    time.sleep(0.05)
    process.send_signal(sent)
    assert "Traceback" not in finish(process, 128 + sent).stderr
    assert sorted(path.name for path in home.iterdir()) == ["groups.csv", "out.csv", "study"]
    assert (home / "out.csv").read_text() == "1,2\n"


@on_linux
def test_fork_after_use(backend):
    source = """
import os, numpy as np, fastdhc
graphs = fastdhc.as_batch(np.triu(np.random.default_rng(0).random((4, 900, 900)) < 0.2))
before = fastdhc.dhce(graphs, n_threads=2)
if (child := os.fork()) == 0:
    os._exit(0 if np.array_equal(fastdhc.dhce(graphs, n_threads=2), before) else 1)
print(os.waitpid(child, 0)[1])
"""
    assert run_python(source, FASTDHC_BACKEND=backend).stdout == "0\n"


def test_many_python_threads(backend):
    batches = [fastdhc.as_batch(reference.uneven_graph(n, 10)) for n in (50, 400, 8000)]
    expected = [fastdhc.dhce(batch, backend=backend) for batch in batches]
    with ThreadPoolExecutor(16) as pool:
        found = pool.map(
            lambda batch: fastdhc.dhce(batch, n_threads=2, backend=backend), batches * 30
        )
    assert all(map(np.array_equal, found, expected * 30))


@on_linux
def test_full_disk(study, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    limited = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))\n{COMMAND}"
    stderr = run_python(limited, "embed", study.folder, "-o", tmp_path / "out.csv", code=1).stderr
    assert "out.csv" in stderr
    assert "Traceback" not in stderr
    assert (tmp_path / "out.csv").read_text() == "old"
    assert not list(tmp_path.glob(".*"))
    onto_full = f"import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1)\n{COMMAND}"
    stderr = run_python(onto_full, "embed", study.folder, code=1).stderr
    assert stderr == "Error: [Errno 28] No space left on device\n"


@on_linux
def test_closed_pipe(study):
    source = (
        f"import os; reader, writer = os.pipe(); os.close(reader); os.dup2(writer, 1)\n{COMMAND}"
    )
    assert run_python(source, "nodes", study.folder, code=1).stderr == ""


@on_linux
@pytest.mark.parametrize("spare_megabytes", [2, 40, 90])
def test_memory_cap(core, spare_megabytes):
    source = f"""
import resource, numpy as np, fastdhc
n = 10**7
pairs = fastdhc.GraphBatch.from_csr(np.arange(n + 1), np.arange(n, dtype=np.int32) ^ 1, n_threads=1)
embed, small = fastdhc.dhce, fastdhc.as_batch([[0, 1], [1, 0]])
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + ({spare_megabytes} << 20), -1))
try:
    print(embed(pairs, n_threads=2))
except MemoryError:
    print(embed(small), "after MemoryError")
"""
    stdout = run_python(source, FASTDHC_BACKEND="cpp").stdout
    assert stdout.startswith("[[0.]] after" if spare_megabytes == 2 else "[[0.]]")
