"""A student's wrong model fitted to their rows, and how its coefficients stand to those of the right model."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np

from slopewise.core.errors import NotEstimableError, SlopewiseError
from slopewise.core.estimation.estimator import Feature
from slopewise.core.estimation.estimators import estimator_for, fit_model
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.least_squares import Basis
from slopewise.core.estimation.specification import Method
from slopewise.core.formula.columnwise import evaluate
from slopewise.core.formula.design_matrix import Coefficient, design_for, rows_kept
from slopewise.core.formula.terms import Factor, Formula
from slopewise.core.tables.data import Column, Data, Floats, Value

_NEGLIGIBLE = 1e-8
"""As a share of a column's length: what floating-point arithmetic leaves where the exact result is zero."""


class UnworkableError(SlopewiseError):
    """The question has no sure answer under the student's model."""


class LazyFit:
    """A model on its rows. Its estimator runs only if more is needed than the coefficients of ordinary least squares.

    Importing statsmodels takes longer than marking a class, and most models that are tried explain nothing.
    """

    def __init__(self, formula: Formula, method: Method, data: Data, complete_in: Iterable[str] = ()) -> None:
        self.formula, self.method, self.estimator = formula, method, estimator_for(method)
        self.data = rows_kept(data, data.complete((*formula.columns, *method.columns, *complete_in)))
        name = formula.outcome.name
        if method.family == "linear" and formula.outcome.is_bare and len(self.data[name].levels or ()) == 2:
            # Least squares in place of a logit takes the two outcomes as 0 and 1.
            self.data = Data(self.data.columns | {name: Column(self.data[name].values)})
        self.design = design_for(formula, self.data)

    def is_same_model(self, other: "LazyFit") -> bool:
        def form(fit: LazyFit) -> tuple[object, ...]:
            return fit.method, fit.formula.outcome, {frozenset(each.parts) for each in fit.design.coefficients}

        return form(self) == form(other)

    @cached_property
    def matrix(self) -> Floats:
        return self.design.matrix(self.data, len(self.data))

    @cached_property
    def _fit_or_reason(self) -> Fit | str:
        """A failure is remembered too, since a logit that separates its outcomes is the slowest fit of all."""
        try:
            return fit_model(self.formula, self.data, self.method)
        except SlopewiseError as reason:
            return str(reason)

    @property
    def fit(self) -> Fit:
        if isinstance(self._fit_or_reason, str):
            raise NotEstimableError(self._fit_or_reason)
        return self._fit_or_reason

    @cached_property
    def estimates(self) -> Floats:
        if Feature.OLS_ESTIMATES not in self.estimator.features:
            return self.fit.estimates
        observed = evaluate(self.formula.outcome.node, self.data)
        estimates, is_exact = _projection(self.matrix, observed[:, None])
        if is_exact:
            raise NotEstimableError("The model fits perfectly, which makes every question trivial.")
        return estimates[:, 0]


def _projection(matrix: Floats, columns: Floats) -> tuple[Floats, bool]:
    """The weights by which the matrix comes nearest to each column, and whether it gives them all exactly."""
    lengths = np.sqrt((matrix**2).sum(axis=0))
    if not (np.isfinite(lengths).all() and lengths.all() and np.isfinite(columns).all()):
        raise NotEstimableError("A term is undefined in some rows, or zero in all.")
    basis = Basis(matrix / lengths)
    if len(basis.kept) < len(lengths) or len(matrix) <= len(lengths):
        raise NotEstimableError("The terms are collinear.")
    weights = basis.express(columns)
    left = ((columns - basis.columns @ weights) ** 2).sum(axis=0)
    sizes = np.sqrt((columns**2).sum(axis=0))
    weights[np.abs(weights) < _NEGLIGIBLE**1.5 * sizes] = 0
    return weights / lengths[:, None], bool((np.sqrt(left) <= _NEGLIGIBLE * sizes).all())


class Refit:
    """`right` is the model that was asked for, and `own` the student's. An index is a position in the right model."""

    def __init__(self, right: LazyFit, own: LazyFit) -> None:
        self.right, self.own = right, own
        self.has_right_outcome = own.formula.outcome == right.formula.outcome

    @cached_property
    def stand_ins(self) -> dict[Factor, Factor]:
        """Where one numeric predictor was replaced by one other: the student's, by the right model's."""
        missing, extra = (
            [factor for factor in one.formula.factors if factor not in other.formula.factors]
            for one, other in ((self.right, self.own), (self.own, self.right))
        )
        is_pair = len(missing) == len(extra) == 1
        if not is_pair or missing[0] in self.right.design.levels or extra[0] in self.own.design.levels:
            return {}
        return {missing[0]: extra[0]}

    @cached_property
    def _in_right_terms(self) -> Floats | None:
        """Each of the student's columns as a sum of the right model's, if the student's model is a special case."""
        right, own = self.right, self.own
        if not set(own.formula.predictors) <= set(right.formula.predictors):
            return None
        if len(own.design.names) > len(right.design.names):
            return None
        weights, is_exact = _projection(right.matrix, own.design.matrix(right.data, len(right.data), own.data))
        return weights if is_exact else None

    @property
    def is_nested(self) -> bool:
        """Whether the right model's equation can state the student's, with some coefficients tied or zero."""
        return self._in_right_terms is not None

    def position(self, index: int) -> int | None:
        """The row of the student's output that has this term, under its own name or another."""
        parts = self.right.design.coefficients[index].parts
        wanted = {(self.stand_ins.get(factor, factor), level) for factor, level in parts}
        named = [at for at, own in enumerate(self.own.design.coefficients) if set(own.parts) == wanted]
        if named or (weights := self._in_right_terms) is None:
            return next(iter(named), None)
        found = np.flatnonzero(weights[index])
        return int(found[0]) if len(found) == 1 and np.isclose(weights[index, found[0]], 1) else None

    def coefficient(self, index: int, *, as_printed: bool = False) -> float:
        """The coefficient with which the right model's equation gives the student's predictions; 0 if it is left out.

        With `as_printed`, the figure in the term's own row. The two differ if a variable was coded otherwise.
        """
        position, weights = self.position(index), self._in_right_terms
        if weights is not None and not (as_printed and position is not None):
            return float(weights[index] @ self.own.estimates)
        return 0.0 if position is None else float(self.own.estimates[position])

    def extra_terms_cancel(self, indices: Collection[int]) -> bool:
        """Whether a calculation from these coefficients, such as one group's slope, needs none of the extra terms."""
        if self.is_nested:
            return True
        used = [self.right.design.coefficients[index] for index in indices]
        columns = set().union(*map(_columns_of, used))
        shared = {self.position(index) for index in range(len(self.right.design.names))}
        extra = [each for at, each in enumerate(self.own.design.coefficients) if at not in shared]
        return not extra or (all(each.parts for each in used) and not any(columns & _columns_of(e) for e in extra))

    @property
    def has_outcome_in_other_form(self) -> bool:
        """Whether the student has logged the outcome where the right model does not, or the like."""
        has_same_column = self.own.formula.outcome.columns == self.right.formula.outcome.columns
        # A logistic regression's only other form is the other event, whose odds are worked out in the same way.
        return has_same_column and not self.has_right_outcome and self.right.method.family == "linear"

    def has_in_other_form(self, index: int) -> bool:
        """Whether the student's model has this term with a log where the right model has none, or the like."""
        factors = (factor for factor, _ in self.right.design.coefficients[index].parts)
        return any(factor in self.stand_ins and self.stand_ins[factor].columns == factor.columns for factor in factors)

    def own_case(self, case: Mapping[str, Value]) -> dict[str, Value]:
        """The case, with the stated value of a replaced predictor going to the one that replaced it."""
        moved = {new.columns[0]: case[old.columns[0]] for old, new in self.stand_ins.items() if new.is_bare}
        return moved | dict(case)


def _columns_of(coefficient: Coefficient) -> set[str]:
    return {column for factor, _ in coefficient.parts for column in factor.columns}
