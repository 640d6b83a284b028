"""From a calculation to its key, and when a variant is drawn again, by the rules of docs/marking.md.

On the five points, the means are 4.4 and 9.4, the slope is 1.461165 and the outcome's standard deviation is 5.225.
"""

import pytest

from slopewise.core.errors import SlopewiseError
from slopewise.core.release import Release

POINTS = ((1, 3), (2, 9), (4, 6), (6, 13), (9, 16))


@pytest.fixture
def issue(course):
    """Each student's variant of an exercise that asks these questions."""

    def variants(*ask, points=POINTS, students=1, **fields):
        course.write("d.csv", "x,y\n" + "".join(f"{x},{y}\n" for x, y in points))
        course.generate([{"id": "e", "data": "d.csv", "model": "y ~ x", "ask": list(ask), **fields}], students=students)
        with Release(course.release) as release:
            return [release.variant(student.id, "e") for student in release.students]

    return variants


@pytest.fixture
def key_of(issue):
    return lambda *ask, **fields: issue(*ask, **fields)[0].questions[-1].key


def own(formula, v=1.0, mistakes=(), **fields):
    """The instructor's own calculation, on a given value `v`."""
    named = {f"m{number}": {"formula": str(mistake)} for number, mistake in enumerate(mistakes, 1)}
    return {"kind": "calculation", "prompt": "{v}?", "formula": formula, "given": {"v": v}, "mistakes": named, **fields}


@pytest.mark.parametrize(
    ("question", "decimals", "carry", "low", "high"),
    [
        (own("v", 2.3456), 2, None, 2.3406, 2.3506),
        (own("v", 2.3456, decimals=0), 0, None, 1.8456, 2.8456),
        (own("v * 2 + 10", 6.18), 2, None, 22.355, 22.405),  # 12.36 may be taken as 12.4
        (own("v * 2 + 10", 6.17), 2, None, 22.295, 22.345),
        # The instructor's tolerance replaces the range, and the question asks for enough digits to meet it.
        (own("v", 2.5, tolerance=0.02), 2, None, 2.48, 2.52),
        (own("v", 2.5, tolerance=0.002), 3, None, 2.498, 2.502),
        (own("v", -2.5, tolerance={"absolute": 0.02, "relative": 0.01}), 2, None, -2.525, -2.475),
        (own("v", 2.5, tolerance={"absolute": 0.03, "relative": 0.01}), 2, None, 2.47, 2.53),
        (own("v", 2.5, tolerance="1%"), 2, None, 2.475, 2.525),
        (own("v * 2 + 10", 6.18, tolerance=0.026), 2, None, 22.334, 22.386),
        (own("v * 2 + 10", 6.18, tolerance=0.024), 2, 4, 22.336, 22.384),
        # 123.6 may be taken as 124. With the margin that spans 0.41, which is a tenth of 4.1.
        (own("v * 2 - 119.4", 61.8), 2, None, 4.195, 4.605),
        (own("v * 2 - 119.6", 61.8), 2, 4, 3.995, 4.005),
        (own("119.4 - v * 2", 61.8), 2, None, -4.605, -4.195),
        (own("v * 2 - 12343.5", 6172.8), 2, 6, 2.095, 2.105),
        # A proportion's range may span 0.05.
        (own("v * 2 - 12.1", 6.1776, proportion=True), 3, None, 0.2545, 0.3005),
        (own("v * 2 - 12.1", 6.176, proportion=True), 3, 4, 0.2495, 0.2525),
    ],
)
def test_the_precision_the_digits_to_carry_and_the_range(key_of, question, decimals, carry, low, high):
    key = key_of(question)
    assert (key.decimals, key.carry, key.low, key.high) == pytest.approx((decimals, carry, low, high))


def test_an_answer_in_the_outcomes_units_is_asked_finely_enough_for_its_spread(key_of):
    # The standard deviation is 0.05225, so the range may span 0.005.
    key = key_of({"kind": "predict", "at": {"x": 7}}, points=[(x, 50 + y / 100) for x, y in POINTS])
    assert key.decimals == 3
    assert key.high - key.low <= 0.005225


def test_a_question_asks_for_no_more_digits_than_its_display_prints(key_of):
    # The equation prints 1.461, and the tolerance alone would ask for six decimals.
    assert key_of({"kind": "slope", "tolerance": 1e-6}, show=["equation"]).decimals == 3


def test_a_count_is_exact_whatever_the_tolerance(key_of):
    key = key_of({"kind": "degrees-of-freedom", "tolerance": 2})
    assert (key.low, key.high, key.decimals, key.overlaps) == (3, 3, 0, ())


@pytest.mark.parametrize(
    ("question", "overlaps", "mistakes"),
    [
        (own("v", 2.345, [2.356, 2.334, 9]), (), ["m1", "m2", "m3"]),
        (own("v", 2.345, [2.354, 2.336, 9]), ("m1", "m2"), ["m3"]),  # their ranges meet
        (own("v", 2.345, [2.3]), ("m1",), []),  # it would pass for the key, rounded too far
        (own("v", -1.049, [-1.001]), ("lazy-guess", "m1"), []),
        (own("v", 0.345, [34.5], proportion=True), ("m1",), []),  # it would pass for a percentage
        (own("v", 2.345, [7, "14 / 2", "log(0 - v)"]), (), ["m1"]),
        (own("v", 2.345, [2.47, 2.22], tolerance=0.1), (), ["m1", "m2"]),
        (own("v", 2.345, [2.449, 2.241], tolerance=0.1), ("m1", "m2"), []),
        (own("v", 0.004), ("lazy-guess",), []),
        (own("v", 1.004), ("lazy-guess",), []),
        (own("v", -0.996), ("lazy-guess",), []),
    ],
)
def test_a_mistake_or_lazy_guess_that_would_earn_marks_is_an_overlap(key_of, question, overlaps, mistakes):
    key = key_of(question | {"decimals": 2})
    assert (key.overlaps, [mistake.cause for mistake in key.mistakes]) == (overlaps, mistakes)


@pytest.mark.parametrize(("mistake", "decimals"), [(2.3476, 3), (2.3458, 4), (2.34562, 5), (2.345602, 2)])
def test_up_to_three_more_digits_are_asked_for_if_they_separate_a_mistake(key_of, mistake, decimals):
    key = key_of(own("v * 1", 2.3456, [mistake]))
    assert (key.decimals, key.carry, bool(key.overlaps)) == (
        decimals,
        None if decimals == 2 else decimals + 1,
        decimals == 2,
    )


CLOSE, SAME = 2.537, 2.533


@pytest.mark.parametrize(
    ("clash", "tenths", "decimals_and_overlaps"),
    [
        (CLOSE, 1, set()),
        (CLOSE, 4, {(3, ())}),
        (SAME, 4, set()),
        (SAME, 9, {(2, ("m1",))}),
    ],
    ids=["rare: drawn again", "common: more digits", "common, with no cure: drawn again", "usual: right wins"],
)
def test_an_overlap_is_treated_by_how_often_it_appears(issue, clash, tenths, decimals_and_overlaps):
    variants = issue(own("v", [clash] * tenths + [7.5] * (10 - tenths), [SAME]), students=20)
    keys = [variant.questions[0].key for variant in variants]
    assert {(key.decimals, key.overlaps) for key in keys if key.value == clash} == decimals_and_overlaps
    assert any(variant.redraws for variant in variants) == (not decimals_and_overlaps)


def test_after_forty_redraws_a_common_overlap_is_put_up_with(issue):
    # Hardly one draw in 3,000 is clear of all sixteen.
    (variant,) = issue(*(own("v", [SAME] * 2 + [7.5] * 3, [SAME], id=f"q{number}") for number in range(16)))
    assert variant.redraws in range(40, 45)


def test_redraws_end_in_a_message(issue):
    with pytest.raises(SlopewiseError, match=r"in 300 draws.*undefined.*Change the question"):
        issue(own("log(v)", 0.0))


def test_a_question_that_the_page_gives_no_way_to_answer_is_refused(issue):
    with pytest.raises(SlopewiseError, match="cannot answer"):
        issue("standard-error", show=["equation"])


def test_a_later_step_may_use_an_earlier_answer_at_the_precision_asked(key_of):
    assert key_of({"kind": "slope", "decimals": 1}, own("b[x] + v", 20.0)).high == pytest.approx(21.505)
