"""What the tests of all estimators share."""

import pytest
from scipy import sparse

import fastdhc


def quick_estimator(name):
    if name != "GraPHmax":
        return getattr(fastdhc, name)()
    pytest.importorskip("torch")
    return fastdhc.GraPHmax(8, max_epochs=2, encoder_epochs=1, random_state=0)


def dense(rows):
    return rows.toarray() if sparse.issparse(rows) else rows
