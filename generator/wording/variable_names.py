"""How sentences name an exercise's variables, units, groups and cases."""

import re
from collections.abc import Mapping, Sequence

from slopewise.core.formula.logged_columns import without_log
from slopewise.core.formula.parser import Node, parse, quote_name, unparse
from slopewise.core.formula.terms import Factor
from slopewise.core.prose import listed as listed
from slopewise.core.rounding import default_decimals, fixed, shown
from slopewise.core.tables.data import Value
from slopewise.generator.assignment.fields import Codebook, Variable

_PLURALS = {
    "person": "people", "child": "children", "man": "men", "woman": "women", "foot": "feet", "mouse": "mice",
    "tooth": "teeth", "species": "species", "fish": "fish", "sheep": "sheep", "deer": "deer", "leaf": "leaves",
    "calf": "calves", "movie": "movies", "calorie": "calories", "kilocalorie": "kilocalories", "bus": "buses",
    "campus": "campuses", "series": "series", "tomato": "tomatoes", "potato": "potatoes",
}  # fmt: skip
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_CURRENCIES = {"dollars": "$", "us dollars": "$", "usd": "$", "$": "$", "euros": "€", "eur": "€", "€": "€", "£": "£"}
_PERCENT = ("percent", "per cent", "%", "percentage points", "percentage", "pct")
# The noun that takes the plural comes before any of these: deaths per 1,000 births, degrees Celsius.
_AFTER_THE_NOUN = re.compile(r" (?:per|of|a|an|in|on|at|for|to|out|[A-Z(]\S*)(?: |$)")
_LONG_NUMBER = re.compile(r"^(-?)(\d{5,})")
_SCALED = re.compile(r"(thousand|million|billion)s?(?: of)? (.+)")
_SCALES = {"thousand": 3, "million": 6, "billion": 9}
_CODE = re.compile(r"yes|no|y|n|true|false|[-+\d.]+", re.IGNORECASE)
"""A level that does not complete a sentence such as `whose region is South`."""
_UNDESCRIBED = Variable.model_construct()


def _inflect_head(phrase: str, irregular: Mapping[str, str], rules: Sequence[tuple[str, str]]) -> str:
    cut = found.start() if (found := _AFTER_THE_NOUN.search(phrase)) else len(phrase)
    before, space, noun = phrase[:cut].rpartition(" ")
    if noun in irregular:
        noun = irregular[noun]
    else:
        noun = next((re.sub(ending, new, noun) for ending, new in rules if re.search(ending, noun)), noun)
    return before + space + noun + phrase[cut:]


def plural(phrase: str) -> str:
    return _inflect_head(phrase, _PLURALS, [(r"(?<=[^aeiou])y$", "ies"), (r"(s|x|ch|sh)$", r"\1es"), (r"$", "s")])


def singular(phrase: str) -> str:
    return _inflect_head(phrase, _SINGULARS, [(r"ies$", "y"), (r"(ss|x|ch|sh)es$", r"\1"), (r"(?<=\w[^s])s$", "")])


def framed(frames: Sequence[str], *parts: str) -> list[str]:
    """An option in several wordings, one for each frame. A frame is a format string, so holds no user's text."""
    return [capitalized(frame.format(*parts)) for frame in frames]


def for_reading(value: float, digits: int = 4) -> str:
    """A result as a worked solution quotes it."""
    return typeset(shown(value, digits))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_article(phrase: str) -> str:
    sounds_like_vowel = re.match(r"(?!uni|us[aeu]|eu|one\b)[aeiou]|hour|honou?r", phrase.lower())
    return f"{'an' if sounds_like_vowel else 'a'} {phrase}"


def typeset(number: str) -> str:
    """A number for prose: a true minus sign, and commas from ten thousand up (so that years have none)."""
    if number[1:5].isdigit() and (found := _LONG_NUMBER.match(number)):
        number = f"{found[1]}{int(found[2]):,}{number[found.end() :]}"
    return number.replace("-", "−")


def _money(sign: str, number: str) -> str:
    """−$1,250.50, from `$` and `-1250.5`."""
    whole, point, fraction = number.lstrip("-").partition(".")
    return "−" * number.startswith("-") + f"{sign}{int(whole):,}" + (point + fraction.ljust(2, "0") if point else "")


def _with_unit(number: str, unit: str) -> str:
    head, per, rate = unit.partition(" per ")
    if head.lower() in _CURRENCIES and re.fullmatch(r"-?\d+(\.\d+)?", number):
        return _money(_CURRENCIES[head.lower()], number) + per + rate
    return f"{typeset(number)} {unit}"


def _is_named_for_a_level(column: str, variable: Variable) -> bool:
    """As a column `reserved` is, whose levels are reserved and unreserved."""
    levels = (*variable.levels, *variable.values.values())
    return (variable.label or column).casefold() in map(str.casefold, levels)


class Words:
    """An exercise's labels, units and group names, as a sentence needs them."""

    def __init__(self, codebook: Codebook, labels: Mapping[str, str] | None = None) -> None:
        self.case = codebook.case
        self.cases = codebook.cases or plural(codebook.case)
        self._variables = dict(codebook.variables)
        self._labels = labels or {}
        self.logs_in_file: dict[str, str] = {}
        """How each column that came logged was made, as `derive` would say it. The original is known by its label."""
        self._named_for_a_level = {name for name, each in self._variables.items() if _is_named_for_a_level(name, each)}
        for column, variable in codebook.variables.items():
            if column in self._named_for_a_level:
                self._variables[column] = variable.model_copy(update={"label": f"{self.label(column)} status"})
            if variable.logged:
                original = without_log(self.label(column))
                original = original if original != column else f"unlogged {column}"
                self.logs_in_file[column] = f"{variable.logged}({quote_name(original.replace('`', ''))})"
                self._variables[column] = Variable(label=f"{variable.logged} {original}")
                self._variables.setdefault(original, variable.model_copy(update={"label": original}))

    def variable(self, column: str) -> Variable:
        return self._variables.get(column, _UNDESCRIBED)

    def label(self, column: str) -> str:
        return self.variable(column).label or self._labels.get(column) or column

    def named(self, column: str) -> str:
        """The label, with the column's own name where that differs: education (educ)."""
        label = self.label(column)
        return label if label == column else f"{label} ({column})"

    def factor(self, factor: Factor) -> str:
        """A model's variable in words, transformed or not."""
        if factor.is_bare:
            return self.label(factor.node.text)
        column = factor.columns[0]
        if factor.shorthand == Node("call", "scale", (Node("name", column),)):
            return f"standardized {self.label(column)}"
        if factor.is_orthogonal:
            return f"the orthogonal polynomial of degree {factor.node.text} in {self.label(column)}"
        if factor.shorthand and not factor.power:
            return factor.name
        if factor.node == parse("log(x)")._replace(args=(parse("x")._replace(text=column),)):
            return f"the natural log of {self.label(column)}"
        return unparse(factor.node.args[0]) if factor.node.text == "I" else factor.name

    def predictor(self, factor: Factor) -> str:
        """As `factor`, but `age - 30` is `centred age`, since "the slope of age - 30" reads as a subtraction."""
        inner = factor.node.args[0] if factor.node.op == "call" and factor.node.text == "I" else factor.node
        if inner.op == "-" and inner.args[0].op == "name":
            centre = inner.args[1]
            if centre.op == "number" or centre == Node("call", "mean", inner.args[:1]):
                return f"centred {self.label(inner.args[0].text)}"
        return self.factor(factor)

    def axis(self, factor: Factor) -> str:
        unit = self.variable(factor.columns[0]).unit if factor.is_bare else ""
        unit = "%" if unit.lower() in _PERCENT else unit
        label = self.factor(factor).removeprefix("the ")
        return (label if label == factor.name and not self.variable(label).label else capitalized(label)) + (
            f" ({unit})" if unit and unit not in label else ""
        )

    def is_percent(self, column: str) -> bool:
        return self.variable(column).unit.lower() in _PERCENT

    def unit(self, column: str) -> str:
        """The unit of a difference, in the plural: a percentage differs by percentage points."""
        return "percentage points" if self.is_percent(column) else self.variable(column).unit or "units"

    def one_unit(self, column: str) -> str:
        return self.variable(column).one or re.sub(r"^(thousand|[mb]illion) of ", r"\1 ", singular(self.unit(column)))

    def counted(self, column: str) -> str:
        """One of what the variable counts, if its label already names its unit: `bedroom`, `year of education`."""
        label, unit = self.label(column).removeprefix("number of "), self.variable(column).unit
        before, found, after = f" {label} ".partition(f" {unit} ")
        if not (unit and found) or before.endswith((" in", " per", ",")) or self.is_percent(column):
            return ""
        return f"{before} {self.one_unit(column)} {after}".strip()

    def amount(self, column: str, number: str) -> str:
        """A difference in the file's own scale: $1.92, 3 percentage points, $15 thousand. `number` may be a symbol."""
        unit = self.unit(column)
        if not (scaled := _SCALED.fullmatch(unit)):
            return _with_unit(number, self.one_unit(column) if number == "1" else unit)
        scale, plain = scaled.groups()
        if number == "0":
            return _with_unit(number, plain)
        if number.lstrip("-").startswith("0."):
            return f"{typeset(number)} (in {scale}s of {plain})"
        head, per, rate = plain.partition(" per ")
        if head.lower() in _CURRENCIES and number[-1].isdigit():
            sign = "−" * number.startswith("-") + _CURRENCIES[head.lower()]
            return f"{sign}{typeset(number.lstrip('-'))} {scale}{per}{rate}"
        return f"{typeset(number)} {scale} {plain}"

    def estimate(self, column: str, value: float) -> str:
        """A fitted amount, rounded, as a reader would have it: $920 where the file is in thousands of dollars."""
        unit, decimals = self.unit(column), default_decimals(value)
        if scaled := _SCALED.fullmatch(unit):
            if scaled[1] != "thousand" and abs(value) >= 1:
                return self.amount(column, fixed(value, decimals))
            power = _SCALES[scaled[1]]
            unit, value, decimals = scaled[2], value * 10**power, max(0, decimals - power)
        is_money = unit.partition(" per ")[0].lower() in _CURRENCIES
        return _with_unit(fixed(value, 0 if is_money and decimals == 1 and abs(value) >= 100 else decimals), unit)

    def step(self, column: str, number: str) -> str:
        """As `amount`, for a sentence that also gives the label: the number of bedrooms rises by 2."""
        return typeset(number) if self.counted(column) else self.amount(column, number)

    def value(self, column: str, value: Value) -> str:
        """A value of the variable: 35.6%, $12.50, South. A number given as text keeps its digits."""
        if isinstance(value, str) and not re.fullmatch(r"-?[\d.]+|b.?", value):
            return value
        number = value if isinstance(value, str) else shown(value, 15)
        if self.variable(column).unit in ("", "units") or self.counted(column):
            return typeset(number)
        return typeset(number) + "%" if self.is_percent(column) else self.amount(column, number)

    def group(self, column: str, level: str) -> str:
        """The cases at one level of a category, in the plural."""
        if own := self.variable(column).groups.get(level):
            return own
        label = self.label(column)
        if _CODE.fullmatch(level):
            return f"{self.cases} with {label} = {level}"
        if column in self._named_for_a_level or level.casefold() == label.casefold():
            return f"{self.cases} in the {level} group"
        return f"{self.cases} whose {label} is {level}"

    def values(self, at: Mapping[str, Value]) -> str:
        """education = 12 years and region = West. The equals sign fits any label, singular or plural."""
        return listed([
            f"{self.label(name)} = {value if isinstance(value, str) else self.value(name, value)}"
            for name, value in at.items()
        ])  # fmt: skip
