"""The range of answers that names each known mistake, and the mistakes that overlap the accepted range."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula.arithmetic import calculate
from slopewise.core.keys import Mistake, NumberKey
from slopewise.core.numbers.early_rounding import LAZY_GUESSES
from slopewise.core.numbers.grammar import Reading
from slopewise.core.numbers.honest_routes import Routes
from slopewise.core.numbers.judge import as_asked, right_value, within
from slopewise.core.numbers.small_p_values import is_near_any, judge_small_p
from slopewise.core.rounding import decimals_in, rounded
from slopewise.generator.ask import Ask
from slopewise.generator.questions.honest_work import honest_span, with_margin
from slopewise.generator.registry.kinds import Number

LAZY_GUESS = "lazy-guess"
_NEAR_A_MISTAKE = 0.0125
"""A mistaken student rounds by routes that no kind lists, so an answer within this share of a mistake is named too."""


def feedback_for(ask: Ask, cause: str, own: Mapping[str, str]) -> str:
    if cause in own:
        return own[cause]
    kind = ask.entry.kind
    try:
        return kind.causes[cause].format(y=ask.y, case=ask.words.case, cases=ask.words.cases)
    except KeyError:
        raise SlopewiseError(
            f"The kind '{kind.name}' must declare feedback for '{cause}', with no slots but {{y}}, {{case}} "
            f"and {{cases}}."
        ) from None


def mistaken_formulas(number: Number) -> list[tuple[str, str]]:
    """Each mistaken formula with its cause."""
    return [
        (cause, formula)
        for cause, formulas in number.mistakes.items()
        for formula in ([formulas] if isinstance(formulas, str) else formulas)
    ]


class MistakeRanges:
    def __init__(self, ask: Ask, number: Number, mistaken: list[tuple[str, str]], values: Mapping[str, float]) -> None:
        """`mistaken` is each mistaken formula with its cause."""
        self._ask, self._number = ask, number
        self._distinct = _distinct_mistakes(mistaken, values)

    def added_to(self, key: NumberKey, routes: Routes) -> NumberKey:
        accepted = _Accepted(key)
        clashes = [LAZY_GUESS] if accepted.lets_in_a_guess() else []
        mistakes: list[Mistake] = []
        last_digit, credits = 2 * key.margin, self._ask.spec.credit
        for cause, value, formulas in self._distinct:
            low, high = with_margin(key, value, honest_span(routes, formulas, value))
            if accepted.overlaps(value, low, high):
                clashes += [] if cause in self._number.may_overlap else [cause]
                continue
            if key.tolerance is None and not key.count:
                reach = min(_NEAR_A_MISTAKE * abs(value), abs(value - key.value) / 4)
                low, high = min(low, value - reach), max(high, value + reach)
            credit = credits.get(cause, 0.0)
            # Two mistakes that a student would type alike are one, and the likelier cause names it.
            # A p-value under the bound is typed with its leading digits, however small it is.
            alike = 0.01 * value if value < accepted.shared_bound else last_digit
            twins = [at for at, each in enumerate(mistakes) if -alike < each.value - value < alike]
            if twins and (twin := mistakes[twins[0]]).credit == credit:
                mistakes[twins[0]] = replace(twin, low=min(twin.low, low), high=max(twin.high, high))
                continue
            feedback = feedback_for(self._ask, cause, self._number.feedback)
            mistakes.append(Mistake(cause, formulas[0], feedback, value, low, high, credit))
        kept = [each for each in mistakes if each.value >= accepted.shared_bound or not _is_lost_under_bound(key, each)]
        finite = {name: quantity for name, quantity in key.quantities.items() if math.isfinite(quantity.value)}
        return replace(key, quantities=finite, mistakes=tuple(kept), overlaps=tuple(dict.fromkeys(clashes)))


def _distinct_mistakes(
    mistaken: list[tuple[str, str]], values: Mapping[str, float]
) -> list[tuple[str, float, list[str]]]:
    """Each cause with a value and its formulas. Formulas for one number are one mistake, named by the first."""
    found: list[tuple[str, float, list[str]]] = []
    for cause, formula in mistaken:
        value = calculate(formula, values)
        for first_cause, first_value, formulas in found:
            if math.isclose(value, first_value):
                if first_cause == cause:
                    formulas.append(formula)
                break
        else:
            if math.isfinite(value):
                found.append((cause, value, [formula]))
    return found


def _is_lost_under_bound(key: NumberKey, mistake: Mistake) -> bool:
    """Whether a tiny p-value is so like a right one that its digits cannot name the mistake. One bound holds both."""
    typed = f"{mistake.value:.3g}"
    judgement = judge_small_p(replace(key, mistakes=(mistake,)), Reading(float(typed), decimals_in(typed)))
    return not (judgement and judgement.causes) and any(within(mistake.value, *span) for span in key.ranges)


class _Accepted:
    """The answers that earn marks under one key."""

    def __init__(self, key: NumberKey) -> None:
        self._key, self._ranges = key, key.ranges
        self._coarsest_rounding = 0.11 * abs(key.value) + key.high - key.low
        """An answer further than this from the key is no rounding of it, even to two significant digits."""
        self.shared_bound = key.below if key.below is not None and key.is_below_bound else -math.inf
        """A value under this is a p-value for which "< 0.001" may stand, as it may for the key."""

    def lets_in_a_guess(self) -> bool:
        return not (self._key.count or self._key.is_below_bound) and any(map(self._earns_credit, LAZY_GUESSES))

    def overlaps(self, value: float, low: float, high: float) -> bool:
        """Whether a mistake with this value and this range cannot be told from a right answer."""
        key = self._key
        if value < self.shared_bound:
            # The bound is true of both, and the judge tells them apart wherever their digits are typed.
            return is_near_any(value, [each.value for each in key.alternatives])
        if key.below and value < key.below and any(each.value < key.below for each in key.alternatives):
            # Another program's p-value is under the bound, so the bound earns marks, and the mistake is under it too.
            return True
        for least, greatest in self._ranges:
            # Under a tolerance, touching ranges are not enough: the mistake's value must be accepted.
            touches = least <= high and low <= greatest
            if touches and (
                key.tolerance is None or within((low + high) / 2, least - key.margin, greatest + key.margin)
            ):
                return True
        return self._earns_credit(value)

    def _earns_credit(self, value: float) -> bool:
        """Whether the value, typed to the stated precision with or without its last zeros, would get any marks."""
        key = self._key
        is_percentage = key.proportion and abs(value) > 1
        if abs(value - key.value) > self._coarsest_rounding and not (is_percentage or key.alternatives):
            return False
        typed = rounded(value, key.decimals)
        reading = Reading(typed, decimals_in(repr(typed).removesuffix(".0")))
        return right_value(key, as_asked(key, [reading])) is not None
