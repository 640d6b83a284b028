"""What students get who work a small table by hand, or take a textbook's shortcut, rounding as they go."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from slopewise.core.data import Floats
from slopewise.core.ols import Fit
from slopewise.core.rounding import to_digits, to_places

Habit = Callable[[float], float]
Span = tuple[float, float]
_FOUR_DIGITS = to_digits(4)


@cache
def _named_habits(carry: int | None) -> dict[str, Habit]:
    """Ways to round every number alike. `carry` is the digits that the question says to keep."""
    if carry:
        return {f"{digits} significant digits": to_digits(digits) for digits in (carry, carry + 1)}
    return {"3 significant digits": to_digits(3), "2 decimals": to_places(2)}


@cache
def _habits(carry: int | None) -> tuple[Habit, ...]:
    return (float, *_named_habits(carry).values())


class Sums:
    """What the hand formulas of simple regression are made of. x is the model's last column."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.x: Floats = fit.matrix[:, -1]
        self.mean_x = float(self.x.sum()) / fit.n
        deviations = self.x - self.mean_x
        self.sxx = float(deviations @ deviations)
        self.sxy = float(deviations @ (fit.observed - fit.outcome_mean))
        self._totals: dict[tuple[str, int | None], Span] = {}

    def _factors(self, name: str) -> list[tuple[list[float], float]]:
        """The two columns, each with its mean, whose cross-products add up to this total."""
        x, y = (self.x.tolist(), self.mean_x), (self.fit.observed.tolist(), self.fit.outcome_mean)
        return {"sxx": [x, x], "sxy": [x, y], "total_ss": [y, y]}[name]

    def table_total(self, name: str, carry: int | None) -> Span:
        """The least and greatest total of a column of the worked table."""
        if (name, carry) not in self._totals:
            (first, first_mean), (second, second_mean) = self._factors(name)
            totals = []
            for one, other in {(keep(first_mean), keep(second_mean)) for keep in _habits(carry)}:
                cells = [(a - one) * (b - other) for a, b in zip(first, second, strict=True)]
                totals += [sum(map(keep, cells)) for keep in _habits(carry)]
            self._totals[name, carry] = min(totals), max(totals)
        return self._totals[name, carry]

    def residual_total(self, printed: Sequence[float], carry: int | None) -> Span:
        """Predictions from rounded coefficients, then residuals and squares rounded in their turn."""
        habits = _habits(carry)
        exact = self.fit.estimates.tolist()
        finer = () if carry else (_FOUR_DIGITS, to_places(3))
        totals = []
        for intercept, slope in {tuple(printed), *(tuple(map(keep, exact)) for keep in (*habits, *finer))}:
            rows = list(zip((slope * self.x).tolist(), self.fit.observed.tolist(), strict=True))
            for keep in habits:
                for keep_product in {float, keep}:
                    cells = [keep(y - keep(intercept + keep_product(product))) ** 2 for product, y in rows]
                    totals += [sum(cells), sum(map(keep, cells))]
        return min(totals), max(totals)

    def shortcuts(self, name: str, line: Sequence[float], carry: int | None) -> dict[str, float]:
        """By description. `line` is the intercept and slope as printed, for a table that is worked by hand.

        They lose more digits than the route taught, so only the intercept builds on them.
        """
        habits = _named_habits(carry) | ({} if carry else {"4 significant digits": _FOUR_DIGITS})
        return {
            f"{way} to {habit}": value
            for habit, keep in habits.items()
            for way, value in self._shortcuts(name, line, keep).items()
        }

    def _parts_of_the_total(self, name: str, line: Sequence[float], keep: Habit) -> dict[str, float]:
        fit = self.fit
        found = {"df × s², with s": fit.df * keep(fit.residual_se) ** 2} if name == "residual_ss" else {}
        if not line:
            return found
        if name == "residual_ss":
            return found | {"the total less b × Sxy, with the sums": keep(fit.centred_ss) - line[1] * keep(self.sxy)}
        for source, (intercept, slope) in {"the line": line, "the rounded line": [*map(keep, line)]}.items():
            fitted, mean = (intercept + slope * self.x).tolist(), keep(fit.outcome_mean)
            found |= {
                f"b × Sxy, from {source}, with Sxy": slope * keep(self.sxy),
                f"Σ(ŷ − ȳ)², from {source}, with ȳ": sum([(each - mean) ** 2 for each in fitted]),
                f"Σ(ŷ − ȳ)², from {source}, with ŷ and ȳ": sum([(keep(each) - mean) ** 2 for each in fitted]),
                "R² × the total, each": keep(fit.r2) * keep(fit.centred_ss),
            }
        return found

    def _shortcuts(self, name: str, line: Sequence[float], keep: Habit) -> dict[str, float]:
        fit = self.fit
        if name in ("residual_ss", "model_ss"):
            return self._parts_of_the_total(name, line, keep)
        if name == "b0":
            slopes, mean_x, mean_y = self._shortcuts("b1", line, keep), keep(self.mean_x), keep(fit.outcome_mean)
            return {way: mean_y - keep(slope) * mean_x for way, slope in slopes.items()}
        sd_x, sd_y = math.sqrt(self.sxx / (fit.n - 1)), fit.outcome_sd
        found = {}
        if name == "sxx" or (name == "total_ss" and fit.design.formula.intercept):
            sd = sd_x if name == "sxx" else sd_y
            found["(n − 1) × SD², with SD"] = (fit.n - 1) * keep(sd) ** 2
            found["(n − 1) × the variance, with that"] = (fit.n - 1) * keep(sd**2)
        if not line:
            return found

        def from_raw_sums(total: str) -> float:
            (first, first_mean), (second, second_mean) = self._factors(total)
            raw = sum([a * b for a, b in zip(first, second, strict=True)])
            return raw - fit.n * keep(first_mean) * keep(second_mean)

        raw_route = "raw sums less n times the means, with the means"
        if name != "b1":
            return found | {raw_route: from_raw_sums(name)}
        r = keep(self.sxy / (fit.n - 1) / sd_x / sd_y)
        return {
            raw_route: from_raw_sums("sxy") / (from_raw_sums("sxx") or math.nan),
            "r × SD(y) / SD(x), each": r * keep(sd_y) / (keep(sd_x) or math.nan),
            "r × the ratio of the SDs, each": r * keep(sd_y / sd_x),
        }
