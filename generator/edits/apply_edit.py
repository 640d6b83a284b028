"""Applies an edit to a variant that has been issued, and changes nothing that the edit is not about.

Titles, text and points are copied in. For any other edit, today's code builds the variant twice on its own rows and
draws, without and with the edit, and only the difference between the two is carried over to the stored variant.
"""

import dataclasses
import math
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import msgspec
from msgspec.structs import replace

from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.specification import ModelSpec
from slopewise.core.keys import ChoiceKey, NumberKey, RubricKey
from slopewise.core.keys.sentence_key import ClaimKey
from slopewise.core.keys.several_letters import MatchKey, SelectKey
from slopewise.core.question_ids import short_id
from slopewise.core.release.handed_out import without_private_columns
from slopewise.core.release.records import Exercise, Key, Question, Solution
from slopewise.generator.ask import Ask
from slopewise.generator.assignment.fields import ExerciseSpec
from slopewise.generator.assignment.loading import ExerciseEntry, QuestionEntry, as_issued
from slopewise.generator.assignment.vary import Variation, variations_of
from slopewise.generator.assignment.yaml_with_lines import blame
from slopewise.generator.edits.issued_choices import corrected_choice, reworded_choice, with_credit
from slopewise.generator.edits.issued_numbers import changes_range, edited_number
from slopewise.generator.edits.issued_statements import corrected_matching, corrected_selection
from slopewise.generator.edits.merging import merged, merged_blocks
from slopewise.generator.pages import introduction
from slopewise.generator.pages.preamble import Preambles
from slopewise.generator.questions.calculation import Calculation, Digits
from slopewise.generator.questions.choices import ORDER, lettered_key
from slopewise.generator.registry.kinds import Declared, Number, Open, RedrawError
from slopewise.generator.sampling.build_variant import title_of
from slopewise.generator.sampling.lockstep import run_in_lockstep
from slopewise.generator.sampling.redraw_loop import DrawnVariant, ExercisePlan
from slopewise.generator.wording.variable_names import Words
from slopewise.generator.workspace import Workspace

_REFUSALS = (RedrawError, SlopewiseError)
_STAND_IN = Open("", RubricKey(()), Solution())
"""Holds the place of an issued question that today's rules would not ask of these rows."""


class ExerciseEdit:
    """The change from an issued exercise to the edited exercise in `plan`."""

    def __init__(self, issued: Exercise, plan: ExercisePlan) -> None:
        self.issued, self.plan = issued, plan
        self._needs_building = _built_from(issued.definition) != _built_from(plan.entry.definition)

    @cached_property
    def old(self) -> ExerciseEntry:
        return as_issued(self.issued, self.plan.entry)

    @cached_property
    def old_variations(self) -> dict[tuple[ModelSpec, ...], Variation]:
        return {variation.models: variation for variation in variations_of(self.old)}

    @cached_property
    def old_words(self) -> Words:
        return Words(self.old.spec, self.plan.source.labels)

    def applied_to(self, issued: DrawnVariant, seed: bytes) -> DrawnVariant:
        entry = self.plan.entry
        with blame(entry.raw):
            variant, page, data = _Rebuilding(self, issued, seed).result() if self._needs_building else issued
        questions = tuple(
            replace(question, points=own.spec.points, text=own.spec.text)
            for question, own in zip(variant.questions, entry.questions, strict=True)
        )
        page = replace(page, title=title_of(entry), text=entry.spec.text)
        return DrawnVariant(replace(variant, questions=questions), page, data)


def _built_from(definition: str) -> tuple[object, ...]:
    """The fields whose change calls for a rebuild. Of a `text`, only its presence can matter to a question."""
    fields = msgspec.json.decode(definition)
    questions = [
        (name, own | {"points": None, "text": bool(own.get("text"))}) for name, own in fields.pop("ask").items()
    ]
    return fields | {"title": None, "topics": None, "text": bool(fields.get("text"))}, questions


class _Rebuilding:
    def __init__(self, edit: ExerciseEdit, issued: DrawnVariant, seed: bytes) -> None:
        self._edit, self._plan, self._issued, self._seed = edit, edit.plan, issued, seed
        self._variation = edit.plan.variation_of(issued.variant)
        self._questions = _by_id(issued)
        self._new = {entry.id: entry for entry in self._variation.questions}
        old_entries = edit.old_variations[issued.variant.models].questions
        self._old = {entry.id: entry for entry in old_entries if entry.id in self._new}
        self._left_as_issued: set[str] = set()
        """The issued questions that today's code refuses or asks differently, which therefore are not rebuilt."""
        self._keys: dict[str, NumberKey] = {}
        self._printed: list[tuple[str, str, str]] = []
        """The model, the quantity and the digits of each number that the issued displays print."""
        self._is_redesigned = _design_of(edit.old.spec) != _design_of(edit.plan.spec)

    def result(self) -> DrawnVariant:
        old_spec, new_spec = self._specs_to_build()
        # Where every issued question is withdrawn, the new ones stand in, since an exercise needs some.
        asked = [self._guarded(entry, is_edited=False) for entry in self._old.values()] or [*self._new.values()]
        before = self._built(old_spec, self._edit.old_words, asked, self._issued)
        asked = [self._guarded(each, is_edited=True) if each.id in self._old else each for each in self._new.values()]
        after = self._built(new_spec, self._plan.words, asked, before)
        olds, news = _by_id(before), _by_id(after)
        pairs = [self._question(name, olds[name], news[name]) if name in self._old else news[name] for name in news]
        questions, solutions = zip(*pairs, strict=True)
        pages = self._issued.sheet, before.sheet, after.sheet
        page = merged(*(replace(each, blocks=(), solutions=()) for each in pages))
        blocks = merged_blocks(*(each.blocks for each in pages))
        page = replace(page, blocks=blocks, solutions=solutions, source=after.sheet.source)
        return DrawnVariant(replace(self._issued.variant, questions=questions), page, self._issued.data)

    def _workspace(self, spec: ExerciseSpec, words: Words, variation: Variation) -> Workspace:
        issued = self._issued
        rows = without_private_columns(issued.data, self._plan.entry.definition)
        if lacking := [name for name in variation.described_columns if name not in rows.columns]:
            raise SlopewiseError(
                f"The files that students were given have no column '{lacking[0]}'. Ask about it in a new exercise, "
                f"or draw this one again for everyone with --reissue {spec.id}."
            )
        return Workspace(spec, words, variation, rows, issued.variant.more_digits, self._plan.source.is_fixed)

    def _specs_to_build(self) -> tuple[ExerciseSpec, ExerciseSpec]:
        """The exercise without and with the edit, less the issued displays if today's rules would not show them."""
        old, new, printed = self._edit.old.spec, self._plan.spec, self._issued.sheet.printed
        workspace = self._workspace(old, self._edit.old_words, self._variation)
        try:
            introduction.shown_blocks(workspace)
        except _REFUSALS:
            refused = set(old.show) - {"data", "table"}
            return _without(old, refused), _without(new, refused)
        names = introduction.printed_names(workspace)
        self._printed = [(*names[name], text) for name, text in printed.items() if name in names]
        return old, new

    def _built(
        self, spec: ExerciseSpec, words: Words, asked: Sequence[QuestionEntry], drawn: DrawnVariant
    ) -> DrawnVariant:
        workspace = self._workspace(spec, words, dataclasses.replace(self._variation, questions=tuple(asked)))
        for model, name, text in self._printed:
            workspace.models[model].prints({name: text})
        # Options are matched with the issued ones afterwards, since today's code may offer more or fewer.
        unordered = tuple(
            replace(question, drawn={name: value for name, value in question.drawn.items() if name != ORDER})
            for question in drawn.variant.questions
        )
        variant = replace(drawn.variant, questions=unordered)
        (result,) = run_in_lockstep([self._plan.built(workspace, self._seed, self._make_key, variant, Preambles())])
        if not isinstance(result, DrawnVariant):
            raise SlopewiseError(f"The issued variant {variant.code} does not suit the edit: {result}.")
        return result

    def _guarded(self, entry: QuestionEntry, is_edited: bool) -> QuestionEntry:
        kind = dataclasses.replace(entry.kind, declare=partial(self._declare, entry, is_edited))
        return dataclasses.replace(entry, kind=kind)

    def _declare(self, entry: QuestionEntry, is_edited: bool, ask: Ask, /, **options: Any) -> Declared:
        """Declares an issued question again. A refusal is an error only if the edit caused it."""
        if entry.id not in self._left_as_issued:
            try:
                declared = entry.kind.declare(ask, **options)
                if self._is_same_question(ask, declared, is_edited):
                    return declared
            except _REFUSALS:
                if is_edited:
                    raise
        self._left_as_issued.add(entry.id)
        return _STAND_IN

    def _is_same_question(self, ask: Ask, declared: Declared, is_edited: bool) -> bool:
        name = ask.entry.id
        issued = self._questions[name][0].key
        if not isinstance(declared, Number):
            return type(declared.key if isinstance(declared, Open) else lettered_key(ask, declared)) is type(issued)
        calculation = Calculation(ask, declared)
        if not isinstance(issued, NumberKey) or not _is_same_value(calculation.value, issued):
            return False
        if is_edited and changes_range(self._old[name].spec, ask.spec):
            self._keys[name] = self._plan.key_without_redraw(calculation)
        else:
            # Later questions build on this answer at the precision that the student was asked for.
            extra = max(0, issued.decimals - calculation.key(Digits(0, issued.carry)).decimals)
            self._keys[name] = replace(calculation.key(Digits(extra, issued.carry)), decimals=issued.decimals)
        return True

    def _make_key(self, calculation: Calculation) -> NumberKey:
        return self._keys.get(calculation.ask.entry.id) or self._plan.key_without_redraw(calculation)

    def _question(
        self, name: str, before: tuple[Question, Solution], after: tuple[Question, Solution]
    ) -> tuple[Question, Solution]:
        issued, solution = self._questions[name]
        fresh = None if name in self._left_as_issued else (before[0].key, after[0].key)
        with blame(self._new[name].raw):
            question = replace(issued, key=self._key(name, issued.key, fresh))
        if not fresh:
            return question, solution
        prompt = merged(issued.prompt, before[0].prompt, after[0].prompt)
        given = merged(issued.given, before[0].given, after[0].given)
        return replace(question, prompt=prompt, given=given), merged(solution, before[1], after[1])

    def _key(self, name: str, issued: Key, fresh: Any) -> Key:
        """The edited key. `fresh` is today's pair of keys without and with the edit, or None if not rebuilt."""
        old, new = self._old[name], self._new[name]
        if isinstance(issued, NumberKey):
            return edited_number(issued, fresh, old.spec, new.spec)
        if isinstance(issued, ChoiceKey):
            return with_credit(self._choice(old, new, issued, *fresh) if fresh else issued, new.spec.credit)
        if isinstance(issued, SelectKey) and new.kind.name == "select-all":
            return corrected_selection(issued, old.options, new.options)
        if isinstance(issued, MatchKey) and new.kind.name == "matching":
            return corrected_matching(issued, old.options, new.options)
        if isinstance(issued, ClaimKey):
            return self._claim(issued, *fresh) if fresh else replace(issued, weights=new.spec.weights)
        return merged(issued, *fresh) if fresh else issued

    def _claim(self, issued: ClaimKey, before: ClaimKey, after: ClaimKey) -> ClaimKey:
        """No student sees the choice that stands in for a sentence in an export, so a new design may replace it."""
        choice = issued.choice
        if self._is_redesigned:
            choice = after.choice
        elif choice and before.choice and after.choice:
            choice = reworded_choice(choice, before.choice, after.choice)
        return replace(merged(issued, before, after), choice=choice)

    def _choice(
        self, old: QuestionEntry, new: QuestionEntry, issued: ChoiceKey, before: ChoiceKey, after: ChoiceKey
    ) -> ChoiceKey:
        if "right" in new.options:
            return corrected_choice(issued, after, old.options, new.options)
        if self._is_redesigned and before != after:
            raise SlopewiseError(
                f"'{self._plan.id}' has been issued, and this edit (design) would change the options of '{new.id}'. "
                f"Undo it, or draw the exercise again for everyone with --reissue {self._plan.id}."
            )
        return reworded_choice(issued, before, after)


def _by_id(drawn: DrawnVariant) -> dict[str, tuple[Question, Solution]]:
    """Each question with its solution, by the question's id within the exercise."""
    pairs = zip(drawn.variant.questions, drawn.sheet.solutions, strict=True)
    return {short_id(question.id): (question, solution) for question, solution in pairs}


def _without(spec: ExerciseSpec, displays: set[str]) -> ExerciseSpec:
    return spec.model_copy(update={"show": tuple(name for name in spec.show if name not in displays)})


def _design_of(spec: ExerciseSpec) -> tuple[str, ...]:
    return spec.design, *spec.randomized


def _is_same_value(value: float, issued: NumberKey) -> bool:
    return math.isclose(value, issued.value, rel_tol=1e-7, abs_tol=issued.margin / 1000)
