"""A least-squares coefficient in many bootstrap samples, or under many shuffles of the outcome.

All the samples are solved at once, since a call to an estimator for each would take seconds for one student.
"""

import numpy as np

from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.least_squares import Basis, estimates_with_counts
from slopewise.core.tables.data import Floats

_CELLS_AT_ONCE = 2_000_000
"""Samples are drawn in batches of about this many rows in all, which bounds the memory."""
_WORTH_A_CALL = 2000
"""With this many values, a shuffle takes far longer than a call to numpy."""


def _batches(count: int, rows: int) -> list[int]:
    size = max(1, _CELLS_AT_ONCE // rows)
    return [min(size, count - start) for start in range(0, count, size)]


def bootstrap_estimates(fit: Fit, index: int, count: int, random: np.random.Generator) -> Floats:
    """Rows are drawn with replacement. A sample in which the model cannot be estimated gives NaN."""
    n, estimates = fit.n, estimates_with_counts(fit.matrix, fit.observed, index)
    found = []
    for size in _batches(count, n):
        rows = random.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        times = np.bincount(rows.ravel(), minlength=size * n).reshape(size, n).astype(float)
        found.append(estimates(times))
    return np.concatenate(found)


def shuffled_estimates(fit: Fit, index: int, count: int, random: np.random.Generator) -> Floats:
    weights = Basis(fit.matrix).pseudoinverse[index]
    sizes = _batches(count, fit.n)
    outcomes, found = np.empty((sizes[0], fit.n)), []
    for size in sizes:
        _fill_with_shuffles(outcomes[:size], fit.observed, random)
        found.append(outcomes[:size] @ weights)
    return np.concatenate(found)


def _fill_with_shuffles(rows: Floats, values: Floats, random: np.random.Generator) -> None:
    """Both ways give the same shuffles. One by one pays for each call, but stays in the processor's cache."""
    if len(values) < _WORTH_A_CALL:
        rows[:] = values
        random.permuted(rows, axis=1, out=rows)
    else:
        for row in rows:
            row[:] = random.permutation(values)
