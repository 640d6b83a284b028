"""Where honest work on a calculation lands: by any of its formulas, with rounding at any step."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from slopewise.core.keys import NumberKey, Quantity
from slopewise.core.numbers.honest_routes import Routes
from slopewise.core.rounding import Span, magnitude
from slopewise.generator.quantities.student_model import StudentModel
from slopewise.generator.registry.kinds import Number


class HonestResults(NamedTuple):
    """Where honest work lands for one number of carried digits."""

    quantities: dict[str, Quantity]
    routes: Routes
    shortcuts: dict[str, float]
    """The results of textbook shortcuts that land outside the span of the formulas, by description."""
    span: Span


class HonestWork:
    def __init__(
        self,
        model: StudentModel,
        number: Number,
        formulas: Sequence[str],
        quantities: dict[str, Quantity],
        value: float,
    ) -> None:
        self._model, self._number, self._formulas = model, number, formulas
        self._quantities, self._value = quantities, value

    def results(self, carry: int | None, *, with_shortcuts: bool) -> HonestResults:
        """`carry` is the number of significant digits that the student is told to keep, if any."""
        quantities = self._carrying(carry)
        routes = Routes(quantities, carry)
        low, high = self._by_any_formula(routes)
        known = self._model.shortcuts(self._number.formula, carry) if with_shortcuts else {}
        shortcuts = {way: value for way, value in known.items() if value < low or value > high}
        ends = (low, high, *shortcuts.values())
        return HonestResults(quantities, routes, shortcuts, (min(ends), max(ends)))

    def _carrying(self, carry: int | None) -> dict[str, Quantity]:
        """The quantities as held by a student who keeps `carry` significant digits."""
        if carry is None:
            return self._quantities
        carried = dict(self._quantities)
        for name, quantity in self._quantities.items():
            if quantity.by_hand:
                results = self._model.other_results(name, carry, is_asked=bool(quantity.asked_in))
                quantity = carried[name] = replace(quantity, by_hand=results)
            if len(quantity.printed) > 1 and name != self._number.formula:
                carried[name] = replace(quantity, printed=_printed_to(carry, quantity))
        return carried

    def _by_any_formula(self, routes: Routes) -> Span:
        if not self._number.is_difference or len(self._formulas) == 1:
            return honest_span(routes, self._formulas, self._value)
        # Nobody works one prediction from printed coefficients and the other from exact ones.
        ends = [*honest_span(routes, self._formulas[:1], self._value)]
        for alike in routes.from_one_source():
            ends += honest_span(alike, self._formulas[1:], self._value)
        return min(ends), max(ends)


def honest_span(routes: Routes, formulas: Iterable[str], value: float) -> Span:
    low = high = value
    for formula in formulas:
        least, greatest = routes.span(formula)
        if math.isfinite(greatest - least):
            low, high = min(low, least), max(high, greatest)
    return low, high


def with_margin(key: NumberKey, value: float, honest: Span) -> Span:
    if key.tolerance is not None:
        return value - key.tolerance, value + key.tolerance
    margin = key.margin
    return honest[0] - margin, honest[1] + margin


def _printed_to(digits: int, quantity: Quantity) -> tuple[float, ...]:
    """The quantity's printed values that are right to `digits` significant digits, or else the closest one."""
    errors = {printed: abs(printed - quantity.value) for printed in quantity.printed}
    allowed = max(0.5 * 10.0 ** (magnitude(quantity.value) + 1 - digits), min(errors.values()))
    return tuple(printed for printed, error in errors.items() if error <= allowed)
