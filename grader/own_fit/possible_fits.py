"""The models that a student may have fitted to a variant's rows. They depend on nobody's answers."""

from collections.abc import Container, Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula.terms import parse_formula
from slopewise.core.keys import OwnModel
from slopewise.core.release.records import Variant
from slopewise.core.tables.data import Data
from slopewise.grader.own_fit.candidates import Candidate, candidates
from slopewise.grader.own_fit.refit import LazyFit, Refit

_MOST_ROWS_KEPT = 2_000
"""A model has dozens of candidates, and the fits of a larger file would take too much memory to keep."""


class PossibleFits:
    """A model is known by its position in the variant."""

    def __init__(self, variant: Variant, file: Data) -> None:
        self._variant, self._file, self._rows = variant, file, variant.rows_to_fit(file)
        self._right_models: dict[int, LazyFit] = {}
        self._tried: dict[tuple[int, OwnModel], Refit | None] = {}

    def _right(self, position: int) -> LazyFit:
        if position not in self._right_models:
            models = self._variant.models
            shared = [name for each in models for name in (*parse_formula(each.formula).columns, *each.method.columns)]
            formula, method = parse_formula(models[position].formula), models[position].method
            self._right_models[position] = LazyFit(formula, method, self._rows, shared)
        return self._right_models[position]

    def refit(self, position: int, model: OwnModel) -> Refit | None:
        """None for a model that cannot be fitted, or that would leave the student nothing to do."""
        right = self._right(position)
        with suppress(SlopewiseError):
            rows = self._file if model.ignores_subset else self._rows
            own = LazyFit(parse_formula(model.formula), model.method or right.method, rows, model.complete_in)
            if own.formula.terms and not any(
                own.is_same_model(other) for other in map(self._right, self._variant.printed_models)
            ):
                return Refit(right, own)
        return None

    def candidates(self, position: int, causes: Container[str]) -> Iterator[tuple[Candidate, Refit]]:
        tried = self._tried
        for candidate in candidates(self._right(position), has_subset=bool(self._variant.subset)):
            if candidate.cause not in causes:
                continue
            place = position, candidate.model
            refit = tried[place] if place in tried else self.refit(*place)
            if len(self._file) <= _MOST_ROWS_KEPT:
                tried[place] = refit
            if refit:
                yield candidate, refit


_kept = lru_cache(maxsize=8)(PossibleFits)


def possible_fits(variant: Variant, file: Data) -> PossibleFits:
    """`verify` marks one variant hundreds of times, and a class may share its rows, so the latest fits are kept."""
    anyones = replace(variant, code="", questions=(), redraws=0)
    return (_kept if len(file) <= _MOST_ROWS_KEPT else PossibleFits)(anyones, file)
