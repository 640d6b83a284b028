"""Runs a job over many items, on every core where that pays, with the results in order."""

import gc
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from slopewise.core.progress import Progress

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")
BatchJob = Callable[[Sequence[Item]], list[Result]]

_CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and on macOS a process that has loaded NumPy cannot fork safely."""
_BATCH = 50
"""Enough items to outweigh the cost of passing results between processes, and few enough to share out evenly."""
_WORTH_FORKING = 200
"""Fewer items are done before workers would have paid for starting."""
_WORTH_STARTING_SECONDS = 6.0
"""A worker that is not forked must import the libraries, so it pays only when this much work is left."""
_MOST_WORKERS = 8
"""Each worker takes memory, and one process has to write all the results."""
_RARELY = 100_000
"""New objects between collections: more than a batch keeps, and still a bound on the garbage of its redraws."""
_inherited: list[tuple[Callable[[Any], Any], Sequence[Any]]] = []
"""The job and its batches, which a worker finds here. A forked one inherits them, so that neither has to be pickled."""


def _with_one_collection(job: BatchJob[Item, Result], batch: Sequence[Item]) -> list[Result]:
    """Collects garbage once the batch is done, since nearly all that a batch makes is in use until then.

    Left to itself, the collector would search those objects many times, and then every imported library's too.
    """
    usual = gc.get_threshold()[0]
    if usual >= _RARELY:  # The command line, or a batch in another thread, has seen to it.
        return job(batch)
    gc.set_threshold(_RARELY)
    try:
        return job(batch)
    finally:
        gc.collect(1)
        gc.set_threshold(usual)


def _run_batch(position: int) -> list[Any]:
    job, batches = _inherited[0]
    return _with_one_collection(job, batches[position])


def _stop_with_parent() -> None:
    import multiprocessing
    import signal
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Searching the inherited objects for garbage would copy every page of memory that holds one.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


def _start_afresh(order: bytes) -> None:
    _stop_with_parent()
    remake, batches = pickle.loads(order)
    # The job is made in its first batch, since an error there reaches the caller.
    job = cache(remake)
    _inherited[:] = [(lambda batch: job()(batch), batches)]


def results_in_order(
    pool: "Executor", job: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Only `ahead` items run ahead of the caller, or results would pile up whenever the caller is the slower."""
    waiting: deque[Future[Result]] = deque()
    for item in items:
        waiting.append(pool.submit(job, item))
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)


def _in_workers(
    job: BatchJob[Item, Result],
    remake: Callable[[], BatchJob[Item, Result]] | None,
    batches: Sequence[Sequence[Item]],
    workers: int,
) -> Iterator[list[Result]]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    from slopewise.core.runtime.fresh_workers import FreshWorkers

    if _CAN_FORK:
        _inherited[:] = [(job, batches)]
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _stop_with_parent)
    else:
        # Each worker takes the bytes at once and then imports what they need, so the workers start side by side.
        pool = ProcessPoolExecutor(workers, FreshWorkers(), _start_afresh, (pickle.dumps((remake, batches)),))
    try:
        yield from results_in_order(pool, _run_batch, range(len(batches)), 2 * workers)
    finally:
        pool.shutdown(cancel_futures=True)
        _inherited.clear()


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _batches(
    job: BatchJob[Item, Result],
    remake: Callable[[], BatchJob[Item, Result]] | None,
    batches: Sequence[Sequence[Item]],
    workers: int,
) -> Generator[list[Result], None, None]:
    """The first batch runs here and does the imports. Forked workers inherit those, and the caches that it fills."""
    pays, count = False, sum(map(len, batches))
    for position, batch in enumerate(batches):
        if pays and workers > 1:
            yield from _in_workers(job, remake, batches[position:], workers)
            return
        began = time.perf_counter()
        results = _with_one_collection(job, batch)
        seconds_left = (time.perf_counter() - began) * (len(batches) - position - 1)
        yield results
        if _CAN_FORK:
            pays = count >= _WORTH_FORKING
        else:
            # The first batch's time is mostly imports, and says little of the work that is left.
            pays = remake is not None and position > 0 and seconds_left > _WORTH_STARTING_SECONDS


def run_batches(
    job: BatchJob[Item, Result],
    items: Sequence[Item],
    label: str,
    progress: Progress | None,
    workers: int | None = 1,
    remake: Callable[[], BatchJob[Item, Result]] | None = None,
    is_heavy: bool = False,
) -> Generator[Result, None, None]:
    """`workers` of None means one for each core.

    Where workers cannot be forked, a job gets them only if it has `remake`, which can be pickled and returns the job.
    A job that `is_heavy` holds much memory for each item, so it gets smaller batches.
    """
    done, size = 0, _BATCH // 2 if is_heavy else _BATCH
    cut = [items[start : start + size] for start in range(0, len(items), size)]
    with closing(_batches(job, remake, cut, workers or min(_cores(), _MOST_WORKERS))) as batches:
        for result in chain.from_iterable(batches):
            done += 1
            if progress:
                progress(label, done, len(items))
            yield result


def for_each(job: Callable[[Item], Result]) -> BatchJob[Item, Result]:
    return lambda batch: list(map(job, batch))


def run_all(
    job: Callable[[Item], Result], items: Sequence[Item], label: str, progress: Progress | None, workers: int | None = 1
) -> Generator[Result, None, None]:
    return run_batches(for_each(job), items, label, progress, workers)
