"""Marks one exercise's answers again, on the wrong models that the student fitted."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.estimators import estimator_for
from slopewise.core.keys import AnswerForm, ChoiceKey, Judgement, NumberKey, verdict_for
from slopewise.core.keys.model_key import ModelKey
from slopewise.core.keys.sentence_key import ClaimKey
from slopewise.core.numbers.judge import ROUNDED_TOO_EARLY, TOO_FEW_DIGITS
from slopewise.core.release.records import Question, Variant
from slopewise.core.tables.data import Data
from slopewise.grader.copying.classmates import Classmates
from slopewise.grader.follow_through import FOLLOW_THROUGH, copied_from
from slopewise.grader.own_fit.calculations import Reworking, needs_more_than_coefficients
from slopewise.grader.own_fit.candidates import CAUSES
from slopewise.grader.own_fit.choices import follows_from
from slopewise.grader.own_fit.numbers import Match, match
from slopewise.grader.own_fit.possible_fits import PossibleFits, possible_fits
from slopewise.grader.own_fit.refit import Refit, UnworkableError
from slopewise.grader.own_fit.search import LEAST_EVIDENCE, Explained, Finding, best_explanation
from slopewise.grader.own_fit.sentences import best_reading, misstates_figure
from slopewise.grader.short_answers.numbers import read_answer

_OF_THE_OTHER_EVENT = ("wrong-sign", "inverted-ratio", "other-event")
"""What the keys call the answers of a student who has modelled the other outcome."""
_SAME_MISTAKE = {"omitted-controls": "omitted-term", "wrong-model": ""}
"""What a key's cause says of the model behind the answer. Another of the exercise's models may differ in any way."""
_ONLY_THE_RIGHT_MODEL = (
    "This is not the right value. Your model is not the one asked for, and this question can be marked only against "
    "the right model. Correct the model, and then work this answer again."
)


class Class(NamedTuple):
    """What is known of the other variants, so that nothing follows from a classmate's work."""

    classmates: Classmates
    model_keys: Callable[[str], Sequence[tuple[str, ModelKey]]]


class OwnFits:
    """Call `find`, then `rework` on `questions`. A model is known by its position in the variant."""

    def __init__(
        self, student: str, variant: Variant, data: Callable[[str], Data], answers: Mapping[str, str], others: Class
    ) -> None:
        self._student, self._variant, self._data, self._answers, self._others = student, variant, data, answers, others
        self._refits: dict[int, Refit] = {}
        self._reasons: dict[int, str] = {}
        """What to say of an answer that follows from each model."""
        self._charged: set[str] = set()

    @cached_property
    def _file(self) -> Data:
        return self._data(self._variant.data)

    @cached_property
    def _fits(self) -> PossibleFits:
        return possible_fits(self._variant, self._file)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return next((key.labels for key in self._variant.keys_of(ModelKey).values()), {})

    def find(self, marks: Mapping[str, Judgement]) -> dict[str, Judgement]:
        """Settles which wrong models were fitted, from the marks of numbers and models.

        Returns a new judgement for each answer that is charged for a model that was not handed in.
        """
        questions = self._variant.questions
        charged: dict[str, Judgement] = {}
        for position in sorted({question.own_fit for question in questions if question.own_fit is not None}):
            about = [question for question in questions if question.own_fit == position]
            handed_in = [each for each in about if isinstance(each.key, ModelKey) and marks[each.id].own_model]
            # A fitted model says more about the later answers than a formula does.
            if stated := sorted(handed_in, key=lambda each: each.key.form is AnswerForm.FORMULA)[:1]:
                self._take_handed_in(position, stated[0], marks[stated[0].id])
            elif finding := self._search(position, about, marks):
                charged |= self._take_found(position, finding, about, marks)
        self._charged = set(charged)
        return charged

    def _take_handed_in(self, position: int, question: Question, mark: Judgement) -> None:
        refit = self._fits.refit(position, mark.own_model) if mark.own_model else None
        if refit and not self._is_a_classmates(question, refit):
            self._refits[position] = refit
            self._reasons[position] = (
                f"This is right for the model that you gave in {question.id}. That is not the model asked for, but "
                "the mistake is not charged again here."
            )

    def _is_a_classmates(self, question: Question, refit: Refit) -> bool:
        """Where a class shares its rows and varies the predictor, one student's wrong model is another's key."""
        own = refit.own
        if set(own.formula.columns) <= set(refit.right.formula.columns):
            return False
        theirs = (key.estimates for _, key in self._others.model_keys(question.id))
        with suppress(SlopewiseError):
            return any(
                estimates.keys() == set(own.design.names)
                and all(map(math.isclose, map(estimates.__getitem__, own.design.names), own.estimates))
                for estimates in theirs
            )
        return False

    def _search(self, position: int, about: Sequence[Question], marks: Mapping[str, Judgement]) -> Finding | None:
        keys = self._variant.keys_of(NumberKey)
        numbers = [each for each in about if each.id in keys and is_wrong_number(marks[each.id])]
        sentences = [
            each
            for each in about
            if numbers and isinstance(each.key, ClaimKey) and misstates_figure(each.key, self._answers.get(each.id, ""))
        ]
        # An answer that its key explains already can come from a wrong model only if that model is the mistake.
        explained_as = Counter(_explained_as(keys[each.id], marks[each.id]) for each in numbers)
        if self._variant.models[position].method.family == "logistic":
            explained_as["reversed-event"] = sum(explained_as.pop(cause, 0) for cause in _OF_THE_OTHER_EVENT)
        unexplained = explained_as.pop("", 0) + len(sentences)
        causes = {cause for cause, count in explained_as.items() if unexplained + count >= LEAST_EVIDENCE}
        if unexplained < LEAST_EVIDENCE and causes.isdisjoint(CAUSES):
            return None
        estimator = estimator_for(self._variant.models[position].method)
        numbers.sort(key=lambda each: needs_more_than_coefficients(keys[each.id], estimator))
        models = self._fits.candidates(position, causes if unexplained < LEAST_EVIDENCE else CAUSES)
        finding = best_explanation(models, numbers, sentences, partial(self._explain, position, marks))
        return None if finding is None or self._is_copied(finding, marks) else finding

    def _explain(
        self, position: int, marks: Mapping[str, Judgement], question: Question, refit: Refit
    ) -> Explained | None:
        key, text = question.key, self._answers[question.id]
        if isinstance(key, ClaimKey):
            reading = best_reading(key, text, refit, self._labels)
            return reading and Explained(reading.value, is_telling=True)
        found = isinstance(key, NumberKey) and self._match(question, key, self._refits | {position: refit})
        # The right value with too few digits is also close to the values of many a wrong model.
        is_rounded = not {TOO_FEW_DIGITS, ROUNDED_TOO_EARLY}.isdisjoint(marks[question.id].causes)
        return Explained(found.value, found.is_telling and not is_rounded) if found else None

    def _match(self, question: Question, key: NumberKey, refits: Mapping[int, Refit]) -> Match | None:
        reworking = Reworking(question, key.quantities, refits, self._file)
        if key.is_estimate or not reworking.of(key.formulas[0]):
            raise UnworkableError("The question has no answer under this model.")
        typed = read_answer(question, key, self._answers[question.id])
        reworked = filter(None, map(reworking.of, key.every_formula))
        matches = filter(None, (match(key, each, typed) for each in reworked if each.has_changed))
        return max(matches, key=lambda each: (each.judgement.credit, each.is_telling), default=None)

    def _is_copied(self, finding: Finding, marks: Mapping[str, Judgement]) -> bool:
        wrong = {name: mark.read_as or 0.0 for name, mark in marks.items() if is_wrong_number(mark)}
        chain = {name: wrong.pop(name) for name in finding.answers if name in wrong}
        # In a large class a single number equals somebody's key by chance.
        return bool(copied_from(self._others.classmates, self._student, chain, wrong, is_explained=len(chain) == 1))

    def _take_found(
        self, position: int, finding: Finding, about: Sequence[Question], marks: Mapping[str, Judgement]
    ) -> dict[str, Judgement]:
        candidate = finding.candidate
        # A model that could not be confirmed may have lost its points for this very mistake.
        paid = [each for each in about if isinstance(each.key, ModelKey) and candidate.cause in marks[each.id].causes]
        explained = [each for each in about if each.id in finding.answers and isinstance(each.key, NumberKey)]
        first = (paid or [each for each in explained if each.points] or explained)[0]
        fault = candidate.fault_without_terms if self._variant.hides_formula else candidate.fault
        self._refits[position] = finding.refit
        self._reasons[position] = (
            f"This is right for a model that {fault}. That is not the model asked for, but the mistake was charged "
            f"in {first.id}, and is not charged again here."
        )
        if paid:
            return {}
        mark = marks[first.id]
        named = f"This and your other answers come from a model that {fault}. The mistake is charged here."
        note = f"The answers follow from {candidate.model.formula}."
        if mark.credit:
            return {first.id: replace(mark, feedback=f"{mark.feedback} {named}", note=note)}
        causes = mark.causes if _is_named_by_key(first, mark, finding) else (candidate.cause,)
        feedback = f"{mark.feedback} {named}" if causes == mark.causes else named
        return {first.id: Judgement("wrong", 0.0, causes, feedback, mark.read_as, note)}

    @property
    def questions(self) -> list[Question]:
        """Those whose answers may follow from a wrong model."""
        questions = self._variant.questions if self._refits else ()
        return [each for each in questions if each.own_fit is not None and each.id not in self._charged]

    def rework(self, text: str, question: Question, plain: Judgement) -> Judgement:
        """The better of `plain` and the answer's mark under the student's own models."""
        try:
            own = self._judged_on_own_model(text, question)
        except UnworkableError:
            is_unexplained = is_wrong_number(plain) and not plain.causes and question.own_fit in self._refits
            return replace(plain, feedback=_ONLY_THE_RIGHT_MODEL) if is_unexplained else plain
        if own is None or not _is_better(own, plain):
            return plain
        reason = self._reasons.get(question.own_fit or 0) or next(iter(self._reasons.values()))
        verdict = "review" if own.verdict == "review" else verdict_for(own.credit)
        feedback = f"{reason} {own.feedback}".strip()
        return Judgement(verdict, own.credit, (FOLLOW_THROUGH, *own.causes), feedback, own.read_as, own.note)

    def _judged_on_own_model(self, text: str, question: Question) -> Judgement | None:
        key = question.key
        refit = None if question.own_fit is None else self._refits.get(question.own_fit)
        if isinstance(key, NumberKey):
            found = self._match(question, key, self._refits)
            return found and found.judgement
        if isinstance(key, ClaimKey) and refit:
            reading = best_reading(key, text, refit, self._labels)
            return reading and reading.judgement
        if isinstance(key, ChoiceKey) and follows_from(question, key, text, self._refits, self._file):
            return Judgement("correct", 1.0)
        return None


def is_wrong_number(mark: Judgement) -> bool:
    return mark.verdict in ("wrong", "partial") and mark.read_as is not None


def _explained_as(key: NumberKey, mark: Judgement) -> str:
    """The cause of a right value with too few digits, or of a named mistake to the last digit; otherwise empty."""
    if TOO_FEW_DIGITS in mark.causes:
        return TOO_FEW_DIGITS
    exact = (each.cause for each in key.mistakes if abs(each.value - (mark.read_as or 0.0)) <= key.margin)
    cause = next((cause for cause in exact if cause in mark.causes), "")
    return _SAME_MISTAKE.get(cause, cause)


def _is_named_by_key(question: Question, mark: Judgement, finding: Finding) -> bool:
    """Whether the mistake that the key names is this very model, and not a match by chance."""
    value, key = finding.answers[question.id].value, question.key
    mistakes = key.mistakes if isinstance(key, NumberKey) else ()
    return any(each.cause in mark.causes and math.isclose(each.value, value, rel_tol=1e-7) for each in mistakes)


def _is_better(own: Judgement, plain: Judgement) -> bool:
    """An answer that waits for a person is settled only by full marks. If it waits on, the kinder suggestion stands."""
    if plain.verdict == "review":
        return own.verdict == "correct" or (own.verdict == "review" and own.credit > plain.credit)
    return own.credit > plain.credit or (own.verdict == "review" and not plain.credit)
