"""Data that a teacher built by hand, in which a result is exactly zero or the fit is exact."""

import random
import re

import pytest

from slopewise.core.errors import SlopewiseError

HEIGHTS = [2.1, 4.3, 5.7, 4.4, 2.9, 3.3, 6.1, 1.2, 5.5, 4.7, 3.8, 2.6]


def write_columns(course, **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    course.write("d.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))


def write_mirrored(course):
    """y is symmetric about the middle of x, so its slope and correlation are zero."""
    write_columns(course, x=[round(0.1 * step - 1.15, 2) for step in range(24)], y=HEIGHTS + HEIGHTS[::-1])


@pytest.mark.parametrize(
    "question",
    [
        {"kind": "slope"},
        {"kind": "r2"},
        {"kind": "correlation"},
        {"kind": "breusch-pagan"},
        {"kind": "correlation-between", "columns": ["x", "y"]},
        {"kind": "describe", "column": "x", "statistic": "mean"},
    ],
    ids=lambda question: question["kind"],
)
def test_a_result_of_exactly_zero_accepts_zero_and_another_programs_noise(course, question):
    write_mirrored(course)
    course.generate([{"id": "e", "data": "d.csv", "model": "y ~ x", "ask": [question | {"id": "q"}]}])
    assert course.key("e.q") == 0
    assert [course.mark({"e.q": answer})[0] for answer in ("0", "3.05e-16", "0.1")] == ["correct", "correct", "wrong"]


def test_two_groups_with_the_same_scores_differ_by_zero(course):
    write_columns(course, g=["a"] * 12 + ["b"] * 12, y=HEIGHTS + sorted(HEIGHTS))
    course.generate([{"id": "e", "data": "d.csv", "model": "y ~ g", "ask": [{"kind": "coefficient", "term": "g[b]"}]}])
    assert course.mark({"e.coefficient": "0"})[0] == "correct"


def test_a_slope_of_exactly_zero_is_not_described_as_a_rise_or_a_fall(course):
    write_mirrored(course)
    with pytest.raises(SlopewiseError, match="the slope is exactly zero"):
        course.generate([{"id": "e", "data": "d.csv", "model": "y ~ x", "ask": ["interpret-slope"]}])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_exact_fit_is_the_best_model_and_can_be_printed_with_robust_errors(course, seed):
    chance = random.Random(seed)
    x, z = (chance.sample(range(10, 40), 8) for _ in "xz")
    write_columns(course, x=x, z=z, y=[3 + 2 * one + 4 * other for one, other in zip(x, z, strict=True)])
    printed = {"model": "y ~ x + z", "errors": "hc1", "show": ["summary"], "software": "statsmodels"}
    course.generate(
        [
            {"id": "e", "data": "d.csv", "models": ["y ~ x", "y ~ x + z"], "ask": ["best-model"]},
            {"id": "f", "data": "d.csv", "ask": ["sample-size"], **printed},
        ]
    )
    assert course.questions()["e.best-model"]["options"][course.key("e.best-model")] == "Model 2"
    assert re.search(r"F-statistic: +(inf|\d)", course.page())


@pytest.mark.parametrize("gap", [1e-3, 1e-4, 1e-5])
def test_rs_fit_of_nearly_collinear_predictors_is_right_and_leaving_one_out_is_not(course, run_r, gap):
    chance = random.Random(2)
    x = [round(chance.gauss(10, 3), 2) for _ in range(40)]
    z = [round(each + chance.gauss(0, gap), 8) for each in x]
    write_columns(course, x=x, z=z, y=[round(2 * each + chance.gauss(0, 4), 1) for each in x])
    course.generate([{"id": "e", "data": "d.csv", "model": "y ~ x + z", "ask": ["fit-model"]}])
    both, one = (run_r(f'summary(lm({model}, read.csv("d.csv")))', course.folder) for model in ("y ~ x + z", "y ~ x"))
    assert course.mark({"e.fit-model": both})[0] == "correct"
    assert course.mark({"e.fit-model": one})[:2] == ("wrong", "omitted-term")
