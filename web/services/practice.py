"""Chooses and draws practice problems from the bank, aimed at the mistakes that a student makes."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.keys import AnswerForm
from slopewise.core.release.records import Question
from slopewise.generator.assignment import bank_index
from slopewise.generator.assignment.fields import Simulation
from slopewise.generator.assignment.loading import ExerciseEntry, read_assignment
from slopewise.generator.registry.families import forms_of
from slopewise.generator.sampling.redraw_loop import DrawnVariant, ExercisePlan
from slopewise.grader.copying.classmates import Classmates
from slopewise.grader.marking import Mark, Marker, for_another_try
from slopewise.web.models import Assignment, Member, Practice, Seat, Submission, now
from slopewise.web.services.hints import Hint, hints_for
from slopewise.web.services.site_release import release_of

_FOR_A_PERSON = {"essay", "upload"}  # Nobody marks practice by hand.
_TRIES = 6  # Each try at finding an exercise that invites a mistake draws a variant, which the student waits for.


@cache
def bank() -> dict[str, ExerciseEntry]:
    """The exercises whose data differ at each draw and that need no person to mark them."""
    entries = {name: read_assignment(name).exercises[0] for name in bank_index.names_on("exercise")}
    return {
        name: entry
        for name, entry in entries.items()
        if (isinstance(entry.spec.sample, int) or (isinstance(entry.origin, Simulation) and not entry.spec.sample))
        and any(question.kind.name not in _FOR_A_PERSON for question in entry.questions)
    }


def open_exercises(member: Member) -> dict[str, ExerciseEntry]:
    """The bank without assigned exercises whose solutions are not out, since variants share some answers."""
    assigned = {
        json.loads(exercise.definition).get("use")
        for assignment in Assignment.objects.filter(course_id=member.course_id)
        if not assignment.solutions_released or Seat.objects.filter(assignment=assignment, extension__gt=now()).exists()
        for exercise in release_of(assignment).assignment.exercises
    }
    return {name: entry for name, entry in bank().items() if name not in assigned}


@cache
def _plan(exercise: str) -> ExercisePlan:
    return ExercisePlan(bank()[exercise])


@lru_cache(maxsize=256)
def draw_problem(exercise: str, seed: str) -> DrawnVariant:
    """A practice problem is drawn again from its seed, which never leaves the server, so only the seed is stored."""
    variant, sheet, data = _plan(exercise).draw(bytes.fromhex(seed), "")
    pairs = [pair for pair in zip(variant.questions, sheet.solutions, strict=True) if not pair[0].key.is_marked_by_hand]
    questions, solutions = zip(*pairs, strict=True)
    return DrawnVariant(replace(variant, questions=questions), replace(sheet, solutions=solutions), data)


def marks_in(practice: Practice, answers: Mapping[str, str]) -> list[Mark]:
    variant, _, data = draw_problem(practice.exercise, practice.seed)
    return [for_another_try(mark) for mark in Marker(lambda _: data, Classmates(())).mark("", [variant], answers)]


def weak_spots(member: Member, tally: Mapping[str, int]) -> Counter[str]:
    """The mistakes made in assignments and in practice, less the times that practice has seen them avoided."""
    found = Submission.objects.filter(seat__member=member).exclude(causes="").values_list("causes", flat=True)
    spots = Counter(cause for causes in found for cause in causes.split(";"))
    spots.update(tally)
    return +spots


def _invites(question: Question, cause: str) -> bool:
    """Whether a student can make this mistake in this question."""
    if question.key.form is AnswerForm.NUMBER or question.key.options:
        return cause in question.key.causes
    return any(cause in form.causes for form in forms_of(question.kind))


def _opens_one_inviting(practice: Practice, exercises: Iterable[str], rng: random.Random) -> bool:
    """Draws each exercise in turn, until a problem invites the mistake that the practice aims at."""
    for practice.exercise in exercises:
        practice.seed = rng.randbytes(32).hex()
        if any(_invites(q, practice.aim) for q in draw_problem(practice.exercise, practice.seed).variant.questions):
            return True
    return False


def open_next_problem(practice: Practice, member: Member, wanted: str, rng: random.Random) -> None:
    """Opens the exercise wanted, or else one that invites a mistake which the member has made, or else any.

    Wanting the exercise that is open keeps the mistake that it was chosen for.
    """
    offered = open_exercises(member)
    if not offered or (wanted and wanted not in offered):
        raise SlopewiseError("That exercise is not open for practice. Choose another from the list.")
    practice.answers, practice.hints, practice.is_solution_shown = {}, {}, False
    if practice.aim and wanted == practice.exercise:
        # Even if no draw invites the mistake this time, the next may.
        _opens_one_inviting(practice, [wanted] * _TRIES, rng)
        return
    spots = Counter[str]() if wanted else weak_spots(member, practice.tally)
    inviting = {
        cause: names
        for cause in spots
        if (names := [name for name, e in offered.items() if any(cause in q.kind.causes for q in e.questions)])
    }
    if inviting:
        (practice.aim,) = rng.choices(list(inviting), [spots[cause] for cause in inviting])
        names = inviting[practice.aim]
        if _opens_one_inviting(practice, rng.sample(names, min(len(names), _TRIES)), rng):
            return
    practice.aim, practice.exercise, practice.seed = "", wanted or rng.choice(list(offered)), rng.randbytes(32).hex()


def hints_in(practice: Practice) -> dict[str, list[Hint]]:
    """Every hint of the open problem, by question."""
    variant, sheet, _ = draw_problem(practice.exercise, practice.seed)
    return {question.id: hints_for(variant, sheet, position) for position, question in enumerate(variant.questions)}


def take_hint(practice: Practice, question: str) -> None:
    if practice.hints.get(question, 0) < len(hints_in(practice).get(question, ())):
        practice.hints[question] = practice.hints.get(question, 0) + 1


def still_to_avoid(practice: Practice) -> int:
    """How many more right answers will cancel the mistake that the practice aims at."""
    return weak_spots(practice.member, practice.tally)[practice.aim]


def record_answers(practice: Practice, answers: Mapping[str, str]) -> Sequence[Mark]:
    """Marks and keeps the answers. A question's first readable answer counts as a mistake made or avoided.

    A right answer after a hint shows nothing either way.
    """
    marks = marks_in(practice, practice.answers | dict(answers))
    for mark in marks:
        name, judgement = mark.question.id, mark.judgement
        if judgement.verdict in ("blank", "unreadable"):
            continue
        if name not in practice.answers and not practice.is_solution_shown and judgement.verdict != "review":
            tally = Counter(practice.tally)
            tally.update(judgement.causes)
            is_unaided = judgement.verdict == "correct" and name not in practice.hints
            # Right answers beyond those needed must not cancel mistakes that are yet to be made.
            if is_unaided and practice.aim and _invites(mark.question, practice.aim) and still_to_avoid(practice):
                tally.subtract([practice.aim])
            practice.tally = dict(tally)
        practice.answers[name] = mark.response
    return marks
