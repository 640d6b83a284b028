"""Reads an assignment file, filling in what it takes from the bank and from codebooks."""

import inspect
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import msgspec
from pydantic import create_model

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.estimation.estimator import Feature
from slopewise.core.estimation.estimators import estimator_for
from slopewise.core.estimation.specification import Method
from slopewise.core.keys.sentence_key import FAULTS
from slopewise.core.release.records import Assignment, Exercise
from slopewise.core.tables.text_tables import fold
from slopewise.generator.assignment import bank_index, yaml_with_lines
from slopewise.generator.assignment.bank_copies import BankCopies, fields_as_issued
from slopewise.generator.assignment.fields import (
    AssignmentSpec,
    Codebook,
    DatasetSpec,
    ExerciseSpec,
    Marking,
    MethodFields,
    Presentation,
    QuestionSpec,
    Simulation,
    validate,
)
from slopewise.generator.assignment.own_pictures import embed_pictures
from slopewise.generator.assignment.unsupported import check_method_fields
from slopewise.generator.assignment.yaml_with_lines import Fields, blame, merged
from slopewise.generator.registry.displays import all_displays, display_named
from slopewise.generator.registry.families import display_for, forms_of, kind_for
from slopewise.generator.registry.kinds import Kind, all_kinds, kind_named

_NO_ROWS = {"rows": 3, "columns": {"unused": {}}}
"""The source of an exercise that has no data. No column of it is handed out."""
_NEED_DATA = ("model", "models", "show", "sample", "derive", "where", "columns", "variables", "case_labels", "require")
_NEED_A_MODEL = ("subset", "vary", *MethodFields.model_fields)


@dataclass(frozen=True)
class QuestionEntry:
    id: str
    kind: Kind
    spec: QuestionSpec
    options: dict[str, Any]
    raw: Any


@dataclass(frozen=True)
class ExerciseEntry:
    spec: ExerciseSpec
    questions: tuple[QuestionEntry, ...]
    origin: Path | Simulation
    raw: Fields
    borrowed: dict[str, Any]
    """The fields taken from the bank and from a bundled data set, of which the release keeps a copy."""
    is_issued: bool = False
    """Whether students already have problems from it, which later students' problems must match."""

    @property
    def definition(self) -> str:
        return msgspec.json.encode(
            self.spec.model_dump(exclude_defaults=True, exclude={"ask"})
            | {"ask": {entry.id: entry.spec.model_dump(exclude_defaults=True) for entry in self.questions}}
        ).decode()


@dataclass(frozen=True)
class AssignmentFile:
    spec: AssignmentSpec
    exercises: tuple[ExerciseEntry, ...]
    borrowed: dict[str, Any]
    """A ready assignment's fields, by its name, of which the release keeps a copy."""


def read_assignment(name: str | Path, issued: Assignment | None = None, afresh: Collection[str] = ()) -> AssignmentFile:
    """`name` is a YAML file, a ready assignment or one exercise from the bank.

    What an `issued` exercise took from the bank comes from its record, unless its id is in `afresh`.
    """
    path = Path(name)
    kept = {exercise.id: exercise for exercise in (issued.exercises if issued else ()) if exercise.id not in afresh}
    if path.is_file():
        raw = yaml_with_lines.load(path)
        embed_pictures(raw, path.parent)
        return _assignment(raw, path.parent, kept)
    name, bank, ready = str(name), bank_index.names_on("exercise"), bank_index.names_on("assignment")
    if issued and name in issued.borrowed:
        raw = yaml_with_lines.as_read(issued.borrowed[name], f"The release's copy of '{name}'")
    elif name in bank or (name in kept and "exercise" in kept[name].borrowed):
        title = BankCopies(kept.get(name)).exercise(name)["title"]
        return _assignment({"title": title, "exercises": [name]}, path.parent, kept)
    elif name in ready:
        raw = yaml_with_lines.load(bank_index.find("assignment", name))
        if issued and issued.title == raw["title"]:
            # Format 1 kept no copy of a ready assignment, so its list of exercises comes from what was issued.
            raw |= {"text": issued.text, "exercises": [exercise.id for exercise in issued.exercises]}
    else:
        near = [*map(str, path.parent.glob("*.y*ml")), *ready, *bank]
        raise SlopewiseError(f"There is no file or bundled assignment called '{name}'. {suggest(name, near)}")
    file = _assignment(raw, bank_index.folder_of("assignment"), kept)
    return replace(file, borrowed={name: yaml_with_lines.as_plain(raw)})


def _assignment(raw: Any, folder: Path, kept: Mapping[str, Exercise]) -> AssignmentFile:
    spec = validate(AssignmentSpec, raw)
    _check_causes(spec, raw)
    shared = {name: raw[name] for name in Presentation.model_fields if name in raw}
    codebooks = raw.get("codebooks", {})
    exercises = tuple(_exercise(item, shared, codebooks, folder, kept) for item in raw["exercises"])
    _check_codebooks(raw, exercises, folder)
    _check_distinct("exercise", [(entry.spec.id, entry.raw) for entry in exercises])
    return AssignmentFile(spec, exercises, {})


def _as_path(data: str) -> Path:
    return Path(data.replace("\\", "/"))


def _check_codebooks(raw: Fields, exercises: Sequence[ExerciseEntry], folder: Path) -> None:
    """A codebook under a misspelt name would be ignored. The name is never opened, so it can reveal no other folder."""
    for name in raw.get("codebooks", {}):
        beside = [path.name for path in folder.iterdir()]
        known = [*(entry.spec.data for entry in exercises), *beside, *bank_index.names_on("data set")]
        with blame(raw, "codebooks", name):
            if _as_path(name) not in map(_as_path, known):
                raise SlopewiseError(f"No exercise has '{name}' as its `data`. {suggest(name, known)}")


def as_issued(issued: Exercise, entry: ExerciseEntry) -> ExerciseEntry:
    """The exercise as its release holds it, on the rows of `entry`."""
    raw = yaml_with_lines.as_read(fields_as_issued(issued), entry.raw.place)
    spec = validate(ExerciseSpec, raw)
    questions = tuple(_question(question, {}, spec) for question in raw["ask"])
    return replace(entry, spec=spec, questions=questions, raw=raw)


def _short_for(field: str, raw: Any) -> Any:
    """`- pre` is short for `- {kind: pre}`, and `- by-hand` for `- {use: by-hand}`."""
    if not isinstance(raw, str):
        return raw
    fields = Fields({field: raw})
    fields.place = getattr(raw, "place", "")
    return fields


def _exercise(
    item: Any, shared: dict[str, Any], codebooks: Mapping[str, Fields], folder: Path, kept: Mapping[str, Exercise]
) -> ExerciseEntry:
    own = _short_for("use", item)
    if not isinstance(own, Fields):
        validate(ExerciseSpec, own)
    check_method_fields(own)
    copies = BankCopies(kept.get(str(own.get("id", own.get("use")))))
    base: dict[str, Any] = {}
    borrowed = {}
    if isinstance(own.get("use"), str):
        with blame(own, "use"):
            borrowed["exercise"] = _placed_at(own, "use", copies.exercise(own["use"]))
        base = {"id": own["use"], **borrowed["exercise"]}
        if "model" in own or "models" in own:
            base = {name: value for name, value in base.items() if name not in ("model", "models")}
    raw = layered({**base, **shared}, own)
    with blame(raw, "data"):
        data = validate(ExerciseSpec, raw).data
        origin: Path | Simulation
        codebook: dict[str, Any]
        if not data:
            origin, codebook = validate(Simulation, _NO_ROWS), {"show": []}
        elif path := _own_file(data, folder) if "data" in own else None:
            is_described = path.suffix.lower() in (".yaml", ".yml")
            origin, codebook = _described(yaml_with_lines.load(path), path.parent) if is_described else (path, {})
        else:
            borrowed["data set"] = _placed_at(raw, "data", copies.data_set(data))
            origin, codebook = _described(borrowed["data set"], bank_index.folder_of("data set"))
    for name, described in codebooks.items():
        if _as_path(name) == _as_path(data):
            codebook = layered(codebook, described)
    raw = layered(codebook, raw)
    spec = validate(ExerciseSpec, raw)
    _check_exercise(spec, raw)
    return ExerciseEntry(
        spec, _questions(spec, raw), origin, raw, yaml_with_lines.as_plain(borrowed), bool(copies.issued)
    )


def _check_exercise(spec: ExerciseSpec, raw: Fields) -> None:
    _check_causes(spec, raw)
    with blame(raw, "model"):
        if spec.model and spec.models:
            raise SlopewiseError("Give either `model` or `models`.")
        if spec.models and set(spec.models) == spec.hidden_models:
            raise SlopewiseError("At least one of the `models` must not be hidden.")
    _check_what_is_lacking(spec, raw)
    for method in spec.methods.values():
        with blame(raw, "errors"):
            if method.cluster and method.errors != "hc1":
                raise SlopewiseError(
                    f"Clustered errors are always of type HC1, so leave out `errors: {method.errors}`."
                )
        _check_logistic(method, raw)
    with blame(raw, "id"):
        if fold(spec.id) == "answers":
            raise SlopewiseError("An exercise cannot be called 'answers': its data would replace the answer sheet.")
    for position, name in enumerate(spec.show):
        with blame(raw, "show", position):
            display_named(str(name))
            for method in spec.shown_methods:
                _check_estimator(name, display_for(name, method.family).needs, method)


def _check_logistic(method: Method, raw: Fields) -> None:
    for field in ("cluster", "errors", "case_weights", "absorb") if method.family == "logistic" else ():
        if getattr(method, field) != getattr(Method("logistic"), field):
            with blame(raw, field):
                raise SlopewiseError(
                    f"A logistic regression cannot have `{field}`: Slopewise fits it only without weights or absorbed "
                    f"effects, and with the usual standard errors. Leave `{field}` out, or leave out `family` to fit "
                    "a linear probability model."
                )


def _check_what_is_lacking(spec: ExerciseSpec, raw: Fields) -> None:
    """An exercise may have no model, and then no data, so long as none of its fields needs them."""
    for field in () if spec.data else _NEED_DATA:
        with blame(raw, field):
            if getattr(spec, field):
                raise SlopewiseError(f"`data` is missing, and `{field}` needs it.")
    for field in () if spec.formulas else _NEED_A_MODEL:
        with blame(raw, field):
            if getattr(spec, field) != ExerciseSpec.model_fields[field].default:
                raise SlopewiseError(f"`{field}` needs a model. Give either `model` or `models`.")
    for position, name in enumerate(() if spec.formulas else spec.show):
        with blame(raw, "show", position):
            if name in all_displays() and name not in ("data", "table"):
                raise SlopewiseError(f"The display `{name}` needs a model. Give either `model` or `models`.")


def _check_model_asked_about(question: QuestionEntry, spec: ExerciseSpec) -> None:
    if question.kind.needs_model and not spec.formulas:
        raise SlopewiseError(f"`{question.kind.name}` needs a model. Give either `model` or `models`.")
    names = {str(number): name for number, name in enumerate(spec.formulas, 1)} | {name: name for name in spec.formulas}
    is_hidden = names.get(str(question.spec.model)) in spec.hidden_models
    if is_hidden and question.kind.needs_model and not question.spec.prompt:
        raise SlopewiseError(
            f"Students are not told of the hidden model '{question.spec.model}', so this question needs a `prompt`."
        )


def _questions(spec: ExerciseSpec, raw: Fields) -> tuple[QuestionEntry, ...]:
    inherited = {name: raw[name] for name in Marking.model_fields if name in raw}
    asked = [raw["ask"]] if isinstance(raw["ask"], str) else raw["ask"]
    questions = tuple(_question(_short_for("kind", question), inherited, spec) for question in asked)
    for question in questions:
        with blame(question.raw, "kind"):
            _check_model_asked_about(question, spec)
            _check_estimator(question.kind.name, question.kind.needs, _method_of(question.spec.model, spec))
    _check_distinct("question", [(entry.id, entry.raw) for entry in questions])
    return questions


def _placed_at(raw: Any, field: str, lent: dict[str, Any]) -> dict[str, Any]:
    """Fields from the bank, placed at the line that borrows them, since the instructor can change only that file."""
    place = yaml_with_lines.place_of(raw, [field])
    placed: dict[str, Any] = yaml_with_lines.as_read(yaml_with_lines.as_plain(lent), place)
    return placed


def _method_of(model: object, spec: ExerciseSpec) -> Method:
    """The method of the model that a question names, or else of the last."""
    by_number = {str(number): method for number, method in enumerate(spec.methods.values(), 1)}
    return (by_number | spec.methods).get(str(model), spec.method)


def _check_estimator(name: str, needs: Feature, method: Method) -> None:
    estimator = estimator_for(method)
    if Feature.LOGISTIC_MODEL in needs & ~estimator.features:
        raise SlopewiseError(f"`{name}` is for a logistic regression. Add `family: logistic` to the exercise.")
    if lacking := estimator.lacks(needs):
        raise SlopewiseError(f"`{name}` does not suit a {estimator.name}. It needs {lacking[0]}.")


def layered(base: dict[str, Any], over: Fields) -> Fields:
    """`over` on top of `base`. Most fields are replaced, but `variables`, `credit` and `weights` are merged."""
    result = merged(base, over)
    for name, depth in (("variables", 1), ("credit", 0), ("weights", 0)):
        if isinstance(base.get(name), dict) and isinstance(over.get(name), Fields):
            result[name] = merged(base[name], over[name], depth)
    return result


def _own_file(data: str, folder: Path) -> Path | None:
    """The path of the instructor's data file, or None if `data` names a bundled data set."""
    if not Path(data).suffix and not (folder / data).is_file():
        return None
    path = folder / _as_path(data)
    if not path.is_file():
        near = [item.name for item in path.parent.glob("*") if item.is_file()]
        raise SlopewiseError(f"There is no file {path}. {suggest(path.name, near)}")
    return path


def _described(raw: Any, folder: Path) -> tuple[Path | Simulation, dict[str, Any]]:
    """Where a data set's rows come from, and the codebook that comes with them."""
    dataset = validate(DatasetSpec, raw)
    file = bank_index.statsmodels_file(dataset.statsmodels) if dataset.statsmodels else folder / dataset.file
    return dataset.simulate or file, {name: raw[name] for name in Codebook.model_fields if name in raw}


@cache
def question_spec(name: str, family: str = "linear") -> type[QuestionSpec]:
    """The fields of one kind: those of every question, and the parameters of its declaration."""
    declare = kind_for(name, family).declare
    types = get_type_hints(declare, include_extras=True)
    options: dict[str, Any] = {
        option.name: (types[option.name], ... if option.default is option.empty else option.default)
        for option in list(inspect.signature(declare).parameters.values())[1:]
    }
    return create_model(name if family == "linear" else f"{name}-{family}", __base__=QuestionSpec, **options)


def _question(own: Any, inherited: dict[str, Any], exercise: ExerciseSpec) -> QuestionEntry:
    with blame(own, "kind"):
        name = own.get("kind") if isinstance(own, Fields) else None
        if not isinstance(name, str):
            raise SlopewiseError("A question needs a `kind`, as in {kind: predict, at: {x: 12}}.")
        kind_named(str(name))
    family = _method_of(own.get("model"), exercise).family
    spec = validate(question_spec(str(name), family), layered(inherited, own))
    parameters = inspect.signature(kind_for(name, family).declare).parameters
    options = {field: value for field, value in spec if field in parameters}
    if "mistakes" not in options and "wrong" not in options:
        _check_causes(spec, own)
    return QuestionEntry(spec.id or spec.kind, kind_for(name, family), spec, options, own)


def _check_causes(spec: Marking, raw: Any) -> None:
    if not (spec.credit or spec.weights):
        return  # Listing the causes imports every kind.
    causes = dict.fromkeys(cause for name in all_kinds() for kind in forms_of(name) for cause in kind.causes)
    for field, known in (("credit", causes), ("weights", FAULTS)):
        for cause in getattr(spec, field):
            with blame(raw, field, cause):
                if cause not in known:
                    raise SlopewiseError(f"There is no cause called '{cause}'. {suggest(cause, known)}")


def _check_distinct(noun: str, entries: list[tuple[str, Any]]) -> None:
    seen = set()
    for name, raw in entries:
        with blame(raw, "id"):
            if fold(name) in seen:
                raise SlopewiseError(f"Two {noun}s are called '{name}'. Give one of them another `id`.")
        seen.add(fold(name))
