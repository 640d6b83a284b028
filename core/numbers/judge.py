"""Judges a number against its key. Marking, the fairness check and `verify` all use this module."""

from collections.abc import Sequence
from itertools import product

from slopewise.core.keys import Judgement, Mistake, NumberKey, verdict_for
from slopewise.core.numbers.early_rounding import early_results, guesses
from slopewise.core.numbers.grammar import Reading
from slopewise.core.numbers.small_p_values import judge_small_p
from slopewise.core.rounding import magnitude, rounded

TOO_FEW_DIGITS = "too-few-digits"
TOO_FEW_DIGITS_CREDIT = 0.5  # The method is right, but an instruction was ignored. Likewise for early rounding.
ROUNDED_TOO_EARLY = "rounded-too-early"
ROUNDED_TOO_EARLY_CREDIT = 0.5


def within(value: float, low: float, high: float) -> bool:
    """Whether the value is in the range, limits included, even where floating-point error has moved a limit."""
    slack = 1e-13 * (abs(low) + abs(high))
    return low - slack <= value <= high + slack


def as_asked(key: NumberKey, readings: Sequence[Reading]) -> Sequence[Reading]:
    """The readings, with percentages converted if the question asks for a proportion."""
    if not key.proportion:
        return readings
    converted = []
    for reading in readings:
        # "Error falls by 84%" states a proportion of 0.84.
        size, decimals = abs(reading.value) if reading.falls else reading.value, reading.decimals
        if reading.percent or size > 1:
            size, decimals = float(f"{size / 100:.15g}"), decimals + 2
        converted.append(reading._replace(value=size, decimals=decimals, percent=False, falls=False))
    return converted


def judge(key: NumberKey, typed: Sequence[Reading]) -> Judgement:
    readings = as_asked(key, typed)
    if judgement := right_or_named(key, typed) or _rounded_early(key, readings):
        return judgement
    reading = min(readings, key=lambda reading: abs(reading.value - key.value))
    feedback = (
        "This is not the right value, and it matches no common mistake. Check each step and the numbers you used"
        + (f", and keep at least {key.carry} significant digits." if key.carry else ", and round only at the end.")
    )
    return Judgement("wrong", feedback=feedback, read_as=reading.value)


def right_or_named(key: NumberKey, typed: Sequence[Reading]) -> Judgement | None:
    """The mark for the right value or a named mistake, which takes no search through early roundings."""
    readings = as_asked(key, typed)
    return judge_small_p(key, readings[0]) or right_value(key, readings) or _named_mistake(key, readings, typed)


def right_value(key: NumberKey, readings: Sequence[Reading]) -> Judgement | None:
    """The mark for a value in an accepted range, or for such a value rounded too far."""
    ranges = key.ranges
    for reading, (low, high) in product(readings, ranges):
        if within(reading.value, low, high):
            return Judgement("correct", 1.0, read_as=reading.value)
    for reading, (low, high) in product(readings, ranges):
        if _is_coarse_rounding(reading, key, low, high):
            feedback = f"Your value is right but rounded too far. {key.precision}"
            return Judgement("partial", TOO_FEW_DIGITS_CREDIT, (TOO_FEW_DIGITS,), feedback, reading.value)
    return None


def early_feedback(key: NumberKey) -> str:
    return (
        f"Your method is right, but you rounded too early. Keep at least {key.carry} significant digits in every "
        "step, and round only the final answer."
    )


def _named_mistake(key: NumberKey, readings: Sequence[Reading], typed: Sequence[Reading]) -> Judgement | None:
    # A mistake can put a proportion above 1, so the number as typed counts here too.
    candidates = [*readings, *(reading for reading in typed if not reading.percent)] if key.proportion else readings
    pairs = [(mistake, reading) for reading in candidates for mistake in key.mistakes]
    found = [pair for pair in pairs if within(pair[1].value, pair[0].low, pair[0].high)] or [
        pair for pair in pairs if _is_coarse_rounding(pair[1], key, pair[0].low, pair[0].high)
    ]
    if not found:
        return None
    mistake, reading = min(found, key=_distance)
    return Judgement(verdict_for(mistake.credit), mistake.credit, (mistake.cause,), mistake.feedback, reading.value)


def _rounded_early(key: NumberKey, readings: Sequence[Reading]) -> Judgement | None:
    for reading in readings:
        value, margin = reading.value, key.margin
        is_early = any(within(value, low, high) for low, high in key.early) or any(
            within(value, result - margin, result + margin) for result in early_results(key, value)
        )
        if is_early and not any(within(value, low, high) for low, high in guesses(key)):
            return Judgement("partial", ROUNDED_TOO_EARLY_CREDIT, (ROUNDED_TOO_EARLY,), early_feedback(key), value)
    return None


def _distance(pair: tuple[Mistake, Reading]) -> float:
    return abs(pair[0].value - pair[1].value)


def _is_coarse_rounding(reading: Reading, key: NumberKey, low: float, high: float) -> bool:
    """Whether the reading is a value in this range with too few decimals, but at least two significant digits."""
    if key.count or not reading.value or (key.is_ratio and reading.value == 1):
        return False
    decimals = reading.decimals
    if decimals <= 0:
        # The zeros of 1400 may only hold places.
        digits = f"{abs(reading.value):.0f}"
        decimals = len(digits.rstrip("0")) - len(digits)
    # A spreadsheet drops the last zero of 0.60, so one digit is held to the standard of two. So is 1 for 0.97.
    nearest = min(max(reading.value, low), high)
    decimals = max(decimals, 1 - magnitude(reading.value), 1 - magnitude(nearest))
    if decimals >= key.decimals:
        return False
    reach = 0.5 * 10.0**-decimals
    if key.tolerance is not None:
        return within(reading.value, (low + high) / 2 - reach, (low + high) / 2 + reach)
    least, greatest = low + key.margin, high - key.margin
    if within(reading.value, least - reach, greatest + reach):
        return True
    # A student may shorten the answer as it was asked for: 0.2149 becomes 0.215, and then 0.22.
    return reading.value in [rounded(rounded(end, key.decimals), decimals) for end in (least, greatest)]
