"""The columns of a model matrix, coded as R codes them."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from slopewise.core.errors import NotEstimableError, SlopewiseError, suggest
from slopewise.core.formula.columnwise import Columns, evaluate, is_condition
from slopewise.core.formula.parser import unparse
from slopewise.core.formula.r_printing import respell
from slopewise.core.formula.terms import Factor, Formula
from slopewise.core.tables.data import Column, Data, Floats, Value

INTERCEPT = "Intercept"
MAX_COEFFICIENTS = 300
"""Enough for an indicator for each country. More usually means that a column of names was taken for a category."""
_MOST_PARTS_REORDERED = 4
"""An interaction of five factors has 120 orders, too many to list, so it must be written in the model's order."""

Part = tuple[Factor, str | None]
"""One multiplicand of a column: (a numeric variable, None), or (a category, the level to indicate)."""


@dataclass(frozen=True)
class Coefficient:
    """One column of the model matrix: the product of its parts. The intercept has none."""

    parts: tuple[Part, ...]

    @cached_property
    def name(self) -> str:
        return _join(self.parts) or INTERCEPT

    def r_name(self, spell: Callable[[str], str] = str) -> str:
        """The name that R prints, such as `educ:regionSouth`. `spell` gives a column or level as R will read it."""
        names = []
        for factor, level in self.parts:
            name = unparse(respell(factor.shorthand or factor.node, spell)) + factor.power
            if level is not None:
                names.append((f"factor({name})" if factor.as_category else name) + spell(level))
            elif factor.node.op == "call" and factor.node.text == "I" and is_condition(factor.node.args[0]):
                names.append(name + "TRUE")
            else:
                names.append(name)
        return ":".join(names) or "(Intercept)"


def _join(parts: tuple[Part, ...]) -> str:
    return ":".join(factor.name if level is None else f"{factor.name}[{level}]" for factor, level in parts)


@lru_cache(maxsize=4096)
def _plain(term: str) -> str:
    """A term without the differences that do not matter: spaces, backticks, `factor()` and data frame names."""
    term = re.sub(r"[\s`]|(?<![\w.])[\w.]+\$(?=[^\W\d])", "", term).replace("**", "^")
    return re.sub(r"\b(?:as\.factor|factor|C)\(([^()]*)\)", r"\1", term)


@dataclass(frozen=True, eq=False)
class Design:
    """The columns that a formula gives on some data, which depend on the levels that its categories have there."""

    formula: Formula
    levels: Mapping[Factor, tuple[str, ...]]
    """The categories among the factors, reference level first."""
    coefficients: tuple[Coefficient, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(coefficient.name for coefficient in self.coefficients)

    @cached_property
    def _spellings(self) -> dict[str, int]:
        spellings = {}
        for index, coefficient in enumerate(self.coefficients):
            orders = (
                permutations(coefficient.parts)
                if len(coefficient.parts) <= _MOST_PARTS_REORDERED
                else [coefficient.parts]
            )
            for spelling in (coefficient.r_name(), *map(_join, orders)):
                spellings[_plain(spelling)] = index
        return spellings | {name: index for index, name in enumerate(self.names)}

    def index(self, term: str) -> int:
        """A term's position among the coefficients. An interaction's factors may come in any order."""
        for spelling in (term, _plain(term)):
            if spelling in self._spellings:
                return self._spellings[spelling]
        alike = {index for name, index in self._spellings.items() if name.casefold() == _plain(term).casefold()}
        if len(alike) == 1:
            return alike.pop()
        for factor, levels in self.levels.items():
            if _plain(term) == _plain(f"{factor.name}[{levels[0]}]"):
                raise SlopewiseError(
                    f"'{levels[0]}' is the reference level of {factor.name}, so it has no coefficient."
                )
        raise SlopewiseError(f"The model has no term '{term}'. {suggest(term, self.names)}")

    @cached_property
    def _products(self) -> list[list[tuple[str, int | None]]]:
        """What multiplies to each column: a factor's name, with the position of the level to indicate, if any."""
        return [
            [(factor.name, None if level is None else self.levels[factor].index(level)) for factor, level in each.parts]
            for each in self.coefficients
        ]

    def position(self, coefficient: Coefficient) -> int | None:
        """The position of the coefficient that has these parts in any order, or None if the model has none."""
        return self._positions.get(frozenset(coefficient.parts))

    @cached_property
    def _positions(self) -> dict[frozenset[Part], int]:
        return {frozenset(coefficient.parts): index for index, coefficient in enumerate(self.coefficients)}

    def matrix(self, rows: Columns, size: int, sample: Columns | None = None) -> Floats:
        """The model matrix of `rows`. A `mean(x)` inside a term is taken over `sample`, by default `rows`."""
        values = {}
        for factor in self.formula.factors:
            if levels := self.levels.get(factor):
                values[factor.name] = rows[factor.node.text].as_category().with_levels(levels).values
            else:
                values[factor.name] = evaluate(factor.node, rows, sample)
        columns = [
            [values[name] if code is None else values[name] == code for name, code in parts] for parts in self._products
        ]
        return model_matrix(size, columns)

    def row(self, at: Mapping[str, Value], sample: Data) -> list[float]:
        """The model matrix's row for one case, given a value for each predictor."""
        row: list[float] = self.matrix(one_case(at, sample), 1, sample)[0].tolist()
        return row


def model_matrix(size: int, columns: Sequence[Sequence[Floats]]) -> Floats:
    """A matrix of `size` rows. Each column is the product of its parts' values, so a column with no parts is 1."""
    matrix = np.ones((size, len(columns)), order="F")
    for index, parts in enumerate(columns):
        for values in parts:
            matrix[:, index] *= values
    return matrix


def rows_kept(data: Data, keep: NDArray[np.bool_]) -> Data:
    """The rows where `keep` is true. As in R's `lm`, a level with no rows left gets no column."""
    return data if np.count_nonzero(keep) == len(keep) else data.take(keep).without_unused_levels()


def one_case(at: Mapping[str, Value], sample: Data) -> dict[str, Column]:
    """A table of one row with these values, whose categories are coded as in `sample`."""
    case = {}
    for name, value in at.items():
        levels = sample[name].levels
        case[name] = Column(np.array([float(value) if levels is None else levels.index(str(value))], float), levels)
    return case


def design_for(formula: Formula, data: Data) -> Design:
    levels = []
    for factor in formula.factors:
        column = data[factor.node.text] if factor.is_bare else None
        levels.append(column and (column.as_category() if factor.as_category else column).levels)
    return _design(formula, tuple(levels))


@lru_cache(maxsize=512)
def _design(formula: Formula, factor_levels: tuple[tuple[str, ...] | None, ...]) -> Design:
    levels = {factor: found for factor, found in zip(formula.factors, factor_levels, strict=True) if found is not None}
    for factor, found in levels.items():
        if len(found) < 2:
            raise NotEstimableError(f"'{factor.name}' has the same value in every row, so it can explain nothing.")
    coefficients = [Coefficient(())] if formula.intercept else []
    has_constant = formula.intercept
    for position, term in enumerate(formula.terms):
        choices: list[list[Part]] = []
        for factor in term:
            if factor not in levels:
                choices.append([(factor, None)])
                continue
            # R drops the reference level only where the model already holds the rest of the term.
            rest = set(term) - {factor}
            covered = any(rest <= set(earlier) for earlier in formula.terms[:position]) if rest else has_constant
            has_constant = has_constant or not rest
            choices.append([(factor, level) for level in levels[factor][covered:]])
        if len(coefficients) + math.prod(map(len, choices)) > MAX_COEFFICIENTS:
            raise SlopewiseError(
                f"A model may have {MAX_COEFFICIENTS} coefficients; '{':'.join(f.name for f in term)}' brings more. "
                "Does it hold a different word in nearly every row?"
            )
        coefficients += [Coefficient(parts[::-1]) for parts in product(*choices[::-1])]
    return Design(formula, levels, tuple(coefficients))
