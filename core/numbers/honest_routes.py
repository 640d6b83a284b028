"""The results of every honest route: a right calculation from exact, printed or reasonably rounded numbers."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import product

from msgspec.structs import replace

from slopewise.core.formula.arithmetic import UNDEFINED, inputs_of, operation
from slopewise.core.formula.parser import Node, parse, walk
from slopewise.core.keys import Quantity
from slopewise.core.rounding import Span, rounded, rounding_span, to_digits, to_places

_Rounder = Callable[[float, float], Span]
_Spanner = Callable[[Mapping[str, Span], _Rounder], Span]
_SUMS = ("+", "-")
_MAX_REPEATED = 4  # Both ends of each repeated input are tried, so each one more doubles the work.
EXACT_ROUTE = "exact values"


def _compile(node: Node, is_intermediate: bool) -> _Spanner:
    if node.op == "number":
        point = (float(node.text), float(node.text))
        return lambda spans, rounder: point
    if node.op == "name":
        name = node.text
        return lambda spans, rounder: spans[name]
    if node.op == "group":
        return _compile(node.args[0], is_intermediate)
    function = operation(node)
    # A running total is not written down, so only a finished sum can be rounded.
    parts = [_compile(part, not (node.op in _SUMS and part.op in _SUMS)) for part in node.args]
    first, last, unary = parts[0], parts[-1], len(parts) == 1
    turns_at_zero = node.op == "^" or node.text == "abs"

    def span(spans: Mapping[str, Span], rounder: _Rounder) -> Span:
        low, high = first(spans, rounder)
        if unary:
            results = [function(low), function(high)]
        elif len(parts) > 2:
            results = [function(*ends) for ends in product(*({*part(spans, rounder)} for part in parts))]
        else:
            least, greatest = last(spans, rounder)
            if low == high and least == greatest:
                low = function(low, least)
                return rounder(low, low) if is_intermediate else (low, low)
            results = [function(low, least), function(low, greatest), function(high, least), function(high, greatest)]
        if turns_at_zero and low < 0 < high:
            results += [function(0.0)] if unary else [function(0.0, least), function(0.0, greatest)]
        return rounder(min(results), max(results)) if is_intermediate else (min(results), max(results))

    return span


@lru_cache(maxsize=4096)
def _compiled(formula: str) -> tuple[_Spanner, tuple[str, ...]]:
    node = parse(formula)
    uses = Counter(part.text for part in walk(node) if part.op == "name")
    return _compile(node, False), tuple(name for name, count in uses.items() if count > 1)[:_MAX_REPEATED]


def _span(formula: str, spans: Mapping[str, Span], rounder: _Rounder) -> Span:
    spanner, repeated = _compiled(formula)
    try:
        if not repeated:
            return spanner(spans, rounder)
        # A student who uses a number twice rounds it the same way both times.
        results = [
            spanner({**spans, **{name: (end, end) for name, end in zip(repeated, ends, strict=True)}}, rounder)
            for ends in product(*(set(spans[name]) for name in repeated))
        ]
    except UNDEFINED:
        return math.nan, math.nan
    return min(low for low, _ in results), max(high for _, high in results)


class Routes:
    """Every mix of exact, printed and honestly rounded intermediate results, as one interval per formula."""

    def __init__(self, quantities: Mapping[str, Quantity], carry: int | None) -> None:
        self._quantities = quantities
        self._carry = carry
        self._bare: dict[str, Span] = {}
        """The interval of each quantity before the student rounds it."""
        self._spans: dict[str, Span] = {}
        """The interval of each quantity after the student rounds it for reuse."""

    def span(self, formula: str) -> Span:
        if formula in self._quantities:
            if formula not in self._bare:
                self._bare[formula] = self._unrounded(self._quantities[formula])
            return self._bare[formula]
        for name in inputs_of(formula):
            if name not in self._spans:
                quantity = self._quantities[name]
                low, high = self.span(name)
                asked = None if self._carry else quantity.asked_decimals
                self._spans[name] = (low, high) if quantity.exact else rounding_span(low, high, self._carry, asked)
        return _span(formula, self._spans, self._round)

    def from_one_source(self) -> list["Routes"]:
        """The routes that use only exact values, and the routes that use only the values printed on the page."""
        if not any(quantity.printed for quantity in self._quantities.values()):
            return [self]
        exact = {name: replace(quantity, printed=()) for name, quantity in self._quantities.items()}
        printed = {
            name: replace(quantity, value=quantity.printed[0], formula="")
            if quantity.printed
            else replace(quantity, value=math.nan if quantity.formula else quantity.value)
            for name, quantity in self._quantities.items()
        }
        return [Routes(exact, self._carry), Routes(printed, self._carry)]

    def _round(self, low: float, high: float) -> Span:
        return rounding_span(low, high, self._carry)

    def _unrounded(self, quantity: Quantity) -> Span:
        if not (quantity.formula or quantity.printed or quantity.by_hand):
            return quantity.value, quantity.value
        values = [quantity.value, *quantity.printed, *quantity.by_hand]
        if quantity.formula:
            values = [*filter(math.isfinite, (*values, *self.span(quantity.formula)))] or [math.nan]
        return min(values), max(values)


def named_routes(formula: str, quantities: Mapping[str, Quantity], carry: int | None) -> dict[str, float]:
    """What a student gets who treats every intermediate result the same way, by the name of that habit."""

    follow = partial(_one_route, formula, quantities)
    routes = {EXACT_ROUTE: follow(lambda _: None)}
    if any(quantity.printed for quantity in quantities.values()):
        routes["values as printed on the page"] = from_the_page(formula, quantities)
    if not carry and any(quantity.asked_in for quantity in quantities.values()):
        routes["earlier answers at the precision asked"] = follow(
            lambda q: None if q.asked_decimals is None else rounded(q.value, q.asked_decimals)
        )
    if formula not in quantities or quantities[formula].formula:
        for digits in (carry or 3, (carry or 3) + 1):
            routes[f"every step to {digits} significant digits"] = follow(lambda _: None, to_digits(digits))
        if not carry:
            routes["every step to 2 decimals"] = follow(lambda _: None, to_places(2))
    return {name: value for name, value in routes.items() if math.isfinite(value)}


def from_the_page(formula: str, quantities: Mapping[str, Quantity]) -> float:
    """What a student gets who starts from the numbers as they are printed, and rounds nothing."""
    return _one_route(formula, quantities, lambda quantity: quantity.printed[0] if quantity.printed else None)


def _one_route(
    formula: str,
    quantities: Mapping[str, Quantity],
    take: Callable[[Quantity], float | None],
    step: Callable[[float], float] = float,
) -> float:
    """`take` gives a quantity's value, or None to have it worked out. `step` rounds each intermediate result."""

    def value_of(name: str) -> float:
        quantity = quantities[name]
        value = take(quantity)
        if value is not None:
            return value
        return _one_route(quantity.formula, quantities, take, step) if quantity.formula else quantity.value

    if formula in quantities:
        return value_of(formula)
    spans = {}
    for name in inputs_of(formula):
        value = value_of(name) if quantities[name].exact else step(value_of(name))
        spans[name] = value, value
    try:
        return _compiled(formula)[0](spans, lambda value, _: (step(value),) * 2)[0]
    except UNDEFINED:
        return math.nan
