"""Tells work on a variant that has since been drawn again from work on the new one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from slopewise.core.judge import judge
from slopewise.core.keys import NumberKey
from slopewise.core.reading import UnreadableError, read_number
from slopewise.core.release import Release
from slopewise.core.variant import Variant
from slopewise.grader.responses import Response


def replaced_variants(release: Release, responses: Sequence[Response]) -> dict[int, str]:
    """By position, the replaced variant that answers with no variant's code are for: more are right for that one."""
    find_student, find_question = cache(release.find_student), cache(release.find_question)
    earlier = cache(release.earlier_variants)
    sheets: dict[tuple[str, str, object], dict[int, str]] = defaultdict(dict)
    for at, response in enumerate(responses):
        student = find_student(response.holder or response.student)
        is_unmarked = student and earlier(student.id) and response.code.upper() in ("", student.code)
        if student and is_unmarked and (question := find_question(response.question)):
            sheets[student.id, question.partition(".")[0], response.submission][at] = question
    found: dict[int, str] = {}
    for (student_id, exercise, _), questions in sheets.items():
        answers = {question: responses[at].answer for at, question in questions.items()}
        current = release.variant(student_id, exercise)
        rivals = [current, *(variant for variant in earlier(student_id) if variant.exercise == exercise)]
        likeliest = max(rivals, key=lambda variant: sum(_are_right(variant, answers)))
        if likeliest is not current:
            found |= dict.fromkeys(questions, likeliest.code)
    return found


def _are_right(variant: Variant, answers: Mapping[str, str]) -> Iterable[bool]:
    for question in variant.questions:
        if isinstance(question.key, NumberKey) and question.id in answers:
            with suppress(UnreadableError):
                yield judge(question.key, read_number(answers[question.id].strip())).verdict == "correct"


class ReleaseAsOf(Release):
    """Each student has the variants that were theirs at some time, with today's questions and points."""

    def __init__(self, folder: Path, time: float) -> None:
        super().__init__(folder)
        self._time = time

    def variant(self, student: str, exercise: str) -> Variant:
        return self._as_it_was(student, super().variant(student, exercise))

    def variants(self, student: str) -> list[Variant]:
        return [self._as_it_was(student, variant) for variant in super().variants(student)]

    def _as_it_was(self, student: str, current: Variant) -> Variant:
        if current.since <= self._time:
            return current
        earlier = (each for each in reversed(self.earlier_variants(student)) if each.exercise == current.exercise)
        old = next((each for each in earlier if each.since <= self._time), current)
        asked = {question.id: question for question in old.questions}
        questions = (replace(asked.get(new.id, new), points=new.points) for new in current.questions)
        return replace(old, questions=tuple(questions))
