"""Formal tests of a regression's assumptions: each one's statistic, p-value and decision."""

import math
from collections.abc import Mapping
from itertools import takewhile
from typing import Annotated, Any

from pydantic import Field

from slopewise.core.estimation import durbin_watson
from slopewise.core.estimation.estimator import Feature
from slopewise.core.rounding import fixed, rounded
from slopewise.generator.ask import Ask
from slopewise.generator.diagnostics.formal_tests import TestName, carry_out
from slopewise.generator.diagnostics.formal_tests.outcome import FormalTest
from slopewise.generator.kinds import Choice, Number, RedrawError, kind
from slopewise.generator.questions.hypothesis_tests import (
    DECISION_FRAMES,
    SMALLEST_P,
    Alpha,
    p_against_alpha,
    rejecting,
    rejects,
    retaining,
)
from slopewise.generator.wording.variable_names import for_reading, framed

Lags = Annotated[int, Field(ge=1, le=60)]
_KINDS = ("breusch-pagan", "assumption-statistic", "assumption-p-value", "assumption-decision")
_ALIKE = 0.005
"""Another form of a test that comes within this share of the key is as good an answer, and no mistake."""

_FORMS_OF_BREUSCH_PAGAN = {
    "not-studentized": "This is the original Breusch-Pagan test, which assumes normal errors. Use the studentized "
    "form, n × R².",
    "stata-default": "This is what Stata's estat hettest and R's ncvTest give by default: the original form, on the "
    "fitted values. In Stata, add the options rhs iid.",
    "fitted-for-predictors": "This regresses the squared residuals on the fitted values. Use the predictors.",
    "f-form": "This is from the F form of the test. The question asks for the chi-square form, n × R².",
}
_FORMS = _FORMS_OF_BREUSCH_PAGAN | {
    "studentized": "This is the studentized form, n × R², which R's bptest gives by default. Use the original form.",
    "predictors-for-fitted": "This regresses the squared residuals on the predictors. Use the fitted values.",
    "no-squares": "This is the Breusch-Pagan test. White's test has squared terms too.",
    "no-products": "This leaves out the products of pairs of predictors.",
    "mean-for-median": "This is Levene's test, about each group's mean. Measure from each group's median.",
    "outcome-tested": "This tests the {y} itself. The assumption is about the errors, so test the residuals.",
    "three-not-subtracted": "A normal distribution has a kurtosis of 3, so subtract 3 before you square it.",
    "first-rows-dropped": "This leaves out the first rows. Keep them, with 0 for the residuals that come before.",
    "predictors-left-out": "The test's regression needs the model's predictors as well as the earlier residuals.",
    "one-lag": "This uses one earlier residual, which is the default in R and Stata. Set the number of lags.",
    "fourth-powers": "This adds fourth powers too, as Stata's estat ovtest does. Add only the squares and cubes.",
    "squares-only": "This adds only the squares of the fitted values. Add their cubes too.",
    "chi-square-form": "This is from the chi-square form, which statsmodels gives by default. Use the F form.",
}
_P_FOR_STATISTIC = {"p-for-statistic": "This is the p-value. Give the test statistic."}


def _last_tested(ask: Ask) -> tuple[TestName, int] | None:
    """The test and lags of the latest earlier question about this model, if there is one."""
    last = None
    for question in takewhile(lambda each: each.id != ask.entry.id, ask.workspace.variation.questions):
        if question.kind.name in _KINDS and ask.workspace.model_named(question.spec.model) is ask.model:
            test: Any = "breusch-pagan" if question.kind.name == "breusch-pagan" else question.options.get("test")
            last = _following(last, test, question.options.get("lags"))
    return last


def _following(last: tuple[TestName, int] | None, test: TestName | None, lags: int | None) -> tuple[TestName, int]:
    """A question keeps the last one's test unless it names another, and that test's lags unless it gives its own."""
    last_test, last_lags = last or ("breusch-pagan", 1)
    return test or last_test, lags or (last_lags if test in (None, last_test) else 1)


def _chosen(ask: Ask, test: TestName | None, lags: int | None) -> tuple[TestName, int]:
    chosen = _following(_last_tested(ask), test, lags)
    ask.needs(lags is None or chosen[0] == "breusch-godfrey", "`test: breusch-godfrey` to go with `lags`")
    return chosen


def _opening(ask: Ask, test: FormalTest, chosen: tuple[TestName, int]) -> str:
    if chosen == _last_tested(ask):
        return f"Continue with {test.title}{ask.in_model}, in the same form."
    return f"Carry out {test.title} on {ask.the_model}. {test.definition}"


def _given(name: TestName, lags: int) -> dict[str, float | str]:
    return {"test": name, "lags": lags} if name == "breusch-godfrey" else {"test": name}


def _statistic(ask: Ask, test: FormalTest) -> str:
    return ask.model.computed(test.result.statistic, test.symbol, test.code, recipe=test.recipe)


def _p_value(ask: Ask, test: FormalTest) -> str:
    if test.tail:
        return ask.model.step(test.tail.format(_statistic(ask, test)), "p")
    return ask.model.computed(test.result.p, "p", test.p_code)


def _apart(ask: Ask, right: float, others: Mapping[str, float]) -> dict[str, str]:
    return {
        cause: ask.model.computed(value, cause)
        for cause, value in others.items()
        if math.isfinite(value) and not math.isclose(value, right, rel_tol=_ALIKE)
    }


@kind(
    "assumption-statistic",
    "The statistic of a formal test of constant variance, normality, independence or functional form.",
    _FORMS
    | _P_FOR_STATISTIC
    | {
        "f-for-t": "This is the F statistic that software prints. Its square root is |t|.",
        "sign-kept": "The sign depends only on which group comes first. Give the absolute value.",
        "autocorrelation-for-d": "This is the residuals' autocorrelation r. The statistic d is about 2(1 − r).",
        "approximate-d": "This is 2(1 − r), which only approximates d. Use the squared changes in the residuals.",
    },
    needs=Feature.OLS_ESTIMATES,
)
def assumption_statistic(ask: Ask, test: TestName | None = None, lags: Lags | None = None) -> Number:
    chosen = _chosen(ask, test, lags)
    done = carry_out(ask, *chosen)
    others = {cause: other.statistic for cause, other in done.others.items()} | {"p-for-statistic": done.result.p}
    return Number(
        f"{_opening(ask, done, chosen)} Find the test statistic.",
        _statistic(ask, done),
        _apart(ask, done.result.statistic, others),
        also=[done.by_hand] if done.by_hand else [],
        why=done.working,
        given=_given(*chosen),
    )


@kind(
    "breusch-pagan",
    "The studentized Breusch-Pagan statistic: short for `assumption-statistic` with that test.",
    _FORMS_OF_BREUSCH_PAGAN | _P_FOR_STATISTIC,
    needs=Feature.OLS_ESTIMATES,
)
def breusch_pagan(ask: Ask) -> Number:
    return assumption_statistic(ask, "breusch-pagan")


@kind(
    "assumption-p-value",
    "The p-value of a formal test of an assumption; by default, of the test that the exercise named last.",
    _FORMS
    | {
        "wrong-tail": "This is 1 minus the p-value: the area on the wrong side of the statistic.",
        "statistic-for-p": "This is the test statistic. Give its p-value.",
    },
    needs=Feature.OLS_ESTIMATES,
)
def assumption_p_value(ask: Ask, test: TestName | None = None, lags: Lags | None = None) -> Number:
    chosen = _chosen(ask, test, lags)
    ask.needs(
        chosen[0] != "durbin-watson",
        "a test other than Durbin-Watson, whose p-value most programs do not give. Ask `assumption-decision`, which "
        "states the table's bounds, or use `test: breusch-godfrey`",
    )
    done = carry_out(ask, *chosen)
    statistic, p, _ = done.result
    name = _p_value(ask, done)
    others = {cause: other.p for cause, other in done.others.items() if max(p, other.p) >= SMALLEST_P}
    return Number(
        f"{_opening(ask, done, chosen)} Find the p-value.",
        name,
        _apart(ask, p, {"wrong-tail": 1 - p, "statistic-for-p": statistic} | others),
        why=f"The statistic is {done.symbol} = {for_reading(statistic, 6)}. "
        + ("The p-value is the area beyond it." if done.tail else "Only software can give its p-value."),
        given=_given(*chosen),
        proportion=True,
        below=SMALLEST_P,
    )


def _by_bounds(ask: Ask, test: FormalTest, alpha: float) -> tuple[bool, str, str]:
    """Whether the Durbin-Watson test rejects, what the prompt adds, and the reason."""
    lower, upper = (rounded(bound, 2) for bound in durbin_watson.bounds(ask.fit.n, ask.fit.model_df, alpha))
    d = test.result.statistic
    if lower - 0.01 <= d <= upper + 0.01:
        raise RedrawError("the Durbin-Watson test is inconclusive; `test: breusch-godfrey` always gives a decision")
    stated = f" Against positive autocorrelation, the table's bounds are {fixed(lower, 2)} and {fixed(upper, 2)}."
    side = "below the lower" if d < lower else "above the upper"
    return d < lower, stated, f"d = {for_reading(d)}, which is {side} bound."


def _by_p_value(test: FormalTest, alpha: float) -> tuple[bool, str, str]:
    statistic, p, _ = test.result
    return rejects(p, alpha), "", f"{test.symbol} = {for_reading(statistic)} gives a {p_against_alpha(p, alpha)}"


@kind(
    "assumption-decision",
    "What a formal test of an assumption shows; by default, the test that the exercise named last.",
    {
        "wrong-decision": "Check the test again. A p-value below α, or a Durbin-Watson statistic below the lower "
        "bound, is what rejects the null hypothesis.",
        "hypotheses-swapped": "In this test the null hypothesis is that the assumption holds, so rejecting it is "
        "evidence against the assumption.",
        "null-accepted": "A test can fail to find a fault, but it cannot show that the assumption holds exactly.",
    },
    needs=Feature.OLS_ESTIMATES,
)
def assumption_decision(
    ask: Ask,
    test: TestName | None = None,
    lags: Lags | None = None,
    alpha: Alpha = 0.05,
) -> Choice:
    chosen = _chosen(ask, test, lags)
    done = carry_out(ask, *chosen)
    has_p = chosen[0] != "durbin-watson"
    is_rejected, stated, why = _by_p_value(done, alpha) if has_p else _by_bounds(ask, done, alpha)
    holds, fails = done.assumption
    reject = rejecting(fails)
    retain = retaining(fails)
    return Choice(
        f"{_opening(ask, done, chosen)}{stated} What do you conclude at α = {alpha:g}?",
        reject if is_rejected else retain,
        [
            ("wrong-decision", retain if is_rejected else reject),
            ("hypotheses-swapped", rejecting(holds)),
            ("null-accepted", framed(DECISION_FRAMES, "do not reject", f"the test proves that {holds}")),
        ],
        why=f"The null hypothesis is that {holds}. {why}",
        given=_given(*chosen) | {"alpha": alpha},
        code=ask.model.formula_code(_p_value(ask, done)) if has_p else done.code,
    )
