"""Runs an instructor's long job in a child process, which can be stopped and cannot starve students' requests."""

import importlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, get_type_hints

import msgspec
from django.conf import settings

from slopewise.core.errors import SlopewiseError
from slopewise.web.server import startup
from slopewise.web.server.forker import Forker

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

QUICK_SECONDS, CLASS_SECONDS = 60, 600
"""The time limits for work on one variant, and for work on a whole class."""
MAX_BYTES = 3 * 2**30
"""The limit on a job's memory and on any file that it writes, so that no job can exhaust the server."""
_REFUSED = 3  # The exit status for a SlopewiseError. Python itself uses 1 and 2.
_WAIT_SECONDS = 5  # The job's own alarm comes this much later than the server's time limit.
_WATCH_SECONDS = 1
_ARGUMENTS, _REPLY = "arguments.json", "reply.json"
_APART: dict[str, Any] = {"start_new_session": True}
"""Keeps Ctrl+C from the child, whose job would otherwise count as failed and not be run again."""
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
turns = threading.BoundedSemaphore(2)
"""Each child takes a turn. It may use MAX_BYTES, and a quick one keeps one of the server's few threads waiting."""
_forker: Forker | None = None


class KilledError(Exception):
    """A signal ended the child, as when the whole machine is shutting down."""


class CrashedError(Exception):
    """The child failed by a fault of the site, and has logged its traceback."""


def fork_jobs() -> None:
    """For a process that serves requests. The forker uses no memory until a job is expected."""
    global _forker
    if sys.platform == "linux":
        _forker = Forker(_environment())


def expect_quick_job() -> None:
    if _forker:
        _forker.get_ready()


def run_in_child(
    seconds: float, job: Callable[Arguments, Result], /, *arguments: Arguments.args, **_: Arguments.kwargs
) -> Result:
    """`job` is a top-level function. Its arguments and result cross as JSON, typed by its annotations."""
    if not turns.acquire(blocking=False):
        raise SlopewiseError("The site is busy with other instructors' work. Try again in a minute.")
    try:
        with scratch_folder() as folder:
            reply = _run(seconds, job, msgspec.json.encode(arguments), folder)
    finally:
        turns.release()
    result: Result = msgspec.json.decode(reply, type=get_type_hints(job)["return"])
    return result


def run_watched(job: Callable[..., Any], arguments: bytes, folder: Path, watch: Callable[[], None]) -> bytes:
    """Runs work on a whole class, for a caller who holds a turn. An error from `watch` stops the child."""
    return _run(CLASS_SECONDS, job, arguments, folder, watch)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A job that is killed cannot delete its own scratch files.

    `TemporaryDirectory` would also delete them as the server exits, and make a job that is still running fail.
    """
    folder = tempfile.mkdtemp()
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(
    seconds: float, job: Callable[..., Any], arguments: bytes, folder: Path, watch: Callable[[], None] | None = None
) -> bytes:
    order = [job.__module__, job.__name__, str(seconds), str(folder)]
    (folder / _ARGUMENTS).write_bytes(arguments)
    deadline = time.monotonic() + seconds
    with _forker.forked(order) if _forker else _new_process(order, folder) as child:
        try:
            while child.returncode is None and (left := deadline - time.monotonic()) > 0:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(min(left, _WATCH_SECONDS))
                if watch:
                    watch()
        finally:
            child.kill()
    status = child.returncode
    if status == 0:
        return (folder / _REPLY).read_bytes()
    if status == _REFUSED:
        raise SlopewiseError((folder / _REPLY).read_bytes().decode().replace(str(folder), "."))
    if status is None or time.monotonic() >= deadline:
        raise SlopewiseError(
            f"This took over {seconds:g} seconds and was stopped. Use less data, or fewer exercises or students."
        )
    raise (KilledError if status < 0 else CrashedError)(f"The child's exit status was {status}.")


def _environment() -> dict[str, str]:
    return os.environ | {"SLOPEWISE_HOME": str(settings.HOME), "OMP_NUM_THREADS": "1"}


def _new_process(order: list[str], folder: Path) -> "subprocess.Popen[bytes]":
    command, environment = [sys.executable, "-m", __name__, *order], _environment() | {"TMPDIR": str(folder)}
    # The child ends when its input closes, as it does when the server ends.
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, cwd=folder, **_APART)


def perform(job: Callable[..., Any], arguments: bytes) -> bytes:
    types = [hint for name, hint in get_type_hints(job).items() if name != "return"]
    given = zip(msgspec.json.decode(arguments, type=list[msgspec.Raw]), types, strict=True)
    return msgspec.json.encode(job(*(msgspec.json.decode(raw, type=hint) for raw, hint in given)))


def _wait_for_end_of_input() -> None:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        # A thread that waits in a read would block the loading of libraries, so it looks without reading.
        with suppress(OSError):
            while True:
                _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))
                time.sleep(_WATCH_SECONDS)
    else:
        os.read(sys.stdin.fileno(), 1)


def _end_with_server(folder: str) -> None:
    """The server that starts next runs the job again, and two runs must not overlap."""
    _wait_for_end_of_input()
    os.chdir(Path(folder).parent)  # Windows cannot delete a process's working folder.
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(module: str, name: str, seconds: str, folder: str) -> int:
    threading.Thread(target=_end_with_server, args=(folder,), daemon=True).start()
    if sys.platform == "linux":
        import resource

        os.nice(5)
        for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            ceiling = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (MAX_BYTES if ceiling < 0 else min(MAX_BYTES, ceiling), ceiling))
        # The job must end even if the server, which enforces the time limit, is held up.
        signal.alarm(int(float(seconds)) + _WAIT_SECONDS)
    startup.prepare(migrate=False)
    try:
        job = getattr(importlib.import_module(module), name)
        reply, status = perform(job, Path(folder, _ARGUMENTS).read_bytes()), 0
    except SlopewiseError as error:
        reply, status = str(error).encode(errors="replace"), _REFUSED
    except MemoryError:
        reply, status = b"This needs more memory than the site allows. Use less data.", _REFUSED
    Path(folder, _REPLY).write_bytes(reply)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
