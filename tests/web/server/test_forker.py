"""A forked job has the limits and the isolation of a job in a new process."""

import os
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from slopewise.core.errors import SlopewiseError
from slopewise.web.server import child_process
from slopewise.web.server.child_process import run_in_child
from tests.web.sites import Visitor

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its jobs")]
_remembered = []


@pytest.fixture
def forking(site, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=os.pathsep)
    monkeypatch.setattr(child_process, "_forker", None)
    child_process.fork_jobs()
    yield
    child_process._forker.stop()


def surroundings() -> tuple[int, int, str, str]:
    _remembered.append(1)
    return os.getppid(), len(_remembered), str(Path.cwd()), os.path.realpath(tempfile.gettempdir())


def greedy() -> int:
    return len(bytes(child_process.MAX_BYTES + 1))


def faulty() -> float:
    return 1 / 0


def endless(sign: str) -> None:
    Path(sign + ".new").write_text(str(os.getpid()))
    Path(sign + ".new").rename(sign)
    time.sleep(600)


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_job_starts_afresh_within_its_limits(forking, tmp_path):
    forker, _, first_folder, _ = run_in_child(60, surroundings)
    assert forker != os.getpid()
    with pytest.raises(SlopewiseError, match="more memory"):
        run_in_child(60, greedy)
    with pytest.raises(child_process.CrashedError):
        run_in_child(60, faulty)
    parent, remembered, folder, temporary = run_in_child(60, surroundings)
    assert (parent, remembered, temporary) == (forker, 1, folder)
    assert folder != first_folder
    assert not Path(folder).exists()

    with pytest.raises(SlopewiseError, match="was stopped"):
        run_in_child(0.5, endless, str(tmp_path / "begun"))
    wait_until(lambda: not psutil.Process(forker).children())

    os.kill(forker, signal.SIGKILL)
    wait_until(lambda: has_ended(psutil.Process(forker)))
    assert run_in_child(60, surroundings)[0] not in (forker, os.getpid())


def test_a_second_job_does_not_wait_and_a_killed_job_is_reported(forking, tmp_path):
    forker = psutil.Process(run_in_child(60, surroundings)[0])
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(run_in_child, 60, endless, str(tmp_path / "begun"))
        wait_until((tmp_path / "begun").exists)
        assert run_in_child(60, surroundings)[0] == forker.pid
        child = psutil.Process(int((tmp_path / "begun").read_text()))
        child.kill()
        with pytest.raises(child_process.KilledError):
            first.result()
    wait_until(lambda: has_ended(child))


@pytest.mark.parametrize("previews", [False, True])
def test_the_forker_starts_for_an_instructor_and_ends_with_the_server(start_server, database_url, previews):
    server = start_server(database_url=database_url)
    process = psutil.Process(server.process.pid)
    assert process.children() == []
    instructor = Visitor(server.instructor_link)
    instructor.request("/staff/")
    (forker,) = process.children()
    if previews:
        instructor.request("/staff/new", {"title": "Week 1"})
        instructor.save_yaml(1, "exercises: [by-hand]")
        status, page = instructor.request("/staff/1/preview")
        assert (status, "slope" in page) == (200, True)
        wait_until(lambda: process.children(recursive=True) == [forker])
    process.kill()
    wait_until(lambda: has_ended(forker))
