"""Publishes a command's files all at once, and never over anybody's work.

Files are drafted in a private temporary folder, away from the output, since they may hold keys. The draft is then
checked against the record of what was written before, and swapped in.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from slopewise.core.runtime.atomic_swap import Swap
from slopewise.core.runtime.draft_folders import private_draft
from slopewise.core.runtime.own_files import UNKNOWN, Digests, WouldOverwriteError, digest_of, files_in, read_record

COPIES = "before-upgrade"


@dataclass(frozen=True)
class Destination:
    """Where a command's files go. Every name is a path from `folder`."""

    folder: Path
    record: str = ".slopewise-written.json"
    """The file that holds a digest of each file written."""
    work: str = "slopewise-unfinished"
    """The folder that files pass through during the swap. The name is not hidden, so that a leftover is seen."""
    main_file: str = ""
    """See `Swap.main_file`."""
    state: tuple[str, ...] = ()
    """Files that the command reads and writes back, so that replacing them loses nothing."""
    drops_old_files: bool = False
    """Whether a run removes the last run's untouched files that are not written again."""
    copies: str = COPIES
    """The folder that keeps a replaced file whose digest is unknown, in case somebody had edited the file."""

    @property
    def swap(self) -> Swap:
        work = self.folder / self.work
        return Swap(self.folder, work / "incoming", work / "outgoing", work / "committed", self.main_file)

    def written(self) -> Digests:
        return read_record(self.folder / self.record)

    def untouched(self, names: Iterable[str]) -> list[str]:
        """The named files that nobody has changed since Slopewise wrote them."""
        written = self.written()
        return [name for name in names if name in written and written[name] == digest_of(self.folder / name)]

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """An empty folder for the new files."""
        self.swap.settle()
        with private_draft() as draft:
            yield draft

    def check(
        self,
        draft: Path,
        also_ours: Digests | None = None,
        unneeded: Iterable[str] = (),
        drafted: Digests | None = None,
    ) -> "CheckedDraft":
        """Raises WouldOverwriteError unless the draft replaces nobody's work.

        `also_ours` adds to the record. Files that are `unneeded` go, unless they are somebody's work.
        `drafted` has the digests of any files in the draft that need not be read again.
        """
        written = (also_ours or {}) | self.written()
        new = self._digests(draft, drafted or {})
        old = dict.fromkeys([*new, *(written if self.drops_old_files else unneeded)])
        leaving, copied, kept = self._sort_old_files(old, written, draft, new)
        changed = [name for name in kept if name in new and name in written]
        foreign = self._files_in_place_of_folders(new) + [name for name in kept if name in new and name not in written]
        foreign += [copy for name in copied if os.path.lexists(self.folder / (copy := f"{self.copies}/{name}"))]
        if changed or foreign:
            raise WouldOverwriteError(self.folder, changed, foreign)
        for name in [*leaving, *copied]:
            written.pop(name, None)
        return CheckedDraft(self, draft, written | new, leaving, copied)

    def _digests(self, draft: Path, drafted: Digests) -> Digests:
        return {
            name: UNKNOWN if name in self.state else drafted.get(name) or digest_of(f"{draft}/{name}") or UNKNOWN
            for name in files_in(draft)
        }

    def _sort_old_files(
        self, names: Iterable[str], written: Digests, draft: Path, new: Digests
    ) -> tuple[list[str], list[str], list[str]]:
        """The files that may go, the files that may go once copied, and the files that are somebody's work.

        A file that is already as drafted stays where it is, and is taken out of the draft.
        """
        leaving, copied, kept = [], [], []
        for name in names:
            if not os.path.lexists(path := f"{self.folder}/{name}"):
                continue
            present = None if name in self.state else digest_of(path)
            if present and present == new.get(name):
                (draft / name).unlink()
            elif name in self.state or (present and present == written.get(name)):
                leaving.append(name)
            elif present and written.get(name) == UNKNOWN:
                copied.append(name)
            else:
                kept.append(name)
        return leaving, copied, kept

    def _files_in_place_of_folders(self, names: Iterable[str]) -> list[str]:
        parents = {name.rpartition("/")[0] for name in names}
        parents |= {str(outer) for parent in parents for outer in PurePosixPath(parent).parents}
        return sorted(
            name for name in parents if os.path.lexists(self.folder / name) and not (self.folder / name).is_dir()
        )

    @contextmanager
    def publishing(self, also_ours: Digests | None = None, drafted: Digests | None = None) -> Iterator[Path]:
        """An empty folder whose files are published if the block ends normally."""
        with self.drafting() as draft:
            yield draft
            self.check(draft, also_ours, drafted=drafted).publish()

    def remove(self, names: Iterable[str], also_ours: Digests | None = None) -> None:
        """Removes the named files, except any that are somebody's work."""
        with self.drafting() as draft:
            self.check(draft, also_ours, names).publish()


@dataclass(frozen=True)
class CheckedDraft:
    """A draft that has been found to replace nobody's work."""

    destination: Destination
    draft: Path
    record: Digests
    leaving: list[str]
    copied: list[str]
    """Files that leave too, but of which a copy is kept."""

    def publish(self) -> None:
        place = self.destination
        for name in self.copied:
            copy = self.draft / place.copies / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(place.folder / name, copy)
        (self.draft / place.record).parent.mkdir(exist_ok=True)
        (self.draft / place.record).write_bytes(msgspec.json.encode(self.record, order="sorted"))
        old_record = [place.record] if (place.folder / place.record).exists() else []
        place.swap.run(self.draft, [*self.leaving, *self.copied, *old_record])


def copies_note(folder: Path) -> str:
    return (
        "Slopewise had no record of whether you had edited its earlier files, so those that this run replaced are "
        f"kept in {folder}. Delete that folder once you need nothing from it."
    )
