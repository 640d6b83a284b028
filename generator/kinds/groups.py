"""Indicators, group means and differences between groups."""

from collections.abc import Mapping, Sequence
from typing import Literal

from slopewise.core.data import Value
from slopewise.core.errors import SlopewiseError, suggest
from slopewise.generator.ask import Ask
from slopewise.generator.grouping import (
    Cell,
    Grouping,
    cell_in_words,
    cells_of,
    difference,
    groupings,
    observed_mean,
    terms_at,
    values_in,
)
from slopewise.generator.kinds import Choice, Number, kind
from slopewise.generator.prediction import total
from slopewise.generator.spec import Scalar
from slopewise.generator.words import capitalized, framed, listed

_MOST_OPTIONS = 6
_MOST_CELLS = 400


def grouping_of(ask: Ask, variable: str | None = None) -> Grouping:
    """The category that the question names, or else the model's first."""
    found = {group.column: group for group in groupings(ask.model)}
    ask.needs(found, "a category or a 0/1 indicator among the predictors")
    if variable is not None and variable not in found:
        raise SlopewiseError(f"'{variable}' is not a category in the model. {suggest(variable, found)}")
    return found[variable or next(iter(found))]


def partners(ask: Ask, column: str) -> list[str]:
    """The other columns in the terms that hold this one."""
    terms = [[name for factor in term for name in factor.columns] for term in ask.formula.terms]
    return list(dict.fromkeys(name for names in terms if column in names for name in names if name != column))


def filled_in(ask: Ask, written: Mapping[str, str] | None, columns: Sequence[str]) -> dict[str, Value]:
    """A value for each of these columns: as written, or else a round number or a group other than the reference."""
    at, groups = ask.at(written or {}, columns), {group.column: group for group in groupings(ask.model)}
    for column in columns:
        if column in groups and column in at:
            ask.needs(groups[column].level_of(at[column]), f"{column} to be one of its levels")
        elif column in groups:
            at |= groups[column].at(ask.pick(f"level of {column}", groups[column].levels[1:]))
        elif column not in at:
            levels = ask.fit.data[column].levels
            at[column] = ask.pick(f"level of {column}", levels) if levels else ask.round_value(column)
    return {column: at[column] for column in columns}


def among(ask: Ask, at: Mapping[str, Value]) -> str:
    """The start of a sentence that holds only at these values: `among union members, `. It may be empty."""
    for group in groupings(ask.model):
        if list(at) == [group.column]:
            return f"among {ask.words.group(group.column, group.level_of(at[group.column]) or '')}, "
    return f"at {ask.words.values(at)}, " if at else ""


def held_constant(ask: Ask, named: Sequence[str]) -> str:
    controls = [ask.words.label(name) for name in ask.formula.predictors if name not in named]
    return f", holding {listed(controls)} constant" if controls else ""


def main_effects(ask: Ask, terms: Mapping[int, str]) -> dict[int, str]:
    return {index: term for index, term in terms.items() if len(ask.design.coefficients[index].parts) < 2}


def is_saturated(ask: Ask) -> bool:
    """Whether the model's predictions are the groups' own means."""
    groups, cells = groupings(ask.model), 1
    for group in groups:
        cells *= len(group.levels)
    return len(groups) == len(ask.formula.factors) and cells == len(ask.design.names)


def fitted_mean(ask: Ask, at: Mapping[str, Value]) -> str:
    """The name of what the model predicts for a group, shared by every question about that group."""
    levels = [value if isinstance(value, str) else f"{value:g}" for value in at.values()]
    return ask.model.result(total(terms_at(ask.model, at)), f"mean({', '.join(levels)})")


def printed_mean(ask: Ask, at: Mapping[str, Value]) -> str:
    """The name of a cell's mean if the table of means gives what the model predicts there; otherwise nothing."""
    if "means" not in ask.workspace.spec.show or not is_saturated(ask):
        return ""
    name = observed_mean(ask.model, [(g, g.level_of(at[g.column]) or "") for g in groupings(ask.model)])
    return name if name in ask.model.printed else ""


@kind(
    "indicator-coding",
    "How to code a group's indicator.",
    {
        "coding-reversed": "An indicator is named for the group that it marks with a 1. The reference group gets 0.",
        "not-zero-one": "With these codes no group is at zero, so the intercept would be no group's mean.",
    },
)
def indicator_coding(ask: Ask, variable: Scalar | None = None) -> Choice:
    group = grouping_of(ask, variable)
    reference, marked = ask.draw("levels", lambda random: random.sample(group.levels, 2))
    inside, base = (ask.words.group(group.column, level) for level in (marked, reference))
    outside = base if len(group.levels) == 2 else f"all other {ask.words.cases}"
    frames = ("{0} for {2}; {1} for {3}", "{0} for {2}, and {1} for {3}", "Give {0} to {2} and give {1} to {3}")
    codes = [("coding-reversed", "0", "1"), ("not-zero-one", "2", "1"), ("not-zero-one", "1", "2")]
    return Choice(
        f"In a new regression on {ask.words.label(group.column)} alone, you want the intercept to be the mean for "
        f"{base}, and a coefficient to show how {inside} differ from them. How do you code that "
        "coefficient's variable?",
        framed(frames, "1", "0", inside, outside),
        [(cause, framed(frames, one, zero, inside, outside)) for cause, one, zero in codes],
        why=f"The intercept is the prediction where every indicator is 0, so {base} get 0. A coefficient is the "
        f"change for a step of 1, so {inside} get 1.",
    )


@kind(
    "indicator-count",
    "How many indicators a category needs.",
    {
        "indicator-for-each": "One category needs no indicator: the intercept stands for it.",
        "single-variable": "One numbered variable would force the categories into an order, with equal steps.",
    },
)
def indicator_count(ask: Ask, variable: Scalar | None = None) -> Number:
    group = grouping_of(ask, variable)
    count = ask.model.given(len(group.levels), "categories")
    return Number(
        f"The categories of {ask.words.label(group.column)} are {listed(group.levels)}. How many indicator (dummy) "
        "variables does a model with an intercept need for them?",
        f"{count} - 1",
        ask.unlike(f"{count} - 1", {"indicator-for-each": count, "single-variable": "1"}),
        why="Every category has an indicator except the reference, which is where all of them are 0.",
        count=True,
    )


@kind(
    "reference-category",
    "Name the reference category from the rows of a table.",
    {"has-coefficient": "This category has a row of its own. The reference is what those rows are compared with."},
)
def reference_category(ask: Ask, variable: Scalar | None = None) -> Choice:
    # The page states this model's own reference, so the question is about another table.
    group = grouping_of(ask, variable)
    reference = ask.pick("reference", group.levels)
    rows = [level for level in group.levels if level != reference]
    return Choice(
        f"Another analyst codes {ask.words.label(group.column)} afresh. Their table has an intercept and "
        f"{'rows' if len(rows) > 1 else 'a row'} for {listed(rows)}. Which category is their reference?",
        reference,
        [("has-coefficient", level) for level in rows[: _MOST_OPTIONS - 1]],
        why=f"The reference is the category with no row, {reference}. Each coefficient is a difference from it.",
    )


def _cell(ask: Ask, groups: Sequence[Grouping], written: Mapping[str, str]) -> Cell:
    """The cell that the question names. Levels left out are drawn, for a cell that has not been asked about."""
    at = ask.at(written)
    choices = [group._replace(levels=(ask.level(group.column, written[group.column]),)) if group.column in at else group
               for group in groups]  # fmt: skip
    cells = [[level for _, level in cell] for cell in cells_of(choices)[:_MOST_CELLS]]
    used: list[list[str]] = ask.workspace.notes.setdefault(f"cells of {ask.model.name}", [])
    fresh = [cell for cell in cells[1:] if cell not in used] or [cell for cell in cells if cell not in used] or cells
    used.append(ask.draw("cell", lambda random: random.choice(fresh)))
    return list(zip(groups, used[-1], strict=True))


@kind(
    "group-mean",
    "A group's mean, or one cell of a table of means, from the coefficients.",
    {
        "coefficient-for-mean": "This is a difference from the reference group, not a mean. Add the intercept.",
        "omitted-interaction": "The interaction is missing. It applies to {cases} who are in both of its groups.",
        "wrong-baseline": "This is another group's mean. Start at the intercept, and add only this group's terms.",
        "wrong-sign": "This subtracts a coefficient. Add it, with the sign that it has.",
        "overall-mean": "This is the mean of all the {cases} together.",
    },
)
def group_mean(ask: Ask, at: dict[str, Scalar] | None = None) -> Number:
    model, groups = ask.model, groupings(ask.model)
    ask.needs(groups and len(groups) == len(ask.formula.factors), "only categories as predictors (else use `predict`)")
    cell = _cell(ask, groups, at or {})
    values = values_in(cell)
    terms = terms_at(model, values)
    own = {index: term for index, term in terms.items() if ask.design.coefficients[index].parts}
    name = printed_mean(ask, values) or fitted_mean(ask, values)
    others = [values | group.at(level) for group in groups for level in group.levels[:_MOST_OPTIONS]]
    mistakes = {
        "coefficient-for-mean": [total(own), *own.values()] if own else [],
        "omitted-interaction": [total(main_effects(ask, terms))],
        "wrong-baseline": [total(terms_at(model, other)) for other in others],
        "wrong-sign": [f"b0 - {total(own)}"] if len(own) == 1 and ask.formula.intercept else [],
        "overall-mean": ["mean_y"] if len(groups) == 1 and model.has_data else [],
    }
    who, y = cell_in_words(ask.words, cell), ask.y.removeprefix("the ")
    return Number(
        f"Read the mean {y} for {who} from the table."
        if printed_mean(ask, values)
        else f"Use {ask.the_model} to find the {'' if is_saturated(ask) else 'predicted '}mean {y} for {who}.",
        name,
        ask.unlike(name, mistakes),
        why="It is in the table of means."
        if printed_mean(ask, values)
        else "Start at the intercept, and add the coefficient of each indicator that is 1 for this group."
        if own
        else "Every indicator is 0 for the reference group, which leaves the intercept.",
        given=values,
        in_outcome_units=True,
    )


@kind(
    "group-difference",
    "The gap between any two groups, at a given value of whatever the category interacts with.",
    {
        "wrong-sign": "The subtraction is the wrong way round. Check which group the question puts first.",
        "main-effect-as-general": "This is the gap only where the other variable is zero or at its reference. Add the "
        "interaction's part.",
        "interaction-alone": "This is only the interaction's part of the gap. Add the main effect.",
        "wrong-baseline": "This compares one group with the reference category, not with the other group named.",
        "added-coefficients": "This adds the two coefficients. Both are measured from the reference, so subtract.",
        "mean-for-difference": "This is one group's own level. Subtract the other group's.",
    },
)
def group_difference(
    ask: Ask,
    variable: Scalar | None = None,
    groups: tuple[Scalar, Scalar] | None = None,
    at: dict[str, Scalar] | None = None,
) -> Number:
    model = ask.model
    unnamed = [group.column for group in groupings(model) if group.column not in (at or {})]
    group = grouping_of(ask, variable or next(iter(unnamed), None))
    # Two groups that both have coefficients make the better question.
    pool = group.levels[len(group.levels) > 2 :]
    pair = [ask.level(group.column, g) for g in groups] if groups else ask.draw("groups", lambda r: r.sample(pool, 2))
    ask.needs(pair[0] != pair[1], "two different `groups`")
    where = filled_in(ask, at, partners(ask, group.column))
    first, second, base = (terms_at(model, where | group.at(level)) for level in (*pair, group.levels[0]))
    means = [printed_mean(ask, where | group.at(level)) for level in pair]
    name = model.result(" - ".join(means) if all(means) else difference(first, second), "difference")
    mistakes: dict[str, str | list[str]] = {"wrong-sign": f"-{name}"}
    if where:
        mains = difference(main_effects(ask, first), main_effects(ask, second))
        mistakes |= {"main-effect-as-general": mains, "interaction-alone": f"{name} - ({mains})"}
    if group.levels[0] not in pair:
        gaps = [difference(terms, base) for terms in (first, second)]
        mistakes |= {"wrong-baseline": gaps, "added-coefficients": " + ".join(gaps)}
    mistakes["mean-for-difference"] = [total(first), total(second)]
    # Where the question fixes every predictor, finding both predictions first is as honest as cancelling terms.
    is_complete = len(where) + 1 == len(ask.formula.predictors)
    also = [" - ".join(fitted_mean(ask, where | group.at(level)) for level in pair)] if is_complete else []
    who = [ask.words.group(group.column, level) for level in pair]
    return Number(
        capitalized(f"{among(ask, where)}what difference in {ask.y} does ")
        + f"{ask.the_model} predict between {who[0]} and {who[1]}{held_constant(ask, [group.column, *where])}? "
        "Give the first group minus the second.",
        name,
        ask.unlike(name, mistakes),
        also,
        why="Subtract one group's mean from the other's."
        if all(means)
        else "Write the equation for each group and subtract. The terms that they share cancel.",
        given={"first": pair[0], "second": pair[1], **where},
        in_outcome_units=True,
        is_difference=True,
    )


@kind(
    "new-reference",
    "A coefficient or the intercept after the coding is reversed or another reference is chosen.",
    {
        "sign-kept": "The comparison now runs the other way, so the sign changes.",
        "intercept-unchanged": "This is the old intercept. The intercept belongs to whichever group is the reference.",
        "coefficient-for-mean": "This is a difference between groups. The intercept is the reference group's level.",
        "mean-for-difference": "This is one group's own level. A coefficient is a difference from the reference.",
        "wrong-sign": "This subtracts the coefficient. Add it, with the sign that it has, to reach the new reference.",
    },
)
def new_reference(
    ask: Ask,
    variable: Scalar | None = None,
    reference: Scalar | None = None,
    of: Literal["coefficient", "intercept"] = "coefficient",
) -> Number:
    group = grouping_of(ask, variable)
    ask.needs(
        ask.formula.intercept and not partners(ask, group.column), "an intercept, and a category in no interaction"
    )
    level = ask.level(group.column, reference) if reference else ask.pick("reference", group.levels[1:])
    ask.needs(level != group.levels[0], f"a `reference` other than the present one, {level}")
    b = difference(terms_at(ask.model, group.at(level)), terms_at(ask.model, group.at(group.levels[0])))
    old, new = (ask.words.group(group.column, each) for each in (group.levels[0], level))
    lead = (
        f"{capitalized(ask.words.label(group.column))} is recoded so that {new} are the reference group, and "
        f"{ask.the_model} is fitted again."
    )
    if of == "intercept":
        return Number(
            f"{lead} Find the new intercept.",
            ask.model.step(f"b0 + {b}", "new intercept"),
            {"intercept-unchanged": "b0", "wrong-sign": f"b0 - {b}", "coefficient-for-mean": [b, f"-{b}"]},
            why=f"No prediction changes. The intercept now belongs to {new}, so it takes in their old coefficient.",
            given={"reference": level},
            in_outcome_units=True,
        )
    return Number(
        f"{lead} Find the coefficient for {old}.",
        ask.model.step(f"-{b}", "new coefficient"),
        {"sign-kept": b, "mean-for-difference": ["b0", f"b0 + {b}"]},
        why="The gap between the two groups is the same, but it is now measured from the other side.",
        given={"reference": level},
    )
