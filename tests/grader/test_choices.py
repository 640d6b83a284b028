"""A choice is answered by its letter, its full text, or both if they agree."""

import pytest

from slopewise.core.keys import ChoiceKey, Option
from slopewise.grader.choices import judge_choice

KEY = ChoiceKey((Option("It falls.", "sign", "Look again.", 0.25), Option("It rises."), Option("A", "other")))
RIGHT, PARTLY, UNREADABLE = ("correct", 1, ()), ("partial", 0.25, ("sign",)), ("unreadable", 0, ())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("b", RIGHT),
        ("The answer is (B).", RIGHT),
        (" it  RISES ", RIGHT),
        ("B) It rises.", RIGHT),
        ("B - It rises", RIGHT),
        ("A", PARTLY),  # a letter comes before an option that reads like one
        ("C", ("wrong", 0, ("other",))),
        ("B) It falls.", UNREADABLE),
        ("B - It falls.", UNREADABLE),
        ("B) or so", UNREADABLE),
        ("rises", UNREADABLE),
        ("D", UNREADABLE),
    ],
)
def test_one_option_is_picked_out_or_none(typed, expected):
    judgement = judge_choice(KEY, typed)
    assert (judgement.verdict, judgement.credit, judgement.causes) == expected
