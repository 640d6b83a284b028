import math
import re

import pytest

from slopewise.core.keys import ChoiceKey, NumberKey
from slopewise.core.rounding import fixed
from slopewise.web.services.hints import hints_for
from slopewise.web.services.practice import bank, draw_problem


def test_a_calculation_is_hinted_in_words_then_in_symbols_then_in_numbers():
    variant, sheet, _ = draw_problem("by-hand", "00" * 32)
    position = [question.id for question in variant.questions].index("by-hand.intercept")
    *words, symbols, numbers = hints_for(variant, sheet, position)
    assert words[0].endswith(".")
    assert symbols == "b₀ = ȳ − b₁ × x̄ = ?"
    assert re.fullmatch(r"b₀ = [\d.]+ − [\d.]+ × [\d.]+ = \?", numbers)


@pytest.mark.parametrize(
    ("exercise", "question", "printed"),
    [("predict", "predict", ["b[college]"]), ("pre-from-r", "pre", ["r"]), ("line-from-r", "slope", ["r", "sd_x"])],
)
def test_a_hint_quotes_numbers_as_the_page_prints_them(exercise, question, printed):
    variant, sheet, _ = draw_problem(exercise, "00" * 32)
    last = hints_for(variant, sheet, [each.id for each in variant.questions].index(f"{exercise}.{question}"))[-1]
    assert {abs(float(sheet.printed[name])) for name in printed} <= set(map(float, re.findall(r"\d+\.\d+", last)))


def test_a_step_of_a_hint_follows_from_the_printed_numbers():
    variant, sheet, _ = draw_problem("logit-tests", "00" * 32)
    hints = hints_for(variant, sheet, [each.id for each in variant.questions].index("logit-tests.percent"))
    slope = float(sheet.printed["b[missed]"])
    assert hints[1].endswith(f"exp({slope}) = {math.exp(slope):.6g}".replace("-", "−"))
    assert f"({math.exp(slope):.6g} − 1)" in hints[-1]


@pytest.mark.slow
def test_every_question_in_practice_has_hints_that_stop_short_of_its_answer():
    for exercise in bank():
        variant, sheet, _ = draw_problem(exercise, "00" * 32)
        for position, question in enumerate(variant.questions):
            key, hints = question.key, hints_for(variant, sheet, position)
            assert hints or len(key.options) == 2, question.id
            text = "\n".join(hint for hint in hints if isinstance(hint, str))
            if isinstance(key, NumberKey):
                assert sheet.solutions[position].steps[-1] not in text, question.id
                assert key.count or not text.endswith(f"= {fixed(key.value, key.decimals)}"), question.id
            elif isinstance(key, ChoiceKey):
                assert len(hints) == len(key.options) - 2
                assert f"It is not {key.letter}." not in text
