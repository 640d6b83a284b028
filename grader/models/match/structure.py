"""How a model differs from the one asked for, whatever its estimates."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from slopewise.core.estimation.least_squares import outside_span
from slopewise.core.tables.data import Floats
from slopewise.grader.models.match.student_columns import Piece, Product, StudentRows

_ROUNDING = 2e-4  # As a share of a column's range. It allows for logs that were stored with three or four decimals.


class Fault(NamedTuple):
    cause: str
    feedback: str


def faults_of(outcome: Piece, products: Sequence[Product], sample: StudentRows, exact_form: bool) -> list[Fault]:
    """Empty if the model has the right outcome and its columns span the right space."""
    wanted = sample.outcome
    if not is_copy(outcome.values[sample.rows], wanted.values[sample.rows]):
        if wanted.variable in _variables(products) and outcome.variable in sample.formula.predictors:
            feedback = f"The outcome and a predictor have changed places: this model predicts {outcome.label}."
            return [Fault("swapped-variables", feedback)]
        return [Fault("wrong-outcome", f"This model predicts {outcome.label}, which is not the outcome asked for.")]

    own = sample.matrix(products)
    rows = sample.rows & np.isfinite(own).all(axis=1)
    own, asked = own[rows], sample.matrix(sample.products)[rows]
    own = _with_originals(own, asked) if len(own) else own
    extra = list(compress(products, outside_span(own, asked)))
    if not extra and not outside_span(asked, own).any():
        feedback = "This model gives the right predictions, but not in the form asked for. Use the terms as given."
        return [Fault("other-form", feedback)] if exact_form and not _same_columns(own, asked) else []

    faults, constant = [], np.ones((len(own), 1))
    if outside_span(constant, own)[0] and not outside_span(constant, asked)[0]:
        faults.append(Fault("no-intercept", "This model has no intercept, so it is forced through the origin."))
        own = np.hstack([constant, own])
    faults += _term_faults(products, list(compress(sample.products, outside_span(asked, own))), extra, sample)
    return faults or [Fault("omitted-term", "This model leaves out a term that the question asks for.")]


def is_copy(values: Floats, original: Floats) -> bool:
    """Whether two columns differ only by rounding, as a file's `lwage` does from `log(wage)`."""
    gaps, least = values - original, 1e-12 * np.abs(original).max()
    # Rounding goes both ways. Adding a little, as in log(x + 1), does not.
    is_unbiased = gaps.min() <= least and gaps.max() >= -least
    return bool(is_unbiased and np.abs(gaps).max() <= _ROUNDING * np.ptp(original) + least)


def _with_originals(own: Floats, asked: Floats) -> Floats:
    """The student's columns, with each rounded copy of a column that was asked for replaced by that column."""
    # The first row rules out nearly every pair.
    may_be_copy = np.abs(own[0, :, None] - asked[0]) <= _ROUNDING * np.ptp(asked, axis=0)
    own = own.copy()
    for mine in np.flatnonzero(may_be_copy.any(axis=1)):
        # Nearly collinear predictors pass for copies of each other, so only the nearest can be the original.
        originals = asked[:, may_be_copy[mine]]
        nearest = originals[:, np.abs(originals - own[:, mine, None]).max(axis=0).argmin()]
        if is_copy(own[:, mine], nearest):
            own[:, mine] = nearest
    return own


def _term_faults(
    products: Sequence[Product], missing: list[Product], extra: list[Product], sample: StudentRows
) -> Iterator[Fault]:
    """A variable of the wrong type comes first, since it explains both missing and extra columns."""
    numbers = _variables(products, as_level=False)
    miscoded = numbers & sample.categories & _variables(missing)
    if as_numbers := {variable for variable in miscoded if len(sample.levels(variable)) > 2}:
        feedback = f"This model treats {_listed(sorted(as_numbers))} as a number. It is a category: each level but one "
        yield Fault("category-as-number", feedback + "needs its own indicator.")
        missing = _without(as_numbers, missing)
    # Beside the number itself, an indicator of one of its values is only an extra term.
    if as_levels := (_variables(extra, as_level=True) & _variables(sample.products)) - sample.categories - numbers:
        feedback = f"This model treats {_listed(sorted(as_levels))} as a category. It is a number, with one slope."
        yield Fault("number-as-category", feedback)
        extra, missing = _without(as_levels, extra), _without(as_levels, missing)
    if main := [_term(product, _variables(products)) for product in missing if len(product) == 1]:
        yield Fault("omitted-term", f"This model leaves out {_listed(main)}.")
    elif missing:
        yield Fault("missing-interaction", f"This model leaves out the interaction {_listed(map(_term, missing))}.")
    if extra:
        names = _listed(map(_term, extra))
        yield Fault("extra-term", f"This model includes {names}, which the question does not ask for.")


def _variables(products: Iterable[Product], as_level: bool | None = None) -> set[str]:
    """The variables in these columns; with `as_level`, only those that are, or are not, used as an indicator."""
    return {piece.variable for product in products for piece in product if as_level in (None, piece.level is not None)}


def _without(variables: set[str], products: Iterable[Product]) -> list[Product]:
    return [product for product in products if variables.isdisjoint(piece.variable for piece in product)]


def _same_columns(own: Floats, asked: Floats) -> bool:
    return own.shape == asked.shape and all(np.isclose(own.T, column).all(axis=1).any() for column in asked.T)


def _term(product: Product, partly_present: Iterable[str] = ()) -> str:
    """A category is named as a whole, unless the model has some of its levels."""
    names = (
        piece.label if piece.level is None or piece.variable in partly_present else piece.variable for piece in product
    )
    return ":".join(names) or "an intercept"


def _listed(names: Iterable[str]) -> str:
    *others, last = list(dict.fromkeys(names))[:6]
    return f"{', '.join(others)} and {last}" if others else last
