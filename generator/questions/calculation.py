"""From a declared calculation to its key: the precision to ask for, and the accepted range."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.formula.arithmetic import calculate, inputs_of
from slopewise.core.keys import MOST_OFF, Alternative, NumberKey, Quantity
from slopewise.core.numbers.honest_routes import Routes
from slopewise.core.numbers.judge import within
from slopewise.core.rounding import Span, decimals_in, default_decimals, magnitude, rounded
from slopewise.generator.ask import Ask
from slopewise.generator.questions.honest_work import HonestResults, HonestWork, honest_span, with_margin
from slopewise.generator.questions.mistake_ranges import MistakeRanges, mistaken_formulas
from slopewise.generator.questions.other_methods import with_other_methods
from slopewise.generator.registry.kinds import Number, RedrawError

MOST_CARRIED = 12  # The most significant digits that a student is told to keep; calculators hold about this many.
_MOST_OFF_A_PROPORTION = 0.025  # Near 1, the usual share of the key would accept 0.86 for 0.90.
_BOUNDED_DECIMALS = 4
"""The decimals asked for when a p-value is so small that "< 0.001" may stand for it."""


class Digits(NamedTuple):
    """The digits that a question asks of every student in the class."""

    extra: int = 0
    """Decimal places beyond the default, which tell a mistake from the key."""
    carry: int | None = None
    """The significant digits to keep in the working."""


class _Trial(NamedTuple):
    """What follows from asking for some digits."""

    decimals: int
    limits: Span
    """The furthest that the accepted range may reach before it lets in plainly wrong answers."""
    is_narrow: bool


class UndefinedAnswerError(RedrawError):
    """The formula has no value for this draw, which a larger sample is unlikely to cure."""


class Calculation:
    def __init__(self, ask: Ask, number: Number) -> None:
        number = with_other_methods(ask, number)
        self.ask, self.number = ask, number
        model = ask.model
        # Software gives an estimate whole, but a difference may be worked from any of the estimates that it gives.
        has_all = number.is_difference and model.has_data
        self.quantities: dict[str, Quantity] = {}
        self._collect([number.formula])
        others = [
            formula
            for formula in number.also
            if has_all or all(name in self.quantities or model.can_get(name) for name in inputs_of(formula))
        ]
        self.formulas = (number.formula, *others)
        self._collect(self.formulas)
        self._check_answerable(number.formula)
        self.has_steps = any(f not in self.quantities or self.quantities[f].formula for f in self.formulas)
        self._collect(number.alternatives.values())
        mistaken = mistaken_formulas(number)
        self._collect([formula for _, formula in mistaken])
        self.values = {name: quantity.value for name, quantity in self.quantities.items()}
        self.value = calculate(number.formula, self.values)
        if not all(map(math.isfinite, [self.value, *map(self.values.__getitem__, inputs_of(number.formula))])):
            raise UndefinedAnswerError("the answer is undefined (the log of zero, say)")
        # An exact fit leaves rounding noise where the answer is zero.
        is_exact = isinstance(ask.fit, OlsFit) and ask.fit.r2 > 1 - 1e-15
        self.is_noise = is_exact and abs(self.value) < 1e-9 * ask.fit.outcome_sd
        self.is_worked = self.has_steps or bool(self.quantities[number.formula].by_hand)
        """Whether the student has any working, in which digits could be carried."""
        own = None if number.count else ask.spec.tolerance
        self.tolerance = own.around(self.value) if own else number.tolerance
        self._honest_work = HonestWork(model, number, self.formulas, self.quantities, self.value)
        self._mistakes = MistakeRanges(ask, number, mistaken, self.values)
        self._printed_answer = model.printed_text(number.formula) if number.formula in self.quantities else None
        self._trials: dict[Digits, _Trial] = {}
        self._honest_by_carry: dict[int | None, HonestResults] = {}
        self._keys: dict[Digits, NumberKey] = {}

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

    def is_narrow(self, digits: Digits) -> bool:
        """Whether every honest route, also when rounded as asked, lands near enough to the key for full credit."""
        return self._trial(digits).is_narrow

    def _trial(self, digits: Digits) -> _Trial:
        if digits not in self._trials:
            decimals = self._decimals(digits.extra)
            limits = self._limits(decimals)
            low, high = self._honest_with(digits.carry).span
            # An answer with one digit more than is asked may be rounded outwards.
            slack = 0.05 * 10.0**-decimals
            ends = min(low - slack, rounded(low, decimals)), max(high + slack, rounded(high, decimals))
            is_narrow = self.number.count or (within(ends[0], *limits) and within(ends[1], *limits))
            self._trials[digits] = _Trial(decimals, limits, is_narrow)
        return self._trials[digits]

    def key(self, digits: Digits) -> NumberKey:
        """The key for these digits. Mistakes that cannot be told from the right answer are its `overlaps`."""
        if digits not in self._keys:
            self._keys[digits] = self._mistakes.added_to(
                self._plain_key(digits), self._honest_with(digits.carry).routes
            )
        return self._keys[digits]

    def other_results(self, carry: int | None) -> tuple[float, ...]:
        """The least and greatest honest results, if there are several methods. Later questions may use any."""
        honest = self._honest_with(carry)
        return honest.span if len(self.formulas) > 1 or honest.shortcuts else ()

    def _plain_key(self, digits: Digits) -> NumberKey:
        number, honest, trial = self.number, self._honest_with(digits.carry), self._trial(digits)
        key = NumberKey(
            self.formulas, honest.quantities, self.value, self.value, self.value, trial.decimals,
            digits.carry, number.proportion, number.count, self.tolerance, below=number.below, is_ratio=number.is_ratio,
            is_estimate=number.tolerance is not None and not self.ask.spec.tolerance,
            stated_tolerance=None if self.ask.spec.tolerance else number.stated_tolerance,
        )  # fmt: skip
        low, high = honest.span
        last_roundings = self._rounded_twice(key)
        if number.is_difference and len(self.formulas) == 1 and not self.tolerance:
            # The student picks the starting point, so each prediction may have been rounded either way.
            way = "two predictions at the precision asked, rounded"
            last_roundings |= {f"{way} one way": low - key.margin, f"{way} the other way": high + key.margin}
        ends = (low, high, *last_roundings.values())
        low, high = with_margin(key, self.value, (min(ends), max(ends)))
        if trial.is_narrow:
            low, high = max(low, trial.limits[0]), min(high, trial.limits[1])
        low = max(low, 0.0) if number.below else low
        shortcuts = honest.shortcuts | {
            way: value for way, value in last_roundings.items() if within(rounded(value, key.decimals), low, high)
        }
        others = tuple(self._alternatives(key, honest.routes))
        early = self._early(key, trial.limits)
        return replace(key, low=low, high=high, shortcuts=shortcuts, early=early, alternatives=others)

    def _alternatives(self, key: NumberKey, routes: Routes) -> Iterator[Alternative]:
        for way, formula in self.number.alternatives.items():
            value = calculate(formula, self.values)
            if math.isfinite(value):
                yield Alternative(way, formula, value, *with_margin(key, value, honest_span(routes, [formula], value)))

    def _limits(self, decimals: int) -> Span:
        number = self.number
        reach = MOST_OFF * abs(self.value)
        if not self._printed_answer:
            if number.proportion:
                reach = min(reach, _MOST_OFF_A_PROPORTION)
            if number.in_outcome_units:
                reach = min(reach, MOST_OFF * self.ask.fit.outcome_sd)
        reach = self.tolerance or reach + 0.5 * 10.0**-decimals
        return self.value - reach, self.value + reach

    def _honest_with(self, carry: int | None) -> HonestResults:
        if carry not in self._honest_by_carry:
            self._honest_by_carry[carry] = self._honest_work.results(carry, with_shortcuts=not self.tolerance)
        return self._honest_by_carry[carry]

    def _early(self, key: NumberKey, limits: Span) -> tuple[Span, ...]:
        """The spans of answers rounded too early: one wide span near the key, and single shortcuts further off."""
        if not key.carry:
            return ()
        sooner, margin = self._honest_with(None), key.margin
        low = max(sooner.span[0] - margin, 2 * limits[0] - self.value)
        high = min(sooner.span[1] + margin, 2 * limits[1] - self.value)
        far = [value for value in sooner.shortcuts.values() if not low + margin <= value <= high - margin]
        return ((low, high), *[(value - margin, value + margin) for value in far])

    def _rounded_twice(self, key: NumberKey) -> dict[str, float]:
        """Software's own rounding, where it changes the answer: R prints 0.22646 as 0.2265, giving 0.227."""
        estimate = self.quantities.get(self.number.formula)
        is_estimate = estimate and not (estimate.formula or key.is_read_off or key.count)
        if not (self.ask.model.has_data and is_estimate) or key.tolerance:
            return {}
        printed = rounded(self.value, key.decimals + 1)
        rounds_otherwise = rounded(printed, key.decimals) != rounded(self.value, key.decimals)
        return {"software that prints one digit more than is asked": printed} if rounds_otherwise else {}

    def _decimals(self, extra_digits: int) -> int:
        number = self.number
        if number.count:
            return 0
        if self.ask.spec.decimals is not None:
            return self.ask.spec.decimals
        if number.below and self.value < number.below:
            return _BOUNDED_DECIMALS
        decimals = default_decimals(0 if self.is_noise else self.value)
        if number.is_ratio:
            decimals = max(decimals, default_decimals(self.value - 1) - 1)
        if number.in_outcome_units:
            decimals = max(decimals, -magnitude(MOST_OFF * self.ask.fit.outcome_sd))
        if self.tolerance:
            decimals = max(decimals, -magnitude(self.tolerance))
        decimals = min(decimals + extra_digits, 200)
        if printed := self._printed_answer:
            # R drops the zeros of 1.000, so its "1" holds every digit that rounds to the same number.
            while decimals > max(0, decimals_in(printed)) and rounded(self.value, decimals) != float(printed):
                decimals -= 1
        return decimals
