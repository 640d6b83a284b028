"""The groups that a model's categories and 0/1 indicators make, and the model's equation for one group."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from slopewise.core.formula.terms import Factor
from slopewise.core.release.records import Code
from slopewise.core.tables.data import Floats, Value
from slopewise.generator.quantities import r_and_python
from slopewise.generator.quantities.equation_terms import factor_formula, holds
from slopewise.generator.quantities.student_model import StudentModel
from slopewise.generator.wording.variable_names import Words, listed


class Grouping(NamedTuple):
    """A predictor that sorts the cases into groups: a category, or a numeric column of 0s and 1s."""

    factor: Factor
    column: str
    levels: tuple[str, ...]
    """The reference first."""
    is_numeric: bool

    def at(self, level: str) -> dict[str, Value]:
        return {self.column: float(level) if self.is_numeric else level}

    def level_of(self, value: Value) -> str | None:
        return next((level for level in self.levels if self.at(level)[self.column] == value), None)


Cell = Sequence[tuple[Grouping, str]]
"""A cell of a table of means: one level of each grouping."""


def is_indicator(values: Floats) -> bool:
    """Whether the values are all 0 or 1. The first value nearly always settles it."""
    return values[0] in (0, 1) and not (values * (values - 1)).any()


@lru_cache(maxsize=128)
def groupings(model: StudentModel) -> tuple[Grouping, ...]:
    found = []
    for factor in model.formula.factors:
        if factor.is_bare:
            column = model.fit.data[factor.node.text]
            if levels := model.design.levels.get(factor):
                found.append(Grouping(factor, factor.node.text, levels, column.levels is None))
            elif is_indicator(column.values):
                found.append(Grouping(factor, factor.node.text, ("0", "1"), True))
    return tuple(found)


def grouping_factors(model: StudentModel) -> set[Factor]:
    return {group.factor for group in groupings(model)}


def cells_of(groups: Sequence[Grouping]) -> list[Cell]:
    return list(product(*([(group, level) for level in group.levels] for group in groups)))


def values_in(cell: Cell) -> dict[str, Value]:
    return {column: value for group, level in cell for column, value in group.at(level).items()}


def cell_in_words(words: Words, cell: Cell) -> str:
    """`southern states`, or `workers with race = white and degree = yes`."""
    if len(cell) == 1:
        return words.group(cell[0][0].column, cell[0][1])
    return f"{words.cases} with {listed([f'{words.label(group.column)} = {level}' for group, level in cell])}"


def terms_at(model: StudentModel, at: Mapping[str, Value], per: Factor | None = None) -> dict[int, str]:
    """The equation's terms that involve only the variables in `at`. With `per`, the terms of that variable's slope."""
    indicators = grouping_factors(model)
    terms = {}
    for index, coefficient in enumerate(model.design.coefficients):
        parts = [part for part in coefficient.parts if part[0] != per]
        if per and len(parts) == len(coefficient.parts):
            continue
        if all(set(part[0].columns) <= at.keys() and holds(part, at) for part in parts):
            numeric = [factor for factor, level in parts if level is None]
            if all(at[factor.node.text] for factor in indicators.intersection(numeric)):
                values = [factor_formula(model, factor, at) for factor in numeric if factor not in indicators]
                terms[index] = " * ".join([f"b{index}", *values])
    return terms


def difference(first: Mapping[int, str], second: Mapping[int, str]) -> str:
    """One sum of terms minus another, without the terms that cancel."""
    added = " + ".join(term for index, term in first.items() if second.get(index) != term)
    taken = [term for index, term in second.items() if first.get(index) != term]
    subtracted = f"({' + '.join(taken)})" if len(taken) > 1 else "".join(taken)
    return f"{added} - {subtracted}" if added and taken else added or f"-{subtracted or 0}"


def observed_mean(model: StudentModel, cell: Cell) -> str:
    """The name of the outcome's mean in one cell; nothing if the cell is empty."""
    data, rows = model.fit.data, np.ones(model.fit.n, dtype=bool)
    for group, level in cell:
        column = data[group.column].as_category()
        rows &= column.values == (column.levels or ()).index(level)
    if not rows.any():
        return ""
    tests = [r_and_python.in_group(group.factor, level, data) for group, level in cell]
    y = r_and_python.values_of(model.formula.outcome.node)
    in_cell = " & ".join(model.stata.at_level(group.factor, level) for group, level in cell)
    how = Code(
        f"mean(({y.r})[{' & '.join(test.r for test in tests)}])",
        f"np.mean(({y.python})[{' & '.join(test.python for test in tests)}])",
        *model.in_stata("mean", f"summarize {model.stata.y} if {in_cell}", "r(mean)"),
    )
    return model.computed(model.fit.observed[rows].mean(), f"mean({', '.join(level for _, level in cell)})", how)
