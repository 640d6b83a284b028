"""Finds tables of coefficients in any layout, by the names of the student's data.

A table is a run of entries that name terms. Nothing here decides that a table is a model: a fit does that.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import NamedTuple

from slopewise.grader.models.layouts import outcomes_in
from slopewise.grader.models.match.made_up_names import may_be_understood
from slopewise.grader.models.match.term_names import TermNames, factors_of
from slopewise.grader.models.read.cells import figures_in, has_ratio, is_bracketed, limits_in, most, shows_uncertainty
from slopewise.grader.models.read.coefficient_tables import journal_model
from slopewise.grader.models.read.entries import Entry, entries_in
from slopewise.grader.models.read.level_headings import with_full_names
from slopewise.grader.models.read.pasted_text import (
    IS_INTERCEPT,
    NUMBER,
    SMALL_INTEGER,
    PrintedModel,
    Row,
    figure,
)

MOST_COLUMNS = 5
"""How many of a table's columns are tried as its estimates."""
_LONGEST_NAME = 10  # In words.
_MOST_STRAY_WORDS = 2  # More unknown words between two rows are the heading of another table.
_MOST_EMPTY_CELLS = 6  # An intercept has no standardized coefficient, correlations or VIF.
_MOST_LEVELS = 6  # Numbered levels in one row's name, with its degrees of freedom.
_FIRST_NUMBER = re.compile(NUMBER)
_SHORT_INTERCEPT = re.compile(r"C|(?i:cons|const\.|\(?interc\w{0,4}\.?\)?|bias)")
_TIMES = ("*", ":", "#", "x", "&")
_NUMBERED_TERM = re.compile(r"(?i)x\d{1,3}|X[-\s]Variable|Variable\sX")
_HAS_SYNTAX = re.compile(r"^(?![\w.]{0,40}\(formula)[\w.]{0,60}[(\[=^]|^\S{1,80}(?:TRUE|FALSE|\.[LQC])$|~|\.\.")
_CLOCK = re.compile(r"\bTime:\s\d\d:\d\d:\d\d\b")
"""statsmodels prints this, which would be searched as a row of estimates where the data has a time or hours."""
_TOP = re.compile(r"\(\d{1,2}\)")
_STEP = re.compile(r"(?i)step|model|block|schritt|paso|stap|etape")
_SAYS_ESTIMATES = re.compile(r"(?i)estim|[ck]oef|\bb\b|odds|\bOR\b|schatz")
_SAYS_ERRORS = re.compile(r"(?i)err|\bs\.?e\b|fehler")
_TWO_MODELS = re.compile(r"\(1\)[\s|]{1,3}\(2\)|(?i:model\s?1[\s|]{1,3}model\s?2)")


class Line(NamedTuple):
    name: str
    cells: tuple[str, ...]

    def row(self, column: int = 0) -> Row:
        """The row whose estimate is in this column."""
        cell = self.cells[column] if column < len(self.cells) else ""
        number = None if cell.startswith(("<", ">")) else _FIRST_NUMBER.search(cell)
        others = (*self.cells[column + 1 :], *self.cells[:column])
        return Row(self.name, figure(number[0]) if number else (), others)


@dataclass(frozen=True)
class FoundTable:
    lines: tuple[Line, ...]
    outcome: str
    numbers_models: bool
    """Whether the text has headings such as (1) and (2)."""
    heading: str
    """The last words before the first row's figures."""

    def model(self, column: int = 0) -> PrintedModel | None:
        rows = tuple(line.row(column) for line in self.lines)
        if not all(row.estimate for row in rows):
            return None
        if not column and most([row.cells and is_bracketed(row.cells[0]) for row in rows]):
            return journal_model(rows, self.outcome)
        is_headed = not column and bool(_SAYS_ESTIMATES.search(self.heading)) and len(rows) > 1
        has_errors = is_headed and bool(_SAYS_ERRORS.search(self.heading))
        is_sure = shows_uncertainty(rows) or (is_headed and not any(map(shows_uncertainty, self._later_columns())))
        return PrintedModel(rows, self.outcome, tentative=not is_sure, has_errors=has_errors)

    def _later_columns(self) -> Iterator[list[Row]]:
        width = min(len(line.cells) for line in self.lines)
        return ([line.row(column) for line in self.lines] for column in range(1, min(width, MOST_COLUMNS)))

    def side_by_side(self) -> list[list[Row]] | None:
        """For a table with a column for each of several models: each line's estimates, with their own cells."""
        if all(SMALL_INTEGER.fullmatch(cell) for line in self.lines for cell in line.cells):
            return None
        paired = [_paired(line) for line in self.lines]
        if all(paired) and max(map(len, paired)) > 1:
            return paired
        widest = max(len(line.cells) for line in self.lines)
        for width in range(2, widest // 2 + 1):
            blocks = [_blocks(line, width) for line in self.lines]
            # A p-value of 0.000 is in proportion to anything.
            if not any(row.estimate[0].value for rows in blocks for row in rows[1:]):
                continue
            if len(blocks) > 1 and all(blocks) and all(_is_estimate(row) for rows in blocks for row in rows):
                return blocks
        is_bare = not shows_uncertainty([line.row() for line in self.lines])
        return [_blocks(line, 1) for line in self.lines] if self.numbers_models and is_bare and widest > 1 else None


def _is_estimate(row: Row) -> bool:
    return has_ratio(row) or bool(limits_in(row))


def _paired(line: Line) -> list[Row]:
    """Each estimate with its bracketed error, whether the errors stand beside the estimates or beneath them."""
    errors = [cell for cell in line.cells if is_bracketed(cell)]
    estimates = [cell for cell in line.cells if not is_bracketed(cell)]
    if not errors or not estimates or len(errors) % len(estimates):
        return []
    rows = [Line(line.name, pair).row() for pair in zip(estimates, errors, strict=False)]
    is_one_model = len(rows) > 1 and has_ratio(Line(line.name, line.cells).row()) and len(line.cells) == 4
    return rows if all(row.estimate for row in rows) and not (is_one_model and "*" not in "".join(estimates)) else []


def _blocks(line: Line, width: int) -> list[Row]:
    if len(line.cells) % width:
        return []
    rows = [Line(line.name, line.cells[at : at + width]).row() for at in range(0, len(line.cells), width)]
    return rows if all(row.estimate for row in rows) else []


class _Named(NamedTuple):
    name: str
    cells: list[str]
    is_term: bool
    follows_heading: bool
    """Whether other words stand between the previous entry and this one's name."""
    has_label: bool = False
    heading: str = ""


def found_tables(text: str, names: TermNames) -> Iterator[FoundTable]:
    text = _CLOCK.sub("", text)
    outcomes = {name.casefold(): name for name in outcomes_in(text)}
    outcome = next(iter(outcomes.values())) if len(outcomes) == 1 else ""
    numbers_models = bool(_TWO_MODELS.search(text))
    named = [
        _named(entry, names, outcome)._replace(heading=" ".join([*chain(*entry.lines[-4:])][-20:-1]))
        for entry in entries_in(text, lambda word: _is_level(word, names) or bool(names.vocabulary.variables(word)))
    ]
    for run in _runs(named):
        lines = _lines(run, names) if any(entry.is_term for entry in run) else ()
        if any(not IS_INTERCEPT.fullmatch(line.name) for line in lines):
            yield FoundTable(lines, outcome, numbers_models, run[0].heading)


def _named(entry: Entry, names: TermNames, outcome: str) -> _Named:
    *above, words = entry.lines
    if len(words) == len(entry.cells) > 1 and all(
        _is_term([word], names) and not _is_level(word, names) for word in words
    ):
        return _Named(words[0], [], False, True)  # A row of names above a row of estimates is a list.
    while above and (above[-1][-1] in _TIMES or words[0].startswith("[") or words[0] in _TIMES):
        words = above.pop() + words  # A long name was wrapped.
    strays = sum(not _is_known(word, names) for line in above[-4:] for word in line[-4:])
    # Where the lines were joined, the heading of the estimates runs into the first name.
    tops = (outcome, names.word_for(names.sample.outcome.variable))
    for at in reversed(range(len(words) - 1)):
        if (words[at] in tops or _TOP.fullmatch(words[at])) and words[at + 1] not in _TIMES:
            words, strays = words[at + 1 :], strays + at
            break
    if len(words) > 2 and _STEP.fullmatch(words[0]) and words[1].isdigit() and not _is_known(words[0], names):
        words = words[1:]
    if len(words) > 1 and SMALL_INTEGER.fullmatch(words[0]) and words[1] not in _TIMES and words[1] != "-":
        words = words[1:]  # A row number.
    if _is_intercept(words, names):
        has_label = len(words) > 1 and words[-1] == words[-2]
        return _Named("Intercept", entry.cells, True, strays + len(words) - 1 > _MOST_STRAY_WORDS, has_label)
    if not _is_term(words, names) and (len(words) > _LONGEST_NAME or not entry.starts_line):
        # The lines were joined, so the name ends a longer run of words.
        tails = (words[-length:] for length in range(min(len(words) - 1, 5), 0, -1))
        tail = next((tail for tail in tails if _is_term(tail[:1], names) and _is_term(tail, names)), words)
        strays, words = strays + len(words) - len(tail), tail
    is_term = _is_term(words, names) or bool(_NUMBERED_TERM.fullmatch(" ".join(words)))
    if any(_is_level(word, names) for word in words):
        headings = [line for line in above if all(names.vocabulary.variables(word) or word in _TIMES for word in line)]
        words, is_term = [*(headings[-1] if headings else ()), *words], is_term or len(words) == 1
    return _Named(_joined(words[-2 * _LONGEST_NAME :], names), entry.cells, is_term, strays > _MOST_STRAY_WORDS)


def _joined(words: Sequence[str], names: TermNames) -> str:
    name = re.sub(r"\s(?=\[)", "", " ".join(words)).replace(" & ", ":").rstrip(":,;")

    def first_level(contrast: re.Match[str]) -> str:
        return contrast[1] if _is_level(contrast[1], names) and _is_level(contrast[2], names) else contrast[0]

    # A level may be printed with its reference, as in Male - Female.
    return re.sub(r"([^\s()]+)\s(?:-|vs\.?)\s([^\s()]+)", first_level, name)


def _is_intercept(words: Sequence[str], names: TermNames) -> bool:
    if any(IS_INTERCEPT.fullmatch(word.rstrip(":,;")) for word in (words if len(words) < 5 else words[-2:])):
        return not any(names.vocabulary.variables(word) for word in words[-1:])
    return bool(_SHORT_INTERCEPT.fullmatch(words[-1])) and not _is_known(words[-1], names)


def _is_known(word: str, names: TermNames) -> bool:
    return word in _TIMES or word.isdigit() or (names.vocabulary.may_name(word) and names.is_exact(word))


def _is_level(word: str, names: TermNames) -> bool:
    return word.isdigit() or (not names.vocabulary.variables(word) and bool(names.vocabulary.levels(word)))


def _is_term(words: Sequence[str], names: TermNames) -> bool:
    if len(words) > _LONGEST_NAME or not names.vocabulary.may_name(" ".join(words)):
        return False
    return all(
        (_HAS_SYNTAX.search(factor) and names.is_exact(factor))
        or (may_be_understood(factor, names.vocabulary) and names.meaning(factor).certainty in ("sure", "likely"))
        for factor in factors_of(_joined(words, names))
        if not factor.isdigit()
    )


def _runs(entries: Sequence[_Named]) -> Iterator[list[_Named]]:
    run: list[_Named] = []
    seen: set[tuple[str, ...]] = set()
    for entry in entries:
        # Levels may recur under different headings.
        name = (entry.name, *_whole_numbers(entry.cells))
        is_repeat = name in seen and not SMALL_INTEGER.fullmatch(entry.name)
        if run and (entry.follows_heading or is_repeat or not _belong_together(run, entry)):
            yield run
            run, seen = [], set()
        run.append(entry)
        seen.add(name)
    yield run


def _belong_together(run: Sequence[_Named], entry: _Named) -> bool:
    """A row whose name means nothing to us belongs to a table if it has the same shape as its neighbour."""
    last = run[-1]
    brackets = {any(map(is_bracketed, each.cells)) for each in (last, entry)}
    if entry.is_term and last.is_term:
        is_statistic = len(entry.cells) == 1 < len(last.cells) and entry.name in ("N", "n", "F", "R", "R2", "S", "df")
        has_reference = any(_values_in(each.cells) <= {0, 1} for each in (last, entry))
        return not is_statistic and (len(brackets) == 1 or has_reference or min(len(last.cells), len(entry.cells)) > 2)
    widths = [len(list(_after_whole_numbers(each.cells))) for each in (last, entry)]
    are_estimates = [_is_estimate(Line("", tuple(_after_whole_numbers(each.cells))).row()) for each in (last, entry)]
    if any(is_one and each.is_term for is_one, each in zip(are_estimates, (last, entry), strict=True)):
        return all(are_estimates) and min(widths) > 1 and abs(widths[0] - widths[1]) <= _MOST_EMPTY_CELLS
    is_short = max(len(each.name.split()) for each in (last, entry)) <= _LONGEST_NAME
    return is_short and min(widths) > 1 and widths[0] == widths[1] and len(brackets) == 1


def _whole_numbers(cells: Sequence[str]) -> list[str]:
    """The small whole numbers before a row's first other figure."""
    whole = list(takewhile(SMALL_INTEGER.fullmatch, cells[:_MOST_LEVELS]))
    if whole and not _is_estimate(Line("", tuple(cells[len(whole) :])).row()):
        # Large estimates and their errors may be printed as whole numbers.
        rests = (
            at for at, cell in enumerate(whole) if cell[1:] and has_ratio(Line("", tuple(cells[at : at + 3])).row())
        )
        if (start := next(rests, None)) is not None:
            return whole[:start]
    return whole if len(whole) < len(cells) and not is_bracketed(cells[len(whole)]) else whole[:-1]


def _after_whole_numbers(cells: Sequence[str]) -> Sequence[str]:
    return cells[len(_whole_numbers(cells)) :]


def _lines(run: Sequence[_Named], names: TermNames) -> tuple[Line, ...]:
    """The rows of a run, with full names, and without degrees of freedom or terms that were not estimated."""
    wholes = [_whole_numbers(entry.cells) for entry in run]
    has_df = all(whole[-1:] in (["0"], ["1"]) or len(entry.cells) < 3 for whole, entry in zip(wholes, run, strict=True))
    has_labels = any(entry.has_label for entry in run)
    rows = []
    for entry, whole in zip(run, wholes, strict=True):
        name = entry.name.split()[0] if has_labels else entry.name
        levels = whole[: len(whole) - has_df]
        if levels and not _takes_levels(name, entry.cells[len(whole) :], names):
            levels, whole = [], whole[:1] * has_df
        name = re.sub(r"(?i)^(?:X[-\s]Variable|Variable\sX)\s", "x", " ".join([name, *levels]))
        rows.append(Row(name, (), tuple(entry.cells[len(whole) :])))
    lines = [Line(row.name, row.cells) for row in with_full_names(rows, names)]
    widest = max(len(line.cells) for line in lines)
    return tuple(
        line
        for line, following in zip(lines, [*lines[1:], None], strict=True)
        if line.cells and not _is_left_out(line, widest) and not _is_joint_test(line, following, names)
    )


def _takes_levels(name: str, cells: Sequence[str], names: TermNames) -> bool:
    """Whether whole numbers after this name are levels, and not a whole-numbered estimate."""
    variables = [variable for word in re.split(r"[\s*:#]", name) for variable in names.vocabulary.variables(word)]
    is_category = any(map(names.sample.is_category, variables)) and name != "Intercept"
    return shows_uncertainty([Line(name, tuple(cells)).row()]) or is_category or name.split()[-1].isdigit()


def _is_left_out(line: Line, widest: int) -> bool:
    """A reference level is printed as 0, or as an odds ratio of 1, with nothing beside it."""
    return widest > 1 and _values_in(line.cells) <= {0, 1} and (len(line.cells) < widest or line.cells[0] == "0")


def _values_in(cells: Sequence[str]) -> set[float]:
    return {each.value for cell in cells for each in figures_in(cell)}


def _is_joint_test(line: Line, following: Line | None, names: TermNames) -> bool:
    """SPSS heads a category's levels with a row that tests them together."""
    if following is None or len(line.cells) >= len(following.cells) or not following.name.startswith(line.name):
        return False
    return bool(names.vocabulary.variables(line.name)) and following.name[len(line.name) :].startswith("(")
