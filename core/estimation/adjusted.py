"""A least-squares fit with any of case weights, absorbed fixed effects, and robust or clustered errors."""

import math
from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from slopewise.core.errors import NotEstimableError
from slopewise.core.estimation.absorbing import FixedEffects, Groups, count_of, groups_of
from slopewise.core.estimation.collinearity import COLLINEAR
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.estimation.specification import Method
from slopewise.core.formula.terms import Formula
from slopewise.core.tables.data import Data, Floats

_LEVERAGE_POWER = {"hc0": 0, "hc1": 0, "hc2": 1, "hc3": 2}
"""Each squared residual is divided by this power of 1 − leverage."""


class AdjustedFit(OlsFit):
    """Every result is that of R's `lm` with `weights` and with an indicator for each absorbed group.

    The exception is the intercept beside absorbed effects, which is Stata's `_cons`: the average of the effects.
    """

    def __init__(self, formula: Formula, data: Data, method: Method, weights: Floats | None = None) -> None:
        """`weights` replace the method's column, for the fit of a student who misuses it."""
        if weights is not None:
            self.weights = weights
        super().__init__(formula, data, method)
        self.covariance = self.covariance_with("cluster" if method.cluster else method.errors)

    def with_errors(self, covariance: Floats, test_df: float) -> "AdjustedFit":
        """The same estimates, with the standard errors and tests that follow from another covariance matrix."""
        other = copy(self)
        for stale in ("standard_errors", "t_values", "p_values"):
            vars(other).pop(stale, None)
        vars(other).update(covariance=covariance, test_df=test_df)
        return other

    @cached_property
    def weights(self) -> Floats:
        name = self.method.case_weights
        if not name:
            return np.ones(self.n)
        column = self.data[name]
        if column.levels is not None or not np.all((column.values > 0) & np.isfinite(column.values)):
            raise NotEstimableError(
                f"The weights in '{name}' must be numbers above zero. Leave other rows out with `where: {name} > 0`."
            )
        return column.values

    @cached_property
    def clusters(self) -> Groups:
        clusters = groups_of(self.data[self.method.cluster])
        if count_of(clusters) < 2:
            raise NotEstimableError(f"Every row has the same '{self.method.cluster}', so there is only one cluster.")
        return clusters

    @cached_property
    def effects(self) -> FixedEffects:
        return FixedEffects([groups_of(self.data[name]) for name in self.method.absorb], self.weights)

    def _regression(self) -> tuple[Floats, Floats]:
        columns = np.column_stack([self.matrix, self.observed])
        if self.method.absorb:
            columns = self._absorbed(columns)
        columns *= np.sqrt(self.weights)[:, None]
        return columns[:, :-1], columns[:, -1]

    def _absorbed(self, columns: Floats) -> Floats:
        """The columns without the fixed effects but with their overall means, which keep the intercept."""
        absorbed = " and ".join(self.method.absorb)
        if not self.design.formula.intercept:
            raise NotEstimableError("The fixed effects of `absorb` replace the intercept, so leave the 0 out.")
        self.df -= self.effects.count - 1
        if self.df < 1:
            raise NotEstimableError(f"Too few rows: {self.n}, for {self.effects.count} fixed effects of {absorbed}.")
        within = self.effects.removed_from(columns)
        is_absorbed = np.linalg.norm(within, axis=0) <= COLLINEAR * np.linalg.norm(columns, axis=0)
        for name, is_lost in zip((*self.design.names, self.design.formula.outcome.name), is_absorbed, strict=True):
            if is_lost and name != self.design.names[0]:
                raise NotEstimableError(
                    f"The fixed effects of {absorbed} leave no variation in '{name}', so the model cannot be estimated."
                )
        restored: Floats = within + np.average(columns, axis=0, weights=self.weights)
        return restored

    @cached_property
    def _weighted_residuals(self) -> Floats:
        return self._solution.observed - self._solution.fitted

    @cached_property
    def fitted(self) -> Floats:
        return self.observed - self._weighted_residuals / np.sqrt(self.weights)

    @property
    def total_ss(self) -> float:
        centre = np.average(self.observed, weights=self.weights) if self.design.formula.intercept else 0.0
        return float(self.weights @ (self.observed - centre) ** 2)

    @property
    def within_r2(self) -> float:
        """The share that the terms explain of what the fixed effects leave."""
        if not self.method.absorb:
            return self.r2
        within = self.effects.removed_from(self.observed[:, None])[:, 0]
        return 1 - self.residual_ss / float(self.weights @ within**2)

    @cached_property
    def test_df(self) -> float:
        return count_of(self.clusters) - 1 if self.method.cluster else self.df

    @cached_property
    def standard_errors(self) -> Floats:
        return np.sqrt(np.diagonal(self.covariance))

    def covariance_with(self, errors: str) -> Floats:
        """The covariance matrix with `classical`, `hc0` to `hc3` or `cluster` errors, whatever the method asks for."""
        from statsmodels.stats.sandwich_covariance import cov_cluster, cov_white_simple

        if errors == "classical":
            return self.residual_se**2 * self._solution.unscaled_covariance
        # The pseudoinverse holds the sandwich's bread already, and keeps more digits than an inverse of X'X would.
        scores = self._solution.pseudoinverse.T * self._weighted_residuals[:, None]
        bread = np.eye(len(self.estimates))
        # statsmodels' own corrections would not count the absorbed effects.
        if errors == "cluster":
            count = count_of(self.clusters)
            correction = count / (count - 1) * (self.n - 1) / self.df
            return np.asarray(correction * cov_cluster((scores, bread), self.clusters, use_correction=False))
        if power := _LEVERAGE_POWER[errors]:
            scores /= self._unexplained_shares()[:, None] ** (power / 2)
        correction = self.n / self.df if errors == "hc1" else 1.0
        return np.asarray(correction * cov_white_simple((scores, bread), use_correction=False))

    def wald_f(self, positions: Sequence[int]) -> float:
        """F for the hypothesis that these coefficients are all zero; NaN if there are too few clusters to test it."""
        if not 0 < len(positions) <= (self.test_df if self.method.cluster else math.inf):
            return math.nan
        chosen = list(positions)
        t, errors = self.t_values[chosen], self.standard_errors[chosen]
        if not errors.all():
            return math.nan if errors.any() else math.inf  # Every case lies on the fit.
        correlations = self.covariance[np.ix_(chosen, chosen)] / np.outer(errors, errors)
        if not np.isfinite(correlations).all() or np.linalg.matrix_rank(correlations) < len(chosen):
            return math.nan
        return float(t @ np.linalg.solve(correlations, t)) / len(chosen)

    def _unexplained_shares(self) -> Floats:
        """1 − leverage, for each row."""
        leverage = self._solution.leverage
        if self.method.absorb:
            # Both leverages count the intercept.
            leverage = leverage + self.effects.leverage - self.weights / self.weights.sum()
        if leverage.max() > 1 - 1e-9:
            raise NotEstimableError(
                "HC2 and HC3 errors are undefined if a row has a leverage of 1, as the only row of a group has."
            )
        return 1 - leverage
