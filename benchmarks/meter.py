"""Runs a process and measures it, children included."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """Of all its processes together, with the pages that they share counted once."""


def _megabytes(process):
    with contextlib.suppress(psutil.Error):
        memories = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
        return sum(getattr(memory, "pss", memory.uss) for memory in memories) / 1e6
    return 0


def measure(command, folder, until=""):
    """A server is stopped once it prints the words `until`."""
    start, finished, peaks = time.perf_counter(), threading.Event(), []
    process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.PIPE, text=True)

    def watch():
        while not finished.wait(0.5):
            peaks.append(_megabytes(process))

    threading.Thread(target=watch, daemon=True).start()
    for line in process.stdout:
        if until and until in line:
            process.terminate()
    _, status, usage = os.wait4(process.pid, 0)
    finished.set()
    if status and not until:
        sys.exit(f"Failed: {command[3:] or command}")
    largest = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, max([largest, *peaks]))
