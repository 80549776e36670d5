"""Runs the examples in the docstrings, the README and the manual."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import fastdhc

pytest.importorskip("torch")
pyplot = pytest.importorskip("matplotlib.pyplot")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC_FILES = {
    '"esol.csv"': "molecules/esol.csv",
    "embed bace.csv": "molecules/bace.csv",
    "email-Enron.txt.gz": "single/email-Enron.txt.gz",
}
MODULES = [
    module.name
    for module in pkgutil.walk_packages([str(ROOT / "python" / "fastdhc")], "fastdhc.")
    if not module.name.startswith("fastdhc._backends")
]


@pytest.fixture(autouse=True)
def no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def test_docstrings(tmp_path):
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for name in MODULES:
        for number, test in enumerate(doctest.DocTestFinder().find(importlib.import_module(name))):
            folder = tmp_path / f"{name}.{number}"
            folder.mkdir()
            test.globs = {"fastdhc": fastdhc, "np": np, "nx": nx, "tmp_path": folder}
            runner.run(test)
    assert runner.failures == 0 < runner.tries


def blocks(page):
    return re.findall(
        r"^```(python|console)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_pages(page, request, cli, study, monkeypatch):
    """Pages may assume subjects/ with binary matrices, groups.csv, and the public data."""
    if "datasets.load" in page.read_text():
        monkeypatch.setenv("FASTDHC_DATA", str(request.getfixturevalue("data")))
    monkeypatch.chdir(study.folder.parent)
    study.folder.rename("subjects")
    for mention, public in PUBLIC_FILES.items():
        if mention in "".join(source for _, source in blocks(page)):
            Path(Path(public).name).symlink_to(request.getfixturevalue("data") / public)
    if page.name == "README.md":
        Path("connectomes").mkdir()
        for subject, signals in enumerate(np.random.default_rng(0).normal(size=(3, 30, 50))):
            np.savetxt(f"connectomes/s{subject}.csv", np.corrcoef(signals), delimiter=",")
    namespace = {"__name__": "__main__"}
    for language, source in blocks(page):
        if language == "python":
            exec(compile(source, page.name, "exec"), namespace)
        else:
            for command in re.findall(r"^\$ fastdhc (.*)", source, re.MULTILINE):
                cli(*shlex.split(command, comments=True))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text())  # a SMILES can look like a link
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
