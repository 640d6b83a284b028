"""The questions of a release, each in the form in which a quiz can ask it: a number, letters or a text."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice, product
from typing import Annotated, Any, NamedTuple, TypeVar

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula.arithmetic import inputs_of
from slopewise.core.keys import ChoiceKey, NumberKey
from slopewise.core.keys.several_letters import MatchKey, SelectKey
from slopewise.core.progress import Progress
from slopewise.core.release import Release
from slopewise.core.release.handed_out import sheet_to_hand_out
from slopewise.core.release.records import Exercise, Question, Sheet, Solution, Student, Variant
from slopewise.lms.collecting import Collector, collecting
from slopewise.lms.quiz.labels import Label

Result = TypeVar("Result")
Versions = Annotated[int | None, "how many variants to keep."]
CollectWritten = Annotated[bool, "ask for sentences, not choices."]
QuizKey = NumberKey | ChoiceKey | SelectKey | MatchKey
_FEWEST_TO_SHARE_OUT = 200  # With fewer students, starting worker processes costs more than it saves.


class Part(NamedTuple):
    """One question of a problem, in the form in which a quiz asks it."""

    question: Question
    solution: Solution
    prompt: str
    key: QuizKey | None
    """None if the platform can only collect the answer."""

    @property
    def label(self) -> Label:
        return Label(self.question.id, self.key.form if self.key and self.key.options else None)

    @property
    def is_number(self) -> bool:
        return isinstance(self.key, NumberKey)

    @property
    def is_choice(self) -> bool:
        return isinstance(self.key, ChoiceKey)

    @property
    def is_upload(self) -> bool:
        return self.question.key.takes_file

    @property
    def builds_on(self) -> set[str]:
        """The earlier questions whose answers this one's calculation uses."""
        if not isinstance(self.key, NumberKey) or not any(each.asked_in for each in self.key.quantities.values()):
            return set()
        earlier, formulas = set(), list(self.key.formulas)
        while formulas:
            used = [self.key.quantities[name] for name in inputs_of(formulas.pop())]
            earlier |= {quantity.asked_in for quantity in used}
            formulas += [quantity.formula for quantity in used if quantity.formula and not quantity.asked_in]
        return earlier - {"", self.question.id}


class Problem(NamedTuple):
    """One variant of one exercise."""

    variant: Variant
    sheet: Sheet
    parts: list[Part]


def _part(question: Question, solution: Solution, collect_written: bool) -> Part:
    key = question.key
    if key.as_choice and not collect_written:
        return Part(question, solution, *key.as_choice)
    return Part(question, solution, question.prompt, key if isinstance(key, QuizKey) else None)


class QuestionBank:
    """The problems to export, read one at a time."""

    def __init__(self, release: Release, versions: int | None, collect_written: bool) -> None:
        if versions is not None and versions < 1:
            raise SlopewiseError(f"Cannot export {versions} versions. Ask for one or more.")
        if not release.students:
            raise SlopewiseError(f"{release.folder} has no students, so it has no problems to export.")
        self.release, self._collect_written = release, collect_written
        self.students = release.students[:versions]
        self.exercises = release.assignment.exercises

    def problem(self, student: Student, exercise: Exercise) -> Problem:
        variant, stored_sheet = self.release.variant_and_sheet(student.id, exercise.id)
        sheet = sheet_to_hand_out(self.release, variant, stored_sheet)
        pairs = zip(variant.questions, sheet.solutions, strict=True)
        return Problem(variant, sheet, [_part(*pair, self._collect_written) for pair in pairs])

    def written(
        self,
        job: Callable[[Problem], Result],
        progress: Progress | None,
        workers: int | None,
        *collectors: Collector[Any, Any],
    ) -> Iterator[tuple[Exercise, Iterator[Result]]]:
        """Each exercise, with what `job` makes of its problems. `job` may run in another process."""
        pairs, count = list(product(self.exercises, self.students)), len(self.students)
        workers = workers if count >= _FEWEST_TO_SHARE_OUT else 1
        results = collecting(lambda pair: job(self.problem(pair[1], pair[0])), pairs, collectors, progress, workers)
        with closing(results):
            for exercise in self.exercises:
                yield exercise, islice(results, count)
