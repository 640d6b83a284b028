"""Descriptive statistics, counts and correlations of any columns. None of these needs a model."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, NamedTuple, SupportsFloat

import numpy as np

from slopewise.core.estimation.estimator import Feature
from slopewise.core.formula import columnwise
from slopewise.core.formula.parser import Node
from slopewise.core.rounding import without_noise
from slopewise.core.tables.data import Column, Floats
from slopewise.generator.ask import Ask
from slopewise.generator.assignment.fields import Scalar, Words
from slopewise.generator.displays.histograms import histogram
from slopewise.generator.kinds import Choice, Number, RedrawError, kind
from slopewise.generator.quantities import r_and_python
from slopewise.generator.quantities.stata.code import summarized
from slopewise.generator.questions.file_rows import FileRows, columns_in, condition_in
from slopewise.generator.wording.variable_names import capitalized

_descriptive = partial(kind, needs=Feature.NONE, needs_model=False)
_GROUP_IGNORED = {"group-ignored": "This uses all the {cases}. Keep only those that the question names."}
_SYMMETRIC, _SKEWED = 0.25, 0.8
"""A skewness between these two sizes gives a histogram that careful readers would describe differently."""
_FEWEST_FOR_A_SHAPE = 30


def _halves(values: Floats, with_median: bool) -> Floats:
    ordered = np.sort(values)
    size = (len(values) + with_median) // 2
    return np.array([np.median(ordered[:size]), np.median(ordered[-size:])])


_OTHER_QUARTILES: dict[str, Callable[[Floats], Floats]] = {
    "the quartiles of SPSS, Minitab and QUARTILE.EXC": lambda x: np.quantile(x, [0.25, 0.75], method="weibull"),
    "the quartiles of Stata and SAS": lambda x: np.quantile(x, [0.25, 0.75], method="averaged_inverted_cdf"),
    "the medians of the two halves, as on a calculator": partial(_halves, with_median=False),
    "Tukey's hinges, as in R's fivenum": partial(_halves, with_median=True),
}
_FROM_QUARTILES = {"q1": (1, 0), "q3": (0, 1), "iqr": (-1, 1)}
"""The weights of the lower and the upper quartile."""


class _Statistic(NamedTuple):
    name: str
    of: Callable[[Floats], SupportsFloat]
    r: str
    python: str
    stata: str
    """From the results of `summarize`. Its quartiles are among those that are accepted."""
    why: str
    mistaken_for: dict[str, str]
    """By cause, the statistic that the mistake gives."""


_QUARTILES_DIFFER = "Programs define quartiles in slightly different ways. This is R's, and the others are accepted."
_STATISTICS = {
    "mean": _Statistic(
        "mean", np.mean, "mean({0})", "{0}.mean()", "r(mean)",
        "Add the values, and divide by how many there are.", {"other-centre": "median"},
    ),
    "median": _Statistic(
        "median", np.median, "median({0})", "{0}.median()", "r(p50)",
        "Sort the values, and take the middle one or the mean of the middle two.", {"other-centre": "mean"},
    ),
    "sd": _Statistic(
        "sample standard deviation", partial(np.std, ddof=1), "sd({0})", "{0}.std()", "r(sd)",
        "Divide the sum of the squared deviations from the mean by n − 1, and take the square root.",
        {"other-spread": "variance"},
    ),
    "variance": _Statistic(
        "sample variance", partial(np.var, ddof=1), "var({0})", "{0}.var()", "r(Var)",
        "Divide the sum of the squared deviations from the mean by n − 1.", {"other-spread": "sd"},
    ),
    "min": _Statistic(
        "minimum", np.min, "min({0})", "{0}.min()", "r(min)",
        "Sort the values, and take the first.", {"other-end": "max"}
    ),
    "max": _Statistic(
        "maximum", np.max, "max({0})", "{0}.max()", "r(max)",
        "Sort the values, and take the last.", {"other-end": "min"}
    ),
    "range": _Statistic(
        "range (maximum minus minimum)", np.ptp, "diff(range({0}))", "np.ptp({0})", "r(max) - r(min)",
        "Subtract the smallest value from the largest.", {"other-spread": "iqr"},
    ),
    "q1": _Statistic(
        "first quartile", lambda x: np.quantile(x, 0.25), "unname(quantile({0}, 0.25))", "{0}.quantile(0.25)", "r(p25)",
        f"A quarter of the values lie below the first quartile. {_QUARTILES_DIFFER}", {"other-end": "q3"},
    ),
    "q3": _Statistic(
        "third quartile", lambda x: np.quantile(x, 0.75), "unname(quantile({0}, 0.75))", "{0}.quantile(0.75)", "r(p75)",
        f"A quarter of the values lie above the third quartile. {_QUARTILES_DIFFER}", {"other-end": "q1"},
    ),
    "iqr": _Statistic(
        "interquartile range", lambda x: np.ptp(np.quantile(x, [0.25, 0.75])), "IQR({0})", "stats.iqr({0})",
        "r(p75) - r(p25)",
        f"Subtract the first quartile from the third. {_QUARTILES_DIFFER}", {"other-spread": "range"},
    ),
}  # fmt: skip
StatisticName = Literal["mean", "median", "sd", "variance", "min", "max", "range", "q1", "q3", "iqr"]


def _needs_rows(rows: FileRows, fewest: int) -> None:
    if len(rows.data) < fewest:
        raise RedrawError(f"there are fewer than {fewest} rows to work from{rows.group}")


@_descriptive(
    "describe",
    "A descriptive statistic of any `column`, for all rows or `among` those that meet a condition.",
    {
        "other-centre": "The mean and the median have changed places. The median is the middle value.",
        "other-spread": "This is another measure of spread. Check which one the question asks for.",
        "other-end": "This comes from the other end of the sorted values.",
        "divided-by-n": "This divides the sum of squares by n. For a sample, divide by n − 1.",
        "standard-error-for-sd": "This is the standard error of the mean. The standard deviation is √n times as large.",
        **_GROUP_IGNORED,
    },
)
def describe(ask: Ask, column: Scalar, statistic: StatisticName = "mean", among: str = "") -> Number:
    rows, wanted, model = FileRows(ask, [column], among), _STATISTICS[statistic], ask.model
    values, vector = rows.numbers(column), r_and_python.values_of(Node("name", column))
    _needs_rows(rows, 2)
    what = f"{wanted.name} of {ask.words.named(column)}{rows.group}"
    in_stata = summarized(ask.workspace.stata.names[column], wanted.stata)
    code = rows.code(wanted.r.format(vector.r), wanted.python.format(vector.python), *in_stata)
    value = float(wanted.of(values))
    # A centred column's mean is zero, whatever is left over from adding it up.
    name = model.computed(without_noise(value, np.abs(values).max()) if statistic == "mean" else value, what, code)
    wrong = {cause: _STATISTICS[other].of(values) for cause, other in wanted.mistaken_for.items()}
    if statistic in ("sd", "variance"):
        wrong["divided-by-n"] = np.std(values) if statistic == "sd" else np.var(values)
    if statistic == "sd":
        wrong["standard-error-for-sd"] = np.std(values, ddof=1) / np.sqrt(len(values))
    if among:
        wrong["group-ignored"] = wanted.of(rows.before_grouping[column].values)
    conventions = _OTHER_QUARTILES if statistic in _FROM_QUARTILES else {}
    return Number(
        f"Find the {what}.{rows.note}",
        name,
        ask.unlike(name, {cause: model.computed(value, cause) for cause, value in wrong.items()}),
        why=wanted.why,
        count=statistic in ("min", "max", "range") and not np.any(rows.before_grouping[column].values % 1),
        alternatives={
            way: model.computed(quartiles(values) @ _FROM_QUARTILES[statistic], way)
            for way, quartiles in conventions.items()
        },
    )


_LIMITS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_COUNTING = {
    "complement": "This counts the {cases} that do not meet the condition.",
    "limit-slip": "Check whether the {cases} that lie exactly on the limit meet the condition.",
    **_GROUP_IGNORED,
}


class _Counts:
    """The names of the counts that a condition gives, rightly and wrongly."""

    def __init__(self, ask: Ask, where: str, among: str) -> None:
        condition = condition_in(ask, where)
        rows = self.rows = FileRows(ask, columns_in(condition), among)
        _needs_rows(rows, 1)
        model, vector = ask.model, r_and_python.values_of(condition)
        self.condition = r_and_python.condition_text(condition)
        count, everyone = (columnwise.holds(condition, each) for each in (rows.data, rows.before_grouping))
        counting = *ask.workspace.stata.setup(condition), f"count if {ask.workspace.stata.expression(condition)}"
        code = rows.code(f"sum({vector.r})", f"np.sum({vector.python})", *counting, "r(N)")
        self.meeting = model.computed(count.sum(), f"number with {self.condition}{rows.group}", code, exact=True)
        self.total = _row_count(ask, rows)
        self.ungrouped = str(everyone.sum()), str(len(everyone))
        slipped = condition._replace(op=_LIMITS.get(condition.op, condition.op))
        self.slipped = str(columnwise.holds(slipped, rows.data).sum())


def _row_count(ask: Ask, rows: FileRows) -> str:
    symbol = f"number of {ask.words.cases}{rows.which}"
    return ask.model.computed(len(rows.data), symbol, rows.code("nrow(d)", "len(d)", "count", "r(N)"), exact=True)


def _distinct_values(ask: Ask, column: str, among: str) -> Number:
    rows, vector = FileRows(ask, [column], among), r_and_python.values_of(Node("name", column))
    _needs_rows(rows, 1)
    in_stata = f"tabulate {ask.workspace.stata.names[column]}", "r(r)"
    code = rows.code(f"length(unique({vector.r}))", f"{vector.python}.nunique()", *in_stata)
    name = ask.model.computed(len(np.unique(rows.data[column].values)), "number of different values", code, exact=True)
    return Number(
        f"How many different values of {ask.words.named(column)} are there{rows.group or ' in your file'}?{rows.note}",
        name,
        ask.unlike(name, {"repeats-counted": str(len(rows.data))}),
        why="List the values without their repeats, and count them.",
        count=True,
    )


@_descriptive(
    "count",
    "How many rows there are, how many meet the condition `where`, or how many `distinct` values a column has.",
    {
        **_COUNTING,
        "header-counted": "The file's first line holds the names of the columns, and is not a {case}.",
        "repeats-counted": "This counts the rows. Count each value once, however often it occurs.",
    },
)
def count(ask: Ask, where: str = "", among: str = "", distinct: Scalar = "") -> Number:
    if distinct:
        ask.needs(not where, "`among` in place of `where` to choose the rows for `distinct`")
        return _distinct_values(ask, distinct, among)
    if not where:
        rows = FileRows(ask, [], among)
        total = _row_count(ask, rows)
        mistakes = {"group-ignored": str(len(rows.before_grouping))} if among else {"header-counted": f"{total} + 1"}
        prompt = f"How many rows of data are there{rows.group or ' in your file'}?"
        return Number(prompt, total, ask.unlike(total, mistakes), why=f"Each row is one {ask.words.case}.", count=True)
    counts = _Counts(ask, where, among)
    mistakes = {
        "complement": f"{counts.total} - {counts.meeting}",
        "limit-slip": counts.slipped,
        "group-ignored": counts.ungrouped[0],
    }
    return Number(
        f"How many of the {ask.words.cases}{counts.rows.which} have {counts.condition}?{counts.rows.note}",
        counts.meeting,
        ask.unlike(counts.meeting, mistakes),
        why="Count the rows in which the condition is true.",
        count=True,
    )


@_descriptive(
    "share",
    "The proportion of rows that meet the condition `where`, of all rows or `among` some.",
    {**_COUNTING, "wrong-base": "This divides by all the rows. Divide by the number of {cases} in question."},
)
def share(ask: Ask, where: str, among: str = "") -> Number:
    counts = _Counts(ask, where, among)
    name = ask.model.step(f"{counts.meeting} / {counts.total}", "proportion")
    mistakes = {
        "complement": f"1 - {name}",
        "limit-slip": f"{counts.slipped} / {counts.total}",
        "group-ignored": " / ".join(counts.ungrouped),
        "wrong-base": f"{counts.meeting} / {len(ask.workspace.data)}",
    }
    whose = f" of the {ask.words.cases}{counts.rows.which}"
    return Number(
        f"What proportion{whose} have {counts.condition}?{counts.rows.note}",
        name,
        ask.unlike(name, mistakes),
        why="Divide the number that meet the condition by the number in question.",
        proportion=True,
    )


@_descriptive(
    "column-count",
    "How many columns the student's file has.",
    {"rows-for-columns": "This is the number of rows. Each column is one variable."},
)
def column_count(ask: Ask) -> Number:
    file, code = ask.workspace.data, FileRows(ask, []).code("ncol(d)", "d.shape[1]", ask.workspace.stata.load, "c(k)")
    name = ask.model.computed(len(file.columns), "number of columns", code, exact=True)
    mistakes = ask.unlike(name, {"rows-for-columns": str(len(file))})
    return Number("How many columns does your file have?", name, mistakes, why="Count the names on top.", count=True)


@_descriptive(
    "correlation-between",
    "The correlation of any two `columns`, for all rows or `among` some.",
    {
        "sign-lost": "The size is right but the sign is not.",
        "r2-for-r": "This is the square of the correlation.",
        "covariance-for-r": "This is the covariance. Divide it by both standard deviations.",
        **_GROUP_IGNORED,
    },
)
def correlation_between(ask: Ask, columns: tuple[Scalar, Scalar], among: str = "") -> Number:
    rows, model = FileRows(ask, columns, among), ask.model
    x, y = map(rows.numbers, columns)
    _needs_rows(rows, 3)
    if not (np.ptp(x) and np.ptp(y)):
        raise RedrawError("one of the two columns has the same value in every row")
    what = f"correlation, r, between {' and '.join(map(ask.words.named, columns))}{rows.group}"
    first, second = (r_and_python.values_of(Node("name", column)) for column in columns)
    correlating = f"correlate {' '.join(ask.workspace.stata.names[column] for column in columns)}"
    code = rows.code(f"cor({first.r}, {second.r})", f"{first.python}.corr({second.python})", correlating, "r(rho)")
    name = model.computed(without_noise(np.corrcoef(x, y)[0, 1], 1), "r", code)
    mistakes = {"sign-lost": f"-{name}", "r2-for-r": f"{name}^2"}
    mistakes["covariance-for-r"] = model.computed(np.cov(x, y)[0, 1], "covariance")
    if among:
        all_x, all_y = (rows.before_grouping[column].values for column in columns)
        mistakes["group-ignored"] = model.computed(np.corrcoef(all_x, all_y)[0, 1], "r in all rows")
    why = "Pearson's correlation is the covariance divided by the two standard deviations."
    return Number(f"Find the {what}.{rows.note}", name, ask.unlike(name, mistakes), why=why)


@_descriptive(
    "distribution-shape",
    "Whether a `column` is symmetric or skewed, from a histogram that it adds. Of a list, one column is drawn.",
    {
        "skew-reversed": "A skew is named for the side with the long tail, not the side with the tall bars.",
        "skew-missed": "Compare how far the bars reach on each side of the tallest ones.",
        "skew-imagined": "No sample is perfectly even. Look for one tail that is clearly longer than the other.",
    },
)
def distribution_shape(ask: Ask, column: Words) -> Choice:
    ask.needs(column, "a `column`")
    return _shape_of(ask, ask.pick("column", column) if len(column) > 1 else column[0])


# Everyone with `sample: all` has the same column, and so does each of their redraws.
@lru_cache(maxsize=16)
def _skew_of(column: Column) -> tuple[float, float] | None:
    """The skewness, and how many standard deviations the mean lies above the median. None if there is no shape."""
    from scipy.stats import skew

    values = _present(column)
    if len(values) < _FEWEST_FOR_A_SHAPE or not np.ptp(values):
        return None
    return skew(values), (values.mean() - np.median(values)) / values.std()


def _present(column: Column) -> Floats:
    present: Floats = column.values[~np.isnan(column.values)]
    return present


def _shape_of(ask: Ask, column: str) -> Choice:
    numbers = ask.workspace.data[column]
    ask.needs(numbers.levels is None, f"numbers, and '{column}' is a category")
    if (skew := _skew_of(numbers)) is None:
        raise RedrawError(f"a shape needs at least {_FEWEST_FOR_A_SHAPE} values, and not all alike")
    skewness, lead_of_mean = skew
    is_symmetric = abs(skewness) < _SYMMETRIC and abs(lead_of_mean) < _SYMMETRIC / 2
    if not is_symmetric and (abs(skewness) < _SKEWED or lead_of_mean * skewness <= 0):
        raise RedrawError("the histogram is neither plainly symmetric nor plainly skewed")
    plot = histogram(_present(numbers), capitalized(ask.words.label(column)))
    if plot not in ask.workspace.asked.page_blocks:
        ask.workspace.asked.page_blocks.append(plot)
    left, even, right = shapes = ("Skewed to the left.", "Roughly symmetric.", "Skewed to the right.")
    prompt = f"Which best describes the histogram of {ask.words.label(column)}?"
    if is_symmetric:
        why = "The bars reach about as far on one side of the centre as on the other."
        return Choice(prompt, even, [("skew-imagined", left), ("skew-imagined", right)], why, order=shapes)
    skewed, reverse, side = (right, left, "high") if skewness > 0 else (left, right, "low")
    why = f"The long tail is among the {side} values, and it pulls the mean that way from the median."
    return Choice(prompt, skewed, [("skew-reversed", reverse), ("skew-missed", even)], why, order=shapes)
