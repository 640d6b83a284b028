"""The questions and displays that go beyond a first course. They are offered by subject, to those who ask for them."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, islice, pairwise
from typing import Any, NamedTuple

from slopewise.core.formula.design_matrix import Coefficient, Design
from slopewise.core.formula.parser import quote_name
from slopewise.core.tables.data import Data

Asked = dict[str, Any]
"""A question's fields, as in an assignment file."""

_MOST_TERMS = 4  # A question about one term or column is offered for this many, so that the list stays short.

FURTHER_DISPLAYS = frozenset({
    "anova", "anova-gaps", "bootstrap", "confidence-band", "criteria", "leverage", "permutation", "prediction-band",
    "qq", "qq-by-model", "residual-histogram", "residuals-by-model", "scale-location", "sequential-anova",
})  # fmt: skip


class Subject(NamedTuple):
    kinds: tuple[str, ...]
    """The kinds that are offered with their default options, under this subject and nowhere else."""
    with_options: Callable[[Design, Data], Iterator[Asked]]

    def questions(self, design: Design, rows: Data) -> list[Asked]:
        return [*({"kind": kind} for kind in self.kinds), *self.with_options(design, rows)]


def _asked(kind: str, *named_for: str, **options: Any) -> Asked:
    name = re.sub(r"[^A-Za-z0-9_]+", "-", " ".join([kind, *named_for]))[:64].strip("-")
    return {"kind": kind, **options, "id": name}


def _later_terms(design: Design) -> list[str]:
    """The coefficients after the first slope, which a question with no `term` does not reach."""
    return [each.name for each in design.coefficients if each.parts][1:_MOST_TERMS]


def _describing(design: Design, rows: Data) -> Iterator[Asked]:
    columns = design.formula.columns[:_MOST_TERMS]
    # A column of 0s and 1s has no shape to describe, and its median says little.
    numbers = [name for name in columns if rows[name].levels is None and len(rows[name].as_category().levels or ()) > 2]
    for name in numbers:
        for statistic in ("mean", "median", "sd"):
            yield _asked("describe", statistic, name, column=name, statistic=statistic)
        yield _asked("distribution-shape", name, column=name)
    for first, second in pairwise(numbers):
        yield _asked("correlation-between", first, second, columns=[first, second])
    for name in columns:
        if levels := rows[name].levels:
            for kind in ("count", "share"):
                yield _asked(kind, name, where=f'{quote_name(name)} == "{levels[-1]}"')


def _are_comparable(pair: tuple[Coefficient, Coefficient]) -> bool:
    """Two slopes are, and so are two groups of one category. A slope less a group's difference means nothing."""
    (factor, level), (other_factor, other_level) = (each.parts[0] for each in pair)
    return factor == other_factor or (level is None and other_level is None)


def _comparing(design: Design, rows: Data) -> Iterator[Asked]:
    for entry in ("model-ss", "residual-ms"):
        yield _asked("anova-entry", entry, entry=entry)
    main_effects = [each for each in design.coefficients if len(each.parts) == 1]
    for first, second in islice(filter(_are_comparable, combinations(main_effects, 2)), 1):
        for kind in ("linear-combination", "t-statistic", "decision"):
            yield _asked(kind, "difference", combination=f"{first.name} - {second.name}")
    for term in design.formula.terms[:_MOST_TERMS] if len(design.formula.terms) > 1 else ():
        written = ":".join(factor.written for factor in term)
        for kind in ("f-statistic", "f-decision"):
            yield _asked(kind, written, terms=[written])


def _intervals(design: Design, rows: Data) -> Iterator[Asked]:
    yield _asked("interval-limit", "new case", of="prediction", limit="upper")
    yield _asked("interval-meaning", "new case", of="prediction")


def _form(design: Design, rows: Data) -> Iterator[Asked]:
    for term in _later_terms(design):
        for kind in ("percent-change", "standardized-coefficient"):
            yield _asked(kind, term, term=term)


def _diagnostics(design: Design, rows: Data) -> Iterator[Asked]:
    for term in _later_terms(design):
        yield _asked("vif", term, term=term)
    for test in ("white", "shapiro-wilk", "durbin-watson", "reset"):
        yield _asked("assumption-statistic", test, test=test)


def _ideas(design: Design, rows: Data) -> Iterator[Asked]:
    from slopewise.generator.kinds.concepts import library

    for name in library():
        yield _asked("concept", name, about=name)


SUBJECTS = {
    "Describing the data": Subject(("count", "column-count"), _describing),
    "F tests and choosing a model": Subject(
        (
            "f-hypotheses", "f-degrees-of-freedom", "f-statistic", "f-p-value", "f-decision", "f-meaning",
            "critical-value", "extra-variation", "adjusted-r2", "aic", "bic", "best-model", "selection-step",
            "selected-model", "residual-se",
        ),
        _comparing,
    ),
    "Intervals and resampling": Subject(
        (
            "interval-limit", "interval-meaning", "which-interval", "wider-interval", "bootstrap",
            "permutation-p-value", "permutation-decision",
        ),
        _intervals,
    ),
    "Logs, curves and standardized coefficients": Subject(
        (
            "percent-change", "change-for-percent", "elasticity", "predict-unlogged", "slope-at", "turning-point",
            "standardized-coefficient", "strongest-predictor", "partial-correlation",
        ),
        _form,
    ),
    "Diagnostics": Subject(
        (
            "condition", "broken-condition", "failed-conditions", "better-residuals", "match-residual-plot", "leverage",
            "standardized-residual", "cooks-distance", "influence-cutoff", "unusual-count", "unusual-case",
            "classify-point", "vif", "collinearity", "why-coefficient-changed", "breusch-pagan", "assumption-statistic",
            "assumption-p-value", "assumption-decision",
        ),
        _diagnostics,
    ),
    "Concepts": Subject(("match-correlations", "true-statements"), _ideas),
}  # fmt: skip

FURTHER_KINDS = frozenset(kind for subject in SUBJECTS.values() for kind in subject.kinds)
