"""The R and Python lines that load a student's data, fit the models and repeat a calculation."""

import json
import keyword
import re
from collections.abc import Iterable
from functools import lru_cache

from slopewise.core.estimation.estimators import estimator_for
from slopewise.core.estimation.specification import Method
from slopewise.core.formula.arithmetic import inputs_of
from slopewise.core.formula.columnwise import is_condition
from slopewise.core.formula.design_matrix import Coefficient, Design
from slopewise.core.formula.functions import FUNCTIONS
from slopewise.core.formula.parser import Node, parse, quote_name, unparse
from slopewise.core.formula.r_printing import respell
from slopewise.core.formula.terms import Factor
from slopewise.core.release.records import Code
from slopewise.core.spreadsheet import as_text
from slopewise.core.tables.data import Data
from slopewise.generator.quantities.stata import code as stata

_R_CONVERTS = re.compile(r"[-+.\de]+|t|f|true|false", re.IGNORECASE)
"""Levels that `read.csv` would turn into numbers or logical values, and so respell."""
_RESERVED = {"C", "I", "Q", "d", "np", "pd", "poly", "smf"}
"""Names that mean something else inside a statsmodels formula, so a column of that name must be quoted."""
_PYTHON_OPERATORS = {
    "%in%": "np.isin({}, {})", "&": "({}) & ({})", "|": "({}) | ({})", "!": "~({})", "^": "{} ** {}", "/": "{} / {}",
}  # fmt: skip
_PYTHON_POLY = """\
def poly(x, degree):  # One column of R's poly(), which statsmodels lacks.
    z = (x - np.mean(x)) / np.std(x)
    rest = z**degree - np.polyval(np.polyfit(z, z**degree, degree - 1), z)
    return rest / np.linalg.norm(rest)

"""


def quoted(text: str) -> str:
    """A string literal that R and Python both read, holding the text as our CSV files spell it."""
    return json.dumps(as_text(text), ensure_ascii=False)


def _python(node: Node, in_formula: bool) -> str:
    """An expression in Python: inside a statsmodels formula, or else on the data frame `d`."""

    def spell(part: Node, parts: list[str]) -> str | None:
        match part.op:
            case "name":
                return _python_name(part.text, in_formula)
            case "string":
                return quoted(part.text)
            case "orthogonal":
                return f"poly({parts[0]}, {part.text})"
            case "call":
                return _python_call(part, ", ".join(parts), in_formula)
        return _PYTHON_OPERATORS[part.op].format(*parts) if part.op in _PYTHON_OPERATORS else None

    return unparse(node, spell)


def _python_name(name: str, in_formula: bool) -> str:
    if name in ("TRUE", "FALSE"):
        return name.title()
    if not in_formula:
        return f"d[{quoted(name)}]"
    is_plain = name.isidentifier() and not keyword.iskeyword(name) and name not in _RESERVED
    return name if is_plain else f"Q({quoted(name)})"


def _python_call(call: Node, arguments: str, in_formula: bool) -> str:
    if call.text == "c":
        return f"[{arguments}]"
    if call.text == "I" and is_condition(call.args[0]):
        # patsy would make a category of a condition, and give its coefficient another name.
        arguments = f"({arguments}) * 1"
    return f"I({arguments})" if call.text == "I" and in_formula else FUNCTIONS[call.text].python.format(arguments)


def _r(node: Node) -> str:
    """An expression in R, on the data frame `d`."""
    return unparse(
        node, lambda part, _: _r_column(part.text) if part.op == "name" and part.text not in ("TRUE", "FALSE") else None
    )


def _as_in_csv(node: Node) -> Node:
    """An expression with its names and levels spelled as our CSV files spell them."""
    text = as_text(node.text) if node.op in ("name", "string") else node.text
    return Node(node.op, text, tuple(map(_as_in_csv, node.args)))


def with_levels(node: Node, data: Data) -> Node:
    """Rewrites the condition `married` as `married == "True"`, since our code loads such a column as text."""

    def level(name: Node, value: str) -> Node | None:
        levels = (data[name.text].levels or ()) if name.op == "name" and name.text in data.columns else ()
        return next((Node("string", each) for each in levels if each.upper() == value), None)

    if true := level(node, "TRUE"):
        return Node("group", "", (Node("==", "", (node, true)),))
    if node.op in ("==", "!=", "%in%") and any(level(node.args[0], value) for value in ("TRUE", "FALSE")):
        left, right = node.args
        if right.op != "number":
            return node._replace(args=(left, (right.op == "name" and level(left, right.text)) or right))
    return node._replace(args=tuple(with_levels(argument, data) for argument in node.args))


def condition_text(node: Node) -> str:
    return unparse(_as_in_csv(node))


def _r_column(name: str) -> str:
    return f"d${quote_name(as_text(name))}"


def patsy_factor(factor: Factor) -> str:
    """A variable as it is written in a statsmodels formula, which the library patsy reads."""
    text = _python(factor.node, in_formula=True)
    return f"C({text})" if factor.as_category else text


@lru_cache(maxsize=1024)
def values_of(node: Node) -> Code:
    """A column or a transformation of columns, as a vector."""
    return Code(_r(node), _python(node, in_formula=False))


def in_group(factor: Factor, level: str, data: Data) -> Code:
    """Code for a vector that is true in the rows at one level of a category."""
    column = values_of(factor.node)
    literal = level if data[factor.node.text].levels is None else quoted(level)
    return Code(f"({column.r} == {literal})", f"({column.python} == {literal})")


@lru_cache(maxsize=1024)
def coefficient_names(design: Design, index: int) -> Code:
    """What R and statsmodels call a coefficient, as string literals."""
    coefficient: Coefficient = design.coefficients[index]
    python_parts = []
    for position, (factor, level) in enumerate(coefficient.parts):
        if level is None:
            python_parts.append(patsy_factor(factor))
            continue
        reference = (
            *coefficient.parts[:position],
            (factor, design.levels[factor][0]),
            *coefficient.parts[position + 1 :],
        )
        # patsy writes `T.` before a level only where the reference level has been dropped.
        contrast = "" if Coefficient(reference) in design.coefficients else "T."
        python_parts.append(f"{patsy_factor(factor)}[{contrast}{as_text(level)}]")
    r, python = coefficient.r_name(as_text), ":".join(python_parts) or "Intercept"
    return Code(json.dumps(r, ensure_ascii=False), json.dumps(python, ensure_ascii=False))


def load_code(file: str, data: Data, categories: tuple[str, ...], words: tuple[str, ...]) -> Code:
    """Code that reads the file and sets the reference levels. `words` are the columns that must stay text."""
    return _load_code(file, tuple((name, data[name].levels or ()) for name in categories), words)


@lru_cache(maxsize=256)
def _load_code(file: str, categories: tuple[tuple[str, tuple[str, ...]], ...], words: tuple[str, ...]) -> Code:
    r_options = ', check.names = FALSE, na.strings = "", encoding = "UTF-8"'
    types = ", ".join(f"{quoted(name)}: str" for name in words)
    python_options = f', keep_default_na=False, na_values=[""], dtype={{{types}}}'
    if odd := [name for name, levels in categories if all(map(_R_CONVERTS.fullmatch, levels))]:
        classes = ", ".join(f'{quoted(name)} = "character"' for name in odd)
        r_options += f", colClasses = c({classes})"
    r = [f"d <- read.csv({quoted(file)}{r_options if words else ', check.names = FALSE'})"]
    python = ["import pandas as pd", f"d = pd.read_csv({quoted(file)}{python_options if words else ''})"]
    for name, levels in categories:
        literals = ", ".join(map(quoted, levels))
        r.append(f"{_r_column(name)} <- factor({_r_column(name)}, levels = c({literals}))")
        python.append(f"d[{quoted(name)}] = pd.Categorical(d[{quoted(name)}], [{literals}])")
    return Code("\n".join(r), "\n".join(python))


@lru_cache(maxsize=256)
def keep_code(subset: Node | None, complete: tuple[str, ...]) -> Code:
    """Code that keeps the rows that meet `subset` and have a value in each of the `complete` columns."""
    r, python = [], []
    if complete:
        names = ", ".join(map(quoted, complete))
        r.append(f"d <- d[complete.cases(d[c({names})]), ]")
        python.append(f"d = d.dropna(subset=[{names}])")
    if subset:
        r.append(f"d <- subset(d, {condition_text(subset)})")
        python.append(f"d = d[{_python(subset, in_formula=False)}]")
    if r:
        r.append("d <- droplevels(d)")
        python.append('d = d.apply(lambda c: c.cat.remove_unused_categories() if c.dtype == "category" else c)')
    return Code("\n".join(r), "\n".join(python))


@lru_cache(maxsize=256)
def fit_code(name: str, design: Design, method: Method, event: str | None = None) -> Code:
    """Code that fits a model and keeps the fit in the variable `name`. `event` is a level of a two-level outcome."""
    formula, estimator = design.formula, estimator_for(method)
    terms = [":".join(map(patsy_factor, term)) for term in formula.terms]
    terms += [f"C({_python_name(column, in_formula=True)})" for column in method.absorb]
    right = " + ".join(terms if formula.intercept else ["0", *terms]) or "1"
    outcome = patsy_factor(formula.outcome)
    python = f"{outcome if event is None else f'I(({outcome} == {quoted(event)}) * 1)'} ~ {right}"
    literal = repr(python) if '"' in python else quoted(python)
    r = unparse(respell(parse(formula.text), as_text))
    r += "".join(f" + factor({quote_name(as_text(column))})" for column in method.absorb)
    helper = _PYTHON_POLY * any(factor.is_orthogonal for factor in formula.factors)
    return Code(
        f"{name} <- {estimator.r.format(formula=r)}", f"{helper}{name} = {estimator.python.format(formula=literal)}"
    )


def joined(*parts: Code) -> Code:
    return Code(
        "\n".join([part.r for part in parts if part.r]),
        "\n".join([part.python for part in parts if part.python]),
        "\n".join([part.stata for part in parts if part.stata]),
    )


def bracketed(code: Code) -> Code:
    return Code(f"({code.r})", f"({code.python})", code.stata and f"({code.stata})", code.stata_steps)


OPENING = Code("", "import numpy as np\nimport statsmodels.formula.api as smf\nfrom scipy import stats", stata.HEADING)


def further_imports(solutions: Iterable[Code]) -> Code:
    """The import for statsmodels' own regressions and tests, if one of these solutions calls one."""
    is_needed = any("sm.stats." in code.python or "sm.OLS(" in code.python for code in solutions)
    return Code("", "import statsmodels.api as sm" if is_needed else "")


@lru_cache(maxsize=4096)
def _templates(formula: str) -> Code:
    """A calculation in both languages, with a {field} for each input."""

    def spell_r(node: Node, parts: list[str]) -> str | None:
        if node.op == "name":
            return "{" + node.text.replace(".", "_") + "}"
        if node.op == "call" and FUNCTIONS[node.text].r:
            return FUNCTIONS[node.text].r.format(", ".join(parts))
        return " / ".join(parts) if node.op == "/" else None

    def spell_python(node: Node, parts: list[str]) -> str | None:
        if node.op == "call" and node.text != "abs":  # A single number needs only Python's own `abs`.
            return FUNCTIONS[node.text].python.format(", ".join(parts))
        return " ** ".join(parts) if node.op == "^" else spell_r(node, parts)

    return Code(unparse(parse(formula), spell_r), unparse(parse(formula), spell_python))


@lru_cache(maxsize=1024)
def calculation_code(formula: str, inputs: tuple[Code, ...]) -> Code:
    """A formula with each input's own code in place of its name. Students who have the rows all get the same code."""
    templates = _templates(formula)
    names = {name.replace(".", "_"): code for name, code in zip(inputs_of(formula), inputs, strict=True)}
    return Code(
        templates.r.format_map({name: code.r for name, code in names.items()}),
        templates.python.format_map({name: code.python for name, code in names.items()}),
        *stata.calculation(formula, names),
    )
