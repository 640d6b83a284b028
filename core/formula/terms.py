"""A model in R's notation, expanded into its terms."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula import columnwise
from slopewise.core.formula.parser import Node, names_in, parse, unparse, walk
from slopewise.core.formula.shorthands import columns_of_poly, without_scale

MAX_TERMS = 100
"""Each `*` doubles the terms, so a short formula could otherwise expand to millions."""
_AS_CATEGORY = ("factor", "as.factor", "C")


@dataclass(frozen=True)
class Factor:
    """One variable of a model: a column, perhaps transformed or declared a category."""

    name: str
    """As written in the model, with R's spacing; a bare column has no backticks."""
    node: Node = field(compare=False)
    """The expression to evaluate: for `factor(year)`, just `year`."""
    as_category: bool = False
    shorthand: Node | None = field(default=None, compare=False)
    """What the model says, if that has a `scale()` or `poly()` which `node` writes out."""
    power: str = ""
    """The number that R adds to the name of each column of a `poly()`."""

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for name in names_in(self.node) if name not in ("TRUE", "FALSE"))

    @property
    def written(self) -> str:
        """As a formula has it, with backticks where a column's name needs them."""
        return self.name if self.as_category else unparse(self.shorthand or self.node)

    @property
    def is_orthogonal(self) -> bool:
        return self.node.op == "orthogonal"

    @cached_property
    def is_bare(self) -> bool:
        """Whether the variable is a column that no arithmetic has transformed."""
        return self.node.op == "name"


Term = tuple[Factor, ...]
"""One variable for a main effect, and several for an interaction."""


@dataclass(frozen=True)
class Formula:
    text: str
    outcome: Factor
    terms: tuple[Term, ...]
    """In R's order: main effects first, and the factors of a term in order of first appearance."""
    intercept: bool

    def __hash__(self) -> int:
        """The text settles the rest, and a string's hash is kept."""
        return hash(self.text)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return tuple(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The columns on the right-hand side."""
        return tuple(dict.fromkeys(name for factor in self.factors for name in factor.columns))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.outcome.columns, *self.predictors)))


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    return formula_from(parse(text))


def formula_from(node: Node) -> Formula:
    if node.op != "~":
        raise SlopewiseError(f"The model '{unparse(node)}' needs an outcome, '~' and predictors, as in y ~ x.")
    if any(part.op == "~" for side in node.args for part in walk(side)):
        raise SlopewiseError("A model has one '~'. Slopewise does not support instrumental variables.")
    outcome = _factor(node.args[0])
    expansion = _Expansion()
    terms = expansion.terms(node.args[1])
    if outcome.as_category:
        raise SlopewiseError(f"The outcome '{outcome.name}' must be a number, not a category.")
    if any(outcome in term for term in terms):
        raise SlopewiseError(f"'{outcome.name}' is the outcome, so it cannot be a predictor too.")
    if not terms and not expansion.intercept:
        raise SlopewiseError(f"The model '{unparse(node)}' has nothing to estimate.")
    ordered = tuple(tuple(sorted(term, key=expansion.seen.index)) for term in sorted(terms, key=len))
    return Formula(unparse(node), outcome, ordered, expansion.intercept)


def _factor(node: Node) -> Factor:
    if node.op == "name":
        return Factor(node.text, node)
    if node.op != "call":
        raise SlopewiseError(f"'{unparse(node)}' is not a term. Put arithmetic inside I(), as in I(x - 35).")
    if node.text in _AS_CATEGORY:
        if len(node.args) != 1 or node.args[0].op != "name":
            raise SlopewiseError(f"'{unparse(node)}': {node.text}() takes one column and nothing else.")
        return Factor(unparse(node._replace(text="factor")), node.args[0], as_category=True)
    expanded = without_scale(node)
    return _checked(Factor(unparse(node), expanded, shorthand=None if expanded == node else node))


def _factors(node: Node) -> list[Factor]:
    """One variable, or one for each column of a `poly()`."""
    if (node.op, node.text) != ("call", "poly"):
        return [_factor(node)]
    columns = columns_of_poly(node)
    powers = [str(power + 1) for power in range(len(columns))] if len(columns) > 1 else [""]
    return [
        _checked(Factor(unparse(node) + power, column, shorthand=node, power=power))
        for power, column in zip(powers, columns, strict=True)
    ]


def _checked(factor: Factor) -> Factor:
    columnwise.check(factor.node)
    if not factor.columns:
        raise SlopewiseError(f"The term '{factor.name}' uses no column.")
    return factor


class _Expansion:
    """Multiplies out the right-hand side of a formula, noting whether the intercept stays."""

    def __init__(self) -> None:
        self.intercept = True
        self.seen: list[Factor] = []

    def terms(self, node: Node, adding: bool = True) -> list[frozenset[Factor]]:
        match node.op:
            case "number" if node.text in ("0", "1"):
                self.intercept = (node.text == "1") == adding
                return []
            case "group" if node.args[0].op == "|":
                raise SlopewiseError(
                    f"'{unparse(node)}' is a random effect, and Slopewise does not support mixed models. An exercise "
                    "can have fixed effects, with `absorb: [COLUMN]`, and clustered errors, with `cluster: COLUMN`."
                )
            case "|":
                raise SlopewiseError(
                    "A model cannot have a '|' between its terms. For fixed effects, give the exercise "
                    "`absorb: [COLUMN]`. Slopewise does not support instrumental variables."
                )
            case "group":
                return self.terms(node.args[0], adding)
            case "negate":
                self.terms(node.args[0], not adding)
                return []
            case "-":
                kept, removed = self.terms(node.args[0], adding), self.terms(node.args[1], not adding)
                return [term for term in kept if term not in removed]
            case "+":
                return _distinct(self.terms(node.args[0], adding) + self.terms(node.args[1], adding))
            case ":" | "*" | "/":
                return self._interacted(node, adding)
            case "^":
                return self._crossed(node, adding)
        factors = _factors(node)
        self.seen += [factor for factor in factors if factor not in self.seen]
        return [frozenset([factor]) for factor in factors]

    def _interacted(self, node: Node, adding: bool) -> list[frozenset[Factor]]:
        left, right = (self.terms(argument, adding) for argument in node.args)
        if not left or not right:
            raise SlopewiseError(f"'{unparse(node)}' is not a term. Put arithmetic inside I().")
        if node.op == "/":
            return _distinct(left + [term.union(*left) for term in right])
        products = [first | second for first in left for second in right]
        return _distinct(products if node.op == ":" else left + right + products)

    def _crossed(self, node: Node, adding: bool) -> list[frozenset[Factor]]:
        """`(a + b + c)^2` is the three main effects and their three two-way interactions."""
        terms = base = self.terms(node.args[0], adding)
        order = node.args[1].text if node.args[1].op == "number" else ""
        if len(base) < 2 or not order.isdigit() or float(order) < 2:
            # R would silently read x^2 as x.
            raise SlopewiseError(f"Write a power as I({unparse(node)}); outside I(), ^ crosses terms.")
        for _ in range(min(int(order), len(base)) - 1):
            terms = _distinct(terms + [first | second for first in terms for second in base])
        return terms


def _distinct(terms: Iterable[frozenset[Factor]]) -> list[frozenset[Factor]]:
    kept = list(dict.fromkeys(terms))
    if len(kept) > MAX_TERMS:
        raise SlopewiseError(f"A model may have {MAX_TERMS} terms; this one expands to more.")
    return kept
