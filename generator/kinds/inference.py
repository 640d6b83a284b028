"""The arithmetic of testing a coefficient: t, p, the decision and confidence limits."""

import math
from statistics import NormalDist
from typing import Annotated, Literal

from pydantic import Field

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.conventions import AS_GOOD_AS_NORMAL
from slopewise.core.estimation.estimator import Feature
from slopewise.core.rounding import rounded, shown
from slopewise.generator.ask import Ask
from slopewise.generator.assignment.fields import Scalar
from slopewise.generator.kinds import Choice, Number, RedrawError, kind
from slopewise.generator.kinds.coefficients import WRONG_PLACE, other_models, other_rows
from slopewise.generator.questions.estimands import Combination, Estimand, combined
from slopewise.generator.questions.groupings import groupings
from slopewise.generator.questions.hypothesis_tests import (
    SMALLEST_P,
    TABLE_OFF,
    Alpha,
    accepting,
    p_against_alpha,
    rejecting,
    rejects,
    retaining,
)
from slopewise.generator.questions.other_methods import honest_values
from slopewise.generator.questions.t_tables import LAST_ROW_BEFORE_NORMAL, critical_values_in_tables
from slopewise.generator.wording.variable_names import for_reading

Alternative = Literal["two-sided", "greater", "less"]
AGAINST_ZERO = {"two-sided": "different from zero", "greater": "greater than zero", "less": "less than zero"}
EXPECTATIONS = {
    "two-sided": "is not zero, but has no view on its sign",
    "greater": "is positive",
    "less": "is negative",
}
SIDES = {"two-sided": "different from", "greater": "greater than", "less": "less than"}
ZERO_FOR_NULL = {
    "zero-for-null": "This tests against zero, as software does. Subtract the null value from the estimate."
}
_MOST_ROWS_FOR_N_MINUS_1 = 50
"""With more rows, n − 1 in place of n − 2 moves t by under 1%, as the rounding of r does."""


def coefficient_in_words(ask: Ask, index: int) -> str:
    parts = ask.design.coefficients[index].parts
    is_line = ask.model.is_simple and not groupings(ask.model)
    what = f"the {'slope' if is_line else 'coefficient'} of {ask.describe(index)}" if parts else "the intercept"
    return what + ask.in_model


def estimand(ask: Ask, term: str | None, combination: Combination | None, null_value: float = 0) -> Estimand:
    if term is not None and combination is not None:
        raise SlopewiseError("Give `term` or `combination`, not both.")
    if combination is None:
        index = ask.term(term)
        what = Estimand(
            coefficient_in_words(ask, index), {"term": ask.design.names[index]}, f"b{index}", f"se{index}", index
        )
    else:
        what = combined(ask, combination)
    return what._replace(null=null_value, given={**what.given, "null_value": null_value}) if null_value else what


def _tested(ask: Ask, term: str | None, combination: Combination | None, null_value: float = 0) -> Estimand:
    tested_term(ask, term)
    return estimand(ask, term, combination, null_value)


def expectation_of(what: Estimand, alternative: str) -> str:
    claim = f"is {SIDES[alternative]} {what.null_in_words}" if what.null else EXPECTATIONS[alternative]
    return f"Before seeing the data, a researcher expects that {what.words} {claim}."


def _hypotheses_are_asked(ask: Ask) -> bool:
    """Whether the exercise asks for the hypotheses, in which case no other question may state them."""
    return ask.exercise_asks("hypotheses")


def conclusions(ask: Ask, what: Estimand, alternative: Alternative) -> tuple[list[str], ...]:
    """The wordings of a test's four conclusions: rejecting, not rejecting, accepting the null, and claiming size."""
    noun = "the combination" if what.position is None else "the coefficient"
    claim, null = f"{noun} is {SIDES[alternative]} {what.null_in_words}", f"{noun} is equal to {what.null_in_words}"
    if _hypotheses_are_asked(ask):
        claim, null = "the alternative hypothesis is true", "the null hypothesis is true"
    return (
        rejecting(claim),
        retaining(claim),
        accepting(null),
        rejecting(f"{noun} is large enough to matter"),
    )


def tested_term(ask: Ask, term: str | None) -> int:
    index = ask.term(term)
    if ask.fit.df < 1 or ask.is_exact:
        raise RedrawError("the model fits perfectly, so there is nothing to test")
    return index


@kind(
    "t-statistic",
    "A coefficient's t statistic, or the same t from the correlation's test or the pooled t-test.",
    {
        "inverted-ratio": "The ratio is upside down. The standard error goes underneath.",
        "wrong-sign": "The size is right but the sign is not. An estimate below the null value has a negative t.",
        "estimate-read": "This is the estimate. Divide its distance from the null value by its standard error.",
        "variance-for-se": "This divides by the squared standard error. Divide by the standard error itself.",
        "n-minus-1": "This uses n − 1. A line has two estimated coefficients, and each costs a degree of freedom.",
        "r-not-squared": "Under the square root, subtract r², not r.",
        "unpooled": "This is Welch's t, which gives each group its own variance. Regression pools the two.",
        **ZERO_FOR_NULL,
        **WRONG_PLACE,
    },
    needs=Feature.LINEAR_MODEL,
)
def t_statistic(
    ask: Ask,
    term: Scalar | None = None,
    test: Literal["coefficient", "correlation", "pooled"] = "coefficient",
    combination: Combination | None = None,
    null_value: float = 0,
) -> Number:
    if combination is not None or null_value:
        ask.needs(test == "coefficient", f"no `combination` or `null_value` with `test: {test}`")
        return _t_against(ask, _tested(ask, term, combination, null_value))
    model, index = ask.model, tested_term(ask, term)
    is_classical = Feature.CLASSICAL_OLS in model.estimator.features
    ask.needs(test == "coefficient" or is_classical, f"classical least squares for `test: {test}`")
    if test == "correlation":
        return _t_from_correlation(ask)
    name, b, se = f"t{index}", f"b{index}", f"se{index}"
    mistakes: dict[str, str | list[str]] = {"wrong-sign": f"-{name}", "estimate-read": b}
    if name not in model.printed:
        mistakes |= {"inverted-ratio": f"{se} / {b}", "variance-for-se": f"{b} / {se}^2"}
    elsewhere = zip(other_models(ask, index, "b"), other_models(ask, index, "se"), strict=True)
    mistakes["wrong-row"] = other_rows(ask, index, "t")
    mistakes["wrong-model"] = [*other_models(ask, index, "t"), *map(" / ".join, elsewhere)]
    what = f"the t statistic for {coefficient_in_words(ask, index)}"
    prompt = f"Read {what} from the results shown." if name in model.printed else f"Find {what}."
    why = "The t statistic counts how many standard errors the estimate lies from zero."
    if test == "pooled":
        groups = groupings(model)
        ask.needs(model.is_simple and groups and index == 1, "one predictor with two groups for `test: pooled`")
        reference, other = (ask.words.group(groups[0].column, level) for level in groups[0].levels)
        prompt = (
            f"A two-sample t-test with pooled variance compares mean {ask.y.removeprefix('the ')} for {other} minus "
            f"that for {reference}. Find its t statistic."
        )
        why = "The indicator's coefficient is the difference in means, and its test is the pooled t-test."
        samples = [ask.fit.observed[model.sums.x == code] for code in (0, 1)]
        if model.has_data and min(map(len, samples)) > 1:
            welch = model.value(b) / math.sqrt(sum(sample.var(ddof=1) / len(sample) for sample in samples))
            # With groups of one size the two tests have the same t.
            if len(samples[0]) != len(samples[1]):
                mistakes["unpooled"] = model.computed(welch, "Welch's t")
    return Number(prompt, name, mistakes, also=[f"{b} / {se}"], why=why, given={"term": ask.design.names[index]})


def _t_against(ask: Ask, what: Estimand) -> Number:
    """The t statistic of a test that software's table does not hold."""
    name = what.t(ask)
    mistakes = {"zero-for-null": f"{what.b} / {what.se}", "wrong-sign": f"-{name}", "estimate-read": what.b}
    mistakes |= {"inverted-ratio": f"1 / {name}", "variance-for-se": f"{name} / {what.se}"}
    return Number(
        f"{what.facts}Find the t statistic for comparing {what.words} with {what.null_in_words}.",
        name,
        ask.unlike(name, mistakes),
        why=f"The t statistic counts how many standard errors the estimate lies from {what.null_in_words}.",
        given=what.given,
    )


def _t_from_correlation(ask: Ask) -> Number:
    ask.needs_simple()
    name = ask.model.step("r * sqrt(df) / sqrt(1 - r^2)", "t")
    mistakes = {"wrong-sign": f"-{name}", "r-not-squared": "r * sqrt(df) / sqrt(1 - r)"}
    if ask.fit.n <= _MOST_ROWS_FOR_N_MINUS_1:
        mistakes["n-minus-1"] = "r * sqrt(n - 1) / sqrt(1 - r^2)"
    return Number(
        f"Find the t statistic for the test of the correlation between {ask.x} and {ask.y}.",
        name,
        mistakes,
        also=["t1", "r / sqrt((1 - r^2) / df)"],
        why="With one predictor, the test of r and the test of the slope are one test, with the same t.",
    )


def _p_formulas(ask: Ask, what: Estimand) -> dict[str, str]:
    """The p-value under each alternative."""
    t, p, df = what.t(ask), what.p(ask), ask.model.estimator.test_df
    if p not in ask.model.printed:
        return {"two-sided": p, "greater": f"pt(-{t}, {df})", "less": f"pt({t}, {df})"}
    near, far = ("greater", "less") if ask.model.value(t) > 0 else ("less", "greater")
    return {"two-sided": p, near: f"{p} / 2", far: f"1 - {p} / 2"}


def _test_in_words(ask: Ask, what: Estimand, alternative: str) -> str:
    if _hypotheses_are_asked(ask):
        return f"{what.facts}{expectation_of(what, alternative)} Test that expectation."
    return (
        f"{what.facts}The null hypothesis is that {what.words} is {what.null_in_words} in the population; the "
        f"alternative is that it is {SIDES[alternative]} {what.null_in_words}."
    )


@kind(
    "p-value",
    "The one- or two-sided p-value of a coefficient's test.",
    {
        "one-tail-only": "This is the area in one tail. A two-sided test counts both.",
        "both-tails": "This is the two-sided p-value, which software prints. This alternative has only one side.",
        "wrong-tail": "This is the area on the other side of t. Take the tail that the alternative points to.",
        "normal-for-t": "This uses the normal curve. Use the t distribution with the residual degrees of freedom.",
        "t-read": "This is the t statistic. The p-value is a tail area beyond it.",
        "wrong-row": WRONG_PLACE["wrong-row"],
        **ZERO_FOR_NULL,
    },
    needs=Feature.LINEAR_MODEL,
)
def p_value(
    ask: Ask,
    term: Scalar | None = None,
    alternative: Alternative = "two-sided",
    combination: Combination | None = None,
    null_value: float = 0,
) -> Number:
    model, what = ask.model, _tested(ask, term, combination, null_value)
    formulas, t, p = _p_formulas(ask, what), what.t(ask), what.p(ask)
    name = model.result(formulas[alternative], "one-sided p")
    mistakes: dict[str, str | list[str]]
    also = []
    if alternative == "two-sided":
        mistakes = {"one-tail-only": f"{p} / 2", "wrong-tail": [f"1 - {p} / 2", f"1 - {p}"]}
        normal = f"2 * pt(-abs({t}), {AS_GOOD_AS_NORMAL})"
    else:
        mistakes = {"both-tails": p, "wrong-tail": f"1 - {name}"}
        normal = f"pt({'-' * (alternative == 'greater')}{t}, {AS_GOOD_AS_NORMAL})"
    if what.null:
        mistakes["zero-for-null"] = _p_formulas(ask, what._replace(null=0))[alternative]
    if what.row is not None and p in model.printed:
        mistakes["wrong-row"] = [row for row in other_rows(ask, what.row, "p") if model.value(row) > SMALLEST_P]
        mistakes["t-read"] = t
    else:
        if alternative != "two-sided":
            also.append(f"{p} / 2" if model.value(name) < 0.5 else f"1 - {p} / 2")
        # Books allow the normal curve in a large sample, but far out in a tail it is wrong even there.
        off = abs(model.evaluate(normal) - model.value(name))
        if ask.fit.test_df > LAST_ROW_BEFORE_NORMAL and off <= TABLE_OFF * model.value(name):
            also.append(normal)
        elif not ask.fit.method.is_robust:
            mistakes["normal-for-t"] = normal
    return Number(
        f"{_test_in_words(ask, what, alternative)} "
        + ("Read the p-value from the results shown." if name in model.printed else "Find the p-value."),
        name,
        mistakes,
        also=also,
        why="The p-value is the area under the t distribution "
        + {"two-sided": "beyond t in both tails.", "greater": "above t.", "less": "below t."}[alternative]
        + (" Software prints the two-sided value." if p in model.printed else " pt(t, df) is the area below t."),
        given={**what.given, "alternative": alternative},
        proportion=True,
        below=SMALLEST_P,
    )


@kind(
    "decision",
    "Whether to reject the null hypothesis, and what that shows.",
    {
        "wrong-decision": "Compare the p-value with α again. A p-value below α is what rejects the null hypothesis.",
        "wrong-tail": "That follows from another alternative. Check which tail, or tails, this one counts.",
        "null-accepted": "A test can fail to find evidence, but it cannot show that the null hypothesis is true.",
        "significance-for-size": (
            "A test weighs the evidence against the null hypothesis. It does not say that a coefficient is large."
        ),
    },
    needs=Feature.LINEAR_MODEL,
)
def decision(
    ask: Ask,
    term: Scalar | None = None,
    alternative: Alternative = "two-sided",
    alpha: Alpha = 0.05,
    combination: Combination | None = None,
    null_value: float = 0,
) -> Choice:
    model, what = ask.model, _tested(ask, term, combination, null_value)
    ask.needs_on_page(what.t(ask))
    formulas = _p_formulas(ask, what)
    p, *by_other_programs = honest_values(ask, formulas[alternative])
    if len({rejects(each, alpha) for each in (p, *by_other_programs)}) > 1:
        raise RedrawError("the p-value is too close to α")
    reject, retain, accept, oversell = conclusions(ask, what, alternative)
    by_other_tail = any((model.evaluate(other) < alpha) != (p < alpha) for other in formulas.values())
    is_tail = by_other_tail and (alternative != "two-sided" or p > alpha)
    opposite = "wrong-tail" if is_tail else "wrong-decision"
    return Choice(
        f"{_test_in_words(ask, what, alternative)} What do you conclude at α = {alpha:g}?",
        reject if p < alpha else retain,
        [
            (opposite, retain if p < alpha else reject),
            ("null-accepted", accept),
            ("significance-for-size", oversell),
        ],
        why=f"t = {for_reading(model.value(what.t(ask)))} on {ask.fit.test_df:,} degrees of freedom gives a "
        f"{'two' if alternative == 'two-sided' else 'one'}-sided {p_against_alpha(p, alpha)}",
        given={**what.given, "alternative": alternative, "alpha": alpha},
        code=model.formula_code(formulas[alternative]),
        turns_on=(f"{formulas[alternative]} - {shown(alpha, 10)}", opposite),
    )


@kind(
    "confidence-limit",
    "One limit of a coefficient's confidence interval.",
    {
        "normal-for-t": "This uses the normal curve's critical value. Use t with the residual degrees of freedom.",
        "other-limit": "This is the other end of the interval.",
        "one-tail-only": "This critical value leaves all of α in one tail. An interval splits it between the two.",
        "no-critical-value": "This goes one standard error from the estimate. Multiply it by the critical t first.",
        "margin-for-limit": "This is the margin of error. Go that far from the estimate.",
    },
    needs=Feature.LINEAR_MODEL,
)
def confidence_limit(
    ask: Ask,
    term: Scalar | None = None,
    limit: Literal["lower", "upper"] = "lower",
    level: Annotated[float, Field(ge=0.6, le=0.999)] = 0.95,
    combination: Combination | None = None,
) -> Number:
    model, of = ask.model, _tested(ask, term, combination)
    index, b, se, (sign, opposite) = of.position, of.b, of.se, "-+" if limit == "lower" else "+-"
    what = f"the {limit} limit of the {100 * level:g}% confidence interval for {of.words}"
    given = {**of.given, "level": shown(level)}
    if level == 0.95 and (name := f"{limit}{index}") in model.printed:
        other = {"other-limit": f"{'upper' if limit == 'lower' else 'lower'}{index}"}
        return Number(f"Read {what} from the results shown.", name, other, why="It ends the term's row.", given=given)
    df = model.estimator.test_df
    critical = model.step(f"qt({shown((1 + level) / 2, 10)}, {df})", "t*")

    def using(multiplier: object) -> str:
        return f"{b} {sign} {multiplier} * {se}"

    normal = using(rounded(NormalDist().inv_cdf((1 + level) / 2), 3))
    mistakes = {
        "other-limit": f"{b} {opposite} {critical} * {se}",
        "one-tail-only": using(f"qt({shown(level, 10)}, {df})"),
        "no-critical-value": f"{b} {sign} {se}",
        "margin-for-limit": f"{critical} * {se}",
    }
    is_large = ask.fit.test_df > LAST_ROW_BEFORE_NORMAL
    name = model.step(using(critical), f"{limit} limit")
    tabled = [using(value) for value in critical_values_in_tables(level, int(ask.fit.test_df))] + [normal] * is_large
    # With robust errors the normal curve is one of the programs' conventions.
    needs_t = not (is_large or ask.fit.method.is_robust)
    how = " Use the t distribution." * needs_t
    off = max(abs(model.evaluate(formula) - model.value(name)) for formula in tabled)
    # A limit close to zero is too sensitive for a printed table. Other rows are drawn where there are any.
    if ask.draw("states t*", lambda _: ask.workspace.rows_are_fixed and off > TABLE_OFF * abs(model.value(name))):
        stated = shown(model.value(critical), 8)
        how, tabled = (
            f" A printed t table is too coarse here, so use the critical value t* = {stated}.",
            [using(stated)],
        )
    return Number(
        f"{of.facts}Find {what}.{how}",
        name,
        {"normal-for-t": normal} | mistakes if needs_t else mistakes,
        also=tabled,
        why=f"Go t* standard errors from the estimate, where t* leaves {50 * (1 - level):.4g}% in each tail.",
        given=given,
    )
