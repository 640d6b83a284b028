"""Turns one draw into its questions and its sheet."""

from collections.abc import Callable, Mapping
from typing import Any

from slopewise.core.keys import NumberKey
from slopewise.core.question_ids import full_id
from slopewise.core.release.records import Key, Question, Sheet, Solution
from slopewise.generator.ask import Ask
from slopewise.generator.assignment.fields import Simulation
from slopewise.generator.assignment.loading import ExerciseEntry, QuestionEntry
from slopewise.generator.assignment.yaml_with_lines import blame
from slopewise.generator.pages import introduction
from slopewise.generator.pages.preamble import Preambles
from slopewise.generator.quantities.r_and_python import further_imports, joined
from slopewise.generator.questions.calculation import Calculation
from slopewise.generator.questions.choices import lettered_key
from slopewise.generator.questions.own_prompt import own_prompt
from slopewise.generator.questions.worked_solution import worked_solution
from slopewise.generator.registry.kinds import Lettered, Number, RedrawError
from slopewise.generator.sampling.lockstep import Steps
from slopewise.generator.wording.variable_names import capitalized
from slopewise.generator.workspace import Workspace

KeyMaker = Callable[[Calculation], NumberKey]
"""Makes a calculation's key, deciding how many digits it asks for, or raises RedrawError."""


def build(
    entry: ExerciseEntry,
    workspace: Workspace,
    seed: bytes,
    make_key: KeyMaker,
    drawn: Mapping[str, Mapping[str, Any]],
    preambles: Preambles,
) -> Steps[tuple[tuple[Question, ...], Sheet]]:
    """`drawn` holds, by question id, what an issued variant has drawn already."""
    spec = entry.spec
    with blame(entry.raw, "show"):
        blocks = introduction.shown_blocks(workspace)
    built = {}
    for question in sorted(workspace.variation.questions, key=lambda question: question.kind.last):
        yield
        with blame(question.raw):
            try:
                built[question.id] = yield from _question(
                    workspace, question, seed, make_key, drawn.get(full_id(spec.id, question.id), {})
                )
            except RedrawError as reason:
                raise type(reason)(f"for '{question.id}', {reason}") from None
    yield
    questions, solutions = zip(*(built[question.id] for question in workspace.variation.questions), strict=True)
    names = introduction.printed_names(workspace)
    preamble = preambles.of(workspace)
    is_simulated = spec.data and isinstance(entry.origin, Simulation)
    return questions, Sheet(
        title=title_of(entry),
        introduction=preamble.introduction,
        blocks=(*blocks, *workspace.asked.page_blocks),
        solutions=solutions,
        text=spec.text,
        source=introduction.SIMULATED.format(cases=workspace.words.cases) if is_simulated else spec.source,
        gives_data=workspace.has_data,
        load=preamble.load,
        fit=joined(further_imports(solution.code for solution in solutions), preamble.fit),
        printed={name: workspace.models[model].printed[quantity] for name, (model, quantity) in names.items()},
    )


def title_of(entry: ExerciseEntry) -> str:
    return entry.spec.title or capitalized(entry.spec.id.replace("-", " ").replace("_", " "))


def _question(
    workspace: Workspace, entry: QuestionEntry, seed: bytes, make_key: KeyMaker, drawn: Mapping[str, Any]
) -> Steps[tuple[Question, Solution]]:
    ask = Ask(workspace, entry, seed, drawn)
    declared = entry.kind.declare(ask, **entry.options)
    key: Key
    if isinstance(declared, Number):
        yield
        calculation = Calculation(ask, declared)
        yield
        key = make_key(calculation)
        yield
        solution = worked_solution(ask.model, declared, key)
        _remember(calculation, key)
    elif isinstance(declared, Lettered):
        key = lettered_key(ask, declared)
        solution = Solution((declared.why,) if declared.why else (), declared.code, tuple(declared.blocks))
    else:
        key, solution = declared.key, declared.solution
    spec = entry.spec
    # A kind that has a `prompt` among its own options has already used it.
    prompt = own_prompt(ask, declared) if spec.prompt.strip() and "prompt" not in entry.options else declared.prompt
    # Feedback on a wrong model names its terms, which would give a hidden model away.
    is_own_fit = ask.model.is_fitted_by_student and ask.model in workspace.models.values()
    own_fit = list(workspace.every_model.values()).index(ask.model) if is_own_fit else None
    return Question(
        ask.id, spec.kind, spec.points, prompt, key, spec.text, dict(declared.given), ask.drawn, own_fit
    ), solution


def _remember(calculation: Calculation, key: NumberKey) -> None:
    """Records the answer, so that later questions can build on it and do not state it."""
    ask, name = calculation.ask, key.formulas[0]
    if name in key.quantities:
        ask.model.was_asked(name, ask.id, key.decimals, calculation.other_results)
    if not key.is_read_off:
        ask.workspace.asked.secret_keys.append(key)
