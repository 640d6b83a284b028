"""Prints a release: each student's own sheet, or an exam in a few lettered versions."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.exported import Exported
from slopewise.core.outputs import staged
from slopewise.core.progress import Progress, tracked
from slopewise.core.release import Release
from slopewise.core.spreadsheet import Cell, csv_text
from slopewise.core.variant import Student
from slopewise.core.versions import versions_of
from slopewise.generator.paper.layout import PAPERS, Layout, Part
from slopewise.generator.paper.notes import Shortfalls
from slopewise.generator.paper.pages import Copy, key_sheet, question_sheet, solution_sheet
from slopewise.generator.paper.press import print_to

SUFFIX = ".pdf"


def export(
    release: Release,
    output: Path,
    progress: Progress | None,
    workers: int | None,
    *,
    versions: Annotated[int | None, "how many lettered exams to print."] = None,
    large_print: Annotated[bool, "large type."] = False,
    paper: Annotated[str, "a4 or letter."] = "a4",
) -> Exported:
    """Write the sheets to `output` and the solutions beside it; with `versions`, also a key and two entry sheets."""
    if paper not in PAPERS:
        raise SlopewiseError(f"There is no paper size '{paper}'. {suggest(paper, PAPERS)}")
    layout = Layout(paper, large_print)
    holders = [("", student) for student in release.students] if versions is None else _lettered(release, versions)
    solutions, key, answers, marks = (
        output.parent / f"{output.stem}-{end}" for end in ("solutions.pdf", "key.pdf", "answers.csv", "marks.csv")
    )
    shortfalls = Shortfalls(release)

    def pages(contents: Callable[[Release, Copy, Layout], Part], label: str) -> Iterator[Part]:
        for version, student in tracked(holders, f"Setting the {label}", progress):
            copy = Copy.of(release, student, version)
            if contents is question_sheet:
                shortfalls.look_at(copy)
            yield contents(release, copy, layout)

    documents = {output: ("sheets", question_sheet), solutions: ("solutions", solution_sheet)}
    if versions:
        documents[key] = ("keys", key_sheet)
    blanks = {answers: _answers_sheet(release), marks: _marks_sheet(release)} if versions else {}
    # A sheet that is already there may hold an evening's typing.
    kept = [path for path, blank in blanks.items() if path.exists() and path.read_bytes() != blank]
    with staged(output) as draft:
        for path, (name, contents) in documents.items():
            # The key is the marker's, and has to fit one page.
            fitted = Layout(paper) if path == key else layout
            if not print_to(draft / path.name, name, pages(contents, name), fitted, workers):
                shortfalls.lacks_characters()
        for path in blanks.keys() - kept:
            (draft / path.name).write_bytes(blanks[path])

    printing = f"Print {output.name} at actual size, on one side or two: every sheet starts on a new leaf."
    if not versions:
        return Exported((output, solutions), (printing, f"Keep {solutions.name} to yourself."), shortfalls.notes())

    steps = (
        printing,
        f"Keep {key.name} and {solutions.name} to yourself.",
        f"To have the papers marked, type each student's version letter and answers into {answers.name}, and run "
        f"`slopewise grade {release.folder} {answers} -o marks`.",
        f"To mark by hand instead, use {key.name}, type the points into {marks.name}, and run "
        f"`slopewise grade {release.folder} --decisions {marks} -o marks`.",
    )
    notes = (
        _whose(holders),
        *shortfalls.notes(),
        *(f"{path} is not the blank sheet, so it was left as it is. Delete it to get a new one." for path in kept),
    )
    return Exported((*documents, *(path for path in blanks if path not in kept)), steps, notes)


def _lettered(release: Release, count: int) -> list[tuple[str, Student]]:
    available = list(versions_of(release).items())
    if not 1 <= count <= len(available):
        raise SlopewiseError(
            f"This release can give from 1 to {len(available)} versions, not {count}: each version needs a letter, "
            "and the problems drawn for one student."
        )
    return available[:count]


def _whose(holders: Sequence[tuple[str, Student]]) -> str:
    pairs = ", ".join(f"{version} = {student.id}" for version, student in holders)
    return f"The versions are these students' problems: {pairs}. Do not also hand out this release's own pages."


def _for_excel(rows: Sequence[Sequence[Cell]]) -> bytes:
    """The byte-order mark tells Excel how to read the accents in names."""
    return csv_text(rows).encode("utf-8-sig")


def _answers_sheet(release: Release) -> bytes:
    header = ("student", "name", "version", *release.assignment.points)
    return _for_excel([header, *((s.id, s.name, *[""] * (len(header) - 2)) for s in release.students)])


def _marks_sheet(release: Release) -> bytes:
    points = release.assignment.points
    rows = ((s.id, s.name, question, "", out_of, "") for s in release.students for question, out_of in points.items())
    return _for_excel([("student", "name", "question", "points", "out_of", "comment"), *rows])
