"""The public studies, as graphs and tables."""

import csv
import gzip
import io
import zipfile

import numpy as np

from . import inputs

COVARIATES = ("site", "age", "sex", "motion")


def _columns(text):
    header, *rows = csv.reader(io.StringIO(text))
    return dict(zip(header, map(np.array, zip(*rows, strict=True)), strict=True))


def abide():
    """Return the 871 correlation matrices, and the columns of the participants' table."""
    with np.load(inputs.data_path("studies/abide/correlations.npz")) as file:
        upper = np.triu(file["correlations"].astype(np.float32), 1)
    table = _columns(inputs.data_path("studies/abide/participants.csv").read_text())
    return upper + upper.transpose(0, 2, 1), table


def mice():
    """Return the 32 matrices of fibre counts, and the columns of the participants' table."""
    with zipfile.ZipFile(inputs.data_path("studies/mice.zip")) as archive:
        table = _columns(archive.read("participants.csv").decode())
        matrices = np.zeros((len(table["participant_id"]), 332, 332))
        for matrix, mouse in zip(matrices, table["participant_id"], strict=True):
            rows, columns, counts = np.loadtxt(archive.open(f"{mouse}_ses-1_dti.edgelist")).T
            matrix[rows.astype(int), columns.astype(int)] = counts
    return np.maximum(matrices, matrices.transpose(0, 2, 1)), table


def bitcoin_months():
    """Return who rated whom on Bitcoin OTC in each calendar month, as undirected graphs."""
    with gzip.open(inputs.data_path("directed/soc-sign-bitcoinotc.csv.gz")) as file:
        ratings = np.loadtxt(file, delimiter=",").astype(np.int64)
    months = ratings[:, 3].astype("datetime64[s]").astype("datetime64[M]")
    graphs = []
    for month in np.unique(months):
        users, ends = np.unique(ratings[months == month, :2], return_inverse=True)
        graphs.append(inputs.from_edges(len(users), *ends.reshape(-1, 2).T))
    return graphs
