"""The one place where least squares is solved.

statsmodels fits whatever makes a key. Marking may try hundreds of models that explain nothing, and a class is marked in
less time than statsmodels takes to import, so those trials are projections on a `Basis`.
"""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slopewise.core.rounding import NOISE
from slopewise.core.tables.data import Floats

_SINGULAR = 1e-10
_NEGLIGIBLE = 1e-6
"""An effect over this share of the outcome's range is real, even if the outcome varies only in its last digits."""
_DEPENDENT = 1e-9  # A unit column with a shorter residual is a combination of the earlier columns.


@cache
def _statsmodels_ols() -> Any:
    # Importing statsmodels takes a second, and marking a number or a sentence never needs it.
    from statsmodels.regression.linear_model import OLS

    # Our own message names the dependent columns.
    warnings.filterwarnings("ignore", "The design matrix is rank-deficient", module=__name__)
    return OLS


def _refined(estimates: Floats, matrix: Floats, pseudoinverse: Floats, observed: Floats) -> Floats:
    """Fitting the residuals too wins back the digits that are lost on, say, a quadratic in years."""
    refined: Floats = estimates + pseudoinverse.dot(observed - matrix.dot(estimates))
    return refined


class Solved(ABC):
    """What follows from the regression of `observed` on the columns of `matrix`."""

    matrix: Floats
    observed: Floats
    estimates: Floats

    @property
    @abstractmethod
    def pseudoinverse(self) -> Floats:
        """(X'X)⁻¹X', in the columns' own units."""

    @cached_property
    def unscaled_covariance(self) -> Floats:
        """(X'X)⁻¹."""
        return self.pseudoinverse @ self.pseudoinverse.T

    @cached_property
    def leverage(self) -> Floats:
        leverage: Floats = np.einsum("ij,ji->i", self.matrix, self.pseudoinverse)
        return leverage

    @property
    def condition_number(self) -> float:
        """Of the columns as given: about how much they magnify the rounding errors of a program that fits them."""
        return float(np.linalg.norm(self.matrix) * np.linalg.norm(self.pseudoinverse))

    @cached_property
    def fitted(self) -> Floats:
        return self.matrix @ self.estimates

    @cached_property
    def residual_ss(self) -> float:
        residuals = self.observed - self.fitted
        return float(residuals.dot(residuals))

    @cached_property
    def df(self) -> int:
        # A student's model may have as many coefficients as rows.
        return max(1, len(self.observed) - len(self.estimates))

    @property
    def variance(self) -> float:
        """Of the residuals."""
        return self.residual_ss / self.df

    @cached_property
    def _unscaled_errors(self) -> Floats:
        """The standard errors that a residual variance of 1 would give."""
        errors: Floats = np.sqrt((self.pseudoinverse**2).sum(axis=1))
        return errors

    @cached_property
    def standard_errors(self) -> Floats:
        return math.sqrt(self.variance) * self._unscaled_errors


class LeastSquares(Solved):
    """statsmodels' solution. If the columns are dependent it is one of many, so check `smallest_singular_value`."""

    def __init__(self, matrix: Floats, observed: Floats) -> None:
        self.matrix, self.observed = matrix, observed
        # Columns of very different sizes cost digits, and dividing by a power of two costs none.
        scale = np.ldexp(1.0, np.frexp(np.sqrt(np.einsum("ij,ij->j", matrix, matrix)))[1])
        self._model = _statsmodels_ols()(observed, matrix / scale, hasconst=False)
        first = self._model.fit().params / scale
        self._pseudoinverse: Floats = self._model.pinv_wexog / scale[:, None]
        estimates = _refined(first, matrix, self._pseudoinverse, observed)
        self.fitted = matrix.dot(estimates)
        # A coefficient of exactly zero, as a balanced design may have, would otherwise get 3e-16 as its key.
        noise = min(NOISE * math.sqrt(observed.dot(observed)), _NEGLIGIBLE * float(observed.max() - observed.min()))
        self.estimates = np.where(np.abs(estimates) > noise * self._unscaled_errors, estimates, 0.0)

    @property
    def pseudoinverse(self) -> Floats:
        return self._pseudoinverse

    @property
    def smallest_singular_value(self) -> float:
        """Of the columns scaled to a length between ½ and 1. It is near zero if they are nearly collinear."""
        return float(self._model.wexog_singular_values[-1])


class Basis:
    """A model matrix whose columns may be redundant. As in R, a column that adds nothing to earlier ones is dropped."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self.kept, self._basis = orthonormal_basis(matrix)
        self.columns = matrix[:, self.kept]

    def express(self, columns: Floats) -> Floats:
        """The weights by which the kept columns come nearest to each of these."""
        return np.asarray(np.linalg.solve(self._basis.T @ self.columns, self._basis.T @ columns))

    @cached_property
    def pseudoinverse(self) -> Floats:
        """The weights that make the estimates from the outcome: (X'X)⁻¹X'."""
        return np.asarray(np.linalg.solve(self._basis.T @ self.columns, self._basis.T))

    def estimates(self, observed: Floats) -> Floats:
        return _refined(self.pseudoinverse @ observed, self.columns, self.pseudoinverse, observed)


def orthonormal_basis(matrix: Floats) -> tuple[list[int], Floats]:
    """The indices of the linearly independent columns, and an orthonormal basis for their span."""
    lengths = np.linalg.norm(matrix, axis=0)
    scaled = matrix / np.where(lengths > 0, lengths, 1)
    if matrix.shape[0] >= matrix.shape[1]:
        basis, triangle = np.linalg.qr(scaled)
        if (np.abs(triangle.diagonal()) > _DEPENDENT).all():
            return list(range(matrix.shape[1])), basis
    kept: list[int] = []
    basis = np.zeros_like(scaled, order="F")
    for index, column in enumerate(scaled.T):
        so_far = basis[:, : len(kept)]
        # Projecting twice keeps the basis orthogonal when columns are nearly dependent.
        for _ in range(2):
            column = column - so_far @ (so_far.T @ column)
        if (length := np.linalg.norm(column)) > _DEPENDENT:
            basis[:, len(kept)] = column / length
            kept.append(index)
    return kept, basis[:, : len(kept)]


def estimates_with_counts(matrix: Floats, observed: Floats, index: int) -> Callable[[Floats], Floats]:
    """For many resamples at once: one estimate for each row of counts, which say how often each case is used.

    A resample in which the model cannot be estimated gives NaN.
    """
    # On orthonormal columns the normal equations are well conditioned.
    basis, triangle = np.linalg.qr(matrix)
    n, k = basis.shape
    products = (basis[:, :, None] * basis[:, None, :]).reshape(n, k * k)

    def estimates(counts: Floats) -> Floats:
        left, right = (counts @ products).reshape(-1, k, k), counts @ (basis * observed[:, None])
        is_singular = np.linalg.det(left) < _SINGULAR
        left[is_singular] = np.eye(k)
        found = np.linalg.solve(left, right[:, :, None])[:, :, 0] @ np.linalg.inv(triangle)[index]
        return np.where(is_singular, np.nan, found)

    return estimates


def outside_span(columns: Floats, matrix: Floats) -> NDArray[np.bool_]:
    """Which of the columns are not linear combinations of the matrix's columns."""
    _, basis = orthonormal_basis(matrix)
    left = np.linalg.norm(columns - basis @ (basis.T @ columns), axis=0)
    outside: NDArray[np.bool_] = left > 10 * _DEPENDENT * np.linalg.norm(columns, axis=0)
    return outside
