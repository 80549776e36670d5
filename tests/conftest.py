import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from fastdhc import _backends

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
def data():
    if not os.environ.get("FASTDHC_DATA"):
        pytest.skip("FASTDHC_DATA is not set")
    return Path(os.environ["FASTDHC_DATA"]).resolve()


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
