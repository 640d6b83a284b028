"""How sentences name the event whose probability a logistic regression models."""

from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.logistic import event_level
from slopewise.core.formula.columnwise import is_condition
from slopewise.core.formula.parser import unparse
from slopewise.core.formula.terms import Factor
from slopewise.core.tables.missing_codes import same_code
from slopewise.generator.wording.variable_names import Words

_DESCRIPTIONS = {
    "male": "male", "female": "female", "man": "a man", "woman": "a woman", "boy": "a boy", "girl": "a girl",
    "alive": "alive", "dead": "dead", "employed": "employed", "unemployed": "unemployed", "married": "married",
    "unmarried": "unmarried", "smoker": "a smoker", "nonsmoker": "a nonsmoker",
}  # fmt: skip
"""Levels that describe a case with no need of the variable's name. `The odds of being Dole` shows that not all do."""


def outcome_levels(fit: Fit) -> tuple[str, str]:
    """The outcome's other value and its event, as the student's file spells them."""
    outcome = fit.design.formula.outcome
    if event_level(outcome, fit.data) is None:
        return ("FALSE", "TRUE") if _condition(outcome) else ("0", "1")
    other, event = fit.data[outcome.node.text].levels or ()
    return other, event


def _condition(outcome: Factor) -> str:
    """The condition in an outcome such as `I(wage > 20)`. Empty for any other outcome."""
    node = outcome.node.args[0] if outcome.node.op == "call" and outcome.node.text == "I" else outcome.node
    return unparse(node) if is_condition(node) else ""


def event_as_coded(fit: Fit) -> str:
    """`vote = Dole`."""
    outcome, level = fit.design.formula.outcome, outcome_levels(fit)[1]
    if level.casefold() == outcome.name.casefold():
        return f"“{level}” in the column {outcome.name}"
    return _condition(outcome) or f"{outcome.name} = {level}"


def own_event_words(fit: Fit, words: Words, *, happens: bool = True) -> str:
    """What the codebook's `events` calls the event, or the other outcome. Empty if it does not say."""
    outcome = fit.design.formula.outcome
    events = words.variable(outcome.node.text).events if outcome.is_bare else {}
    level = same_code(outcome_levels(fit)[happens])
    return next((phrase for code, phrase in events.items() if same_code(code) == level), "")


def event_in_words(fit: Fit, words: Words) -> str:
    """What follows `the odds of`: `voting for Dole`, or without the codebook's help `expected vote being Dole`."""
    outcome = fit.design.formula.outcome
    if condition := _condition(outcome):
        return f"having {condition}"
    return own_event_words(fit, words) or _from_the_level(words.factor(outcome), outcome_levels(fit)[1])


def _from_the_level(label: str, level: str) -> str:
    """Written answers are marked by this phrase's words, so it may add no noun of its own, such as `group`."""
    if described := _DESCRIPTIONS.get(level.casefold()):
        return f"being {described}"
    repeats_itself = level[:1].isalpha() and f" {level} ".casefold() in f" {label} ".casefold()
    return f"“{level}”" if repeats_itself else f"{label.rstrip('?')} being {level}"


def event_sentence(fit: Fit, words: Words) -> str:
    own, coded = own_event_words(fit, words), event_as_coded(fit)
    return f"The event whose probability is modelled is {f'{own} ({coded})' if own else coded}."
