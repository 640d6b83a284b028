"""What each name such as `b1` means in one model. The rows do not enter into it, so a whole class shares the answer."""

from functools import lru_cache
from typing import Any, NamedTuple

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.estimator import Estimator, NamedQuantity
from slopewise.core.formula.design_matrix import Design
from slopewise.generator.quantities.notation import symbol_of


class Definition(NamedTuple):
    quantity: NamedQuantity[Any]
    position: int
    """That of the term, for a quantity such as `se1` that belongs to one."""
    symbol: str
    routes: tuple[str, ...]
    """The formulas by which a student could work the quantity out, best first."""


class Definitions:
    """Defines a name when it is first used, since a large model has thousands."""

    def __init__(self, estimator: Estimator[Any], design: Design, style: str) -> None:
        self._estimator, self.design, self._style = estimator, design, style
        self.is_simple = design.formula.intercept and len(design.names) == 2
        self._by_name: dict[str, Definition] = {}

    def __getitem__(self, name: str) -> Definition:
        if name not in self._by_name:
            self._by_name[name] = self._defined(name)
        return self._by_name[name]

    def _defined(self, name: str) -> Definition:
        found, has_intercept = self._estimator.quantity(name), self.design.formula.intercept
        if not found or found[1] >= len(self.design.names):
            raise SlopewiseError(f"The model has no quantity called '{name}'.")
        quantity, position = found
        if quantity.simple_only and not self.is_simple:
            raise SlopewiseError(
                f"This needs {quantity.meaning}, so the model must have an intercept and one predictor."
            )
        symbol = symbol_of(name, quantity.symbol, position, self._style, self.is_simple, has_intercept)
        usual = [route.format(i=position) for route in quantity.routes]
        special = self._estimator.special_routes(name, self.is_simple, has_intercept)
        return Definition(quantity, position, symbol, (*usual, *special))


definitions_for = lru_cache(maxsize=512)(Definitions)
