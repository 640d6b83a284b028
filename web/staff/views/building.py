"""The views that build a draft from the bank or as YAML, and preview it."""

from difflib import unified_diff
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from slopewise.core.errors import SlopewiseError
from slopewise.core.tables.text_tables import decode
from slopewise.generator.assignment import bank_index
from slopewise.generator.pages.handouts import script_of
from slopewise.web.models import Assignment, Member, Role
from slopewise.web.server.child_process import QUICK_SECONDS, run_in_child
from slopewise.web.services.issuing import ASSIGNMENT_FILE
from slopewise.web.services.submitting import clean_text
from slopewise.web.staff import assignment_text, drafts, uploads
from slopewise.web.staff.forms import content_of
from slopewise.web.staff.views.shortcuts import (
    assignment_view,
    post_text,
    query_number,
    redirect_to,
    staff_page,
)
from slopewise.workflows.generate.notes import unmarkable_notes

_STALE = (
    "Not saved, since the assignment has been changed in another tab or by somebody else. Your text is still here. "
    "Save again to put it in place of that change."
)


def _typed_text(request: HttpRequest) -> str:
    """The YAML that was uploaded or typed. Its first lines stay as they are, so that line numbers hold."""
    file = request.FILES.get("file")
    text = decode(content_of(file), ASSIGNMENT_FILE) if file else request.POST.get("text", "")
    return clean_text("#" + text)[1:] + "\n"


def _why_not_issuable(draft: Assignment, text: str) -> str:
    try:
        if assignment_text.fields_of(text)["exercises"]:
            run_in_child(QUICK_SECONDS, drafts.preview, draft.id, text, 1)
    except SlopewiseError as fault:
        return f"Your text is kept, but it cannot be issued yet. {fault}"
    return ""


def _save(request: HttpRequest, draft: Assignment, text: str) -> HttpResponse:
    """Saves the text even if it cannot be issued, so that no typing is lost."""
    present, opened = drafts.text_in(draft), post_text(request, "opened")
    if opened == assignment_text.fingerprint(text):
        text = present  # Nothing was typed, so a newer file stands.
    if text != present and opened != assignment_text.fingerprint(present):
        differences = unified_diff(present.splitlines(), text.splitlines(), n=1, lineterm="")
        return _build_page(request, draft, text, _STALE, "\n".join(list(differences)[2:]))
    drafts.save_text(draft, text)
    renamed = []
    for file in request.FILES.getlist("data"):
        name = assignment_text.upload_name(file.name or "")
        if (stored := uploads.store(draft, name, content_of(file))) != name:
            renamed += [("old", name), ("new", stored)]
    if renamed:
        return redirect_to("same-name", draft.id, query=urlencode(renamed))
    is_previewed = "preview" in request.POST
    if (text != present or not is_previewed) and (error := _why_not_issuable(draft, text)):
        return _build_page(request, draft, text, error)
    return redirect_to("preview", draft.id) if is_previewed else redirect_to("build", draft.id, done="saved")


@assignment_view(Role.INSTRUCTOR, "draft")
def build(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    if request.method != "POST":
        return _build_page(request, draft, drafts.text_in(draft))
    text = request.POST.get("text", "")
    try:
        text = _typed_text(request)
        return _save(request, draft, text)
    except SlopewiseError as fault:
        is_saved = text == drafts.text_in(draft)
        return _build_page(request, draft, text, f"{'Your text is kept.' if is_saved else 'Not saved.'} {fault}")


def _build_page(request: HttpRequest, draft: Assignment, text: str, error: str = "", changes: str = "") -> HttpResponse:
    """`text` is for the editor. `changes` tells how it differs from a newer file that it would replace."""
    saved = drafts.text_in(draft)
    exercises = [assignment_text.spelt_out(item, "use") for item in assignment_text.fields_of(saved)["exercises"]]
    return staff_page(
        request, "build", "Build", draft, text=text, error=error, changes=changes, is_unsaved=text != saved,
        opened=assignment_text.fingerprint(saved),
        exercises=[(assignment_text.id_of(each), each) for each in exercises],
        titles=assignment_text.shelf_titles("exercise"), data_sets=assignment_text.shelf_titles("data set"),
        uploads=drafts.uploads_in(draft), endings=assignment_text.DATA_ENDINGS,
    )  # fmt: skip


@assignment_view(Role.INSTRUCTOR, "draft")
@require_POST
def arrange(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    text = drafts.text_in(draft)
    fields = assignment_text.fields_of(text)
    exercises = fields["exercises"]
    for place, name in enumerate(map(assignment_text.id_of, exercises)):
        if name == request.POST.get("remove"):
            del exercises[place]
            break
        if name == request.POST.get("raise"):
            exercises.insert(max(place - 1, 0), exercises.pop(place))
            break
    drafts.save_text(draft, assignment_text.text_of(fields, comments_from=text))
    return redirect_to("build", draft.id)


@assignment_view(Role.INSTRUCTOR, "draft")
@require_POST
def discard(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    Assignment.objects.filter(id=draft.id, revision=draft.revision).delete()
    return redirect_to("home")


@assignment_view(Role.INSTRUCTOR, "draft")
def bank(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    if request.method == "POST":
        names = [name for name in bank_index.names_on("exercise") if name in request.POST.getlist("use")]
        drafts.save_text(draft, assignment_text.with_exercises(drafts.text_in(draft), names))
        return redirect_to("build", draft.id, done="added" if names else "")
    return staff_page(
        request,
        "bank",
        "The bank",
        draft,
        topics=assignment_text.bank_by_topic(),
        titles=assignment_text.shelf_titles("exercise"),
    )


@assignment_view(Role.INSTRUCTOR, "any")
def preview(request: HttpRequest, member: Member, assignment: Assignment) -> HttpResponse:
    number, text, exercises, error = query_number(request, "variant", 1), drafts.text_in(assignment), [], ""
    try:
        if not text:
            raise SlopewiseError("The site lacks this release's data. Open a student to see their problems instead.")
        if not assignment_text.fields_of(text)["exercises"]:
            raise SlopewiseError("Add an exercise first.")
        exercises = run_in_child(QUICK_SECONDS, drafts.preview, assignment.id, text, number)
    except SlopewiseError as fault:
        error = str(fault)
    return staff_page(
        request, "preview", "Preview", assignment, exercises=exercises, number=number, error=error, script_of=script_of,
        introduction=str(assignment_text.fields_of(text).get("text", "")) if exercises else "",
        notes=[note for variant, _ in exercises for note in unmarkable_notes(variant)],
    )  # fmt: skip
