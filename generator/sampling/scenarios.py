"""Simulates a scenario's rows."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.formula.columnwise import evaluate
from slopewise.core.formula.parser import parse
from slopewise.core.tables.data import Column, Data, Floats
from slopewise.generator.assignment.fields import Codebook, SimulatedColumn, Simulation

_TRIES_TO_LAND_IN_RANGE = 6  # After this many, the few values still outside are clipped.


class Scenario:
    """A simulation, with what it says of categories worked out once."""

    def __init__(self, simulation: Simulation, codebook: Codebook, size: int) -> None:
        self._simulation, self._size = simulation, size
        self._rows = np.arange(1.0, size + 1)
        self._periods = Column((self._rows - 1) % simulation.periods + 1)
        self._shown = [name for name, column in simulation.columns.items() if not column.hidden]
        self._categories = {
            name: _Category(name, column, codebook.variables[name].levels if name in codebook.variables else (), size)
            for name, column in simulation.columns.items()
            if column.shares and not (column.names or column.log_odds)
        }

    def draw(self, rng: np.random.Generator) -> Data:
        # `row` lets a scenario plant one odd case; it is shuffled so that the case may stand anywhere.
        known = Data({"row": Column(rng.permutation(self._rows)), "period": self._periods})
        for name, (low, high) in self._simulation.parameters.items():
            known.columns[name] = Column(np.array(low + (high - low) * rng.random()))
        for name, column in self._simulation.columns.items():
            known.columns[name] = self._column(name, column, known, rng)
        return known.select(self._shown)

    def _column(self, name: str, column: SimulatedColumn, known: Data, rng: np.random.Generator) -> Column:
        size, periods = self._size, self._simulation.periods
        if column.names:
            labels = _labels(column.names, math.ceil(size / periods), rng)
            return Column(labels.values.repeat(periods)[:size], labels.levels)
        if column.log_odds:
            log_odds = _formula_values(name, column.log_odds, known)
            return Column((rng.logistic(size=size) < log_odds).astype(float))
        values = _scores(name, column, known, size, rng)
        if column.per:
            _, firsts, groups = np.unique(known[column.per].values, return_index=True, return_inverse=True)
            values = values[firsts[groups]]
        if column.shares:
            return self._categories[name].cut(values, rng)
        return Column(values.round(column.decimals) + 0.0)


class _Category:
    """Cuts scores into levels. `levels` only orders them or names the reference, and never moves their shares."""

    def __init__(self, name: str, column: SimulatedColumn, levels: Sequence[str], size: int) -> None:
        shares = column.shares
        if not isinstance(shares, dict):
            if len(set(levels)) != len(shares):
                raise SlopewiseError(f"'{name}' needs as many `levels` as the scenario has `shares` for it.")
            shares = dict(zip(levels, shares, strict=False))
        for level in levels:
            if level not in shares:
                raise SlopewiseError(f"'{name}' has no level '{level}'. {suggest(level, shares)}")
        self._cuts = np.array([total / sum(shares.values()) * size for total in accumulate(shares.values())][:-1])
        self._levels = tuple(dict.fromkeys([*levels, *shares]))
        self._codes = np.array([self._levels.index(level) for level in shares], dtype=float)

    def cut(self, scores: Floats, rng: np.random.Generator) -> Column:
        ranks = scores.argsort().argsort() + rng.random()
        return Column(self._codes[self._cuts.searchsorted(ranks)], self._levels)


def _labels(names: Sequence[str], size: int, rng: np.random.Generator) -> Column:
    """Names without repeats. Once they run out they come round again with a number: Acorn 2."""
    distinct = list(dict.fromkeys(names))
    laps = range(math.ceil(size / len(distinct)))
    labels = tuple(f"{name} {lap + 1}" if lap else name for lap in laps for name in distinct)
    order = np.concatenate([lap * len(distinct) + rng.permutation(len(distinct)) for lap in laps])
    return Column(order[:size].astype(float), labels)


def _formula_values(name: str, formula: str, known: Data) -> Floats | float:
    """A plain number stays one, since most means and standard deviations are constants."""
    try:
        node = parse(formula)
        values = float(node.text) if node.op == "number" else evaluate(node, known)
    except SlopewiseError as error:
        raise SlopewiseError(
            f"In the scenario's formula for '{name}', which may use parameters and earlier columns: {error}"
        ) from None
    if not math.isfinite(values if isinstance(values, float) else values.sum()):
        raise SlopewiseError(f"The scenario's formula for '{name}' is undefined in some rows.")
    return values


def _scores(name: str, column: SimulatedColumn, known: Data, size: int, rng: np.random.Generator) -> Floats:
    mean, sd = _formula_values(name, column.mean, known), _formula_values(name, column.sd, known)
    values = mean + sd * _noise(column.shape, size, rng)
    if (sd if isinstance(sd, float) else sd.min()) < 0:
        raise SlopewiseError(f"The scenario's `sd` for '{name}' is negative in some rows.")
    if not column.range:
        return values
    low, high = sorted(column.range)
    # Drawing again, rather than clipping at once, keeps cases from piling up on a limit.
    for _ in range(_TRIES_TO_LAND_IN_RANGE):
        outside = (values < low) | (values > high)
        if not np.count_nonzero(outside):
            return values
        values = np.where(outside, mean + sd * _noise(column.shape, size, rng), values)
    return values.clip(low, high)


def _noise(shape: str, size: int, rng: np.random.Generator) -> Floats:
    """Random values of this shape, with mean 0 and standard deviation 1."""
    if shape == "uniform":
        return rng.uniform(-math.sqrt(3), math.sqrt(3), size)
    if shape == "skewed":
        return (rng.standard_gamma(2, size) - 2) / math.sqrt(2)
    return rng.standard_normal(size)
