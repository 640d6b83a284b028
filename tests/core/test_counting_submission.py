"""Which of several submissions is graded, out of 10 points."""

import pytest

from slopewise.core.lateness import LatePolicy, Submission


@pytest.mark.parametrize(
    ("share_per_day", "submissions", "counting"),
    [
        (0, [(9, 0), (7, 1), (4, 2)], (4, 2)),  # with no penalty, simply the latest
        (0.1, [(5, 0), (9, 2)], (9, 2)),
        (0.1, [(8, 0), (9, 2)], (8, 0)),
        (0.1, [(7, 0), (9, 2)], (7, 0)),  # a tie is not counted as late
        (0.1, [(1, 0), (9, 1), (6, 1)], (6, 1)),
    ],
)
def test_the_best_after_its_penalty_counts_of_each_days_latest(share_per_day, submissions, counting):
    assert LatePolicy(share_per_day).counting([Submission(*each) for each in submissions], 10) == counting


@pytest.mark.parametrize("points", [0, -1])
def test_no_points_leave_nothing_to_take(points):
    assert LatePolicy(0.1).penalty(Submission(points, 3), 10) == 0
