"""What students get who work a small table by hand, or take a textbook's shortcut, rounding as they go."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from slopewise.core.estimation.ols import OlsFit
from slopewise.core.rounding import NUDGE, Span, to_digits, to_places
from slopewise.core.tables.data import Floats

TABLE_TOTALS = ("sxx", "sxy", "total_ss", "residual_ss")
"""What a student adds up from a table small enough to work by hand."""

Habit = Callable[[float], float]
_FACTORS = {"sxx": (0, 0), "sxy": (0, 1), "total_ss": (1, 1)}
"""The two columns whose cross-products add up to each total, where x is 0 and y is 1."""
_FIRST, _SECOND = zip(*_FACTORS.values(), strict=True)
_FOUR_DIGITS = to_digits(4)
_CARRIED, _USUAL, _FEWEST_DECIMALS = np.array([[[-1], [0]], [[2], [1]], [[-np.inf], [2]]])
"""The habits of `_named_habits` as the decimals that each keeps of a number from 1 to 10, with a row for each habit."""
_RAW_ROUTE = "raw sums less n times the means, with the means"
_ROOM_FOR_MIXES = 0.25
"""A table has too many mixes of roundings to try them all. They land within this share of those that are tried."""


@cache
def _named_habits(carry: int | None) -> dict[str, Habit]:
    """Ways to round every number alike. `carry` is the digits that the question says to keep."""
    if carry:
        return {f"{digits} significant digits": to_digits(digits) for digits in (carry, carry + 1)}
    return {"3 significant digits": to_digits(3), "2 decimals": to_places(2)}


def _cells_kept(cells: Floats, carry: int | None) -> Floats:
    """Many cells at once under each of the named habits, which run along the first axis."""
    values = cells.reshape(len(cells), -1) * (1 + NUDGE)
    sizes = np.floor(np.log10(np.abs(values) + 1e-200))
    decimals = _CARRIED + (carry - sizes) if carry else np.maximum(_USUAL - sizes, _FEWEST_DECIMALS)
    scale = 10.0**decimals
    kept: Floats = np.rint(values * scale) / scale
    return kept.reshape(-1, *cells.shape[1:])


def _cross_products(deviations: Floats) -> Floats:
    """The cells of each total in `_FACTORS`, from x and y along the second axis."""
    return deviations.take(_FIRST, axis=1) * deviations.take(_SECOND, axis=1)


def _with_room(totals: Sequence[float]) -> Span:
    """The span of these totals, with room for a student who rounds some columns of the table and not others."""
    low, high = min(totals), max(totals)
    room = _ROOM_FOR_MIXES * (high - low)
    return low - room, high + room


class Sums:
    """The sums of a simple regression, and where a student's own rounded arithmetic puts them."""

    def __init__(self, fit: OlsFit) -> None:
        self.fit = fit
        self.x, self.mean_x, self.sxx, self.sxy = fit.sums
        self._sd_x = math.sqrt(self.sxx / (fit.n - 1))
        self._columns, self._means = np.array([self.x, fit.observed]), (self.mean_x, fit.outcome_mean)
        self._raw_sums: list[list[float]] = (self._columns @ self._columns.T).tolist()
        self._totals: dict[int | None, dict[str, Span]] = {}
        self._slopes_by_habit: dict[Habit, dict[str, float]] = {}

    def table_total(self, name: str, carry: int | None) -> Span:
        """The least and greatest total of a column of the worked table."""
        if carry not in self._totals:
            means = np.array([[keep(mean) for keep in (float, *_named_habits(carry).values())] for mean in self._means])
            # The axes are the habit for the cells, the column, the habit for the means, and the row.
            deviations = self._columns[None, :, None, :] - means[None, :, :, None]
            kept = _cells_kept(deviations, carry)
            exact, of_kept = _cross_products(deviations), _cross_products(kept)
            cells = np.concatenate([exact, _cells_kept(exact, carry), of_kept, _cells_kept(of_kept, carry)])
            totals = cells.sum(axis=-1).swapaxes(0, 1).reshape(len(_FACTORS), -1).tolist()
            self._totals[carry] = dict(zip(_FACTORS, map(_with_room, totals), strict=True))
        return self._totals[carry][name]

    def residual_total(self, printed: Sequence[float], carry: int | None) -> Span:
        """Predictions from rounded coefficients, then residuals and squares rounded in their turn."""
        habits = (float, *_named_habits(carry).values(), *(() if carry else (_FOUR_DIGITS, to_places(3))))
        lines = {tuple(printed), *(tuple(map(keep, self.fit.estimates.tolist())) for keep in habits)}
        # The axes are the habit for the cells, whether the product is rounded, the line, and the row.
        (intercepts, slopes), (x, y) = np.array([*lines]).T[:, None, None, :, None], self._columns
        exact = slopes * x
        products = np.concatenate([exact.repeat(2, axis=0), _cells_kept(exact, carry)], axis=1)
        of_kept = _cells_kept(y - _cells_kept(intercepts + products, carry), carry) ** 2
        columns = [(y - (intercepts + exact)) ** 2, of_kept, _cells_kept(of_kept, carry)]
        return _with_room([total for squares in columns for total in squares.sum(axis=-1).ravel().tolist()])

    def shortcuts(self, name: str, line: Sequence[float], carry: int | None) -> dict[str, float]:
        """By description. `line` is the intercept and slope as printed, for a table that is worked by hand."""
        habits = _named_habits(carry) | ({} if carry else {"4 significant digits": _FOUR_DIGITS})
        found = {
            f"{way} to {habit}": value
            for habit, keep in habits.items()
            for way, value in self._shortcuts(name, line, keep).items()
            if math.isfinite(value)
        }
        if line and found:
            low, high = _with_room(list(found.values()))
            found |= {
                "the lowest mix of a shortcut's roundings": low,
                "the highest mix of a shortcut's roundings": high,
            }
        return found

    def _parts_of_the_total(self, name: str, line: Sequence[float], keep: Habit) -> dict[str, float]:
        fit = self.fit
        found = {"df × s², with s": fit.df * keep(fit.residual_se) ** 2} if name == "residual_ss" else {}
        if not line:
            return found
        if name == "residual_ss":
            return found | {"the total less b × Sxy, with the sums": keep(fit.centred_ss) - line[1] * keep(self.sxy)}
        mean, sums_of_products = keep(fit.outcome_mean), (keep(self.sxy), keep(self._from_raw_sums("sxy", keep)))
        found["R² × the total, each"] = keep(fit.r2) * keep(fit.centred_ss)
        for source, (intercept, slope) in {"the line": line, "the rounded line": [*map(keep, line)]}.items():
            fitted = (intercept + slope * self.x).tolist()
            stepwise = [keep(intercept + keep(product)) for product in (slope * self.x).tolist()]
            found |= {
                f"b × Sxy, from {source}, with Sxy": slope * sums_of_products[0],
                f"b × Sxy, from {source} and raw sums, with the means": slope * sums_of_products[1],
                f"Σ(ŷ − ȳ)², from {source}, with ȳ": sum([(each - mean) ** 2 for each in fitted]),
                f"Σ(ŷ − ȳ)², from {source}, with ŷ and ȳ": sum([(keep(each) - mean) ** 2 for each in fitted]),
                f"Σ(ŷ − ȳ)², from {source}, with every step": sum([keep(keep(each - mean) ** 2) for each in stepwise]),
            }
        return found

    def _from_raw_sums(self, total: str, keep: Habit) -> float:
        first, second = _FACTORS[total]
        return self._raw_sums[first][second] - self.fit.n * keep(self._means[first]) * keep(self._means[second])

    def _shortcuts(self, name: str, line: Sequence[float], keep: Habit) -> dict[str, float]:
        fit = self.fit
        if name in ("residual_ss", "model_ss"):
            return self._parts_of_the_total(name, line, keep)
        if name == "b1":
            return self._slopes(keep)
        if name == "b0":
            slopes, mean_x, mean_y = self._slopes(keep), keep(self.mean_x), keep(fit.outcome_mean)
            products = {way: keep(slope) * mean_x for way, slope in slopes.items()}
            products |= {f"{way}, and b × x̄": keep(product) for way, product in products.items()}
            return {way: mean_y - product for way, product in products.items()}
        found = {}
        if name == "sxx" or (name == "total_ss" and fit.design.formula.intercept):
            sd = self._sd_x if name == "sxx" else fit.outcome_sd
            found["(n − 1) × SD², with SD"] = (fit.n - 1) * keep(sd) ** 2
            found["(n − 1) × the variance, with that"] = (fit.n - 1) * keep(sd**2)
        return found | {_RAW_ROUTE: self._from_raw_sums(name, keep)} if line else found

    def _slopes(self, keep: Habit) -> dict[str, float]:
        """The slope by each shortcut. The intercept's shortcuts start from these too."""
        if keep not in self._slopes_by_habit:
            less_one, sd_x, sd_y = self.fit.n - 1, self._sd_x, self.fit.outcome_sd
            r, kept_sd_x = keep(self.sxy / less_one / sd_x / sd_y), keep(sd_x)
            sxy, sxx = self._from_raw_sums("sxy", keep), self._from_raw_sums("sxx", keep)
            self._slopes_by_habit[keep] = {
                _RAW_ROUTE: sxy / (sxx or math.nan),
                f"{_RAW_ROUTE} and sums": keep(sxy) / (keep(sxx) or math.nan),
                "Sxy over (n − 1) × SD(x)², each": keep(self.sxy) / (keep(less_one * kept_sd_x**2) or math.nan),
                "r × SD(y) / SD(x), each": r * keep(sd_y) / (kept_sd_x or math.nan),
                "r × the ratio of the SDs, each": r * keep(sd_y / sd_x),
            }
        return self._slopes_by_habit[keep]
