"""Turns the site's records into the API's replies."""

from slopewise.core.release.handed_out import problems_to_hand_out, rows_to_hand_out
from slopewise.generator.pages.handouts import describe, statements_of
from slopewise.grader.marking import Mark
from slopewise.web.api import schemas
from slopewise.web.models import Assignment, Seat
from slopewise.web.services.marks import StudentWork
from slopewise.web.services.site_release import release_of
from slopewise.web.services.standings import summaries
from slopewise.web.services.submitting import Outcome


def assignment(row: Assignment) -> schemas.Assignment:
    points = release_of(row).assignment.points
    return schemas.Assignment(id=row.id, title=row.title, attempts=row.attempts, due=row.due, points=points)


def variant(seat: Seat) -> schemas.Variant:
    """The problems and data that `generate` would hand the student as files."""
    release = release_of(seat.assignment)
    issued = problems_to_hand_out(release, seat.student)
    exercises = [
        schemas.Exercise(
            id=problem.exercise,
            code=problem.code,
            title=sheet.title,
            html=str(statement).strip(),
            csv=rows_to_hand_out(release, problem.exercise, problem.data).to_csv() if sheet.gives_data else None,
            questions=[schemas.Question(**describe(question, sheet)) for question in problem.questions],
        )
        for (problem, sheet), statement in zip(issued, statements_of(issued), strict=True)
    ]
    return schemas.Variant(student=seat.student, exercises=exercises)


def _mark(mark: Mark, marked: StudentWork) -> schemas.Mark:
    judgement = mark.judgement
    # The grader's guess at a sentence that it could not settle is for the instructor.
    is_held = judgement.verdict == "review" and mark.question.key.has_provisional_feedback
    return schemas.Mark(
        question=mark.question.id,
        response=mark.response,
        read_as=judgement.read_as,
        verdict=judgement.verdict,
        causes=[] if mark.points is None else list(judgement.causes),
        points=mark.points,
        out_of=mark.question.points,
        feedback="Your instructor will mark this." if is_held else judgement.feedback,
        attempts_left=marked.attempts_left(mark.question.id),
    )


def grade(marked: StudentWork) -> schemas.Grade:
    total = marked.grade
    return schemas.Grade(
        student=marked.seat.student,
        points=total.points,
        score=marked.final_score,
        out_of=total.out_of,
        excused=total.excused,
    )


def class_grades(row: Assignment) -> list[schemas.Grade]:
    """From the stored standings, so that no answer is read."""
    found = summaries([row])[row.id]
    seats = Seat.objects.filter(assignment=row).order_by("id").values_list("member_id", "student")
    return [
        schemas.Grade(student=name, points=own.points, score=own.final_score, out_of=own.out_of, excused=own.excused)
        for member_id, name in seats
        if (own := found.get(member_id))
    ]


def marks(marked: StudentWork) -> schemas.Marks:
    return schemas.Marks(**dict(grade(marked)), marks=[_mark(mark, marked) for mark in marked.marks])


def outcome(result: Outcome) -> schemas.Outcome:
    return schemas.Outcome(
        **dict(marks(result.marked)),
        receipt=result.receipt or None,
        stored=[submission.question for submission in result.stored],
        refused=result.refused,
    )
