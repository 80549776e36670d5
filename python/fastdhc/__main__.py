"""Runs the command line as `python -m fastdhc`."""

from fastdhc.cli import main

if __name__ == "__main__":
    main(prog_name="fastdhc")
