"""Writes a commented assignment file, with the questions that suit a data set and a model."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula.terms import parse_formula
from slopewise.core.release.own_names import refuse_release_names
from slopewise.core.tables.data_files import read_data
from slopewise.core.tables.missing_codes import suspected_counts
from slopewise.generator.assignment import bank_index
from slopewise.generator.sampling.redraw_loop import ExercisePlan
from slopewise.generator.sampling.unanswered_codes import Unanswered, question_about
from slopewise.workflows.frames import FileOrFrame, frame_as_csv, is_frame
from slopewise.workflows.new.further import Asked
from slopewise.workflows.new.suggest import Trial, exercise_id

_EXAMPLE = ("penguins", "body_mass_g ~ flipper_length_mm + species")
_TO_ANSWER = "# To answer: "
_FILE = """\
# Try it:   slopewise verify {file}
# Issue it: slopewise generate {file} --roster roster.csv -o release
# `slopewise list` names every kind of question, display, bank exercise and bundled data set.
title: Regression problems
exercises:
  # - use: by-hand  # an exercise from the bank
  - id: {id}
    data: {data}
    model: {model}
{rest}"""


def _yaml(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ~+*()./^-]*(?<! )", text) else json.dumps(text, ensure_ascii=False)


def new(
    file: str | Path, *, data: "FileOrFrame | None" = None, model: str | None = None, family: str = "",
    errors: str = "", cluster: str = "", case_weights: str = "", absorb: Sequence[str] = (),
) -> Path:  # fmt: skip
    """Write an assignment file with questions that suit the data and model, or an example if neither is given.

    `data` is a file, a bundled data set, or a data frame, which is saved as CSV beside the assignment. The last
    five are the exercise's fields of those names. Without them, an outcome with two values gets a logistic regression.
    """
    absorbed = [absorb] if isinstance(absorb, str) else list(absorb)
    given = {"family": family, "errors": errors, "cluster": cluster, "case_weights": case_weights, "absorb": absorbed}
    method = {name: value for name, value in given.items() if value}
    path = Path(file)
    refuse_release_names(path)
    if path.exists():
        raise SlopewiseError(f"{path} already exists. Name a new file, or delete that one first.")
    if (data is None) != (model is None) or (method and data is None):
        raise SlopewiseError('Give both --data and --model, as in --data wages.csv --model "wage ~ educ".')
    if data is None or model is None:
        return _write(path, *_EXAMPLE, {})
    if not is_frame(data):
        return _write(path, str(data), model, method)
    saved = path.with_suffix(".csv")
    if saved.exists():
        raise SlopewiseError(f"The data frame would be saved as {saved}, which already exists. Name a new assignment.")
    saved.parent.mkdir(parents=True, exist_ok=True)
    try:
        saved.write_bytes(frame_as_csv(data))
        return _write(path, str(saved), model, method)
    except BaseException:
        saved.unlink(missing_ok=True)
        raise


def _write(path: Path, data: str, model: str, method: Mapping[str, Any]) -> Path:
    is_bundled = not Path(data).is_file() and data in bank_index.names_on("data set")
    fields = {"file": " ".join(path.name.split()), "id": exercise_id(data)}
    fields["model"] = _yaml(parse_formula(model).text)

    suspected = _suspected(Path(data), parse_formula(model).columns)
    # The questions are tried without the suspected codes, but the file leaves their meaning to the instructor.
    variables = {name: {"missing": list(codes)} for name, codes in suspected.items()}
    source = data if is_bundled else str(Path(data).absolute())
    exercise = {"id": fields["id"], "data": source, "model": model, "variables": variables, **method}
    trial = Trial(exercise) if method else Trial.in_suitable_family(exercise)
    sample, displays = trial.sample(), trial.displays()
    lines = [
        *_method(method, trial.plan),
        *_codebook(trial.plan, is_bundled, suspected),
        f"sample: {sample.size}  # {sample.reason}",
        f"show: [{', '.join(displays)}]  # add summary to print the software's output",
        "ask:",
        *(f"  - {_question(asked)}" for asked, _ in trial.usual_questions(sample=sample.size, show=displays)),
    ]
    if optional := trial.optional_questions():
        lines += ["  # These suit the model too:", *(f"  # - {_question(asked)}" for asked in optional)]
    rest = "".join(f"    {line}\n" for line in lines)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        _FILE.format(**fields, data=_yaml(data if is_bundled else _from(path.parent, Path(data))), rest=rest).encode()
    )
    return path


def open_questions(file: Path) -> list[str]:
    """What a file from `new` asks the instructor to answer before it can be issued."""
    return re.findall(f"^ *{_TO_ANSWER}(.*)", file.read_text(encoding="utf-8"), re.MULTILINE)


def _suspected(data: Path, columns: Sequence[str]) -> Unanswered:
    if not data.is_file() or data.suffix.lower() in (".yaml", ".yml"):
        return {}
    found = read_data(data, columns).data.columns
    return {name: counts for name in columns if name in found and (counts := suspected_counts(found[name]))}


def _from(folder: Path, data: Path) -> str:
    try:
        return Path(os.path.relpath(data.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return data.resolve().as_posix()


def _method(given: Mapping[str, Any], plan: ExercisePlan) -> Iterator[str]:
    if not given and plan.spec.family == "logistic":
        yield "family: logistic  # the outcome has two values; `new --family linear` fits a line to a 0/1 outcome"
    for name, value in given.items():
        yield f"{name}: " + (_yaml(value) if isinstance(value, str) else f"[{', '.join(map(_yaml, value))}]")


def _codebook(plan: ExercisePlan, is_bundled: bool, suspected: Unanswered) -> Iterator[str]:
    if is_bundled:
        yield "# This data set brings its own labels and units; `variables` would override them."
        return
    yield "case: case  # what one row is: worker, county, film"
    yield "variables:  # sentences use these; give each number a unit in the plural, such as dollars or years"
    for name in plan.variations[0].formula_columns:
        levels = plan.source.pool(plan.variations[0])[name].levels
        label = f"label: {json.dumps(plan.words.label(name), ensure_ascii=False)}"
        if name in suspected:
            yield f"  {_TO_ANSWER}{question_about(name, suspected[name])}"
        if levels is None:
            yield f'  {_yaml(name)}: {{{label}, unit: ""}}'
        else:
            # The reference alone suits either answer about a suspected code.
            named = levels[:1] if name in suspected else plan.source.rows[name].levels or levels
            listed = ", ".join(map(_yaml, named))
            yield f"  {_yaml(name)}: {{{label}, levels: [{listed}]}}  # the first is the reference"


def _question(asked: Asked) -> str:
    kind: str = asked["kind"]
    if "term" not in asked:
        return kind + "  # at values drawn for each student; or {kind: predict, at: {NAME: VALUE}}" * (
            kind == "predict"
        )
    fields = asked | {"term": json.dumps(asked["term"], ensure_ascii=False)}
    line = "{" + ", ".join(f"{name}: {value}" for name, value in fields.items()) + "}"
    return line + "  # add `answer: written` to have students write it" * kind.startswith("interpret-")
