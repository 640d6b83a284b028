"""How R prints numbers, vectors, matrices and calls, with its default options."""

import math
import sys
import unicodedata
from collections.abc import Callable, Sequence

from slopewise.core.formula.parser import Node, unparse
from slopewise.core.rounding import magnitude

_LINE = 80
"""R's default `width`."""
_CALL_CUTOFF = 60
"""The default `width.cutoff` of R's `deparse`."""
_NOT_FINITE = {"inf": "Inf", "-inf": "-Inf", "nan": "NaN"}


def format_numbers(values: Sequence[float], digits: int) -> list[str]:
    """R's `format`: all values get one width and one notation, which is fixed unless scientific is narrower."""
    finite = list(filter(math.isfinite, values))
    wholes, places, lengths, powers = zip(*[_figures(value, digits) for value in finite], (0, 0, 0, 0), strict=True)
    decimals, significant = max(places), max(lengths)
    fixed_width = max(wholes) + decimals + (decimals > 0)
    scientific_width = (min(finite, default=0) < 0) + significant + (significant > 1) + 4 + (max(powers) >= 100)
    style = f".{decimals}f" if fixed_width <= scientific_width else f".{significant - 1}e"
    texts = [format(value + 0.0, style) if math.isfinite(value) else _NOT_FINITE[str(value)] for value in values]
    width = max([min(fixed_width, scientific_width), *map(len, texts)])
    return [text.rjust(width) for text in texts]


def _figures(value: float, digits: int) -> tuple[int, int, int, int]:
    """To `digits` digits: the width of the whole part, the decimals, the significant digits and the exponent's size."""
    size = abs(value)
    mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
    power, needed = int(exponent), len(mantissa.rstrip("0").replace(".", "")) or 1
    # 99996 is 1e+05 to four digits, but keeps its five places in fixed notation.
    rounded_up = 0 < power < 23 and size < 10.0**power - 0.5 / 10.0 ** max(0, digits - power)
    whole = power + 1 - rounded_up if power > 0 else 1
    return whole + (value < 0), needed - power - 1, needed, abs(power)


def format_p_values(values: Sequence[float], digits: int) -> list[str]:
    """R's `format.pval`."""
    least = sys.float_info.epsilon
    texts = ["NaN"] * len(values)
    width = 0
    for low, high in ((1e-4, math.inf), (least, 1e-4)):
        if places := [place for place, value in enumerate(values) if low <= value < high]:
            for place, text in zip(places, format_numbers([values[place] for place in places], digits), strict=True):
                texts[place] = text
                width = max(width, len(text))
    digits = max(1, digits - 2)
    if width and digits + 6 > width:
        digits = max(1, min(digits, width - 7))
    bound = f"<{'' if digits == 1 and width <= 6 else ' '}{least:.{digits}g}"
    return [bound if value < least else text for value, text in zip(values, texts, strict=True)]


def zap_small(values: Sequence[float], digits: int) -> list[float]:
    largest = max(map(abs, values))
    decimals = math.floor(max(0, digits - math.log10(largest)) + 0.5) if largest else digits
    return [round(value, decimals) for value in values]


def format_estimates(values: Sequence[float], digits: int) -> list[str]:
    """Estimates and standard errors, formatted together as R's `printCoefmat` formats them."""
    decimals = max(1, digits - 1 - magnitude(min(filter(None, map(abs, values)), default=0.1)))
    return format_numbers([round(value, decimals) for value in values], digits)


def print_vector(names: Sequence[str], texts: Sequence[str]) -> list[str]:
    width = max(map(len, (*names, *texts)))
    count = _LINE // (width + 1)
    return [
        "".join([f"{cell:>{width}} " for cell in cells[start : start + count]])
        for start in range(0, len(names), count)
        for cells in (names, texts)
    ]


def print_matrix(row_names: Sequence[str], columns: Sequence[Sequence[str]]) -> list[str]:
    """Each column starts with its heading. Columns that do not fit on the line follow in another block."""
    margin = max(map(_columns_taken, row_names))
    stubs = [name + " " * (margin - _columns_taken(name)) for name in ("", *row_names)]
    lines: list[str] = []
    block = stubs
    for column in columns:
        width = max(map(len, column)) + 1
        if block is not stubs and len(block[0]) + width >= _LINE:
            lines, block = lines + block, stubs
        block = [line + cell.rjust(width) for line, cell in zip(block, column, strict=True)]
    return lines + block


def _columns_taken(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def respell(node: Node, spell: Callable[[str], str] = str) -> Node:
    """R's own spelling: 100000 as 1e+05, and `C(x)` as `factor(x)`. `spell` rewrites names and strings."""
    if node.op == "number":
        return Node("number", format_numbers([float(node.text)], 15)[0])
    text = spell(node.text) if node.op in ("name", "string") else node.text
    if node.op == "call" and text in ("C", "as.factor"):
        text = "factor"
    return Node(node.op, text, tuple(respell(argument, spell) for argument in node.args))


class _Deparser:
    """R's `deparse`, which breaks a line at the first operator or comma past the cutoff, and indents the rest."""

    def __init__(self) -> None:
        self.lines = [""]
        self.depth = 0

    def write(self, text: str) -> None:
        if not self.lines[-1]:
            self.lines[-1] = "    " * min(self.depth, 4) + "  " * (self.depth - 4)
        self.lines[-1] += text

    def joined(self, nodes: Sequence[Node], separator: str) -> None:
        depth = self.depth
        for position, node in enumerate(nodes):
            if position:
                self.write(separator)
                if _columns_taken(self.lines[-1]) > _CALL_CUTOFF and separator not in ("^", "/", ":", " %in% "):
                    self.depth = depth + 1
                    self.lines.append("")
            self.node(node)
        self.depth = depth

    def node(self, node: Node) -> None:
        if node.op in ("call", "group"):
            self.write(f"{node.text}(")
            self.joined(node.args, ", ")
            self.write(")")
        elif len(node.args) == 2:
            self.joined(node.args, node.op if node.op in "^/:" else f" {node.op} ")
        elif node.args:
            self.write({"argument": f"{node.text} = ", "negate": "-", "!": "!"}[node.op])
            self.node(node.args[0])
        else:
            self.write(unparse(node))


def deparse(node: Node) -> list[str]:
    deparser = _Deparser()
    deparser.node(node)
    return deparser.lines
