"""Rows of numbers and categories, as the models see them."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.spreadsheet import csv_cell

Floats = NDArray[np.float64]
Value = float | str
_unpacked = msgspec.msgpack.Decoder(list[tuple[str, bytes, tuple[str, ...] | None]]).decode


class Column(msgspec.Struct, frozen=True, eq=False):
    """Numbers, or positions in `levels` for a category, whose first level is the reference. NaN is missing."""

    values: Floats
    levels: tuple[str, ...] | None = None

    def __getitem__(self, row: int) -> Value:
        value = float(self.values[row])
        return value if self.levels is None else self.levels[int(value)]

    def texts(self, spell: Callable[[str], str] = str) -> list[str]:
        """Each cell as the shortest text that reads back exactly, or empty if missing. `spell` is for levels."""
        if self.levels is not None:
            spelled = np.array([*map(spell, self.levels), ""], dtype=object)
            texts: list[str] = spelled[self._codes()].tolist()
            return texts
        # One call to a JSON encoder is several times faster than repr on each number.
        joined = msgspec.json.encode(self.values.tolist()).decode()[1:-1] + ","
        return joined.replace(".0,", ",").replace("null", "").split(",")[: len(self.values)]

    def _codes(self) -> NDArray[np.intp]:
        """Positions in `levels`, with -1 for a missing cell."""
        return np.fmax(self.values, -1).astype(np.intp)

    def as_category(self) -> "Column":
        if self.levels is not None:
            return self
        present = ~np.isnan(self.values)
        numbers, codes = np.unique(self.values[present], return_inverse=True)
        values = np.full(len(self.values), np.nan)
        values[present] = codes
        return Column(values, tuple(Column(numbers).texts()))

    def with_levels(self, levels: Sequence[str]) -> "Column":
        """This column with its levels in the given order. Cells of any other level become missing."""
        if self.levels == tuple(levels):
            return self
        position = {level: float(index) for index, level in enumerate(levels)}
        recode = np.array([*(position.get(level, np.nan) for level in self.levels or ()), np.nan])
        return Column(recode[self._codes()], tuple(levels))

    def without_unused_levels(self) -> "Column":
        if self.levels is None:
            return self
        return self.with_levels([self.levels[int(code)] for code in np.unique(self.values) if code == code])


@dataclass(frozen=True, eq=False)
class Data:
    columns: dict[str, Column]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).values) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            raise SlopewiseError(f"The data has no column '{name}'. {suggest(name, self.columns)}")
        return self.columns[name]

    def take(self, rows: NDArray[Any]) -> "Data":
        """The rows at these positions, or where this mask is true."""
        return Data({name: Column(column.values[rows], column.levels) for name, column in self.columns.items()})

    def select(self, names: Iterable[str]) -> "Data":
        return Data({name: self[name] for name in names})

    def without_unused_levels(self) -> "Data":
        return Data({name: column.without_unused_levels() for name, column in self.columns.items()})

    def complete(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """Which rows have a value in all of these columns."""
        missing = np.zeros(len(self), dtype=bool)
        for name in names:
            missing |= np.isnan(self[name].values)
        return ~missing

    def to_csv(self) -> str:
        cells = [column.texts(csv_cell) for column in self.columns.values()]
        return "\n".join([",".join(map(csv_cell, self.columns)), *map(",".join, zip(*cells, strict=True)), ""])

    @cached_property
    def stored(self) -> tuple[str, bytes]:
        """The digest and the bytes under which a release keeps these rows."""
        packed = msgspec.msgpack.encode(
            [(name, column.values.astype("<f8").tobytes(), column.levels) for name, column in self.columns.items()]
        )
        return hashlib.sha256(packed).hexdigest()[:32], packed

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Data":
        columns = _unpacked(stored)
        return cls({name: Column(np.frombuffer(values, "<f8"), levels) for name, values, levels in columns})
