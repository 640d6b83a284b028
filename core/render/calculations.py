"""Typesets a line of working, such as `t = b₁ / SE(b₁) = 2.5 / 0.5 = 5.00`, as MathML.

A release stores working as plain text, which terminals and quizzes show as it is. A line is laid out once for its
shape, and each student's numbers and signs are then put into its slots.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from itertools import accumulate
from typing import NamedTuple

_DIGITS = r"\d(?<![\w.]\d)\d*(?:,\d{3})*(?:\.\d+)?(?:e[-−+]?\d+)?"
_NUMBER, _SLOT = re.compile(_DIGITS), re.compile(rf"{_DIGITS}|[+−](?<= .)(?= )")
_A_NUMBER = "\0"
_A_SIGN = " + "
"""In a shape, this stands for a minus as well."""
_RESULT = re.compile(rf" = (?:[-−]?{_DIGITS}|\?)$")
_NUMBER_WIDTH = 6
_WIDEST = 44
"""In characters. MathML cannot wrap, so a line with a wider piece stays as text, which can."""
_LONGEST = 2000

_FUNCTION = re.compile(r"(√|exp|ln)(\(.*\))")
_TOKEN = re.compile(
    rf"(?P<number>{_A_NUMBER})|(?P<sign> \+ )|(?P<mark>[()|−])"
    r"|(?<![\w-])(?P<letter>[behknpqrstxyzDFR][\u0302\u0304]?|[ŷȳ])(?P<index>[₀-₉]*)(?![^\W²³]|[\u0300-\u036f])"
)
_ACCENTS = {"\u0302": "^", "\u0304": "¯"}
_FROM_SMALL = str.maketrans("₀₁₂₃₄₅₆₇₈₉²³", "012345678923")


class _Math(NamedTuple):
    markup: str
    width: int


def _row(parts: Iterable[_Math]) -> _Math:
    markups, widths = zip(*parts, strict=True)
    return _Math(f"<mrow>{''.join(markups)}</mrow>" if len(markups) > 1 else markups[0], sum(widths))


def _operator(spaced: str) -> _Math:
    return _Math(f'<mo form="infix">{"%s" if spaced == _A_SIGN else spaced.strip()}</mo>', 2)


def _outside_brackets(text: str) -> list[bool]:
    """For each character, whether no bracket holds it. The bars of |t| are brackets; that of SS(x | z) is not."""
    depth, found, in_bars = 0, [], False
    for position, character in enumerate(text):
        if character == "|" and text[max(position - 1, 0) : position + 2] != " | ":
            in_bars = not in_bars
        depth += character in "(["
        found.append(depth == 0 and not in_bars)
        depth -= character in ")]"
    return found


def _split(text: str, *operators: str) -> list[tuple[str, str]]:
    """The operands, each with the operator before it."""
    is_outside, operands, start, before = _outside_brackets(text), [], 0, ""
    for found in re.finditer("|".join(map(re.escape, operators)), text):
        if is_outside[found.start()]:
            operands.append((before, text[start : found.start()]))
            start, before = found.end(), found[0]
    return [*operands, (before, text[start:])]


def _is_group(text: str) -> bool:
    """Whether one pair of brackets holds the whole text, as it does not in `(a)(b)`."""
    return text[:1] + text[-1:] == "()" and all(list(accumulate((each == "(") - (each == ")") for each in text))[:-1])


def _bare(text: str) -> _Math:
    """What a fraction's bar, a root or a raised position groups already, without its brackets."""
    return _sum(text[1:-1] if _is_group(text) else text)


def _words(text: str) -> list[_Math]:
    shown = escape(text).replace("%", "%%").replace(" ", "\u00a0")
    # MathML counts an mtext as blank space, and would close up the operator before it.
    return [_Math(f'<mi mathvariant="normal">{shown}</mi>', len(text))] if text else []


def _letter(letter: str, index: str) -> _Math:
    decomposed = unicodedata.normalize("NFD", letter)
    base, accent = decomposed[0], decomposed[1:]
    markup = f"<mi>{base}</mi>"
    if accent:
        markup = f'<mover accent="true">{markup}<mo>{_ACCENTS[accent]}</mo></mover>'
    if index:
        markup = f"<msub>{markup}<mn>{index.translate(_FROM_SMALL)}</mn></msub>"
    return _Math(markup, 1 + len(index))


def _symbol(text: str) -> _Math:
    """A number, or a quantity's name such as `SE(b₁)` or `residual SS`."""
    parts, start = [], 0
    for token in _TOKEN.finditer(text):
        parts += _words(text[start : token.start()])
        start = token.end()
        if token["number"]:
            parts.append(_Math("<mn>%s</mn>", _NUMBER_WIDTH))
        elif token["sign"]:
            parts.append(_operator(_A_SIGN))
        elif token["mark"]:
            parts.append(_Math(f'<mo stretchy="false" lspace="0" rspace="0">{token["mark"]}</mo>', 1))
        else:
            parts.append(_letter(token["letter"], token["index"]))
    return _row([*parts, *_words(text[start:])] or [_Math("<mrow></mrow>", 0)])


def _power(base: _Math, exponent: _Math) -> _Math:
    return _Math(f"<msup>{base.markup}{exponent.markup}</msup>", base.width + exponent.width)


def _factor(text: str) -> _Math:
    if text.startswith("−") and len(text) > 1:
        return _row([_symbol("−"), _factor(text[1:])])
    (_, base), *exponents = _split(text, "^")
    if exponents:
        return _power(_factor(base), _bare(text[len(base) + 1 :]))
    if len(text) > 1 and text[-1] in "²³":
        return _power(_factor(text[:-1]), _Math(f"<mn>{text[-1].translate(_FROM_SMALL)}</mn>", 1))
    if _is_group(text):
        inner = _bare(text)
        fence = '<mo fence="true">' if "<mfrac>" in inner.markup else '<mo stretchy="false">'
        return _Math(f"<mrow>{fence}(</mo>{inner.markup}{fence})</mo></mrow>", inner.width + 2)
    if (call := _FUNCTION.fullmatch(text)) and _is_group(call[2]):
        if call[1] == "√":
            inner = _bare(call[2])
            return _Math(f"<msqrt>{inner.markup}</msqrt>", inner.width + 2)
        return _row([*_words(call[1]), _factor(call[2][1:-1] if _is_group(call[2][1:-1]) else call[2])])
    return _symbol(text)


def _quotient(text: str) -> _Math:
    (_, first), *divisors = _split(text, " / ")
    # In "the area above a / b under F", the words do not belong above and below the bar.
    if not divisors or " under " in text:
        return _symbol(text) if divisors else _factor(text)
    fraction = _bare(first)
    for below in (_bare(divisor) for _, divisor in divisors):
        fraction = _Math(f"<mfrac>{fraction.markup}{below.markup}</mfrac>", max(fraction.width, below.width))
    return fraction


def _pieces(text: str) -> list[_Math]:
    """The terms and factors, each led by its operator. A line may wrap between them."""
    return [
        _row([_operator(operator), _quotient(operand)]) if operator else _quotient(operand)
        for operator, operand in _split(text, " = ", _A_SIGN, " × ")
    ]


def _sum(text: str) -> _Math:
    parts = []
    for operator, operand in _split(text, _A_SIGN, " × "):
        parts += [_operator(operator), _quotient(operand)] if operator else [_quotient(operand)]
    return _row(parts)


@lru_cache(maxsize=4096)
def _layout(shape: str) -> tuple[str, int]:
    """The MathML of a shape as a % format, and its number of slots. Empty if brackets do not pair or it is too wide."""
    if shape.count("(") != shape.count(")") or shape.count("(") > _WIDEST:
        return "", 0
    pieces = _pieces(shape)
    if max(piece.width for piece in pieces) > _WIDEST:
        return "", 0
    layout = "".join(f'<math display="inline" displaystyle="true">{piece.markup}</math>' for piece in pieces)
    return layout, layout.replace("%%", "").count("%s")


def is_calculation(line: str) -> bool:
    """Whether the line ends in `= number`, or in `= ?`, as a sentence does not."""
    return bool(_RESULT.match(line, max(line.rfind(" = "), 0)))


def sides_of(line: str) -> list[str]:
    """What the equals signs of a calculation join."""
    return [side for _, side in _split(line, " = ")]


def typeset_line(line: str) -> str | None:
    """MathML for a calculation. None for a line that is better left as text."""
    if not is_calculation(line) or len(line) > _LONGEST or _A_NUMBER in line:
        return None
    layout, slots = _layout(_NUMBER.sub(_A_NUMBER, line).replace(" − ", _A_SIGN))
    values = tuple(_SLOT.findall(line))
    return layout % values if layout and slots == len(values) else None
