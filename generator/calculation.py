"""From a declared calculation to its key: the precision, the accepted range, and mistakes that stay outside it."""

import math
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from slopewise.core.arithmetic import calculate, inputs_of
from slopewise.core.errors import SlopewiseError
from slopewise.core.judge import TOO_FEW_DIGITS, judge, within
from slopewise.core.keys import Mistake, NumberKey, Quantity
from slopewise.core.reading import Reading
from slopewise.core.rounding import decimals_in, default_decimals, magnitude, rounded
from slopewise.core.routes import Routes
from slopewise.generator.ask import Ask
from slopewise.generator.kinds import Number, RedrawError

LAZY_GUESS = "lazy-guess"
ROUGH_GUESS = "rough-guess"
MAX_EXTRA_DIGITS = 3
_LAZY_GUESSES = (0.0, 1.0, -1.0)
_WIDEST_RANGE = 0.1
"""As a share of the outcome's standard deviation for an answer in its units, and otherwise of the key."""
_WIDEST_PROPORTION = 0.05
_VAGUE = 0.5
_MOST_CARRIED = 12


def feedback_for(ask: Ask, cause: str, own: Mapping[str, str]) -> str:
    kind = ask.entry.kind
    try:
        return (
            own[cause]
            if cause in own
            else kind.causes[cause].format(y=ask.y, case=ask.words.case, cases=ask.words.cases)
        )
    except KeyError:
        raise SlopewiseError(
            f"The kind '{kind.name}' must declare feedback for '{cause}', with no slots but {{y}}, {{case}} "
            f"and {{cases}}."
        ) from None


class Calculation:
    def __init__(self, ask: Ask, number: Number) -> None:
        self.ask, self.number = ask, number
        model = ask.model
        # Software gives an estimate whole, but a difference may be worked from any of the estimates that it gives.
        has_all = number.is_difference and model.has_data
        self.formulas = (number.formula, *(f for f in number.also if has_all or all(map(model.has, inputs_of(f)))))
        self.quantities: dict[str, Quantity] = {}
        self._collect(self.formulas)
        self._check_answerable(number.formula)
        self.has_steps = any(f not in self.quantities or self.quantities[f].formula for f in self.formulas)
        self.mistakes = [
            (cause, formula)
            for cause, formulas in number.mistakes.items()
            for formula in ([formulas] if isinstance(formulas, str) else formulas)
        ]
        self._collect(formula for _, formula in self.mistakes)
        self.values = {name: quantity.value for name, quantity in self.quantities.items()}
        self.value = calculate(number.formula, self.values)
        if not all(math.isfinite(self.values[name]) for name in inputs_of(number.formula)) or not math.isfinite(
            self.value
        ):
            raise RedrawError("the answer is undefined (the log of zero, say)")
        # An exact fit leaves rounding noise where the answer is zero.
        self.is_noise = abs(self.value) < 1e-9 * ask.fit.outcome_sd and ask.fit.r2 > 1 - 1e-15
        self.misses_a_shortcut = False
        """Whether a textbook's shortcut lands too far off for the latest key to accept it."""

    def _collect(self, formulas: Iterable[str]) -> None:
        for formula in formulas:
            for name in inputs_of(formula):
                if name not in self.quantities:
                    quantity = self.quantities[name] = self.ask.model.quantity(name)
                    if quantity.formula:
                        self._collect([quantity.formula])

    def _check_answerable(self, formula: str) -> None:
        model = self.ask.model
        for name in () if model.has_data else inputs_of(formula):
            if route := self.quantities[name].formula:
                self._check_answerable(route)
            elif not model.has(name):
                raise SlopewiseError(
                    f"Students cannot answer '{self.ask.entry.id}': it needs {self.quantities[name].symbol}, which "
                    "nothing on their page gives. Add `data`, or a display that prints it, to `show`."
                )

    def key(self, extra_digits: int) -> NumberKey:
        """The key, with the mistakes that it cannot tell from the right answer listed as its `overlaps`."""
        key, routes = self._plain_key(extra_digits)
        clashes = self._passing_guesses(key)
        mistakes: list[Mistake] = []
        for cause, formula in self.mistakes:
            value = calculate(formula, self.values)
            # Two formulas for the same number are one mistake, and the likelier cause names it.
            if not math.isfinite(value) or any(math.isclose(value, other.value, rel_tol=1e-9) for other in mistakes):
                continue
            low, high = self._widened(key, value, self._honest(routes, (formula,), value))
            if (low <= key.high and key.low <= high and self._reaches(key, low, high)) or self._earns_credit(
                key, value
            ):
                clashes.append(cause)
                continue
            feedback = feedback_for(self.ask, cause, self.number.feedback)
            mistakes.append(Mistake(cause, formula, feedback, value, low, high, self.ask.spec.credit.get(cause, 0.0)))
        overlaps = tuple(dict.fromkeys(clashes))
        finite = {name: quantity for name, quantity in key.quantities.items() if math.isfinite(quantity.value)}
        return replace(key, quantities=finite, mistakes=tuple(mistakes), overlaps=overlaps)

    def _passing_guesses(self, key: NumberKey) -> list[str]:
        if not key.count and any(self._earns_credit(key, guess) for guess in _LAZY_GUESSES):
            return [LAZY_GUESS]
        # Coefficients printed to few digits can leave a difference of large terms hardly pinned down at all.
        is_vague = self.number.is_difference and not key.tolerance and key.high - key.low > _VAGUE * abs(key.value)
        return [ROUGH_GUESS] * is_vague

    @staticmethod
    def _reaches(key: NumberKey, low: float, high: float) -> bool:
        """With the instructor's tolerance the mistake's own margin says nothing about where its answers land."""
        return key.tolerance is None or within((low + high) / 2, key.low - key.margin, key.high + key.margin)

    @staticmethod
    def _earns_credit(key: NumberKey, value: float) -> bool:
        """Whether the value, typed to the stated precision with or without its last zeros, would get any marks."""
        is_percentage = key.proportion and abs(value) > 1
        if not is_percentage and abs(value - key.value) > 0.11 * abs(key.value) + key.high - key.low:
            return False
        typed = rounded(value, key.decimals)
        judgement = judge(key, [Reading(typed, decimals_in(repr(typed).removesuffix(".0")))])
        return judgement.verdict == "correct" or TOO_FEW_DIGITS in judgement.causes

    def _plain_key(self, extra_digits: int) -> tuple[NumberKey, Routes]:
        number, spec = self.number, self.ask.spec
        tolerance = None
        if spec.tolerance and not number.count:
            tolerance = max(spec.tolerance.absolute or 0, (spec.tolerance.relative or 0) * abs(self.value)) or None
        key = NumberKey(
            self.formulas, self.quantities, self.value, self.value, self.value, self._decimals(extra_digits, tolerance),
            proportion=number.proportion, count=number.count, tolerance=tolerance,
        )  # fmt: skip
        carry = 3 + extra_digits if extra_digits and self.has_steps else None
        widest = 2 * tolerance if tolerance is not None else self._widest(key)
        finest = None
        while True:
            quantities = self._carrying(carry)
            routes = Routes(quantities, carry)
            low, high = self._by_any_formula(routes)
            is_worked = self.has_steps or high > low
            if not is_worked or high - low + 2 * key.margin <= widest or (carry or 0) >= _MOST_CARRIED:
                break
            # What the page prints sets a floor that no number of digits gets under.
            finest = finest or self._by_any_formula(Routes(self._carrying(_MOST_CARRIED), _MOST_CARRIED))
            if high - low <= 1.2 * (finest[1] - finest[0]) + 0.2 * key.margin:
                break
            carry = (carry or 3) + 1
        is_strict = tolerance or (extra_digits and not carry)
        known = {} if is_strict else self.ask.model.shortcuts(number.formula, carry)
        outside = {way: value for way, value in known.items() if not low <= value <= high}
        shortcuts = {way: value for way, value in outside.items() if abs(value - self.value) <= widest / 2}
        self.misses_a_shortcut = len(shortcuts) < len(outside)
        shortcuts |= self._rounded_twice(key)
        if number.is_difference and len(self.formulas) == 1 and not tolerance:
            # The student picks the starting point, so each prediction may have been rounded either way.
            way = "two predictions at the precision asked, rounded"
            shortcuts |= {f"{way} one way": low - key.margin, f"{way} the other way": high + key.margin}
        low, high = self._widened(key, self.value, (min([low, *shortcuts.values()]), max([high, *shortcuts.values()])))
        return replace(key, quantities=quantities, low=low, high=high, carry=carry, shortcuts=shortcuts), routes

    def _rounded_twice(self, key: NumberKey) -> dict[str, float]:
        """R prints an R² of 0.22646 as 0.2265, which a student then rounds to 0.227."""
        printed = rounded(self.value, key.decimals + 1)
        is_from_software = self.ask.model.has_data and not (self.has_steps or key.is_read_off or key.count)
        if (
            is_from_software
            and not key.tolerance
            and rounded(printed, key.decimals) != rounded(self.value, key.decimals)
        ):
            return {"software that prints one digit more than is asked": printed}
        return {}

    def _widest(self, key: NumberKey) -> float:
        """Past this, a range would let in answers that are plainly wrong."""
        if key.proportion:
            return _WIDEST_PROPORTION
        by_key = max(_WIDEST_RANGE * abs(self.value), 20 * key.margin)
        if not self.number.in_outcome_units:
            return by_key
        by_outcome = _WIDEST_RANGE * self.ask.fit.outcome_sd
        return min(by_key, by_outcome) if self.number.is_difference else by_outcome

    def _carrying(self, carry: int | None) -> dict[str, Quantity]:
        """The quantities, with a worked table's totals as they come out when so many digits are kept."""
        if carry is None:
            return self.quantities
        return {
            name: replace(quantity, by_hand=self.ask.model.table_totals(name, carry)) if quantity.by_hand else quantity
            for name, quantity in self.quantities.items()
        }

    def _decimals(self, extra_digits: int, tolerance: float | None) -> int:
        number, model = self.number, self.ask.model
        if number.count:
            return 0
        if self.ask.spec.decimals is not None:
            return self.ask.spec.decimals
        decimals = default_decimals(0 if self.is_noise else self.value)
        if number.in_outcome_units:
            decimals = max(decimals, -magnitude(_WIDEST_RANGE * self.ask.fit.outcome_sd / 2))
        if tolerance:
            decimals = max(decimals, -magnitude(tolerance))
        decimals += extra_digits
        if number.formula in self.quantities and (printed := model.printed_text(number.formula)):
            decimals = min(decimals, max(0, decimals_in(printed)))
        return min(decimals, 200)

    def _by_any_formula(self, routes: Routes) -> tuple[float, float]:
        if not self.number.is_difference or len(self.formulas) == 1:
            return self._honest(routes, self.formulas, self.value)
        # Nobody works one prediction from printed coefficients and the other from exact ones.
        ends = [*self._honest(routes, self.formulas[:1], self.value)]
        for alike in routes.from_one_source():
            ends += self._honest(alike, self.formulas[1:], self.value)
        return min(ends), max(ends)

    @staticmethod
    def _honest(routes: Routes, formulas: Iterable[str], value: float) -> tuple[float, float]:
        low = high = value
        for formula in formulas:
            least, greatest = routes.span(formula)
            if math.isfinite(greatest - least):
                low, high = min(low, least), max(high, greatest)
        return low, high

    @staticmethod
    def _widened(key: NumberKey, value: float, honest: tuple[float, float]) -> tuple[float, float]:
        if key.tolerance is not None:
            return value - key.tolerance, value + key.tolerance
        return honest[0] - key.margin, honest[1] + key.margin
