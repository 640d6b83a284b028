"""The folder that `grade` writes. Its results change all at once, and files that are not ours stay as they are."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec

from slopewise.core.errors import SlopewiseError
from slopewise.core.keys import Record
from slopewise.core.release import Release
from slopewise.core.staging import writing_to
from slopewise.grader.decisions.anonymity import pseudonym
from slopewise.grader.decisions.log import read_log
from slopewise.grader.decisions.moves import Scored
from slopewise.grader.decisions.queue import Waiting

Value = TypeVar("Value")

REVIEW_TABLE = "review.csv"
_MEMORY, _WRITTEN = ".grading.json", ".written.json"
_DRAFT, _COMMITTED, _RETIRED = ".grade-draft", ".grade-committed", ".grade-retired"
_LAST = "grades.csv"
"""It leaves first and comes last, so the results are whole whenever it is there."""


class Grading(Record, frozen=True):
    """What a later regrade or decision needs to know of this one."""

    release: str
    has_answers: bool
    scores: dict[str, msgspec.Raw]
    """By student. Each stays encoded until it is wanted, which keeps a large class small."""
    waiting: list[Waiting]
    edition: str = ""
    """From `edition_of`."""
    decisions: int = 0
    """How many the release held."""

    def scores_of(self, student: str) -> dict[str, Scored]:
        return _scores(self.scores[student]) if student in self.scores else {}


_scores = msgspec.json.Decoder(dict[str, Scored]).decode


def release_mark(release: Release) -> str:
    return pseudonym(release.secret, "", "")


def edition_of(release: Release) -> str:
    """Changes with the questions, their points and their keys, but not with a late add. Releases may share a seed."""
    sample = release.assignment.title, release.assignment.points, release.variants(release.students[0].id)
    return hashlib.sha256(msgspec.json.encode(sample, order="deterministic")).hexdigest()


def _read(path: Path, shape: type[Value]) -> Value | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return None


def last_grading(folder: Path, release: Release) -> Grading | None:
    grading = _read(folder / _MEMORY, Grading)
    return grading if grading and grading.release == release_mark(release) else None


def check_current(folder: Path, release: Release) -> None:
    """Refuse marks that grading the same answers now would not give."""
    grading = last_grading(folder, release)
    if grading is None:
        problem = f"holds no marks for {release.folder}, so they may be another release's"
    elif grading.edition != edition_of(release):
        problem = f"holds the marks of another release, or {release.folder} has changed since"
    elif student := _reissued(grading, release):
        problem = f"is out of date: a problem that {student} was marked on has been reissued since"
    elif grading.decisions != len(read_log(release.folder)):
        problem = "is out of date: decisions have been recorded since it was graded"
    else:
        return
    raise SlopewiseError(f"{folder} {problem}. Run `slopewise grade {release.folder} ANSWERS -o {folder}` first.")


def _reissued(grading: Grading, release: Release) -> str | None:
    """A student who was marked against a variant that has been replaced, if there is one."""
    codes = {
        variant.code for exercise in release.assignment.exercises for _, variant in release.variants_of(exercise.id)
    }
    return next(
        (
            student
            for student in grading.scores
            if any(s.code not in codes for s in grading.scores_of(student).values())
        ),
        None,
    )


def remember(draft: Path, grading: Grading) -> None:
    (draft / _MEMORY).write_bytes(msgspec.json.encode(grading))


def write_or_keep(draft: Path, name: str, content: bytes) -> None:
    """Link to the last run's file where it is the same, since deleting a large class's pages is slow on some disks."""
    with suppress(OSError):
        if (draft.parent / name).read_bytes() == content:
            (draft / name).hardlink_to(draft.parent / name)
            return
    (draft / name).write_bytes(content)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _written(folder: Path) -> dict[str, str]:
    """The files that the last run wrote, with a digest of any that a person is meant to fill in."""
    return _read(folder / _WRITTEN, dict[str, str]) or {}


def free_review_table(folder: Path) -> str:
    """`review.csv`, or `review-2.csv` and so on where somebody has saved their work under that name."""
    written = _written(folder)
    names = (REVIEW_TABLE if number == 1 else f"review-{number}.csv" for number in count(1))
    return next(name for name in names if not (folder / name).exists() or written.get(name) == _digest(folder / name))


@contextmanager
def draft_results(folder: Path) -> Iterator[Path]:
    """An empty folder whose files replace the last results if the block ends normally."""
    with writing_to(folder):
        _settle(folder)
        try:
            (folder / _DRAFT).mkdir()
            yield folder / _DRAFT
            _commit(folder)
        finally:
            _settle(folder)


def _files_in(folder: Path, root: Path) -> Iterator[str]:
    return (path.relative_to(root).as_posix() for path in folder.rglob("*") if not path.is_dir())


def _commit(folder: Path) -> None:
    """Every old result leaves before any new one comes, so not even a killed run shows a mix."""
    draft, old = folder / _DRAFT, _written(folder)
    new = dict.fromkeys(sorted(_files_in(draft, draft)), "")
    for name in new:
        if name.startswith("review") and name.endswith(".csv") and "/" not in name:
            new[name] = _digest(draft / name)
            if (folder / name).exists() and old.get(name) != _digest(folder / name):
                raise SlopewiseError(f"{folder / name} was saved while the marking ran. Run it again.")
    (draft / _WRITTEN).write_bytes(msgspec.json.encode(new))
    unedited = [name for name, digest in old.items() if not digest or _is_unedited(folder / name, digest)]
    leaving = {name.partition("/")[0] for name in (*unedited, *new, _WRITTEN)} & {p.name for p in folder.iterdir()}
    for name in leaving:
        for kept in _files_in(folder / name, folder) if (folder / name).is_dir() else ():
            if kept not in old and kept not in new:
                (draft / kept).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(folder / kept, draft / kept, follow_symlinks=False)
    (folder / _RETIRED).mkdir()
    for name in sorted(leaving, key=lambda name: name != _LAST):
        (folder / name).rename(folder / _RETIRED / name)
    draft.rename(folder / _COMMITTED)


def _is_unedited(path: Path, digest: str) -> bool:
    return path.is_file() and _digest(path) == digest


def _settle(folder: Path) -> None:
    """Finish a change that was committed, or else take back all of it."""
    is_committed = (folder / _COMMITTED).exists()
    source = folder / (_COMMITTED if is_committed else _RETIRED)
    if source.exists():
        for path in sorted(source.iterdir(), key=lambda path: path.name == _LAST):
            path.replace(folder / path.name)
        if is_committed and (folder / _RETIRED).exists():
            (folder / _RETIRED).rename(folder / _DRAFT)
        source.rmdir()
    shutil.rmtree(folder / _DRAFT, ignore_errors=True)
