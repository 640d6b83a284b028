"""Hints for a practice question, from the gentlest on. The last stops short of the answer.

They are made from the worked solution, so only practice may show them.
"""

import math
import re
from collections.abc import Iterator

from slopewise.core.blocks import Listing
from slopewise.core.formula.terms import parse_formula
from slopewise.core.keys import AnswerForm, ChoiceKey, NumberKey
from slopewise.core.keys.model_key import ModelKey
from slopewise.core.keys.sentence_key import ClaimKey
from slopewise.core.keys.several_letters import MatchKey, SelectKey
from slopewise.core.numbers.honest_routes import from_the_page
from slopewise.core.release.records import Sheet, Solution, Variant
from slopewise.core.render.calculations import is_calculation, sides_of
from slopewise.core.rounding import shown
from slopewise.generator.wording.variable_names import typeset

Hint = str | Listing
_BARE_NUMBER = re.compile(r"[-−(\d.,)]+")
_DECIMAL = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_WORKING_DIGITS = range(15, 5, -1)  # A solution carries six significant digits, or more where the question needs them.


def _as_printed(step: str, key: NumberKey) -> str:
    """A solution is worked with every digit, so as to reach the key. A student has only the digits on the page."""
    respelt = {}
    for name, quantity in key.quantities.items():
        if not quantity.exact and math.isfinite(value := from_the_page(name, key.quantities)):
            for digits in _WORKING_DIGITS:
                respelt[typeset(shown(abs(quantity.value), digits))] = typeset(shown(abs(value), digits))
    return _DECIMAL.sub(lambda number: respelt.get(number[0], number[0]), step) if is_calculation(step) else step


def _for_a_number(key: NumberKey, solution: Solution) -> Iterator[str]:
    *earlier, last = (_as_printed(step, key) for step in solution.steps)
    yield from earlier
    if is_calculation(last):
        name, *working, _ = sides_of(last)
        yield from (f"{name} = {side} = ?" for side in working if not _BARE_NUMBER.fullmatch(side))


def _for_a_choice(key: ChoiceKey) -> Iterator[str]:
    wrong = [
        f"It is not {letter}. {option.feedback}".strip() for letter, option in key.lettered.items() if option.cause
    ]
    yield from wrong[:-1]


def _for_a_selection(key: SelectKey) -> Iterator[str]:
    for letter, option in list(key.lettered.items())[: len(key.options) // 2]:
        yield f"Statement {letter} is {'false' if option.cause else 'true'}. {option.feedback}".strip()


def _for_a_matching(key: MatchKey) -> Iterator[str]:
    for number, letter in enumerate(key.letters[: len(key.letters) // 2], 1):
        yield f"Item {number} goes with {letter}."


def _for_a_sentence(key: ClaimKey, solution: Solution) -> Iterator[str]:
    if not key.term:
        yield "R² is a share of something. Say how large the share is, of what, and what accounts for it."
    elif key.term == "Intercept":
        yield "The intercept is a prediction. Say what is predicted, in which units, and for which cases."
    else:
        yield "A coefficient compares two predictions. Say which cases are compared, and what differs between them."
        yield "Give the size, the direction and the units, and make clear that it holds on average."
        if len(key.predictors) > 1:
            yield "The model has more than one predictor. Say what happens to the others in your comparison."
    if words := solution.answer.split():
        yield f"You could begin: “{' '.join(words[: len(words) // 2])} …”"


def _for_a_model(key: ModelKey, variant: Variant, sheet: Sheet) -> Iterator[Hint]:
    if key.form is AnswerForm.FORMULA:
        formula = parse_formula(key.formula)
        yield f"The outcome goes on the left: {formula.outcome.written} ~ …"
        yield "Join the predictors with +. Use * between two of them only if the slope of one depends on the other."
        yield f"The formula uses these columns: {', '.join(formula.columns)}."
    elif variant.hides_formula:
        yield "Fit the formula that you gave above, and paste the whole table of coefficients."
    else:
        yield f"Fit the model {key.formula}, and paste the whole table of coefficients."
        yield from (
            Listing(code, f"In {name}") for name, code in (("R", sheet.fit.r), ("Python", sheet.fit.python)) if code
        )


def hints_for(variant: Variant, sheet: Sheet, position: int) -> list[Hint]:
    """The hints for the question at this position. A choice between two options has none."""
    key, solution = variant.questions[position].key, sheet.solutions[position]
    match key:
        case NumberKey():
            return list(_for_a_number(key, solution))
        case ChoiceKey():
            return list(_for_a_choice(key))
        case SelectKey():
            return list(_for_a_selection(key))
        case MatchKey():
            return list(_for_a_matching(key))
        case ClaimKey():
            return list(_for_a_sentence(key, solution))
        case ModelKey():
            return list(_for_a_model(key, variant, sheet))
    return []
