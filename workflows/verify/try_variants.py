"""Tries an assignment on many variants, through the real grader, before anyone is marked by it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.json import decode, encode

from slopewise.core.batches import run_batches
from slopewise.core.keys import MOST_OFF, ChoiceKey, NumberKey
from slopewise.core.progress import Progress
from slopewise.core.question_ids import full_id
from slopewise.core.release.records import Sheet, Variant
from slopewise.core.release.seeds_and_codes import derive
from slopewise.core.render.plots.scene import Plot
from slopewise.core.rounding import fixed
from slopewise.core.tables.data import Data
from slopewise.generator.assignment.loading import read_assignment
from slopewise.generator.questions.choices import chance_of_first, habit_scores
from slopewise.generator.sampling.redraw_loop import DrawnVariant, DrawRequest, ExercisePlan
from slopewise.generator.sampling.shared_rows import refuse_leaks
from slopewise.grader.copying.classmates import Classmates
from slopewise.grader.marking import Marker
from slopewise.workflows.generate.notes import data_notes, overlap_note
from slopewise.workflows.verify.chains import guesses_after_mistakes
from slopewise.workflows.verify.trial_answers import probes

_LEAK = 0.5
"""A key that the page states in more than this share of variants is no coincidence."""
_VARIANTS_FOR_CHAINS = 50
"""A variant has hundreds of chains, so this many give the rate closely, in a fraction of the time."""


@dataclass
class Findings:
    """Counts for one variant, or added up for an exercise."""

    failures: Counter[str] = field(default_factory=Counter)
    overlaps: Counter[tuple[str, str]] = field(default_factory=Counter)
    leaks: Counter[str] = field(default_factory=Counter)
    tried: Counter[str] = field(default_factory=Counter)
    habits: Counter[str] = field(default_factory=Counter)
    """Choices that each habit gets right, in thousandths, with `chance` and `choices` to compare."""
    guesses: Counter[str] = field(default_factory=Counter)
    """The points that constant guesses `earned` after a mistake, and what they were `out of`, in thousandths."""
    wide_tolerances: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Findings") -> None:
        for name, counts in vars(self).items():
            counts.update(getattr(other, name))


@dataclass(frozen=True)
class ExerciseReport:
    id: str
    variants: int
    redraw_rate: float
    """The share of variants that were drawn more than once."""
    distinct: int
    """How many different sets of answers were drawn."""
    possible: float
    """Different samples that the data can give; infinite for a scenario or a large file."""
    cause_rate: float | None
    """The share of mistakes that were given their own cause."""
    classmate_rate: float | None
    """The share of the numeric points that a classmate's whole sheet earns, follow-through included."""
    guess_rate: float | None
    """The share of the later points that a constant guess earns after a named mistake."""
    habits: dict[str, float]
    """The share of choices that each habit gets right, with `chance` among them."""
    failures: tuple[str, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        possible = "practically unlimited" if self.possible > 1e9 else f"{self.possible:,.0f}"
        lines = [
            f"{self.id}: {'FAILED' if self.failures else 'passed'} on {self.variants:,} variants",
            f"redrawn: {self.redraw_rate:.1%}; distinct variants: {self.distinct:,} of those drawn; possible "
            f"samples: {possible}",
        ]
        if self.cause_rate is not None:
            lines.append(f"mistakes given their own cause: {self.cause_rate:.1%}")
        if self.classmate_rate is not None:
            lines.append(f"a classmate's sheet earns {self.classmate_rate:.1%} of the numeric points")
        if self.guess_rate is not None:
            lines.append(f"after a mistake, constant guesses earn {self.guess_rate:.1%} of the later points")
        if self.habits:
            lines.append(
                "choices right by habit: " + ", ".join(f"{name} {rate:.0%}" for name, rate in self.habits.items())
            )
        return "\n  ".join(
            [*lines, *(f"Note: {note}" for note in self.notes), *(f"Failed: {text}" for text in self.failures)]
        )


@dataclass(frozen=True)
class Verified:
    exercises: tuple[ExerciseReport, ...]

    @property
    def passed(self) -> bool:
        return not any(exercise.failures for exercise in self.exercises)

    def __str__(self) -> str:
        return "\n".join(map(str, self.exercises))


def verify(
    assignment: str | Path,
    *,
    variants: int = 200,
    students: int | None = None,
    progress: Progress | None = None,
    workers: int | None = 1,
) -> Verified:
    """Check that each key and honest route passes and each known mistake fails. `students` is the class's size."""
    reports = []
    plans = [ExercisePlan(entry) for entry in read_assignment(assignment).exercises]
    refuse_leaks(plans)
    for plan in plans:
        findings, drawn, rows = Findings(), [], {}
        tried = run_batches(partial(_try_variants, plan), range(max(1, variants)), plan.id, progress, workers)
        for variant, data, found in tried:
            drawn.append(variant)
            rows[variant.data] = data
            findings.add(found)
        reports.append(_report(plan, drawn, rows, findings, students or variants))
    return Verified(tuple(reports))


def _try_variants(plan: ExercisePlan, numbers: Sequence[int]) -> list[tuple[Variant, Data, Findings]]:
    drawn = plan.draw_all([DrawRequest(derive(b"verify", plan.id, number), f"V{number}") for number in numbers])
    return list(map(_try_variant, drawn, numbers))


def _try_variant(drawn: DrawnVariant, number: int) -> tuple[Variant, Data, Findings]:
    """The rows come back only if students fit a model to them, since marking a classmate's sheet may then need them."""
    # Encode and decode, so that the variant is marked just as a release would store it.
    variant = decode(encode(drawn.variant), type=Variant)
    marker, findings = Marker(lambda _: drawn.data, Classmates(())), Findings()
    rows = variant.rows_to_fit(drawn.data)
    for position, (question, solution) in enumerate(zip(variant.questions, drawn.sheet.solutions, strict=True)):
        trials = list(probes(question, solution, rows))
        # Most honest routes round to the same text, which needs marking only once.
        typed = {probe.text for probe in trials}
        judgements = {text: marker.mark("", [variant], {question.id: text})[position].judgement for text in typed}
        for probe in trials:
            judgement = judgements[probe.text]
            if probe.expect not in (judgement.verdict, "correct" if judgement.verdict == "correct" else "not correct"):
                findings.failures[f"{question.id}: {probe.label} was marked {judgement.verdict}"] += 1
            if probe.cause:
                findings.tried.update(["mistakes", *["named"] * (probe.cause in judgement.causes)])
        if isinstance(key := question.key, NumberKey):
            findings.overlaps.update((question.id, cause) for cause in key.overlaps)
            if key.is_too_wide and key.tolerance:
                findings.wide_tolerances[question.id] += 1
            elif key.is_too_wide:
                findings.failures[f"{question.id}: full credit reaches more than {MOST_OFF:.0%} from the key"] += 1
        elif isinstance(key, ChoiceKey):
            texts = [option.text for option in sorted(key.options, key=lambda option: bool(option.cause))]
            found = {name: chance_of_first(scores) for name, scores in habit_scores(texts).items()}
            found |= {"first": key.letter == "A", "chance": 1 / len(texts), "choices": 1}
            findings.habits.update({name: round(1000 * share) for name, share in found.items()})
    if number < _VARIANTS_FOR_CHAINS:
        guessed = guesses_after_mistakes(variant, marker)
        findings.guesses.update({"earned": round(1000 * guessed.earned), "out of": round(1000 * guessed.out_of)})
    findings.leaks.update(_leaks(variant, drawn.sheet))
    is_fitted = any(question.own_fit is not None for question in variant.questions)
    return variant, drawn.data if is_fitted else Data({}), findings


def _leaks(variant: Variant, sheet: Sheet) -> Iterator[str]:
    """The questions whose key is stated in another question's options or in a plot's description."""
    texts = [block.description for block in sheet.blocks if isinstance(block, Plot)]
    texts += [option.text for question in variant.questions for option in question.key.options]
    stated = set(re.findall(r"\d+\.\d+", " ".join(texts).replace(",", "")))
    for name, key in variant.keys_of(NumberKey).items():
        if not key.is_read_off and fixed(abs(key.value), key.decimals) in stated:
            yield name


def _classmate_rate(variants: Sequence[Variant], rows: Mapping[str, Data]) -> float | None:
    keys = [variant.keys_of(NumberKey) for variant in variants]
    answers = [
        (variant.code, name, key.value, key.low, key.high)
        for variant, own in zip(variants, keys, strict=True)
        for name, key in own.items()
    ]
    marker = Marker(rows.__getitem__, Classmates(answers))
    earned = out_of = 0.0
    for variant, theirs in zip(variants[1:], keys, strict=False):
        copied = {name: fixed(key.value, key.decimals) for name, key in theirs.items()}
        for mark in marker.mark(variant.code, [variant], copied):
            if mark.question.id in theirs:
                earned, out_of = earned + (mark.points or 0), out_of + mark.question.points
    return earned / out_of if out_of else None


def _report(
    plan: ExercisePlan, variants: Sequence[Variant], rows: Mapping[str, Data], findings: Findings, class_size: int
) -> ExerciseReport:
    count = len(variants)
    failures = [f"{text} in {times:,} of {count:,} variants." for text, times in findings.failures.items()]
    failures += [
        f"{name}: its key is stated elsewhere on the page."
        for name, times in findings.leaks.items()
        if times > max(_LEAK * count, 1)
    ]
    notes = list(data_notes(plan, class_size))
    entries = {full_id(plan.id, entry.id): entry for entry in plan.entry.questions}
    for (question, cause), times in findings.overlaps.items():
        # An overlap built into the data is reported; one that the instructor's own setting makes is theirs to mend.
        entry = entries[question]
        is_own = entry.spec.tolerance or entry.spec.decimals is not None or cause in entry.options.get("mistakes", ())
        (failures if is_own else notes).append(overlap_note(question, cause, times, count))
    notes += [
        f"{question}: your tolerance is more than {MOST_OFF:.0%} of the key in {times:,} of {count:,} variants."
        for question, times in findings.wide_tolerances.items()
    ]
    choices = findings.habits.pop("choices", 0)
    answers = {(variant.data, variant.models, *_what_is_asked(variant)) for variant in variants}
    return ExerciseReport(
        id=plan.id,
        variants=count,
        redraw_rate=sum(variant.redraws > 0 for variant in variants) / count,
        distinct=len(answers),
        possible=math.inf if plan.distinct_samples > 1e300 else plan.distinct_samples,
        cause_rate=findings.tried["named"] / findings.tried["mistakes"] if findings.tried["mistakes"] else None,
        classmate_rate=_classmate_rate(variants, rows),
        guess_rate=findings.guesses["earned"] / findings.guesses["out of"] if findings.guesses["out of"] else None,
        habits={name: thousandths / choices for name, thousandths in findings.habits.items()},
        failures=tuple(failures),
        notes=tuple(notes),
    )


def _what_is_asked(variant: Variant) -> Iterator[object]:
    """What tells two variants on the same rows apart. Without a model, that includes the options drawn."""
    yield from (key.value for key in variant.keys_of(NumberKey).values())
    if not variant.models:
        yield from (frozenset(option.text for option in question.key.options) for question in variant.questions)
