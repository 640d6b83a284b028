"""One draw of an exercise: its rows and fitted models, which displays and questions are made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slopewise.core.blocks import Block
from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.estimation.estimators import fit_model
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.specification import CLASSICAL_OLS
from slopewise.core.formula import columnwise
from slopewise.core.formula.design_matrix import rows_kept
from slopewise.core.formula.terms import parse_formula
from slopewise.core.keys import NumberKey
from slopewise.core.tables.data import Column, Data, Value
from slopewise.generator.assignment.fields import ExerciseSpec
from slopewise.generator.assignment.vary import Variation
from slopewise.generator.quantities.stata.data import stata_data
from slopewise.generator.quantities.student_model import StudentModel
from slopewise.generator.wording.variable_names import Words


@dataclass(frozen=True, eq=False)
class FittedModels:
    by_name: Mapping[str, Fit]
    rows: NDArray[Any]
    """The position, in the student's data, of each row that the models use."""


def _stand_in(data: Data) -> FittedModels:
    """Quantities belong to a model, so an exercise without one gets the mean of its row numbers. No page shows it."""
    numbers = Column(np.arange(max(len(data), 3), dtype=float))
    rows = Data({**(data.columns if len(data) >= 3 else {}), "(row)": numbers})
    return FittedModels({"1": fit_model(parse_formula("`(row)` ~ 1"), rows, CLASSICAL_OLS)}, np.arange(len(data)))


def fit_models(variation: Variation, data: Data) -> FittedModels:
    """Fits every model on the rows that all the models can use, so that the fits can be compared."""
    if not variation.formulas:
        return _stand_in(data)
    usable = data.complete(variation.model_columns)
    wanted = len(usable)
    if variation.subset:
        in_subset = columnwise.holds(variation.subset, data)
        usable, wanted = usable & in_subset, int(np.count_nonzero(in_subset))
    used = rows_kept(data, usable)
    fits = {name: fit_model(formula, used, variation.methods[name]) for name, formula in variation.formulas.items()}
    for fit in fits.values():
        fit.dropped = wanted - fit.n
    return FittedModels(fits, usable.nonzero()[0])


# Everyone with `sample: all` has the same rows, which need fitting only once. Samples would push those fits out.
_fit_shared_rows = lru_cache(maxsize=16)(fit_models)


@dataclass
class AskedSoFar:
    """What the questions built so far have used, so that a later question can build on it and not repeat it."""

    page_blocks: list[Block] = field(default_factory=list)
    """What questions have added to the page, after its displays."""
    secret_keys: list[NumberKey] = field(default_factory=list)
    """The numeric answers that no display prints, and that later questions therefore may not state."""
    rows: set[int] = field(default_factory=set)
    """The rows that questions have picked, as positions in the fit."""
    row_predicted: int | None = None
    """The row of a `predict` question, until a `residual` question asks about that row."""
    row_of_residual: int | None = None
    """The row of a `residual` question, until an `over-or-under` question asks about that row."""
    case_measured: int | None = None
    """The row whose leverage or influence was last asked for, which the next such question takes up again."""
    measures_of_case: set[tuple[str, str]] = field(default_factory=set)
    """The kinds of question, each with its model's name, that have asked about that row."""
    predicted_at: dict[str, dict[str, Value]] = field(default_factory=dict)
    """The predictors' values in each `predict` question, by the question's id."""
    cells: dict[str, list[list[str]]] = field(default_factory=dict)
    """The levels of each group whose mean was asked for, by the model's name."""
    equation_parts: set[str] = field(default_factory=set)
    """The parts of the equation that students have had to pick out: the outcome, the slope and so on."""
    group_lines: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By column: the kind of question that last asked about one group's line, and that group."""
    centres: dict[str, tuple[str, float]] = field(default_factory=dict)
    """By column: the kind of question that last centred the column, and the centre."""


class Workspace:
    def __init__(
        self,
        spec: ExerciseSpec,
        words: Words,
        variation: Variation,
        data: Data,
        more_digits: int = 0,
        rows_are_fixed: bool = False,
    ) -> None:
        self.spec, self.words, self.variation = spec, words, variation
        self.more_digits = more_digits
        """How many more digits than usual a display prints, so that work from printed values lands near the key."""
        self.rows_are_fixed = rows_are_fixed
        """Whether everyone has these rows, so that drawing again cannot change the fit."""
        self.data = data
        """The rows that the student receives, including any that the models leave out."""
        fits = (_fit_shared_rows if rows_are_fixed else fit_models)(variation, data)
        self.fits, self.rows = fits, fits.rows
        self.has_data = spec.gives_data
        self.categories = self._categories()
        """The text columns whose levels the loading code puts in order."""
        self.stata = stata_data(f"{spec.id}.csv", data, self.categories)
        self.every_model: dict[str, StudentModel] = {}
        """By the prefix that a calculation uses for each model: m1, m2 and so on."""
        for number, (name, fit) in enumerate(fits.by_name.items(), 1):
            handle = f"fit{number}" if len(fits.by_name) > 1 else "fit"
            self.every_model[f"m{number}"] = StudentModel(
                name, handle, fit, spec.style, self.has_data, self.every_model, self.stata
            )
        hidden = spec.hidden_models
        self.models = {prefix: model for prefix, model in self.every_model.items() if model.name not in hidden}
        """Those that the student is told of."""
        self.model = [*self.models.values()][-1]
        """The last model, which displays show and questions ask about by default."""
        self.asked = AskedSoFar()

    def _categories(self) -> tuple[str, ...]:
        variation, spec = self.variation, self.spec
        # Clusters and fixed effects have no reference level to set.
        only_in_methods = set(variation.model_columns) - set(variation.formula_columns)
        wanted = set(variation.columns) - only_in_methods
        # Setting up only the model's categories would tell the student which ones it has.
        if any(question.kind.hides_model for question in variation.questions):
            wanted |= set(spec.variables) - only_in_methods - {spec.case_labels}
        return tuple(
            [name for name, column in self.data.columns.items() if column.levels is not None and name in wanted]
        )

    def close(self) -> None:
        """Parts the models from each other and from the questions, so that they are freed without the collector."""
        self.models.clear()
        while self.every_model:
            self.every_model.popitem()[1].forget_questions()

    def model_named(self, name: str | None) -> StudentModel:
        """The model with this name or number; for None, the default model."""
        if name is None:
            return self.model
        models = {str(number): model for number, model in enumerate(self.every_model.values(), 1)}
        models |= {model.name: model for model in self.every_model.values()}
        if name not in models:
            raise SlopewiseError(f"The exercise has no model '{name}'. {suggest(name, models)}")
        return models[name]

    def prefix(self, model: StudentModel) -> str:
        """What a formula puts before a name, as in `m1.b2`, to reach this model's quantity from another model."""
        return next(key for key, candidate in self.every_model.items() if candidate is model) + "."

    @property
    def loading_drops_rows(self) -> bool:
        """Several models must share their rows, but software drops incomplete rows model by model."""
        return len(self.every_model) > 1 and bool(self.model.fit.dropped)

    @cached_property
    def case_names(self) -> list[str]:
        """The label of each row that the models use; empty if the data has none."""
        return self.model.fit.data[self.spec.case_labels].texts() if self.spec.case_labels else []
