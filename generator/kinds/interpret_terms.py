"""What a slope and a difference between groups mean."""

from slopewise.core.design import Coefficient
from slopewise.generator.ask import Ask
from slopewise.generator.interpretation import (
    Answer,
    framed,
    interpretation,
    moderators,
    outcome_column,
)
from slopewise.generator.kinds import Choice, Open, kind
from slopewise.generator.kinds.coefficients import is_slope
from slopewise.generator.spec import Scalar
from slopewise.generator.term_wording import (
    Options,
    causes_named,
    gap_claims,
    group_and_reference,
    per_step,
    sizer,
    slope_claims,
    step_in,
    which_sentence,
)


def _main_effect_as_general(ask: Ask, index: int, claims: list[str]) -> Options:
    return (
        [("main-effect-as-general", framed(ask, index, claims, f"all {ask.words.cases}"))]
        if moderators(ask, index)
        else []
    )


@kind(
    "interpret-slope",
    "What a slope means.",
    causes_named("causal", "deterministic", "swapped-variables", "units", "main-effect-as-general"),
    last=True,
)
def interpret_slope(ask: Ask, term: Scalar | None = None, answer: Answer = "choice") -> Choice | Open:
    index = ask.term(term, is_slope, "a numeric predictor (for a category, ask `interpret-difference`)")
    factor, outcome = ask.design.coefficients[index].parts[0][0], outcome_column(ask, allow_log=True)
    x, y, case = factor.columns[0], ask.words.label(outcome), ask.words.case
    estimate = ask.model.value(f"b{index}")
    step, value = per_step(ask, factor, estimate)
    what = "the slope" if ask.model.is_simple else f"the slope of {ask.words.label(x)}"

    def options(is_secret: bool) -> Choice:
        sized = sizer(ask, value, is_secret)
        size = sized(outcome)
        right = slope_claims(step, y, size)
        wrong = {
            "causal": [
                f"{step.increase} causes {size.change} in {y}, on average",
                f"{step.rise} leads to {size.change} in predicted {y}",
                f"the model predicts that {step.each} causes {size.change} in {y}",
                f"on average, {step.increase} is expected to cause {size.change} in the predicted value of {y}",
            ],
            "deterministic": [
                f"for {step.each}, every {case} has {size.exact.change} in {y}",
                f"{step.increase} is always associated with {size.exact.change} in {y}",
                f"{step.rise} always goes with {size.change} in {y}",
                f"for {step.each}, there is {size.exact.change} in the value of {y}, without exception",
            ],
            "swapped-variables": slope_claims(step_in(ask, outcome), ask.words.label(x), sized(x)),
            "units": slope_claims(step, y, sized(None)),
        }
        return Choice(
            which_sentence(ask, what, is_secret, value != estimate or not ask.formula.outcome.is_bare),
            framed(ask, index, right),
            [(cause, framed(ask, index, claims)) for cause, claims in wrong.items()]
            + _main_effect_as_general(ask, index, right),
            why="A slope is the difference in the predicted outcome for a step in the predictor, in their own units. "
            "It is an average, and it does not show a cause.",
        )

    return interpretation(ask, f"b{index}", what, answer, options, [value])


def is_indicator(coefficient: Coefficient) -> bool:
    return len(coefficient.parts) == 1 and coefficient.parts[0][1] is not None


@kind(
    "interpret-difference",
    "What a category's coefficient means.",
    causes_named("causal", "deterministic", "swapped-groups", "group-mean", "main-effect-as-general"),
    last=True,
)
def interpret_difference(ask: Ask, term: Scalar | None = None, answer: Answer = "choice") -> Choice | Open:
    index = ask.term(term, is_indicator, "a category's level (give a coded column `values` to make it a category)")
    factor, level = ask.design.coefficients[index].parts[0]
    group, reference = group_and_reference(ask, factor, level)
    x = ask.words.label(factor.columns[0])
    outcome = outcome_column(ask, allow_log=True)
    y, value, what = ask.words.label(outcome), ask.model.value(f"b{index}"), f"the coefficient of {ask.describe(index)}"

    def options(is_secret: bool) -> Choice:
        size = sizer(ask, value, is_secret)(outcome)
        right = gap_claims(y, size, group, reference)
        wrong = {
            "causal": [
                f"because of {x}, " + size.between(f"average {y}", group, reference),
                f"{x} is the reason that " + size.between(f"predicted {y}", group, reference),
                size.between(f"average {y}", group, reference, "among") + f" as a result of {x}",
            ],
            "deterministic": [
                size.exact.between(y, f"all {group}", f"all {reference}"),
                "without exception, " + size.exact.between(f"the value of {y}", group, reference),
                "in every case, " + size.between(y, group, reference, "among"),
            ],
            "swapped-groups": gap_claims(y, size, reference, group),
            "group-mean": [
                f"predicted {y} is {size.text} for {group}",
                f"on average, the expected value of {y} is {size.text} for {group}, whatever it is for {reference}",
                f"the model estimates that average {y} is {size.text} for {group}, but not for {reference}",
            ],
        }
        return Choice(
            which_sentence(ask, what, is_secret, not ask.formula.outcome.is_bare),
            framed(ask, index, right),
            [(cause, framed(ask, index, claims)) for cause, claims in wrong.items()]
            + _main_effect_as_general(ask, index, right),
            why=f"An indicator's coefficient is a difference in the predicted outcome: {group} minus {reference}.",
        )

    return interpretation(ask, f"b{index}", what, answer, options)
