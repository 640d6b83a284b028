"""Work on a variant that was drawn again must never reach a gradebook as zeros."""

import pytest

import slopewise
from tests.course import read_csv

ASKED = ("by-hand.slope", "by-hand.intercept", "pre.pre")


@pytest.fixture
def old(course):
    """s1's right answers from before `by-hand` was reissued."""
    course.generate([{"use": "by-hand"}, {"use": "pre"}], students=2)
    rows = right_answers(course)
    course.generate(students=2, reissue=["by-hand"])
    return rows


def right_answers(course):
    return [("s1", question, course.key(question)) for question in ASKED]


def held_back(course):
    return [row["student"] for row in read_csv(course.marks / "submissions.csv") if row["unsettled"]]


def test_old_answers_are_known_without_a_code(course, old):
    marks = course.grade(old)
    assert [marks["s1", question]["verdict"] for question in ASKED] == ["blank", "blank", "correct"]
    assert ["has been replaced" in row["reason"] for row in read_csv(course.marks / "rejected.csv")] == [True, True]
    assert held_back(course) == ["s1"]


@pytest.mark.parametrize("is_right", [True, False])
def test_new_answers_are_marked(course, old, is_right):
    marks = course.grade([(*row[:2], row[2] if is_right else 777) for row in right_answers(course)])
    assert {marks["s1", question]["verdict"] for question in ASKED} == {"correct" if is_right else "wrong"}
    assert held_back(course) == []


def test_a_new_sheet_beside_the_old_one_settles_it(course, old):
    sheets = [
        course.write(name, "student,question,answer\n" + "".join("{},{},{}\n".format(*row) for row in rows))
        for name, rows in (("new.csv", right_answers(course)[:2]), ("old.csv", old))
    ]
    slopewise.grade(course.release, sheets, course.marks)
    assert (read_csv(course.marks / "grades.csv")[0]["points"], held_back(course)) == ("3", [])


def test_excusing_just_those_questions_settles_it(course, old):
    for question, held in zip(ASKED, (["s1"], []), strict=False):
        slopewise.excuse(course.release, "s1", question)
        course.grade(old)
        assert held_back(course) == held


def test_an_undone_void_is_not_said_to_have_lapsed(course):
    course.generate([{"use": "pre"}])
    slopewise.void(course.release, "pre.pre")
    course.grade([("s1", "pre.pre", 0.123)])
    slopewise.undo(course.release, question="pre.pre")
    course.generate(reissue=["pre"])
    course.grade([("s1", "pre.pre", 0.123)])
    (move,) = read_csv(course.marks / "moves.csv")
    assert move["why"].startswith("the variant changed; undone: ")


def test_old_choices_and_rounded_numbers_are_known_too(course):
    course.generate([{"use": "by-hand"}, {"use": "research-question"}], students=8)
    rows = [(*name, f"{key[0]:.2g}" if len(key) > 1 else key[0]) for name, key in course.keys().items()]
    course.generate(students=8, reissue=["by-hand", "research-question"])
    assert {mark["verdict"] for mark in course.grade(rows).values()} == {"blank"}
    assert len(held_back(course)) == 8
