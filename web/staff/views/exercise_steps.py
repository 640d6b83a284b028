"""The steps from a data file to an exercise: upload, codebook, model and questions.

Each step is a page with an address of its own, so that Back and Reload show it again.
"""

from typing import TypeVar
from urllib.parse import urlencode

import msgspec
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from slopewise.core.errors import SlopewiseError
from slopewise.generator.assignment.fields import FileCodebook, validate
from slopewise.generator.assignment.loading import layered
from slopewise.generator.assignment.yaml_with_lines import as_read
from slopewise.web.models import Assignment, Member, Role
from slopewise.web.server.child_process import QUICK_SECONDS, run_in_child
from slopewise.web.staff import assignment_text, drafts, inspect_data, uploads
from slopewise.web.staff.assignment_text import codebook_in, exercise_in, fingerprint, for_the_builder
from slopewise.web.staff.codebook_form import CodebookForm
from slopewise.web.staff.exercise_forms import ModelChoice, ModelForm, QuestionsForm, method_of
from slopewise.web.staff.forms import content_of
from slopewise.web.staff.inspect_data import DataInfo, Fields, Offers
from slopewise.web.staff.views.shortcuts import assignment_view, post_text, redirect_to, staff_page
from slopewise.workflows.new.suggest import exercise_id

Carried = TypeVar("Carried")
_CHANGED_ELSEWHERE = (
    "Not saved, since this {} has been changed in another tab or by somebody else. Your entries are still here. Save "
    "again to put them in place of that change, or open the page afresh to see it."
)


def _carry(value: object) -> str:
    """Signs what a page found, for its form to send back, which saves finding it again."""
    return signing.dumps(msgspec.to_builtins(value), salt="builder", compress=True)


def _carried(request: HttpRequest, kind: type[Carried]) -> Carried:
    try:
        return msgspec.convert(signing.loads(post_text(request, "carried"), salt="builder"), kind)
    except (signing.BadSignature, msgspec.ValidationError):
        raise SlopewiseError("This form is out of date. Choose the data again.") from None


def _described(draft: Assignment, data: str) -> DataInfo:
    return run_in_child(QUICK_SECONDS, inspect_data.describe, draft.id, data, codebook_in(drafts.text_in(draft), data))


@assignment_view(Role.INSTRUCTOR, "draft")
@require_POST
def data(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    if file := request.FILES.get("file"):
        name = assignment_text.upload_name(file.name or "")
        stored = uploads.store(draft, name, content_of(file))
        if stored != name:
            return redirect_to("same-name", draft.id, query=urlencode({"old": name, "new": stored, "then": "codebook"}))
        return redirect_to("codebook", draft.id, query=urlencode({"data": name}))
    if not (name := post_text(request, "data")):
        raise SlopewiseError("Choose a file to upload, or a data set from the list.")
    needs_codebook = name in drafts.uploads_in(draft) and not codebook_in(drafts.text_in(draft), name)
    return redirect_to("codebook" if needs_codebook else "model", draft.id, query=urlencode({"data": name}))


@assignment_view(Role.INSTRUCTOR, "draft")
def same_name(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    """Asks whether uploads are to replace the files whose names they came with. Until then, both are kept."""
    names = drafts.uploads_in(draft)
    asked = zip(request.GET.getlist("old"), request.GET.getlist("new"), strict=False)
    if not (pairs := [(old, new) for old, new in asked if old in names and new in names]):
        return redirect_to("build", draft.id)
    if request.method != "POST":
        return staff_page(request, "same_name", "A file of the same name", draft, pairs=pairs)
    if replaces := "replace" in request.POST:
        for old, new in pairs:
            uploads.replace(draft, old, new)
    if request.GET.get("then") == "codebook":
        old, new = pairs[0]
        return redirect_to("codebook", draft.id, query=urlencode({"data": old if replaces else new}))
    return redirect_to("build", draft.id)


@assignment_view(Role.INSTRUCTOR, "draft")
def codebook(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    choice, text = ModelChoice.from_query(request.GET), drafts.text_in(draft)
    present = codebook_in(text, choice.data)
    if request.method != "POST":
        info, shown = _described(draft, choice.data), present
        form = CodebookForm(None, info, shown)
    else:
        info, shown = _carried(request, tuple[DataInfo, Fields])
        form = CodebookForm(request.POST, info, shown)
        if form.is_valid() and post_text(request, "opened") != fingerprint(present) and form.codebook() != present:
            form.add_error(None, _CHANGED_ELSEWHERE.format("codebook"))
        if form.is_valid():
            drafts.save_text(draft, assignment_text.with_codebook(text, choice.data, form.codebook()))
            if "stay" in request.POST:
                return redirect_to("codebook", draft.id, query=choice.query, done="saved")
            return redirect_to("model", draft.id, query=choice.query)
    return staff_page(
        request, "codebook", "Describe the columns", draft, form=form, info=info, error=info.fault, query=choice.query,
        carried={"carried": _carry((info, shown)), "opened": fingerprint(present)}, for_the_builder=for_the_builder,
    )  # fmt: skip


@assignment_view(Role.INSTRUCTOR, "draft")
@require_POST
def sheet(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    choice, text = ModelChoice.from_query(request.GET), drafts.text_in(draft)
    present, wanted = codebook_in(text, choice.data), post_text(request, "sheet")
    if choice.data not in drafts.uploads_in(draft):
        raise SlopewiseError("Only an uploaded workbook has worksheets.")
    exercises = [assignment_text.spelt_out(each, "use") for each in assignment_text.fields_of(text)["exercises"]]
    if wanted != present.get("sheet") and any(each.get("data") == choice.data for each in exercises):
        raise SlopewiseError(
            f"An exercise already draws from another worksheet of {choice.data}. To use both worksheets, upload the "
            "workbook again under another name."
        )
    drafts.save_text(draft, assignment_text.with_codebook(text, choice.data, present | {"sheet": wanted}))
    return redirect_to("codebook", draft.id, query=choice.query)


def _own_codebook(text: str, choice: ModelChoice) -> FileCodebook:
    """The file's codebook, under what the exercise being edited says of its columns apart from their levels."""
    own = exercise_in(text, choice.exercise).get("variables", {}) if choice.exercise else {}
    variables = {name: {part: entry[part] for part in entry if part != "levels"} for name, entry in own.items()}
    return validate(FileCodebook, layered(codebook_in(text, choice.data), as_read({"variables": variables}, "")))


def _model_page(
    request: HttpRequest, draft: Assignment, info: DataInfo, form: ModelForm, error: str = ""
) -> HttpResponse:
    return staff_page(
        request, "model", "Choose the model", draft, form=form, info=info, carried=_carry(info), error=error
    )


@assignment_view(Role.INSTRUCTOR, "draft")
def model(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    choice, is_posted = ModelChoice.from_query(request.GET), request.method == "POST"
    info = _carried(request, DataInfo) if is_posted else _described(draft, choice.data)
    form = ModelForm(request.POST if is_posted else None, info, _own_codebook(drafts.text_in(draft), choice), choice)
    if form.is_valid():
        return redirect_to("questions", draft.id, query=form.choice.query)
    return _model_page(request, draft, info, form, info.fault)


@assignment_view(Role.INSTRUCTOR, "draft")
def edit(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    """Opens an exercise at its model. One that the model form cannot describe opens at its questions."""
    name = request.GET.get("exercise", "")
    exercise = exercise_in(drafts.text_in(draft), name)
    described = validate(FileCodebook, {"variables": exercise.get("variables", {})})
    choice = ModelChoice(str(exercise.get("data", "")), name, "", {})
    if not choice.data or "model" not in exercise or not {"use", "vary", "derive", "sheet"}.isdisjoint(exercise):
        return redirect_to("questions", draft.id, query=choice.query)
    references = {column: variable.levels[0] for column, variable in described.variables.items() if variable.levels}
    choice = choice._replace(model=exercise["model"], references=references, method=method_of(exercise))
    return redirect_to("model", draft.id, query=choice.query)


@assignment_view(Role.INSTRUCTOR, "draft")
def questions(request: HttpRequest, member: Member, draft: Assignment) -> HttpResponse:
    choice, text = ModelChoice.from_query(request.GET), drafts.text_in(draft)
    present = exercise_in(text, choice.exercise) if choice.exercise else {}
    codebook = codebook_in(text, choice.data)
    exercise = choice.applied_to(present or {"id": exercise_id(choice.data), "data": choice.data}, codebook)
    opened, subject = fingerprint(present), post_text(request, "subject")
    if subject:
        offers, opened = _carried(request, Offers), post_text(request, "opened")
        if offers.subjects.get(subject) is False:
            offers = run_in_child(
                QUICK_SECONDS, inspect_data.with_subject, draft.id, exercise, codebook, offers, subject
            )
        form = QuestionsForm(request.POST, offers, exercise)
        form.errors.clear()  # Nothing is being saved yet, so an unfinished form has no faults.
    elif request.method == "POST":
        offers = _carried(request, Offers)
        form = QuestionsForm(request.POST, offers, exercise)
        if form.is_valid() and post_text(request, "opened") != fingerprint(present):
            form.add_error(None, _CHANGED_ELSEWHERE.format("exercise"))
        if form.is_valid():
            try:
                _save_exercise(draft, form.exercise(choice.data in drafts.uploads_in(draft)), is_new=not present)
                return redirect_to("build", draft.id, done="saved" if present else "added")
            except SlopewiseError as error:
                form.add_error(None, for_the_builder(str(error)))
    else:
        try:
            offers = run_in_child(QUICK_SECONDS, inspect_data.offers, draft.id, exercise, codebook)
        except SlopewiseError as error:
            if not choice.model:
                raise
            info = _described(draft, choice.data)
            form_again = ModelForm(None, info, _own_codebook(text, choice), choice)
            return _model_page(request, draft, info, form_again, for_the_builder(str(error)))
        form = QuestionsForm(None, offers, exercise)
    return staff_page(
        request, "questions", "Choose the questions", draft, form=form, choice=choice, unsuited=offers.unsuited,
        carried={"carried": _carry(offers), "opened": opened}, subject=subject,
    )  # fmt: skip


def _save_exercise(draft: Assignment, exercise: Fields, *, is_new: bool) -> None:
    text, data = drafts.text_in(draft), exercise.get("data", "")
    # Each question suits the model, but some cannot be asked together or beside a display.
    alone = assignment_text.with_exercises("exercises: []", [exercise])
    alone = assignment_text.with_codebook(alone, data, codebook_in(text, data))
    run_in_child(QUICK_SECONDS, drafts.preview, draft.id, alone, 1)
    if is_new:
        drafts.save_text(draft, assignment_text.with_exercises(text, [exercise]))
    else:
        drafts.save_text(draft, assignment_text.with_exercise_changed(text, exercise))
