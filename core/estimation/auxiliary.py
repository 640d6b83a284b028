"""An auxiliary regression: one of residuals, or of a predictor, that is fitted only to check the main model."""

import math
from typing import NamedTuple

import numpy as np

from slopewise.core.formula.functions import ON_NUMBERS
from slopewise.core.rounding import without_noise
from slopewise.core.tables.data import Floats

_REDUNDANT = 1e-9
"""A direction with less than this share of the largest singular value is only the columns' rounding error."""


class Auxiliary(NamedTuple):
    residuals: Floats
    explained_ss: float
    r2: float
    k: int
    """The number of independent columns besides the intercept."""

    @property
    def n(self) -> int:
        return len(self.residuals)

    @property
    def df(self) -> int:
        return self.n - self.k - 1

    def f(self, tested: int) -> float:
        """The F statistic of `tested` columns, where the others alone explain nothing."""
        return self.r2 / tested / (1 - self.r2) * self.df if tested and self.r2 < 1 else math.nan

    @property
    def p(self) -> float:
        """Of the overall F test; 1 if there is nothing to test."""
        if self.r2 == 1:
            return 0.0
        return ON_NUMBERS["f_tail"](self.f(self.k), self.k, self.df) if self.k and self.df else 1.0


def standardized(values: Floats) -> Floats:
    """Each column less its mean, over its standard deviation. A constant column becomes zero."""
    deviations = values - values.mean(axis=0)
    spread = np.sqrt((deviations**2).mean(axis=0))
    scores: Floats = deviations / np.where(spread > 1e-12 * np.abs(values).max(axis=0), spread, np.inf)
    return scores


def powers(values: Floats, highest: int) -> Floats:
    """Columns that, with an intercept, make any polynomial in the values up to this degree."""
    return np.vander(standardized(values), highest + 1, increasing=True)[:, 1:]


def regress(target: Floats, *columns: Floats) -> Auxiliary:
    """The regression on an intercept and these columns, which may repeat each other, as an indicator's square does."""
    directions, sizes, _ = np.linalg.svd(standardized(np.column_stack(columns)), full_matrices=False)
    independent = directions[:, sizes > _REDUNDANT * sizes[0]]
    deviations = target - target.mean()
    fitted = independent @ (independent.T @ deviations)  # The directions are orthonormal, so nothing is left to solve.
    explained, total = float(fitted @ fitted), float(deviations @ deviations)
    r2 = min(without_noise(explained / total, 1), 1.0) if total else 0.0
    return Auxiliary(deviations - fitted, explained, r2, independent.shape[1])
