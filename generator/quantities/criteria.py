"""The criteria by which models of one outcome are compared: each one's value, direction and code."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slopewise.core.estimation.adjusted import AdjustedFit
from slopewise.core.estimation.fit import Fit
from slopewise.core.estimation.logistic import LogisticFit
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.release.records import Code
from slopewise.generator.quantities.student_model import StudentModel
from slopewise.generator.quantities.submodels import fitting_call


def coefficients_in(fit: Fit) -> int:
    """Absorbed effects count too."""
    return fit.n - fit.df


def log_of_weights(fit: Fit) -> float:
    return float(np.log(fit.weights).sum()) if isinstance(fit, AdjustedFit) else 0.0


def minus_twice_log_likelihood(fit: Fit) -> float:
    if isinstance(fit, LogisticFit):
        return fit.deviance
    if not _linear(fit).residual_ss:
        return -math.inf
    return fit.n * (math.log(2 * math.pi * _linear(fit).residual_ss / fit.n) + 1) - log_of_weights(fit)


def _linear(fit: Fit) -> OlsFit:
    assert isinstance(fit, OlsFit)
    return fit


def _parameters(fit: Fit) -> int:
    """R counts the errors' variance as a parameter of a linear model."""
    return coefficients_in(fit) + isinstance(fit, OlsFit)


class Criterion(NamedTuple):
    label: str
    value: Callable[[Fit], float]
    sign: int
    """1 if a larger value is better, and −1 if a smaller one is."""
    r: str
    python: str
    """With {0} for the fit."""
    stata: str
    """With {0} for the number of parameters."""
    clear_gap: float
    """Two values at least this far apart keep their order in any program's output."""
    python_for_variance: str = ""
    """What R adds to statsmodels' value in a linear model."""

    def code(self, model: StudentModel, fit: Fit) -> Code:
        """For the model's own fit, or one of its smaller fits."""
        call = fitting_call(model, fit)
        # With weights, Stata's log-likelihood leaves out a term that R's has.
        stata = "" if fit.method.case_weights and "e(ll)" in self.stata else self.stata.format(_parameters(fit))
        is_short = self.python_for_variance and isinstance(fit, OlsFit)
        python = f"({self.python} + {self.python_for_variance})" if is_short else self.python
        return Code(
            self.r.format(call.r), python.format(call.python), *model.in_stata("score", *call.stata_steps, stata)
        )


# fmt: off
CRITERIA = {
    "r2": Criterion("R²", lambda fit: _linear(fit).r2, 1, "summary({0})$r.squared", "{0}.rsquared", "e(r2)", 0.0015),
    "adjusted-r2": Criterion(
        "adjusted R²", lambda fit: _linear(fit).adjusted_r2, 1, "summary({0})$adj.r.squared", "{0}.rsquared_adj",
        "e(r2_a)", 0.0015,
    ),
    "aic": Criterion(
        "AIC", lambda fit: minus_twice_log_likelihood(fit) + 2 * _parameters(fit), -1, "AIC({0})", "{0}.aic",
        "(-2 * e(ll) + 2 * {0})", 0.2, "2",
    ),
    "bic": Criterion(
        "BIC", lambda fit: minus_twice_log_likelihood(fit) + math.log(fit.n) * _parameters(fit), -1,
        "BIC({0})", "{0}.bic", "(-2 * e(ll) + ln(e(N)) * {0})", 0.2, "np.log({0}.nobs)",
    ),
}
# fmt: on


def criterion_quantity(model: StudentModel, name: str) -> str:
    """The model's name for a criterion's value, as R gives it."""
    if model.estimator.quantity(own := name.replace("-", "_")):
        return own
    criterion = CRITERIA[name]
    code = criterion.code(model, model.fit)
    return model.from_fit(criterion.value, criterion.label, code)
