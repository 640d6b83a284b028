"""Regression output as R prints `summary(lm())`, or lmtest's `coeftest` for robust errors, character for character."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from slopewise.core.blocks import Listing
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.formula.design_matrix import Design
from slopewise.core.formula.parser import Node, parse
from slopewise.core.formula.r_printing import (
    deparse,
    format_estimates,
    format_numbers,
    format_p_values,
    print_matrix,
    print_vector,
    respell,
    zap_small,
)
from slopewise.core.tables.data import Floats
from slopewise.generator.displays.software.printout import (
    Printout,
    anova_of,
    caption_for,
    first_shown,
    numbers_among,
    statistic_of,
    table_numbers,
    weights_of,
)

CAPTION = "R output"
_DIGITS = 4  # R's default for printing a model summary.
_COEFTEST_DIGITS = 5
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def summary(fit: OlsFit, rows: Iterable[int] | None = None) -> Printout:
    """`rows` are the positions of the fit's rows in the student's file, needed if the fit left some out."""
    table, printed = _table(fit)
    texts = {"residual_se": format_numbers([float(f"{fit.residual_se:.{_DIGITS}g}")], 7)[0], "df": str(fit.df)}
    weights = fit.method.case_weights
    residuals = ["Weighted Residuals:" if weights else "Residuals:", *_residuals(fit, rows)]
    lines = ["Call:", *_call(fit.design.formula.text, weights), "", *residuals, "", *table, ""]
    lines.append(f"Residual standard error: {texts['residual_se']} on {fit.df} degrees of freedom")
    if fit.dropped:
        lines.append(f"  ({fit.dropped} observation{'s' * (fit.dropped > 1)} deleted due to missingness)")
    if fit.model_df:
        anova = anova_of(fit)
        r2, adjusted, f = (f"{value:5.4g}".replace("inf", "Inf") for value in (fit.r2, fit.adjusted_r2, anova.f))
        texts |= {"r2": r2, "adjusted_r2": adjusted, "f": f}
        lines += [
            f"Multiple R-squared:  {r2},\tAdjusted R-squared:  {adjusted} ",
            f"F-statistic: {f} on {fit.model_df} and {format_numbers([fit.df], 7)[0]} DF,  "
            f"p-value: {format_p_values([anova.p], _DIGITS)[0]}",
        ]
    return Printout((Listing("\n".join(lines), CAPTION),), printed | numbers_among(texts))


def coefficients(fit: OlsFit) -> Printout:
    table, printed = _table(fit)
    return Printout((Listing("\n".join(table), caption_for(fit, CAPTION)),), printed)


@lru_cache(maxsize=256)
def _call(formula: str, weights: str) -> tuple[str, ...]:
    arguments = Node("argument", "formula", (respell(parse(formula)),)), Node("argument", "data", (Node("name", "d"),))
    weighting = [Node("argument", "weights", (respell(Node("name", weights)),))] if weights else []
    return tuple(deparse(Node("call", "lm", (*arguments, *weighting))))


@lru_cache(maxsize=256)
def _row_names(design: Design) -> tuple[str, ...]:
    return tuple(coefficient.r_name() for coefficient in design.coefficients)


def _weighted_residuals(fit: OlsFit) -> Floats:
    residuals: Floats = fit.residuals * np.sqrt(weights_of(fit))
    return residuals


def _residuals(fit: OlsFit, rows: Iterable[int] | None) -> list[str]:
    if fit.df <= 5:
        names = [str(row + 1) for row in (range(fit.n) if rows is None else rows)]
        return print_vector(names, format_numbers(_weighted_residuals(fit).tolist(), _DIGITS))
    quartiles = zap_small(_quartiles(fit), _DIGITS + 1)
    return print_vector(("Min", "1Q", "Median", "3Q", "Max"), format_numbers(quartiles, _DIGITS))


@lru_cache(maxsize=16)
def _quartiles(fit: OlsFit) -> list[float]:
    """Equal to numpy's `quantile`, which takes longer than all the rest of the summary."""
    ordered = np.sort(_weighted_residuals(fit)).tolist()
    places = [divmod((len(ordered) - 1) * quarter, 4) for quarter in range(4)]
    return [*((1 - part / 4) * ordered[row] + part / 4 * ordered[row + 1] for row, part in places), ordered[-1]]


def _table(fit: OlsFit) -> tuple[list[str], dict[str, str]]:
    table, printed = coefficient_matrix(fit, fit.standard_errors, fit.p_values)
    return [*(["t test of coefficients:", ""] if fit.method.is_robust else ["Coefficients:"]), *table], printed


def coefficient_matrix(fit: Fit, errors: Floats, p_values: list[float]) -> tuple[list[str], dict[str, str]]:
    """The lines of `printCoefmat`, and the numbers in them by quantity."""
    first, digits = first_shown(fit), _COEFTEST_DIGITS if fit.method.is_robust else _DIGITS
    estimates, p_values = fit.estimates[first:].tolist(), p_values[first:]
    both = format_estimates(estimates + errors[first:].tolist(), digits)
    with np.errstate(all="ignore"):
        t_values = format_numbers([round(t, digits - 1) for t in (fit.estimates / errors)[first:].tolist()], digits)
    cells = [both[: len(estimates)], both[len(estimates) :], t_values, format_p_values(p_values, digits - 1)]
    headings = ("Estimate", "Std. Error", f"{statistic_of(fit)} value", f"Pr(>|{statistic_of(fit)}|)")
    columns = [[heading, *column] for heading, column in zip(headings, cells, strict=True)]
    legend = []
    if any(p < 0.1 for p in p_values):
        stars = [next((mark for level, mark in _STARS if p <= level), " ") for p in p_values]
        columns.append(["", *(mark.ljust(max(map(len, stars))) for mark in stars)])
        legend = ["---", _LEGEND]
    lines = [*print_matrix(_row_names(fit.design)[first:], columns), *legend]
    return lines, table_numbers(zip(*cells, strict=True), first)
