"""asv loads the suite as a package of its own, outside the repository's `benchmarks`."""

import ast
from pathlib import Path

import pytest

SUITE = sorted((Path(__file__).parents[1] / "benchmarks" / "suite").glob("*.py"))


@pytest.mark.parametrize("module", SUITE, ids=lambda path: path.name)
def test_the_suite_imports_itself_relatively(module):
    nodes = ast.walk(ast.parse(module.read_text()))
    sources = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    assert not [source for source in sources if source.startswith("benchmarks")]
