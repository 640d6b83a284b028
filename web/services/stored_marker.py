"""Lets the command line's workflows use the site's stored judgements, so that a download agrees with the site."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from slopewise.core.release import Release
from slopewise.core.release.records import Variant
from slopewise.grader.copying.classmates import Classmates
from slopewise.grader.marking import Mark, Marker
from slopewise.web.models import Assignment
from slopewise.web.services.marks import marks_of, seats_of


def _words(answers: Mapping[str, str]) -> dict[str, list[str]]:
    return {question: answer.split() for question, answer in answers.items() if answer}


class StoredMarker(Marker):
    """For a copy of the assignment's release. It gives the marks that the student had when their answers were these."""

    def __init__(self, assignment: Assignment, release: Release) -> None:
        super().__init__(release.data, Classmates.of(release))
        self._seats = {seat.student: seat for seat in seats_of(assignment)}
        for seat in self._seats.values():
            seat.assignment = assignment
        # A student's submissions are asked about one after another, so their work is read once for them all.
        self._work_of = lru_cache(maxsize=1)(lambda student: marks_of(self._seats[student]))

    def mark(self, student: str, variants: Sequence[Variant], answers: Mapping[str, str]) -> list[Mark]:
        wanted = _words(answers)
        for version in self._work_of(student).versions if wanted else ():
            if _words(version.answers) == wanted:
                return version.automatic
        return super().mark(student, variants, answers)
