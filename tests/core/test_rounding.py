"""How many digits a question asks for, and which roundings are honest."""

import math

import pytest

from slopewise.core.rounding import (
    decimals_in,
    default_decimals,
    fewest_decimals,
    fixed,
    rounding_span,
    shown,
    to_digits,
    to_places,
)


@pytest.mark.parametrize(
    ("value", "decimals"), [(0, 2), (0.0123, 4), (-0.5, 3), (1, 2), (999, 2), (1000, 1), (-9999, 1), (1e4, 0), (1e7, 0)]
)
def test_a_question_asks_for_two_decimals_and_three_digits_and_fewer_decimals_from_a_thousand(value, decimals):
    assert default_decimals(value) == decimals


@pytest.mark.parametrize(
    ("value", "carry", "decimals"),
    [(1234, None, -1), (12.3, None, 1), (1.23, None, 2), (0.123, None, 2), (0.0123, None, 3), (12.3, 5, 3)],
)
def test_three_digits_are_honest_and_so_are_two_decimals_that_keep_two_digits(value, carry, decimals):
    assert fewest_decimals(value, carry) == decimals


@pytest.mark.parametrize(
    ("value", "carry", "asked", "span"),
    [
        (1.1154, None, None, (1.115, 1.12)),
        (-1.1154, None, None, (-1.12, -1.115)),
        (1234.56, None, None, (1230, 1235)),
        (1236.2, None, None, (1236, 1240)),
        (0.1249, None, None, (0.12, 0.125)),
        (1.005, None, None, (1, 1.01)),  # a tie may go either way, whatever its binary form
        (1.5, None, None, (1.5, 1.5)),
        (1.11111116, None, None, (1.11, 1.1111112)),
        (1.11546, 4, None, (1.115, 1.1155)),
        (1.16, None, 1, (1.16, 1.2)),
        (1.14, None, 1, (1.1, 1.14)),
        (1.1154, None, 3, (1.115, 1.12)),
        (0, None, None, (0, 0)),
        (math.inf, None, None, (math.inf, math.inf)),
    ],
)
def test_a_value_may_go_into_the_next_step_at_any_honest_rounding(value, carry, asked, span):
    assert rounding_span(value, value, carry, asked) == pytest.approx(span, rel=1e-12)


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(2.675, 2, "2.68"), (-2.675, 2, "-2.68"), (2.67499, 2, "2.67"), (-0.001, 2, "0.00"), (1250, -2, "1300")],
)
def test_a_tie_rounds_away_from_zero(value, decimals, text):
    assert fixed(value, decimals) == text


@pytest.mark.parametrize(
    ("value", "three_digits", "two_places"),
    [(2.675, 2.68, 2.68), (-123.456, -123, -123.46), (0.1234, 0.123, 0.12), (0.01234, 0.0123, 0.012)],
)
def test_habits_of_rounding(value, three_digits, two_places):
    assert (to_digits(3)(value), to_places(2)(value)) == (three_digits, two_places)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (1.23456789, "1.23457"),
        (12345600, "12345600"),
        (12345678.9, "12345679"),
        (-0.0000123456789, "-0.0000123457"),
        (0.000012, "0.000012"),
        (1.5e-12, "1.5e-12"),
        (1.5e20, "1.5e+20"),
    ],
)
def test_a_value_is_shown_to_six_digits_and_its_whole_part(value, text):
    assert shown(value) == text


@pytest.mark.parametrize(("printed", "decimals"), [("12", 0), ("1.250", 3), ("1.25E+03", -1), ("2e-3", 3)])
def test_the_place_of_the_last_digit(printed, decimals):
    assert decimals_in(printed) == decimals
