"""Grades, answers, links, keys and exports, as files."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from slopewise.core.spreadsheet import Cell, csv_text
from slopewise.grader.decisions.rulings import Decisions
from slopewise.grader.intake.ledger import Ledger
from slopewise.web.http.links_table import links_table
from slopewise.web.http.responses import download
from slopewise.web.jobs.models import Job
from slopewise.web.models import Assignment, Member, Role, SourceFile
from slopewise.web.services.issuing import ASSIGNMENT_FILE
from slopewise.web.services.site_release import release_of
from slopewise.web.services.standings import standings, tally_of
from slopewise.web.staff import assignment_text, exports, problem_exports
from slopewise.web.staff.drafts import text_in, uploads_in
from slopewise.web.staff.forms import TARGETS_OF_OPTION, ExportForm, GradebookForm, content_of, with_labels
from slopewise.web.staff.views.jobs import file_page, start_job
from slopewise.web.staff.views.shortcuts import assignment_view, staff_page
from slopewise.workflows.grade.class_tables import write_tables


def named_after(assignment: Assignment, name: str) -> str:
    """A download's name, such as week-1-grades.csv, so that two assignments' files cannot be confused."""
    return f"{slugify(assignment.title, allow_unicode=True)[:50] or assignment.id}-{name}"


def _grades(assignment: Assignment) -> bytes:
    with TemporaryDirectory() as folder:
        tally = tally_of(standings(assignment))
        write_tables(Path(folder), release_of(assignment).assignment, tally, Ledger(), Decisions())
        return Path(folder, "grades.csv").read_bytes()


def _scores(assignment: Assignment) -> bytes:
    rows: list[tuple[Cell, ...]] = [
        ("student", "score", "out_of", "penalty", "days_late", "to_review", "name", "score_so_far")
    ]
    for seat, standing in standings(assignment):
        grade = standing.grade
        final, out_of, so_far = (None,) * 3 if grade.excused else (standing.final_score, grade.out_of, standing.score)
        waiting, name = len(standing.waiting), seat.member.name
        penalty = round(standing.penalty, 6)
        rows.append((seat.student, final, out_of, penalty, standing.days_late, waiting, name, so_far))
    return csv_text(rows).encode()


def _links(assignment: Assignment) -> bytes:
    return links_table(Member.objects.filter(seat__assignment=assignment, role=Role.STUDENT).order_by("seat__id"))


_FILES: dict[str, Callable[[Assignment], bytes]] = {
    "grades.csv": _grades,
    "scores.csv": _scores,
    "answers.csv": exports.answers_table,
    "links.csv": _links,
}
_FOR_ASSISTANTS = ("grades.csv", "scores.csv", "answers.csv")  # The other file holds sign-in links.


@assignment_view(Role.ASSISTANT)
def file(request: HttpRequest, member: Member, assignment: Assignment, name: str) -> HttpResponse:
    if name not in _FILES:
        raise Http404
    if name not in _FOR_ASSISTANTS and not member.is_instructor:
        raise PermissionDenied
    return download(named_after(assignment, name), _FILES[name](assignment))


@assignment_view(Role.INSTRUCTOR, "any")
def source_file(request: HttpRequest, member: Member, assignment: Assignment, name: str) -> HttpResponse:
    found = get_object_or_404(SourceFile, assignment=assignment, name=name)
    if name != ASSIGNMENT_FILE:
        return download(name, bytes(found.content))
    # What was recovered from a served release is JSON, which is valid YAML but hard to edit.
    text = text_in(assignment)
    text = assignment_text.text_of(assignment_text.fields_of(text)) if assignment.origin else text
    return download(named_after(assignment, name), text.encode())


def _export_form(assignment: Assignment, posted: QueryDict | None = None) -> ExportForm:
    return ExportForm(posted, has_class=problem_exports.has_class(assignment))


def _downloads_page(
    request: HttpRequest, assignment: Assignment, export: ExportForm | None = None, book: GradebookForm | None = None,
    error: str = "",
) -> HttpResponse:  # fmt: skip
    sources = [ASSIGNMENT_FILE, *uploads_in(assignment)] if text_in(assignment) else []
    forms = {"export": export or _export_form(assignment), "book": book or GradebookForm()}
    return staff_page(
        request,
        "downloads",
        "Downloads",
        assignment,
        sources=sources,
        error=error,
        targets_of=TARGETS_OF_OPTION,
        has_class=problem_exports.has_class(assignment),
        **forms,
    )


@assignment_view(Role.ASSISTANT, "any")
def downloads(request: HttpRequest, member: Member, assignment: Assignment) -> HttpResponse:
    return _downloads_page(request, assignment)


@assignment_view(Role.INSTRUCTOR)
@require_POST
def record(request: HttpRequest, member: Member, assignment: Assignment) -> HttpResponse:
    title, name = "Gathering the record", named_after(assignment, "record.zip")
    return start_job(request, assignment, title, file_page, exports.whole_record, name, assignment.id)


@assignment_view(Role.INSTRUCTOR, "any")
@require_POST
def export(request: HttpRequest, member: Member, assignment: Assignment) -> HttpResponse:
    form = _export_form(assignment, request.POST)
    if form.is_valid():
        target, options = form.cleaned_data["to"], form.options()
        options |= {"attempts": assignment.attempts} if target == "gradescope" else {}
        arguments = named_after(assignment, f"{target}.zip"), assignment.id, target, options
        return start_job(request, assignment, "Exporting the problems", _exported, problem_exports.exported, *arguments)
    return _downloads_page(request, assignment, export=form)


def _exported(request: HttpRequest, job: Job) -> HttpResponse:
    if not (job.error and job.assignment):
        return file_page(request, job)
    form = _export_form(job.assignment, job.form)
    form.add_error(None, with_labels(job.error, ExportForm))
    return _downloads_page(request, job.assignment, export=form)


@assignment_view(Role.INSTRUCTOR)
@require_POST
def gradebook(request: HttpRequest, member: Member, assignment: Assignment) -> HttpResponse:
    form = GradebookForm(request.POST, request.FILES)
    if form.is_valid():
        given, column, out_of = (form.cleaned_data[name] for name in ("gradebook", "column", "out_of"))
        name, content = assignment_text.upload_name(given.name), content_of(given)
        arguments = named_after(assignment, "gradebook.zip"), assignment.id, name, content, column, out_of
        return start_job(request, assignment, "Filling the gradebook", _filled, exports.filled_gradebook, *arguments)
    return _downloads_page(request, assignment, book=form)


def _filled(request: HttpRequest, job: Job) -> HttpResponse:
    if not (job.error and job.assignment):
        return file_page(request, job)
    error = with_labels(job.error, GradebookForm)
    return _downloads_page(request, job.assignment, book=GradebookForm(initial=job.form.dict()), error=error)
