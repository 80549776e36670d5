"""The command line as a process of its own: `fastdhc`, or `python -m fastdhc`."""

import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    """Run a command. Collecting what imports made would take a seventh of a short one's time."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from fastdhc.cli import main

    try:
        main(prog_name="fastdhc")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
