"""Credit for a step done rightly on the student's own earlier answer."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from slopewise.core.arithmetic import inputs_of
from slopewise.core.judge import TOO_FEW_DIGITS, TOO_FEW_DIGITS_CREDIT, as_asked, within
from slopewise.core.keys import Judgement, NumberKey, Quantity, verdict_for
from slopewise.core.reading import Reading
from slopewise.core.rounding import decimals_in
from slopewise.core.routes import Routes
from slopewise.grader.classmates import Classmates

FOLLOW_THROUGH = "follow-through"
_AFTER_UNNAMED_MISTAKE = 0.5
_MOST_LINKS = 6


def credit_after(earlier: Judgement) -> float:
    """The share earned by building rightly on this answer: all after a named mistake, half after any other."""
    if earlier.read_as is None or (earlier.verdict != "correct" and abs(earlier.read_as) in (0, 1)):
        return 0.0
    if FOLLOW_THROUGH in earlier.causes:
        return earlier.credit
    return 1.0 if earlier.causes or earlier.verdict == "correct" else _AFTER_UNNAMED_MISTAKE


def _reached(formulas: Sequence[str], key: NumberKey, stop_at: Sequence[str] = ()) -> Iterator[str]:
    for formula in formulas:
        for name in inputs_of(formula):
            yield name
            if name not in stop_at and key.quantities[name].formula:
                yield from _reached([key.quantities[name].formula], key, stop_at)


def _span(key: NumberKey, own_values: Mapping[str, float]) -> tuple[float, float]:
    quantities = dict(key.quantities)
    for name in _reached(key.formulas, key, list(own_values)):
        quantity = quantities[name]
        if name in own_values:
            quantities[name] = Quantity(own_values[name], asked_decimals=quantity.asked_decimals)
        elif quantity.formula and own_values.keys() & set(_reached([quantity.formula], key)):
            # A step that rests on the student's own value no longer has its true one.
            quantities[name] = Quantity(math.nan, formula=quantity.formula)
    routes = Routes(quantities, key.carry)
    affected = [formula for formula in key.formulas if own_values.keys() & set(_reached([formula], key))]
    ends = [end for formula in affected for end in routes.span(formula) if math.isfinite(end)]
    margin = key.tolerance or key.margin
    return (min(ends) - margin, max(ends) + margin) if ends else (math.nan, math.nan)


def _is_right_but_coarse(earlier: Judgement, carry: int) -> bool:
    """Whether it has fewer digits than the later question says to carry."""
    is_right = earlier.verdict == "correct" and not earlier.causes
    return is_right and float(f"{earlier.read_as:.{carry - 1}g}") == earlier.read_as


def follow(
    key: NumberKey, typed: Sequence[Reading], plain: Judgement, earlier: Mapping[str, Judgement]
) -> tuple[Judgement, dict[str, float]] | None:
    """The mark for an answer that follows from earlier ones, with those answers by question; else None."""
    # A right answer counts too: it may lie at the edge of its range.
    counts_right = not plain.causes and key.tolerance is None
    links = {
        name: judgement
        for name in dict.fromkeys(_reached(key.formulas, key))
        if (judgement := earlier.get(key.quantities[name].asked_in)) and credit_after(judgement)
        if judgement.verdict != "correct" or judgement.causes or counts_right
    }
    coarse = {name for name, link in links.items() if key.carry and _is_right_but_coarse(link, key.carry)}
    credits = {name: TOO_FEW_DIGITS_CREDIT if name in coarse else credit_after(link) for name, link in links.items()}
    names = list(links)[:_MOST_LINKS]
    chains = [chain for size in range(len(names), 0, -1) for chain in combinations(names, size)]
    for chain in sorted(chains, key=lambda chain: -min(credits[name] for name in chain)):
        values = {name: links[name].read_as or 0.0 for name in chain}
        low, high = _span(key, values)
        if reading := next((r for r in as_asked(key, typed) if within(r.value, low, high)), None):
            credit = min(credits[name] for name in chain)
            if credit < plain.credit:
                return None
            sources = {key.quantities[name].asked_in: value for name, value in values.items()}
            cause, feedback = FOLLOW_THROUGH, f"This follows correctly from your answer to {' and '.join(sources)}"
            if credit == 1:
                feedback += "."
            elif all(credits[name] == 1 for name in chain if name not in coarse):
                cause, feedback = TOO_FEW_DIGITS, f"{feedback}, but this step needs more digits of it. {key.precision}"
            else:
                feedback += ", which was wrong, so it earns part of the points."
            return Judgement(verdict_for(credit), credit, (cause,), feedback, reading.value), sources
    return None


def copied_from(
    classmates: Classmates, student: str, chain: Mapping[str, float], others: Mapping[str, float], is_explained: bool
) -> str | None:
    """The classmate whose keys this chain of answers is, if any.

    In a large class some variant's ranges will hold an honest chain by chance. So the match must extend to another of
    the sheet's wrong answers (`others`), or, unless a named mistake explains the chain, be three numbers long
    or exact to the digits typed.
    """
    # A copy may be rounded, but a whole number is taken as one to two decimals, or it would match half the class.
    halves = {name: 0.5001 * 10.0 ** -min(max(decimals_in(repr(value)), 2), 9) for name, value in chain.items()}
    keys = {name: classmates.accepting(name, value, halves[name]) for name, value in chain.items()}
    candidates = sorted(set.intersection(*map(set, keys.values())) - {student})
    matches = classmates.matches(others) if candidates else {}
    for candidate in candidates:
        is_exact = all(abs(value - keys[name][candidate]) <= halves[name] for name, value in chain.items())
        is_telling = (is_exact or len(chain) > 2) and not is_explained
        if is_telling or matches.get(candidate, 0) >= max(1, len(others) / 2):
            return candidate
    return None
