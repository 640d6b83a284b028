from itertools import permutations

import numpy as np
import pytest

from slopewise.core.estimation.ols import OlsFit
from slopewise.core.estimation.resampling import bootstrap_estimates, shuffled_estimates
from slopewise.core.formula.terms import parse_formula
from slopewise.core.tables.data import Column, Data


def fit_of(model, **columns):
    return OlsFit(parse_formula(model), Data({name: Column(np.array(each, float)) for name, each in columns.items()}))


def test_each_bootstrap_estimate_is_the_fit_to_its_own_rows():
    x, noise = np.random.default_rng(0).normal(size=(2, 25))
    y = x**2 + noise
    estimates = bootstrap_estimates(fit_of("y ~ x + I(x^2)", x=x, y=y), 2, 20, np.random.default_rng(1))
    samples = np.random.default_rng(1).integers(25, size=(20, 25))
    assert estimates == pytest.approx([np.polyfit(x[rows], y[rows], 2)[0] for rows in samples])


def test_a_sample_that_lacks_a_group_has_no_estimate():
    x = np.array([1, 0, 0, 0, 0])
    estimates = bootstrap_estimates(fit_of("y ~ x", x=x, y=[9, 1, 2, 4, 3]), 1, 50, np.random.default_rng(1))
    samples = np.random.default_rng(1).integers(5, size=(50, 5))
    assert np.isnan(estimates).tolist() == [len(set(x[rows])) == 1 for rows in samples]


def test_shuffles_give_the_slope_of_every_pairing_and_no_other():
    x, y = [1, 2, 4, 8], [3, 1, 7, 20]
    estimates = shuffled_estimates(fit_of("y ~ x", x=x, y=y), 1, 500, np.random.default_rng(1))
    assert set(estimates.round(8)) == {np.polyfit(x, order, 1)[0].round(8) for order in permutations(y)}


@pytest.mark.parametrize("rows", [25, 70_000])
def test_each_shuffled_estimate_is_the_fit_to_the_next_shuffle(rows):
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    estimates = shuffled_estimates(fit_of("y ~ x", x=x, y=y), 1, 30, np.random.default_rng(1))
    shuffles = np.random.default_rng(1).permuted(np.tile(y, (30, 1)), axis=1)
    assert estimates == pytest.approx(np.polyfit(x, shuffles.T, 1)[0])
