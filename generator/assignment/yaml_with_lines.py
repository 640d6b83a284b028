"""Reads YAML as text, lists and mappings that remember their line.

Every scalar stays text, so `no`, `1.10` and `007` reach a level or an id unchanged. Typed fields convert their own.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from slopewise.core.errors import SlopewiseError
from slopewise.core.tables.text_tables import decode, read_bytes

MAX_BYTES = 1_000_000  # These limits are far above any real assignment, and stop aliases that multiply without end.
MAX_VALUES = 100_000
MAX_NESTING = 20
_CHARACTERS_IN_A_VALUE = 100
"""A longer text counts as several values, since every alias of it repeats the whole text."""
# Text copied from a web page has no-break spaces, which YAML takes for letters.
_LAYOUT_SPACES = re.compile(r"(?:^|(?<=[:,-]))[ \xa0]+", re.MULTILINE)


class Text(str):
    place = ""


class Items(list[Any]):
    place = ""


class Fields(dict[str, Any]):
    place = ""


class PlacedError(SlopewiseError):
    """An error whose message already names its file and line."""


def load(path: Path) -> Any:
    raw = read_bytes(path)
    if len(raw) > MAX_BYTES:
        raise SlopewiseError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    text = unicodedata.normalize("NFC", decode(raw, path.name))
    text = _LAYOUT_SPACES.sub(lambda spaces: " " * len(spaces[0]), text) if "\xa0" in text else text
    try:
        return _Builder(path.name).document(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.MarkedYAMLError as error:
        # The parser notices an open bracket or quotation mark, or a missing colon, only on a later line.
        is_left_open = re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if is_left_open else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise PlacedError(
            f"{path.name}, line {line}: this is not valid YAML ({error.problem}). Indent with spaces, and put "
            "quotation marks round text that holds [ ] { } or a colon."
        ) from None
    except yaml.YAMLError as error:
        raise PlacedError(f"{path.name} is not valid YAML: {error}") from None


class _Anchored(NamedTuple):
    value: Any
    values: int
    levels: int


class _Builder:
    """Builds values from the parser's events, so that limits apply before aliases or nesting use up memory."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.anchors: dict[str, _Anchored] = {}
        self.count = self.deepest = 0

    def document(self, events: Iterator[Any]) -> Any:
        documents = [
            self.value(next(events), events, 0) for event in events if isinstance(event, yaml.DocumentStartEvent)
        ]
        documents = [document for document in documents if document is not None]
        if len(documents) != 1:
            raise PlacedError(f"{self.name} {'holds several documents; keep one' if documents else 'is empty'}.")
        return documents[0]

    def value(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        place = f"{self.name}, line {event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise PlacedError(f"{place}: *{event.anchor} names no earlier anchor. If it is text, put it in quotes.")
            anchored = self.anchors[event.anchor]
            self.add(place, anchored.values, depth + anchored.levels)
            return anchored.value
        before, deepest_before, self.deepest = self.count, self.deepest, depth
        self.add(place, 1 + len(getattr(event, "value", "")) // _CHARACTERS_IN_A_VALUE, depth)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = Text(event.value) if event.value or event.style else None
        else:
            parts = []
            while not isinstance(part := next(events), yaml.CollectionEndEvent):
                parts.append(self.value(part, events, depth + 1))
            value = Items(parts) if isinstance(event, yaml.SequenceStartEvent) else _mapping(parts, place)
        if value is not None:
            value.place = place
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(value, self.count - before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def add(self, place: str, values: int, depth: int) -> None:
        self.count, self.deepest = self.count + values, max(self.deepest, depth)
        if self.count > MAX_VALUES or depth > MAX_NESTING:
            limit = f"{MAX_NESTING} levels of nesting" if depth > MAX_NESTING else f"{MAX_VALUES:,} values"
            raise PlacedError(f"{place}: the file passes the limit of {limit}, with its aliases written out.")


def _mapping(parts: list[Any], place: str) -> Fields:
    own, inherited = Fields(), Fields()
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        if not isinstance(key, Text):
            raise PlacedError(f"{place}: a field's name must be plain text.")
        if key in own:
            raise PlacedError(f"{key.place}: '{key}' is given twice.")
        if key == "<<" and isinstance(value, Fields):
            inherited = value
        else:
            own[key] = Text("") if value is None else value
    return merged(inherited, own)


def merged(base: dict[str, Any], over: Fields, depth: int = 0) -> Fields:
    """`over` on top of `base`; mappings in both are merged too, down to `depth` levels."""
    result = Fields({key: value for key, value in base.items() if key not in over})
    for key, value in over.items():
        both = depth and isinstance(value, Fields) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value, depth - 1) if both else value
    result.place = over.place
    return result


def as_read(value: Any, place: str) -> Any:
    """Stored JSON in the types that `load` returns, with `place` as the file and line of every part."""
    read: Fields | Items | Text
    if isinstance(value, dict):
        read = Fields({name: as_read(item, place) for name, item in value.items()})
    elif isinstance(value, list | tuple):
        read = Items(as_read(item, place) for item in value)
    else:
        read = Text(value)
    read.place = place
    return read


def as_plain(value: Any) -> Any:
    """A value from `load` as plain dictionaries, lists and strings."""
    if isinstance(value, dict):
        return {str(name): as_plain(item) for name, item in value.items()}
    return [as_plain(item) for item in value] if isinstance(value, list) else "" if value is None else str(value)


def place_of(value: Any, path: Sequence[str | int] = ()) -> str:
    """The file and line of the deepest part of this path that exists."""
    place: str = getattr(value, "place", "")
    for step in path:
        if isinstance(value, dict) and step in value:
            place = getattr(next(key for key in value if key == step), "place", place)
            value = value[step]
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
            place = getattr(value, "place", place)
    return place


class blame:  # noqa: N801 (it is used as `suppress` is, and each draw enters it too often for a generator)
    """Puts the file and line of `value[path]` before the message of any error raised inside the block."""

    def __init__(self, value: Any, *path: str | int) -> None:
        self._value, self._path = value, path

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, SlopewiseError) and not isinstance(error, PlacedError):
            raise PlacedError(f"{place_of(self._value, self._path)}: {error}") from None
