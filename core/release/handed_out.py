"""Which columns students get. A teacher's file may hold private ones, so it is those that the exercise uses or names.

The first releases stored every column of a whole file. Marking still reads those rows, but whatever is handed out goes
through here.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from slopewise.core.formula.functions import SUMMARIES
from slopewise.core.formula.parser import names_in, parse
from slopewise.core.release import BaseRelease
from slopewise.core.release.records import Sheet, Variant
from slopewise.core.tables.data import Data

_SUMMARY_OF_A_COLUMN = re.compile(rf"\b(?:{'|'.join(SUMMARIES)})\[([^\]]+)\]")
_DESCRIBING = ("describe", "count", "share", "correlation-between", "distribution-shape")
_VARIABLES_ARE = "The variables are "
_BETWEEN_VARIABLES = re.compile(r"(, | and )(?![^()]*\))")


def columns_named(fields: Mapping[str, Any], models: Iterable[str], *, offers_variables: bool) -> set[str]:
    """What a student with these models gets, short of `columns: all`. `fields` is the exercise's definition.

    A question `offers_variables` if the student chooses among those that `variables` describes.
    """
    conditions = [name for condition in fields.get("require", ()) for name in names_in(parse(condition))]
    questions = fields["ask"].values()
    # In a summary, a name from the model as written may only stand in for one that `vary` chooses.
    summarized = {*columns_summarized(conditions, questions), *columns_described(questions)} - _names_in(
        _models_of(fields)
    )
    named = summarized | _names_in([*models, fields.get("subset", "")]) | {fields.get("case_labels", "")}
    named |= _method_columns(fields)
    return named.union(fields.get("columns") or (fields.get("variables", ()) if offers_variables else ()))


def columns_summarized(quantities: Iterable[str], questions: Iterable[Mapping[str, Any]]) -> list[str]:
    """The columns that these quantities, or an instructor's own calculations, name as in mean[age]."""
    formulas = [
        each.get("formula", "")
        for question in questions
        for each in (question, *(question.get("mistakes") or {}).values())
    ]
    return _SUMMARY_OF_A_COLUMN.findall(" ".join([*quantities, *formulas]))


def columns_described(questions: Iterable[Mapping[str, Any]]) -> list[str]:
    """The columns that questions on descriptive statistics name, in their conditions too."""
    names: list[str] = []
    for question in (each for each in questions if each["kind"] in _DESCRIBING):
        named = question.get("column") or question.get("distinct") or question.get("columns", ())
        names += [named] if isinstance(named, str) else named
        names += sorted(_names_in([question.get("where", ""), question.get("among", "")]) - {"TRUE", "FALSE"})
    return list(dict.fromkeys(names))


def _models_of(fields: Mapping[str, Any]) -> list[str]:
    models = [fields.get("model", ""), *fields.get("models", {}).values()]
    return [each if isinstance(each, str) else each["model"] for each in models]


def _method_columns(fields: Mapping[str, Any]) -> set[str]:
    """The columns of the clusters, weights and fixed effects, whether the exercise or one of its models names them."""
    places = [fields, *(each for each in fields.get("models", {}).values() if not isinstance(each, str))]
    named = ((each.get("cluster"), each.get("case_weights"), *each.get("absorb", ())) for each in places)
    return {name for names in named for name in names if name}


def _names_in(expressions: Iterable[str]) -> set[str]:
    return {name for text in expressions if text for name in names_in(parse(text))}


@lru_cache(maxsize=256)
def _allowed_by(definition: str) -> frozenset[str] | None:
    """The columns that any of an exercise's students may get, or None for all that are stored."""
    fields = msgspec.json.decode(definition)
    if fields.get("columns") == "all" or isinstance(fields.get("sample"), int):
        return None
    offers_variables = any(question["kind"] == "specify-model" for question in fields["ask"].values())
    vary = fields.get("vary", [])
    choices = [name for names in (vary.values() if isinstance(vary, dict) else [vary]) for name in names]
    return frozenset(columns_named(fields, _models_of(fields), offers_variables=offers_variables).union(choices))


def without_private_columns(rows: Data, definition: str) -> Data:
    """The very same object if it has none."""
    allowed = _allowed_by(definition)
    if allowed is None or allowed.issuperset(rows.columns):
        return rows
    return rows.select(name for name in rows.columns if name in allowed)


def _definition(release: BaseRelease, exercise: str) -> str:
    return next(each.definition for each in release.assignment.exercises if each.id == exercise)


def rows_to_hand_out(release: BaseRelease, exercise: str, digest: str) -> Data:
    return without_private_columns(release.data(digest), _definition(release, exercise))


def sheet_to_hand_out(release: BaseRelease, variant: Variant, sheet: Sheet) -> Sheet:
    if _VARIABLES_ARE not in sheet.introduction:
        return sheet
    definition = _definition(release, variant.exercise)
    if _allowed_by(definition) is None:
        return sheet
    return without_private_variables(sheet, release.data(variant.data), definition)


def problems_to_hand_out(release: BaseRelease, student: str) -> list[tuple[Variant, Sheet]]:
    issued = zip(release.variants(student), release.sheets(student), strict=True)
    return [(variant, sheet_to_hand_out(release, variant, sheet)) for variant, sheet in issued]


def without_private_variables(sheet: Sheet, rows: Data, definition: str) -> Sheet:
    """The introduction to `specify-model` ends with a list of the stored columns, which has to match the file."""
    private = rows.columns.keys() - without_private_columns(rows, definition).columns.keys()
    if not private:
        return sheet
    opening, lead, listing = sheet.introduction.rpartition(_VARIABLES_ARE)
    pieces = [", ", *_BETWEEN_VARIABLES.split(listing.removesuffix("."))]
    # A label may hold a comma or an "and", so each piece keeps the link that came before it.
    kept = [pair for pair in zip(pieces[::2], pieces[1::2], strict=True) if not _is_among(pair[1], private)]
    if not lead or 2 * len(kept) == len(pieces):
        return sheet
    if len(kept) > 1 and _is_among(pieces[-1], private):
        kept[-1] = " and ", kept[-1][1]
    listing = "".join(link + variable for link, variable in kept).removeprefix(kept[0][0])
    return replace(sheet, introduction=f"{opening}{lead}{listing}.")


def _is_among(variable: str, columns: Iterable[str]) -> bool:
    return any(variable == name or variable.endswith(f" ({name})") for name in columns)
