"""Brings a batch of students' variants up to date, and writes their files into the draft of a release."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from slopewise.core.release import Release
from slopewise.core.release.handed_out import without_private_columns, without_private_variables
from slopewise.core.release.records import Assignment, Exercise, Student
from slopewise.core.release.seeds_and_codes import seed_of, variant_code
from slopewise.core.runtime.own_files import Digests, digest_of_content
from slopewise.generator.edits.apply_edit import ExerciseEdit
from slopewise.generator.pages import handouts
from slopewise.generator.sampling.redraw_loop import DrawnVariant, DrawRequest, ExercisePlan
from slopewise.workflows.generate.exam_versions import rows_kept_for_exams
from slopewise.workflows.generate.notes import unmarkable_notes
from slopewise.workflows.generate.store_writer import EncodedVariant, encode_variant


@dataclass
class StudentChanges:
    """What changed for one student."""

    variants: list[EncodedVariant] = field(default_factory=list)
    drawn: int = 0
    overlaps: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: Digests = field(default_factory=dict)


@dataclass
class Issuing:
    plans: Sequence[ExercisePlan]
    assignment: Assignment
    secret: bytes
    draft: Path
    old: Release | None
    reissued_students: set[str]
    reissued_exercises: set[str]

    def __post_init__(self) -> None:
        self.old_students = {student.id: student for student in self.old.students} if self.old else {}
        issued = {exercise.id: exercise for exercise in self.old.assignment.exercises} if self.old else {}
        self._issued_exercises = set(issued)
        self._edits = {
            plan.id: ExerciseEdit(issued[plan.id], plan)
            for plan in self.plans
            if plan.id in issued and plan.id not in self.reissued_exercises
        }
        self._exam_rows = {name: rows_kept_for_exams(self.old, name) for name in self._edits if self.old}
        self._whole_files_stored: set[str] = set()
        self._started = time.time()

    def issue(self, students: Sequence[Student]) -> list[StudentChanges]:
        outcomes = {student.id: StudentChanges() for student in students}
        affected = [student for student in students if self._is_affected(student)]
        by_exercise = [
            [_to_hand_out(each, exercise) for each in self._variants(plan, exercise, affected, outcomes)]
            for plan, exercise in zip(self.plans, self.assignment.exercises, strict=True)
        ]
        for student, files in zip(affected, self._handouts(affected, by_exercise), strict=True):
            outcomes[student.id].files = self._write(student, *files)
        return list(outcomes.values())

    def _handouts(
        self, students: Sequence[Student], by_exercise: Sequence[Sequence[DrawnVariant]]
    ) -> list[tuple[dict[str, bytes], bytes]]:
        """Each student's files and solutions, one kind of page at a time, for the reason that `lockstep` gives."""
        drawn = list(zip(*by_exercise, strict=True))
        exercises = [[one[:2] for one in own] for own in drawn]
        stated = [[handouts.statement_of(*one[:2], at) for one in same] for at, same in enumerate(by_exercise, 1)]
        statements = list(zip(*stated, strict=True))
        sheets = list(map(partial(handouts.worksheet, self.assignment), exercises, statements))
        pages = list(map(partial(handouts.student_page, self.assignment), students, sheets))
        solutions = list(map(partial(handouts.solutions_page, self.assignment), students, exercises, statements))
        files = list(map(handouts.files_beside_page, students, exercises, [[one.data for one in own] for own in drawn]))
        made = zip(pages, files, solutions, strict=True)
        return [(beside | {"index.html": page}, solved) for page, beside, solved in made]

    def _is_affected(self, student: Student) -> bool:
        return (
            self.old is None
            or self.old.assignment != self.assignment
            or self.old_students.get(student.id) != student
            or bool(self.reissued_exercises)
            or student.id in self.reissued_students
            or not (self.old.folder / "students" / student.folder / "index.html").exists()
        )

    def _variants(
        self, plan: ExercisePlan, exercise: Exercise, students: Sequence[Student], outcomes: dict[str, StudentChanges]
    ) -> list[DrawnVariant]:
        """Each student's variant of one exercise: as it was, reworded, or newly drawn."""
        current, requests = {}, {}
        for student in students:
            issued = self._issued(student, plan.id)
            if issued is None or plan.id in self.reissued_exercises or student.id in self.reissued_students:
                first = self.old.next_issue(student.id, plan.id) if self.old and not issued else 0
                issue = issued.variant.issue + 1 if issued else first
                code, seed = variant_code(student.code, exercise.number, issue), self._seed(student, plan, issue)
                requests[student.id] = DrawRequest(seed, code, issue, self._exam_rows.get(plan.id, frozenset()))
                continue
            seed = self._seed(student, plan, issued.variant.issue)
            current[student.id] = self._edits[plan.id].applied_to(issued, seed)
            if current[student.id] != issued:
                self._record(outcomes[student.id], current[student.id], with_data=False)
        for student_id, drawn in zip(requests, plan.draw_all(list(requests.values())), strict=True):
            if drawn.variant.issue:
                drawn = drawn._replace(variant=replace(drawn.variant, since=self._started))
            current[student_id] = drawn
            outcomes[student_id].drawn += 1
            self._record(outcomes[student_id], drawn, with_data=drawn.variant.data not in self._whole_files_stored)
            if plan.source.is_fixed:
                self._whole_files_stored.add(drawn.variant.data)
        return [current[student.id] for student in students]

    def _issued(self, student: Student, exercise: str) -> DrawnVariant | None:
        if self.old is None or student.id not in self.old_students or exercise not in self._issued_exercises:
            return None
        variant = self.old.variant(student.id, exercise)
        return DrawnVariant(variant, self.old.sheet(student.id, exercise), self.old.data(variant.data))

    def _seed(self, student: Student, plan: ExercisePlan, issue: int) -> bytes:
        return seed_of(self.secret, student.id, plan.id, issue)

    @staticmethod
    def _record(outcome: StudentChanges, drawn: DrawnVariant, with_data: bool) -> None:
        outcome.variants.append(encode_variant(drawn.variant, drawn.sheet, drawn.data.stored if with_data else None))
        outcome.notes += unmarkable_notes(drawn.variant)
        for question in drawn.variant.questions:
            outcome.overlaps += [(question.id, cause) for cause in question.key.overlaps]

    def _write(self, student: Student, files: dict[str, bytes], solutions: bytes) -> Digests:
        folder = f"students/{student.folder}"
        (self.draft / folder).mkdir()
        if self.old and _is_filled_in(self.old.folder / folder / "answers.csv"):
            del files["answers.csv"]
        contents = {f"{folder}/{name}": content for name, content in files.items()}
        contents[f"instructor/solutions/{student.folder}.html"] = solutions
        for name, content in contents.items():
            # A Path for each small file would cost more than writing it.
            with open(f"{self.draft}/{name}", "wb") as file:  # noqa: PTH123
                file.write(content)
        return {name: digest_of_content(content) for name, content in contents.items()}


def _to_hand_out(drawn: DrawnVariant, exercise: Exercise) -> DrawnVariant:
    sheet = without_private_variables(drawn.sheet, drawn.data, exercise.definition)
    return DrawnVariant(drawn.variant, sheet, without_private_columns(drawn.data, exercise.definition))


def _is_filled_in(sheet: Path) -> bool:
    """Somebody may have typed their answers into the blank sheet, and the answers must not be lost."""
    return sheet.exists() and not all(line.endswith(b",") for line in sheet.read_bytes().splitlines()[1:])
