"""A fit by ordinary least squares, with classical standard errors."""

import math
from functools import cached_property
from typing import NamedTuple

from slopewise.core.estimation.collinearity import COLLINEAR, refuse_collinear_columns
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.least_squares import LeastSquares
from slopewise.core.estimation.specification import CLASSICAL_OLS, Method
from slopewise.core.formula.functions import t_below
from slopewise.core.formula.terms import Formula
from slopewise.core.rounding import without_noise
from slopewise.core.tables.data import Data, Floats


class PredictorSums(NamedTuple):
    """What the hand formulas of simple regression are made of."""

    x: Floats
    mean_x: float
    sxx: float
    sxy: float


class OlsFit(Fit):
    def __init__(self, formula: Formula, data: Data, method: Method = CLASSICAL_OLS) -> None:
        super().__init__(formula, data, method)
        self._solution = self._solved()
        self.estimates = self._solution.estimates

    def _regression(self) -> tuple[Floats, Floats]:
        """The matrix and the outcome whose plain regression gives the estimates."""
        return self.matrix, self.observed

    def _solved(self) -> LeastSquares:
        matrix, observed = self._regression()
        solution = LeastSquares(matrix, observed)
        # No column can be nearer than this to the others, so nearly every fit is spared the search.
        if solution.smallest_singular_value <= COLLINEAR:
            refuse_collinear_columns(matrix, self.design.names)
        return solution

    @cached_property
    def fitted(self) -> Floats:
        return self._solution.fitted

    @cached_property
    def covariance(self) -> Floats:
        return self.residual_se**2 * self._solution.unscaled_covariance

    @cached_property
    def standard_errors(self) -> Floats:
        return self._solution.standard_errors

    @cached_property
    def p_values(self) -> list[float]:
        return [2 * t_below(-abs(t), self.test_df) for t in self.t_values.tolist()]

    @property
    def residual_ss(self) -> float:
        return self._solution.residual_ss

    @property
    def total_ss(self) -> float:
        """About the mean, or about zero in a model without an intercept, as in R."""
        return self.centred_ss if self.design.formula.intercept else float(self.observed @ self.observed)

    @property
    def r2(self) -> float:
        return max(0.0, without_noise(1 - self.residual_ss / self.total_ss, 1))

    @property
    def adjusted_r2(self) -> float:
        return 1 - (1 - self.r2) * (self.n - self.design.formula.intercept) / self.df

    @property
    def residual_se(self) -> float:
        return math.sqrt(self.residual_ss / self.df)

    @cached_property
    def sums(self) -> PredictorSums:
        """x is the model's last column, which in a simple regression is the predictor."""
        x = self.matrix[:, -1]
        mean_x = float(x.sum()) / self.n
        deviations = x - mean_x
        sxx = float(deviations.dot(deviations))
        sxy = without_noise(float(deviations.dot(self.observed - self.outcome_mean)), math.sqrt(sxx * self.centred_ss))
        return PredictorSums(x, mean_x, sxx, sxy)
