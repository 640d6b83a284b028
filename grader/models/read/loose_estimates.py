"""Reads estimates that stand without the names of their terms, among other words and numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from slopewise.core.formula.design_matrix import MAX_COEFFICIENTS
from slopewise.grader.models.read.pasted_text import INTERCEPT, NUMBER, PrintedModel, Row, figure

_FIGURE = rf"(?<![\w.^]){NUMBER}(?![\w^])"
_RUN = re.compile(rf"{_FIGURE}(?:\*{{0,3}},?\s{_FIGURE}){{0,{MAX_COEFFICIENTS}}}")
_LIMITS_HEADING = r"(?<=\|[tz]\|\s)\[0\.0\d+\s0\.9\d+\]"
"""In statsmodels' heading `P>|t| [0.025 0.975]`, the brackets hold no estimates that are worth a search."""
_ARRAY = re.compile(rf"(?!{_LIMITS_HEADING})\[\s?{_RUN.pattern}\s?\]")
_OF_SOMETHING_ELSE = re.compile(r"(?i)std|err|\bse\b|_se\b|determination|correlation|variation|[pt][-_ ]?val|interval")
_SAYS_INTERCEPT = re.compile(rf"(?i)(?<![^\W_])(?:{INTERCEPT}|bias|offset|alpha|theta_?0|w_?0)(?![^\W_])")
_SAYS_SLOPE = re.compile(
    r"(?i)slope|coef|gradient|weights?\b|param|estimates?\b|(?<![^\W_])(?:(?:b|beta|β|theta|w)_?[1-9]?s?|m)\b"
)
ARITHMETIC = re.compile(
    r"""(?<![eE])\+\s?[\d.(] | \.\d{1,25}\s?\+ | [\w)]\s?-\s\d | [^\WeE]-[\d.]  # A sum or a difference.
    | \d\s?[*/^]\s?[(\w] | [*/^]\s?\(?-?\d{0,9}\.\d | \(-?\d{0,9}\.\d{1,25}\s?[a-df-z]  # A product or a power.
    """,
    re.VERBOSE,
)
"""Numbers in a sum or a product are coefficients only if the equation that they stand in says so."""
_LABEL = 60  # How many characters before a number may say what it is.
_MOST_RUNS = 200


class _Run(NamedTuple):
    role: Literal["intercept", "slopes", "other", ""]
    numbers: list[str]


def loose_models(text: str) -> list[list[PrintedModel]]:
    """For each model that the text may hold, its possible readings. A reading is tentative unless words bear it out."""
    runs = _runs(text)
    intercepts = [run for run in runs if run.role == "intercept"]
    slopes = [run for run in runs if run.role == "slopes"]
    if intercepts and slopes:
        if len({run.numbers[0] for run in intercepts}) > 1:
            return [_readings(a.numbers[0], [b.numbers], True) for a, b in zip(intercepts, slopes, strict=False)]
        joined = list(dict.fromkeys(number for run in slopes for number in run.numbers))
        return [_readings(intercepts[0].numbers[0], [joined], True)]
    if ARITHMETIC.search(text):
        return []
    # With no words to go by, the intercept stands alone beside the slopes, or first or last among them.
    free = [run.numbers for run in runs if run.role != "other"]
    numbers = [number for run in free for number in run]
    if sum(len(run.numbers) for run in runs) > len(numbers) + 1:
        return []  # The other numbers may be a second guess.
    if len(numbers) < 2 or len(free) > 3 or (intercepts and len(intercepts[0].numbers) == 1 and len(free) == 1):
        return []
    if intercepts and len(intercepts[0].numbers) == 1:
        return [_readings(intercepts[0].numbers[0], [[each for each in numbers if each != intercepts[0].numbers[0]]])]
    return [[*_readings(numbers[0], [numbers[1:]]), *_readings(numbers[-1], [numbers[:-1]])]]


def arrays_in(text: str) -> Iterator[PrintedModel]:
    """Each of NumPy's arrays as a model: with the intercept that is named before it, or with its own first number."""
    for found in _ARRAY.finditer(text):
        numbers = re.findall(_FIGURE, found[0])
        before = _runs(text[max(0, found.start() - 2 * _LABEL) : found.start()])
        intercept = before[-1].numbers[:1] if before and before[-1].role == "intercept" else []
        figures = [*intercept, *numbers]
        yield from _readings(figures[0], [figures[1:]])


def _runs(text: str) -> list[_Run]:
    runs: list[_Run] = []
    at = 0
    for found in _RUN.finditer(text):
        numbers = [number for number in re.findall(_FIGURE, found[0]) if not number.lstrip("-+").isdigit()]
        if all(number.endswith(".") and number.count(".") == 1 for number in numbers) or len(runs) == _MOST_RUNS:
            continue
        lines = [line for line in text[at : found.start()].split("\n") if re.search(r"[^\W\d]", line)]
        label = re.sub(r"array|matrix|Out\[|dtype=\w+", "", lines[-1][-_LABEL:]) if lines else ""
        at = found.end()
        runs.append(_Run(_role(label), numbers))
    return runs


def _role(label: str) -> Literal["intercept", "slopes", "other", ""]:
    is_intercept = bool(_SAYS_INTERCEPT.search(label))
    says_slope = _SAYS_SLOPE.search(label)
    if _OF_SOMETHING_ELSE.search(label):
        return "other"
    if is_intercept:
        # In `m.coef_, m.intercept_` the words name a pair, and in `intercept coefficient` one number.
        return "" if says_slope and re.search(r",|\band\b", label.strip(" ,")) else "intercept"
    return "slopes" if says_slope else "other" if re.search(r"[^\W\d]", label) else ""


def _readings(intercept: str, choices: Sequence[Sequence[str]], is_said: bool = False) -> list[PrintedModel]:
    models = []
    for slopes in choices:
        numbers = [intercept, *slopes[:MAX_COEFFICIENTS]]
        rows = tuple(Row(f"x{index}" if index else "Intercept", figure(each)) for index, each in enumerate(numbers))
        # scikit-learn gives a column of ones the slope 0.
        rows = tuple(row for row in rows if row.name == "Intercept" or not row.estimate or row.estimate[0].value)
        if all(row.estimate for row in rows) and len(rows) > 1:
            models.append(PrintedModel(rows, tentative=not is_said))
    return models
