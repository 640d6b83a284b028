"""Draws an exercise's variants, again and again until each is fair."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError, UndefinedTermError
from slopewise.core.formula.parser import unparse
from slopewise.core.keys import NumberKey
from slopewise.core.question_ids import full_id
from slopewise.core.release.records import Exercise, Sheet, Variant
from slopewise.core.tables.data import Data
from slopewise.generator.assignment.loading import ExerciseEntry
from slopewise.generator.assignment.vary import Variation, variations_of
from slopewise.generator.assignment.yaml_with_lines import blame
from slopewise.generator.named import is_met
from slopewise.generator.pages.preamble import Preambles
from slopewise.generator.questions.calculation import MOST_CARRIED, Calculation, UndefinedAnswerError
from slopewise.generator.registry.kinds import RedrawError
from slopewise.generator.sampling.build_variant import KeyMaker, build, title_of
from slopewise.generator.sampling.class_digits import BUILT_IN, DigitPolicy
from slopewise.generator.sampling.lockstep import Steps, run_in_lockstep
from slopewise.generator.sampling.pilot import Pilot, run_pilot
from slopewise.generator.sampling.source import RowSource
from slopewise.generator.wording.variable_names import Words
from slopewise.generator.workspace import Workspace, fit_models

MAX_REDRAWS = 300  # If one draw in twenty is fair, this many all fail about once in five million students.
_HOPELESS = 0.6
"""An overlap in more than this share of the pilot's draws is not worth drawing again for."""
_PATIENCE = 40
"""For this many redraws, even an overlap that is usual for the exercise is drawn again, unless it is hopeless."""


class DrawRequest(NamedTuple):
    seed: bytes
    code: str
    issue: int = 0
    reserved: frozenset[str] = frozenset()
    """The digests of samples that must not be drawn, because exam versions use them."""


class DrawnVariant(NamedTuple):
    variant: Variant
    sheet: Sheet
    data: Data


class ExercisePlan:
    """An exercise ready to draw from. Making one reads its data and finds the faults that no redraw can mend."""

    def __init__(self, entry: ExerciseEntry) -> None:
        self.entry, self.spec, self.id = entry, entry.spec, entry.spec.id
        self.variations = variations_of(entry)
        self.source = RowSource(entry, self.variations)
        self.words = Words(self.spec, self.source.labels)
        self._preambles = Preambles()
        self._names: dict[Variation, list[tuple[str, ...]]] = {}
        for variation in self.variations if not self.source.simulation else ():
            with blame(entry.raw, "model" if self.spec.model else "models"):
                self._names[variation] = [
                    fit.design.names for fit in fit_models(variation, self.source.pool(variation)).by_name.values()
                ]

    def variation_of(self, variant: Variant) -> Variation:
        return next(variation for variation in self.variations if variation.models == variant.models)

    def record(self, number: int) -> Exercise:
        points = {full_id(self.id, question.id): question.spec.points for question in self.entry.questions}
        return Exercise(self.id, number, title_of(self.entry), points, self.entry.definition)

    @cached_property
    def distinct_samples(self) -> float:
        """How many different sets of rows and models there are to draw."""
        if self.source.simulation:
            return math.inf
        sizes = [self.source.choices(variation) for variation in self.variations]
        return sum(1 if self.source.is_fixed else math.inf if min(k, n - k) > 60 else math.comb(n, k) for n, k in sizes)

    def draw(self, seed: bytes, code: str, issue: int = 0) -> DrawnVariant:
        """A fair variant. It depends on nothing but the exercise and the seed."""
        return self.draw_all([DrawRequest(seed, code, issue)])[0]

    def draw_all(self, requests: Sequence[DrawRequest]) -> list[DrawnVariant]:
        """The variants that `draw` would give one by one, drawn faster as a batch."""
        drawn: dict[int, DrawnVariant] = {}
        reasons: Counter[tuple[str, type[Exception]]] = Counter()
        for redraws in range(MAX_REDRAWS):
            waiting = [position for position in range(len(requests)) if position not in drawn]
            results = run_in_lockstep([self._try(requests[at], redraws) for at in waiting])
            for position, result in zip(waiting, results, strict=True):
                if isinstance(result, DrawnVariant):
                    drawn[position] = result
                else:
                    reasons[str(result).rstrip("."), type(result)] += 1
            if len(drawn) == len(requests):
                return [drawn[position] for position in range(len(requests))]
        reason, failure = reasons.most_common(1)[0][0]
        advice = (
            "Change the question or the data"
            if self.source.is_fixed or failure in (UndefinedTermError, UndefinedAnswerError)
            else "Try a larger `sample`, or a looser `require`"
        )
        with blame(self.entry.raw):
            raise SlopewiseError(
                f"No fair variant of '{self.id}' in {MAX_REDRAWS} draws. Most often: {reason}. {advice}."
            )

    def _try(self, request: DrawRequest, redraws: int) -> Steps[DrawnVariant]:
        variation = self.variations[int.from_bytes(request.seed[:8], "big") % len(self.variations)]
        workspace = yield from self._workspace(variation, _attempt(request.seed, redraws), self._pilot.more_digits)
        if request.reserved and workspace.data.stored[0] in request.reserved:
            raise RedrawError("the rows are those of an exam version")
        variant = Variant(
            self.id,
            request.code,
            "",
            variation.models,
            (),
            "",
            request.issue,
            redraws,
            more_digits=workspace.more_digits,
        )
        with closing(workspace):
            make_key = partial(self._make_key, redraws)
            return (yield from self.built(workspace, request.seed, make_key, variant, self._preambles))

    def built(
        self, workspace: Workspace, seed: bytes, make_key: KeyMaker, variant: Variant, preambles: Preambles
    ) -> Steps[DrawnVariant]:
        drawn = {question.id: question.drawn for question in variant.questions}
        attempt = _attempt(seed, variant.redraws)
        questions, sheet = yield from build(self.entry, workspace, attempt, make_key, drawn, preambles)
        subset = unparse(workspace.variation.subset) if workspace.variation.subset else ""
        variant = replace(variant, data=workspace.data.stored[0], questions=questions, subset=subset)
        if any(question.own_fit is not None for question in questions):
            models = enumerate(workspace.every_model.values())
            variant = replace(variant, printed_models=tuple(at for at, each in models if not each.is_fitted_by_student))
        return DrawnVariant(variant, sheet, workspace.data)

    def _workspace(self, variation: Variation, seed: bytes, more_digits: int) -> Steps[Workspace]:
        data = self.source.draw(variation, np.random.Generator(np.random.PCG64(_Seed(seed))))  # type: ignore[arg-type]
        yield
        workspace = Workspace(self.spec, self.words, variation, data, more_digits, self.source.is_fixed)
        yield
        if (
            variation in self._names
            and [model.design.names for model in workspace.every_model.values()] != self._names[variation]
        ):
            raise RedrawError("a category is missing from the sample")
        for position, condition in enumerate(variation.require):
            with blame(self.entry.raw, "require", position):
                if not is_met(workspace, condition):
                    raise RedrawError(f"{unparse(condition).replace('`', '')} does not hold")
        return workspace

    def key_without_redraw(self, calculation: Calculation) -> NumberKey:
        """The key for rows already issued. If the class's digits are too few for these rows, more are carried."""
        digits = self._policy(calculation).digits
        stricter = (digits._replace(carry=carry) for carry in range((digits.carry or 3) + 1, MOST_CARRIED + 1))
        return calculation.key(next(filter(calculation.is_narrow, (digits, *stricter)), digits))

    def _make_key(self, redraws: int, calculation: Calculation) -> NumberKey:
        policy = self._policy(calculation)
        usual = _HOPELESS if redraws < _PATIENCE else BUILT_IN
        # An instructor's own tolerance may be out of any route's reach, which `verify` reports.
        if not calculation.is_narrow(policy.digits) and not (calculation.tolerance and policy.too_wide > usual):
            raise RedrawError("honest rounding moves the answer too far from its key, which is close to zero")
        key = calculation.key(policy.digits)
        for cause in key.overlaps:
            if policy.overlaps.get(cause, 0.0) <= usual:
                raise RedrawError(f"the mistake '{cause}' falls inside the accepted range")
        return key

    def _policy(self, calculation: Calculation) -> DigitPolicy:
        return self._pilot.policy(calculation.ask.workspace.variation, calculation.ask.id)

    @cached_property
    def _pilot(self) -> Pilot:
        def trial(variation: Variation, attempt: int, more_digits: int, make_key: KeyMaker) -> Steps[object]:
            seed = _attempt(b"pilot", attempt)
            workspace = yield from self._workspace(variation, seed, more_digits)
            return (yield from build(self.entry, workspace, seed, make_key, {}, self._preambles))

        return run_pilot(self.variations, trial)


class _Seed(np.random.bit_generator.ISeedSequence):
    """Our seeds are hashes already, so numpy's own slow mixing would add nothing."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        word = np.dtype(dtype).newbyteorder("<")
        return np.frombuffer(hashlib.shake_128(self._seed).digest(n_words * word.itemsize), word).astype(dtype)


def _attempt(seed: bytes, redraws: int) -> bytes:
    return hashlib.blake2b(seed + redraws.to_bytes(4, "big"), digest_size=16).digest()
