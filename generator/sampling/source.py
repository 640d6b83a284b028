"""The rows that an exercise draws from, with its derived columns, value labels and reference levels."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from slopewise.core.errors import NotEstimableError, SlopewiseError, suggest
from slopewise.core.estimation.absorbing import count_of
from slopewise.core.formula import columnwise
from slopewise.core.formula.parser import Node, names_in, parse, replace_names, walk
from slopewise.core.release.handed_out import columns_named
from slopewise.core.tables.data import Column, Data
from slopewise.core.tables.data_files import DataFile, read_data
from slopewise.core.tables.missing_codes import same_code
from slopewise.generator.assignment.fields import Simulation, Variable
from slopewise.generator.assignment.loading import ExerciseEntry
from slopewise.generator.assignment.vary import Variation
from slopewise.generator.assignment.yaml_with_lines import blame, place_of
from slopewise.generator.sampling.scenarios import Scenario
from slopewise.generator.sampling.unanswered_codes import UnansweredCodesError, unanswered_codes
from slopewise.generator.sampling.whole_groups import WholeGroups, whole_groups

_LABELLED = " (by label)"
_POSITION = " (position)"


class RowSource:
    def __init__(self, entry: ExerciseEntry, variations: Sequence[Variation]) -> None:
        self._entry, self._spec = entry, entry.spec
        self._pools: dict[Variation, Data] = {}
        self._whole_groups: dict[Variation, WholeGroups | None] = {}
        self._wanted = [name for variation in variations for name in variation.columns]
        with blame(entry.raw, "ask"):
            self._described = [name for variation in variations for name in variation.described_columns]
        self.simulation = entry.origin if isinstance(entry.origin, Simulation) else None
        file = self._read(entry.origin) if isinstance(entry.origin, Path) else DataFile(self._example(), {}, {})
        self.labels, self.empty_rows = file.labels, 0 if self._spec.where else file.empty_rows
        # An id that is only handed out keeps its leading zeros.
        used = {name for path, names in self._inputs().items() if path != ("columns",) for name in names}
        ids = {name: column for name, column in file.as_typed.items() if name not in used}
        self._check_columns(file, ids)
        positions = {_POSITION: Column(np.arange(len(file.data), dtype=float))}
        self.rows = self._prepared(Data(file.data.columns | ids | positions))
        """Every row of a file; for a scenario, one example."""
        with blame(entry.raw, "data"):
            kept = self.rows.columns.pop(_POSITION).values
            file.check((), kept)
        # An issued exercise goes on as it began, so that a student who joins late gets a problem like the others.
        if not self.simulation and not entry.is_issued:
            codes = unanswered_codes(
                self._spec, self._wanted + self._described, file.data, file.data.take(kept.astype(int))
            )
            if codes:
                raise UnansweredCodesError(place_of(entry.raw, ["variables", next(iter(codes))]), codes)

    @property
    def is_fixed(self) -> bool:
        """Whether everyone gets the same rows."""
        return self._spec.sample == "all" or (self._spec.sample is None and not self.simulation)

    @property
    def size(self) -> int:
        if isinstance(self._spec.sample, int):
            return self._spec.sample
        return self.simulation.rows if self.simulation else len(self.rows)

    @cached_property
    def _is_reworked(self) -> bool:
        """Whether simulated rows must also go through the exercise's `where`, `derive` or levels."""
        if self._spec.where or self._spec.derive:
            return True
        return any(
            column.levels != self.rows[name].levels
            for name, column in self._example().columns.items()
            if name != self._spec.case_labels
        )

    def pool(self, variation: Variation) -> Data:
        """The rows that a student can get: when sampling, only those that the models can use."""
        if variation not in self._pools:
            data = self.rows.select(self._handed_out(variation))
            # R takes mean(x) before it drops incomplete rows; without such rows all software agrees on it.
            centred = any(
                columnwise.uses_summary(f.node) for model in variation.formulas.values() for f in model.factors
            )
            if centred or not self.is_fixed:
                data = data.take(data.complete(variation.columns)).without_unused_levels()
            if not self.is_fixed and not self.simulation and self.size > len(data):
                with blame(self._entry.raw, "sample"):
                    raise SlopewiseError(f"Cannot draw {self.size} rows: the data has {len(data)} usable ones.")
            self._pools[variation] = data
        return self._pools[variation]

    def whole_groups(self, variation: Variation) -> WholeGroups | None:
        """The groups of the pool that students draw whole, if there are any."""
        if variation not in self._whole_groups:
            is_sampled = not (self.is_fixed or self.simulation)
            pool = self.pool(variation)
            with blame(self._entry.raw, "sample"):
                self._whole_groups[variation] = whole_groups(variation, pool, self.size) if is_sampled else None
        return self._whole_groups[variation]

    def choices(self, variation: Variation) -> tuple[int, int]:
        """How many rows or whole groups there are to draw from, and how many a student draws."""
        groups = self.whole_groups(variation)
        return (count_of(groups.groups), groups.drawn) if groups else (len(self.pool(variation)), self.size)

    def draw(self, variation: Variation, rng: np.random.Generator) -> Data:
        pool = self.pool(variation)
        if self.is_fixed:
            return pool
        if groups := self.whole_groups(variation):
            return groups.draw(pool, rng)
        if not self.simulation:
            return pool.take(np.sort(rng.choice(len(pool), self.size, replace=False, shuffle=False)))
        data = self._scenario.draw(rng)
        if not self._is_reworked:
            return data.select(pool.columns)
        data = self._prepared(data, like=self.rows)
        if len(data) < self.size:
            raise NotEstimableError(f"Fewer than {self.size} simulated rows meet `where`.")
        return data.select(pool.columns).take(np.arange(self.size))

    def could_give(self, variation: Variation, issued: Data) -> bool:
        """Whether the issued rows could have been drawn from this source. A scenario could give any rows."""
        if self.simulation:
            return True
        ours, theirs = (rows_of(data, variation.columns) for data in (self.pool(variation), issued))
        return theirs == ours if self.is_fixed else theirs <= ours

    def _handed_out(self, variation: Variation) -> list[str]:
        spec = self._spec
        chooses_columns = any(question.kind.needs_other_columns for question in variation.questions)
        offers_variables = chooses_columns and "columns" not in spec.model_fields_set
        fields = msgspec.json.decode(self._entry.definition)
        named = columns_named(fields, [model.formula for model in variation.models], offers_variables=offers_variables)
        if spec.data and not variation.formulas and spec.columns != "all" and not named & set(self.rows.columns):
            with blame(self._entry.raw, "data"):
                raise SlopewiseError("This exercise uses no column of its data. List those to hand out in `columns`.")
        wanted = self.rows.columns if spec.columns == "all" else named
        return sorted((name for name in self.rows.columns if name in wanted), key=lambda name: name != spec.case_labels)

    @cached_property
    def _scenario(self) -> Scenario:
        """With `where`, it gives ten times the rows that are needed, since some will not be kept."""
        assert self.simulation
        return Scenario(self.simulation, self._spec, self.size * (10 if self._spec.where else 1))

    def _example(self) -> Data:
        with blame(self._entry.raw, "data"):
            return self._scenario.draw(np.random.default_rng(0))

    def _inputs(self) -> dict[tuple[str, ...], Sequence[str]]:
        """The columns that each field reads."""
        spec = self._spec
        inputs: dict[tuple[str, ...], Sequence[str]] = {("variables", name): [name] for name in spec.variables}
        texts = {("derive", name): text for name, text in spec.derive.items()}
        for path, text in [*texts.items(), *([(("where",), spec.where)] if spec.where else [])]:
            with blame(self._entry.raw, *path):
                inputs[path] = [name for name in names_in(parse(text)) if name not in ("TRUE", "FALSE")]
        inputs["ask",] = self._described
        inputs["columns",] = spec.listed_columns
        inputs["case_labels",] = [spec.case_labels] if spec.case_labels else []
        inputs["cluster",] = [spec.cluster] if spec.cluster else []
        inputs["case_weights",] = [spec.case_weights] if spec.case_weights else []
        inputs["absorb",] = spec.absorb
        inputs["model" if spec.model else "models",] = self._wanted
        return inputs

    def _read(self, path: Path) -> DataFile:
        spec = self._spec
        with blame(self._entry.raw, "data"):
            expected = {name for names in self._inputs().values() for name in names} - set(spec.derive)
            missing = {name: variable.missing for name, variable in spec.variables.items() if variable.missing}
            categories = {spec.case_labels: (), **spec.levels_in_file}
            return read_data(path, expected, categories, spec.decimal, sheet=spec.sheet, missing=missing)

    def _check_columns(self, file: DataFile, ids: Collection[str]) -> None:
        for path, names in self._inputs().items():
            with blame(self._entry.raw, *path):
                for name in names:
                    if name not in file.data.columns and name not in self._spec.derive:
                        known = [*file.data.columns, *self._spec.derive]
                        raise SlopewiseError(f"The data has no column '{name}'. {suggest(name, known)}")
                if path[0] != "variables":
                    file.check([name for name in names if name in file.data.columns and name not in ids], rows=())

    def _derived(self, rows: Data) -> tuple[Data, Data]:
        """The rows with derived columns and value labels, and a copy that has both the codes and the labels."""
        spec, raw = self._spec, self._entry.raw
        # A condition may name a coded value by its code or by its label, so both columns are kept while deriving.
        both = Data(dict(rows.columns))
        names = [*(name for name in rows.columns if name not in spec.derive), *spec.derive]
        for name in names:
            if name in spec.derive:
                with blame(raw, "derive", name):
                    both.columns[name] = columnwise.derive(_by_label(parse(spec.derive[name]), both), both)
            if name in spec.variables and spec.variables[name].values:
                with blame(raw, "variables", name, "values"):
                    both.columns[name + _LABELLED] = _labelled(name, both[name], spec.variables[name])
        return Data({name: both.columns.get(name + _LABELLED, both[name]) for name in names}), both

    def _prepared(self, rows: Data, like: Data | None = None) -> Data:
        """The rows after `derive`, `values`, `where` and `levels`. `like` is a scenario's example sample."""
        spec, raw = self._spec, self._entry.raw
        data, both = self._derived(rows)
        every_level = {
            name: column.as_category().levels or ()
            for name, column in data.columns.items()
            if name in spec.variables and spec.variables[name].levels
        }
        if spec.where:
            with blame(raw, "where"):
                data = data.take(columnwise.holds(_by_label(parse(spec.where), both), both))
                if not len(data) and like is None:
                    raise SlopewiseError(f"No row meets '{spec.where}'.")
        if like is not None:
            # Every simulated sample has the example's levels, so that all students' models have the same terms.
            for name, column in like.columns.items():
                if column.levels is not None and name != spec.case_labels:
                    data.columns[name] = data[name].as_category().with_levels(column.levels)
            return data
        data = data.without_unused_levels()
        for name, levels in every_level.items():
            with blame(raw, "variables", name, "levels"):
                data.columns[name] = _ordered(
                    name, data[name].as_category(), spec.variables[name].levels, levels, bool(self.simulation)
                )
        return data


def rows_of(data: Data, columns: Sequence[str]) -> Counter[tuple[str, ...]]:
    """How often each row occurs. Numbers are cut to ten digits, since derived ones can differ in their last bits."""
    cells = [
        column.texts() if column.levels is not None else [f"{value:.10g}" for value in column.values.tolist()]
        for column in data.select(columns).columns.values()
    ]
    return Counter(zip(*cells, strict=True))


def _by_label(node: Node, data: Data) -> Node:
    """The expression, with each coded column that is compared with text replaced by its labelled twin."""
    if node.op not in ("==", "!=", "%in%") or all(part.op != "string" for part in walk(node)):
        return node._replace(args=tuple(_by_label(argument, data) for argument in node.args))
    return replace_names(node, lambda name: name + _LABELLED if name + _LABELLED in data.columns else name)


def _labelled(name: str, column: Column, variable: Variable) -> Column:
    category = column.as_category()
    labels = {same_code(code): label for code, label in variable.values.items()}
    if category.levels == ("FALSE", "TRUE"):
        labels |= {word: labels[code] for word, code in (("false", "0.0"), ("true", "1.0")) if code in labels}
    for level in category.levels or ():
        if same_code(level) not in labels:
            raise SlopewiseError(
                f"'{name}' holds {level}, which `values` does not label. Label it, or list it under `missing`."
            )
    relabelled = Column(category.values, tuple(labels[same_code(level)] for level in category.levels or ()))
    return relabelled.with_levels([label for label in dict.fromkeys(variable.values.values()) if label])


def _ordered(name: str, column: Column, wanted: Sequence[str], known: Sequence[str], is_simulated: bool) -> Column:
    """The column with its levels in the instructor's order. `known` are the levels before `where` removed any."""
    present = column.levels or ()
    spelling = {same_code(level): level for level in known} | {level: level for level in known}
    order = []
    for level in wanted:
        found = spelling.get(level) or spelling.get(same_code(level))
        if found is None and not is_simulated:
            raise SlopewiseError(f"'{name}' has no level '{level}'. {suggest(level, known)}")
        if found in order:
            raise SlopewiseError(f"The level '{level}' is listed twice.")
        if found in present:
            order.append(str(found))
    others = [level for level in present if level not in order]
    if others and len(wanted) > 1:
        raise SlopewiseError(f"'{name}' also has the level '{others[0]}'. List it, or leave its rows out with `where`.")
    return column.with_levels(order + others)
