"""Makes a release, or adds to one."""

import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from slopewise.core.batches import BatchJob, run_batches
from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.progress import Progress
from slopewise.core.release import Release
from slopewise.core.release.own_names import refuse_release_names
from slopewise.core.release.records import Assignment, Exercise, Student
from slopewise.core.release.seeds_and_codes import derive
from slopewise.core.runtime.own_files import Digests, files_in
from slopewise.core.runtime.publishing import copies_note
from slopewise.core.runtime.release_folder import RELEASE_COPIES, STORE, draft_of, remove_from_release
from slopewise.core.tables.rosters import RosterEntry, numbered_students, roster_in
from slopewise.generator.assignment.loading import read_assignment
from slopewise.generator.sampling.redraw_loop import ExercisePlan
from slopewise.generator.sampling.shared_rows import refuse_leaks
from slopewise.workflows.frames import FileOrFrame, as_files
from slopewise.workflows.generate.allowed_edits import check_edit, record_of
from slopewise.workflows.generate.enrolment import enrol
from slopewise.workflows.generate.exam_versions import update_versions
from slopewise.workflows.generate.issuing import Issuing, StudentChanges
from slopewise.workflows.generate.notes import data_notes, overlap_note
from slopewise.workflows.generate.store_writer import StoreWriter

_MOST_LIGHT_QUESTIONS = 15  # With more, a full batch's fits and pages take about 100 MB in each process.


@dataclass(frozen=True)
class Generated:
    folder: Path
    students: int
    new_students: int
    drawn: int
    """Variants drawn in this run."""
    updated: int
    """Issued variants that took new points, tolerances or wording."""
    notes: tuple[str, ...]


def generate(
    assignment: str | Path,
    output: str | Path,
    *,
    roster: "FileOrFrame | None" = None,
    students: int | None = None,
    seed: str | None = None,
    reissue: Sequence[str] = (),
    withdraw: Sequence[str] = (),
    progress: Progress | None = None,
    workers: int | None = 1,
) -> Generated:
    """Give every student their own variant of each exercise. A second run keeps what was already issued.

    `reissue` names students or exercises to draw again; `withdraw` names issued exercises or questions that the
    file no longer has. `seed` replaces the random secret, so anyone who knows it can rebuild the keys.
    """
    folder = Path(output)
    refuse_release_names(folder)
    enrolled, roster_notes = _enrolled(roster, students)
    copies = files_in(folder / RELEASE_COPIES)
    drafted: Digests = {}
    with draft_of(folder, drafted) as draft, ExitStack() as open_files:
        old = open_files.enter_context(Release(folder)) if (folder / STORE).exists() else None
        file = read_assignment(assignment, old.assignment if old else None, afresh=reissue)
        plans = [ExercisePlan(entry) for entry in file.exercises]
        if not old and not enrolled:
            raise SlopewiseError("Say who the students are, with --roster FILE or --students N.")
        secret = _secret(old, seed)
        everyone = enrol(old.students if old else (), enrolled, secret)
        reissued_students, reissued = _reissued(old, reissue, plans)
        exercises, removed = _exercises(old, plans, reissued, set(withdraw))
        refuse_leaks(plans, [each for each in old.assignment.exercises if each.id not in reissued] if old else ())
        last_number = max(_last_number(old), *(exercise.number for exercise in exercises))
        record = Assignment(file.spec.title, exercises, file.spec.text, file.spec.attempts, last_number, file.borrowed)

        store = open_files.enter_context(closing(StoreWriter(draft, folder if old else None)))
        (draft / "students").mkdir()
        (draft / "instructor" / "solutions").mkdir()
        run = Issuing(plans, record, secret, draft, old, reissued_students, reissued)
        drawn = changed = 0
        overlaps: Counter[tuple[str, str]] = Counter()
        question_notes: dict[str, None] = {}
        remake = partial(
            _issue_in_worker,
            assignment,
            reissue,
            record,
            secret,
            draft,
            folder if old else None,
            reissued_students,
            reissued,
        )
        is_heavy = len(record.points) > _MOST_LIGHT_QUESTIONS
        outcomes = run_batches(run.issue, everyone, "Generating", progress, workers, remake, is_heavy)
        for student, outcome in zip(everyone, open_files.enter_context(closing(outcomes)), strict=True):
            for exercise in removed:
                store.retire(student.id, exercise)
            store.add(student.id, outcome.variants, student.id not in run.old_students)
            drawn, changed = drawn + outcome.drawn, changed + len(outcome.variants)
            drafted |= outcome.files
            overlaps.update(outcome.overlaps)
            question_notes |= dict.fromkeys(outcome.notes)
        version_notes = update_versions(Path(assignment), folder, draft, old, store, plans, reissued)
        store.finish(secret, record, everyone)
    _remove_data_files(folder, everyone, removed, [plan for plan in plans if plan.id in reissued])
    notes = [*roster_notes, *version_notes, *question_notes]
    notes += [note for plan in plans for note in data_notes(plan, len(everyone))]
    notes += [overlap_note(question, cause, count, len(everyone)) for (question, cause), count in overlaps.items()]
    if files_in(folder / RELEASE_COPIES) != copies:
        notes.append(copies_note(folder / RELEASE_COPIES))
    return Generated(folder, len(everyone), len(everyone) - len(run.old_students), drawn, changed - drawn, tuple(notes))


def _issue_in_worker(
    assignment: str | Path, reissue: Sequence[str], record: Assignment, secret: bytes, draft: Path,
    old_folder: Path | None, reissued_students: set[str], reissued: set[str],
) -> BatchJob[Student, StudentChanges]:  # fmt: skip
    """Plans hold functions, which cannot be sent to another process, so the worker reads the assignment again."""
    old = Release(old_folder) if old_folder else None
    file = read_assignment(assignment, old.assignment if old else None, afresh=reissue)
    plans = [ExercisePlan(entry) for entry in file.exercises]
    if [plan.entry.definition for plan in plans] != [exercise.definition for exercise in record.exercises]:
        raise SlopewiseError(f"{assignment} was changed while it was being issued. Run the command again.")
    return Issuing(plans, record, secret, draft, old, reissued_students, reissued).issue


def _enrolled(roster: "FileOrFrame | None", students: int | None) -> tuple[Sequence[RosterEntry], list[str]]:
    """The students, and a note on how the roster was read, unless that goes without saying."""
    if roster is None:
        return [] if students is None else numbered_students(students), []
    if students is not None:
        raise SlopewiseError("Give either a roster or a number of students, not both.")
    with as_files(roster, "roster") as (path,):
        found = roster_in(path)
    return found.students, [] if found.is_plain else [f"{path.name}: {found.columns}"]


def _remove_data_files(
    folder: Path, students: Sequence[Student], removed: list[str], reissued: list[ExercisePlan]
) -> None:
    """Rows that no page refers to any more would only mislead. The store keeps them."""
    pairs = product(removed + [plan.id for plan in reissued if not plan.spec.gives_data], students)
    remove_from_release(folder, (f"students/{student.folder}/{exercise}.csv" for exercise, student in pairs))


def _secret(old: Release | None, seed: str | None) -> bytes:
    seeded = None if seed is None else derive(b"seed", seed)
    if old and seeded not in (None, old.secret):
        raise SlopewiseError(f"{old.folder} was made with another seed. Leave out --seed, or name a new folder.")
    return old.secret if old else seeded or secrets.token_bytes(32)


def _last_number(old: Release | None) -> int:
    return old.assignment.last_number if old else 0


def _reissued(old: Release | None, names: Sequence[str], plans: Sequence[ExercisePlan]) -> tuple[set[str], set[str]]:
    students, exercises = set(), set()
    ids = [plan.id for plan in plans]
    for name in names:
        if not old:
            raise SlopewiseError("There is nothing to reissue: the release is new.")
        student = old.find_student(name.removeprefix("student:"))
        if name in ids:
            exercises.add(name)
        elif student:
            students.add(student.id)
        else:
            known = [*ids, *(student.id for student in old.students)]
            raise SlopewiseError(f"Cannot reissue '{name}': it is no student or exercise. {suggest(name, known)}")
    return students, exercises


def _exercises(
    old: Release | None, plans: Sequence[ExercisePlan], reissued: set[str], withdrawn: set[str]
) -> tuple[tuple[Exercise, ...], list[str]]:
    """The exercises' records, and the ids of those withdrawn."""
    issued = {exercise.id: exercise for exercise in old.assignment.exercises} if old else {}
    number = _last_number(old)
    records = []
    for plan in plans:
        if old and plan.id in issued and plan.id not in reissued:
            example = old.variant(old.students[0].id, plan.id)
            check_edit(issued[plan.id], plan, example, old.data(example.data), withdrawn)
        number += plan.id not in issued
        records.append(record_of(plan, issued[plan.id].number if plan.id in issued else number))
    present = {name for record in records for name in (record.id, *record.points)}
    removed = [name for name in issued if name not in present]
    for name in removed:
        if name not in withdrawn:
            raise SlopewiseError(
                f"The issued exercise '{name}' is no longer in the file. Put it back, name a new folder for a new "
                f"assignment, or take it out of the release with --withdraw {name}."
            )
    for name in withdrawn & present:
        raise SlopewiseError(f"To withdraw '{name}', delete it from the assignment file as well.")
    return tuple(records), removed
