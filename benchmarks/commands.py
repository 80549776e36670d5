"""Each command as a whole process, perhaps beside another version of fastdhc."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.report import duration, print_header, print_row, ratio
from benchmarks.suite import commands

LONG_SECONDS = 2


def best_seconds(arguments, environment=None):
    times = [commands.run(arguments, environment)]
    while len(times) < 3 and sum(times) < LONG_SECONDS:
        times.append(commands.run(arguments, environment))
    return min(times)


def compared(arguments, seconds, beside):
    try:
        other = best_seconds(arguments, os.environ | {"PYTHONPATH": str(beside.resolve())})
    except subprocess.CalledProcessError:
        return "fails", ""
    return duration(other), ratio(other / seconds)


def main(names, folder, beside):
    print_header("command", "time", *(["other version", "gain"] if beside else []))
    for name in names:
        arguments = commands.prepared(name, folder)
        seconds = best_seconds(arguments)
        print_row(
            name, duration(seconds), *(compared(arguments, seconds, beside) if beside else [])
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only commands whose name has one of these")
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the generated files")
    parser.add_argument("--beside", type=Path, help="a folder that holds another built fastdhc")
    given = parser.parse_args()
    chosen = [name for name in commands.COMMANDS if any(w in name for w in given.words or [""])]
    with tempfile.TemporaryDirectory() as temporary:
        main(chosen, (given.inputs or Path(temporary)).resolve(), given.beside)
