"""The solver against the normal equations in exact fractions."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from slopewise.core.estimation.least_squares import LeastSquares


def exact_estimates(matrix, observed):
    rows = [[Fraction(cell) for cell in row] for row in np.column_stack([matrix, observed]).tolist()]
    count = matrix.shape[1]
    system = [[sum(row[i] * row[j] for row in rows) for j in range(count + 1)] for i in range(count)]
    for i in range(count):
        pivot = [cell / system[i][i] for cell in system[i]]
        system = [[cell - line[i] * own for cell, own in zip(line, pivot, strict=True)] for line in system]
        system[i] = pivot
    return [float(line[-1]) for line in system]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("lowest", "highest", "degree", "noise"),
    [(0, 50, 1, 3), (1960, 2020, 2, 3), (1960, 2020, 2, 0), (1_000_000, 1_000_020, 1, 1), (0, 21, 5, 2000)],
)
def test_nearly_dependent_columns_keep_nine_digits(seed, lowest, highest, degree, noise):
    random = np.random.default_rng(seed)
    x = random.integers(lowest, highest, 30).astype(float)
    matrix = np.vander(x, degree + 1, increasing=True)
    observed = (3 + 0.2 * (x - lowest) + 0.01 * (x - lowest) ** 2 + random.normal(0, noise, 30)).round(2)
    assert LeastSquares(matrix, observed).estimates == pytest.approx(exact_estimates(matrix, observed), rel=1e-9)


def test_a_small_effect_on_an_outcome_that_varies_only_in_its_last_digits_is_kept():
    matrix = np.column_stack([np.ones(8), [0, 0, 0, 0, 1, 1, 1, 1]])
    observed = 1e12 + np.array([0.25, 0.5, 0.25, 0.5, 0.25, 0.5, 0.5, 0.75])
    assert LeastSquares(matrix, observed).estimates[1] == pytest.approx(0.125, abs=0.001)


@pytest.mark.slow
def test_statsmodels_prints_no_warning_beside_our_message_on_dependent_columns(tmp_path):
    (tmp_path / "d.csv").write_text("y,x,z\n1,1,2\n3,2,4\n2,3,6\n5,4,8\n4,5,10\n")
    (tmp_path / "hw.yaml").write_text("title: T\nexercises: [{id: e, data: d.csv, model: y ~ x + z, ask: [pre]}]\n")
    command = [sys.executable, "-m", "slopewise", "generate", "hw.yaml", "--students", "1", "-o", "out"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "'z' is collinear with x" in said
    assert "Warning" not in said
