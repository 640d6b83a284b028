"""What an exercise takes from the bank and from a bundled data set. An issued exercise uses its release's copies."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from slopewise.core.release.records import Exercise
from slopewise.generator.assignment import bank_index, yaml_with_lines
from slopewise.generator.assignment.fields import Codebook, ExerciseSpec, Marking, Presentation


@dataclass(frozen=True)
class BankCopies:
    issued: Exercise | None = None
    """The exercise as its release holds it. If None, everything comes from today's bank."""

    def exercise(self, name: str) -> dict[str, Any]:
        """The fields of a bank exercise."""
        if self._definition.get("use") != name:
            return _installed("exercise", name)
        return _as_read(self._copies.get("exercise") or _exercise_within(self._definition), name)

    def data_set(self, name: str) -> dict[str, Any]:
        """The codebook of a bundled data set, with its file's name or its scenario."""
        if self._definition.get("data") != name:
            return _installed("data set", name)
        return _as_read(self._copies.get("data set") or _data_set_within(self._definition), name)

    @cached_property
    def _definition(self) -> dict[str, Any]:
        return msgspec.json.decode(self.issued.definition, type=dict) if self.issued else {}

    @cached_property
    def _copies(self) -> dict[str, Any]:
        return self.issued.borrowed if self.issued else {}


def fields_as_issued(issued: Exercise) -> dict[str, Any]:
    """An exercise as an assignment file would give it, with nothing left for the bank or a codebook to fill in."""
    fields = msgspec.json.decode(issued.definition, type=dict)
    # A definition leaves out defaults, such as `show: [data]`, even where they overrode the bank.
    lent = {name for copy in issued.borrowed.values() for name in copy}
    defaults = {name: field.default for name, field in ExerciseSpec.model_fields.items() if name in lent}
    overridden = {name: value for name, value in defaults.items() if name not in fields and value is not None}
    whole: dict[str, Any] = fields | msgspec.to_builtins(overridden) | {"ask": list(fields["ask"].values())}
    return whole


def reads_own_file(issued: Exercise) -> bool:
    """Whether the exercise draws from a file of the instructor's, and not from a bundled data set or from no data."""
    data = msgspec.json.decode(issued.definition, type=dict).get("data")
    return bool(data) and "data set" not in issued.borrowed and data not in bank_index.names_on("data set")


def _installed(shelf: bank_index.Shelf, name: str) -> dict[str, Any]:
    fields: dict[str, Any] = yaml_with_lines.load(bank_index.find(shelf, name))
    return fields


def _as_read(fields: dict[str, Any], name: str) -> dict[str, Any]:
    read: dict[str, Any] = yaml_with_lines.as_read(fields, f"The release's copy of '{name}'")
    return read


def _exercise_within(definition: dict[str, Any]) -> dict[str, Any]:
    """Recovers a bank exercise from an issued definition, for releases of format 1, which kept no copies.

    Settings that the bank exercise does not have are left out, so that the instructor can still take theirs away.
    """
    name = definition["use"]
    in_bank = _installed("exercise", name) if name in bank_index.names_on("exercise") else {}
    own = {"id", "use", *(field for field in Presentation.model_fields if field not in in_bank)}
    passed_down = [(field, definition.get(field)) for field in Marking.model_fields]
    asked = [
        dict(item for item in question.items() if item not in passed_down) for question in definition["ask"].values()
    ]
    return {field: value for field, value in definition.items() if field not in own} | {"ask": asked}


def _data_set_within(definition: dict[str, Any]) -> dict[str, Any]:
    """Recovers a data set's codebook from an issued definition. The rows' origin comes from today's bank."""
    rows = _installed("data set", definition["data"])
    return {field: value for field, value in rows.items() if field not in Codebook.model_fields} | {
        field: value for field, value in definition.items() if field in Codebook.model_fields
    }
