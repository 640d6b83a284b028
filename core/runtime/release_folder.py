"""Changes the files of a release all at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from slopewise.core.errors import SlopewiseError
from slopewise.core.runtime.atomic_swap import Swap
from slopewise.core.runtime.locks import LOCK, locked, writing_to
from slopewise.core.runtime.own_files import UNKNOWN, Digests, files_in
from slopewise.core.runtime.publishing import COPIES, Destination

STORE = "instructor/release.sqlite"
RELEASE_COPIES = f"instructor/{COPIES}"
_RELEASE_FOLDERS = ("students", "instructor")


def _release(folder: Path) -> Destination:
    return Destination(folder, "instructor/.written.json", main_file=STORE, state=(STORE,), copies=RELEASE_COPIES)


def _swaps_of_release(folder: Path) -> tuple[Swap, Swap]:
    """The swap that is used today, and the swap that a killed run of an earlier Slopewise may have left."""
    return _release(folder).swap, Swap(folder, folder / ".draft", folder / ".retired", folder / ".committed")


@contextmanager
def draft_of(folder: Path, drafted: Digests | None = None) -> Iterator[Path]:
    """An empty folder whose files replace the release's own if the block ends normally.

    The block may add to `drafted` the digests of files that it writes, which spares reading those files again.
    """
    with writing_to(folder):
        for swap in _swaps_of_release(folder):
            swap.settle()
        if not (folder / STORE).exists() and any((folder / name).exists() for name in _RELEASE_FOLDERS):
            raise SlopewiseError(f"{folder} has student or instructor files but no {STORE}. Name another folder.")
        release = _release(folder)
        # A release from before there were records must still take a late add.
        older = () if (folder / release.record).exists() else _RELEASE_FOLDERS
        unrecorded = {f"{top}/{name}": UNKNOWN for top in older for name in files_in(folder / top)}
        with release.publishing(unrecorded, drafted) as draft:
            yield draft


def finish_publishing(folder: Path) -> None:
    """Complete or take back a change to a release whose run was killed while its files were being swapped."""
    for swap in _swaps_of_release(folder):
        if swap.is_under_way:
            with locked(folder / LOCK, wait=60):
                swap.settle()


def remove_from_release(folder: Path, names: Iterable[str]) -> None:
    """Take out files that the release no longer needs. A file that somebody has changed stays."""
    if unneeded := list(names):
        with writing_to(folder):
            _release(folder).remove(unneeded)
