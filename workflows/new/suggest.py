"""Finds the sample size, displays and questions that suit a data set and a model, by drawing trial variants."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.estimator import Feature
from slopewise.core.estimation.estimators import estimator_for
from slopewise.core.formula.columnwise import evaluate
from slopewise.core.formula.design_matrix import Coefficient, Design
from slopewise.core.formula.terms import Factor, parse_formula
from slopewise.core.tables.data import Data
from slopewise.generator.assignment.loading import read_assignment
from slopewise.generator.registry.displays import all_displays
from slopewise.generator.registry.families import display_for, kind_for
from slopewise.generator.sampling.redraw_loop import DrawnVariant, ExercisePlan
from slopewise.generator.workspace import fit_models
from slopewise.workflows.new.further import SUBJECTS, Asked

_DRAWS = 8  # Enough to catch a question that often fails, while `new` stays quick.
_SUITS_ANY_MODEL = ({"kind": "essay"},)
_LOGS = ("log", "log2", "log10")


class SampleSize(NamedTuple):
    size: str
    reason: str


def exercise_id(data: str) -> str:
    """A valid id, from the name of a data set or its file."""
    name = re.sub(r"\W+", "-", Path(data).stem).strip("-")[:40]
    return name if name.lower() not in ("", "answers") else "exercise"


class Trial:
    def __init__(self, exercise: Mapping[str, Any]) -> None:
        """`exercise` has an exercise's fields but for `ask`. Its `data` is a bundled name or an absolute path."""
        self._exercise = {"id": "trial", "ask": _SUITS_ANY_MODEL, **exercise}

    @classmethod
    def in_suitable_family(cls, exercise: Mapping[str, Any]) -> "Trial":
        """A logistic regression if the outcome has two values and one can be fitted, and else least squares."""
        linear, logistic = cls(exercise), cls({**exercise, "family": "logistic"})
        outcome = parse_formula(exercise["model"]).outcome
        try:
            is_binary = bool(np.isin(evaluate(outcome.node, linear._complete_rows), (0, 1)).all())
        except SlopewiseError:
            # Least squares refuses an outcome that is a category.
            if logistic.attempt():
                return logistic
            raise
        return logistic if is_binary and logistic.attempt() else linear

    def draw(self, draws: int = _DRAWS, **fields: Any) -> tuple[ExercisePlan, DrawnVariant]:
        """The exercise with these fields too, and its last trial variant."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "trial.yaml")
            file.write_bytes(json.dumps({"exercises": [self._exercise | fields]}, ensure_ascii=False).encode())
            try:
                plan = ExercisePlan(read_assignment(file).exercises[0])
                return plan, [plan.draw(bytes([number]), "") for number in range(draws)][-1]
            except SlopewiseError as error:
                raise SlopewiseError(re.sub(r"^trial\.yaml, line \d+: ", "", str(error))) from None

    def attempt(self, draws: int = _DRAWS, **fields: Any) -> DrawnVariant | None:
        try:
            return self.draw(draws, **fields)[1]
        except SlopewiseError:
            return None

    @cached_property
    def plan(self) -> ExercisePlan:
        return self.draw()[0]

    @cached_property
    def _rows(self) -> Data:
        return self.plan.source.pool(self.plan.variations[0])

    @property
    def _complete_rows(self) -> Data:
        return self._rows.take(self._rows.complete(self.plan.variations[0].columns))

    @cached_property
    def _design(self) -> Design:
        return list(fit_models(self.plan.variations[0], self._rows).by_name.values())[-1].design

    @property
    def _is_logistic(self) -> bool:
        return self.plan.spec.method.family == "logistic"

    def _has(self, needs: Feature) -> bool:
        return not estimator_for(self.plan.spec.method).lacks(needs)

    def _allows(self, asked: Asked) -> bool:
        """Whether the estimator has what the question needs, which takes no draw to find."""
        return self._has(kind_for(asked["kind"], self.plan.spec.method.family).needs)

    def _is_logged(self, factor: Factor) -> bool:
        if factor.is_bare:
            variable = self.plan.spec.variables.get(factor.columns[0])
            return bool(variable and variable.logged)
        return factor.name.partition("(")[0] in _LOGS

    def sample(self) -> SampleSize:
        """A sample size small enough that students' rows differ, and large enough for the model."""
        source, usable = self.plan.source, len(self._complete_rows)
        samples = [SampleSize(str(source.size), "rows simulated for each student")] if source.simulation else []
        samples += [
            SampleSize(str(size), f"rows drawn for each student, of {usable}; `all` gives everyone every row")
            for size in (min(200, usable * 3 // 5), min(1000, usable * 4 // 5))
            if size >= max(8, 3 * len(self._design.coefficients))
        ]
        probe = next(asked for asked in ({"kind": "r2"}, {"kind": "standard-error"}) if self._allows(asked))
        suitable = (sample for sample in samples if self.attempt(sample=sample.size, ask=[probe]))
        return next(suitable, SampleSize("all", "too few rows to give each student a sample of their own"))

    def displays(self) -> list[str]:
        return ["data", "scatter"] if self.attempt(show=["scatter"]) else ["data"]

    def allowed_displays(self) -> list[str]:
        family = self.plan.spec.method.family
        return [name for name in all_displays() if self._has(display_for(name, family).needs)]

    def further_questions(self, subject: str) -> list[Asked]:
        """The questions on one of `SUBJECTS` that the estimator allows. Some may still not suit the model or data."""
        return list(filter(self._allows, SUBJECTS[subject].questions(self._design, self._rows)))

    def optional_questions(self) -> list[Asked]:
        """A few questions of a later course that suit such a model on any data, so that they need no trial."""
        slopes = [each for each in self._design.coefficients if each.parts]
        if not self._design.formula.intercept:
            return []
        if self._is_logistic:
            return [{"kind": kind} for kind in ("deviance", "likelihood-ratio", "marginal-effect", "classification")]
        kinds = ["f-statistic", "adjusted-r2"] * (len(slopes) > 1) + ["interval-limit", "leverage", "breusch-pagan"]
        return list(filter(self._allows, ({"kind": kind} for kind in kinds)))

    def usual_questions(self, **fields: Any) -> list[tuple[Asked, str]]:
        """The questions that most instructors ask of such a model, if they go together, each with its prompt."""
        asked = list(filter(self._allows, self._candidates()))
        if not (drawn := self.attempt(**fields, ask=asked)):
            asked = [question for question in asked if self.attempt(**fields, ask=[question])]
            drawn = self.draw(**fields, ask=asked)[1]
        return list(zip(asked, (question.prompt for question in drawn.variant.questions), strict=True))

    def _candidates(self) -> Iterator[Asked]:
        def first(parts: int, is_category: bool | None) -> Coefficient | None:
            suitable = (c for c in self._design.coefficients if len(c.parts) == parts)
            return next((c for c in suitable if is_category in (None, c.parts[0][1] is not None)), None)

        found = {"slope": first(1, False), "difference": first(1, True), "interaction": first(2, None)}
        terms = {role: term.name for role, term in found.items() if term}
        has_intercept = self._design.formula.intercept
        for role, term in terms.items():
            yield (
                {"kind": "slope", "term": term}
                if role == "slope"
                else {"kind": "coefficient", "term": term, "id": role}
            )
        for kind in ["intercept"] * has_intercept + ["standard-error", "predict", "residual", "r2"]:
            yield {"kind": kind}
        yield from self._for_the_method()
        yield from self._for_the_form()
        for role, term in terms.items():
            yield {"kind": f"interpret-{role}", "term": term}
        for kind in ["interpret-intercept", "interpret-r2"] * has_intercept:
            yield {"kind": kind}

    def _for_the_method(self) -> Iterator[Asked]:
        if self._is_logistic:
            yield from ({"kind": kind} for kind in ("odds-ratio", "z-statistic"))
        elif self.plan.spec.method.is_robust:
            yield from ({"kind": kind} for kind in ("t-statistic", "confidence-limit"))

    def _for_the_form(self) -> Iterator[Asked]:
        formula = self._design.formula
        logged = [term[0].name for term in formula.terms if len(term) == 1 and self._is_logged(term[0])]
        if self._is_logged(formula.outcome):
            yield {"kind": "percent-change", **({"term": logged[0], "percent": 10} if logged else {})}
            yield from ({"kind": "elasticity", "term": term} for term in logged[:1])
            yield {"kind": "predict-unlogged"}
        else:
            yield from ({"kind": "change-for-percent", "term": term} for term in logged[:1])
        if any(factor.power == "2" or factor.name.endswith("^2)") for factor in formula.factors):
            yield from ({"kind": kind} for kind in ("slope-at", "turning-point"))
