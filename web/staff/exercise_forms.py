"""The two forms that turn a data set into an exercise: its model, then its questions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict

from slopewise.core.errors import SlopewiseError
from slopewise.core.formula.parser import quote_name
from slopewise.core.formula.terms import Formula, parse_formula
from slopewise.generator.assignment.fields import MAX_SAMPLE, FileCodebook, MethodFields, Variable, validate
from slopewise.generator.registry.displays import all_displays
from slopewise.generator.registry.kinds import all_kinds
from slopewise.generator.sampling.unanswered_codes import doubt_about
from slopewise.web.staff.inspect_data import ColumnInfo, DataInfo, Fields, Offer, Offers
from slopewise.workflows.new.further import FURTHER_DISPLAYS

_INTERACTIONS = 3  # The form has rows for this many. More can be written as a formula.
_ASKED_FIRST = ("specify-model", "fit-model")  # Once ticked, these lead, since the other answers come from the fit.
_NUMBER = "number"
_REFERENCE = "reference:"
METHOD_FIELDS = tuple(MethodFields.model_fields)
_FAMILIES = [
    ("", "Logistic if the outcome has two values, and else linear"),
    ("linear", "Linear"),
    ("logistic", "Logistic"),
]
_ERRORS = [
    ("", "The usual ones"), ("hc0", "Robust, HC0"), ("hc1", "Robust, HC1, as in Stata"), ("hc2", "Robust, HC2"),
    ("hc3", "Robust, HC3, as in R"),
]  # fmt: skip


def method_of(exercise: Fields) -> Fields:
    """The fields that say how the exercise is fitted, without those that have their default."""
    given = {name: exercise[name] for name in METHOD_FIELDS if name in exercise}
    return validate(MethodFields, given).model_dump(mode="json", exclude_defaults=True)


class ModelChoice(NamedTuple):
    """What has been chosen for an exercise so far. It travels in each step's address, so Back and Reload keep it."""

    data: str
    exercise: str
    """The id of the exercise that is being edited. Empty for a new one."""
    model: str
    references: dict[str, str]
    """The reference group of each predictor that is to be a category."""
    method: Fields = {}
    """Those of `METHOD_FIELDS` that do not have their default."""

    @classmethod
    def from_query(cls, query: QueryDict) -> "ModelChoice":
        references = {name.removeprefix(_REFERENCE): query[name] for name in query if name.startswith(_REFERENCE)}
        method = method_of({name: query.getlist(name) if name == "absorb" else query[name] for name in query})
        return cls(query.get("data", ""), query.get("exercise", ""), query.get("model", ""), references, method)

    @property
    def query(self) -> str:
        parts = {"data": self.data, "exercise": self.exercise, "model": self.model}
        parts |= {_REFERENCE + name: level for name, level in self.references.items()}
        return urlencode({name: value for name, value in (parts | self.method).items() if value}, doseq=True)

    def applied_to(self, exercise: Fields, codebook: Fields) -> Fields:
        """The exercise with this model. Of its own entries under `variables`, only the levels change."""
        if not self.model:
            return exercise
        variables, described = dict(exercise.get("variables", {})), validate(FileCodebook, codebook).variables
        for name in parse_formula(self.model).columns:
            entry = dict(variables.pop(name, {}))
            if name not in self.references:
                entry.pop("levels", None)
            elif Variable(**entry).levels[:1] != (self.references[name],):
                # These replace the codebook's levels, which may be what joins two spellings of a group.
                reference, known = self.references[name], described.get(name, Variable()).levels
                entry["levels"] = list(dict.fromkeys([reference, *(known if reference in known else ())]))
            variables |= {name: entry} if entry else {}
        kept = {name: value for name, value in exercise.items() if name in self.method or name not in METHOD_FIELDS}
        whole = kept | {"variables": variables, "model": self.model} | self.method
        return {name: value for name, value in whole.items() if value != {}}


class ModelRow(NamedTuple):
    column: ColumnInfo
    label: str
    is_predictor: forms.BoundField
    kind: forms.BoundField


class ModelForm(forms.Form):
    formula = forms.CharField(
        label="Or write the model", max_length=2000, required=False, widget=forms.TextInput({"class": "long"}),
        help_text="For logs, squares and the like, as in log(wage) ~ educ + I(age^2). It replaces the choices above.",
    )  # fmt: skip

    def __init__(
        self, posted: Mapping[str, Any] | None, data: DataInfo, codebook: FileCodebook, before: ModelChoice
    ) -> None:
        """`codebook` has what the exercise starts from. `before` fills the form in."""
        super().__init__(posted, label_suffix="")
        self._columns, self._before = data.columns, before
        self._variables = [codebook.variables.get(column.name, Variable()) for column in data.columns]
        names = [(str(place), column.name) for place, column in enumerate(data.columns)]
        outcomes = [choice for at, choice in enumerate(names) if not self._is_category(at) or self._is_binary(at)]
        self.fields["outcome"] = forms.ChoiceField(label="Outcome", choices=[("", "Choose"), *outcomes], required=False)
        self._add_method_fields(before, data.case_labels)
        for place, column in enumerate(data.columns):
            kinds = [(_NUMBER, "A number")] * (not self._is_category(place))
            kinds += [(str(at), f"Groups, compared with {level}") for at, level in enumerate(self._levels(place))]
            self.fields[f"use-{place}"] = forms.BooleanField(label=f"Use {column.name} as a predictor", required=False)
            self.fields[f"kind-{place}"] = forms.ChoiceField(
                label=f"Treat {column.name} as", choices=kinds or [("", "Too many groups")], required=False
            )
            if (reference := before.references.get(column.name)) in self._levels(place):
                self.initial[f"kind-{place}"] = str(self._levels(place).index(reference))
        for number in range(1, _INTERACTIONS + 1):
            for side in ("first", "second"):
                self.fields[f"{side}-{number}"] = forms.ChoiceField(
                    label=f"Interaction {number}, {side} predictor", choices=[("", "None"), *names], required=False
                )
        if before.model:
            self.initial |= self._as_ticks(before.model) or {"formula": before.model}

    def _add_method_fields(self, before: ModelChoice, case_labels: str) -> None:
        # An assignment file may spell a column in another letter case.
        named = [before.method.get("cluster"), before.method.get("case_weights"), *before.method.get("absorb", ())]
        names = dict.fromkeys([*(column.name for column in self._columns), *filter(None, [case_labels, *named])])
        columns = [(name, name) for name in names]
        for name, label, choices in (
            ("family", "Kind of regression", _FAMILIES),
            ("errors", "Standard errors", _ERRORS),
            ("cluster", "Cluster the standard errors by", [("", "Nothing"), *columns]),
            ("case_weights", "Weight the cases by", [("", "Nothing"), *columns]),
        ):
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        self.fields["absorb"] = forms.MultipleChoiceField(
            label="Absorb the fixed effects of", choices=columns, required=False, widget=forms.CheckboxSelectMultiple
        )
        self.initial |= before.method
        # The family is named only where the outcome would not give it, so that it follows a change of outcome.
        family = self.initial.pop("family", "linear")
        with suppress(SlopewiseError):
            if before.model and family != self._usual_family(parse_formula(before.model), self.initial):
                self.initial["family"] = family

    def _usual_family(self, formula: Formula, chosen: Mapping[str, Any]) -> str:
        """A logistic regression can have none of the other fields of a method."""
        binary = {column.name for place, column in enumerate(self._columns) if self._is_binary(place)}
        is_binary = formula.outcome.is_bare and formula.outcome.columns[0] in binary
        return "logistic" if is_binary and not any(chosen.get(name) for name in METHOD_FIELDS) else "linear"

    @property
    def has_method(self) -> bool:
        return any(self[name].value() for name in METHOD_FIELDS)

    def _is_binary(self, place: int) -> bool:
        return self._columns[place].is_binary(self._variables[place])

    def _is_category(self, place: int) -> bool:
        return self._columns[place].is_category(self._variables[place])

    def _levels(self, place: int) -> tuple[str, ...]:
        return self._columns[place].levels(self._variables[place])

    def _as_ticks(self, model: str) -> dict[str, Any] | None:
        """The choices that give this model, or None if it can only be written."""
        try:
            formula = parse_formula(model)
        except SlopewiseError:
            return None
        places = {column.name: str(place) for place, column in enumerate(self._columns)}
        factors = (formula.outcome, *formula.factors)
        if not all(each.is_bare and not each.as_category and each.columns[0] in places for each in factors):
            return None
        terms = [[places[factor.columns[0]] for factor in term] for term in formula.terms]
        pairs = [term for term in terms if len(term) > 1]
        has_main_effects = all(len(pair) == 2 and [pair[0]] in terms and [pair[1]] in terms for pair in pairs)
        if not formula.intercept or len(pairs) > _INTERACTIONS or not has_main_effects:
            return None
        ticks: dict[str, Any] = {"outcome": places[formula.outcome.columns[0]]}
        for number, (first, second) in enumerate(pairs, 1):
            ticks |= {f"first-{number}": first, f"second-{number}": second}
        return ticks | {f"use-{term[0]}": True for term in terms}

    def rows(self) -> Iterator[ModelRow]:
        for place, (column, variable) in enumerate(zip(self._columns, self._variables, strict=True)):
            yield ModelRow(column, variable.label or column.label, self[f"use-{place}"], self[f"kind-{place}"])

    def pairs(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"first-{number}"], self[f"second-{number}"]) for number in range(1, _INTERACTIONS + 1)]

    def _ticked_model(self) -> str:
        typed = self.cleaned_data
        pairs = [pair for a, b in self.pairs() if any(pair := (typed.get(a.name, ""), typed.get(b.name, "")))]
        if any(first == second or not (first and second) for first, second in pairs):
            raise forms.ValidationError("An interaction needs two different predictors.")
        names = {str(place): quote_name(column.name) for place, column in enumerate(self._columns)}
        predictors = [place for place in names if typed.get(f"use-{place}") or any(place in pair for pair in pairs)]
        if not typed.get("outcome"):
            raise forms.ValidationError("Choose the outcome.")
        if not predictors:
            raise forms.ValidationError("Tick at least one predictor.")
        if typed["outcome"] in predictors:
            raise forms.ValidationError("The outcome cannot also be a predictor.")
        # An unchanged model keeps its own order of terms, which students' output follows.
        if self._before.model and all(name.startswith("kind-") or name in METHOD_FIELDS for name in self.changed_data):
            return self._before.model
        terms = [*(names[place] for place in predictors), *(f"{names[a]}:{names[b]}" for a, b in pairs)]
        return f"{names[typed['outcome']]} ~ {' + '.join(terms)}"

    def clean(self) -> dict[str, Any]:
        model = self.cleaned_data.get("formula") or self._ticked_model()
        try:
            formula = parse_formula(model)
        except SlopewiseError as error:
            raise forms.ValidationError(str(error)) from None
        references = {}
        for place, column in enumerate(self._columns):
            # A category's first group is its reference already.
            usual = "0" if self._is_category(place) else _NUMBER
            kind = self.cleaned_data.get(f"kind-{place}") or usual
            had_one = column.name in self._before.references and kind != _NUMBER and self._levels(place)
            if column.name in formula.predictors and (kind != usual or had_one):
                references[column.name] = self._levels(place)[int(kind)]
        chosen = {name: value for name in METHOD_FIELDS if (value := self.cleaned_data.get(name))}
        method = method_of({"family": self._usual_family(formula, chosen)} | chosen)
        self._before = self._before._replace(model=model, references=references, method=method)
        for column, variable in zip(self._columns, self._variables, strict=True):
            if column.name in formula.columns and (codes := column.unanswered(variable)):
                self.add_error(None, f"{doubt_about(column.name, codes)} Answer that under Describe the columns.")
        return self.cleaned_data

    @property
    def choice(self) -> ModelChoice:
        """What the form has been given so far, even if a suspected code still keeps it from being valid."""
        return self._before


class QuestionsForm(forms.Form):
    title = forms.CharField(label="Heading", max_length=200, required=False)
    text = forms.CharField(
        label="Introduction", max_length=10_000, required=False, widget=forms.Textarea({"rows": 2}),
        help_text="Optional. Markdown and $maths$ work.",
    )  # fmt: skip
    sample = forms.IntegerField(
        label="Rows for each student", min_value=2, max_value=MAX_SAMPLE, required=False,
        help_text="Left empty, everyone gets every row, and so the same answers.",
    )  # fmt: skip
    show = forms.MultipleChoiceField(label="Show students", widget=forms.CheckboxSelectMultiple)
    essay = forms.CharField(
        label="A question of your own, for a person to mark", max_length=10_000, required=False,
        widget=forms.Textarea({"rows": 2}),
    )  # fmt: skip
    rubric = forms.CharField(
        label="Its rubric", max_length=10_000, required=False, widget=forms.Textarea({"rows": 2}),
        help_text="One point to look for on each line.",
    )  # fmt: skip

    def __init__(self, posted: Mapping[str, Any] | None, offers: Offers, exercise: Fields) -> None:
        """`exercise` has the fields that the exercise already has."""
        initial = {name: exercise.get(name) for name in ("title", "text")}
        initial |= {"sample": None if offers.sample == "all" else offers.sample, "show": offers.displays}
        self._exercise, self._offers = exercise, list(offers.questions)
        self._essay: Fields = {"kind": "essay"}
        # An essay that comes last is shown in the boxes for one's own question, where its words can be changed.
        ticked = [offer for offer in self._offers if offer.is_ticked]
        if ticked and ticked[-1].asked["kind"] == "essay" and ticked[-1].asked.get("text"):
            self._offers.remove(ticked[-1])
            self._essay = ticked[-1].asked
            rubric = self._essay.get("rubric", [])
            initial |= {
                "essay": self._essay["text"],
                "rubric": rubric if isinstance(rubric, str) else "\n".join(rubric),
            }
        super().__init__(posted, initial=initial, label_suffix="")
        offered = {*offers.allowed_displays, *offers.displays}
        self.fields["show"].choices = [(name, each.summary) for name, each in all_displays().items() if name in offered]
        self.subjects = offers.subjects
        self.fields["show"].required = bool(initial["show"])
        self._has_data = bool(offers.sample)
        for place, (asked, _, is_ticked, can_be_written, _) in enumerate(self._offers):
            name = asked.get("id") or asked["kind"]
            self.fields[f"ask-{place}"] = forms.BooleanField(label=name, initial=is_ticked, required=False)
            self.fields[f"points-{place}"] = forms.FloatField(
                label=f"Points for {name}", initial=asked.get("points", 1), min_value=0, max_value=1000, required=False,
                widget=forms.NumberInput({"placeholder": "1"}),
            )  # fmt: skip
            if can_be_written:
                self.fields[f"written-{place}"] = forms.BooleanField(
                    label="In their own words", initial=asked.get("answer") == "written", required=False
                )

    def displays(self, further: bool) -> list[Any]:
        """The boxes for the displays of a first course with any that are ticked, or for the others."""
        return [
            box
            for box in self["show"].subwidgets
            if further == (box.data["value"] in FURTHER_DISPLAYS and not box.data["selected"])
        ]

    def rows(
        self, ticked: bool, subject: str = ""
    ) -> list[tuple[Offer, forms.BoundField, forms.BoundField, forms.BoundField | None]]:
        return [
            (offer, self[f"ask-{at}"], self[f"points-{at}"], self[f"written-{at}"] if offer.can_be_written else None)
            for at, offer in enumerate(self._offers)
            if (offer.is_ticked, offer.subject) == (ticked, subject)
        ]

    def _asked(self) -> Iterator[Fields]:
        typed = self.cleaned_data
        offers = list(enumerate(self._offers))
        if any(
            typed.get(f"ask-{at}") and not each.is_ticked and _rank(each) < len(_ASKED_FIRST) for at, each in offers
        ):
            offers.sort(key=lambda each: _rank(each[1]))
        for place, offer in offers:
            if typed.get(f"ask-{place}"):
                points = typed.get(f"points-{place}")
                own = {"points": "" if points in (None, 1) else f"{points:g}"}
                if offer.can_be_written:
                    own["answer"] = "written" if typed.get(f"written-{place}") else ""
                yield _updated(offer.asked, own)
        if typed.get("essay"):
            rubric = [line.strip() for line in typed.get("rubric", "").splitlines() if line.strip()]
            yield _updated(self._essay, {"text": typed["essay"], "rubric": rubric})

    def clean(self) -> dict[str, Any]:
        if not any(self._asked()):
            raise forms.ValidationError("Tick at least one question.")
        return self.cleaned_data

    def exercise(self, is_upload: bool) -> Fields:
        typed, asked = self.cleaned_data, list(self._asked())
        said = {name: typed[name] for name in ("title", "text", "show")}
        said |= {"sample": typed["sample"] or "all"} if self._has_data else {}
        # Otherwise `specify-model` would hand out every column that the file's codebook describes.
        chooses_columns = any(all_kinds()[each["kind"]].needs_other_columns for each in asked)
        if chooses_columns and is_upload and "model" in self._exercise and "columns" not in self._exercise:
            said["columns"] = list(parse_formula(self._exercise["model"]).columns)
        return _updated(self._exercise, said | {"ask": [each if len(each) > 1 else each["kind"] for each in asked]})


def _rank(offer: Offer) -> int:
    kind = offer.asked["kind"]
    return _ASKED_FIRST.index(kind) if kind in _ASKED_FIRST else len(_ASKED_FIRST)


def _updated(fields: Fields, said: Fields) -> Fields:
    """`fields` with what was `said`. An empty value removes its field."""
    return {name: value for name, value in (fields | said).items() if value or name not in said}
