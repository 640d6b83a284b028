"""The command line. The modules of this package add commands, which only forward to the Python API."""

import atexit
import gc
import os
import sys

from slopewise.cli.console import app
from slopewise.cli.sigterm import end_at_once_on_sigterm, unwind_on_sigterm
from slopewise.cli.streams import print_symbols_safely
from slopewise.core.errors import SlopewiseError
from slopewise.core.runtime.plugins import import_all

_WINDOWS_FILE_IN_USE = 32
_OBJECTS_BEFORE_COLLECTING, _OBJECTS_BETWEEN_COLLECTIONS = 400_000, 100_000


def _in_words(error: OSError) -> str:
    if getattr(error, "winerror", None) == _WINDOWS_FILE_IN_USE:
        return f"{error.filename} is open in another program, such as Excel. Close it, and run the command again."
    return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}."


def _collect_garbage_rarely() -> None:
    """Importing the libraries makes many objects and no garbage, and searching them costs a tenth of a short run."""

    def after_the_imports(*_: object) -> None:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 1, 1)

    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING, 1, 1)
    gc.callbacks.append(after_the_imports)
    atexit.register(gc.freeze)


def main() -> None:
    # The matrices are tiny, so threads in the linear algebra only burn time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _collect_garbage_rarely()
    print_symbols_safely()
    if sys.argv[1:2] in (["serve"], ["start"]):
        end_at_once_on_sigterm()
    else:
        unwind_on_sigterm()
    import_all(__name__)
    try:
        app(prog_name="slopewise")
    except SlopewiseError as error:
        sys.exit(f"slopewise: {error}")
    except OSError as error:
        sys.exit(f"slopewise: {_in_words(error)}")
    except Exception as error:
        if os.environ.get("SLOPEWISE_DEBUG"):
            raise
        sys.exit(
            f"slopewise: stopped by a fault of its own ({type(error).__name__}: {error}). "
            "Please report it; SLOPEWISE_DEBUG=1 shows where it arose."
        )
