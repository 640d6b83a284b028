"""What centring a predictor, or shifting the constant, does to a fit."""

from typing import Literal

from slopewise.core.estimation.estimator import Feature
from slopewise.core.formula.parser import Node
from slopewise.core.rounding import magnitude, shown
from slopewise.generator.ask import Ask
from slopewise.generator.assignment.fields import Scalar
from slopewise.generator.kinds import Choice, Number, kind
from slopewise.generator.kinds.coefficients import is_slope
from slopewise.generator.quantities.equation_terms import summary_quantity
from slopewise.generator.wording.variable_names import for_reading, framed


def _plain_predictor(ask: Ask, term: str | None) -> tuple[int, str]:
    """A numeric predictor that enters the model only as itself: its coefficient's position, and its column."""
    ask.needs(ask.formula.intercept, "a model with an intercept")
    index = ask.term(term, lambda c: is_slope(c) and c.parts[0][0].is_bare, "a numeric predictor, untransformed")
    column = ask.design.coefficients[index].parts[0][0].node.text
    ask.needs(sum(column in factor.columns for factor in ask.formula.factors) == 1, f"{column} in no other form")
    return index, column


def _centre(ask: Ask, column: str) -> float:
    """A round value to centre on. `shift` and `centred-intercept` share one; a second of either draws its own."""
    kind_name, centres = ask.entry.kind.name, ask.workspace.asked.centres
    earlier_kind, earlier = centres.get(column, (kind_name, 0.0))
    value: float = ask.round_value(column) if earlier_kind == kind_name else ask.draw("centre", lambda _: earlier)
    centres[column] = kind_name, value
    return value


def _needs_additive(ask: Ask) -> None:
    is_plain = all(len(term) == 1 and term[0].is_bare for term in ask.formula.terms)
    ask.needs(is_plain and ask.formula.intercept, "an intercept, and no interactions or transformed predictors")


def _prediction_at_the_means(ask: Ask) -> str:
    means = enumerate(ask.fit.matrix.mean(axis=0).tolist()[1:], 1)
    terms = [f"b{index} * {ask.model.computed(mean, f'mean({ask.design.names[index]})')}" for index, mean in means]
    return " + ".join(["b0", *terms])


@kind(
    "centred-intercept",
    "The intercept after a predictor is re-centred on a value or its mean, or after all are centred.",
    {
        "shifted-wrong-way": "This moves along the line the wrong way. The new variable is zero where the old one "
        "equals the value subtracted.",
        "intercept-unchanged": "This is the old intercept. Zero now stands for another value, so the intercept moves.",
        "slope-left-out": "This moves the intercept by the value subtracted. Multiply that value by the slope first.",
        "omitted-intercept": "This is how far the intercept moves. Add it to the old intercept.",
        "zero-intercept": "The intercept would be zero only if {y} were centred too.",
    },
    needs=Feature.OLS_ESTIMATES,
)
def centred_intercept(ask: Ask, term: Scalar | None = None, at: float | Literal["mean", "all"] | None = None) -> Number:
    model = ask.model
    if at == "all":
        _needs_additive(ask)
        return Number(
            f"Every predictor{', indicators included,' * bool(ask.design.levels)} is centred on its own mean, and "
            f"{ask.the_model} is fitted again. Find the new intercept.",
            "mean_y",
            {"intercept-unchanged": "b0", "zero-intercept": "0"},
            also=["b0 + b1 * mean_x" if model.is_simple else _prediction_at_the_means(ask)],
            why="A least-squares fit passes through the means. With every predictor at its mean it predicts ȳ.",
            in_outcome_units=True,
        )
    index, column = _plain_predictor(ask, term)
    ask.needs(at != 0, "an `at` other than 0")
    if at == "mean":
        centre = "mean_x" if model.is_simple else summary_quantity(model, Node("call", "mean", (Node("name", column),)))
        stated, given = "its mean", {}
    else:
        value = _centre(ask, column) if at is None else float(at)
        centre, stated, given = model.given(value, column), ask.words.value(column, value), {column: value}
    move = f"b{index} * {centre}"
    mistakes = {"shifted-wrong-way": f"b0 - {move}", "intercept-unchanged": "b0", "omitted-intercept": move}
    name = model.step(f"b0 + {move}", "new intercept")
    return Number(
        f"Suppose that {ask.words.label(column)} is re-centred by subtracting {stated} from every value, and "
        f"{ask.the_model} is fitted again. Find the new intercept.",
        name,
        ask.unlike(name, mistakes | {"slope-left-out": [f"b0 + {centre}", f"b0 - {centre}"]}),
        also=["mean_y"] if at == "mean" and model.is_simple else [],
        why=f"The fit is the same, but zero now stands for {stated}, so the intercept is the old prediction there.",
        given=given,
        in_outcome_units=True,
    )


@kind(
    "shift",
    "What adding to the constant, re-centring a predictor or centring them all does to the fit.",
    {
        "slope-changed": "A shift moves every {case} by the same amount, so it cannot tilt the line.",
        "shifted-wrong-way": "The shift goes the other way. Try it on one {case} and see what the equation gives.",
        "fit-unchanged": "The least-squares constant is the one with the least squared error, so any other does worse.",
        "intercept-unchanged": "The intercept is the prediction at zero, and zero now stands for another value.",
        "zero-intercept": "The intercept would be zero only if {y} were centred too.",
    },
    needs=Feature.OLS_ESTIMATES,
)
def shift(ask: Ask, what: Literal["constant", "predictor", "all"] | None = None) -> Choice:
    _needs_additive(ask)
    has_number = len(ask.design.levels) < len(ask.formula.factors)
    match what or ask.pick("what", ("constant", "predictor", "all") if has_number else ("constant", "all")):
        case "constant":
            return _shifted_constant(ask)
        case "predictor":
            return _shifted_predictor(ask)
    frames = (
        "{0}; {1}.",
        "{0}, and {1}.",
        "In the new fit {0}, while {1}.",
        "Once the model is fitted again, {1} and {0}.",
    )
    same, mean = "no slope changes", f"the intercept is the mean of {ask.y}"
    return Choice(
        f"Every predictor{', indicators included,' * bool(ask.design.levels)} is centred on its own mean, and "
        f"{ask.the_model} is fitted again. What happens?",
        framed(frames, mean, same),
        [
            ("slope-changed", framed(frames, mean, "each slope changes")),
            ("zero-intercept", framed(frames, "the intercept is exactly zero", same)),
            ("intercept-unchanged", framed(frames, f"the intercept for {ask.y} is as before", "each slope changes")),
        ],
        why="Centring moves only the zero point. The fit passes through the means, so the intercept becomes ȳ.",
    )


def _shifted_constant(ask: Ask) -> Choice:
    size = shown(ask.pick("size", (2, 3, 5)) * 10.0 ** magnitude(ask.fit.outcome_sd / 2))
    verb, moves, opposite = ask.pick("way", (("raises", "rises", "falls"), ("lowers", "falls", "rises")))
    frames = (
        "{0}; the squared error {1}.",
        "{0}, and the sum of squared residuals {1}.",
        "{0}, and as a result the sum of the squared residuals {1}.",
    )
    each = f"every prediction {{}} by {size}"
    return Choice(
        f"Someone {verb} the constant of the fitted equation{ask.in_model} by {size} and changes nothing else. What "
        "happens?",
        framed(frames, each.format(moves), "grows"),
        [
            ("fit-unchanged", framed(frames, each.format(moves), "is unchanged")),
            ("shifted-wrong-way", framed(frames, each.format(opposite), "grows")),
            ("slope-changed", framed(frames, f"every slope {moves} by {size}", "is unchanged")),
        ],
        why=f"The constant is part of every prediction, so each {moves} by {size} and no slope changes. The residuals "
        f"no longer average zero, and their sum of squares grows by n × {size}² = "
        f"{for_reading(ask.fit.n * float(size) ** 2)}.",
    )


def _shifted_predictor(ask: Ask) -> Choice:
    _, column = _plain_predictor(ask, None)
    value, label = _centre(ask, column), ask.words.label(column)
    ask.needs(value, f"a value of {column} other than 0 to centre on")
    here, mirror = (f"is the old fit's value at {ask.words.values({column: v})}" for v in (value, -value))
    frames = ("The slope {0}; the intercept {1}.", "The slope {0}, and the new intercept {1}.",
              "In the new fit the slope {0}, while the intercept {1}.")  # fmt: skip
    return Choice(
        f"Suppose that {label} is re-centred by subtracting {ask.words.value(column, value)} from every value, and "
        f"{ask.the_model} is fitted again. What happens to its slope and to the intercept?",
        framed(frames, "is the same", here),
        [
            ("slope-changed", framed(frames, "is different", here)),
            ("shifted-wrong-way", framed(frames, "is the same", mirror)),
            ("intercept-unchanged", framed(frames, "is different", "is the same as the old fit's intercept")),
        ],
        why="The points and the line slide sideways together, so the slope, the residuals and R² stay as they were. "
        f"The new variable is zero at {ask.words.values({column: value})}, and the intercept is the prediction there.",
        given={column: value},
    )
