"""What a kind's declaration works with: the model, the words for it, and draws that stay put."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.formula.design_matrix import Coefficient
from slopewise.core.formula.terms import Factor
from slopewise.core.numbers.judge import within
from slopewise.core.question_ids import full_id
from slopewise.core.rounding import magnitude, rounded, shown
from slopewise.core.tables.data import Value
from slopewise.core.tables.text_tables import fold
from slopewise.generator.assignment.loading import QuestionEntry
from slopewise.generator.wording.variable_names import listed
from slopewise.generator.workspace import Workspace

T = TypeVar("T")
V = TypeVar("V", float, Value)
_MOST_DIGITS_STATED = 7
"""Further digits are too many to copy, or are the noise of single precision. An amount in cents is always stated."""
_INDICATOR = "the indicator for "
_FROM_THE_MEAN = re.compile(r"mean(?: ?(?P<sign>[+-]) ?(?:(?P<times>[0-9]{1,2}(?:\.[0-9]+)?) ?\*? ?)?sd)?")


class Ask:
    def __init__(self, workspace: Workspace, entry: QuestionEntry, seed: bytes, drawn: Mapping[str, Any]) -> None:
        self.workspace, self.entry, self.spec = workspace, entry, entry.spec
        self.id = full_id(workspace.spec.id, entry.id)
        self.model = workspace.model_named(entry.spec.model)
        self.fit, self.design, self.formula = self.model.fit, self.model.design, self.model.formula
        self.words = workspace.words
        self.y = self.words.factor(self.formula.outcome)
        """The outcome, in words."""
        self.drawn = dict(drawn)
        self._seed = seed

    @cached_property
    def random(self) -> Random:
        """This question's own stream. Whatever changes the answer must go through `draw`."""
        return Random(self._seed + self.entry.id.encode())

    def draw(self, name: str, how: Callable[[Random], T]) -> T:
        """A JSON value drawn once for this variant and then kept, whatever is edited or upgraded."""
        if name not in self.drawn:
            self.drawn[name] = how(Random(self._seed + f"{self.entry.id}.{name}".encode()))
        value: T = self.drawn[name]
        return value

    @property
    def the_model(self) -> str:
        """`the model`, or `model 2` where there are several."""
        return f"model {self.model.name}" if len(self.workspace.models) > 1 else "the model"

    @property
    def in_model(self) -> str:
        """` in model 2` where there are several; otherwise nothing."""
        return f" in {self.the_model}" * (len(self.workspace.models) > 1)

    @property
    def has_own_words(self) -> bool:
        """Whether the instructor has worded the question, in `text` or `prompt`."""
        return bool((self.spec.text + self.spec.prompt).strip())

    @property
    def is_exact(self) -> bool:
        """Whether every case lies on the line."""
        return self.model.ols.r2 > 1 - 1e-12

    @property
    def x(self) -> str:
        """The first predictor, in words."""
        return self.words.predictor(self.formula.factors[0])

    @property
    def held_columns(self) -> tuple[str, ...]:
        """The predictors and the columns of fixed effects: what a coefficient holds constant, besides its own."""
        return tuple(dict.fromkeys([*self.formula.predictors, *self.fit.method.absorb]))

    def worded(self, name: str, what: str) -> str:
        """Asks for a quantity, as a matter of reading where a display prints it."""
        what += self.in_model
        return f"Read {what} from the results shown." if name in self.model.printed else f"Find {what}."

    def needs(self, holds: object, what: str) -> None:
        """Stops with a message if the model or the page does not suit this kind."""
        if not holds:
            here = f" Here the model is {self.formula.text}." if self.workspace.variation.formulas else ""
            raise SlopewiseError(f"`{self.entry.kind.name}` needs {what}.{here}")

    def needs_simple(self) -> None:
        self.needs(self.model.is_simple, "a model with an intercept and one predictor")

    def needs_line(self) -> None:
        self.needs_simple()
        self.needs(not self.design.levels, "a numeric predictor")

    def needs_on_page(self, *names: str) -> None:
        """For a choice that rests on these quantities. A calculation's inputs are checked without being asked."""
        for name in () if self.model.has_data else names:
            if not self.model.has(name):
                raise SlopewiseError(
                    f"Students cannot answer '{self.entry.id}': it needs {self.model.symbol(name)}, which nothing on "
                    "their page gives. Add `data`, or a display that prints it, to `show`."
                )

    def pick(self, name: str, choices: Sequence[T]) -> T:
        """One of these, drawn once for this variant."""
        return choices[self.draw(name, lambda random: random.randrange(len(choices))) % len(choices)]

    def round_value(self, column: str) -> float:
        """A round number among the middle values of a numeric column."""

        def how(random: Random) -> float:
            values = sorted(set(self.fit.data[column].values.tolist()))
            middle = values[len(values) // 8 : len(values) - len(values) // 8]
            decimals = -magnitude((middle[-1] - middle[0]) / 4)
            inside = {v for value in middle if values[0] <= (v := rounded(value, decimals)) <= values[-1]}
            # At 0 or 1, leaving out a step gives the right answer.
            return random.choice(sorted(inside - {0, 1}) or values[-1:])

        return self.draw(f"value of {column}", how)

    def unlike(
        self, formula: str, mistakes: Mapping[str, str | Sequence[str]], *, is_p_value: bool = False
    ) -> dict[str, list[str]]:
        """The mistakes without those that, for this case, are the right calculation by another name."""
        if not any(mistakes.values()):
            return {cause: [] for cause in mistakes}
        right = self.model.evaluate(formula)
        # A tiny difference is noise from the arithmetic, except between two tail areas.
        noise = 0.0 if is_p_value else 1e-12 * self.fit.outcome_sd
        return {
            cause: [
                wrong
                for wrong in ([formulas] if isinstance(formulas, str) else formulas)
                if not math.isclose(self.model.evaluate(wrong), right, rel_tol=1e-9, abs_tol=noise)
            ]
            for cause, formulas in mistakes.items()
        }

    def exercise_asks(self, *kinds: str) -> bool:
        """Whether any question of the exercise, before or after this one, is of one of these kinds."""
        return any(question.kind.name in kinds for question in self.workspace.variation.questions)

    def is_secret(self, value: float) -> bool:
        """Whether stating this value, with either sign, would give away another question's answer."""
        return self.exercise_asks("fit-model") or any(
            within(sign * value, key.low, key.high) for key in self.workspace.asked.secret_keys for sign in (1, -1)
        )

    def term(
        self, term: str | None, suits: Callable[[Coefficient], bool] = lambda c: bool(c.parts), what: str = ""
    ) -> int:
        """The position of the term that the question names, or else of the first that suits it."""
        coefficients = self.design.coefficients
        suitable = [index for index, coefficient in enumerate(coefficients) if suits(coefficient)]
        if term is not None and ((index := self.design.index(term)) in suitable or not what):
            if not coefficients[index].parts:
                self.model.needs_intercept()
            return index
        if term is None and suitable:
            return suitable[0]
        others = (
            f"Choose from: {', '.join(self.design.names[i] for i in suitable)}." if suitable else "The model has none."
        )
        raise SlopewiseError(f"`{self.entry.kind.name}` needs {what or 'a predictor'}. {others}")

    def describe(self, index: int) -> str:
        """A term in words, with its name in software where that differs."""
        coefficient = self.design.coefficients[index]
        if not coefficient.parts:
            return "the intercept"
        # Numbers come first, since "the indicator for sex = male and age" would read as one condition.
        parts = [self._part(*part) for part in sorted(coefficient.parts, key=lambda part: part[1] is not None)]
        text = parts[0] if len(parts) == 1 else f"the interaction of {listed(parts)}"
        if len(parts) > 1 and all(level is not None for _, level in coefficient.parts):
            text = f"the interaction of the indicators for {listed([p.removeprefix(_INDICATOR) for p in parts])}"
        is_plain = len(parts) == 1 and coefficient.parts[0][1] is None and coefficient.parts[0][0].is_bare
        return f"{text} ({coefficient.name})" if is_plain and text != coefficient.name else text

    def _part(self, factor: Factor, level: str | None) -> str:
        if level is None:
            return self.words.predictor(factor)
        group = self.words.variable(factor.node.text).groups.get(level)
        return _INDICATOR + (group or f"{self.words.factor(factor)} = {level}")

    def level(self, column: str, text: str) -> str:
        """A category's level as the data spells it."""
        levels = self.fit.data[column].as_category().levels or ()
        found = text if text in levels else {fold(level): level for level in levels}.get(fold(text))
        found = found or self.words.variable(column).values.get(text)
        if found not in levels:
            raise SlopewiseError(f"'{column}' has no level '{text}'. {suggest(text, levels)}")
        return str(found)

    def at(self, written: Mapping[str, str], columns: Sequence[str] | None = None) -> dict[str, Value]:
        """The values that an assignment file gives for predictors, checked against the model."""
        columns = self.formula.predictors if columns is None else columns
        coded = {factor.node.text for factor in self.design.levels}
        values: dict[str, Value] = {}
        for name, text in written.items():
            if name not in columns:
                raise SlopewiseError(f"'{name}' is not a predictor to give here. {suggest(name, columns)}")
            if self.fit.data[name].levels is not None:
                values[name] = self.level(name, text)
                continue
            if name not in coded and (place := _FROM_THE_MEAN.fullmatch(text)):
                sds = float(place["sign"] + (place["times"] or "1")) if place["sign"] else 0
                column = self.fit.data[name].values
                values[name] = self.stated(name, float(shown(column.mean() + sds * column.std(ddof=1), 12)))
                continue
            try:
                value = values[name] = float(self.level(name, text) if name in coded else text)
            except ValueError:
                value = math.nan
            if not math.isfinite(value):
                raise SlopewiseError(f"'{name}' needs a number, not '{text}'. `mean` and `mean + 1 sd` work too.")
        return values

    def row(self, row: int | None, name: str = "row", *, linked: int | None = None) -> int:
        """The position in the fit of a row of the student's data, counted from 1, or of one not yet asked about.

        `linked` is the position of an earlier question's case, which is taken up again unless `row` names another.
        """
        if row is None and linked is not None:
            return self.draw(name, lambda _: linked)
        used = self.workspace.asked.rows
        if row is None:
            position = self.draw(name, lambda random: next(
                (p for p in random.sample(range(self.fit.n), min(self.fit.n, len(used) + 1)) if p not in used), 0
            ))  # fmt: skip
        elif not 1 <= row <= len(self.workspace.data):
            raise SlopewiseError(f"There is no row {row}: the student's data has rows 1 to {len(self.workspace.data)}.")
        else:
            position = int(self.workspace.rows.searchsorted(row - 1))
            if position == self.fit.n or self.workspace.rows[position] != row - 1:
                raise SlopewiseError(f"The model does not use row {row}: it misses a value or is outside the subset.")
        used.add(position)
        return position

    def case_at(self, position: int) -> dict[str, Value]:
        """The predictors' values in one row of the fit, as a prompt states them."""
        return {name: self.stated(name, self.fit.data[name][position]) for name in self.formula.predictors}

    def stated(self, column: str, value: V) -> V:
        """A value of the data as a prompt gives it. One that was computed, such as a log, has too many digits to copy.

        It keeps five significant digits, and more if the column's spread would otherwise have fewer than four.
        """
        if isinstance(value, str):
            return value
        if float(shown(value, 15)) in (float(shown(value, _MOST_DIGITS_STATED)), round(value, 2)):
            return value
        if any(factor.node.text == column for factor in self.design.levels):
            return value
        spread = float(self.fit.data[column].values.std())
        return rounded(value, max(0, 4 - magnitude(value), 3 - magnitude(spread)))

    def case_name(self, position: int) -> str:
        """How a prompt picks out one row: `Alabama`, `the worker in row 3`, or `one worker` without the data."""
        if self.workspace.case_names and self.workspace.case_names[position]:
            return self.workspace.case_names[position]
        if self.workspace.has_data:
            # Software numbers the rows again once it has left some out.
            whole = " of your whole file" * (len(self.workspace.rows) < len(self.workspace.data))
            return f"the {self.words.case} in row {self.workspace.rows[position] + 1}{whole}"
        return f"one {self.words.case}"
