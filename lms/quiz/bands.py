"""A number's marking as a list of ranges, for platforms that take the first range that holds the answer."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from msgspec import Struct
from msgspec.structs import replace

from slopewise.core.keys import Mistake, NumberKey
from slopewise.core.numbers.early_rounding import commonest_early_results, guesses
from slopewise.core.numbers.grammar import Reading
from slopewise.core.numbers.judge import ROUNDED_TOO_EARLY_CREDIT, early_feedback, right_or_named
from slopewise.core.rounding import magnitude

# Just past 1, from where the judge reads an answer to a proportion as a percentage.
_ABOVE_ONE = 1 + 1e-11


class Band(Struct, frozen=True, gc=False):
    low: float
    high: float
    credit: float
    feedback: str = ""

    @property
    def centre_and_margin(self) -> tuple[float, float]:
        """The margin has the judge's own slack, so that the limits stay inside after printing to 14 digits."""
        low, high = self.low, self.high
        return (low + high) / 2, (high - low) / 2 + 1e-13 * (abs(low) + abs(high))


def bands(key: NumberKey) -> list[Band]:
    """The key's ranges in the judge's order: accepted, rounded too far, named mistakes, then rounded too early."""
    right = [Band(low, high, 1.0) for low, high in key.ranges]
    right += [band for low, high in key.ranges for band in _rounded_too_far(key, low, high)]
    if key.is_below_bound and key.low > 0:
        right.append(Band(0, 0, 1.0))
    mistakes = _mistake_bands(key.mistakes)
    mistakes += [band for each in key.mistakes if each.credit for band in _rounded_too_far(key, each.low, each.high)]
    mistakes += _rounded_early(key)
    if not key.proportion:
        return right + mistakes
    capped = [replace(band, high=min(band.high, 1.0)) for band in right if band.low <= 1]
    return [*capped, *_as_percentages(right), *mistakes, *_as_percentages(mistakes)]


def _as_percentages(proportions: Sequence[Band]) -> list[Band]:
    return [
        replace(band, low=max(100 * band.low, _ABOVE_ONE), high=100 * band.high)
        for band in proportions
        if 100 * band.high > _ABOVE_ONE
    ]


def _rounded_too_far(key: NumberKey, low: float, high: float) -> Iterator[Band]:
    """The round numbers next to a range to which the judge gives some credit."""
    seen = set()
    for decimals in range(1 - magnitude(max(-low, high)), key.decimals):
        for value in (round(low, decimals), round(high, decimals)):
            if value not in seen and not low <= value <= high:
                seen.add(value)
                judgement = right_or_named(key, [Reading(value, max(decimals, 0))])
                if judgement and judgement.causes and judgement.credit:
                    yield Band(value, value, judgement.credit, judgement.feedback)


def _rounded_early(key: NumberKey) -> list[Band]:
    """Bands for the commonest results of early rounding only, since each result needs a band of its own."""
    if not key.carry:
        return []
    spans, margin = list(key.early), key.margin
    for value in sorted(commonest_early_results(key)):
        if not any(low <= value - margin and value + margin <= high for low, high in [*key.ranges, *spans]):
            spans.append((value - margin, value + margin))
    guessed = [Band(*guess, 0.0) for guess in guesses(key) if any(a <= guess[1] and guess[0] <= b for a, b in spans)]
    return guessed + [Band(low, high, ROUNDED_TOO_EARLY_CREDIT, early_feedback(key)) for low, high in spans]


def _mistake_bands(mistakes: Sequence[Mistake]) -> list[Band]:
    """The mistakes' bands. The judge names the nearest mistake, so overlapping ranges are cut halfway."""
    cuts = [(a.value + b.value) / 2 for a, b in combinations(mistakes, 2) if a.low <= b.high and b.low <= a.high]
    if not cuts:
        return [Band(each.low, each.high, each.credit, each.feedback) for each in mistakes]
    found: list[Band] = []
    for low, high in pairwise(sorted({*cuts, *(end for each in mistakes for end in (each.low, each.high))})):
        middle = (low + high) / 2
        if holding := [each for each in mistakes if each.low <= middle <= each.high]:
            nearest = min(holding, key=lambda each: abs(each.value - middle))
            if found and found[-1] == Band(found[-1].low, low, nearest.credit, nearest.feedback):
                low = found.pop().low
            found.append(Band(low, high, nearest.credit, nearest.feedback))
    # A count's mistake is a single value, which no piece between two cuts stands for.
    return [Band(each.low, each.high, each.credit, each.feedback) for each in mistakes if each.low == each.high] + found
