"""Every input option reaches the reader, and advice is spelt so that a shell takes it."""

import dataclasses
import shlex

import pytest

import fastdhc
from fastdhc.cli import main
from fastdhc.cli.advice import for_the_shell
from fastdhc.graphs.options import InputOptions

INFO = main.commands["info"]


@pytest.fixture
def parsed(cli, monkeypatch, tmp_path):
    """Return the paths and the keywords that a line of options gives to the reader."""
    calls = []

    def read(paths, options):
        keywords = {name: getattr(options, name) for name in options.given}
        calls.append((list(map(str, paths)), keywords))
        return [fastdhc.as_batch([[0, 1], [1, 0]])]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fastdhc.streaming.processes.read_on_all_cores", read)

    def run(line):
        cli("info", *shlex.split(line))
        return calls[-1]

    return run


@pytest.mark.parametrize("command", ["info", "embed", "nodes", "evaluate", "plot"])
def test_no_input_option_is_missing(command):
    of_targets = {"column", "properties"}
    wanted = {field.name for field in dataclasses.fields(InputOptions)} - of_targets
    assert wanted <= {option.name for option in main.commands[command].params}


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("--symmetrize p", {"symmetrize": "max"}),
        ("p --symmetrize", {"symmetrize": "max"}),
        ("--symmetrize --weighted p", {"symmetrize": "max", "weighted": True}),
        ("--symmetrize mean p", {"symmetrize": "mean"}),
        ("p --symmetrize=sum", {"symmetrize": "sum"}),
        ("--ends from,to p", {"ends": ("from", "to")}),
        ("--ends from to p", {"ends": ("from", "to")}),
        ("--ends=2,0 p", {"ends": (2, 0)}),
        ("--by 0 --no-header p", {"by": 0, "header": False}),
        (r"--delimiter '\t' p", {"delimiter": "\t"}),
        ("--node-attributes x,y --node-attributes z p", {"node_attributes": ["x", "y", "z"]}),
        ("--threshold 0 --threads 1 p", {"threshold": 0, "n_threads": 1}),
    ],
)
def test_spellings(parsed, line, keywords):
    assert parsed(line) == (["p"], keywords)


def test_a_folder_called_mean(cli, parsed, tmp_path):
    (tmp_path / "mean").mkdir()
    assert "--symmetrize=mean" in cli("info", "--symmetrize", "mean", code=2).stderr
    assert parsed("--symmetrize ./mean") == (["mean"], {"symmetrize": "max"})


@pytest.mark.parametrize(
    "keywords",
    [
        {"ends": ("node a", "it's")},
        {"ends": ("a,b", '"c"')},
        {"ends": (1, 2)},
        {"delimiter": "\t"},
        {"delimiter": " "},
        {"delimiter": ";"},
        {"pattern": "sub-*/**/*.csv"},
        {"threshold": -0.5},
        {"density": [0.1, 0.25]},
        {"header": False},
        {"by": False},
        {"weighted": True},
        {"symmetrize": "mean"},
        {"n_nodes": 400},
    ],
    ids=str,
)
def test_advice_can_be_pasted(parsed, keywords):
    ((name, value),) = keywords.items()
    advice = for_the_shell(f"pass {name}={value!r}.", INFO, [])
    assert parsed(f"p {advice.removeprefix('pass ').removesuffix('.')}") == (["p"], keywords)


@pytest.mark.parametrize(
    ("message", "respelt"),
    [
        (
            "give density= or threshold=, or header=",
            "give --density or --threshold, or --header or --no-header",
        ),
        ("choose ends=(a, b); pass skip_bad=True", "choose --ends a,b; pass --skip-bad"),
        ('pass timeseries="columns" or "rows".', "pass --timeseries columns or rows."),
        ("width=3 is not of this command", None),
        ("runs/density=0.1/a.csv: the cell 'weight=3'", None),
        ("threshold=2: is an empty folder", None),
    ],
)
def test_what_is_respelt(message, respelt):
    assert for_the_shell(message, INFO, ["threshold=2"]) == (respelt or message)
