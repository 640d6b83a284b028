"""Reads and edits an assignment file for the builder. The text stays the one record of what was built."""

import hashlib
import re
import tempfile
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from slopewise.core.errors import SlopewiseError
from slopewise.core.question_ids import full_id
from slopewise.core.release.records import Assignment
from slopewise.core.tables import stat_files
from slopewise.generator.assignment import bank_index, yaml_with_lines
from slopewise.generator.assignment.bank_copies import BankCopies
from slopewise.generator.assignment.fields import AssignmentSpec, validate
from slopewise.web.services.issuing import ASSIGNMENT_FILE
from slopewise.web.staff.yaml_comments import with_comments_of

# YAML is left out, since a codebook's `file` could name any path on the server.
DATA_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods", *stat_files.SUFFIXES)
_LONGEST_STEM = 180  # In bytes. File systems allow 255, and a second upload of a name gets a number.


def upload_name(given: str) -> str:
    path = PurePosixPath(given.replace("\\", "/"))
    if path.suffix.lower() not in DATA_ENDINGS:
        raise SlopewiseError(f"'{path.name[:80]}' is not a table. Upload one of: {', '.join(DATA_ENDINGS)}.")
    # Only what Windows forbids in a name is replaced. macOS sends accents decomposed, and YAML is read composed.
    stem = re.sub(r'[<>:"|?*\x00-\x1f\x7f]', "-", unicodedata.normalize("NFC", path.stem))
    stem = stem.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
    return (" ".join(stem.split()).lstrip(". ") or "data") + path.suffix


def fields_of(text: str) -> dict[str, Any]:
    """Reads the text with the generator's own parser, so that the builder and the generator cannot disagree."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ASSIGNMENT_FILE).write_bytes(text.encode())
        fields = yaml_with_lines.load(Path(folder, ASSIGNMENT_FILE))
    if not isinstance(fields, dict) or not isinstance(fields.get("exercises"), list):
        raise SlopewiseError(f"{ASSIGNMENT_FILE} needs `exercises`, with a list under it.")
    return fields


class _Dumper(yaml.SafeDumper):
    """Every value is read back as text, so `2` and `no` need no quotation marks."""

    yaml_implicit_resolvers = {"<": yaml.SafeDumper.yaml_implicit_resolvers["<"]}

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # Without double quotation marks, empty text is read as nothing, and some kinds of line end are changed.
        return super().represent_scalar(tag, value, style if value and value.isprintable() else '"')

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def text_of(fields: Mapping[str, Any], comments_from: str = "") -> str:
    ordered = {name: fields[name] for name in sorted(fields, key=lambda name: name == "exercises")}
    text = yaml.dump(
        yaml_with_lines.as_plain(ordered),
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=110,
    )
    return with_comments_of(comments_from, text)


def spelt_out(item: Any, field: str) -> dict[str, Any]:
    """An exercise or question as a mapping, even where the file gives only its `use` or `kind`."""
    return item if isinstance(item, dict) else {field: str(item)}


def id_of(exercise: Any) -> str:
    fields = spelt_out(exercise, "use")
    return str(fields.get("id") or fields.get("use") or "")


def with_exercises(text: str, added: list[Any]) -> str:
    """The text with these exercises added, each under an id that no other exercise has."""
    fields = fields_of(text)
    for exercise in added:
        taken = {"answers", *(id_of(other).casefold() for other in fields["exercises"])}
        names = (id_of(exercise) + f"-{number}" * (number > 1) for number in range(1, len(taken) + 2))
        free = next(name for name in names if name.casefold() not in taken)
        fields["exercises"].append(exercise if free == id_of(exercise) else spelt_out(exercise, "use") | {"id": free})
    return text_of(fields, comments_from=text)


def exercise_in(text: str, name: str) -> dict[str, Any]:
    for exercise in fields_of(text)["exercises"]:
        if id_of(exercise) == name:
            return spelt_out(yaml_with_lines.as_plain(exercise), "use")
    raise SlopewiseError(f"The assignment no longer has an exercise called '{name[:80]}'.")


def with_exercise_changed(text: str, exercise: Mapping[str, Any]) -> str:
    """The text with this exercise in place of the one that has its id."""
    fields = fields_of(text)
    fields["exercises"] = [exercise if id_of(each) == id_of(exercise) else each for each in fields["exercises"]]
    return text_of(fields, comments_from=text)


def _codebooks(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The file's codebooks by data file, once they are known to be valid."""
    validate(AssignmentSpec, {"exercises": ["any"], "codebooks": fields.get("codebooks") or {}})
    codebooks: dict[str, Any] = yaml_with_lines.as_plain(fields.get("codebooks") or {})
    return codebooks


def codebook_in(text: str, data: str) -> dict[str, Any]:
    return dict(_codebooks(fields_of(text)).get(data, {}))


def with_codebook(text: str, data: str, codebook: Mapping[str, Any]) -> str:
    """The text with this codebook for the data file. An empty codebook is left out."""
    fields = fields_of(text)
    fields["codebooks"] = {name: each for name, each in (_codebooks(fields) | {data: codebook}).items() if each}
    if not fields["codebooks"]:
        del fields["codebooks"]
    return text_of(fields, comments_from=text)


def with_title(text: str, title: str) -> str:
    return text_of({"title": title} | fields_of(text) | {"title": title}, comments_from=text)


def fingerprint(value: object) -> str:
    """A form carries the fingerprint of what it edits, which shows whether another tab has changed that meanwhile."""
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()


def questions_of(exercise: Any, issued: Assignment | None = None) -> dict[str, dict[str, Any]]:
    """An exercise's questions by id, its own or the bank's. An issued exercise keeps the bank's as they were then."""
    fields = spelt_out(exercise, "use")
    kept = next((each for each in (issued.exercises if issued else ()) if each.id == id_of(exercise)), None)
    asked = fields.get("ask") or BankCopies(kept).exercise(str(fields.get("use")))["ask"]
    questions = [spelt_out(question, "kind") for question in (asked if isinstance(asked, list) else [asked])]
    return {str(question.get("id") or question.get("kind")): dict(question) for question in questions}


def with_marking(text: str, changes: Mapping[str, Mapping[str, str]], issued: Assignment | None = None) -> str:
    """`changes` has new fields by EXERCISE.QUESTION. An empty value removes its field."""
    fields = fields_of(text)
    for place, exercise in enumerate(fields["exercises"]):
        before = questions_of(exercise, issued)
        after = [
            {
                field: value
                for field, value in {**asked, **changes.get(full_id(id_of(exercise), name), {})}.items()
                if value != ""
            }
            for name, asked in before.items()
        ]
        if after != list(before.values()):
            fields["exercises"][place] = spelt_out(exercise, "use") | {"ask": after}
    return text_of(fields, comments_from=text)


@cache
def shelf_titles(shelf: bank_index.Shelf) -> dict[str, str]:
    return {name: str(yaml_with_lines.load(path)["title"]) for name, path in bank_index.shelf(shelf).items()}


@cache
def bank_by_topic() -> dict[str, dict[str, str]]:
    """Each bank exercise's questions, under the ready assignment that uses it, or else the nearest in topic."""
    topics = {
        name: set(yaml_with_lines.load(path).get("topics", ())) for name, path in bank_index.shelf("exercise").items()
    }
    ready = {
        title: [
            str(spelt_out(item, "use").get("use"))
            for item in yaml_with_lines.load(bank_index.find("assignment", name))["exercises"]
        ]
        for name, title in shelf_titles("assignment").items()
    }
    found: dict[str, dict[str, str]] = {title: {} for title in ready}
    for name, own in topics.items():
        nearness = {
            title: (name in used, sum(len(own & topics.get(other, set())) for other in used))
            for title, used in ready.items()
        }
        found[max(nearness, key=nearness.__getitem__)][name] = ", ".join(questions_of(name))
    return found


_BOXES = {
    "levels": "Groups", "missing": "Codes for missing", "values": "Names of the codes", "logged": "Already logged",
    "sample": "Rows for each student", "show": "Show students", "family": "Kind of regression",
    "errors": "Standard errors", "cluster": "Cluster the standard errors by", "case_weights": "Weight the cases by",
    "absorb": "Absorb the fixed effects of",
}  # fmt: skip


def for_the_builder(message: str) -> str:
    """An error's message for an instructor who has not seen the file: no line number, and boxes in place of fields."""
    message = re.sub(rf"^{re.escape(ASSIGNMENT_FILE)}, line \d+: ", "", message)
    return re.sub(f"`({'|'.join(_BOXES)})`", lambda field: f"“{_BOXES[field[1]]}”", message)


def tolerances_in(text: str, issued: Assignment | None = None) -> dict[str, str]:
    """Each question's own tolerance, by EXERCISE.QUESTION. A tolerance with several fields is left out."""
    return {
        full_id(id_of(exercise), name): str(asked.get("tolerance", ""))
        for exercise in fields_of(text)["exercises"]
        for name, asked in questions_of(exercise, issued).items()
        if isinstance(asked.get("tolerance", ""), str)
    }
