"""How a logistic regression's event reads when the codebook has no words for it."""

import math
import random

import pytest

from slopewise.core.rounding import shown
from tests.generator.kinds.variants import draw, marks, plan_of, questions

CASES = [
    ("sex", "Female", "Male", "being male", "being female", "sex = Male"),
    ("low", "average", "low", "“low”", "“average”", "“low” in the column low"),
    ("vote", "Clinton", "Dole", "vote being Dole", "vote being Clinton", "vote = Dole"),
    ("Smoker?", "No", "Yes", "Smoker being Yes", "Smoker being No", "Smoker? = Yes"),
    ("paid", "0", "1", "paid being 1", "paid being 0", "paid = 1"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("column", "other", "level", "event", "opposite", "coded"), CASES)
def test_the_event_reads_well_and_is_marked_as_it_reads(tmp_path, column, other, level, event, opposite, coded):
    rng = random.Random(1)
    ages = [rng.randint(20, 30) for _ in range(200)]
    rows = [f"{age},{level if rng.random() < 1 / (1 + math.exp(0.4 * (25 - age))) else other}" for age in ages]
    (tmp_path / "people.csv").write_text("\n".join([f"age,{column}", *rows]))
    fields = {"data": "people.csv", "model": f"'`{column}` ~ age'", "family": "logistic", "sample": "all"}
    ask = "[odds-ratio, {kind: interpret-slope, answer: written}]"
    drawn = draw(plan_of(tmp_path, **fields, variables="{age: {unit: years}}", ask=ask))
    ratio = questions(drawn)["odds-ratio"]
    assert f"the odds ratio of {event} for" in ratio.prompt
    assert f"is modelled is {coded}." in str(drawn.sheet.introduction)

    def verdict(outcome, value):
        text = f"For each extra year of age, the predicted odds of {outcome} are multiplied by {shown(value, 3)}."
        return marks(drawn, {"interpret-slope": text})["interpret-slope"].verdict

    for words in (event, f"{column} being {level}", f"{column} = {level}"):
        assert verdict(words, ratio.key.value) == "correct"
    assert verdict(opposite, 1 / ratio.key.value) == "correct"
    for words in (opposite, f"{column} being {other}"):
        assert verdict(words, 1 / ratio.key.value) in ("correct", "review")
        assert verdict(words, ratio.key.value) != "correct"


@pytest.mark.slow
@pytest.mark.parametrize(("column", "other", "level"), [case[:3] for case in CASES] + [("sex", "man", "woman")])
def test_each_model_answer_about_the_event_is_marked_right(tmp_path, column, other, level):
    rng = random.Random(1)
    cases = [(rng.randint(0, 10), rng.choice(["rural", "urban"])) for _ in range(300)]
    rows = [
        f"{age},{area},{level if rng.random() < 1 / (1 + math.exp(2 - 0.3 * age - (area == 'urban'))) else other}"
        for age, area in cases
    ]
    (tmp_path / "people.csv").write_text("\n".join([f"age,area,{column}", *rows]))
    kinds = ("interpret-slope", "interpret-difference", "interpret-intercept")
    ask = str([{"kind": kind, "answer": "written"} for kind in kinds])
    model = f"'`{column}` ~ age + area'"
    drawn = draw(plan_of(tmp_path, data="people.csv", model=model, family="logistic", sample="all", ask=ask))
    found = marks(drawn, {kind: each.answer for kind, each in zip(kinds, drawn.sheet.solutions, strict=True)})
    assert [each.verdict for each in found.values()] == ["correct"] * 3
