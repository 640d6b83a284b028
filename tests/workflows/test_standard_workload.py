"""The standard workload, answered from each student's own files by code that shares nothing with the product."""

import itertools
import math
import os
import random
from collections import Counter, defaultdict
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from tests.course import ROOT, Course

STUDENTS = 2000 if os.environ.get("CI") else 150


def to_decimals(value, decimals):
    return float(Decimal(repr(round(float(value), 11))).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))


def to_digits(value, digits):
    return to_decimals(value, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0.0


def ways_to_round(value, *others):
    """Exact, as printed or asked, to three or more digits, or to two or more decimals that keep two digits."""
    decimals = [to_decimals(value, places) for places in (2, 3) if abs(value) >= 10.0 ** (1 - places)]
    return {value, *others, to_digits(value, 3), to_digits(value, 4), *decimals}


def least_squares(y, *columns):
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), *columns]), y, rcond=None)[0]


def by_hand(course, student, asked):
    rows = course.data("by-hand", student)
    x, y = (np.array([float(row[name]) for row in rows]) for name in ("hours", "score"))
    sxy, sxx, syy = ((a - a.mean()) @ (b - b.mean()) for a, b in ((x, y), (x, x), (y, y)))
    slope = sxy / sxx
    from_rounded_means = {
        np.round((x - mx) * (y - my), 2).sum() / np.round((x - mx) ** 2, 2).sum()
        for mx, my in [
            (to_decimals(x.mean(), 2), to_decimals(y.mean(), 2)),
            (to_digits(x.mean(), 3), to_digits(y.mean(), 3)),
        ]
    }
    slopes = {a / b for a in ways_to_round(sxy) for b in ways_to_round(sxx)} | from_rounded_means
    by_shortcut = []
    for keep in (lambda value: to_decimals(value, 2), lambda value: to_digits(value, 3)):
        mx, my = keep(x.mean()), keep(y.mean())
        from_raw_sums = (x @ y - len(x) * mx * my) / (x @ x - len(x) * mx**2)
        from_r = keep(np.corrcoef(x, y)[0, 1]) * keep(y.std(ddof=1)) / keep(x.std(ddof=1))
        by_shortcut += [(b, my - keep(b) * mx) for b in (from_raw_sums, from_r)]
    yield (
        "by-hand.slope",
        slopes | {b for b, _ in by_shortcut},
        {
            "swapped-variables": sxy / syy,
            "r-for-slope": sxy / math.sqrt(sxx * syy),
            "wrong-sign": -slope,
            "not-centred": x @ y / (x @ x),
        },
    )
    decimals = asked["by-hand.slope"]["precision"]["decimals"]
    used = set().union(*(ways_to_round(b, to_decimals(b, decimals)) for b in (min(slopes), slope, max(slopes))))
    intercepts = {
        my - p
        for my in ways_to_round(y.mean())
        for b in used
        for mx in ways_to_round(x.mean())
        for p in ways_to_round(b * mx)
    }
    yield (
        "by-hand.intercept",
        intercepts | {a for _, a in by_shortcut},
        {"added-slope-term": y.mean() + slope * x.mean(), "swapped-variables": x.mean() - sxy / syy * y.mean()},
    )


def predict(course, student, asked):
    printed, given = asked["predict.residual"]["printed"], asked["predict.residual"]["given"]
    a, b, x, y = printed["b[Intercept]"], printed["b[college]"], given["college"], given["turnout"]
    assert asked["predict.predict"]["given"] == {"college": x}
    predictions = {i + p for i in ways_to_round(a) for s in ways_to_round(b) for p in ways_to_round(s * x)}
    yield "predict.predict", predictions, {"omitted-intercept": b * x, "observed-value": y}
    yield (
        "predict.residual",
        {y - p for exact in predictions for p in ways_to_round(exact)},
        {"residual-sign": a + b * x - y},
    )


def pre(course, student, asked):
    total, left = (asked["pre.pre"]["printed"][name] for name in ("total_ss", "residual_ss"))
    pairs = list(itertools.product(ways_to_round(total), ways_to_round(left)))
    routes = {gain / e1 for e1, e2 in pairs for gain in ways_to_round(e1 - e2)} | {
        1 - q for e1, e2 in pairs for q in ways_to_round(e2 / e1)
    }
    r2 = 1 - left / total
    yield (
        "pre.pre",
        routes,
        {
            "r-for-r2": math.sqrt(r2),
            "adjusted-r2": 1 - (1 - r2) * 49 / 48,
            "unexplained-share": 1 - r2,
            "divided-by-residual": total / left - 1,
        },
    )


def dummies(course, student, asked):
    rows = course.data("dummies", student)
    wage, tenure = (np.array([float(row[name]) for row in rows]) for name in ("wage", "tenure"))
    private, nonprofit, public = (
        np.array([row["sector"] == level for row in rows]) for level in ("private", "nonprofit", "public")
    )
    right = least_squares(wage, public, nonprofit, tenure)
    wrong = {
        "other-reference": least_squares(wage, public, private, tenure)[1],
        "omitted-controls": least_squares(wage, public, nonprofit)[1],
    }
    yield "dummies.public", {right[1]}, wrong | {"wrong-sign": -right[1]}
    yield "dummies.tenure", {right[3]}, {"omitted-controls": least_squares(wage, tenure)[1]}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("standard"))
    course.generate((ROOT / "benchmarks" / "standard.yaml").read_text(), students=STUDENTS)
    return course


@pytest.fixture(scope="module")
def worked(course):
    """(student, question, decimals, honest values, mistakes by cause) for every number."""
    rows = []
    for student in (f"s{number}" for number in range(1, STUDENTS + 1)):
        asked = course.questions(student)
        for exercise in (by_hand, predict, pre, dummies):
            for question, honest, mistakes in exercise(course, student, asked):
                precision = asked[question]["precision"]
                if not precision["carry"]:
                    rows.append((student, question, precision["decimals"], sorted(honest), mistakes))
    assert len(rows) > 0.9 * 7 * STUDENTS
    return rows


@pytest.mark.parametrize("pick", [min, max, random.Random(1).choice], ids=["lowest", "highest", "any"])
def test_no_honest_route_is_refused(course, worked, pick):
    answers = [
        (student, question, to_decimals(pick(honest), decimals)) for student, question, decimals, honest, _ in worked
    ]
    marks = course.grade(answers)
    assert [
        answer for answer in answers if (marks[answer[:2]]["verdict"], marks[answer[:2]]["causes"]) != ("correct", "")
    ] == []


def test_no_named_mistake_earns_marks_and_each_gets_its_cause(course, worked):
    named = defaultdict(Counter)
    for turn in range(4):
        tried = [
            (s, q, to_decimals(list(wrong.values())[turn], d), list(wrong)[turn])
            for s, q, d, _, wrong in worked
            if turn < len(wrong)
        ]
        # One question of an exercise at a time, so that nothing follows through.
        for later in (False, True):
            batch = [row for row in tried if row[1].endswith(("intercept", "residual")) == later]
            marks = course.grade([row[:3] for row in batch]) if batch else {}
            assert [row for row in batch if float(marks[row[:2]]["points"])] == []
            for row in batch:
                named[row[1], row[3]][marks[row[:2]]["causes"] == row[3]] += 1
    assert len(named) == 17
    assert {mistake: counts for mistake, counts in named.items() if counts[True] < 0.95 * counts.total()} == {}


def test_a_classmates_whole_sheet_earns_under_three_percent(course):
    answers = [
        (f"s{int(student[1:]) % STUDENTS + 1}", question, key[0]) for (student, question), key in course.keys().items()
    ]
    marks = course.grade(answers).values()
    assert sum(float(mark["points"]) for mark in marks) < 0.03 * len(marks)
