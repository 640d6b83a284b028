"""What a question is marked against. A release stores these as they are, so a field's name is part of its format.

A new type of key subclasses `BaseKey`, joins the union `Key` in release/records.py, and gets a judge in
grader/marking.py and trial answers in workflows/verify. Pages and exports go by its `form`.
"""

from enum import Enum, auto
from string import ascii_uppercase
from typing import ClassVar, Literal

from msgspec import Struct

from slopewise.core.estimation.specification import Method, Recipe
from slopewise.core.rounding import fixed

MOST_OFF = 0.05
"""Full credit reaches at most this share of the key, plus half a unit of the precision asked, to either side."""

Verdict = Literal["correct", "partial", "wrong", "blank", "unreadable", "review"]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """An immutable value that can be stored in a release."""


class OwnModel(Record, frozen=True):
    """A wrong model that a student fitted to their own rows."""

    formula: str
    """In R's notation."""
    complete_in: tuple[str, ...] = ()
    """Further columns in which every fitted row has a value."""
    method: Method | None = None
    """None for the method that was asked for."""
    ignores_subset: bool = False
    """Whether the whole file was fitted, where the exercise asks for a part of it."""


class Judgement(Record, frozen=True):
    verdict: Verdict
    credit: float = 0.0
    """The share of the points earned; for `review`, the share suggested."""
    causes: tuple[str, ...] = ()
    feedback: str = ""
    """Shown to the student, so it never states the key."""
    read_as: float | None = None
    note: str = ""
    """For the instructor only."""
    own_model: OwnModel | None = None
    """For a wrong model: the one that the answer gives, from which later answers may follow."""


def verdict_for(credit: float) -> Verdict:
    return "correct" if credit >= 1 else "partial" if credit > 0 else "wrong"


class Quantity(Record, frozen=True):
    """A named input of a calculation, or a step on the way."""

    value: float
    symbol: str = ""
    exact: bool = False
    """Data, given values and counts, which nobody rounds."""
    formula: str = ""
    """How the quantity follows from others, if the student works it out."""
    printed: tuple[float, ...] = ()
    by_hand: tuple[float, ...] = ()
    """The totals that a student can reach in a table worked row by row, with honest rounding in each cell."""
    asked_in: str = ""
    """The id of the earlier question that asked for this quantity."""
    asked_decimals: int | None = None
    computed: bool = False
    """Whether a kind computed the value from the fit, so that no formula gives its value for another model."""
    recipe: Recipe | None = None
    """How to find the value from another model's fit. Nothing follows through a computed value that has none."""


class Mistake(Record, frozen=True):
    cause: str
    formula: str
    feedback: str
    value: float
    low: float
    high: float
    credit: float = 0.0


class Alternative(Record, frozen=True):
    """A right answer other than the key, such as an approximation that books teach, with its own accepted range."""

    way: str
    """What the student used, as in "the approximation for small changes"."""
    formula: str
    value: float
    low: float
    high: float


class Option(Record, frozen=True):
    text: str
    cause: str = ""
    """Empty for the right option."""
    feedback: str = ""
    credit: float = 0.0


class AnswerForm(Enum):
    """What a student hands in, which decides the box that a page or an export offers."""

    NUMBER = auto()
    CHOICE = auto()
    SELECTION = auto()
    MATCHING = auto()
    SENTENCE = auto()
    FORMULA = auto()
    FITTED_MODEL = auto()
    ESSAY = auto()
    FILE = auto()

    @property
    def is_code(self) -> bool:
        """Whether the answer is a formula or software's output, which pages show in a fixed-width font."""
        return self in (AnswerForm.FORMULA, AnswerForm.FITTED_MODEL)


KeyRow = tuple[float | str, float | None, float | None]
"""The `answer`, `low` and `high` columns of key.csv."""


class BaseKey(Record, frozen=True):
    """What pages, exports and the grader ask of every key. Each type of key overrides the parts that apply to it."""

    is_marked_by_hand: ClassVar[bool] = False
    has_provisional_feedback: ClassVar[bool] = False
    """Whether an answer left for review carries the grader's best guess, which only the marker should see."""

    @property
    def form(self) -> AnswerForm:
        raise NotImplementedError

    @property
    def takes_file(self) -> bool:
        return self.form is AnswerForm.FILE

    @property
    def precision(self) -> str:
        """The sentence that tells the student how to give the answer."""
        return ""

    @property
    def accepted_in_words(self) -> str:
        """The ranges that earn full marks, as a worked solution states them. Empty where there is no range."""
        return ""

    @property
    def how_to_type(self) -> str:
        """How to give several letters where there are no boxes to tick."""
        return ""

    @property
    def options(self) -> tuple[Option, ...]:
        return ()

    @property
    def markdown(self) -> bool:
        return False

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    @property
    def right_options(self) -> list[tuple[str, Option]]:
        """The options that make up the answer, each with its letter."""
        return [(letter, option) for letter, option in self.lettered.items() if not option.cause]

    @property
    def items(self) -> tuple[Option, ...]:
        """What the options are to be matched with, numbered from 1."""
        return ()

    @property
    def rubric(self) -> tuple[str, ...]:
        return ()

    @property
    def known_mistakes(self) -> tuple[Mistake | Option, ...]:
        """The wrong answers that the key lists, each with its cause and credit."""
        return tuple(option for option in self.options if option.cause)

    @property
    def causes(self) -> tuple[str, ...]:
        """The mistakes that marking can name. Empty if they cannot be listed beforehand."""
        return tuple(mistake.cause for mistake in self.known_mistakes)

    @property
    def overlaps(self) -> tuple[str, ...]:
        return ()

    @property
    def is_read_off(self) -> bool:
        """Whether a display prints the answer, so that the question is one of reading it."""
        return False

    @property
    def as_choice(self) -> "tuple[str, ChoiceKey] | None":
        """The prompt and key of a choice that can stand in, on a platform that cannot mark this form of answer."""
        return None

    def attempts(self, allowed: int) -> int:
        """How often the question may be tried with feedback. `allowed` is the assignment's own limit."""
        return allowed

    def row(self, model_answer: str) -> KeyRow:
        """The key as key.csv gives it. `model_answer` is the worked solution's."""
        return model_answer, None, None

    def in_brief(self, model_answer: str) -> str:
        """The key as a person would write it on a marking sheet."""
        return str(self.row(model_answer)[0])


class NumberKey(BaseKey, frozen=True, tag="number"):
    formulas: tuple[str, ...]
    """The formula that is taught, then any others that are also right."""
    quantities: dict[str, Quantity]
    value: float
    low: float
    high: float
    decimals: int
    carry: int | None = None
    """The significant digits that the question tells students to keep in their working."""
    proportion: bool = False
    count: bool = False
    tolerance: float | None = None
    """The instructor's own margin, which replaces the honest routes."""
    shortcuts: dict[str, float] = {}
    """Honest results of formulas that are not written out here, by description."""
    mistakes: tuple[Mistake, ...] = ()
    overlaps: tuple[str, ...] = ()
    """The causes of mistakes that cannot be told from the key in this variant. Such an answer is marked right."""
    below: float | None = None
    """For a p-value: the size under which "< 0.001" may stand for the number."""
    early: tuple[tuple[float, float], ...] = ()
    """Where answers land that were worked with fewer digits than `carry`, if the formulas alone cannot tell."""
    alternatives: tuple[Alternative, ...] = ()
    is_estimate: bool = False
    """Whether the answer is read from a picture or simulated, so that `tolerance` is the kind's own."""
    stated_tolerance: float | None = None
    """For an answer that has a `tolerance` but is calculated: how near students are told that it must be."""
    is_ratio: bool = False
    """Whether 1 means no difference, so that it is a guess and not a coarse rounding of 1.03."""

    @property
    def ranges(self) -> list[tuple[float, float]]:
        """Every accepted range, starting with the key's own."""
        return [(self.low, self.high), *[(other.low, other.high) for other in self.alternatives]]

    @property
    def accepted_in_words(self) -> str:
        if self.count:
            return ""
        places = self.decimals + 2
        others = [
            f"{fixed(each.low, places)} to {fixed(each.high, places)} by {each.way}" for each in self.alternatives
        ]
        return "; ".join([f"{fixed(self.low, places)} to {fixed(self.high, places)}", *others])

    @property
    def every_formula(self) -> tuple[str, ...]:
        return (*self.formulas, *[other.formula for other in self.alternatives])

    @property
    def form(self) -> AnswerForm:
        return AnswerForm.NUMBER

    @property
    def known_mistakes(self) -> tuple[Mistake, ...]:
        return self.mistakes

    def row(self, model_answer: str) -> KeyRow:
        return self.value, self.low, self.high

    def in_brief(self, model_answer: str) -> str:
        return fixed(self.value, self.decimals)

    @property
    def is_below_bound(self) -> bool:
        return self.below is not None and self.value < self.below

    @property
    def margin(self) -> float:
        """Half a unit of the stated precision."""
        return 0.0 if self.count else 0.5 * 10.0**-self.decimals

    @property
    def is_too_wide(self) -> bool:
        """Whether full credit reaches further from the key than `MOST_OFF` allows."""
        furthest = max(self.value - self.low, self.high - self.value)
        return not self.is_estimate and furthest > (MOST_OFF * abs(self.value) + self.margin) * (1 + 1e-9)

    @property
    def is_read_off(self) -> bool:
        return self.formulas[0] in self.quantities and bool(self.quantities[self.formulas[0]].printed)

    @property
    def precision(self) -> str:
        if self.count:
            return "Give a whole number."
        if self.stated_tolerance:
            return f"Round only at the end: your answer must be within {self.stated_tolerance:g}."
        if self.is_estimate:
            return f"A careful estimate is enough{': give it as a proportion' * self.proportion}."
        places = f"{self.decimals} decimal place{'s' * (self.decimals != 1)}"
        digits = f"at least {places}" if self.decimals else "the nearest whole number or closer"
        carry = f" Keep at least {self.carry} significant digits in your working." if self.carry else ""
        bound = f" If it is below {self.below:g}, you may answer < {self.below:g}, or 0." if self.below else ""
        return f"Give {'a proportion' if self.proportion else 'your answer'} to {digits}.{bound}{carry}"


class Turn(Record, frozen=True):
    """A calculation whose sign settles a choice, as that of α − p settles a test's decision."""

    formula: str
    quantities: dict[str, Quantity]
    cause: str
    """That of the option which would be right if the calculation had the other sign."""


class ChoiceKey(BaseKey, frozen=True, tag="choice"):
    options: tuple[Option, ...]
    """In the order shown."""
    markdown: bool = False
    """Whether the options are the instructor's Markdown rather than plain text."""
    turn: Turn | None = None

    @property
    def form(self) -> AnswerForm:
        return AnswerForm.CHOICE

    @property
    def letter(self) -> str:
        return next(letter for letter, option in self.lettered.items() if not option.cause)

    def attempts(self, allowed: int) -> int:
        """Fewer than half the options, since trying them in turn must not pay."""
        return min(allowed, max(1, (len(self.options) - 1) // 2))

    def row(self, model_answer: str) -> KeyRow:
        return self.letter, None, None


class RubricKey(BaseKey, frozen=True, tag="rubric"):
    """An answer that a person marks."""

    rubric: tuple[str, ...]
    upload: bool = False

    is_marked_by_hand: ClassVar[bool] = True

    @property
    def form(self) -> AnswerForm:
        return AnswerForm.FILE if self.upload else AnswerForm.ESSAY
