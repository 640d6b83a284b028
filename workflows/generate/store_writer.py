"""Writes the next version of a release's store, and the instructor's tables that mirror it."""

import shutil
import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.json import encode

from slopewise.core.release import FORMAT_VERSION, SCHEMA
from slopewise.core.release.records import Assignment, Sheet, Student, Variant
from slopewise.core.runtime.release_folder import STORE
from slopewise.core.spreadsheet import csv_text, write_csv

Answer = tuple[str, float | str, float | None, float | None]
"""Question, answer, low and high."""


class EncodedVariant(NamedTuple):
    """A variant as bytes, which cross cheaply from a worker process."""

    exercise: str
    variant: bytes
    sheet: bytes
    answers: list[Answer]
    data: tuple[str, bytes] | None


def encode_variant(variant: Variant, sheet: Sheet, data: tuple[str, bytes] | None) -> EncodedVariant:
    answers = [
        (question.id, *question.key.row(solution.answer))
        for question, solution in zip(variant.questions, sheet.solutions, strict=True)
    ]
    return EncodedVariant(variant.exercise, encode(variant), encode(sheet), answers, data)


class StoreWriter:
    def __init__(self, draft: Path, previous: Path | None) -> None:
        self._path = draft / STORE
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        if previous:
            shutil.copyfile(previous / STORE, self._path)
        self._store = sqlite3.connect(self._path)
        # A draft that is not finished is thrown away, so it needs no journal.
        self._store.executescript(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            + ("" if previous else SCHEMA)
        )
        # An earlier format's store is marked too, since the variants that are added to it have today's format.
        self._store.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def close(self) -> None:
        self._store.close()

    def retire(self, student: str, exercise: str) -> None:
        """Move the student's variant of the exercise, if there is one, to the table of replaced variants."""
        where = "WHERE student = ? AND exercise = ?"
        issue = "coalesce(json_extract(CAST(variant AS TEXT), '$.issue'), 0)"
        self._store.execute(
            f"INSERT INTO replaced SELECT student, exercise, {issue}, variant, sheet FROM variants {where}",
            (student, exercise),
        )
        self._store.execute(f"DELETE FROM variants {where}", (student, exercise))
        self._store.execute(
            "DELETE FROM answers WHERE student = ? AND instr(question, ?) = 1", (student, exercise + ".")
        )

    def add(self, student: str, variants: Collection[EncodedVariant], is_new: bool) -> None:
        for item in () if is_new else variants:
            self.retire(student, item.exercise)
        rows = [(student, item.exercise, item.variant, item.sheet) for item in variants]
        self._store.executemany("INSERT INTO variants VALUES (?, ?, ?, ?)", rows)
        answers = [(student, *row) for item in variants for row in item.answers]
        self._store.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", answers)
        data = [item.data for item in variants if item.data]
        self._store.executemany("INSERT OR IGNORE INTO data VALUES (?, ?)", data)

    def finish(self, secret: bytes, assignment: Assignment, students: Sequence[Student]) -> None:
        self._store.executescript("DELETE FROM release; DELETE FROM students;")
        self._store.execute("INSERT INTO release VALUES (?, ?)", (secret, encode(assignment)))
        self._store.executemany(
            "INSERT INTO students VALUES (?, ?, ?)", [(n, s.id, encode(s)) for n, s in enumerate(students)]
        )
        self._store.commit()

        folder, order = self._path.parent, assignment.points
        listing = [(student.id, student.folder, student.code, student.name) for student in students]
        write_csv(folder / "students.csv", ("student", "folder", "code", "name"), listing)
        with (folder / "key.csv").open("w", encoding="utf-8", newline="") as file:
            file.write("student,question,answer,low,high\n")
            for student in students:
                rows = {
                    row[1]: row for row in self._store.execute("SELECT * FROM answers WHERE student = ?", (student.id,))
                }
                file.write(csv_text(rows[question] for question in order))
