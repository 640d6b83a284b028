"""Reads a release: the frozen record of what each student was given."""

import os
import sqlite3
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path, PurePath
from typing import Any, Literal
from urllib.parse import quote

from msgspec.json import Decoder

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.question_ids import exercise_of, short_id
from slopewise.core.question_numbers import numbers_of
from slopewise.core.release.records import Assignment, Question, Sheet, Student, Variant
from slopewise.core.release.student_lists import StudentList
from slopewise.core.runtime.release_folder import STORE, finish_publishing
from slopewise.core.tables.data import Data
from slopewise.core.tables.text_tables import fold

FORMAT_VERSION = 2
"""Format 2 says how each model is estimated, which an install that knows only format 1 would not read."""
SCHEMA = """
CREATE TABLE release (secret BLOB NOT NULL, assignment BLOB NOT NULL);
CREATE TABLE students (position INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, record BLOB NOT NULL);
CREATE TABLE data (digest TEXT PRIMARY KEY, columns BLOB NOT NULL);
CREATE TABLE variants (
    student TEXT, exercise TEXT, variant BLOB NOT NULL, sheet BLOB NOT NULL, PRIMARY KEY (student, exercise)
);
CREATE TABLE replaced (student TEXT, exercise TEXT, issue INTEGER, variant BLOB NOT NULL, sheet BLOB NOT NULL);
CREATE INDEX replaced_by_student ON replaced (student, exercise);
CREATE TABLE answers (
    student TEXT, question TEXT, answer, low REAL, high REAL, PRIMARY KEY (student, question)
) WITHOUT ROWID;
"""

_variant, _sheet, _student = Decoder(Variant).decode, Decoder(Sheet).decode, Decoder(Student).decode


class BaseRelease(StudentList):
    """What marking needs of a release, whether the release is kept in a folder or in the site's database."""

    def __init__(self, secret: bytes, assignment_json: bytes | str) -> None:
        self.secret = secret
        self.assignment = Decoder(Assignment).decode(assignment_json)
        self.data = lru_cache(maxsize=8)(self._data)

    @abstractmethod
    def variants_of(self, exercise: str) -> Iterator[tuple[str, Variant]]:
        """Every student's variant of one exercise."""

    @abstractmethod
    def numeric_answers(self) -> Iterator[tuple[str, str, float, float, float]]:
        """Student, question, key, low and high."""

    @abstractmethod
    def _data(self, digest: str) -> Data: ...

    @abstractmethod
    def _json(self, part: Literal["variant", "sheet"], student: str, exercise: str = "") -> Mapping[str, bytes | str]:
        """A student's stored variants or sheets, by exercise. Naming an exercise saves reading the others."""

    def student(self, identifier: str) -> Student:
        if student := self.find_student(identifier):
            return student
        raise SlopewiseError(
            f"The release has no student '{identifier}'. {suggest(identifier, (s.id for s in self.students))}"
        )

    @cached_property
    def _question_ids(self) -> dict[str, str | None]:
        short: dict[str, str | None] = {}
        for question in self.assignment.points:
            name = fold(short_id(question))
            short[name] = None if name in short else question
        for question in self.assignment.points:
            # As R's read.csv respells a heading.
            name = fold(question).replace("-", ".")
            short[name] = None if name in short else question
        return short | {fold(question): question for question in self.assignment.points}

    def find_question(self, name: str) -> str | None:
        """The full id of EXERCISE.QUESTION in any letter case, or of QUESTION alone if only one exercise has it."""
        return self._question_ids.get(fold(name))

    def question_named(self, name: str) -> str:
        """As `find_question`, for an instructor's command, which may also give the number on the page: 2(b) or 2b."""
        if question := self.find_question(name):
            return question
        for question, number in numbers_of(self.assignment).items():
            if fold(name) in (number, number.replace("(", "").rstrip(")")):
                return question
        raise SlopewiseError(f"The release has no question '{name[:80]}'. {suggest(name, self.assignment.points)}")

    def question(self, student: str, name: str) -> tuple[Variant, Question]:
        wanted = self.question_named(name)
        variant = self.variant(self.student(student).id, exercise_of(wanted))
        return variant, next(question for question in variant.questions if question.id == wanted)

    def variant(self, student: str, exercise: str) -> Variant:
        return _variant(self._json("variant", student, exercise)[exercise])

    def sheet(self, student: str, exercise: str) -> Sheet:
        return _sheet(self._json("sheet", student, exercise)[exercise])

    def example_variants(self) -> list[Variant]:
        """The first student's, if there is a student."""
        return self.variants(self.students[0].id) if self.students else []

    def variants(self, student: str) -> list[Variant]:
        """One for each exercise, in the assignment's order."""
        stored = self._json("variant", student)
        return [_variant(stored[exercise.id]) for exercise in self.assignment.exercises]

    def sheets(self, student: str) -> list[Sheet]:
        stored = self._json("sheet", student)
        return [_sheet(stored[exercise.id]) for exercise in self.assignment.exercises]


def read_only_address(path: PurePath) -> str:
    """SQLite refuses an address that names a host, so a Windows network drive's server goes in the path."""
    text = path.as_posix()
    return f"file://{'' if text.startswith('/') else '/'}{quote(os.fsencode(text), safe='/:')}?mode=ro&immutable=1"


class Release(BaseRelease):
    """A release in the folder that `generate` wrote."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        finish_publishing(self.folder)
        path = self.folder / STORE
        if not path.is_file():
            raise SlopewiseError(f"{folder} is not a release: it has no {STORE}. Make one with `slopewise generate`.")
        # A store is replaced whole and never edited, so reading it needs no locks.
        self._address = read_only_address(path.resolve())
        self._connections: dict[int, sqlite3.Connection] = {}
        ((version,),) = self._rows("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise SlopewiseError(f"{folder} was made by a later Slopewise (format {version}). Upgrade to open it.")
        ((secret, assignment),) = self._rows("SELECT secret, assignment FROM release")
        super().__init__(secret, assignment)

    @property
    def _store(self) -> sqlite3.Connection:
        """A connection must not be used across a fork, so each process opens its own."""
        process = os.getpid()
        if process not in self._connections:
            self._connections[process] = sqlite3.connect(self._address, uri=True, check_same_thread=False)
        return self._connections[process]

    def __enter__(self) -> "Release":
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def _rows(self, query: str, *values: str) -> Iterator[Any]:
        try:
            with closing(self._store.execute(query, values)) as cursor:
                yield from cursor
        except sqlite3.DatabaseError as error:
            raise SlopewiseError(f"{self.folder / STORE} is damaged ({error}). Restore it from a backup.") from None

    @cached_property
    def students(self) -> tuple[Student, ...]:
        return tuple(_student(record) for (record,) in self._rows("SELECT record FROM students ORDER BY position"))

    def _json(self, part: Literal["variant", "sheet"], student: str, exercise: str = "") -> Mapping[str, bytes]:
        query = f"SELECT exercise, {part} FROM variants WHERE student = ?"
        return dict(
            self._rows(f"{query} AND exercise = ?", student, exercise) if exercise else self._rows(query, student)
        )

    def variant_and_sheet(self, student: str, exercise: str) -> tuple[Variant, Sheet]:
        query = "SELECT variant, sheet FROM variants WHERE student = ? AND exercise = ?"
        ((variant, sheet),) = self._rows(query, student, exercise)
        return _variant(variant), _sheet(sheet)

    def variants_of(self, exercise: str) -> Iterator[tuple[str, Variant]]:
        for student, stored in self._rows("SELECT student, variant FROM variants WHERE exercise = ?", exercise):
            yield student, _variant(stored)

    def earlier_variants(self, student: str) -> list[Variant]:
        """The variants that a reissue replaced, each as last edited, oldest first."""
        query = """
            SELECT replaced.variant, max(replaced.rowid) FROM replaced JOIN variants USING (student, exercise)
            WHERE student = ? AND issue < json_extract(CAST(variants.variant AS TEXT), '$.issue')
            GROUP BY exercise, issue ORDER BY issue"""
        return [_variant(stored) for stored, _ in self._rows(query, student)]

    def next_issue(self, student: str, exercise: str) -> int:
        """The number for a new draw: one more than that of any variant that was replaced."""
        query = "SELECT coalesce(max(issue) + 1, 0) FROM replaced WHERE student = ? AND exercise = ?"
        return int(next(self._rows(query, student, exercise))[0])

    def numeric_answers(self) -> Iterator[tuple[str, str, float, float, float]]:
        return self._rows("SELECT student, question, answer, low, high FROM answers WHERE low IS NOT NULL")

    def _data(self, digest: str) -> Data:
        ((stored,),) = self._rows("SELECT columns FROM data WHERE digest = ?", digest)
        return Data.from_bytes(stored)
