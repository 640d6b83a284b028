"""The form for a data file's codebook: what a row is, and each column's words, codes and missing values."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django import forms

from slopewise.core.tables.missing_codes import same_code
from slopewise.generator.assignment.fields import FileCodebook, Variable, validate
from slopewise.web.staff.inspect_data import ColumnInfo, DataInfo, Fields

# A code or a name may hold an equals sign of its own, as `<=5` does.
_CODE_AND_NAME = re.compile(r"(.*?[^<>\s])\s*[=\t](.*)")
_HEADING_WITH_UNIT = re.compile(r"(\w.*?) *[(\[]((?:[^\W\d]|[%$€£°])[^()\[\]=,]*)[)\]]")
_NOT_A_UNIT = re.compile(r"\b(?:log|ln)", re.IGNORECASE)
_LOGS = [("", "No"), ("log", "Yes, the natural log"), ("log10", "Yes, to base 10"), ("log2", "Yes, to base 2")]
_MEANINGS = [("missing", "Missing"), ("real", "A real value")]
_DECIMALS = [("", "As the file shows"), (".", "Point, as in 1.5"), (",", "Comma, as in 1,5")]


class ColumnFields(NamedTuple):
    column: ColumnInfo
    words: list[forms.BoundField]
    suspected: list[forms.BoundField]
    coding: list[forms.BoundField]
    is_coded: bool
    """Whether the instructor has filled in any of the `coding` fields."""


def _as_line(codes: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(codes)
    return line.getvalue()


def _words(label: str, initial: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, initial=initial, max_length=200, required=False, **options)


def _two_codes(column: ColumnInfo) -> list[str]:
    """The values of a column that could be the outcome of a logistic regression. Empty for any other."""
    codes = [code for code in column.values if code not in column.suspected]
    return codes if len(codes) == 2 else []


def _from_heading(column: ColumnInfo) -> tuple[str, str]:
    """The label and unit that a heading such as `Age (years)` suggests."""
    found = _HEADING_WITH_UNIT.fullmatch(column.name)
    if not found or column.is_text or column.label or _two_codes(column) or _NOT_A_UNIT.search(found[2]):
        return column.label, column.unit
    label = found[1]
    return label[0].lower() + label[1:] if label.split()[0].istitle() else label, found[2]


def _listed(line: str | None) -> list[str]:
    items = next(csv.reader([line or ""], skipinitialspace=True), [])
    return list(filter(None, map(str.strip, items)))


class CodebookForm(forms.Form):
    def __init__(self, posted: Mapping[str, Any] | None, data: DataInfo, codebook: Fields) -> None:
        super().__init__(posted, label_suffix="")
        self._data, self._codebook, self._spec = data, codebook, validate(FileCodebook, codebook)
        self.fields["case"] = _words("What one row is", codebook.get("case", ""), help_text="Such as worker or county.")
        if self._spec.decimal or any("`decimal" in column.fault for column in data.columns):
            self.fields["decimal"] = forms.ChoiceField(
                label="Decimal mark", choices=_DECIMALS, initial=self._spec.decimal, required=False
            )
        for place, column in enumerate(data.columns):
            self.fields |= {f"{part}-{place}": field for part, field in self._fields_of(column)}

    def _variable(self, column: ColumnInfo) -> Variable:
        return self._spec.variables.get(column.name, Variable())

    def _asked_codes(self, column: ColumnInfo) -> dict[str, int]:
        """The suspected codes to ask about. One that was called real stays, so that the answer can be changed."""
        return column.unanswered(self._variable(column).model_copy(update={"real": ()}))

    def _fields_of(self, column: ColumnInfo) -> Iterator[tuple[str, forms.Field]]:
        variable = self._variable(column)
        # A suggestion is made only once, so that it can be deleted.
        label, unit = (column.label, column.unit) if self._codebook.get("variables") else _from_heading(column)
        yield "label", _words("Label", variable.label or label)
        if not column.is_text or column.fault:
            yield "unit", _words("Unit", variable.unit or unit)
        if not self._data.is_upload:
            return
        if "`levels`" in column.fault or variable.levels:
            yield "levels", forms.CharField(
                label="Groups", initial=_as_line(variable.levels), max_length=10_000, required=False,
                help_text="With commas between them. A value that differs only in its capitals joins its group.",
            )  # fmt: skip
        for number, (code, count) in enumerate(self._asked_codes(column).items()):
            yield f"suspected{number}", forms.ChoiceField(
                label=f"{code} in {count:,} row{'s' * (count != 1)} is", choices=_MEANINGS, required=False,
                initial="real" if same_code(code) in variable.known_codes else None, widget=forms.RadioSelect,
            )  # fmt: skip
        if column.values or variable.values:
            names = variable.values or {code: "" for code in column.values if code not in column.suspected}
            yield "names", forms.CharField(
                label="Names of the codes", required=False, max_length=10_000,
                initial="\n".join(f"{code} = {name}" for code, name in names.items()),
                widget=forms.Textarea({"rows": min(len(names) + 1, 6)}),
                help_text="As in 1 = male. Naming the codes makes the column a set of groups.",
            )  # fmt: skip
        for number, code in enumerate(_two_codes(column)):
            yield f"event{number}", _words(
                f"For {code}: the odds of …", variable.events.get(variable.values.get(code) or code, ""),
                help_text=f"For a logistic outcome, such as {('failing', 'passing')[number]}.",
            )  # fmt: skip
        yield "missing", _words("Codes for missing", _as_line(variable.missing), help_text="With commas between them.")
        if not column.is_text:
            yield "logged", forms.ChoiceField(
                label="Already logged", choices=_LOGS, initial=variable.logged, required=False,
                help_text="If so, give the label and unit of what was logged.",
            )  # fmt: skip
        yield "randomized", forms.BooleanField(
            label="Randomized: chance decided it", required=False, initial=column.name in self._spec.randomized
        )  # fmt: skip

    def _bound(self, place: int, *parts: str) -> list[forms.BoundField]:
        return [self[f"{part}-{place}"] for part in parts if f"{part}-{place}" in self.fields]

    def rows(self) -> Iterator[ColumnFields]:
        for place, column in enumerate(self._data.columns):
            variable = self._variable(column)
            coding = self._bound(place, "names", "event0", "event1", "missing", "logged", "randomized")
            suspected = self._bound(place, *(f"suspected{number}" for number in range(len(column.suspected))))
            is_coded = any((variable.values, variable.events, variable.missing, variable.logged))
            is_coded |= column.name in self._spec.randomized
            is_coded |= self.is_bound and any(field.errors or field.name in self.changed_data for field in coding)
            yield ColumnFields(column, self._bound(place, "label", "unit", "levels"), suspected, coding, is_coded)

    def clean(self) -> dict[str, Any]:
        self._entries = {}
        for place, column in enumerate(self._data.columns):
            try:
                self._entries[column.name] = self._entry(place, column)
            except forms.ValidationError as error:
                self.add_error(f"names-{place}", error)
        return self.cleaned_data

    def _entry(self, place: int, column: ColumnInfo) -> Fields:
        """The column's entry under `variables`. Fields that the form lacks, such as `groups`, stay as they were."""
        typed = {part: self.cleaned_data.get(f"{part}-{place}") for part, _ in self._fields_of(column)}
        said: Fields = {part: typed[part] for part in ("label", "unit", "logged") if part in typed}
        said |= {part: "" for part in ("label", "unit") if said.get(part) == getattr(column, part)}
        if self._data.is_upload:
            answers = {code: typed[f"suspected{number}"] for number, code in enumerate(self._asked_codes(column))}
            missing = [*_listed(typed["missing"]), *(code for code in answers if answers[code] == "missing")]
            said["missing"] = list(dict.fromkeys(missing))
            said["real"] = [code for code in answers if answers[code] == "real" and code not in missing]
            said["values"] = _names(typed.get("names") or "", column, missing)
            if "levels" in typed:
                said["levels"] = _listed(typed["levels"])
            if codes := _two_codes(column):
                events = {said["values"].get(code, code): typed[f"event{at}"] for at, code in enumerate(codes)}
                said["events"] = {level: words for level, words in events.items() if words}
        entry = self._codebook.get("variables", {}).get(column.name, {}) | said
        return {name: value for name, value in entry.items() if value}

    def codebook(self) -> Fields:
        """The codebook for the assignment file. Entries for columns that the file lacks are left out."""
        typed, columns = self.cleaned_data, self._data.columns
        randomized = [column.name for place, column in enumerate(columns) if typed.get(f"randomized-{place}")]
        said: Fields = {"sheet": self._data.sheet, "case": typed["case"], "decimal": typed.get("decimal")}
        if self._data.is_upload and randomized != list(self._spec.randomized):
            said |= {"design": "experiment" if randomized else "", "randomized": randomized}
        # A randomized column needs an entry, since an exercise need not use it.
        said["variables"] = {name: entry for name, entry in self._entries.items() if entry or name in randomized}
        return {name: value for name, value in (self._codebook | said).items() if value}


def _names(text: str, column: ColumnInfo, missing: Sequence[str]) -> dict[str, str]:
    """The name of each code, from lines such as `1 = male`. Every code that is not missing needs one, or none does."""
    names = {}
    for line in filter(str.strip, text.splitlines()):
        if not (found := _CODE_AND_NAME.fullmatch(line.strip())):
            raise forms.ValidationError(f"In '{column.name}', write each code on a line of its own, as in 1 = male.")
        names[found[1]] = found[2].strip()
    left_out = set(map(same_code, missing))
    names = {code: name for code, name in names.items() if name and same_code(code) not in left_out}
    known = left_out | set(map(same_code, names))
    if names and (unnamed := [code for code in column.values if same_code(code) not in known]):
        raise forms.ValidationError(
            f"In '{column.name}', name {', '.join(unnamed)} too, or list what is missing under Codes for missing."
        )
    return names
