"""Knows which files a command may replace: the files that Slopewise wrote and that nobody has changed since."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from slopewise.core.errors import SlopewiseError

Digests = dict[str, str]
"""The SHA-256 of each file, by its path from one folder."""
UNKNOWN = ""
"""Stands for the digest of a file that an earlier Slopewise wrote without keeping one."""
_BLOCK_BYTES = 1 << 16
"""A file is read a block at a time, since a store can be larger than memory."""
_MOST_NAMES = 5
"""Keeps a message short when a whole class's files are in the way."""


class WouldOverwriteError(SlopewiseError):
    """A command stopped because it would have replaced somebody's work."""

    def __init__(self, folder: Path, changed: Sequence[str], foreign: Sequence[str]) -> None:
        self.changed = changed
        said = ["Nothing was written."]
        if foreign:
            said.append(
                f"This would replace {_listed(folder, foreign)}, which this command has no record of writing. "
                f"Name another place for the output, or move {_them(foreign)} away if you no longer need "
                f"{_them(foreign)} there."
            )
        if changed:
            said.append(
                f"Somebody has changed {_listed(folder, changed)} since Slopewise wrote {_them(changed)}. Rename "
                f"{_them(changed)} to keep the changes, or delete {_them(changed)}, and run the command again."
            )
        super().__init__(" ".join(said))


def _listed(folder: Path, names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more files" * (len(names) > _MOST_NAMES)
    return ", ".join(str(folder / name) for name in names[:_MOST_NAMES]) + more


def _them(names: Sequence[str]) -> str:
    return "it" if len(names) == 1 else "them"


def digest_of_content(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of(path: str | Path) -> str | None:
    """None where there is no ordinary file."""
    # A Path for each of a class's small files would cost more than reading the file.
    if not os.path.isfile(path):  # noqa: PTH113
        return None
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()


def files_in(folder: Path) -> list[str]:
    """The files at any depth, each by its path from `folder`."""
    names = []
    for parent, _, files in os.walk(folder):
        inner = parent[len(str(folder)) + 1 :].replace(os.sep, "/")
        names += [f"{inner}/{name}" if inner else name for name in files]
    return sorted(names)


def read_record(path: Path) -> Digests:
    """A lost or damaged record vouches for no file."""
    try:
        record = msgspec.json.decode(path.read_bytes(), type=Digests)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
        return {}
    return {name: digest for name, digest in record.items() if _stays_inside(name)}


def _stays_inside(name: str) -> bool:
    return not (os.path.isabs(name) or ".." in name.replace("\\", "/").split("/"))  # noqa: PTH117
