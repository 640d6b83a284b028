"""The verdict on one printed model."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain

import numpy as np

from slopewise.core.judge import TOO_FEW_DIGITS, TOO_FEW_DIGITS_CREDIT
from slopewise.core.keys import Judgement
from slopewise.core.model_key import ModelKey
from slopewise.grader.models.names import Names
from slopewise.grader.models.rescaling import Rescaling
from slopewise.grader.models.sample import Piece, label_of
from slopewise.grader.models.search import NEAR_MISSES, Attempt, Search
from slopewise.grader.models.structure import Fault, faults_of
from slopewise.grader.models.text import Printed, unmasked

Whose = Callable[[Callable[[ModelKey], bool]], list[str]]

# In a large class, coarse numbers would match someone by chance.
_NAMING_CHANCE = 1e-3
PLACEHOLDER = re.compile(r"(?i)(?:x|b|beta|β|slope)[_ ]?\d{0,3}")
_SAYS_NOTHING = re.compile(rf"{PLACEHOLDER.pattern}|(?:d|var|inter|interaction)[_ ]?\d?|[a-z]\d|\d+")
_PLAIN_FROM_NAMES = ("swapped-variables", "wrong-outcome", "category-as-number", "number-as-category")
_OTHER_DATA = (
    "This is the right model, but these are not its estimates on your data. Fit it again on your own file, with every "
    "row, and copy the numbers exactly."
)


def wrong(faults: Sequence[Fault], note: str = "") -> Judgement:
    return Judgement("wrong", 0.0, tuple(f.cause for f in faults), " ".join(f.feedback for f in faults), note=note)


def for_review(cause: str, note: str, feedback: str = "Your instructor will look at this answer.") -> Judgement:
    return Judgement("review", 0.0, (cause,), feedback, note=note)


def _first_agreeing(attempts: Iterable[Attempt]) -> Attempt | None:
    return next((each for each in attempts if each.comparison.agrees and each.comparison.is_telling), None)


class FittedModel:
    def __init__(self, printed: Printed, names: Names, key: ModelKey, coding: str = "") -> None:
        self.printed, self.key, self.sample = printed, key, names.sample
        self.search = Search(printed, names, coding)
        self.is_confirmed = False
        """Whether some fit to the student's data gave these numbers."""

    @property
    def has_strange_names(self) -> bool:
        return not all(map(PLACEHOLDER.fullmatch, self.search.unknown))

    def judge(self, whose: Whose | None) -> Judgement:
        if self.printed.typed and self.printed.outcome.lower() == "x" and "y" in self.search.unknown:
            return for_review("unclear-terms", "The equation predicts x from y, the reverse of the usual letters.")
        outcome, is_named = self.search.outcome()
        tried = []
        for attempt in self.search.as_named(outcome):
            if attempt.comparison.agrees:
                return self._verdict(attempt)
            tried.append(attempt)
        rescalings, may_be_rescaled = self._rescalings(tried), False
        for attempt, is_sure in chain.from_iterable(rescaling.found() for rescaling in rescalings):
            if is_sure:
                return self._verdict(attempt)
            may_be_rescaled = may_be_rescaled or not self._faults(attempt)
        if found := _first_agreeing(self.search.mistakes(outcome, is_named)):
            return self._verdict(found)
        if _first_agreeing(self.search.second_thoughts(outcome)):
            note = "The numbers are the right model's, but only if its variables are not what their names say."
            return for_review("unclear-terms", note)
        right = [attempt for attempt in tried[:NEAR_MISSES] if not self._faults(attempt)]
        if whose and (others := whose(self._test_for(right)) if right else []):
            note = f"These estimates match the data issued to {', '.join(others[:5])}."
            return wrong([Fault("other-data", _OTHER_DATA)], note)
        if self.printed.typed and any(each.comparison.may_be_cut_off for each in right):
            return for_review("miscopied", "Each estimate is within one unit of its last digit: cut off, not rounded?")
        if any(each.is_of_the_outcome for each in rescalings):
            return wrong([Fault("wrong-outcome", "This model predicts the outcome in other units than your data's.")])
        if may_be_rescaled or any(each.is_plausible and not self._faults(each.attempt) for each in rescalings):
            return for_review("unclear-terms", "Right if a predictor was centred or rescaled; otherwise miscopied.")
        return self._unmatched(outcome, tried, right)

    def _faults(self, attempt: Attempt) -> list[Fault]:
        return faults_of(attempt.outcome, attempt.products, self.sample, self.key.exact_form)

    def _verdict(self, attempt: Attempt) -> Judgement:
        self.is_confirmed = attempt.comparison.is_telling
        if faults := self._faults(attempt):
            return wrong(faults)
        if lost := int((attempt.rows != self.sample.rows).sum()):
            feedback = f"This model was fitted without {lost} of your rows. Keep each row that has its variables."
            return wrong([Fault("other-data", feedback)])
        from_table = all(row.cells for row in self.printed.rows)
        # SPSS prints a small estimate as .000, but its t value still tells.
        if attempt.comparison.has_enough_digits(from_table) or self.search.t_values_agree(attempt).all():
            return Judgement("correct", 1.0)
        feedback = "These estimates are rounded too far to identify the model. Give at least three significant digits."
        return Judgement("partial", TOO_FEW_DIGITS_CREDIT, (TOO_FEW_DIGITS,), feedback)

    def _rescalings(self, tried: Sequence[Attempt]) -> list[Rescaling]:
        """Readings that differ only in how a number was centred or rescaled share one."""
        distinct: dict[Hashable, Attempt] = {}
        for attempt in tried:
            figures = np.sort(attempt.comparison.printed.values).tobytes()
            distinct.setdefault((*map(label_of, attempt.products), attempt.rows.tobytes(), figures), attempt)
        return [Rescaling(self.search, attempt) for attempt in list(distinct.values())[:NEAR_MISSES]]

    def _unmatched(self, outcome: Piece, tried: Sequence[Attempt], right: Sequence[Attempt]) -> Judgement:
        """No fit to the student's data gives these numbers."""
        unclear = [
            unmasked(factor)[:40]
            for factor, meaning in self.search.meanings.items()
            if meaning.certainty in ("unknown", "possible") and not _SAYS_NOTHING.fullmatch(factor)
        ]
        if unclear:
            return for_review("unclear-terms", f"No column of the data could be found for: {', '.join(unclear[:5])}.")
        if not tried:
            if outcome is not self.sample.outcome:
                return wrong(faults_of(outcome, [], self.sample, False))
            return for_review("unclear-terms", "The terms are not named, and no likely model gives these numbers.")
        if not right:
            faults = self._faults(tried[0])
            is_sure = all(meaning.certainty == "sure" for meaning in self.search.meanings.values())
            if (is_sure and self.printed.typed) or faults[0].cause in _PLAIN_FROM_NAMES:
                return wrong(faults)
            # Software's numbers fit the terms that it lists, so part of this output may be missing or misread.
            return for_review("unclear-terms", f"{faults[0].feedback} But its numbers are not that model's either.")
        closest = max(right, key=lambda attempt: int(attempt.comparison.agreeing.sum()))
        comparison = closest.comparison
        is_made = any(
            meaning.certainty != "sure" and len(meaning.products) > 1 for meaning in self.search.meanings.values()
        )
        is_unnamed = bool(self.search.unknown) and not self.printed.typed
        if (is_made and comparison.is_telling) or (
            is_unnamed and any(each.comparison.shares_an_estimate for each in right)
        ):
            return for_review("unclear-terms", "Some estimates are right; the rest depend on how a variable was made.")
        # A copying slip leaves the standard errors as they were.
        is_another_fit = self.search.has_t_values and not self.search.errors_agree(closest)
        if is_another_fit or not comparison.is_telling or 2 * comparison.agreeing.sum() < len(comparison.gaps):
            return wrong([Fault("other-data", _OTHER_DATA)])
        terms = [closest.products[comparison.span.kept[index]] for index in np.flatnonzero(~comparison.agreeing)]
        listed = ", ".join(":".join(piece.label for piece in term) or "the intercept" for term in terms[:5])
        return wrong([Fault("miscopied", f"This is the right model, but check the estimate for {listed}.")])

    def _test_for(self, attempts: Sequence[Attempt]) -> Callable[[ModelKey], bool]:
        """A test of whether another student's estimates, put in this parametrisation, are the ones printed."""
        names = self.sample.design.names
        tests = []
        for attempt in attempts:
            span, printed = attempt.comparison.span, attempt.comparison.printed
            weights = span.express(self.sample.matrix(self.sample.products)[attempt.rows])
            # Centring on a mean moves the estimates of lower terms by an amount that only that sample knows.
            moved = {
                frozenset(column) - {piece} for column in attempt.products for piece in column if piece.from_sample
            }
            compared = [frozenset(attempt.products[index]) not in moved for index in span.kept]
            margins = 0.55 * printed.units + 1e-9 * np.abs(printed.values)
            if attempt.comparison.chances[compared].prod() <= _NAMING_CHANCE:
                tests.append((weights[compared], printed.values[compared], margins[compared]))

        def test(other: ModelKey) -> bool:
            if other.formula != self.key.formula or tuple(other.estimates) != names:
                return False
            estimates = np.array(list(other.estimates.values()))
            arrange = np.sort if self.search.unknown else np.asarray
            return any(
                (
                    np.abs(arrange(weights @ estimates) - arrange(values))
                    <= margins[np.argsort(values) if self.search.unknown else ...]
                ).all()
                for weights, values, margins in tests
            )

        return test
