"""Keeps a process that has its imports done, and has it fork a fresh child for each job.

The imports take seconds, and a fork takes milliseconds. `forker_main` is that process's program.
multiprocessing's fork server will not do: the site's workers are daemons, to which it allows no children.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import msgspec

_PROGRAM = "slopewise.web.server.forker_main"
_LAST_WORDS_SECONDS = 5  # A killed child's line closes at once, unless the forker has yet to fork it.


class Forked:
    """One job's child. Over its own line it says its process id and later its exit status, and then the line closes."""

    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self._said: list[int] = []
        self.returncode: int | None = None

    def wait(self, timeout: float) -> None:
        """As `Popen.wait`."""
        self._line.settimeout(timeout)
        try:
            with suppress(ConnectionError):
                while number := self._line.recv(16):
                    self._said.append(int(number))
        except TimeoutError:
            raise subprocess.TimeoutExpired(_PROGRAM, timeout) from None
        self.returncode = self._said[1] if len(self._said) > 1 else -signal.SIGKILL

    def kill(self) -> None:
        """Ends the child with any workers of its own. One that is yet to be forked ends on finding its line closed."""
        if self.returncode is None and self._said:
            with suppress(ProcessLookupError):
                os.killpg(self._said[0], signal.SIGKILL)
            with suppress(subprocess.TimeoutExpired):
                self.wait(_LAST_WORDS_SECONDS)


def _pair() -> tuple[socket.socket, socket.socket]:
    """Sockets that keep messages apart, and that tell when the other end has closed."""
    return socket.socketpair(type=socket.SOCK_SEQPACKET)


class Forker:
    """For Linux, where a process that has loaded NumPy can fork safely."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._starting = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def get_ready(self) -> socket.socket:
        """Starts the process if need be, and does not wait for its imports. Returns the line for its orders."""
        with self._starting:
            if self._running and self._running[0].poll() is not None:
                self.stop()
            if not self._running:
                ours, theirs = _pair()
                # It ends when its input closes. It starts in the root folder, since -m imports from its folder.
                with theirs:
                    process = subprocess.Popen(
                        [sys.executable, "-m", _PROGRAM], stdin=theirs.fileno(), env=self._environment, cwd="/",
                        start_new_session=True,
                    )  # fmt: skip
                self._running = process, ours
            return self._running[1]

    @contextmanager
    def forked(self, arguments: Sequence[str]) -> Iterator[Forked]:
        ours, theirs = _pair()
        with ours:
            # If the process has just died, the closed line makes the job count as killed.
            with theirs, suppress(OSError):
                socket.send_fds(self.get_ready(), [msgspec.json.encode(arguments)], [theirs.fileno()])
            yield Forked(ours)

    def stop(self) -> None:
        if self._running:
            (process, line), self._running = self._running, None
            process.kill()
            process.wait()
            line.close()
