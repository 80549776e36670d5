"""Command lines on small and large inputs, and the files that they read."""

import gzip
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice

import networkx as nx
import numpy as np

from . import inputs

# {name} stands for a file of FILES, or for a path in the public data.
COMMANDS = {
    "help": "embed --help",
    "one small graph": "embed {triangle.csv}",
    "40 brain networks": "embed {brain/subjects} -o out.csv",
    "100 matrices": "embed {matrices} --density 0.1 -o out.csv",
    "20,000 tiny files": "embed {tiny} -o out.csv",
    "1M graphs": "embed {1M.g6} -o out.csv",
    "1M graphs, .npy": "embed {1M.g6} -o out.npy",
    "1M graphs, .parquet": "embed {1M.g6} -o out.parquet",
    "profile of NCI1": "embed {tu/NCI1} --method profile -o out.csv",
    "profile of NCI1, .npz": "embed {tu/NCI1} --method profile -o out.npz",
    "profile of 50,000 graphs": "embed {50k.g6} --method profile -o out.csv",
    "profile of 50,000 graphs, .npz": "embed {50k.g6} --method profile -o out.npz",
    "1M molecules, .npy": "embed {1M.smi} -o out.npy",
    "profile of 1M molecules, .npz": "embed {1M.smi} --method profile -o out.npz",
    "info of NCI1": "info {tu/NCI1}",
    "info of 10M edges": "info {10M.txt}",
    "embed 10M edges": "embed {10M.txt}",
    "nodes of 10M edges": "nodes {10M.txt} -o out.csv",
    "top nodes of 10M edges": "nodes {10M.txt} --top 10",
    "all rounds of 10M edges": "nodes {10M.txt} --all-rounds -o out.csv",
    "nodes of NCI1": "nodes {tu/NCI1} -o out.csv",
    "convert 10M edges": "convert {10M.txt} -o converted",
    "evaluate MUTAG": "evaluate {tu/MUTAG}",
    "plot MUTAG": "plot {tu/MUTAG} -o out.png",
    "demo": "demo",
}


def write_graph6(path, n_graphs):
    """Molecule-sized graphs, of which the first 10,000 repeat."""
    graphs = inputs.to_networkx(inputs.molecules(10_000))
    lines = b"".join(nx.to_graph6_bytes(graph, header=False) for graph in graphs)
    path.write_bytes(lines * (n_graphs // 10_000))


def write_smiles(path, n_molecules):
    """ChEMBL's 78,000 molecules, again and again."""
    lines = gzip.decompress(inputs.data_path("molecules/chembl.smi.gz").read_bytes()).splitlines(
        True
    )
    path.write_bytes(b"".join(islice(cycle(lines), n_molecules)))


def write_edges(path):
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        for _ in range(10):
            ends = rng.integers(10**6, size=2 * 10**6).tolist()
            file.write("%d %d\n" * 10**6 % tuple(ends))


def write_matrices(folder):
    folder.mkdir()
    rng = np.random.default_rng(0)
    for number in range(100):
        np.savetxt(folder / f"{number}.csv", np.corrcoef(rng.random((400, 100))), "%.6f", ",")


def write_tiny_files(folder):
    folder.mkdir()
    rng = np.random.default_rng(0)
    for number in range(20_000):
        lines = [f"{node},{rng.integers(node)}\n" for node in range(1, 12)]
        (folder / f"{number}.csv").write_text("source,target\n" + "".join(lines))


FILES = {
    "triangle.csv": lambda path: path.write_text("0,1\n1,2\n2,0\n"),
    "matrices": write_matrices,
    "tiny": write_tiny_files,
    "50k.g6": lambda path: write_graph6(path, 50_000),
    "1M.g6": lambda path: write_graph6(path, 10**6),
    "1M.smi": lambda path: write_smiles(path, 10**6),
    "10M.txt": write_edges,
}


def prepared(name, folder):
    """Return a command's arguments, and write the files that it reads unless they are there."""

    def path_of(file):
        if file not in FILES:
            return inputs.data_path(file)
        if not (folder / file).exists():
            FILES[file](folder / file)
        return folder / file

    words = COMMANDS[name].split()
    return [str(path_of(word[1:-1])) if word.startswith("{") else word for word in words]


def run(arguments, environment=None):
    """Run a command as a user does: in a new process, which writes into an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-m", "fastdhc", *arguments]
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        return time.perf_counter() - start
