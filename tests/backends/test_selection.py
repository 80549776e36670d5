import os

import networkx as nx
import pytest

import fastdhc
from fastdhc import _backends
from tests.processes import run_python

WITHOUT_CORE = """
import sys, warnings
sys.modules["fastdhc._backends._core"] = None
import fastdhc
warnings.simplefilter("always")
for _ in range(2):
    print(fastdhc.coreness([[0, 1], [1, 0]]))
fastdhc.coreness([[0]], backend="cpp")
"""


def test_the_fallback_warns_once_and_a_named_backend_never_falls_back():
    result = run_python(WITHOUT_CORE, code=1, FASTDHC_BACKEND="")
    assert result.stdout == "[1 1]\n[1 1]\n"
    assert result.stderr.count("slower numba kernels") == 1
    assert "ImportError: the C++ backend was asked for" in result.stderr


def test_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert (_backends.thread_count(), _backends.thread_count(3)) == (1, 3)
    monkeypatch.setenv("OMP_NUM_THREADS", "100000")
    assert _backends.thread_count() <= os.cpu_count()


@pytest.mark.parametrize("options", [{"backend": "rust"}, {"n_threads": 0}, {"n_threads": 1.5}])
def test_bad_settings(options):
    with pytest.raises(fastdhc.InputError, match=next(iter(options))):
        fastdhc.dhce(nx.path_graph(3), **options)


@pytest.mark.parametrize("names", [("avx9",), ("portable", "sprase")])
def test_an_unknown_instruction_set_or_kernel_is_an_error(core, names):
    with pytest.raises(ValueError, match=names[-1]):
        core.Backend(*names)


def test_numba_needs_no_cache_folder():
    jit = pytest.importorskip("fastdhc._backends.twins.jit")
    # Numba finds no folder for a function that has no file, as for one on a read-only disk.
    add_one = eval("lambda x: x + 1")
    with pytest.raises(RuntimeError, match="no locator"):
        jit.numba.njit(add_one, cache=True)
    assert jit.kernel(add_one)(1) == 2
