"""Whether the points follow a straight line or a curve."""

import math
from functools import lru_cache

import numpy as np

from slopewise.core.estimation.estimator import Feature
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.least_squares import LeastSquares
from slopewise.core.rounding import fixed
from slopewise.core.tables.data import Floats
from slopewise.generator.ask import Ask
from slopewise.generator.displays.plots import plots_points_of
from slopewise.generator.kinds import Choice, RedrawError, kind
from slopewise.generator.questions.groupings import groupings
from slopewise.generator.wording.variable_names import framed

_STRAIGHT, _CURVED = 1.8, 4.0
"""The t ratio of a squared term below which no bend can be seen, and above which one is plain."""
_SHAPES = {
    "straight": "{0}s at a steady rate, along a straight line",
    "flattens": "{0}s steeply at first and then flattens",
    "steepens": "{0}s slowly at first and then more steeply",
    "turns": "{1}s at first and then turns and {2}s",
}


def _t_of_slope(x: Floats, y: Floats) -> float:
    if not np.ptp(x) or not np.ptp(y):
        return 0.0
    r = float(np.corrcoef(x, y)[0, 1])
    return r * math.sqrt((len(x) - 2) / max(1 - r * r, 1e-12))


# Everyone with `sample: all` has the same fit, and so does each of their redraws.
@lru_cache(maxsize=16)
def _shape_of(fit: Fit, column: str) -> tuple[str, bool] | None:
    """The shape, from a parabola through the points, and whether that parabola is a hill. None if it is unclear."""
    x, y = fit.data[column].values, fit.observed
    if len(np.unique(x)) < 3 or len(x) < 8:
        raise RedrawError("there are too few different points to show a shape")
    z = (x - x.mean()) / x.std()
    parabola = LeastSquares(np.vander(z, 3, increasing=True), y)
    (_, tilt, bend), error = parabola.estimates, parabola.standard_errors[2]
    ratio = abs(bend) / max(error, 1e-9 * float(y.std()))
    if ratio < _STRAIGHT and abs(np.corrcoef(x, y)[0, 1]) > 0.3:
        return "straight", bend < 0
    left, right = (tilt + 2 * bend * end for end in (z.min(), z.max()))
    gentle, steep = sorted((left, right), key=abs)
    # A parabola overshoots a curve that levels off, so the points at that end must confirm a turn.
    end = np.argsort(z if steep == right else -z)[: max(5, len(z) // 4)]
    reversal = -math.copysign(1, steep) * _t_of_slope(z[end], y[end])
    if ratio > _CURVED and gentle / steep < -0.55 and reversal > 1.5:
        return "turns", bend < 0
    if ratio > _CURVED and -0.5 < gentle / steep < 0.45 and (gentle / steep > -0.05 or reversal < 1):
        return "flattens" if steep == left else "steepens", bend < 0
    return None


@kind(
    "shape",
    "Whether the points follow a line or a curve, and which curve.",
    {
        "r2-for-linearity": "A line can have a high R² and still miss a bend. See whether the points fall on one side "
        "of it at both ends.",
        "wrong-curve": "The points do bend, but not like that. Compare the steepness at the left and at the right.",
        "noise-for-curve": "The points scatter evenly about a line. Small wiggles are chance, not a curve.",
    },
    last=True,
    needs=Feature.OLS_ESTIMATES,
)
def shape(ask: Ask) -> Choice:
    factors = ask.formula.factors
    ask.needs(len(ask.formula.predictors) == 1 and not groupings(ask.model), "one numeric predictor")
    ask.needs(
        ask.model.has_data or plots_points_of(ask.workspace, ask.fit),
        "`data` in `show`, or a scatterplot of its own variables (a plot shows the exercise's last model)",
    )
    column = factors[0].columns[0]
    if not (clear_shape := _shape_of(ask.fit, column)):
        raise RedrawError("the points are neither plainly straight nor plainly one kind of curve")
    (found, is_hill), x, y = clear_shape, ask.fit.data[column].values, ask.fit.observed
    overall = "rise" if np.corrcoef(x, y)[0, 1] > 0 else "fall"
    verbs = (overall, "rise", "fall") if is_hill else (overall, "fall", "rise")
    frames = ("It {}.", "The pattern {}.", "From left to right it {}.", "Read from left to right, the pattern {}.")
    options = {name: framed(frames, text.format(*verbs)) for name, text in _SHAPES.items()}
    is_line = ask.model.is_simple and factors[0].is_bare
    states_fit = is_line and not any(ask.is_secret(value) for value in (ask.model.ols.r2, ask.model.value("r")))
    causes = dict.fromkeys(options, "noise-for-curve" if found == "straight" else "wrong-curve")
    return Choice(
        (f"A straight line through these points has R² = {fixed(ask.model.ols.r2, 2)}. " if states_fit else "")
        + f"Which best describes the pattern in {ask.y} as {ask.words.label(column)} increases?",
        options.pop(found),
        [("r2-for-linearity" if name == "straight" else causes[name], texts) for name, texts in options.items()],
        why=f"The pattern {_SHAPES[found].format(*verbs)}"
        + (": diminishing returns" if found == "flattens" and overall == "rise" else "")
        + (
            ". R² measures how close the points are to a line, not whether a line is the right shape; only a "
            "plot shows that."
        ),
    )
