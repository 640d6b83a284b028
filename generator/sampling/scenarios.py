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


def simulate(simulation: Simulation, codebook: Codebook, size: int, rng: np.random.Generator) -> Data:
    # `row` lets a scenario plant one odd case; it is shuffled so that the case may stand anywhere.
    known = Data({"row": Column(rng.permutation(np.arange(1.0, size + 1)))})
    known.columns["period"] = Column((np.arange(size) % simulation.periods + 1).astype(float))
    for name, limits in simulation.parameters.items():
        known.columns[name] = Column(np.array(limits[0] + (limits[1] - limits[0]) * rng.random()))
    for name, column in simulation.columns.items():
        if column.names:
            labels = _labels(column.names, math.ceil(size / simulation.periods), rng)
            known.columns[name] = Column(labels.values.repeat(simulation.periods)[:size], labels.levels)
            continue
        if column.log_odds:
            log_odds = _formula_values(name, column.log_odds, known)
            known.columns[name] = Column((rng.logistic(size=size) < log_odds).astype(float))
            continue
        values = _scores(name, column, known, size, rng)
        if column.per:
            _, firsts, groups = np.unique(known[column.per].values, return_index=True, return_inverse=True)
            values = values[firsts[groups]]
        if column.shares:
            levels = codebook.variables[name].levels if name in codebook.variables else ()
            known.columns[name] = _category(name, column, levels, values, rng)
        else:
            known.columns[name] = Column(values.round(column.decimals) + 0.0)
    return known.select([name for name, column in simulation.columns.items() if not column.hidden])


def _category(
    name: str, column: SimulatedColumn, levels: Sequence[str], scores: Floats, rng: np.random.Generator
) -> Column:
    """Cuts scores into levels. `levels` only orders them or names the reference, and never moves their shares."""
    shares = column.shares
    if not isinstance(shares, dict):
        if len(set(levels)) != len(shares):
            raise SlopewiseError(f"'{name}' needs as many `levels` as the scenario has `shares` for it.")
        shares = dict(zip(levels, shares, strict=False))
    for level in levels:
        if level not in shares:
            raise SlopewiseError(f"'{name}' has no level '{level}'. {suggest(level, shares)}")
    cuts = [total / sum(shares.values()) * len(scores) for total in accumulate(shares.values())][:-1]
    ranks = scores.argsort().argsort() + rng.random()
    category = Column(np.array(cuts).searchsorted(ranks).astype(float), tuple(shares))
    return category.with_levels(list(dict.fromkeys([*levels, *shares])))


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
