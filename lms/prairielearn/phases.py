"""The functions that PrairieLearn calls in a question's server.py. Each is given its one mutable dictionary."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from slopewise.core.keys import RubricKey
from slopewise.grader.decisions.rulings import Decisions
from slopewise.grader.marking import Mark
from slopewise.lms.autograders.choices import Choices, choices_in, standing_text
from slopewise.lms.autograders.remarks import remark
from slopewise.lms.prairielearn.pool import POOL, Pool, part_name

QuestionData = dict[str, Any]
_WEIGHT_OF_A_POINT = 100
"""PrairieLearn's weights are whole numbers."""


@contextmanager
def _pool(data: QuestionData) -> Iterator[Pool]:
    with ZipFile(Path(data["options"]["question_path"], POOL)) as archive:
        yield Pool(archive)


def generate(data: QuestionData) -> None:
    """The variant is kept by its code, so that a later export with more variants changes nobody's problem."""
    with _pool(data) as pool:
        code = pool.codes[data["variant_seed"] % len(pool.codes)]
        page = pool.page(code)
    parts = {
        part_name(number): {"html": part.html, "options": [{"html": option} for option in part.options]}
        for number, part in enumerate(page.parts, 1)
    }
    data["params"] |= {"code": code, "statement": page.statement, "asked": parts}
    data["correct_answers"]["solution"] = page.solution


def file(data: QuestionData) -> str:
    """A student can ask for any name, and gets their own data or nothing."""
    with _pool(data) as pool:
        variant = pool.variant(data["params"]["code"])
        name = pool.page(variant.code).data_file
        return pool.data(variant.data).to_csv() if name and data["filename"] == name else ""


def parse(data: QuestionData) -> None:
    """A submission with a format error is not graded, and costs no attempt."""
    marks, _ = _marks(data)
    for name, mark in marks.items():
        if mark.judgement.verdict == "unreadable" and mark.question.points:
            # PrairieLearn shows a format error as HTML, and this one may quote the student.
            data["format_errors"][name] = escape(mark.judgement.feedback)
            data["feedback"][name] = remark(mark)
    if not any(mark.response.strip() for mark in marks.values()):
        data["format_errors"][part_name(1)] = data["feedback"][part_name(1)] = "Answer at least one part."


def grade(data: QuestionData) -> None:
    """The score is the share of the automatic points. Those of essays and uploads are PrairieLearn's manual points."""
    earned = possible = 0.0
    marks, choices = _marks(data)
    if choices.tried:
        # PrairieLearn keeps what grading leaves in `params` for the next submission.
        data["params"].setdefault("tried", []).append(choices.tried)
    for name, mark in marks.items():
        letter = choices.standing.get(mark.question.id)
        data["feedback"][name] = f"{standing_text(mark.question.id, letter)} {remark(mark)}" if letter else remark(mark)
        if isinstance(mark.question.key, RubricKey) or not (points := mark.question.points):
            continue
        earned, possible = earned + (mark.points or 0.0), possible + points
        # An answer that waits for a person gets no badge, since 0% would call it wrong.
        if mark.points is not None:
            weight = round(points * _WEIGHT_OF_A_POINT)
            data["partial_scores"][name] = {"score": mark.judgement.credit, "weight": weight}
    data["score"] = min(round(earned / possible, 9), 1.0) if possible else 0.0


def _marks(data: QuestionData) -> tuple[dict[str, Mark], Choices]:
    submitted = data["submitted_answers"]
    uploaded = ", ".join(str(upload["name"]) for upload in submitted.get("_files") or ())
    with _pool(data) as pool:
        variant = pool.variant(data["params"]["code"])
        names = [part_name(number) for number in range(1, len(variant.questions) + 1)]
        answers = {
            q.id: uploaded if isinstance(q.key, RubricKey) and q.key.upload else str(submitted.get(name) or "")
            for name, q in zip(names, variant.questions, strict=True)
        }
        # The assessment limits attempts by itself.
        choices = choices_in(answers, [variant], data["params"].get("tried", ()), sys.maxsize)
        marks = pool.marker().mark(variant.code, [variant], answers | choices.standing)
        rulings = Decisions(pool.decisions()).apply(variant.code, marks, dict.fromkeys(answers, ""))
    return {name: ruling.mark for name, ruling in zip(names, rulings, strict=True)}, choices
