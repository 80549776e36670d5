"""What only a real process shows: its imports, signals, descriptors and limits."""

import signal
import subprocess
import sys

import pytest

from tests.processes import TIMEOUT, finish, run_python, start_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="hardware: needs Linux")
COMMAND = "from fastdhc.cli import main\nmain()"

# Sends itself a hang-up in mid-writing, and another while it cleans up.
HANGS_UP = """
import os, pathlib, signal
from fastdhc._util.progress import Progress
def hang_up(self, done, note=""):
    if self._description == "writing":
        os.kill(os.getpid(), signal.SIGHUP)
def unlink(path, missing_ok=False):
    os.kill(os.getpid(), signal.SIGHUP)
    os.unlink(path)
Progress.__call__, pathlib.Path.unlink = hang_up, unlink
"""


def test_models_of_dhce_and_profile_need_no_heavy_library(core, tu_folder, tmp_path):
    source = """
import sys
from fastdhc.cli import main
for method in ["dhce", "profile"] * 2:  # fits, and then reuses
    line = f"embed {sys.argv[1]} --method {method} --model {sys.argv[2]}/{method}"
    main([*line.split(), "-o", f"{sys.argv[2]}/{method}.npz"], standalone_mode=False)
print(*sys.modules)
"""
    modules = run_python(source, tu_folder, tmp_path, FASTDHC_BACKEND="cpp").stdout.split()
    assert "fastdhc.profile.model" in modules
    assert not {"sklearn", "scipy", "numba", "networkx", "pandas"} & set(modules)


@pytest.mark.parametrize(("before", "code", "made"), [("DFL", 129, 0), ("IGN", 0, 2)])
def test_a_hang_up_cleans_up_unless_it_is_ignored(tu_folder, tmp_path, before, code, made):
    source = f"{HANGS_UP}signal.signal(signal.SIGHUP, signal.SIG_{before})\n{COMMAND}"
    finish(start_python(source, "embed", tu_folder, "-o", tmp_path / "out.npy"), code)
    assert len(list(tmp_path.iterdir())) == 1 + made


def test_handlers_are_given_back(cli, tu_folder):
    before = signal.getsignal(signal.SIGTERM)
    cli("info", tu_folder)
    assert signal.getsignal(signal.SIGTERM) == before


def test_dev_stdout_appends_to_a_log(tu_folder, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        command = [sys.executable, "-c", COMMAND, "embed", tu_folder, "-o", "/dev/stdout"]
        subprocess.run(command, stdout=log, check=True, timeout=TIMEOUT)
    assert (tmp_path / "log").read_text().startswith("earlier\nname,dhce_0")


def test_a_terminal_that_knows_only_ascii(tmp_path):
    (tmp_path / "脑.csv").write_text("0,1\n1,2\n2,0\n")
    assert r"\u8111.csv" in run_python(COMMAND, "info", tmp_path, PYTHONIOENCODING="ascii").stdout


def test_a_full_temporary_disk_is_named(study, tmp_path):
    source = f"""
import resource, fastdhc.io.pipeline, fastdhc.streaming.spool
fastdhc.io.pipeline.CHUNK_GRAPHS = fastdhc.streaming.spool._KEPT_IN_MEMORY = 1
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
{COMMAND}"""
    result = run_python(source, "embed", study.folder, "--skip-bad", code=1, TMPDIR=str(tmp_path))
    assert f"results wait in {tmp_path}" in result.stderr
    assert result.stdout == ""


def test_many_files_in_worker_processes(cli, study):
    """Rows, warnings and errors are those of one process."""
    source = f"""
import atexit, sys, fastdhc.streaming.processes
fastdhc.streaming.processes._FILES_A_PROCESS = 5
atexit.register(lambda: print("joblib" in sys.modules))
{COMMAND}"""
    for name in "s3.csv", "s20.csv":
        (study.folder / name).write_text("0,1,1,0\n1,0\n1,0,0,0\n0,0,0,0\n")
    for options, code in (["--skip-bad"], 0), ([], 1):
        shared = run_python(source, "nodes", study.folder, "--threads", 2, *options, code=code)
        alone = cli("nodes", study.folder, *options, code=code)
        assert (shared.stdout, shared.stderr) == (f"{alone.stdout}True\n", alone.stderr)
