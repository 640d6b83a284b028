"""One fitted model as a student meets it: which quantities they have, and how they come by the others."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, SupportsFloat

from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.estimator import Feature
from slopewise.core.estimation.estimators import estimator_for
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.logistic import LogisticFit, event_level
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.estimation.recipes import result_of
from slopewise.core.estimation.specification import Recipe
from slopewise.core.formula.arithmetic import UNDEFINED, calculate, inputs_of
from slopewise.core.formula.design_matrix import Coefficient
from slopewise.core.keys import Quantity
from slopewise.core.release.records import Code
from slopewise.core.rounding import shown
from slopewise.generator.quantities import r_and_python
from slopewise.generator.quantities.by_hand import TABLE_TOTALS, Sums
from slopewise.generator.quantities.definitions import Definitions, definitions_for
from slopewise.generator.quantities.stata.code import Stata
from slopewise.generator.quantities.stata.data import StataData
from slopewise.generator.quantities.stata.fit import StataFit, stata_fit

BY_HAND_ROWS = 20
"""A table with no more rows than this is printed on the page, and a student may work it by hand."""
_IN_ANY_OUTPUT = ("r", "r2", "deviance", "null_deviance", "log_likelihood", "null_log_likelihood")


class _EarlierAnswer(NamedTuple):
    """A quantity that an earlier question has asked for."""

    question: str = ""
    decimals: int | None = None
    formula: str = ""
    """The quantity's route when it was asked for. Fixing the route keeps two answers from resting on each other."""
    reach: Callable[[int | None], tuple[float, ...]] = lambda carry: ()
    """Takes the digits that a student carries, and gives the results of the question's other formulas."""


_NOT_ASKED = _EarlierAnswer()


class _LocalQuantity(NamedTuple):
    """A quantity that a question has added to the estimator's own: a stated value, a step, or a result."""

    quantity: Quantity
    code: Code | None
    from_data: bool


class StudentModel:
    """A formula's names, such as `b2`, are this model's quantities; `m1.b2` belongs to the exercise's first model."""

    def __init__(
        self,
        name: str,
        handle: str,
        fit: Fit,
        style: str,
        has_data: bool,
        all_models: Mapping[str, "StudentModel"],
        stata_data: StataData,
    ) -> None:
        self.name = name
        self.handle = handle
        """The variable that holds the fit in the worked solutions' code."""
        self.fit, self.design, self.formula = fit, fit.design, fit.design.formula
        self.estimator = estimator_for(fit.method)
        self.style = style
        self.has_data = has_data
        """Whether the student has the rows."""
        self._definitions = definitions_for(self.estimator, self.design, style)
        self.is_simple = self._definitions.is_simple
        """Whether this is a simple regression: an intercept and one predictor."""
        is_small = has_data and self.is_simple and fit.n <= BY_HAND_ROWS
        self.by_hand = is_small and Feature.ORDINARY_LEAST_SQUARES in self.estimator.features
        """Whether a student may fit the model with the textbook's table of sums."""
        self.printed: dict[str, str] = {}
        """The digits that the displays print, by quantity. A display adds its own by calling `prints`."""
        self.functions_of_fit: dict[str, Callable[[Any], float]] = {}
        """How each result of `from_fit` would follow from another fit of the same model."""
        self._all_models, self._stata_data = all_models, stata_data
        self._stata_results: dict[tuple[str, ...], int] = {}
        self._printed_values: dict[str, tuple[float, ...]] = {}
        self._asked: dict[str, _EarlierAnswer] = {}
        self._locals: dict[str, _LocalQuantity] = {}
        self._names: dict[object, str] = {}
        self._quantities: dict[str, Quantity] = {}
        self._values: dict[str, float] = {}

    @property
    def ols(self) -> OlsFit:
        """The fit with what only least squares has, such as R² and the sums of squares."""
        if not isinstance(self.fit, OlsFit):
            raise SlopewiseError(f"This needs a least-squares fit, and the model is a {self.estimator.name}.")
        return self.fit

    def needs_intercept(self) -> None:
        """Stops with a message if fixed effects have taken the intercept's place."""
        if absorbed := self.fit.method.absorb:
            raise SlopewiseError(
                "Each program reports another intercept beside absorbed fixed effects, so no question may use it. "
                f"To ask about it, put factor({absorbed[0]}) in the model in place of `absorb`."
            )

    @property
    def is_fitted_by_student(self) -> bool:
        """Whether the student has the rows, and no display prints a coefficient."""
        return self.has_data and not any(f"b{index}" in self.printed for index in range(len(self.design.names)))

    @property
    def logit(self) -> LogisticFit:
        """The fit with what only a logistic regression has, such as its deviance."""
        if not isinstance(self.fit, LogisticFit):
            raise SlopewiseError(f"This needs a logistic regression, and the model is a {self.estimator.name}.")
        return self.fit

    def prints(self, printed: Mapping[str, str]) -> None:
        """Records that a display prints these quantities with exactly these digits."""
        for name, text in printed.items():
            self.printed.setdefault(name, text)
            self._printed_values[name] = (*self._printed_values.get(name, ()), float(text))
        self._quantities.clear()

    def printed_text(self, name: str) -> str | None:
        owner, name = self._owner(name)
        return owner.printed.get(name)

    def was_asked(
        self, name: str, question: str, decimals: int, reach: Callable[[int | None], tuple[float, ...]]
    ) -> None:
        """Records that a question asks for a quantity, so that later questions may build on the answer."""
        owner, name = self._owner(name)
        owner._asked.setdefault(name, _EarlierAnswer(question, decimals, owner.quantity(name).formula, reach))
        for model in self._all_models.values():
            model._quantities.clear()

    def forget_questions(self) -> None:
        self._asked.clear()

    def b(self, term: str) -> str:
        """The name of a term's coefficient."""
        return f"b{self.design.index(term)}"

    def position(self, coefficient: Coefficient) -> int | None:
        return self.design.position(coefficient)

    def given(self, value: float, symbol: str = "", recipe: Recipe | None = None) -> str:
        """The name of an exact value that the question states. Without a symbol, solutions show the number."""
        return self._local("g", Quantity(value, symbol, exact=True, recipe=recipe), None, False)

    def step(self, formula: str, symbol: str) -> str:
        """The name of an intermediate result. Questions that use one formula get one name, which links them."""
        if formula not in self._names:
            quantity = Quantity(self.evaluate(formula), symbol, formula=formula)
            self._names[formula] = self._local("s", quantity, None, False)
        return self._names[formula]

    def result(self, formula: str, symbol: str) -> str:
        """The name of a formula's result. A formula such as `b1` keeps its name, since a display may print it."""
        return formula if inputs_of(formula) == (formula,) else self.step(formula, symbol)

    def evaluate(self, formula: str) -> float:
        return calculate(formula, {name: self.value(name) for name in inputs_of(formula)})

    def computed(
        self,
        value: SupportsFloat,
        symbol: str,
        how: Code | None = None,
        exact: bool = False,
        recipe: Recipe | None = None,
    ) -> str:
        """The name of a result that was computed from the rows. If a key depends on it, give its code as `how`."""
        return self._local("c", Quantity(float(value), symbol, exact, computed=True, recipe=recipe), how, True)

    def by_recipe(self, recipe: Recipe, symbol: str, how: Code, exact: bool = False) -> str:
        """As `computed`, for a result that the grader can find again for a student's wrong model."""
        return self.computed(result_of(recipe, self.fit), symbol, how, exact, recipe)

    def summary(self, value: float, symbol: str, how: Code) -> str:
        """The name of a column's mean, or its like: a result from the rows that is the same under any model."""
        return self._local("c", Quantity(value, symbol), how, True)

    def from_fit(
        self, value: Callable[[Any], float], symbol: str, how: Code | None = None, recipe: Recipe | None = None
    ) -> str:
        """As `computed`, for a result that rests on the fit's covariance matrix, on which programs may differ."""
        name = self.computed(value(self.fit), symbol, how, recipe=recipe)
        self.functions_of_fit[name] = value
        return name

    def value(self, name: str) -> float:
        if name not in self._values:
            owner, own_name = self._owner(name)
            if owner is not self:
                return owner.value(own_name)
            defined = self._definitions[own_name]
            try:
                self._values[name] = float(defined.quantity.value(self.fit, defined.position))
            except UNDEFINED:
                self._values[name] = math.nan
        return self._values[name]

    def symbol(self, name: str) -> str:
        owner, name = self._owner(name)
        if name in owner._locals:
            return owner._locals[name].quantity.symbol
        symbol = owner._definitions[name].symbol
        return symbol if owner is self else f"{symbol} (model {owner.name})"

    def quantity(self, name: str) -> Quantity:
        if name not in self._quantities:
            self._quantities[name] = self._resolve(name)
        return self._quantities[name]

    def has(self, name: str, working_on: tuple[str, ...] = ()) -> bool:
        """Whether the student has this quantity, or can work it out, without software.

        `working_on` names the quantities that are waiting for this one, so that no route goes in a circle.
        """
        owner, name = self._owner(name)
        if name in owner.printed or name in owner._asked:
            return True
        if name in owner._locals:
            local = owner._locals[name]
            return not local.from_data and all(
                owner.has(part, working_on) for part in owner._inputs(local.quantity.formula)
            )
        if owner._definitions[name].quantity.exact:
            return True
        if (owner.has_data and name in ("mean_x", "mean_y")) or (owner.by_hand and name in TABLE_TOTALS):
            return True
        return bool(owner._route(name, working_on))

    def can_get(self, name: str) -> bool:
        """Whether the student has this quantity, or would find it in the usual output of their own software."""
        is_in_output = name.rstrip("0123456789") in ("b", "se", "t", "z") or name in _IN_ANY_OUTPUT
        is_from_rows = name in self._locals and self._locals[name].from_data
        return self.has(name) or (self.has_data and (is_in_output or is_from_rows))

    def is_asked(self, name: str) -> bool:
        """Whether an earlier question has asked for this quantity."""
        return name in self._asked

    def code(self, name: str) -> Code:
        """Code for the quantity, to run after the sheet's lines that load the data and fit."""
        owner, own_name = self._owner(name)
        local = owner._locals.get(own_name)
        if local and local.quantity.formula:
            return r_and_python.bracketed(owner.formula_code(local.quantity.formula))
        if local and local.code and self.has_data:
            return local.code
        if local or not self.has_data:
            number = shown(self.value(name), 15 if local and local.quantity.exact else 12)
            number = f"({number})" if number.startswith("-") else number
            return Code(number, number, number)
        return _quantity_code(own_name, owner._definitions, owner.handle, owner.x_code, owner.stata)

    def formula_code(self, formula: str) -> Code:
        """Code for a formula. A lone name that software cannot give is replaced by its route."""
        if (
            inputs_of(formula) == (formula,)
            and (route := self.quantity(formula).formula)
            and (formula in self._locals or not self.has_data)
        ):
            formula = route
        return r_and_python.calculation_code(formula, tuple(map(self.code, inputs_of(formula))))

    @property
    def event(self) -> str | None:
        """The level of a two-level outcome whose probability a logistic regression gives."""
        return event_level(self.formula.outcome, self.fit.data) if self.fit.method.family == "logistic" else None

    @cached_property
    def stata(self) -> StataFit:
        is_only_fit = len(self._all_models) == 1
        return stata_fit(self._stata_data, self.design, self.fit.method, self.event, self.handle, is_only_fit)

    def in_stata(self, name: str, *lines: str) -> Stata:
        """The Stata part of a `Code`, from commands to run after this model and then an expression for the value."""
        number = self._stata_results.setdefault(lines, len(self._stata_results) + 1)
        return self.stata.result(f"{name}_{number}", lines)

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.ols)

    @cached_property
    def x_code(self) -> Code:
        if not self.is_simple:
            return Code()
        factor, level = self.design.coefficients[1].parts[0]
        return (
            r_and_python.values_of(factor.node)
            if level is None
            else r_and_python.in_group(factor, level, self.fit.data)
        )

    def _owner(self, name: str) -> tuple["StudentModel", str]:
        """The model that a name such as `m1.b2` belongs to, and the name without its prefix."""
        if "." not in name:
            return self, name
        prefix, _, own_name = name.rpartition(".")
        if prefix not in self._all_models:
            raise SlopewiseError(f"'{name}' names no model; write {' or '.join(self._all_models)} before the dot.")
        return self._all_models[prefix], own_name

    def _local(self, prefix: str, quantity: Quantity, how: Code | None, from_data: bool) -> str:
        identity = (prefix, quantity.value, quantity.symbol, quantity.formula)
        if identity not in self._names:
            name = self._names[identity] = f"{prefix}_{len(self._locals)}"
            self._locals[name] = _LocalQuantity(quantity, how, from_data)
            self._values[name] = quantity.value
        return self._names[identity]

    @staticmethod
    def _inputs(formula: str) -> tuple[str, ...]:
        return inputs_of(formula) if formula else ()

    def _route(self, name: str, working_on: tuple[str, ...]) -> str:
        """The first formula for a quantity whose inputs the student has; empty if the student reads the value."""
        if name in self.printed or name in working_on or (self.by_hand and name in TABLE_TOTALS):
            return ""
        if name in self._asked:
            return self._asked[name].formula
        for formula in self._definitions[name].routes:
            if all(self.has(part, (*working_on, name)) for part in inputs_of(formula)):
                return formula
        return ""

    def _resolve(self, name: str) -> Quantity:
        if "." in name:
            owner, own_name = self._owner(name)
            quantity = owner.quantity(own_name)
            return quantity if owner is self else replace(quantity, formula="", symbol=self.symbol(name))
        question, decimals, _, reach = self._asked.get(name, _NOT_ASKED)
        by_hand = (*reach(None), *self._table_totals(name, None)) if question or self.by_hand else ()
        printed = self._printed_values.get(name, ())
        if name in self._locals:
            quantity = self._locals[name].quantity
            return replace(quantity, printed=printed, by_hand=by_hand, asked_in=question, asked_decimals=decimals)
        defined = self._definitions[name]
        formula = self._route(name, ())
        return Quantity(
            self.value(name), defined.symbol, defined.quantity.exact, formula, printed, by_hand, question, decimals
        )

    def other_results(self, name: str, carry: int | None, is_asked: bool) -> tuple[float, ...]:
        """A quantity's other honest values: by an earlier question's other formulas, or from a table by hand."""
        owner, name = self._owner(name)
        return (*(owner._asked[name].reach(carry) if is_asked else ()), *owner._table_totals(name, carry))

    def _table_totals(self, name: str, carry: int | None) -> tuple[float, ...]:
        """The least and greatest value of a total that the student adds up by hand; empty for any other quantity."""
        if not self.by_hand or name not in TABLE_TOTALS or name in self.printed:
            return ()
        if name != "residual_ss":
            return self.sums.table_total(name, carry)
        return self.sums.residual_total(self._line(), carry)

    def _line(self) -> list[float]:
        """The intercept and slope, as printed if a display prints them."""
        return [float(self.printed.get(b, self.value(b))) for b in ("b0", "b1")]

    def shortcuts(self, name: str, carry: int | None) -> dict[str, float]:
        """What textbooks' other formulas give for a quantity, by description."""
        is_worked = name in ("b0", "b1", "model_ss") and self.by_hand
        if not self.has_data or name in self.printed or not (name in TABLE_TOTALS or is_worked):
            return {}
        return self.sums.shortcuts(name, self._line() if self.by_hand else (), carry)


@lru_cache(maxsize=4096)
def _quantity_code(name: str, definitions: Definitions, fit: str, x: Code, stata: StataFit) -> Code:
    design, definition, index = definitions.design, definitions[name].quantity, definitions[name].position
    python = (not design.formula.intercept and definition.python_without_intercept) or definition.python
    term, y = r_and_python.coefficient_names(design, index), r_and_python.values_of(design.formula.outcome.node)
    return Code(
        definition.r.format(fit=fit, term=term.r, x=x.r, y=y.r),
        python.format(fit=fit, term=term.python, x=x.python, y=y.python),
        *stata.quantity(name, index),
    )
