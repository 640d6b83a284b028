"""The forms for rosters, settings and exports."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.utils.dateparse import parse_datetime

from slopewise.core.errors import SlopewiseError
from slopewise.core.tables.person_headings import is_about_a_person
from slopewise.web.staff.assignment_text import upload_name
from slopewise.workflows.export.targets import targets

MAX_UPLOAD_MB = 10  # An upload is stored in the database and copied for every job.
_MOST_CARRIED = 3 * 2**20  # A request's text may have 4 MB.
_EVERYONE = "Everyone in the course takes it, including students who join later"


def content_of(file: UploadedFile) -> bytes:
    content: bytes = file.read(MAX_UPLOAD_MB * 10**6 + 1)
    if not 0 < len(content) <= MAX_UPLOAD_MB * 10**6:
        raise SlopewiseError(f"A file may have up to {MAX_UPLOAD_MB} MB." if content else "That file is empty.")
    return content


class DeadlineField(forms.Field):
    """A time in UTC, unless it states a zone. The page's script shows and sends the time in the reader's zone."""

    widget = forms.TextInput({"type": "datetime-local"})

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            moment = parse_datetime(value)
        except ValueError:
            moment = None
        if moment is None or not 2000 <= moment.year < 3000:
            raise forms.ValidationError("Give a date and a time, such as 2027-01-31 23:59.")
        # A deadline runs to the end of its minute, as it does for `gradebook`.
        moment = moment.replace(second=59, microsecond=999_999)
        return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).astimezone(timezone.utc)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M")
        return value and value[:16]


class SettingsForm(forms.Form):
    """Each field sets the Assignment field of that name."""

    is_published = forms.BooleanField(label="Students can see it", required=False)
    is_for_everyone = forms.BooleanField(
        label=_EVERYONE, required=False,
        help_text="Otherwise only those listed under Students take it, as for a make-up exam.",
    )  # fmt: skip
    attempts = forms.IntegerField(
        label="Attempts at each question", min_value=1, max_value=1000,
        help_text="Feedback narrows the search for the answer, so keep this low.",
    )  # fmt: skip
    due = DeadlineField(label="Due", required=False)
    grace_minutes = forms.IntegerField(label="Minutes of grace", min_value=0, max_value=10_000)
    accepts_late = forms.BooleanField(label="Take answers after the due date", required=False)
    late_penalty = forms.FloatField(label="Penalty for each day late (% of the points)", min_value=0, max_value=100)
    max_penalty = forms.FloatField(label="Largest penalty (%)", min_value=0, max_value=100)
    solutions_released = forms.BooleanField(
        label="Release the solutions", required=False,
        help_text="This closes the assignment. Students with an extension or a later section keep working until "
        "their own due date, and see the solutions then.",
    )  # fmt: skip


class ExtensionForm(forms.Form):
    """Each field sets the Seat field of that name."""

    extension = DeadlineField(label="Extension until", required=False)
    extra_attempts = forms.IntegerField(label="Extra attempts at each question", min_value=0, max_value=1000)


class RosterForm(forms.Form):
    file = forms.FileField(
        label="Upload a roster",
        required=False,
        help_text="Your LMS's own export, or a table with a column headed student.",
    )
    pasted = forms.CharField(
        label="Or paste one", required=False, strip=False, widget=forms.Textarea({"rows": 6}),
        help_text="Ids or email addresses, lines such as Name <email>, or rows from a spreadsheet with their headings.",
    )  # fmt: skip
    whole_course = forms.BooleanField(
        label=_EVERYONE, required=False, help_text="Tick this if your students come from an LMS."
    )

    @staticmethod
    def carried(name: str, content: bytes) -> str:
        """An uploaded roster as the field `checked`, so that the page that shows the roster can send it again."""
        signed = signing.dumps([name, b64encode(content).decode()], salt="roster", compress=True)
        if len(signed) > _MOST_CARRIED:
            raise SlopewiseError("That file is too large for a roster. Keep only its ids, names and sections.")
        return signed

    def roster(self) -> tuple[str, bytes]:
        """A file's name and content, which is empty if there is no roster."""
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"].strip("\r\n ")
        if checked := self.data.get("checked"):
            try:
                name, content = signing.loads(checked, salt="roster")
            except signing.BadSignature:
                raise SlopewiseError("This form is out of date. Upload the roster again.") from None
            return name, b64decode(content)
        if file and pasted:
            raise SlopewiseError("Upload a roster or paste one, but not both.")
        if file:
            return upload_name(file.name), content_of(file)
        return "roster.csv", _with_heading(pasted).encode()


def _with_heading(pasted: str) -> str:
    """A bare list of ids under the heading that it needs. A list of addresses needs none."""
    first, _, rest = pasted.replace("\r", "").partition("\n")
    if not first or "@" in pasted or is_about_a_person(first):
        return pasted
    if is_about_a_person(first.rstrip(": ").removesuffix("s")):
        return f"student\n{rest}"
    if not rest:
        return "student\n" + re.sub(r"[,;\t]", "\n", first)
    return pasted if set(first) & set(",;\t") else f"student\n{pasted}"


class AssistantForm(forms.Form):
    name = forms.CharField(label="Name", max_length=200)
    identifier = forms.CharField(label="Email or login", max_length=200)


# Asking each target for its options would import every exporter into the server.
TARGETS_OF_OPTION = {
    "versions": ("blackboard", "canvas", "moodle", "pdf", "prairielearn"),
    "max_mb": ("moodle",),
    "paper": ("pdf",),
    "large_print": ("pdf",),
    "same_data": ("pdf",),
    "per_variant": ("canvas",),
    "collect_written": ("blackboard", "canvas", "moodle"),
}


_TARGET_LABELS = {
    "html": "One file for any LMS (HTML)",
    "pdf": "Paper (PDF)",
    "prairielearn": "PrairieLearn",
}


def with_labels(text: str, form: type[forms.Form]) -> str:
    """A command's advice, with the label of the form's box in place of each option such as --max-mb."""
    for name, field in form.base_fields.items():
        text = re.sub(rf"--{name.replace('_', '-')}\b", f"“{field.label}”", text)
    return text


class ExportForm(forms.Form):
    """Each field but `to` is the export option of that name."""

    to = forms.ChoiceField(label="Export for")
    versions = forms.IntegerField(
        label="Versions", required=False, min_value=1, max_value=10_000,
        help_text="For a quiz, the variants to keep; for paper, lettered exams. Empty gives one for each student.",
    )  # fmt: skip
    max_mb = forms.FloatField(label="Moodle's upload limit in MB", required=False, min_value=0.1)
    paper = forms.ChoiceField(label="Paper", required=False, choices=[("", "A4"), ("letter", "US letter")])
    large_print = forms.BooleanField(label="Large print", required=False)
    same_data = forms.BooleanField(
        label="Same data", required=False, help_text="Lets an exam's versions have rows that students have here."
    )
    per_variant = forms.BooleanField(label="A quiz for each variant", required=False)
    collect_written = forms.BooleanField(label="Ask for sentences, not choices", required=False)

    def __init__(self, posted: Mapping[str, Any] | None = None, *, has_class: bool) -> None:
        """Without a class, only the targets that hand out versions are offered, and the versions need a number."""
        super().__init__(posted)
        offered = [name for name in targets() if has_class or name in TARGETS_OF_OPTION["versions"]]
        choices = [(name, _TARGET_LABELS.get(name, name.capitalize())) for name in offered]
        self.fields["to"] = forms.ChoiceField(label="Export for", choices=choices)
        if not has_class:
            del self.fields["same_data"]
            self.fields["versions"] = forms.IntegerField(
                label="Versions", min_value=1, max_value=1000, initial=20,
                help_text="For a quiz, how many variants to draw; for paper, how many lettered exams.",
            )  # fmt: skip

    def options(self) -> dict[str, Any]:
        """The chosen target's own options. Another target's are hidden on the page, but are posted all the same."""
        typed = self.cleaned_data
        return {name: typed[name] for name, own in TARGETS_OF_OPTION.items() if typed["to"] in own and typed.get(name)}


class GradebookForm(forms.Form):
    gradebook = forms.FileField(label="The gradebook that you exported")
    column = forms.CharField(label="Column to fill", required=False, max_length=500, help_text="If it has several.")
    out_of = forms.FloatField(label="Scale to", required=False, help_text="If the file does not give the maximum.")
