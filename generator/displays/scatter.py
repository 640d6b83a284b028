"""Scatterplots and residual plots of a fit, each with its text equivalent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.intervals import margins_of_error
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.formula.parser import Node
from slopewise.core.formula.terms import Factor
from slopewise.core.render.plots.scene import Band, Line, Plot, Points
from slopewise.core.rounding import magnitude
from slopewise.core.tables.data import Column, Floats, Value
from slopewise.generator.displays.plot_descriptions import STRIPS, Axis, heights, position, strips
from slopewise.generator.questions.groupings import is_indicator
from slopewise.generator.wording.events import event_in_words
from slopewise.generator.wording.variable_names import Words, listed

Layer = Literal[
    "scatter", "line", "segments", "mean-line", "labelled", "smoother", "confidence-band", "prediction-band"
]
Rows = NDArray[Any]

MOST_POINTS = 1000  # More points only hide each other, and swell the page and the release.
MOST_LABELS = 60  # More labels would not fit in the panel.
MOST_GROUPS = 7  # More colours and shapes are hard to tell apart.
_CURVE_POINTS = 41  # Enough for a curve to look smooth.
_BANDS: dict[Layer, str] = {
    "prediction-band": "95% prediction band for one new case",
    "confidence-band": "95% confidence band for the mean",
}
"""Each band's entry in the legend, widest first."""
_GOLDEN = 0.6180339887498949  # Multiples of the golden ratio spread points evenly, with no random numbers.
_FINE_STEPS = 200
"""Enough steps along an axis to tell which of two points is further from the line."""
_IN_STRIPS = f"In {STRIPS} strips of equal width, from left to right, with positions as (horizontal, vertical)"


@dataclass(frozen=True)
class _View:
    """Which predictor runs along the x axis, and which one tells the groups apart."""

    fit: Fit
    across: str
    by: str
    categories: tuple[str, ...]
    """The levels along the axis, if it shows a category."""
    x: Floats
    groups: dict[str, Rows]
    """Each group's rows, as a mask."""


def _is_category(fit: Fit, name: str) -> bool:
    return fit.data[name].levels is not None or any(factor.columns == (name,) for factor in fit.design.levels)


def _view(fit: Fit) -> _View:
    """Puts the first numeric predictor on the x axis, and groups the points by a category if there is one."""
    formula, data = fit.design.formula, fit.data
    everyone = {"": np.ones(fit.n, dtype=bool)}
    if not formula.predictors:
        return _View(fit, "", "", (), np.arange(1.0, fit.n + 1), everyone)
    discrete = [name for name in formula.predictors if _is_category(fit, name) or is_indicator(data[name].values)]
    across = next((name for name in formula.predictors if name not in discrete), formula.predictors[0])
    others = {name: data[name].as_category() for name in discrete if name != across}
    by = _grouping_column(fit, across, others)
    groups = (
        {level: others[by].values == code for code, level in enumerate(others[by].levels or ())} if by else everyone
    )
    axis = data[across].as_category() if _is_category(fit, across) else data[across]
    x = axis.values
    if axis.levels:
        width = _slot(len(groups))
        x = x + ((np.arange(fit.n) * _GOLDEN) % 1 - 0.5) * width * 0.7
        x = x + (others[by].values - (len(groups) - 1) / 2) * width if by else x
    return _View(fit, across, by, axis.levels or (), x, groups)


def _grouping_column(fit: Fit, across: str, categories: dict[str, Column]) -> str:
    """The category that interacts with the x variable, or else the first. Empty if all have too many levels."""
    products = [{name for factor in term for name in factor.columns} for term in fit.design.formula.terms]
    candidates = [name for name, column in categories.items() if len(column.levels or ()) <= MOST_GROUPS]
    return min(candidates, key=lambda name: not any({name, across} <= product for product in products), default="")


def horizontal_variable(fit: Fit) -> str:
    return _view(fit).across


def _slot(groups: int) -> float:
    """The width that each group takes within a category."""
    return min(0.5, 0.84 / groups)


def scatterplot(
    fit: Fit, words: Words, layers: Collection[Layer] = (), names: Sequence[str] = (), has_rows: bool = False
) -> Plot:
    """The outcome against a predictor. `names` label the fit's rows; segments and labels bring the line with them.

    Unless the student has the data (`has_rows`), the text equivalent lists the labelled cases for screen readers.
    """
    return _scatterplot(fit, words, frozenset(layers), tuple(names), has_rows)


# Everyone with `sample: all` has the same fit, whose many rows need going through only once.
@lru_cache(maxsize=16)
def _scatterplot(fit: Fit, words: Words, layers: frozenset[Layer], names: tuple[str, ...], has_rows: bool) -> Plot:
    view = _view(fit)
    shown, thinned = _thinned(view.x, fit)
    x_label = _title(view.across, words) if view.across else "Row"
    y_label = words.axis(fit.design.formula.outcome)
    if fit.method.family == "logistic":
        y_label = f"Probability of {event_in_words(fit, words)}"
    lines, about_lines, note = _lines(view, words, layers, shown)
    sentences = [*_describe_points(view, words, x_label, y_label), thinned, *about_lines]
    bands = [band for layer in _BANDS if layer in layers for band in _bands(view, layer)]
    sentences += [_describe_band(view, band) for band in bands]
    if "segments" in layers:
        sentences.append("A vertical segment joins each point to its fitted value.")
    labels = _labels(fit, names, shown) if "labelled" in layers else None
    if labels is not None:
        some = f"The {MOST_LABELS} points furthest from their fitted values are"
        sentences.append(f"{some if fit.n > MOST_LABELS else 'Each point is'} labelled by {words.case}.")
        if not has_rows and not view.categories:
            sentences += _describe_cases(view, labels, lines)
    points = tuple(
        Points(
            _stored(view.x[rows]),
            _stored(fit.observed[rows]),
            group,
            _stored(fit.fitted[rows]) if "segments" in layers else (),
            () if labels is None else tuple(labels[rows]),
        )
        for group, members in view.groups.items()
        for rows in [members & shown]
    )
    title = _title(view.by, words) if view.by else ""
    note = _joined([thinned, note])
    return Plot(x_label, y_label, _joined(sentences), points, tuple(lines), view.categories, title, note, tuple(bands))


def _lines(view: _View, words: Words, layers: frozenset[Layer], shown: Rows) -> tuple[list[Line], list[str], str]:
    """The lines that these layers draw, the sentences that describe them, and any note to print under the plot."""
    fit, lines, sentences, note = view.fit, [], [], ""
    if "mean-line" in layers:
        ends = (-0.45, len(view.categories) - 0.55) if view.categories else _ends(view.x)
        lines.append(Line(ends, (fit.outcome_mean,) * 2, "mean", label="Mean of the outcome"))
        sentences.append("A dashed horizontal line marks the mean of the outcome.")
    if layers & {"line", "segments", "labelled", *_BANDS}:
        has_company = "mean-line" in layers or "smoother" in layers
        fitted = _fitted_lines(view, "Fitted model" if has_company and not view.by else "")
        lines += fitted
        held = _held_constant(view, words)
        sentences.append(_describe_lines(view, held, curved=any(len(line.x) > 2 for line in fitted)))
        note = held and f"Predictions are drawn with {held}."
    if "smoother" in layers and not view.categories:
        lines.append(_smoother(view.x[shown], fit.observed[shown]))
        sentences.append("A thick dashed curve, a smoother, follows the local average of the points.")
    return lines, sentences, note


@lru_cache(maxsize=16)
def residual_plot(fit: OlsFit, words: Words) -> Plot:
    # An exact fit's residuals are rounding error, which would fill the panel as if it were a pattern.
    exact = fit.residual_ss < 1e-20 * fit.centred_ss
    residuals = fit.residuals * (not exact)
    outcome = words.factor(fit.design.formula.outcome)
    opening = (
        f"Residuals from the model of {outcome}, against its fitted values, with a dashed horizontal line at zero."
    )
    where = "Every point lies on that line." if exact else in_strips(fit.fitted, residuals)
    return plot_of_cases(
        fit, fit.fitted, residuals, ("Fitted value", "Residual"), f"{opening} {where}", [zero_line(fit.fitted)]
    )


def in_strips(x: Floats, y: Floats) -> str:
    """A sentence that says where these points lie."""
    return f"{_IN_STRIPS}: {strips(x, y, Axis(x), Axis(y))}."


def zero_line(x: Floats) -> Line:
    return Line(_ends(x), (0.0, 0.0), "zero")


def plot_of_cases(
    fit: Fit,
    x: Floats,
    y: Floats,
    axes: tuple[str, str],
    description: str,
    lines: Sequence[Line] = (),
    labels: Sequence[str] = (),
) -> Plot:
    """Any two values of each of a fit's cases. A case that has a label is always drawn."""
    shown, thinned = _thinned(x, fit)
    shown[[row for row, label in enumerate(labels) if label]] = True
    points = Points(_stored(x[shown]), _stored(y[shown]), labels=tuple(compress(labels, shown)))
    return Plot(*axes, _joined([description, thinned]), (points,), tuple(lines), note=thinned)


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences))


def _title(column: str, words: Words) -> str:
    return words.axis(Factor(column, Node("name", column)))


def _ends(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())


def _stored(values: Floats) -> tuple[float, ...]:
    """The values without the digits that no drawing could show, which would only fill the release."""
    spread = float(values.max() - values.min()) if len(values) else 0
    return tuple((values.round(4 - magnitude(spread)) if 1e-15 < spread < 1e15 else values).tolist())


def _thinned(x: Floats, fit: Fit) -> tuple[Rows, str]:
    """A mask of the rows to draw, and a sentence if that is not all of them. The extremes always stay."""
    if fit.n <= MOST_POINTS:
        return np.ones(fit.n, dtype=bool), ""
    extremes = [int(row) for values in (fit.observed, fit.residuals) for row in (values.argmin(), values.argmax())]
    shown = np.zeros(fit.n, dtype=bool)
    shown[np.argsort(x, kind="stable")[np.linspace(0, fit.n - 1, MOST_POINTS - len(extremes)).astype(int)]] = True
    shown[extremes] = True
    return shown, f"Only about {MOST_POINTS:,} of the rows are drawn, taken evenly from left to right."


def _labels(fit: Fit, names: Sequence[str], shown: Rows) -> Rows:
    labels = np.array(list(names) or [str(row + 1) for row in range(fit.n)], dtype=object)
    labels[np.argsort(-np.abs(fit.residuals) * shown, kind="stable")[MOST_LABELS:]] = ""
    return labels


def _cases(view: _View, across: Floats, rows: Rows) -> Floats:
    """The model matrix at each x in `across`, for the group of the matching row. Controls are at mean or reference."""
    fit = view.fit
    case = {}
    for name in fit.design.formula.predictors:
        column = fit.data[name]
        if name == view.across:
            case[name] = Column(across, column.levels)
        elif name == view.by:
            case[name] = Column(column.values[rows], column.levels)
        else:
            held = column.values.min() if _is_category(fit, name) else column.values.mean()
            case[name] = Column(np.full(len(across), held), column.levels)
    with np.errstate(all="ignore"):
        return fit.design.matrix(case, len(across), fit.data)


def _fitted_lines(view: _View, label: str) -> list[Line]:
    """A line for each group, across that group's own points. On a category axis, a short level line for each."""
    formula = view.fit.design.formula
    values = view.fit.data[view.across].values if view.across else view.x
    members = [(group, int(rows.argmax()), values[rows]) for group, rows in view.groups.items()]
    if view.categories:
        levels = np.unique(values)
        spans = [levels for _ in members]
    else:
        straight = all(factor.is_bare for factor in formula.factors if view.across in factor.columns)
        straight = straight and view.fit.method.family == "linear"
        spans = [np.array(_ends(own)) if straight else np.linspace(*_ends(own), _CURVE_POINTS) for *_, own in members]
    rows = np.repeat([row for _, row, _ in members], len(spans[0]))
    predictions = view.fit.predicted(_cases(view, np.concatenate(spans), rows)).reshape(len(members), -1)
    lines = []
    for place, ((group, _, _), x, y) in enumerate(zip(members, spans, predictions, strict=True)):
        if not view.categories:
            lines += _curve(x, y, group, label)
            continue
        width = _slot(len(members))
        for code, height in enumerate(y.tolist()):
            centre = code + (place - (len(members) - 1) / 2) * width
            lines += _curve(np.array([centre - width * 0.47, centre + width * 0.47]), np.full(2, height), group, label)
    return lines


def _bands(view: _View, layer: Layer) -> list[Band]:
    """A band around each group's line."""
    if view.categories or not view.across:
        raise SlopewiseError(f"`{layer}` needs a numeric predictor to run along the horizontal axis.")
    bands = []
    for group, rows in view.groups.items():
        x = np.linspace(*_ends(view.x[rows]), _CURVE_POINTS)
        cases = _cases(view, x, np.full(len(x), rows.argmax()))
        is_defined = np.isfinite(cases).all(axis=1)
        x, cases = x[is_defined], cases[is_defined]
        y, margins = cases @ view.fit.estimates, margins_of_error(view.fit, cases, layer == "prediction-band")
        bands.append(Band(_stored(x), _stored(y - margins), _stored(y + margins), group, _BANDS[layer]))
    return bands


def _describe_band(view: _View, band: Band) -> str:
    across, up = Axis(view.x), Axis(view.fit.observed, _FINE_STEPS)
    spans = [
        f"from {up.read(band.low[at])} to {up.read(band.high[at])} at {across.read(band.x[at])}"
        for at in (0, len(band.x) // 2, -1)
    ]
    return f"The shaded {band.label}{band.group and f' ({band.group})'} reaches {listed(spans)}."


def _curve(x: Floats, y: Floats, group: str, label: str) -> list[Line]:
    """The line through these points, less any where the model is undefined. A straight line keeps only its ends."""
    if not np.isfinite(y).all():
        x, y = x[np.isfinite(y)], y[np.isfinite(y)]
    elif len(y) > 2 and np.abs(np.diff(y, 2)).max() <= 1e-9 * np.abs(y).max():
        x, y = x[[0, -1]], y[[0, -1]]
    if len(y) > 2:
        return [Line(_stored(x), _stored(y), "fit", group, label)]
    return [Line(tuple(x.tolist()), tuple(y.tolist()), "fit", group, label)] if len(y) == 2 else []


def _smoother(x: Floats, y: Floats) -> Line:
    from statsmodels.nonparametric.smoothers_lowess import lowess

    grid = np.linspace(*_ends(x), _CURVE_POINTS)
    # A window that held nothing but tied values would return one point's height instead of their average.
    window = max(0.6 * len(x), np.unique(x, return_counts=True)[1].max() + 5)
    with np.errstate(all="ignore"):
        smooth = lowess(y, x, frac=min(1, window / len(x)), it=0, delta=grid[1] - grid[0])
    return Line(_stored(grid), _stored(np.interp(grid, smooth[:, 0], smooth[:, 1])), "smoother", label="Smoother")


def _describe_points(view: _View, words: Words, x_label: str, y_label: str) -> list[str]:
    y = view.fit.observed
    across, up = Axis(view.x), Axis(y)
    sentences = [f"Scatterplot with a point for each {words.case}.", f"Vertical axis: {y_label}, {up.extent}."]
    if view.categories:
        sentences.append(
            f"Horizontal axis: {x_label}, with the groups {listed(view.categories)}; "
            "points are spread sideways so that they do not hide each other."
        )
    else:
        sentences.append(f"Horizontal axis: {x_label}, {across.extent}.")
    if view.by:
        sentences.append(f"Colour and shape show {words.label(view.by)}: {listed(list(view.groups))}.")
    if view.categories:
        codes = view.x.round()
        return sentences + [
            f"For {category}{group and f' and {group}'}: {heights(y[rows & (codes == code)], up)}."
            for code, category in enumerate(view.categories)
            for group, rows in view.groups.items()
        ]
    found = {group: strips(view.x[rows], y[rows], across, up) for group, rows in view.groups.items()}
    if not view.by:
        return [*sentences, f"{_IN_STRIPS}: {found['']}."]
    return [*sentences, f"{_IN_STRIPS}, each group follows.", *(f"For {name}: {text}." for name, text in found.items())]


def _describe_cases(view: _View, labels: Rows, lines: Sequence[Line]) -> list[str]:
    """Each labelled point, and the ends of a straight line to measure it from."""
    x, y = view.x, view.fit.observed
    across, up = Axis(x, _FINE_STEPS), Axis(y, _FINE_STEPS)
    cases = [
        f"{labels[row]} at {position(x[row], y[row], across, up)}" for row in x.argsort(kind="stable") if labels[row]
    ]
    ends = [
        f"The line{line.group and f' for {line.group}'} runs from {position(line.x[0], line.y[0], across, up)} to "
        f"{position(line.x[1], line.y[1], across, up)}."
        for line in lines
        if line.role == "fit" and len(line.x) == 2
    ]
    return [f"The labels, from left to right: {'; '.join(cases)}.", *ends]


def _describe_lines(view: _View, held: str, curved: bool) -> str:
    shape = "curve" if curved else "line"
    subject = f"A {shape} for each group shows" if view.by else f"A {shape} shows"
    subject = "A short level line in each group shows" if view.categories else subject
    return f"{subject} the model's predictions{held and f', with {held}'}."


def _held_constant(view: _View, words: Words) -> str:
    fit = view.fit
    held = [
        f"{words.label(name)} at {_reference(fit.data[name]) if _is_category(fit, name) else 'its mean'}"
        for name in fit.design.formula.predictors
        if name not in (view.across, view.by)
    ]
    return listed(held)


def _reference(column: Column) -> Value:
    return column.as_category()[int(column.values.argmin())]
