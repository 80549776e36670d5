"""Streaming, one huge mapped graph, growth with size, and Dask. Needs Linux, and 10 GB of disk."""

import argparse
import math
import re
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np

import fastdhc
from benchmarks.isolation import capped
from benchmarks.report import duration, print_header, print_row
from benchmarks.suite import commands, inputs
from fastdhc.cli import main as command_line


def own_bytes():
    """Resident memory, without the pages of mapped files."""
    return int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10


def measure(prepare):
    """In a new process, return the seconds, added peak bytes and result of prepare()()."""

    def run():
        call, samples, done = prepare(), [own_bytes()], threading.Event()

        def watch():
            while not done.wait(0.002):
                samples.append(own_bytes())

        threading.Thread(target=watch, daemon=True).start()
        start = time.perf_counter()
        result = call()
        seconds = time.perf_counter() - start
        done.set()
        return seconds, max(*samples, own_bytes()) - samples[0], result

    return capped(run)


def megabytes(n_bytes):
    return f"{n_bytes / 1e6:,.0f} MB"


def streaming(folder):
    path = folder / "molecules.g6"
    print_header("graphs", "how", "time", "graphs a second", "added memory")
    ways = {
        "`iter_dhce`": lambda: sum(len(rows) for _, rows in fastdhc.iter_dhce(path)),
        "`fastdhc embed`, .npy": lambda: command_line(
            ["embed", str(path), "-o", str(folder / "out.npy")], standalone_mode=False
        ),
        "`dhce(read(...))`": lambda: len(fastdhc.dhce(fastdhc.read(path))),
    }
    for n_graphs in 10**5, 10**6, 10**7:
        commands.write_graph6(path, n_graphs)
        for way, call in ways.items():
            if n_graphs > 10**6 and way == "`dhce(read(...))`":
                continue  # it would take ten times the memory again
            seconds, peak, _ = measure(partial(lambda call: call, call))
            print_row(
                f"{n_graphs:,}",
                way,
                duration(seconds),
                f"{round(n_graphs / seconds, -3):,.0f}",
                megabytes(peak),
            )


def profile(folder):
    path = folder / "molecules.smi"
    line = ["embed", str(path), "--method", "profile", "-o", str(folder / "out.npz")]
    print_header("molecules", "added memory", "the .npz file")
    for n_molecules in 10**6, 4 * 10**6:
        capped(partial(commands.write_smiles, path, n_molecules))
        _, peak, _ = measure(lambda: partial(command_line, line, standalone_mode=False))
        print_row(
            f"{n_molecules:,}", megabytes(peak), megabytes((folder / "out.npz").stat().st_size)
        )


def write_ring_with_leaves(folder, n_ring, reach):
    """Each ring node knows `reach` others on each side, and every second one has a leaf."""
    n_leaves = n_ring // 2
    degrees = np.r_[np.tile([2 * reach + 1, 2 * reach], n_leaves), np.ones(n_leaves, int)]
    indptr = np.cumulative_sum(degrees, include_initial=True)
    np.save(folder / "indptr.npy", indptr)
    indices = np.lib.format.open_memmap(folder / "indices.npy", "w+", np.int32, (int(indptr[-1]),))
    steps = np.r_[-reach:0, 1 : reach + 1].astype(np.int32)
    for first in range(0, n_ring, 1 << 16):
        nodes = np.arange(first, min(first + (1 << 16), n_ring), dtype=np.int32)
        rows = nodes[:, None] + steps
        if rows.min() < 0 or rows.max() >= n_ring:
            rows = np.sort(rows % n_ring)
        block = np.hstack([rows[::2], n_ring + nodes[::2, None] // 2, rows[1::2]])
        indices[indptr[first] : indptr[first] + block.size] = block.ravel()
    indices[-n_leaves:] = np.arange(0, n_ring, 2)
    return len(degrees), len(indices)


def huge(folder):
    print_header("nodes", "entries", "check and `dhce`", "added memory", "bytes a node")
    for n_ring in 270_000, 2_700_000, 27_000_000:
        n_nodes, n_entries = write_ring_with_leaves(folder, n_ring, 40)
        seconds, peak, found = measure(lambda: lambda: fastdhc.dhce(fastdhc.read(folder)))
        # Three equal classes of degree; then the ring is one class, and the leaves another.
        np.testing.assert_allclose(found, [[math.log2(3), math.log2(3) - 2 / 3]], atol=1e-12)
        print_row(
            f"{n_nodes:,}",
            f"{n_entries:,}",
            duration(seconds),
            megabytes(peak),
            f"{peak / n_nodes:.1f}",
        )


def growth(folder):
    def prepare():
        return partial(fastdhc.dhce, fastdhc.read(folder), 32)

    print_header("input", "`dhce`", "added memory")
    sizes = {f"{n:,} molecules": partial(inputs.molecules, n) for n in (10**4, 10**5, 10**6)}
    sizes |= {
        f"uniform, {n:,} edges": partial(inputs.uniform, n // 8, n)
        for n in (400_000, 4 * 10**6, 4 * 10**7)
    }
    for name, make in sizes.items():
        capped(
            lambda make=make: [
                np.save(folder / key, array) for key, array in make().csr._asdict().items()
            ]
        )
        seconds, peak, _ = measure(lambda: partial(lambda call: len(call()), prepare()))
        print_row(name, duration(seconds), megabytes(peak))


def cluster(folder):
    from distributed import Client, LocalCluster

    np.savetxt(
        folder / "0.csv", np.corrcoef(np.random.default_rng(0).random((400, 100))), "%.6f", ","
    )
    for number in range(1, 1500):
        (folder / f"{number}.csv").hardlink_to(folder / "0.csv")
    (folder / ".tiny").mkdir()
    for number in range(32):
        (folder / ".tiny" / f"{number}.csv").write_text("0,1\n1,2\n2,0\n")

    commands.write_smiles(molecules := folder / ".molecules.smi", 2 * 10**6)

    def seconds(call):
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    print_header(
        "workers", "1,500 matrices of 400 x 400", "one file of 2M SMILES", "a task with a tiny file"
    )
    for n_workers in 1, 2:
        options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(n_workers=n_workers, **options) as local, Client(local) as client:
            tiny = sorted((folder / ".tiny").iterdir())[: 16 * n_workers - 1]
            overhead = min(
                seconds(partial(fastdhc.distributed.embed, tiny, client)) for _ in range(3)
            )
            matrices = seconds(partial(fastdhc.distributed.embed, folder, client, density=0.1))
            split = seconds(partial(fastdhc.distributed.embed, molecules, client, width=8))
        print_row(n_workers, *map(duration, [matrices, split, overhead / len(tiny)]))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (streaming, profile, huge, growth, cluster)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    for name in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as temporary:
            parts[name](Path(temporary))
