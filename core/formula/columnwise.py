"""Evaluates an expression on every row: transformed terms, derived columns and conditions."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.formula.functions import ON_COLUMNS, SUMMARIES, called
from slopewise.core.formula.parser import COMPARISONS, Node, unparse, walk
from slopewise.core.formula.shorthands import orthogonal_polynomial, without_scale
from slopewise.core.tables.data import Column, Data, Floats

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power, "negate": np.negative,
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "!": np.logical_not, "&": np.logical_and, "|": np.logical_or,
}  # fmt: skip
_LOGICAL = ("FALSE", "TRUE")

Columns = Mapping[str, Column] | Data
"""A table, or just the columns of one case, by name."""


@lru_cache(maxsize=1024)
def check(node: Node) -> None:
    """Refuse anything but arithmetic, comparisons and the known functions."""
    for part in walk(node):
        if part.op in ("~", ":", "argument"):
            raise SlopewiseError(f"'{unparse(part)}' has no meaning inside '{unparse(node)}'.")
        if part.op == "call" and part.text != "c":
            called(part, ON_COLUMNS)


def is_condition(node: Node) -> bool:
    return is_condition(node.args[0]) if node.op == "group" else node.op in (*COMPARISONS, "&", "|", "!", "%in%")


def uses_summary(node: Node) -> bool:
    return any(part.op == "orthogonal" or (part.op == "call" and part.text in SUMMARIES) for part in walk(node))


def evaluate(node: Node, rows: Columns, sample: Columns | None = None) -> Floats:
    """The value in each row, with a condition as 0 or 1. A summary is taken over `sample`, by default `rows`."""
    if node.op in ("name", "number"):
        return _evaluate(node, rows, rows)
    check(node)
    with np.errstate(all="ignore"):
        return _evaluate(node, rows, rows if sample is None else sample)


def derive(node: Node, data: Data) -> Column:
    """A new column. A condition gives a category with the levels FALSE and TRUE, as in R."""
    if node.op == "name":
        return data[node.text]
    values = np.broadcast_to(evaluate(without_scale(node), data), len(data))
    return Column(np.where(np.isfinite(values), values, np.nan), _LOGICAL if is_condition(node) else None)


def holds(node: Node, data: Data) -> Any:
    """A mask of the rows where a condition is true; a row with a missing value is left out."""
    return np.broadcast_to(evaluate(node, data) == 1, len(data))


def _numbers(name: str, rows: Columns) -> Floats:
    if name in _LOGICAL:
        return np.array(float(name == "TRUE"))
    column = rows[name]
    if column.levels is None:
        return column.values
    if {level.upper() for level in column.levels} <= set(_LOGICAL):
        return Column(column.values, tuple(level.upper() for level in column.levels)).with_levels(_LOGICAL).values
    raise SlopewiseError(f"'{name}' is a category, so it cannot be used as a number.")


def _evaluate(node: Node, rows: Columns, sample: Columns) -> Floats:
    if node.op == "number":
        return np.array(float(node.text))
    if node.op == "name":
        return _numbers(node.text, rows)
    if node.op == "group":
        return _evaluate(node.args[0], rows, sample)
    if node.op in ("==", "!=", "%in%") and (matched := _match(node, rows, sample)) is not None:
        return 1 - matched if node.op == "!=" else matched
    if node.op == "string" or node.text == "c":
        raise SlopewiseError(
            f"{unparse(node)} can only be compared with a category, using ==, != or %in%. A column of numbers "
            "becomes one if you list its `levels`."
        )
    if node.op == "call" and node.text in SUMMARIES:
        return np.array(float(ON_COLUMNS[node.text](_evaluate(node.args[0], sample, sample))))
    if node.op == "orthogonal":
        values, over = (np.atleast_1d(_evaluate(node.args[0], each, sample)) for each in (rows, sample))
        return orthogonal_polynomial(values, int(node.text), over)
    return _applied(node, [_evaluate(argument, rows, sample) for argument in node.args])


def _applied(node: Node, arguments: list[Floats]) -> Floats:
    """An operator's or a function's result. As in R, a comparison with a missing value is missing."""
    function = ON_COLUMNS[node.text] if node.op == "call" else _OPERATORS[node.op]
    result = np.asarray(function(*arguments), dtype=float)
    if not is_condition(node) and node.text != "ifelse":
        return result
    unknown = np.isnan(arguments[0] if node.op == "call" else sum(arguments))
    if node.op in ("&", "|"):
        # As in R, TRUE | NA is TRUE and FALSE & NA is FALSE.
        settling = float(node.op == "|")
        unknown = unknown & (arguments[0] != settling) & (arguments[1] != settling)
    return np.where(unknown, np.nan, result)


def _match(node: Node, rows: Columns, sample: Columns) -> Floats | None:
    """Membership of a set of levels or numbers; None for an ordinary comparison of numbers."""
    left, right = node.args[::-1] if node.args[0].op == "string" else node.args
    wanted = right.args if right.op == "call" and right.text == "c" else (right,)
    column = rows[left.text] if left.op == "name" else None
    if column and column.levels is not None and all(item.op in ("string", "number") for item in wanted):
        for item in wanted:
            if item.text not in column.levels:
                raise SlopewiseError(f"'{left.text}' has no level '{item.text}'. {suggest(item.text, column.levels)}")
        values, targets = column.values, [float(column.levels.index(item.text)) for item in wanted]
    elif node.op == "%in%":
        values, targets = (
            _evaluate(left, rows, sample),
            [float(_evaluate(item, rows, sample).flat[0]) for item in wanted],
        )
    else:
        return None
    # Starting from 0 times the values makes the result missing wherever a value is missing.
    matched: Floats = 0 * values
    for target in set(targets):
        matched = matched + (values == target)
    return matched
