import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import slopewise
from slopewise.core.errors import SlopewiseError
from slopewise.generator.assignment.fields import DatasetSpec
from slopewise.generator.sampling.scenarios import Scenario


def simulated(columns, size=20_000, seed=0, parameters=None, variables=None):
    scenario = {"rows": 10, "parameters": parameters or {}, "columns": columns}
    spec = DatasetSpec.model_validate({"variables": variables or {}, "simulate": scenario})
    return Scenario(spec.simulate, spec, size).draw(np.random.default_rng(seed))


# A uniform distribution has excess kurtosis −6/5; a gamma of shape 2 has skewness √2 and excess kurtosis 3.
@pytest.mark.parametrize(
    ("shape", "skewness", "kurtosis"), [("normal", 0, 0), ("uniform", 0, -1.2), ("skewed", 2**0.5, 3)]
)
def test_every_shape_has_the_stated_mean_and_sd(shape, skewness, kurtosis):
    values = simulated({"x": {"mean": "50", "sd": "4", "shape": shape, "decimals": 4}})["x"].values
    assert (values.mean(), values.std()) == pytest.approx((50, 4), abs=0.1)
    assert stats.skew(values) == pytest.approx(skewness, abs=0.1)
    assert stats.kurtosis(values) == pytest.approx(kurtosis, abs=0.5)


def test_a_column_follows_the_earlier_ones_in_its_formula():
    data = simulated({"x": {"sd": "2"}, "y": {"mean": "7 + 3 * x", "sd": "8"}})
    line = stats.linregress(data["x"].values, data["y"].values)
    assert (line.intercept, line.slope) == pytest.approx((7, 3), abs=0.15)
    assert line.rvalue == pytest.approx(6 / 10, abs=0.02)


def test_a_parameter_is_drawn_once_for_each_student():
    columns = {"x": {"mean": "level", "sd": "0", "decimals": 6}}
    draws = [set(simulated(columns, 5, seed, {"level": (2, 3)})["x"].values) for seed in range(20)]
    assert {len(draw) for draw in draws} == {1}
    levels = set.union(*draws)
    assert len(levels) == 20
    assert 2 <= min(levels) < max(levels) <= 3


@given(st.integers(-50, 50), st.integers(0, 40), st.sampled_from(["normal", "uniform", "skewed"]), st.booleans())
def test_values_stay_in_range(mean, sd, shape, is_reversed):
    column = {"mean": str(mean), "sd": str(sd), "shape": shape, "range": (9, -3) if is_reversed else (-3, 9)}
    values = simulated({"x": column}, 50)["x"].values
    assert -3 <= values.min() <= values.max() <= 9


def test_values_do_not_pile_up_on_a_limit():
    values = simulated({"x": {"range": (-0.5, 9), "decimals": 4}})["x"].values
    assert np.mean(values == -0.5) < 0.001


@pytest.mark.parametrize(("decimals", "expected"), [(2, 1234.57), (0, 1235), (-2, 1200)])
def test_values_are_rounded(decimals, expected):
    assert simulated({"x": {"mean": "1234.567", "sd": "0", "decimals": decimals}}, 3)["x"][0] == expected


def test_a_category_is_cut_from_its_score_in_the_stated_shares():
    columns = {"x": {"decimals": 6}, "band": {"mean": "x", "sd": "0", "shares": [1, 3]}}
    data = simulated(columns, 40, variables={"band": {"levels": ["low", "high"]}})
    by_x = [data["band"][row] for row in data["x"].values.argsort()]
    assert by_x == ["low"] * 10 + ["high"] * 30


@pytest.mark.parametrize("levels", ["[public]", "[public, nonprofit, private]"])
def test_an_exercise_can_change_the_reference_without_moving_the_shares(course, levels):
    course.generate(f"""
        exercises:
          - use: dummies
            variables: {{sector: {{levels: {levels}}}}}
            ask: [{{kind: coefficient, term: "sector[private]"}}]
    """)
    assert Counter(row["sector"] for row in course.data("dummies")) == {"private": 80, "nonprofit": 60, "public": 60}
    assert "reference category is public" in course.page()


def test_a_level_that_the_scenario_lacks_is_refused():
    with pytest.raises(SlopewiseError, match=r"'g' has no level 'hihg'.*high"):
        simulated({"g": {"shares": {"low": 1, "high": 1}}}, variables={"g": {"levels": ["hihg"]}})


def test_a_hidden_column_shapes_the_data_but_is_not_handed_out():
    data = simulated({"skill": {"hidden": True}, "first": {"mean": "skill"}, "second": {"mean": "skill"}})
    assert list(data.columns) == ["first", "second"]
    assert np.corrcoef(data["first"].values, data["second"].values)[0, 1] == pytest.approx(0.5, abs=0.02)


def test_a_planted_case_may_stand_in_any_row():
    columns = {"x": {"mean": "100 * (row == 1)", "sd": "0"}}
    draws = [simulated(columns, 4, seed)["x"].values for seed in range(40)]
    assert {draw.sum() for draw in draws} == {100}
    assert {draw.argmax() for draw in draws} == {0, 1, 2, 3}


def test_names_never_repeat_and_are_numbered_once_they_run_out():
    labels = simulated({"town": {"names": ["Ash", "Elm", "Ash"]}}, 4)["town"].texts()
    assert set(labels[:2]) == {"Ash", "Elm"}
    assert set(labels[2:]) == {"Ash 2", "Elm 2"}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y": {"mean": "2 * x"}, "x": {}}, "formula for 'y'.*earlier columns.*'x'"),
        ({"y": {"mean": "2 *"}}, "formula for 'y'"),
        ({"y": {"mean": "system(1)"}}, "'system' is not a function"),
        ({"x": {}, "y": {"mean": "log(x)"}}, "'y' is undefined"),
        ({"y": {"mean": "1 / 0", "range": (0, 1)}}, "'y' is undefined"),
        ({"x": {}, "y": {"sd": "x"}}, "`sd` for 'y' is negative"),
        ({"g": {"shares": [1, 1]}}, "'g' needs as many `levels`"),
    ],
)
def test_a_faulty_scenario_is_refused_by_name(columns, message):
    with pytest.raises(SlopewiseError, match=message):
        simulated(columns, 50)


def test_the_example_in_the_manual_verifies(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "scenarios.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"```yaml\n# (\S+\.yaml)\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    report = slopewise.verify(tmp_path / "hw.yaml", variants=10)
    assert report.passed, str(report)
