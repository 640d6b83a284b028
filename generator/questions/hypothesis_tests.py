"""What every test with an F or chi-square statistic shares: its p-value, its decision and its critical value.

A kind describes its test once, as a `HypothesisTest`, and these functions make the questions.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from slopewise.core.keys import MOST_OFF
from slopewise.core.rounding import shown
from slopewise.generator.ask import Ask
from slopewise.generator.quantities.student_model import StudentModel
from slopewise.generator.questions.f_tables import f_values_in_tables
from slopewise.generator.questions.other_methods import honest_values
from slopewise.generator.registry.kinds import Choice, Number, RedrawError
from slopewise.generator.wording.variable_names import for_reading, framed

Alpha = Annotated[float, Field(gt=0, lt=0.5)]
SMALLEST_P = 1e-3
"""Papers and textbooks report anything smaller as "p < 0.001"."""
TABLE_OFF = 0.8 * MOST_OFF
"""A table's row may use up this much of the accepted range, which leaves some for rounding."""
DECISION_FRAMES = ("{0}: {1}.", "{0} the null hypothesis: {1}.", "{0} the null hypothesis at this level, because {1}.")
_TOO_CLOSE = 0.1
"""A p-value within this share of α could fall on either side of it after rounding."""

P_VALUE_CAUSES = {
    "wrong-tail": "This is the area below the statistic. Only large values count against the null hypothesis.",
    "tail-doubled": "This doubles the area. The statistic squares every departure, so its one tail holds both signs.",
    "df-swapped": "The two degrees of freedom have changed places. The numerator's come first.",
    "statistic-read": "This is the test statistic. The p-value is the area above it.",
}
DECISION_CAUSES = {
    "wrong-decision": "Compare the p-value with α again. A p-value below α is what rejects the null hypothesis.",
    "null-accepted": "A test can fail to find evidence against the null hypothesis, but cannot show that it is true.",
    "overstated": "Rejecting the null hypothesis shows that it fails somewhere, but not where or by how much.",
}
CRITICAL_VALUE_CAUSES = {
    "wrong-tail": "This value has α below it. The test rejects for large values, so α lies above the critical value.",
    "alpha-halved": "This splits α between two tails. This test puts all of α in the upper tail.",
    "df-swapped": P_VALUE_CAUSES["df-swapped"],
}


@dataclass(frozen=True)
class HypothesisTest:
    """A test that rejects for large values of its statistic."""

    name: str
    """As a prompt has it: `the overall F test of the model`."""
    statistic: str
    """The statistic's name in the model. Ask for the statistic under this name, and the p-value follows through."""
    df: tuple[str, ...]
    """The names of the degrees of freedom: two for an F statistic, and one for a chi-square."""
    null: str
    """What the null hypothesis says, as a clause: `the variance is constant`."""
    alternative: str
    overstated: str
    """A claim that goes beyond the alternative, which rejecting does not support."""
    other_statistics: tuple[str, ...] = ()
    """Other honest formulas for the statistic."""

    @property
    def is_f(self) -> bool:
        return len(self.df) == 2

    def tail_above(self, statistic: str) -> str:
        return f"{'f_tail' if self.is_f else 'chisq_tail'}({statistic}, {', '.join(self.df)})"

    @property
    def p_formula(self) -> str:
        return self.tail_above(self.statistic)


def rejecting(alternative: str) -> list[str]:
    return framed(DECISION_FRAMES, "reject", f"there is enough evidence that {alternative}")


def retaining(alternative: str) -> list[str]:
    return framed(DECISION_FRAMES, "do not reject", f"there is too little evidence that {alternative}")


def accepting(null: str) -> list[str]:
    """The mistake of taking a failure to reject as evidence for the null hypothesis."""
    return framed(DECISION_FRAMES, "do not reject", f"there is enough evidence that {null}")


def p_value_of(ask: Ask, test: HypothesisTest) -> Number:
    """For a kind that declares `P_VALUE_CAUSES`."""
    model = ask.model
    name = model.step(test.p_formula, "p")
    mistakes = {"wrong-tail": f"1 - {name}", "tail-doubled": f"2 * {name}"}
    if test.is_f:
        mistakes["df-swapped"] = f"f_tail({test.statistic}, {test.df[1]}, {test.df[0]})"
    mistakes["statistic-read"] = test.statistic
    others = [model.step(formula, model.symbol(test.statistic)) for formula in test.other_statistics]
    return Number(
        f"Find the p-value of {test.name}.",
        name,
        ask.unlike(name, mistakes, is_p_value=True),
        also=[test.tail_above(other) for other in others],
        why="Only a large statistic counts against the null hypothesis, so the p-value is the area in the upper tail.",
        proportion=True,
        below=SMALLEST_P,
    )


def rejects(p: float, alpha: float) -> bool:
    """The decision, for a draw in which rounding cannot change it."""
    if abs(p / alpha - 1) < _TOO_CLOSE:
        raise RedrawError("the p-value is too close to α")
    return p < alpha


def p_against_alpha(p: float, alpha: float) -> str:
    """Ends a sentence of a worked solution: `p-value of 0.012, which is below 0.05.`"""
    size = f"of {for_reading(p, 3)}" if p >= SMALLEST_P else f"under {shown(SMALLEST_P)}"
    return f"p-value {size}, which is {'below' if p < alpha else 'above'} {alpha:g}."


def decision_of(ask: Ask, test: HypothesisTest, alpha: float) -> Choice:
    """For a kind that declares `DECISION_CAUSES`."""
    model = ask.model
    ask.needs_on_page(test.statistic)
    p, *by_other_programs = honest_values(ask, test.p_formula)
    if any(rejects(each, alpha) != (p < alpha) for each in by_other_programs):
        raise RedrawError("the p-value is too close to α")
    reject = rejecting(test.alternative)
    retain = retaining(test.alternative)
    right, wrong = (reject, retain) if rejects(p, alpha) else (retain, reject)
    df = " and ".join(f"{model.value(name):,.0f}" for name in test.df)
    return Choice(
        f"Carry out {test.name}. What do you conclude at α = {alpha:g}?",
        right,
        [
            ("wrong-decision", wrong),
            ("null-accepted", accepting(test.null)),
            ("overstated", rejecting(test.overstated)),
        ],
        why=f"{model.symbol(test.statistic)} = {for_reading(model.value(test.statistic))} on {df} "
        f"degree{'s' * (df != '1')} of freedom gives a {p_against_alpha(p, alpha)}",
        given={"alpha": alpha},
        code=model.formula_code(test.p_formula),
        turns_on=(f"{test.p_formula} - {shown(alpha, 10)}", "wrong-decision"),
    )


def split_tabled(model: StudentModel, exact: float, tabled: Mapping[str, float]) -> tuple[list[str], dict[str, str]]:
    """The ends of the printed tables' values that share the key's range, and the others, which each need their own."""
    near = [value for value in tabled.values() if abs(value / exact - 1) <= TABLE_OFF]
    far = {way: model.given(value) for way, value in tabled.items() if value not in near}
    return [model.given(value) for value in sorted({min(near), max(near)})] if near else [], far


def critical_value_of(ask: Ask, name: str, df: tuple[str, ...], alpha: float) -> Number:
    """For a kind that declares `CRITICAL_VALUE_CAUSES`. `name` and `df` are as in a `HypothesisTest`."""
    model, is_f = ask.model, len(df) == 2

    def with_area_below(area: float, order: tuple[str, ...] = df) -> str:
        return f"{'qf' if is_f else 'qchisq'}({shown(area, 10)}, {', '.join(order)})"

    critical = model.step(with_area_below(1 - alpha), "critical value")
    mistakes = {"wrong-tail": with_area_below(alpha), "alpha-halved": with_area_below(1 - alpha / 2)}
    tabled: dict[str, float] = {}
    if is_f:
        mistakes["df-swapped"] = with_area_below(1 - alpha, df[::-1])
        tabled = f_values_in_tables(alpha, int(model.value(df[0])), int(model.value(df[1])))
    near, far = split_tabled(model, model.value(critical), tabled)
    return Number(
        f"Find the critical value of {'F' if is_f else 'χ²'} for {name}, at α = {alpha:g}.",
        critical,
        ask.unlike(critical, mistakes),
        also=near,
        alternatives=far,
        why=f"The test rejects above the value that leaves an area of {alpha:g} in the upper tail.",
        given={"alpha": alpha},
    )
