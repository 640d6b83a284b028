"""Digits: how many a question asks for, how a number is shown, and how far honest rounding can move a value."""

import math
from collections.abc import Callable

Span = tuple[float, float]

# Moves an exact tie such as 2.675 off the fence, whichever side its binary form fell on.
NUDGE = 1e-12
NOISE = 1e-13
"""Where numbers cancel to less than this share of their size, what is left is only the error of the arithmetic."""


def without_noise(value: float, size: float) -> float:
    """Zero for a value that is only noise, beside numbers of this size."""
    return 0.0 if abs(value) <= NOISE * size else value


def magnitude(value: float) -> int:
    """The power of ten of the first significant digit."""
    return math.floor(math.log10(abs(value))) if value else 0


def default_decimals(value: float) -> int:
    """At least two decimals and three significant digits; fewer decimals from a thousand up."""
    size = magnitude(value)
    return max(0, 4 - size) if size >= 3 else max(2, 2 - size)


def fewest_decimals(value: float, carry: int | None) -> int:
    """The coarsest honest rounding: three significant digits, or two decimals if two significant digits remain."""
    size = magnitude(value)
    if carry:
        return carry - 1 - size
    return 1 - size if size < 0 else 2 - size


def rounded(value: float, decimals: int) -> float:
    """Round as people do, a tie away from zero."""
    return round(value * (1 + NUDGE), decimals) + 0.0


def to_digits(digits: int) -> Callable[[float], float]:
    """The habit of rounding to so many significant digits."""
    layout = f"%.{digits}g"
    return lambda value: float(layout % (value * (1 + NUDGE)))


def to_places(decimals: int) -> Callable[[float], float]:
    """The habit of rounding to so many decimals, or to two significant digits if that is finer."""
    smallest, two_digits = 10.0 ** (1 - decimals), to_digits(2)
    return lambda value: round(value * (1 + NUDGE), decimals) if abs(value) >= smallest else two_digits(value)


def rounding_span(low: float, high: float, carry: int | None, asked: int | None = None) -> Span:
    """The least and greatest results of honestly rounding a value in this span, or of rounding to `asked` decimals."""
    return -_highest(-low, carry, asked), _highest(high, carry, asked)


def _highest(value: float, carry: int | None, asked: int | None) -> float:
    if not value or not math.isfinite(value):
        return value
    nudged = value + abs(value) * NUDGE
    highest = value if asked is None else max(value, round(nudged, asked))
    coarsest = fewest_decimals(value, carry)
    for decimals in range(coarsest, min(coarsest + 7, 300)):
        # This loop runs for every step of every route, and arithmetic is several times faster than `round`.
        scale = 10.0 ** abs(decimals)
        candidate = (nudged * scale + 0.5) // 1 / scale if decimals >= 0 else (nudged / scale + 0.5) // 1 * scale
        if candidate >= value:
            # A finer rounding cannot pass the first rounding that went up.
            return candidate if candidate > highest else highest
    return highest


def fixed(value: float, decimals: int) -> str:
    """Plain digits with an ASCII minus, safe to paste into software."""
    if decimals < 0:
        return f"{rounded(value, decimals):.0f}"
    text = "%.*f" % (decimals, value * (1 + NUDGE))  # noqa: UP031 (an f-string takes twice as long over a precision)
    return text[1:] if text[0] == "-" and not float(text) else text


def shown(value: float, digits: int = 6) -> str:
    """The value to so many significant digits, never fewer than the whole part, without trailing zeros."""
    text = "%.*g" % (digits, value + 0.0)  # noqa: UP031
    if "e" in text and 1e-9 < abs(value) < 1e15:
        text = fixed(value, max(0, digits - 1 - magnitude(value)))
        return text.rstrip("0").rstrip(".") if "." in text else text
    return text


def decimals_in(printed: str) -> int:
    """The place of the last digit of a printed number: 2 for `1.25`, -1 for `1.25e+03`."""
    digits, _, exponent = printed.lower().partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)
