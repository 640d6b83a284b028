"""Coefficients and their standard errors."""

from functools import lru_cache

import numpy as np

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.estimator import Feature
from slopewise.core.formula.design_matrix import Coefficient, Design
from slopewise.generator.ask import Ask
from slopewise.generator.assignment.fields import Scalar
from slopewise.generator.kinds import Number, kind
from slopewise.generator.questions.groupings import grouping_factors
from slopewise.generator.questions.other_methods import ERROR_CAUSES, ESTIMATE_CAUSES

_NEAREST_ROWS = 4
"""An eye slips to a nearby row. Every further row would only add a chance match with a wrong answer."""
_OTHER_REFERENCES = 5
"""How many other reference levels to try, so that a category with many levels does not swell the key."""

WRONG_PLACE = {
    "wrong-row": "This value belongs to another term. Check the name at the start of the row.",
    "wrong-model": "This value belongs to another of the models. Check which one the question names.",
}
_CAUSES = {
    "swapped-variables": "This comes from the regression with the variables swapped. The outcome, y, is {y}.",
    "other-reference": "This value belongs to the model with a different reference category. Set the reference that "
    "the exercise names, then fit again.",
    "wrong-sign": (
        "The size is right but the sign is not. Check the direction of the relationship, and any subtraction."
    ),
    "r-for-slope": (
        "This is the correlation, which has no units. The slope is in units of {y} per unit of the predictor."
    ),
    "inverted-ratio": "The ratio is upside down. The predictor's sum of squares goes underneath.",
    "not-centred": "This uses the raw values. Subtract each variable's mean before you multiply or square.",
    "variances-used": "This uses variances. The slope is r times the ratio of the standard deviations.",
    "added-slope-term": (
        "This adds the slope times the mean of x. The line passes through the two means, so subtract it."
    ),
    "swapped-means": "The two means have changed places. Start from the mean of {y}.",
    "mean-for-intercept": "This is the mean of {y}. The intercept is the prediction where the predictors are zero.",
    "omitted-controls": "This is the coefficient without the other predictors. Fit the whole model, controls included.",
    "group-mean": "This is the group's own level, not its difference from the reference category.",
    "standard-error-read": "This is the standard error. The coefficient is in the column of estimates.",
    "t-read": "This is the t statistic: the estimate divided by its standard error.",
}


def _causes(*names: str) -> dict[str, str]:
    return (
        {name: _CAUSES[name] for name in (*names, "wrong-sign", "standard-error-read", "t-read")}
        | WRONG_PLACE
        | ESTIMATE_CAUSES
    )


def is_slope(coefficient: Coefficient) -> bool:
    return len(coefficient.parts) == 1 and coefficient.parts[0][1] is None


def slope_or_coefficient(ask: Ask, index: int) -> str:
    """A predictor that is also in a product or a power has no one slope, so its term has only a coefficient."""
    own = {name for factor, _ in ask.design.coefficients[index].parts for name in factor.columns}
    terms = [term for term in ask.formula.terms if any(own.intersection(factor.columns) for factor in term)]
    return "slope" if len(terms) == 1 else "coefficient"


def numeric_term(ask: Ask, term: str | None) -> int:
    """The position of the slope that the question names, or else of the first. A 0/1 indicator does not count."""
    indicators = grouping_factors(ask.model)
    return ask.term(term, lambda c: is_slope(c) and c.parts[0][0] not in indicators, "a numeric predictor")


def other_rows(ask: Ask, index: int, stem: str) -> list[str]:
    """The names of a statistic (`stem` is b, se, t or p) in the table's rows nearest to row `index`."""
    rows = sorted(range(bool(ask.fit.method.absorb), len(ask.design.names)), key=lambda other: abs(other - index))
    return [f"{stem}{other}" for other in rows[1 : _NEAREST_ROWS + 1]]


def other_models(ask: Ask, index: int, stem: str) -> list[str]:
    """The names of a term's statistic in the exercise's other models."""
    positions = {
        key: model.position(ask.design.coefficients[index])
        for key, model in ask.workspace.models.items()
        if model is not ask.model
    }
    return [f"{key}.{stem}{position}" for key, position in positions.items() if position is not None]


def under_other_references(ask: Ask, index: int) -> list[str]:
    """What software prints in this coefficient's place when a category has another reference level."""
    return list(_under_other_references(ask.design, index))


@lru_cache(maxsize=1024)
def _under_other_references(design: Design, index: int) -> tuple[str, ...]:
    parts, formulas = design.coefficients[index].parts, []
    for factor, levels in design.levels.items():
        own = next((level for part, level in parts if part == factor), None)
        rest = tuple(part for part in parts if part[0] != factor)
        # Software's own default, the first in the alphabet, is the likeliest; some programs take the last.
        for level in list(dict.fromkeys([min(levels), max(levels), *levels]))[: _OTHER_REFERENCES + 1]:
            other = design.position(Coefficient((*rest, (factor, level))))
            if other is None or design.position(Coefficient(rest)) is None:
                continue
            if level != own:
                formulas.append(f"b{index} {'-' if own else '+'} b{other}")
            elif len(levels) == 2:
                formulas.append(f"-b{index}")
    return tuple(formulas)


def _without_controls(ask: Ask, index: int) -> list[str]:
    fit, parts = ask.fit, ask.design.coefficients[index].parts
    if (
        len(parts) != 1
        or len(ask.formula.terms) < 2
        or any(len(term) > 1 for term in ask.formula.terms)
        or not ask.formula.intercept
        or Feature.ORDINARY_LEAST_SQUARES not in ask.model.estimator.features
    ):
        return []
    x, y = fit.matrix[:, index], fit.observed
    if parts[0][1] is None:
        centred = x - x.sum() / fit.n
        return [ask.model.computed(centred.dot(y) / centred.dot(centred), "b without controls")]
    reference = fit.data[parts[0][0].node.text].as_category().values == 0
    gap = x.dot(y) / x.sum() - y[reference].sum() / np.count_nonzero(reference)
    return [ask.model.computed(gap, "b without controls")]


def _neighbours_read(ask: Ask, index: int) -> dict[str, str]:
    """The standard error and t, where the student sees them beside the estimate, on the page or in software."""
    model, se, t = ask.model, f"se{index}", f"t{index}"
    is_from_software = model.has_data and f"b{index}" not in model.printed
    mistakes = {"standard-error-read": se} if se in model.printed or is_from_software else {}
    if t in model.printed:
        mistakes["t-read"] = t
    elif is_from_software:
        mistakes["t-read"] = model.computed(model.value(t), "t")
    return mistakes


def _is_from_r(ask: Ask) -> bool:
    """Whether the page gives the standard deviations, from which and r the slope can be worked out."""
    return ask.model.is_simple and "sd_x" in ask.model.printed


def _coefficient_mistakes(ask: Ask, index: int, by_formula: dict[str, str]) -> dict[str, str | list[str]]:
    model, name, parts = ask.model, f"b{index}", ask.design.coefficients[index].parts
    is_read = name in model.printed
    mistakes: dict[str, str | list[str]] = {}
    if model.has_data:
        mistakes["other-reference"] = under_other_references(ask, index)
    if not is_read:
        mistakes |= by_formula
        mistakes["omitted-controls"] = _without_controls(ask, index)
    mistakes["wrong-sign"] = f"-{name}"
    if len(parts) == 1 and parts[0][1] is not None and ask.formula.intercept and not ask.fit.method.absorb:
        mistakes["group-mean"] = f"b0 + {name}"
    # A model that differs only in its standard errors has the same coefficient.
    mistakes |= ask.unlike(name, {"wrong-model": other_models(ask, index, "b")})
    if is_read or model.has_data or not _is_from_r(ask):
        mistakes["wrong-row"] = other_rows(ask, index, "b")
    mistakes |= _neighbours_read(ask, index)
    return {cause: formulas for cause, formulas in mistakes.items() if cause in ask.entry.kind.causes}


def _coefficient(ask: Ask, index: int, what: str, by_formula: dict[str, str], why: str = "") -> Number:
    """`by_formula` holds the mistakes of working the coefficient out, and `why` explains that working."""
    name = f"b{index}"
    mistakes = _coefficient_mistakes(ask, index, by_formula)
    is_read, is_worked = name in ask.model.printed, bool(ask.model.quantity(name).formula)
    term = ask.design.names[index] if ask.design.coefficients[index].parts else "the intercept"
    where = "In the results shown, take" if is_read else "Fit the model, and take"
    row = f"{where} the estimate for {term}."
    return Number(
        ask.worded(name, what),
        name,
        mistakes,
        also=["r * sd_y / sd_x", "r * (sd_y / sd_x)"] if _is_from_r(ask) and index == 1 and not is_read else [],
        why=why if is_worked else row,
        given={"term": ask.design.names[index]},
        in_outcome_units=not ask.design.coefficients[index].parts,
    )


def _has_hand_formulas(ask: Ask) -> bool:
    return ask.model.is_simple and Feature.ORDINARY_LEAST_SQUARES in ask.model.estimator.features


def _slope_mistakes(ask: Ask) -> dict[str, str]:
    model = ask.model
    if not _has_hand_formulas(ask):
        return {}
    if "sd_x" in model.printed:
        return {"swapped-variables": "r * sd_x / sd_y", "variances-used": "r * sd_y^2 / sd_x^2", "r-for-slope": "r"}
    x, y = model.sums.x, ask.fit.observed
    mistakes = {"swapped-variables": "sxy / total_ss", "r-for-slope": "r"}
    if model.by_hand:
        mistakes |= {"inverted-ratio": "sxx / sxy", "not-centred": model.computed(float(x @ y / (x @ x)), "Σxy / Σx²")}
    return mistakes


def _intercept_mistakes(ask: Ask) -> dict[str, str]:
    if not _has_hand_formulas(ask):
        return {}
    mistakes = {"swapped-variables": "mean_x - sxy / total_ss * mean_y"}
    if ask.model.quantity("b0").formula:
        mistakes |= {
            "added-slope-term": "mean_y + b1 * mean_x",
            "swapped-means": "mean_x - b1 * mean_y",
            "mean-for-intercept": "mean_y",
        }
    return mistakes


_SLOPE = (
    "swapped-variables",
    "r-for-slope",
    "inverted-ratio",
    "not-centred",
    "variances-used",
    "omitted-controls",
    "other-reference",
)
_INTERCEPT = ("swapped-variables", "added-slope-term", "swapped-means", "mean-for-intercept", "other-reference")


@kind(
    "slope",
    "The slope of a predictor: by hand, from r, from software or from a display.",
    _causes(*_SLOPE),
    needs=Feature.LINEAR_MODEL,
)
def slope(ask: Ask, term: Scalar | None = None) -> Number:
    index = ask.term(term, lambda c: is_slope(c) or (ask.model.is_simple and bool(c.parts)), "a numeric predictor")
    if _has_hand_formulas(ask):
        what = "the slope of the least-squares line"
    else:
        what = f"the {slope_or_coefficient(ask, index)} of {ask.describe(index)}"
    why = "The slope compares how the two variables vary together with how much x varies."
    if "sd_x" in ask.model.printed and not ask.model.by_hand:
        why = "The slope is the correlation, put into units by the ratio of the standard deviations."
    return _coefficient(ask, index, what, _slope_mistakes(ask), why)


@kind(
    "intercept",
    "The intercept: from the slope and the means, from software or from a display.",
    _causes(*_INTERCEPT),
    needs=Feature.WHOLE_EQUATION,
)
def intercept(ask: Ask) -> Number:
    if not ask.formula.intercept:
        raise SlopewiseError(f"The model {ask.formula.text} has no intercept to ask for.")
    why = "The least-squares line passes through the two means."
    return _coefficient(ask, 0, "the intercept (the constant)", _intercept_mistakes(ask), why)


@kind("coefficient", "Any term's coefficient.", _causes(*_SLOPE, *_INTERCEPT, "group-mean"), needs=Feature.LINEAR_MODEL)
def coefficient(ask: Ask, term: Scalar | None = None) -> Number:
    index = ask.term(term)
    if not ask.design.coefficients[index].parts:
        return intercept(ask)
    return _coefficient(ask, index, f"the coefficient of {ask.describe(index)}", _slope_mistakes(ask))


@kind(
    "standard-error",
    "A coefficient's standard error.",
    {
        "estimate-read": "This is the coefficient itself. Its standard error is printed beside or beneath it.",
        "residual-se-read": (
            "This is the residual standard error, which describes the whole model, not one coefficient."
        ),
        "variance-for-se": "This is the coefficient's variance. The standard error is its square root.",
        "t-read": _CAUSES["t-read"],
        **WRONG_PLACE,
        **ERROR_CAUSES,
    },
    needs=Feature.LINEAR_MODEL,
)
def standard_error(ask: Ask, term: Scalar | None = None) -> Number:
    index = ask.term(term)
    name, what = f"se{index}", ask.describe(index)
    mistakes: dict[str, str | list[str]] = {
        "estimate-read": f"b{index}",
        "t-read": f"t{index}",
        "residual-se-read": "residual_se",
        "wrong-model": other_models(ask, index, "se"),
        "wrong-row": other_rows(ask, index, "se"),
    }
    if name not in ask.model.printed:
        mistakes["variance-for-se"] = f"{name}^2"
    of = what if index == 0 and ask.formula.intercept else f"the coefficient of {what}"
    return Number(
        ask.worded(name, f"the standard error of {of}"),
        name,
        mistakes,
        why=f"Software prints it beside the estimate for {ask.design.names[index]}.",
        given={"term": ask.design.names[index]},
    )
