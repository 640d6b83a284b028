"""Limits the tries at each choice, which would otherwise be as many as the submissions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from slopewise.core.keys import ChoiceKey
from slopewise.core.variant import Variant
from slopewise.grader.attempts import attempts_at
from slopewise.grader.choices import chosen
from slopewise.lms.gradescope.attempts import Attempt


class Choices(NamedTuple):
    tried: dict[str, str]
    """The letters that this submission tries anew, as an `Attempt` keeps them."""
    standing: dict[str, str]
    """By question, an earlier letter that counts in place of what was sent, since no try is left."""


def choices_in(
    answers: Mapping[str, str], variants: Iterable[Variant], attempts: Sequence[Attempt], limit: int
) -> Choices:
    choices = Choices({}, {})
    for variant in variants:
        for question in variant.questions:
            if not isinstance(key := question.key, ChoiceKey):
                continue
            # With the code in the name, a reissued problem starts afresh.
            name, option = f"{variant.code} {question.id}", chosen(key, answers.get(question.id, ""))
            letter = next((letter for letter, each in key.lettered.items() if each is option), "")
            earlier = [attempt.choices[name] for attempt in attempts if name in attempt.choices]
            if earlier and letter == earlier[-1]:
                continue
            if len(earlier) >= attempts_at(key, limit):
                choices.standing[question.id] = earlier[-1]
            elif letter:
                choices.tried[name] = letter
    return choices
