import csv
from collections import Counter

import numpy as np
import pytest
import statsmodels.api as sm

from slopewise.core.tables.data_files import read_data
from slopewise.generator.assignment import bank_index, yaml_with_lines
from slopewise.generator.assignment.fields import DatasetSpec, validate
from slopewise.generator.sampling.scenarios import Scenario

PATHS = bank_index.shelf("data set")
DATASETS = {name: validate(DatasetSpec, yaml_with_lines.load(path)) for name, path in PATHS.items()}
SCENARIOS = [name for name, dataset in DATASETS.items() if dataset.simulate]
REAL = [name for name in DATASETS if name not in SCENARIOS]


def rows_of(name):
    if original := DATASETS[name].statsmodels:
        return getattr(sm.datasets, original).load_pandas().data.to_dict("records")
    with (PATHS[name].parent / DATASETS[name].file).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_field_of_study_has_several_data_sets():
    fields = Counter(dataset.field for dataset in DATASETS.values())
    assert fields.total() >= 24
    assert min(fields[field] for field in ("politics", "sociology", "economics", "health", "biology", "sport")) >= 2


@pytest.mark.parametrize("name", DATASETS)
def test_the_codebook_describes_every_column(name):
    dataset = DATASETS[name]
    if dataset.simulate:
        columns = {column for column, spec in dataset.simulate.columns.items() if not spec.hidden}
    else:
        columns = set(rows_of(name)[0])
    assert dataset.title
    assert dataset.case != "case"
    undescribed = columns - {dataset.case_labels, *dataset.variables}
    assert set(dataset.variables) <= columns
    assert dataset.statsmodels or not undescribed
    for column, variable in dataset.variables.items():
        if levels := set(variable.levels or variable.values.values()):
            assert set(variable.groups) == levels, column
        elif variable.events:
            assert set(variable.events) == {"0", "1"}, column
        else:
            assert all([variable.label, variable.unit, variable.synonyms]), column


@pytest.mark.parametrize("name", REAL)
def test_real_data_is_free_to_copy_and_credited(name):
    assert DATASETS[name].licence in ("public domain", "CC0 1.0")
    assert DATASETS[name].source.startswith("Data: ")


@pytest.mark.parametrize(
    ("name", "original", "rounding"),
    [("state-crime", "statecrime", 0), ("election-1996", "anes96", 0), ("food-budgets", "engel", 0.5)],
)
def test_real_data_matches_its_source(name, original, rounding):
    rows, source = rows_of(name), getattr(sm.datasets, original).load_pandas().data
    for column in DATASETS[name].variables:
        assert [float(row[column]) for row in rows] == pytest.approx(list(source[column]), abs=rounding + 1e-9)


@pytest.mark.parametrize("name", [name for name in REAL if DATASETS[name].statsmodels])
def test_an_installed_data_set_is_read_as_statsmodels_reads_it(name):
    dataset = DATASETS[name]
    original = getattr(sm.datasets, dataset.statsmodels)
    assert "public domain" in original.COPYRIGHT
    ours, theirs = read_data(bank_index.statsmodels_file(dataset.statsmodels)).data, original.load_pandas().data
    for column in dataset.variables:
        assert list(ours[column].values) == pytest.approx(list(theirs[column]))


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_stays_in_range_without_piling_up_on_a_limit(name):
    dataset = DATASETS[name]
    draws = [Scenario(dataset.simulate, dataset, 200).draw(np.random.default_rng(seed)) for seed in range(40)]
    for column, spec in dataset.simulate.columns.items():
        if spec.hidden or spec.names or spec.shares or spec.log_odds:
            continue
        low, high = spec.range
        values = np.concatenate([draw[column].values for draw in draws])
        assert low <= values.min() < values.max() <= high, column
        distinct, counts = np.unique(values, return_counts=True)
        for end, beside in ((0, 1), (-1, -2)):
            assert distinct[end] not in spec.range or counts[end] <= 2 * counts[beside] + 20, column
