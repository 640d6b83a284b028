"""The generator's own choices, read as written answers: every right wording is correct, and no wrong one is."""

import random

import pytest
import yaml

from slopewise.core.errors import SlopewiseError
from slopewise.core.keys.sentence_key import ClaimKey
from slopewise.generator.assignment import bank_index
from slopewise.generator.assignment.loading import read_assignment
from slopewise.generator.questions import interpretation
from slopewise.generator.sampling.redraw_loop import ExercisePlan
from slopewise.grader.sentences import judge_claim

pytestmark = pytest.mark.slow
SEED = bytes(range(32))


@pytest.fixture
def questions_of(tmp_path, monkeypatch):
    """Draws an exercise, and gives each written question's key with all the wordings of its options."""
    choices = {}
    build_key = interpretation.written_key

    def remember(ask, name, choice, *scale):
        choices[ask.entry.id] = choice
        return build_key(ask, name, choice, *scale)

    monkeypatch.setattr(interpretation, "written_key", remember)
    # An option hides its value behind a symbol where it would give another answer away.
    monkeypatch.setattr(interpretation.Ask, "is_secret", lambda self, value: False)

    def draw(exercise):
        path = tmp_path / "assignment.yaml"
        path.write_text(yaml.safe_dump({"title": "Options", "exercises": [exercise]}), encoding="utf-8")
        questions = ExercisePlan(read_assignment(path).exercises[0]).draw(SEED, "code").variant.questions
        return [(q.key, choices[q.id.partition(".")[2]]) for q in questions if isinstance(q.key, ClaimKey)]

    return draw


def misjudged(key, choice):
    wordings = [("", choice.right), *choice.wrong]
    return [
        (cause, text, judgement.verdict, judgement.note or judgement.feedback)
        for cause, texts in wordings
        for text in texts
        if ((judgement := judge_claim(key, text)).verdict == "correct") == bool(cause)
    ]


def written(kind, **fields):
    return {"kind": f"interpret-{kind}", "answer": "written", **fields}


def models_for(name):
    """Models of each shape that the data set's variables allow, with every question that can be asked of each."""
    variables = yaml.safe_load(bank_index.find("data set", name).read_text(encoding="utf-8"))["variables"]
    categories = [column for column, entry in variables.items() if "levels" in entry or "values" in entry]
    *numbers, y = [column for column, entry in variables.items() if column not in categories and "unit" in entry]
    fit = [written("intercept"), written("r2")]
    for x in numbers:
        yield f"{y} ~ {x}", [written("slope"), *fit]
        yield f"{x} ~ I({y} - mean({y}))", [written("slope"), written("intercept")]
    for category in categories:
        yield f"{y} ~ {category}", [written("difference"), *fit]
    for x in numbers[:1]:
        yield f"{y} ~ {' + '.join(numbers[:3] + categories[:2])}", [written("slope", term=x), *fit]
        for category in categories[:2]:
            both = [written("slope", term=x), written("difference")]
            yield f"{y} ~ {x} + {category}", both
            yield f"{y} ~ {x} * {category}", [*both, written("interaction"), written("intercept")]
    if len(numbers) > 1:
        yield f"{y} ~ {numbers[0]} * {numbers[1]}", [written("interaction"), written("slope", term=numbers[0])]
    if len(categories) > 1:
        yield f"{y} ~ {categories[0]} * {categories[-1]}", [written("interaction"), written("difference")]


@pytest.mark.parametrize("name", bank_index.shelf("data set"))
def test_options_on_every_bundled_data_set(questions_of, name):
    # No car has a wait, and a party has one size whichever mode a row describes.
    unaskable = ("psize ~ ttme * mode", "psize ~ mode")
    models = [(model, ask) for model, ask in models_for(name) if model not in unaskable]
    exercises = [{"id": "e", "data": name, "model": model, "ask": ask} for model, ask in models]
    questions = [question for exercise in exercises for question in questions_of(exercise)]
    assert questions
    assert [fault for key, choice in questions for fault in misjudged(key, choice)] == []


def bank_exercises():
    """Those that ask for an interpretation and have no power, with each such question made a written one."""
    for name, path in bank_index.shelf("exercise").items():
        exercise = yaml.safe_load(path.read_text(encoding="utf-8"))
        asks = [{"kind": ask} if isinstance(ask, str) else ask for ask in exercise["ask"]]
        asks = [ask | {"answer": "written"} for ask in asks if ask["kind"].startswith("interpret-")]
        if asks and "^" not in str(exercise.get("model") or exercise.get("models")):
            yield pytest.param(exercise | {"id": name, "ask": asks}, id=name)


@pytest.mark.parametrize("exercise", list(bank_exercises()))
def test_options_in_the_bank(questions_of, exercise):
    questions = questions_of(exercise)
    assert questions
    assert [fault for key, choice in questions for fault in misjudged(key, choice)] == []


@pytest.fixture
def exercise_on(tmp_path):
    """An exercise on a file of pay, schooling (`s`), age and the square of age."""
    rng = random.Random(1)
    rows = [(rng.randint(8, 20), rng.randint(20, 60)) for _ in range(80)]
    lines = [f"{5 + 2 * s + age - age**2 / 90 + rng.gauss(0, 2):.2f},{s},{age},{age**2}" for s, age in rows]
    (tmp_path / "pay.csv").write_text("\n".join(["pay,s,age,agesq", *lines]), encoding="utf-8")
    return lambda model, ask: {"id": "e", "data": "pay.csv", "model": model, "ask": [ask]}


@pytest.mark.parametrize("model", ["s + age + I(age^2)", "I(age^2) + age + s", "s + I(age^2)", "s + age + agesq"])
def test_a_slope_may_be_written_beside_another_variables_power(questions_of, exercise_on, model):
    [(key, choice)] = questions_of(exercise_on(f"pay ~ {model}", written("slope", term="s")))
    claim = f"Predicted pay is {key.value:.2f} higher for each extra unit of s"
    assert judge_claim(key, claim + ", holding age constant.").verdict == "correct"
    assert judge_claim(key, claim + ".").causes == ("controls",)
    assert misjudged(key, choice) == []


def test_a_written_intercept_is_refused_in_a_model_with_a_power(questions_of, exercise_on):
    with pytest.raises(SlopewiseError, match="depends on a power"):
        questions_of(exercise_on("pay ~ s + age + I(age^2)", written("intercept")))


def test_a_logged_predictor_may_have_a_name_of_one_letter(questions_of, exercise_on):
    [(key, choice)] = questions_of(exercise_on("pay ~ log(s)", written("slope")))
    assert misjudged(key, choice) == []
