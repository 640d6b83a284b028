"""What to fit. A release stores these records as they are, so a field's name is part of its format."""

from typing import Literal

from msgspec import Struct


class Method(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a formula is estimated. The fields are named as in an assignment file.

    Unknown fields are refused, since ignoring one would treat another kind of fit as classical least squares.
    """

    family: Literal["linear", "logistic"]
    errors: Literal["classical", "hc0", "hc1", "hc2", "hc3"] = "classical"
    cluster: str = ""
    """The column within whose groups the errors may be correlated."""
    case_weights: str = ""
    absorb: tuple[str, ...] = ()
    """Columns whose fixed effects are fitted but not shown."""

    @property
    def is_robust(self) -> bool:
        """Whether the standard errors are heteroskedasticity-robust or clustered."""
        return self.errors != "classical" or bool(self.cluster)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that a fit needs besides the formula's."""
        return tuple(dict.fromkeys(filter(None, (self.cluster, self.case_weights, *self.absorb))))


CLASSICAL_OLS = Method("linear")


class ModelSpec(Struct, frozen=True, forbid_unknown_fields=True):
    formula: str
    """In R's notation."""
    method: Method


class Recipe(Struct, frozen=True, omit_defaults=True):
    """One of the results in recipes.py, with what it is about. Its name is part of the release format."""

    name: str
    term: int | None = None
    """The position of a coefficient."""
    case: int | None = None
    """The position of a row among those that were fitted."""
    threshold: float | None = None
