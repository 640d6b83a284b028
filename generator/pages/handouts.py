"""The files that one student gets, and their worked solutions."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import msgspec
from markupsafe import Markup

from slopewise.core.keys import NumberKey
from slopewise.core.question_numbers import numbers_of
from slopewise.core.release.records import Assignment, Code, Question, Sheet, Student, Variant
from slopewise.core.render.html import template
from slopewise.core.spreadsheet import csv_text
from slopewise.core.tables.data import Data
from slopewise.generator.quantities.r_and_python import joined
from slopewise.generator.quantities.stata.code import answer_lines

_PACKAGE = "slopewise.generator.pages"
R_HELPER = "answer.R"


def script_of(variant: Variant, sheet: Sheet) -> Code:
    """R, Python and Stata that print the key of each question that has code."""
    answers = [
        Code(f"{code.r}  # {question.id}", f"print({code.python})  # {question.id}", answer_lines(question.id, code))
        for question, solution in zip(variant.questions, sheet.solutions, strict=True)
        if (code := solution.code).r
    ]
    script = joined(sheet.load, sheet.fit, *answers) if answers else Code()
    # A variant that was issued without Stata code has no commands to fit its models, even if an edit adds a question.
    return script if sheet.fit.stata else Code(script.r, script.python)


@lru_cache(maxsize=16)
def _csv(data: Data) -> bytes:
    return data.to_csv().encode()


def describe(question: Question, sheet: Sheet) -> dict[str, Any]:
    key = question.key
    precision: dict[str, Any] | None = None
    if isinstance(key, NumberKey):
        precision = {"decimals": key.decimals, "carry": key.carry, "proportion": key.proportion, "text": key.precision}
        precision |= {"below": key.below} if key.below else {}
    return {
        "id": question.id,
        "kind": question.kind,
        "points": question.points,
        "text": question.text,
        "prompt": question.prompt,
        "given": question.given,
        "printed": {name: float(text) for name, text in sheet.printed.items()},
        "precision": precision,
        "options": {letter: option.text for letter, option in key.lettered.items()} or None,
    } | ({"items": {number: item.text for number, item in enumerate(key.items, 1)}} if key.items else {})


def statement_of(variant: Variant, sheet: Sheet, number: int) -> Markup:
    """All that comes before an exercise's questions. `number` is the exercise's place on the page."""
    statement: Markup = template(_PACKAGE, "exercise.html").module.statement(variant, sheet, number)  # type: ignore[attr-defined]
    return statement


def statements_of(exercises: Sequence[tuple[Variant, Sheet]]) -> list[Markup]:
    return [statement_of(variant, sheet, number) for number, (variant, sheet) in enumerate(exercises, 1)]


def worksheet(
    assignment: Assignment, exercises: Sequence[tuple[Variant, Sheet]], statements: Sequence[Markup] = ()
) -> Markup:
    """The problems and their answer boxes, with no student's name. Pass `statements` to reuse drawn plots."""
    context = {"assignment": assignment, "exercises": exercises, "statements": statements or statements_of(exercises)}
    return Markup(template(_PACKAGE, "worksheet.html").render(context, numbers=tuple(numbers_of(assignment).items())))


def worksheet_script() -> Markup:
    """Defines `startSheet(form, student)`, which keeps a worksheet's draft and saves its answers."""
    return Markup(template(_PACKAGE, "sheet.js").render())


@cache
def r_helper() -> str:
    """Defines `answer()`, with which a student in R fills in their answer sheet. It is the same for everyone."""
    return resources.files(_PACKAGE).joinpath("templates", R_HELPER).read_text(encoding="utf-8")


def student_page(assignment: Assignment, student: Student, sheet: Markup) -> bytes:
    """`sheet` is the student's worksheet."""
    context = {"assignment": assignment, "student": student, "total": sum(assignment.points.values())}
    return template(_PACKAGE, "student.html").render(context, worksheet=sheet, title=assignment.title).encode()


def solutions_page(
    assignment: Assignment, student: Student, exercises: Sequence[tuple[Variant, Sheet]], statements: Sequence[Markup]
) -> bytes:
    context = {"assignment": assignment, "student": student, "exercises": exercises, "statements": statements}
    title = f"{assignment.title}: solutions for {student.id}"
    return template(_PACKAGE, "solutions.html").render(context, script_of=script_of, title=title).encode()


def files_beside_page(
    student: Student, exercises: Sequence[tuple[Variant, Sheet]], data: Sequence[Data]
) -> dict[str, bytes]:
    """The student's data and answer sheet, by name. `data` has the rows of each exercise."""
    described = [describe(question, sheet) for variant, sheet in exercises for question in variant.questions]
    blank_sheet = [("student", "question", "answer"), *((student.id, question["id"], "") for question in described)]
    files = {
        f"{variant.exercise}.csv": _csv(rows)
        for (variant, sheet), rows in zip(exercises, data, strict=True)
        if sheet.gives_data
    }
    files |= {R_HELPER: r_helper().encode()} if files else {}
    return files | {
        "answers.csv": csv_text(blank_sheet).encode(),
        "questions.json": msgspec.json.format(msgspec.json.encode(described), indent=1),
    }
