"""The sentences in which a coefficient is interpreted, rightly or wrongly."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula import Factor
from slopewise.core.rounding import shown
from slopewise.generator.ask import Ask
from slopewise.generator.interpretation import (
    SYMBOL,
    as_line,
    digits,
    is_log,
    outcome_column,
    step_of,
)

CAUSES = {
    "causal": (
        "This claims a cause. A regression shows only that the variables go together; something else may lie "
        "behind both."
    ),
    "deterministic": (
        "This says what happens to every {case}. The model gives an average, and real {cases} scatter around it."
    ),
    "swapped-variables": "The roles are reversed. The model predicts {y}; it does not predict from it.",
    "units": "The units are wrong. A coefficient is in the units in which {y} is measured.",
    "main-effect-as-general": (
        "With an interaction, this coefficient holds only where the other variable is zero or at its reference."
    ),
    "swapped-groups": (
        "The groups are the wrong way round. The coefficient is the named group minus the reference group."
    ),
    "group-mean": "This reads the coefficient as the group's own level. It is a difference from the reference group.",
    "interaction-as-slope": "The interaction is not a slope. It is how much one slope differs from another.",
    "interaction-as-gap": "The interaction is not a gap in {y} itself. It says how a gap or a slope changes.",
}
Options = list[tuple[str, list[str]]]


def causes_named(*names: str) -> dict[str, str]:
    return {name: CAUSES[name] for name in names}


@dataclass(frozen=True)
class Size:
    """How much the outcome differs. With a symbol for its value, nothing may hint at its sign."""

    text: str
    sign: int

    @property
    def change(self) -> str:
        return f"{('a change', 'an increase', 'a decrease')[self.sign]} of {self.text}"

    @property
    def exact(self) -> "Size":
        return replace(self, text=f"exactly {self.text}")

    def between(self, what: str, first: str, second: str, word: str = "for") -> str:
        if not self.sign:
            return f"{what} {word} {first}, minus that {word} {second}, is {self.text}"
        return f"{what} is {self.text} {'higher' if self.sign > 0 else 'lower'} {word} {first} than {word} {second}"


def sizer(ask: Ask, value: float, is_secret: bool) -> Callable[[str | None], Size]:
    """The coefficient as an amount of a column; of None, in units that are wrong for the outcome."""
    outcome = outcome_column(ask, allow_log=True)
    logged = not ask.formula.outcome.is_bare
    number = SYMBOL if is_secret else digits(abs(100 * math.expm1(value) if logged else value))

    def size(column: str | None) -> Size:
        if column is None:
            text = (
                ask.words.amount(outcome, number)
                if logged
                else f"{number} {'standard deviations' if ask.words.is_percent(outcome) else 'percent'}"
            )
        else:
            text = f"{number} percent" if logged else ask.words.amount(column, number)
        return Size(text, 0 if is_secret else 1 if value > 0 else -1)

    return size


def which_sentence(ask: Ask, what: str, is_secret: bool, is_rescaled: bool = False) -> str:
    where = f" in {ask.the_model}" * (len(ask.workspace.models) > 1)
    symbol = f" Here {SYMBOL} stands for {'the value that it implies' if is_rescaled else 'its value'}." * is_secret
    return f"Which sentence interprets {what}{where} correctly?{symbol}"


@dataclass(frozen=True)
class Step:
    """A step in a variable, worded three ways."""

    each: str
    increase: str
    rise: str


def step_in(ask: Ask, column: str, units: float = 1.0) -> Step:
    label, unit = ask.words.label(column), ask.words.one_unit(column)
    amount = f"one {unit}" if units == 1 else ask.words.amount(column, shown(units))
    each = f"each increase of {amount} in {label}"
    if units == 1 and " per " not in unit and " of " not in unit and unit.split()[-1] not in label:
        each = f"each additional {unit} of {label}"
    return Step(each, f"an increase of {amount} in {label}", f"a rise of {amount} in {label}")


def slope_claims(step: Step, y: str, size: Size) -> list[str]:
    return [
        f"for {step.each}, the model predicts {size.change} in {y}",
        f"{step.increase} is associated with {size.change} in {y}, on average",
        f"{step.rise} goes with {size.change} in predicted {y}",
        f"for {step.each}, we expect {size.change} in {y}, on average",
        f"on average, {step.increase} is associated with {size.change} in the predicted value of {y}",
        f"for {step.each}, there is {size.change} in average {y}",
        f"according to the fitted model, {step.increase} is associated with {size.change} in the expected value of {y}",
    ]


def per_step(ask: Ask, factor: Factor, estimate: float) -> tuple[Step, float]:
    """A step in the variable's own units, and the coefficient for that step."""
    column = factor.columns[0]
    if sum(column in other.columns for other in ask.formula.factors) == 1:
        if is_log(factor):
            label = ask.words.label(column)
            return Step(
                f"each doubling of {label}", f"a doubling of {label}", f"a twofold rise in {label}"
            ), estimate * math.log(2)
        if line := as_line(ask, factor):
            units = (
                1 / abs(line.scale)
                if abs(line.scale) < 1 and (1 / line.scale).is_integer()
                else step_of(ask, column, estimate * line.scale)
            )
            return step_in(ask, column, units), estimate * line.scale * units
    raise SlopewiseError(f"'{factor.name}' has no single slope to put into words: it is part of a curve.")


def group_and_reference(ask: Ask, factor: Factor, level: str | None) -> tuple[str, str]:
    """The group that an indicator marks, and the reference group."""
    reference = ask.design.levels[factor][0]
    if level is None or f"{factor.name}[{reference}]" in ask.design.names:
        raise SlopewiseError(f"Without an intercept, the coefficients of '{factor.name}' are not differences.")
    return ask.words.group(factor.node.text, level), ask.words.group(factor.node.text, reference)


def gap_claims(y: str, size: Size, group: str, reference: str) -> list[str]:
    return [
        size.between(f"predicted {y}", group, reference),
        size.between(f"average {y}", group, reference, "among"),
        "on average, " + size.between(f"the expected value of {y}", group, reference),
        "the model estimates that " + size.between(f"average {y}", group, reference),
        "according to the fitted model, " + size.between(f"the expected value of {y}", group, reference, "among"),
    ]
