"""The fields of assignment files and codebooks."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema, model_serializer

from slopewise.core.errors import suggest
from slopewise.core.estimation.specification import Method
from slopewise.core.tables.missing_codes import same_code
from slopewise.generator.assignment.yaml_with_lines import PlacedError, place_of

MAX_SAMPLE = 1_000_000  # Keeps a mistyped size from filling the memory.


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _in_lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Scalar = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
"""Text that YAML editors would take for a number or a boolean."""
Words = Annotated[tuple[Scalar, ...], BeforeValidator(_listed, json_schema_input_type=list[Scalar] | Scalar)]
Id = Annotated[Scalar, Field(pattern=r"^\w[\w-]{0,63}$")]
Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Tolerance(Spec):
    """With both, the wider counts."""

    absolute: Positive | None = None
    relative: Annotated[float, Field(gt=0, lt=1)] | None = None
    """A share of the key: 0.01 is 1%."""

    def around(self, key: float) -> float | None:
        """How far an answer may lie to either side of this key."""
        return max(self.absolute or 0, (self.relative or 0) * abs(key)) or None


def _tolerance(value: Any) -> Any:
    if isinstance(value, str):
        return {"relative": value[:-1].strip() + "e-2"} if value.endswith("%") else {"absolute": value}
    return value


class Marking(Spec):
    """Settings that a question takes from its exercise, and an exercise from its assignment."""

    tolerance: Annotated[
        Tolerance | None, BeforeValidator(_tolerance, json_schema_input_type=Tolerance | float | str)
    ] = None
    """Replaces the accepted range: 0.05, 1% of the key, or the wider of {absolute: 0.05, relative: 0.01}."""
    credit: dict[str, Share] = {}
    """The share of the points that a named mistake earns, by cause, as in {wrong-sign: 0.5}."""
    weights: dict[str, Share] = {}
    """What each fault costs in a written interpretation, as in {causal: 0.5}; 0 switches it off."""


class Presentation(Marking):
    style: Literal["default", "holbrook", "gullickson"] = "default"
    """Whose notation and standards of interpretation to follow."""
    software: Literal["r", "statsmodels", "stata", "spss", "excel"] = "r"
    """Whose layout regression output takes."""


class QuestionSpec(Marking):
    """What every question may have. Each kind adds its own options."""

    kind: str
    """The kind of question, which may add options of its own."""
    id: Id | None = None
    """Needed when a kind is asked twice; by default, the kind."""
    points: Annotated[float, Field(ge=0, le=1000)] = 1
    """What the question is worth."""
    text: str = ""
    """Your own wording, in Markdown with $maths$, shown before the generated question."""
    prompt: str = ""
    """Your own question in plain text, in place of the generated one. {name} stands for a value that it states."""
    model: Scalar | None = None
    """Which of the exercise's `models` to ask about; by default the last."""
    decimals: Annotated[int, Field(ge=0, le=15)] | None = None
    """The decimal places to ask for, in place of the default."""


class Variable(Spec):
    label: Scalar = ""
    """What sentences call it; by default, the column's name, or its label in a Stata, SPSS or SAS file."""
    unit: Scalar = ""
    """In the plural: dollars, years, deaths per 1,000 births. Differences in `percent` are percentage points."""
    one: Scalar = ""
    """The unit in the singular, where dropping an s will not do."""
    levels: Words = ()
    """Makes it a category. The first is the reference; give one level, or all of them. By default they are sorted."""
    values: dict[str, Scalar] = {}
    """Labels for coded values, as in {0: male, 1: female}. The first is the reference, and an empty label means
    missing. Students' files hold the labels."""
    missing: Words = ()
    """Codes in the file that stand for a missing value, as in [-99, refused]."""
    real: Words = ()
    """Values that look like such codes but are real, as a price of 999 is."""
    logged: Literal["log", "log2", "log10"] | None = None
    """The file holds this log of the variable: `log` (natural), `log2` or `log10`. The label and unit describe the
    original. Leave it out for a shifted log such as log(x + 1)."""
    groups: dict[str, Scalar] = {}
    """What sentences call each level's cases, as in {South: southern states}."""
    events: dict[str, Scalar] = {}
    """For a logistic outcome, the words after "the odds of" for each value, as in {1: passing, 0: failing}."""
    synonyms: Words = ()
    """Other words that students may use for it in written answers."""

    @property
    def known_codes(self) -> set[str]:
        """The values that the instructor has said are no code for a missing value, each in its one spelling."""
        return set(map(same_code, (*self.real, *self.values, *self.levels)))


class Codebook(Spec):
    title: Scalar = ""
    """The heading."""
    case: Scalar = "case"
    """What one row is."""
    cases: Scalar = ""
    """The plural of `case`, where adding an s will not do."""
    case_labels: Scalar = ""
    """The column that names each case, in prompts and plots."""
    variables: dict[str, Variable] = {}
    """By column, its label, unit, levels and codes."""
    source: str = ""
    """The credit printed under the data."""
    design: Literal["observational", "experiment"] = "observational"
    """In an experiment the predictor of interest was assigned at random, so causal wording is right."""
    randomized: Words = ()
    """An experiment's randomly assigned columns; by default, the first predictor that a question interprets."""

    @property
    def levels_in_file(self) -> dict[str, tuple[str, ...]]:
        """The `levels` that a data file spells out, by column. A column with `values` holds codes instead."""
        return {name: each.levels for name, each in self.variables.items() if each.levels and not each.values}


class FileCodebook(Codebook):
    """A codebook, with how to read its file."""

    sheet: Scalar = ""
    """The worksheet to read; by default, the one with the columns that the exercise names."""
    decimal: Literal[".", ","] | None = None
    """The data file's decimal mark, needed only where it is ambiguous."""


class SimulatedColumn(Spec):
    mean: Scalar = "0"
    """A formula over parameters, earlier columns and `row`. For a category, the score that is cut into levels."""
    sd: Scalar = "1"
    """Each value is the `mean` plus this times random noise. As a formula, it lets the spread grow with a predictor."""
    shape: Literal["normal", "uniform", "skewed"] = "normal"
    """The noise. `uniform` stays within 1.73 `sd` of the mean, and `skewed` has a long right tail."""
    decimals: Annotated[int, Field(ge=-6, le=8)] = 1
    """The digits to keep; -1 rounds to tens. Later columns use the rounded values."""
    range: tuple[float, float] | None = None
    """The least and greatest values. One outside is drawn again, up to six times, and then set to the limit."""
    shares: dict[str, Positive] | tuple[Positive, ...] = ()
    """Makes it a category: each level's share from the lowest scores up, as in {low: 1, high: 3}. A plain list follows
    the `levels`."""
    log_odds: Scalar = ""
    """Makes it an event, which is 1 with these log-odds and otherwise 0. A formula, like `mean`."""
    names: tuple[Scalar, ...] = ()
    """Makes it a column of case labels, drawn from these without repeats. Once they run out, they are numbered."""
    per: Scalar = ""
    """An earlier column. Rows that agree in it share one value of this column, as a state's rows do in a panel."""
    hidden: bool = False
    """Used by later columns but not handed out."""


class Simulation(Spec):
    rows: Annotated[int, Field(ge=3, le=MAX_SAMPLE)]
    """The sample size where an exercise gives none."""
    periods: Annotated[int, Field(ge=1, le=1000)] = 1
    """Makes a panel: each of a column's `names` has this many rows, in which `period` counts from 1."""
    parameters: dict[str, tuple[float, float]] = {}
    """Each is drawn once per student, evenly between its two limits."""
    columns: dict[str, SimulatedColumn]
    """The columns, which are made in order."""


class DatasetSpec(Codebook):
    """A bundled data set, or a scenario of your own."""

    field: str = ""
    licence: str = ""
    file: str = ""
    statsmodels: Annotated[str, Field(pattern=r"^\w*$")] = ""
    """In place of `file`, the name of a data set that is installed with statsmodels."""
    simulate: Simulation | None = None


class MethodFields(Spec):
    """How a model is estimated. One of several `models` may give these for itself."""

    family: Literal["linear", "logistic"] = "linear"
    """`logistic` is for an outcome with two values."""
    errors: Annotated[Literal["classical", "hc0", "hc1", "hc2", "hc3"], BeforeValidator(_in_lower_case)] = "classical"
    """The standard errors. `hc1` is Stata's `robust`, and `hc3` is the default of R's `vcovHC`."""
    cluster: Scalar = ""
    """The column by which the standard errors are clustered. Each student then draws whole clusters."""
    case_weights: Scalar = ""
    """The column of weights for weighted least squares, as in R's `lm(weights =)`."""
    absorb: Words = ()
    """Columns whose fixed effects are fitted but not shown."""

    @property
    def own_method(self) -> Method:
        errors = "hc1" if self.cluster and self.errors == "classical" else self.errors
        return Method(self.family, errors, self.cluster, self.case_weights, tuple(dict.fromkeys(self.absorb)))


class ModelFields(MethodFields):
    """One of an exercise's `models`, with the fields in which its method differs from the exercise's."""

    model: str
    """In R's notation."""
    hidden: bool = False
    """Fitted for `require` and your own calculations, but neither named nor shown on the student's page."""

    def method_in(self, exercise: MethodFields) -> Method:
        given = self.model_fields_set - {"model", "hidden"}
        # Together these two fields choose the standard errors, so `errors: classical` also ends the clustering.
        given |= {"errors", "cluster"} if given & {"errors", "cluster"} else set()
        return exercise.model_copy(update={name: getattr(self, name) for name in given}).own_method

    @model_serializer
    def _as_given(self) -> dict[str, Any]:
        """A default that was given overrides the exercise's field, so a stored definition must keep it."""
        return {name: value for name, value in self if name in self.model_fields_set}


class ExerciseSpec(MethodFields, FileCodebook, Presentation):
    id: Id
    """Letters, digits, - and _. Files name a question as EXERCISE.QUESTION. With `use`, it may be left out."""
    use: Scalar = ""
    """An exercise from the bank. Your fields replace its own, but `variables`, `credit` and `weights` add to them."""
    text: str = ""
    """Your own introduction, in Markdown with $maths$."""
    data: Scalar = ""
    """A path from this file to data or a scenario, or the name of a bundled data set. Concepts need none."""
    derive: dict[str, Scalar] = {}
    """New columns, as in {college: educ >= 16}."""
    where: str = ""
    """Hand out only the rows that meet this condition."""
    subset: str = ""
    """Hand out all the rows, and have the student fit only those that meet this condition."""
    columns: Literal["all"] | Words = ()
    """Columns to hand out besides those that the exercise uses; `all` hands out every column of the file."""
    model: str = ""
    """In R's notation. Descriptive statistics and concepts need none."""
    models: Annotated[
        dict[str, str | ModelFields],
        BeforeValidator(
            lambda value: {str(n): item for n, item in enumerate(value, 1)} if isinstance(value, list) else value,
            json_schema_input_type=dict[str, str | ModelFields] | list[str | ModelFields],
        ),
    ] = {}
    """Several models on the same rows, as a list or by name: formulas, or as in {model: y ~ x, errors: hc1}."""
    vary: dict[str, Words] | tuple[Scalar, ...] = {}
    """Columns that take turns as the predictor, as in [educ, age] or {x: [educ, age]}."""
    require: Words = ()
    """Conditions that every draw must meet, as in b[educ] > 0, p[educ] < 0.05 or smallest_group >= 10."""
    sample: Annotated[int, Field(ge=2, le=MAX_SAMPLE)] | Literal["all"] | None = None
    """Rows drawn for each student; `all` gives everyone every row. By default, a file's rows or a scenario's own
    size."""
    show: Words = ("data",)
    """The displays that stand above the questions, in order."""
    ask: Annotated[tuple[Any, ...], BeforeValidator(_listed), Field(min_length=1, max_length=100)]
    """The questions. A bare name is short for {kind: NAME}."""
    topics: tuple[int, ...] = ()
    """The course topics that it covers, by their numbers in the bank. By default they follow from its questions."""

    @property
    def formulas(self) -> dict[str, str]:
        """By model name. Empty if the exercise has no model."""
        models = self.models or ({"1": self.model} if self.model else {})
        return {name: each if isinstance(each, str) else each.model for name, each in models.items()}

    @property
    def methods(self) -> dict[str, Method]:
        """How each model is estimated, by model name."""
        models = self.models or {"1": self.model}
        return {
            name: self.own_method if isinstance(each, str) else each.method_in(self) for name, each in models.items()
        }

    @property
    def hidden_models(self) -> set[str]:
        return {name for name, each in self.models.items() if not isinstance(each, str) and each.hidden}

    @property
    def shown_methods(self) -> list[Method]:
        return [method for name, method in self.methods.items() if name not in self.hidden_models]

    @property
    def method(self) -> Method:
        """Of the last model, which displays show and questions ask about by default."""
        return self.shown_methods[-1]

    @property
    def listed_columns(self) -> tuple[str, ...]:
        return () if self.columns == "all" else self.columns

    @property
    def gives_data(self) -> bool:
        return "data" in self.show or "table" in self.show


class AssignmentSpec(Presentation):
    title: Scalar = "Regression problems"
    """Heads every page."""
    text: str = ""
    """Instructions at the top of every sheet, in Markdown with $maths$."""
    attempts: Annotated[int, Field(ge=1)] = 3
    """Graded attempts where marking is instant. Feedback narrows the search for a key, so keep it low."""
    codebooks: dict[str, FileCodebook] = {}
    """By data file, the codebook that every exercise on that file starts from."""
    exercises: Annotated[tuple[Any, ...], Field(min_length=1, max_length=200)]
    """The list of exercises. A bare name is short for `use: NAME`."""


AnySpec = TypeVar("AnySpec", bound=Spec)


def validate(model: type[AnySpec], raw: Any) -> AnySpec:
    """The fields as a spec, or an error with the file, the line and the nearest valid choice."""
    try:
        return model.model_validate(raw)
    except ValidationError as invalid:
        # A misspelt field also shows up as a missing one; the misspelling is the cause.
        errors = sorted(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
    path, found = errors[0]["loc"], errors[0]["input"]
    field = str(path[-1] if errors[0]["type"] in ("extra_forbidden", "missing") else _written(raw, path))
    match errors[0]["type"]:
        case "extra_forbidden":
            message = f"'{field}' is not a field here. {suggest(field, _fields_at(model, path[:-1]))}"
        case "missing":
            message = f"`{field}` is missing."
        case "literal_error":
            choices = errors[0]["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            message = f"`{field}` cannot be '{found}'. {suggest(str(found), choices)}"
        case "string_pattern_mismatch":
            message = f"`{field}` may hold up to 64 letters, digits, - and _, so it cannot be '{found}'."
        case "model_type" | "dict_type":
            message = f"expected fields, written as `name: value`{f', under `{field}`' if field else ''}."
        case _:
            wants = [error["msg"].removeprefix("Input should be ") for error in errors if error["loc"][:1] == path[:1]]
            wanted = " or ".join(dict.fromkeys(want.split(", unable")[0].replace("tuple", "list") for want in wants))
            message = f"`{field}` is not valid{f' as {found!r}' if isinstance(found, str) else ''}: expected {wanted}."
    raise PlacedError(f"{place_of(raw, path)}: {message}")


def _written(raw: Any, path: Iterable[str | int]) -> str:
    """The last field on an error's path that the user wrote, since pydantic adds steps of its own to the path."""
    field = ""
    for step in path:
        if isinstance(raw, dict) and step in raw:
            field, raw = str(step), raw[step]
    return field


def _fields_at(model: type[Spec], path: Iterable[str | int]) -> list[str]:
    for step in path:
        if step in model.model_fields:
            annotation = model.model_fields[str(step)].annotation
            inner: list[Any] = [
                item for item in (annotation, *get_args(annotation)) if Spec in getattr(item, "__mro__", ())
            ]
            model = inner[0] if inner else model
    return list(model.model_fields)
