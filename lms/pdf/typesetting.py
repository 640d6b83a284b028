"""Sets pages with typst a batch at a time, so that memory does not grow with the class, and binds them in one file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from typing import BinaryIO, cast

import msgspec
import pypdfium2
import typst

from slopewise.core.errors import SlopewiseError
from slopewise.core.runtime.threads import in_threads
from slopewise.lms.pdf.layout import PageLayout, Printable

_TEMPLATES = Path(__file__).resolve().parent / "templates"
# The layouts of a batch of this size take about 15 MB, for as long as typst keeps them.
_BATCH_COPIES, _BATCH_BYTES = 10, 100_000
_MOST_BYTES_UNSAVED = 30_000_000  # Past this, the pages bound so far go to a file, to free memory.


def print_to(
    path: Path, template: str, copies: Iterable[Printable], layout: PageLayout, workers: int | None = 1
) -> bool:
    """Writes the copies to one PDF, and returns whether the fonts had every character."""
    characters: set[str] = set()
    compilers: dict[int, typst.Compiler] = {}

    def set_batch(batch: str) -> bytes:
        characters.update(batch)
        if get_ident() not in compilers:
            compilers[get_ident()] = typst.Compiler(_TEMPLATES / f"{template}.typ")
        try:
            # Binding would drop the tags for screen readers, so no time is spent on them.
            return cast(bytes, compilers[get_ident()].compile(sys_inputs=_inputs(layout, batch), pdf_tags=False))
        except typst.TypstError as error:
            raise SlopewiseError(
                f"The pages could not be set: {error.message}. Simplify the assignment's Markdown or maths."
            ) from error

    # Typst has threads of its own, which a forked process would lack and wait for.
    _bind(_with_empty_runs(in_threads(set_batch, _batches(copies), workers)), path)
    return _fonts_have(characters, layout)


def _with_empty_runs(batches: Iterator[bytes]) -> Iterator[bytes]:
    """Typst keeps the layouts of its last ten runs, so an empty run after each batch halves that memory."""
    idle = typst.Compiler(ignore_system_fonts=True)
    for pdf in batches:
        yield pdf
        idle.compile(b"")


def _inputs(layout: PageLayout, copies: str) -> dict[str, str]:
    return {"layout": msgspec.json.encode(layout.settings).decode(), "copies": copies}


def _batches(copies: Iterable[Printable]) -> Iterator[str]:
    """The copies in batches, each batch a JSON list."""
    batch: list[str] = []
    for copy in copies:
        batch.append(msgspec.json.encode(copy).decode())
        if len(batch) == _BATCH_COPIES or sum(map(len, batch)) > _BATCH_BYTES:
            yield f"[{','.join(batch)}]"
            batch = []
    if batch:
        yield f"[{','.join(batch)}]"


def _fonts_have(characters: set[str], layout: PageLayout) -> bool:
    """Typst prints a missing character as a box and says nothing, except in the archival kind of PDF."""
    visible = msgspec.json.encode(sorted(filter(str.isprintable, characters))).decode()
    try:
        trial = typst.Compiler(_TEMPLATES / "characters.typ")
        trial.compile(sys_inputs=_inputs(layout, visible), pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True


def _bind(batches: Iterator[bytes], path: Path) -> None:
    first = next(batches)
    bound, unsaved, saves = pypdfium2.PdfDocument(first), len(first), 0
    with TemporaryDirectory(dir=path.parent) as scratch:
        try:
            for pdf in batches:
                if unsaved > _MOST_BYTES_UNSAVED:
                    # Pages that are read from a file stay there; only imported ones are held in memory.
                    so_far = Path(scratch, f"{saves % 2}.pdf")
                    _save(bound, so_far, is_addition=bool(saves))
                    bound, unsaved, saves = pypdfium2.PdfDocument(so_far), 0, saves + 1
                with pypdfium2.PdfDocument(pdf) as pages:
                    bound.import_pages(pages)
                unsaved += len(pdf)
            _save(bound, path, is_addition=bool(saves))
        finally:
            bound.close()


class _Sink:
    """A file that remembers a failure to write, such as a full disk, since pdfium would swallow the exception."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.error: OSError | None = None

    def write(self, block: bytes) -> None:
        try:
            self._file.write(block)
        except OSError as error:
            self.error = error


def _save(document: pypdfium2.PdfDocument, path: Path, is_addition: bool) -> None:
    with path.open("wb") as file:
        document.save(sink := _Sink(file), flags=pypdfium2.raw.FPDF_INCREMENTAL if is_addition else 0)
        if sink.error:
            raise sink.error
    document.close()
