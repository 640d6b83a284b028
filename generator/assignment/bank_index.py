"""Finds what ships with Slopewise: bank exercises, ready assignments and data sets."""

from glob import glob
from importlib.resources import files
from pathlib import Path
from typing import Literal

from slopewise.core.errors import SlopewiseError, suggest

Shelf = Literal["exercise", "assignment", "data set"]


def folder_of(name: Shelf) -> Path:
    folder = Path(str(files("slopewise.datasets" if name == "data set" else "slopewise.exercises")))
    return folder / "assignments" if name == "assignment" else folder


def names_on(name: Shelf) -> list[str]:
    # Reading one exercise looks here several times, and a Path for each file costs more than the listing.
    return [file.removesuffix(".yaml") for file in sorted(glob("*.yaml", root_dir=folder_of(name)))]  # noqa: PTH207


def shelf(name: Shelf) -> dict[str, Path]:
    folder = folder_of(name)
    return {each: folder / f"{each}.yaml" for each in names_on(name)}


def statsmodels_file(name: str) -> Path:
    """The file of one of statsmodels' data sets, found without the second that importing statsmodels takes."""
    from importlib.metadata import distribution

    return Path(str(distribution("statsmodels").locate_file(f"statsmodels/datasets/{name}/{name}.csv")))


def find(kind: Shelf, name: str) -> Path:
    names = names_on(kind)
    if name not in names:
        raise SlopewiseError(f"There is no bundled {kind} called '{name}'. {suggest(name, names)}")
    return folder_of(kind) / f"{name}.yaml"
