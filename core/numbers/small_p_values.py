"""A p-value may be answered with a bound such as "< 0.001", which is how papers and software report a small one."""

from collections.abc import Iterable

from slopewise.core.keys import Judgement, NumberKey, verdict_for
from slopewise.core.numbers.grammar import Reading

_SMALLEST_PRINTED_BY_R = 2.3e-16
"""R prints "<2e-16" for anything under 2.22e-16."""
_FLOORS_OF_R = (2e-16, 2.2e-16)
"""That bound, as a student copies it without its sign."""
_MOVED_BY_ROUNDING = 0.25
"""Far out in a tail, rounding t moves p by up to this share. Taking the wrong number of tails moves it by half."""


def is_below_bound(p: float, reading: Reading, key: NumberKey) -> bool:
    """Whether the answer is a true bound on `p`. Where only a number can be typed, 0 stands for the key's own bound."""
    if key.below is None:
        return False
    if reading.is_upper_bound:
        return reading.value <= key.below and p < max(reading.value, _SMALLEST_PRINTED_BY_R)
    return reading.value == 0 and p < key.below


def is_near_any(p: float, right: Iterable[float], slack: float = 0.0) -> bool:
    """Whether rounding t could turn one of the right p-values into this one."""
    return any(abs(p - each) <= _MOVED_BY_ROUNDING * each + slack for each in right)


def judge_small_p(key: NumberKey, reading: Reading) -> Judgement | None:
    """The mark for a bound, or for digits that show a mistake although they lie past the precision asked."""
    if key.below is None:
        return None
    by_other_programs = [each.value for each in key.alternatives]
    if is_below_bound(min(key.value, max(key.low + key.margin, key.value * 0.95), *by_other_programs), reading, key):
        return Judgement("correct", 1.0, read_as=reading.value)
    if reading.is_upper_bound and reading.value > key.below:
        feedback = f"Give the p-value itself. A bound can stand for it only at {key.below:g} or less."
        return Judgement("unreadable", feedback=feedback)
    if reading.is_upper_bound:
        return Judgement("wrong", feedback="The p-value is not that small. Find its value.", read_as=reading.value)
    if reading.value in _FLOORS_OF_R and key.value < _SMALLEST_PRINTED_BY_R:
        return None
    last_digit = 10.0**-reading.decimals
    if key.is_below_bound and not is_near_any(reading.value, (key.value, *by_other_programs), last_digit / 2):
        for mistake in key.mistakes:
            if mistake.value < key.below and abs(reading.value - mistake.value) <= _MOVED_BY_ROUNDING * mistake.value:
                credit = mistake.credit
                return Judgement(verdict_for(credit), credit, (mistake.cause,), mistake.feedback, reading.value)
    return None
