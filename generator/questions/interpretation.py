"""What the five `interpret-*` kinds share: reading a term in the variables' own units, and the written form."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula import columnwise
from slopewise.core.formula.terms import Factor
from slopewise.core.release.records import Solution
from slopewise.core.rounding import default_decimals, fixed, magnitude, shown
from slopewise.core.tables.data import Column
from slopewise.generator.ask import Ask
from slopewise.generator.questions.log_terms import LabelledVariable, as_fitted, log_definitions, logged, takes_log
from slopewise.generator.questions.rescaled_terms import rescaling_of
from slopewise.generator.questions.written_key import written_key
from slopewise.generator.registry.kinds import Choice, Open, RedrawError
from slopewise.generator.wording.variable_names import capitalized, listed

Answer = Literal["choice", "written"]
SYMBOL = "b"
"""Stands for a coefficient in the options, where its value would give away another question's answer."""


def as_figure(value: float) -> str:
    return fixed(value, default_decimals(value))


def fitted_outcome(ask: Ask) -> LabelledVariable:
    outcome = ask.formula.outcome
    if not outcome.is_bare and not takes_log(ask, outcome):
        raise SlopewiseError(
            f"`{ask.entry.kind.name}` cannot put '{outcome.name}' into words. Make it a column with `derive`, and give "
            "that a label and a unit."
        )
    return as_fitted(ask, outcome)


def step_of(ask: Ask, column: str, per_unit: float) -> float:
    """One unit, or a round number of units where one is too small a step to speak of, as a dollar of income is."""
    spread = float(ask.fit.data[column].values.std())
    return 10.0 ** magnitude(spread) if spread >= 100 and abs(per_unit) < 0.01 else 1.0


def variable_at(ask: Ask, variable: LabelledVariable, value: float) -> str:
    return f"{variable.label} = {ask.words.value(variable.column, value)}"


def zero_point(ask: Ask, factor: Factor) -> str:
    """Where a variable of the model is zero or at its reference: `age = 0 years`, `region = North`."""
    column, words = factor.columns[0], ask.words
    if factor in ask.design.levels:
        return words.values({column: ask.design.levels[factor][0]})
    rescaling = rescaling_of(ask, factor)
    if (
        rescaling
        and columnwise.uses_summary(factor.node)
        and math.isclose(rescaling.centre, ask.fit.data[column].values.mean(), abs_tol=1e-8)
    ):
        return f"{as_fitted(ask, factor).label} at its mean"
    if (log := logged(ask, factor)) and log.is_pure:
        return variable_at(ask, log.original, 1.0)
    if rescaling:
        return variable_at(ask, as_fitted(ask, factor), float(shown(rescaling.centre)))
    if columnwise.evaluate(factor.node, {name: Column(np.zeros(1)) for name in factor.columns}, ask.fit.data)[0] == 0:
        return words.values(dict.fromkeys(factor.columns, 0.0))
    return f"{factor.name} = 0"


def moderators(ask: Ask, index: int) -> list[Factor]:
    """The variables that a term interacts with. Its coefficient holds only where they are zero."""
    own = {factor for factor, _ in ask.design.coefficients[index].parts}
    return list(dict.fromkeys(f for term in ask.formula.terms if own < set(term) for f in term if f not in own))


def where_it_holds(ask: Ask, others: Sequence[Factor]) -> str:
    """The cases for which a main effect holds, given the variables that it interacts with. Empty if there are none."""
    if len(others) == 1 and others[0] in ask.design.levels:
        return ask.words.group(others[0].node.text, ask.design.levels[others[0]][0])
    return f"{ask.words.cases} with {listed([zero_point(ask, factor) for factor in others])}" if others else ""


def as_sentences(ask: Ask, index: int, claims: Sequence[str], among: str | None = None) -> list[str]:
    """Claims about a term as whole sentences, which say for whom the claim holds and what is held constant."""
    others = moderators(ask, index)
    among = where_it_holds(ask, others) if among is None else among
    own = {
        name for factor in (*others, *(f for f, _ in ask.design.coefficients[index].parts)) for name in factor.columns
    }
    controls = listed([ask.words.label(name) for name in ask.held_columns if name not in own])
    frames = ["\0"]
    if controls:
        frames = [
            f"holding {controls} constant, \0",
            f"\0, holding {controls} constant",
            f"\0, controlling for {controls}",
        ]
    lead = f"among {among}, " if among else ""
    return [capitalized(lead + frame.replace("\0", claim)) + "." for claim in claims for frame in frames]


def untrue(ask: Ask, wrong: Iterable[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
    """The wrong options, by cause. Where every case lies on the line, the one that says so is true and is left out."""
    return [(cause, texts) for cause, texts in wrong if cause != "deterministic" or not ask.is_exact]


def interpretation(
    ask: Ask,
    name: str,
    what: str,
    answer: Answer,
    options: Callable[[bool], Choice],
    stated: Sequence[float] = (),
    odds_scale: str = "",
) -> Choice | Open:
    """The question about the quantity `name`. `options(True)` must use a symbol in place of its value.

    For a logistic regression, `odds_scale` says whether the answer is to be in odds or in log-odds.
    """
    model = ask.model
    if not model.has_data and not model.has(name):
        raise SlopewiseError(
            f"Students cannot answer '{ask.entry.id}': nothing on their page gives {what}. Add `data`, or a display "
            "that prints it, to `show`."
        )
    is_direction_stated = name != "r2" and model.design.coefficients[int(name[1:])].parts
    if is_direction_stated and not model.value(name):
        raise RedrawError(f"{what} is exactly zero, so a rise and a fall describe it equally well")
    # An odds ratio may be another question's answer even where the page prints its coefficient.
    figures = (model.value(name), *stated) if name not in model.printed else stated if odds_scale else ()
    is_secret = any(map(ask.is_secret, figures))
    choice, definitions = options(is_secret), log_definitions(ask)
    choice = replace(choice, prompt=choice.prompt + definitions)
    if answer == "choice":
        return choice
    key = written_key(ask, name, choice, odds_scale)
    terms = f" in terms of the {odds_scale}," * bool(odds_scale)
    sentence = options(False).right[0]
    prompt = (
        f"Interpret {what}{ask.in_model}{terms} in a sentence or two, for a reader who has not seen the results. "
        f"Give {'the figure' if odds_scale else 'its value'}."
    )
    return Open(prompt + definitions, key, Solution((sentence, choice.why), answer=sentence))
