"""A student's own problems: reading them, drafting answers and submitting them."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import PurePosixPath

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from slopewise.core.errors import SlopewiseError
from slopewise.core.release.handed_out import rows_to_hand_out, sheet_to_hand_out
from slopewise.core.release.records import Sheet, Variant
from slopewise.web.http.responses import download, environment, render, wants_json
from slopewise.web.http.sessions import role_required
from slopewise.web.models import Assignment, Member, Role, Seat, Upload, now, raw_column
from slopewise.web.services.answer_drafts import OVERTAKEN, save_drafts, saved_texts
from slopewise.web.services.issuing import enrol
from slopewise.web.services.marks import StudentWork, draw_of, marks_of
from slopewise.web.services.rate_limits import throttle
from slopewise.web.services.site_release import read_sheet, read_variant, release_of
from slopewise.web.services.submitting import MAX_UPLOAD_BYTES, File, Outcome, submit
from slopewise.web.student.answer_sheet import (
    TEMPLATE_HELPERS,
    AnswerBox,
    lettered,
    posted_answers,
    posted_seen,
    readings_of,
    results_of,
)

DRAFTS_A_MINUTE = 240  # The page keeps saving drafts while a student types.


def _seat(member: Member, assignment_id: int) -> Seat:
    # Every request begins here, and a join from models takes longer to build than these take to run. The seat is
    # read first, so that an edit which lands between the two shows as a change to the seat.
    own = "SELECT * FROM web_seat WHERE member_id = %s AND assignment_id = %s"
    published = "SELECT * FROM web_assignment WHERE id = %s AND course_id = %s AND is_published"
    seat = next(iter(Seat.objects.raw(own, [member.id, assignment_id])), None)
    assignment = next(iter(Assignment.objects.raw(published, [assignment_id, member.course_id])), None)
    if seat and assignment:
        seat.assignment, assignment.course = assignment, member.course
        return seat
    if member.is_staff or not assignment:
        raise Http404
    if not assignment.is_for_everyone:
        raise SlopewiseError("You are not on this assignment's roster. If you should be, ask your instructor.")
    return enrol(assignment, member)


def _variant(seat: Seat, exercise: str) -> Variant:
    for stored in raw_column("SELECT variant FROM web_problem WHERE seat_id = %s AND exercise = %s", seat.id, exercise):
        return read_variant(stored)
    raise Http404


def _sheet(seat: Seat, exercise: str) -> Sheet:
    (stored,) = raw_column("SELECT sheet FROM web_problem WHERE seat_id = %s AND exercise = %s", seat.id, exercise)
    return read_sheet(stored)


@role_required(Role.STUDENT)
def overview(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    if member.is_staff:
        return redirect("staff:overview", assignment_id)
    seat = _seat(member, assignment_id)
    marked, record = marks_of(seat), release_of(seat.assignment).assignment
    marks = {mark.question.id: mark for mark in marked.marks}
    exercises = [(each, [marks[name] for name in each.points]) for each in record.exercises]
    by_receipt = groupby(marked.submissions, lambda each: each.receipt)
    receipts = [list(stored) for receipt, stored in by_receipt if receipt][::-1]
    return render(
        request, "student/assignment.html", title=record.title, record=record, marked=marked, exercises=exercises,
        receipts=receipts, moment=now(), numbers=release_of(seat.assignment).numbers,
    )  # fmt: skip


@role_required(Role.STUDENT)
def exercise(request: HttpRequest, member: Member, assignment_id: int, name: str) -> HttpResponse:
    seat = _seat(member, assignment_id)
    if request.method != "POST":
        return _as_it_stands(request, marks_of(seat), name)
    variant = _variant(seat, name)
    answers = posted_answers(request, variant)
    files = {
        question.id: File(file.name or "", file.read(MAX_UPLOAD_BYTES + 1))
        for question in variant.questions
        if (file := request.FILES.get(question.id))
    }
    draw, seen = _posted_draw(request, variant), posted_seen(request, answers)
    outcome = submit(seat, answers, files, seen)
    refused = outcome.refused.keys() - outcome.overtaken
    save_drafts(seat, draw, {name: text for name, text in answers.items() if name in refused}, seen)
    if not wants_json(request):
        return _page(request, outcome.marked, variant, outcome)
    results = results_of(_boxes(outcome.marked, variant, outcome.refused))
    message = environment().get_template("student/receipt.html").render(outcome=outcome)
    return JsonResponse(
        {"receipt": outcome.receipt, "message": message, "results": results, "overtaken": sorted(outcome.overtaken)}
    )


def _as_it_stands(request: HttpRequest, marked: StudentWork, exercise: str) -> HttpResponse:
    variant = next((each for each in marked.variants if each.exercise == exercise), None)
    if variant is None:
        raise Http404
    if wants_json(request):
        return JsonResponse({"draw": draw_of(variant), "results": results_of(_boxes(marked, variant, {}))})
    return _page(request, marked, variant, None)


def _posted_draw(request: HttpRequest, variant: Variant) -> str:
    # Since the page was opened, the instructor may have issued another variant.
    if request.POST.get("_draw", draw_of(variant)) != draw_of(variant):
        raise SlopewiseError("This problem has been replaced since you opened it. Open it again; no attempt was used.")
    return draw_of(variant)


def _boxes(marked: StudentWork, variant: Variant, refused: Mapping[str, str]) -> list[AnswerBox]:
    saved, is_closed = saved_texts(marked.seat, draw_of(variant)), bool(marked.seat.why_closed(now()))
    marks = {mark.question.id: mark for mark in marked.marks}
    return [
        AnswerBox(
            lettered(marks[question.id], variant),
            saved.get(question.id, ""),
            None if is_closed or question.key.is_marked_by_hand else marked.attempts_left(question.id),
            marked.latest.get(question.id),
            refused.get(question.id, ""),
            is_locked=is_closed or not marked.attempts_left(question.id),
        )
        for question in variant.questions
    ]


def _page(request: HttpRequest, marked: StudentWork, variant: Variant, outcome: Outcome | None) -> HttpResponse:
    seat, moment = marked.seat, now()
    release = release_of(seat.assignment)
    sheet = sheet_to_hand_out(release, variant, _sheet(seat, variant.exercise))
    exercises = release.assignment.exercises
    return render(
        request, "student/assigned_exercise.html", title=f"{sheet.title} · {seat.assignment.title}", marked=marked,
        variant=variant, sheet=sheet, draw=draw_of(variant), exercises=exercises, outcome=outcome, moment=moment,
        number=[each.id for each in exercises].index(variant.exercise) + 1, closed=seat.why_closed(moment),
        boxes=_boxes(marked, variant, outcome.refused if outcome else {}),
        shows_solutions=seat.sees_solutions(moment), **TEMPLATE_HELPERS,
    )  # fmt: skip


@require_POST
@role_required(Role.STUDENT)
def draft(request: HttpRequest, member: Member, assignment_id: int, name: str) -> HttpResponse:
    throttle(f"draft {member.id}", DRAFTS_A_MINUTE)
    seat = _seat(member, assignment_id)
    variant = _variant(seat, name)
    typed = posted_answers(request, variant)
    newer = save_drafts(seat, _posted_draw(request, variant), typed, posted_seen(request, typed))
    message = OVERTAKEN if newer else "Draft saved, but not yet submitted."
    return JsonResponse({"readings": readings_of(variant, typed), "message": message, "isStored": True, "newer": newer})


@role_required(Role.STUDENT)
def data(request: HttpRequest, member: Member, assignment_id: int, name: str) -> HttpResponse:
    seat = _seat(member, assignment_id)
    variant, release = _variant(seat, name), release_of(seat.assignment)
    # Where the page gives only a summary, the rows would give the answers away.
    if not _sheet(seat, name).gives_data:
        raise Http404
    return download(f"{name}.csv", rows_to_hand_out(release, name, variant.data).to_csv().encode())


@role_required(Role.STUDENT)
def upload(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    own = {"seat__assignment__course_id": member.course_id} if member.is_staff else {"seat__member_id": member.id}
    file = get_object_or_404(Upload, id=upload_id, **own)
    # An assistant marks without knowing whose work a file is, and people name files after themselves.
    name = f"upload-{file.id}{PurePosixPath(file.name).suffix}" if member.role == Role.ASSISTANT else file.name
    return download(name, bytes(file.content), show_pictures=True)
