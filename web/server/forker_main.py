"""The program of a `Forker`'s process. It reads no job's data and opens no database, so no job sees another's."""

import gc
import importlib
import os
import select
import signal
import socket
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from typing import NoReturn

import msgspec

from slopewise.web.server import child_process, startup

_SLOW_IMPORTS = (
    "chardet",
    "statsmodels.regression.linear_model",
    "slopewise.web.jobs.running",
    "slopewise.web.staff.drafts",
    "slopewise.web.staff.inspect_data",
    "slopewise.web.staff.problem_exports",
)
_WATCH_MILLISECONDS = 20
_ORDER_BYTES = 2**16  # Room for the longest path of a scratch folder.


def _load() -> None:
    from slopewise.generator.assignment.loading import question_spec, read_assignment
    from slopewise.generator.registry.displays import all_displays
    from slopewise.generator.registry.kinds import all_kinds
    from slopewise.generator.sampling.redraw_loop import ExercisePlan

    startup.setup_django()
    for name in _SLOW_IMPORTS:
        importlib.import_module(name)
    all_displays()
    # Validators, encodings and much else are set up at their first use, which each child would otherwise repeat.
    for name in all_kinds():
        question_spec(name, "linear").model_rebuild()
    ExercisePlan(read_assignment("by-hand").exercises[0]).draw(b"", "")
    # A child that swept the loaded modules for garbage would have to copy their memory.
    gc.freeze()


def _load_unless_server_ends() -> None:
    loading, hang_up = threading.Thread(target=_load), select.poll()
    hang_up.register(sys.stdin, select.POLLHUP)
    loading.start()
    while loading.is_alive():
        if hang_up.poll(_WATCH_MILLISECONDS):
            os._exit(0)


def _be_child(line: int, module: str, name: str, seconds: str, folder: str) -> NoReturn:
    """`line` becomes the child's input, so that it ends when the server lets go of it."""
    status = 1
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(line, sys.stdin.fileno())
        os.write(line, b"%d" % os.getpid())
        os.chdir(folder)
        os.environ["TMPDIR"] = tempfile.tempdir = folder
        status = child_process.main(module, name, seconds, folder)
    except BrokenPipeError:
        pass  # The server gave up on the job before it began.
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            os.write(line, b"%d" % status)
        os._exit(status)


def _reap(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _main() -> NoReturn:
    _load_unless_server_ends()
    signal.signal(signal.SIGCHLD, _reap)
    orders = socket.socket(fileno=sys.stdin.fileno())
    with suppress(ConnectionError):
        while (received := socket.recv_fds(orders, _ORDER_BYTES, 1))[0]:
            order, (line,), *_ = received
            if not os.fork():
                _be_child(line, *msgspec.json.decode(order))
            os.close(line)
    # Nothing here needs saving, and Python takes a while to unload the libraries.
    os._exit(0)


if __name__ == "__main__":
    _main()
