"""What every fit offers, whichever estimator made it."""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from slopewise.core.errors import NotEstimableError, UndefinedTermError
from slopewise.core.estimation.specification import Method
from slopewise.core.formula.columnwise import evaluate
from slopewise.core.formula.design_matrix import design_for, rows_kept
from slopewise.core.formula.terms import Factor, Formula
from slopewise.core.tables.data import Data, Floats


class Fit(ABC):
    """A model fitted on the rows that have all its variables. An estimator's subclass supplies the results."""

    estimates: Floats
    """In the order of `design.names`."""

    def __init__(self, formula: Formula, data: Data, method: Method) -> None:
        self.method = method
        complete = data.complete((*formula.columns, *method.columns))
        self.data = rows_kept(data, complete)
        """The rows used."""
        self.n = int(np.count_nonzero(complete))
        self.dropped = len(complete) - self.n
        """How many rows were left out for a missing value."""
        if self.n < 2:
            raise NotEstimableError(f"Too few rows: {self.n} with a value in each of {', '.join(formula.columns)}.")
        self.design = design_for(formula, self.data)
        coefficients = len(self.design.names)
        if self.n <= coefficients:
            raise NotEstimableError(
                f"Too few rows: {self.n} with a value in each of {', '.join(formula.columns)}, "
                f"for {coefficients} coefficients. The model needs at least {coefficients + 1}."
            )
        self.df = self.n - coefficients
        self.model_df = coefficients - formula.intercept
        self.observed = self._outcome_values(formula.outcome)
        self.matrix = self.design.matrix(self.data, self.n)
        self._check_values()

    def _outcome_values(self, outcome: Factor) -> Floats:
        return evaluate(outcome.node, self.data)

    def _check_values(self) -> None:
        outcome = self.design.formula.outcome.name
        # Unlike `@`, `vdot` does not warn of an overflow.
        for name, values in zip((outcome, *self.design.names), (self.observed, *self.matrix.T), strict=True):
            if not math.isfinite(np.vdot(values, values)):
                raise UndefinedTermError(
                    f"'{name}' is undefined or too large in some rows (the log of zero or of a negative number, say)."
                )
        if not np.count_nonzero(self.observed != self.observed[0]):
            raise NotEstimableError(f"The outcome '{outcome}' has the same value in every row.")

    def predicted(self, matrix: Floats) -> Floats:
        """The prediction for each row of a model matrix, in the outcome's own units."""
        return matrix @ self.estimates

    @cached_property
    @abstractmethod
    def fitted(self) -> Floats:
        """Each row's predicted outcome, in the outcome's own units."""

    @cached_property
    @abstractmethod
    def covariance(self) -> Floats:
        """The estimates' covariance matrix, with the errors that the method asks for."""

    @property
    def test_df(self) -> float:
        """The degrees of freedom of t and F tests."""
        return self.df

    @cached_property
    @abstractmethod
    def standard_errors(self) -> Floats: ...

    @cached_property
    @abstractmethod
    def p_values(self) -> list[float]:
        """Two-sided, for the hypothesis that a coefficient is zero."""

    @cached_property
    def t_values(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.estimates / self.standard_errors

    @cached_property
    def residuals(self) -> Floats:
        return self.observed - self.fitted

    @cached_property
    def outcome_mean(self) -> float:
        return float(self.observed.sum()) / self.n

    @cached_property
    def centred_ss(self) -> float:
        """The outcome's sum of squares about its mean."""
        deviations = self.observed - self.outcome_mean
        return float(deviations.dot(deviations))

    @cached_property
    def outcome_sd(self) -> float:
        return math.sqrt(self.centred_ss / (self.n - 1))
