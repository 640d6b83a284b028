"""Jobs that look into a data set: what its columns hold, and which questions suit a model of the data."""

import inspect
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from slopewise.core.errors import SlopewiseError
from slopewise.core.rounding import shown
from slopewise.core.tables.data import Column
from slopewise.core.tables.data_files import DataFile, read_data
from slopewise.core.tables.data_sheets import sheet_names
from slopewise.core.tables.missing_codes import same_code, suspected_counts
from slopewise.generator.assignment import bank_index, yaml_with_lines
from slopewise.generator.assignment.fields import DatasetSpec, FileCodebook, Variable, validate
from slopewise.generator.assignment.loading import layered
from slopewise.generator.registry.kinds import all_kinds
from slopewise.generator.wording.variable_names import typeset
from slopewise.web.models import SourceFile
from slopewise.web.staff.assignment_text import questions_of, upload_name
from slopewise.workflows.new.further import FURTHER_KINDS, SUBJECTS
from slopewise.workflows.new.suggest import Trial

MAX_COLUMNS = 200  # The codebook and the model form have a row for each column.
MAX_LEVELS = 30  # A column with more distinct values is not offered as a category.
_LISTED_VALUES = 10  # A summary lists up to this many values.
_TRIAL_ROWS = 2000  # Enough to learn which questions suit a model, and quick to fit.

Fields = dict[str, Any]
"""A codebook, an exercise or a question, as in an assignment file."""


class ColumnInfo(NamedTuple):
    name: str
    label: str
    """The label and unit that the file or the bundled data set gives, before the instructor's own."""
    unit: str
    is_text: bool
    values: tuple[str, ...]
    """The column's distinct values without its missing codes, if they are few enough for a category."""
    summary: str = ""
    suspected: dict[str, int] = {}
    fault: str = ""

    def levels(self, variable: Variable) -> tuple[str, ...]:
        """The groups that the column can be treated as, by their names, the reference first."""
        named = tuple(dict.fromkeys(filter(None, variable.values.values()))) or self.values
        return tuple(dict.fromkeys([*(level for level in variable.levels if level in named), *named]))

    def is_category(self, variable: Variable) -> bool:
        return self.is_text or bool(variable.values or variable.levels)

    def is_binary(self, variable: Variable) -> bool:
        """Whether the column can be the outcome of a logistic regression."""
        return len(self.levels(variable)) == 2 if self.is_category(variable) else self.values == ("0", "1")

    def unanswered(self, variable: Variable) -> dict[str, int]:
        answered = variable.known_codes | set(map(same_code, variable.missing))
        return {code: count for code, count in self.suspected.items() if same_code(code) not in answered}


class DataInfo(NamedTuple):
    name: str
    is_upload: bool
    columns: list[ColumnInfo]
    rows: int = 0
    sheets: tuple[str, ...] = ()
    """A workbook's worksheets, if it has several."""
    sheet: str = ""
    fault: str = ""
    """Why this worksheet cannot be read. Another may be."""
    case_labels: str = ""
    """A bundled data set's column of names. It is no variable, but a panel is clustered by it."""


class Offer(NamedTuple):
    asked: Fields
    example: str
    is_ticked: bool
    can_be_written: bool
    subject: str = ""
    """The further subject under which it was found, if the instructor asked for one."""


class Offers(NamedTuple):
    sample: str
    displays: list[str]
    questions: list[Offer]
    unsuited: list[str]
    """The ids of the exercise's present questions that cannot be asked of its new model."""
    allowed_displays: list[str]
    subjects: dict[str, bool] = {}
    """Whether each further subject has been tried."""


@contextmanager
def _upload(assignment_id: int, data: str) -> Iterator[Path | None]:
    """Yields an uploaded file's path, or None for a bundled data set. Any other name is refused."""
    file = SourceFile.objects.filter(assignment_id=assignment_id, name=data).first()
    if file is None:
        bank_index.find("data set", data)
        yield None
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, upload_name(file.name))
        path.write_bytes(file.content)
        yield path


def _read(path: Path, codebook: FileCodebook) -> DataFile:
    missing = {name: variable.missing for name, variable in codebook.variables.items()}
    groups = codebook.levels_in_file
    return read_data(path, categories=groups, decimal=codebook.decimal, sheet=codebook.sheet, missing=missing)


def describe(assignment_id: int, data: str, codebook: Fields) -> DataInfo:
    with _upload(assignment_id, data) as path:
        if path is None:
            return _bundled(data)
        spec, sheets = validate(FileCodebook, codebook), sheet_names(path.read_bytes(), data)
        sheet = "" if len(sheets) < 2 else spec.sheet if spec.sheet in sheets else sheets[0]
        info = DataInfo(data, True, [], 0, tuple(sheets) if sheet else (), sheet)
        try:
            file = _read(path, spec.model_copy(update={"sheet": sheet}))
            if len(file.data.columns) > MAX_COLUMNS:
                raise SlopewiseError(f"{data} has over {MAX_COLUMNS} columns. Delete those that you do not need.")
        except SlopewiseError as error:
            if not sheet:
                raise
            return info._replace(fault=str(error))
    return info._replace(columns=[_described(file, name) for name in file.data.columns], rows=len(file.data))


def _described(file: DataFile, name: str) -> ColumnInfo:
    column = file.data[name]
    levels = column.as_category().levels or ()
    return ColumnInfo(
        name, file.labels.get(name, ""), "", column.levels is not None, levels if len(levels) <= MAX_LEVELS else (),
        _summary(column), suspected_counts(column), file.faults.get(name, ""),
    )  # fmt: skip


def _summary(column: Column) -> str:
    """The column's values with their counts, or their range, and how many are missing."""
    category, is_missing = column.as_category(), np.isnan(column.values)
    levels, present = category.levels or (), column.values[~is_missing]
    counts = np.bincount(category.values[~is_missing].astype(int), minlength=len(levels))
    if len(levels) <= _LISTED_VALUES:
        values = ", ".join(f"{level[:40]} ({count:,})" for level, count in zip(levels, counts, strict=True))
    elif column.levels is None:
        least, greatest = (typeset(shown(value, 6)) for value in (present.min(), present.max()))
        values = f"{len(levels):,} different numbers from {least} to {greatest}"
    else:
        commonest = ", ".join(levels[at][:40] for at in np.argsort(-counts, kind="stable")[:3])
        values = f"{len(levels):,} different texts, such as {commonest}"
    return f"{values or 'No values'}; {f'{is_missing.sum():,}' if is_missing.any() else 'none'} missing"


def _bundled(data: str) -> DataInfo:
    dataset = validate(DatasetSpec, yaml_with_lines.load(bank_index.find("data set", data)))
    described = []
    for name, variable in dataset.variables.items():
        levels = variable.levels or tuple(filter(None, variable.values.values()))
        values = levels or tuple(sorted(variable.events))
        described.append(ColumnInfo(name, variable.label, variable.unit, bool(levels), values))
    return DataInfo(data, False, described, case_labels=dataset.case_labels)


def _with_codebook(exercise: Fields, codebook: Fields) -> Fields:
    whole: Fields = yaml_with_lines.as_plain(layered(codebook, yaml_with_lines.as_read(exercise, "")))
    whole.pop("ask", None)
    return whole


def offers(assignment_id: int, exercise: Fields, codebook: Fields) -> Offers:
    """The questions that the exercise already has, then the other kinds of a first course that suit its model."""
    whole = _with_codebook(exercise, codebook)
    is_new = "ask" not in exercise and "use" not in exercise
    present = [] if is_new else yaml_with_lines.as_plain(list(questions_of(exercise).values()))
    if "data" not in whole:
        return _offers(whole, None, present)
    with _upload(assignment_id, whole["data"]) as path:
        return _offers(whole | {"data": str(path or whole["data"])}, path, present)


def _offers(exercise: Fields, upload: Path | None, present: list[Fields]) -> Offers:
    trial = Trial(exercise)
    drawn = trial.attempt(1) if present else None
    if present and not drawn and (own := Trial(exercise | {"ask": present}).attempt(1)) and not own.variant.models:
        return _without_a_model(exercise | {"ask": present}, present)
    if drawn:
        source, displays = trial.plan.source, list(trial.plan.spec.show)
        sample = "all" if source.is_fixed else str(source.size)
    else:
        exercise = {name: value for name, value in exercise.items() if name not in ("sample", "show")}
        trial = Trial(exercise)
        sample, displays = trial.sample().size, trial.displays()
    settings = {"sample": sample, "show": displays}
    trial = (upload and _on_fewer_rows(exercise | settings, upload)) or trial
    kept = _still_suited(trial, present, settings)
    unsuited = [_id_of(asked) for asked, example in zip(present, kept, strict=True) if example is None]
    found = [_offer(asked, example, True) for asked, example in zip(present, kept, strict=True) if example is not None]
    usual = trial.usual_questions(**settings) if trial.plan.spec.model else []
    for asked, prompt in usual:
        _add_if_new(found, _offer(asked, prompt, not present or _id_of(asked) in unsuited))
    left_out = {"essay", "upload", "coefficient", *FURTHER_KINDS, *(asked["kind"] for asked, _ in usual)}
    _add_those_that_suit(found, trial, [{"kind": name} for name in all_kinds() if name not in left_out], settings)
    return Offers(sample, displays, found, unsuited, trial.allowed_displays(), dict.fromkeys(SUBJECTS, False))


def with_subject(assignment_id: int, exercise: Fields, codebook: Fields, before: Offers, subject: str) -> Offers:
    """The offers with those of one further subject added. Each takes a trial, so none is tried until it is wanted."""
    whole: Fields = _with_codebook(exercise, codebook) | {"sample": before.sample, "show": before.displays}
    found = list(before.questions)
    with ExitStack() as files:
        path = files.enter_context(_upload(assignment_id, whole["data"])) if "data" in whole else None
        whole |= {"data": str(path)} if path else {}
        trial = (path and _on_fewer_rows(whole, path)) or Trial(whole)
        _add_those_that_suit(found, trial, trial.further_questions(subject), {}, subject)
    return before._replace(questions=found, subjects=before.subjects | {subject: True})


def _add_those_that_suit(
    found: list[Offer], trial: Trial, candidates: list[Fields], settings: Fields, subject: str = ""
) -> None:
    taken = {_id_of(offer.asked) for offer in found}
    for asked in candidates:
        if _id_of(asked) not in taken and (drawn := trial.attempt(1, **settings, ask=[asked])):
            _add_if_new(found, _offer(asked, drawn.variant.questions[0].prompt, False)._replace(subject=subject))


def _add_if_new(found: list[Offer], offer: Offer) -> None:
    """Two kinds can come to the same question, as `t-statistic` and `z-statistic` do in a logistic regression."""

    def words_of(each: Offer) -> list[str]:
        return sorted(re.findall(r"\w+", each.example))

    if not any(_id_of(each.asked) == _id_of(offer.asked) or words_of(each) == words_of(offer) for each in found):
        found.append(offer)


def _without_a_model(exercise: Fields, present: list[Fields]) -> Offers:
    """Such an exercise keeps its own questions, since the others that could be offered are about a model."""
    trial = Trial(exercise)
    spec, examples = trial.plan.spec, _still_suited(trial, present, {})
    sample = "" if not spec.data else "all" if trial.plan.source.is_fixed else str(trial.plan.source.size)
    found = [_offer(asked, example or "", True) for asked, example in zip(present, examples, strict=True)]
    return Offers(sample, list(spec.show), found, [], ["data", "table"] if spec.data else [])


def _on_fewer_rows(exercise: Fields, upload: Path) -> Trial | None:
    """A trial on part of a large file, since each trial fits its model to all of its file."""
    codebook = validate(FileCodebook, {name: exercise[name] for name in FileCodebook.model_fields if name in exercise})
    rows = _read(upload, codebook).data
    if len(rows) <= _TRIAL_ROWS:
        return None
    part = upload.with_name("part of the file.csv")
    part.write_bytes(rows.take(np.random.default_rng(0).permutation(len(rows))[:_TRIAL_ROWS]).to_csv().encode())
    smaller = Trial(exercise | {"data": str(part), "sheet": "", "decimal": "."})
    return smaller if smaller.attempt() else None


def _still_suited(trial: Trial, present: list[Fields], settings: Fields) -> list[str | None]:
    """How each question reads, or None for one that cannot be asked. A question may need the others beside it."""
    if present and (drawn := trial.attempt(1, **settings, ask=present)):
        return [question.prompt or question.text for question in drawn.variant.questions]
    alone = (trial.attempt(1, **settings, ask=[asked]) for asked in present)
    return [drawn.variant.questions[0].prompt if drawn else None for drawn in alone]


def _id_of(asked: Fields) -> str:
    return str(asked.get("id") or asked.get("kind"))


def _offer(asked: Fields, prompt: str, is_ticked: bool) -> Offer:
    kind = all_kinds()[asked["kind"]]
    return Offer(asked, prompt or kind.summary, is_ticked, "answer" in inspect.signature(kind.declare).parameters)
