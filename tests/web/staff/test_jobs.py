"""Jobs wait in the database, belong to whoever started them, and outlast the server that was running them."""

import json
import re
import time
from datetime import timedelta

import psutil
import pytest
from django_tasks_db.models import DBTaskResult

from slopewise.web.jobs import running, worker
from slopewise.web.jobs.models import FilePart, Job
from slopewise.web.models import Member, now
from slopewise.web.server import child_process
from slopewise.web.services.erase_student import forget_member
from tests.web.sites import Visitor
from tests.web.staff.teaching import text_of, unzipped


@pytest.fixture
def queued(taught, monkeypatch):
    """The class, on a site whose jobs wait until the test runs them."""
    monkeypatch.setattr(worker, "wake", lambda: None)
    return taught


def gather(taught):
    return taught.press("downloads", "record.zip").request["PATH_INFO"]


def go_silent():
    Job.objects.update(touched=now() - timedelta(seconds=worker.SILENT_SECONDS + 1))


def failing_with(error):
    def run(*_):
        raise error

    return run


def test_a_job_waits_and_is_found_again_from_any_staff_page(queued):
    address = gather(queued)
    assert "Waiting for its turn" in text_of(queued.teacher.get(address))
    assert gather(queued) == address
    assert "Gathering the record (Homework): see how far it has got" in text_of(queued.teacher.get("/staff/"))
    go_silent()
    worker.requeue_abandoned()
    assert [worker.run_next(), worker.run_next()] == [True, False]
    assert "see how it ended" in text_of(queued.get("students"))
    assert "marks/grades.csv" in unzipped(queued.teacher.get(address)).namelist()
    assert "Gathering" not in text_of(queued.get("students"))


def test_only_its_starter_sees_a_job_and_only_in_the_same_role(site, queued):
    address = gather(queued)
    worker.run_next()
    others = site.client(site.member("rex", "instructor")), site.client(site.member("tia", "assistant"))
    for path in (address, f"{address}/file"):
        assert [client.get(path).status_code for client in (queued.teacher, *others)] == [200, 404, 404]
    Member.objects.filter(id=site.instructor.id).update(role="assistant")
    assert queued.teacher.get(f"{address}/file").status_code == 404


def test_a_download_in_many_parts_comes_back_whole(queued, monkeypatch):
    monkeypatch.setattr(running, "_PART_BYTES", 1000)
    address = gather(queued)
    worker.run_next()
    assert FilePart.objects.count() > 5
    assert unzipped(queued.teacher.get(address)).testzip() is None


def test_a_job_that_is_killed_again_and_again_is_given_up(queued, monkeypatch):
    monkeypatch.setattr(child_process, "_run", failing_with(child_process.KilledError()))
    address = gather(queued)
    for _ in range(running.MAX_STARTS):
        assert worker.run_next()
        worker.requeue_abandoned()
        assert not worker.run_next()
        go_silent()
        worker.requeue_abandoned()
    worker.run_next()
    assert "interrupted 3 times" in text_of(queued.teacher.get(address))


def test_a_fault_of_the_site_ends_the_job(queued, monkeypatch):
    monkeypatch.setattr(child_process, "_run", failing_with(child_process.CrashedError()))
    address = gather(queued)
    worker.run_next()
    assert "The fault is the site's" in text_of(queued.teacher.get(address))


def test_a_regrade_that_is_cut_off_after_it_applied_ends_well(queued):
    queued.answer("ana", slope="2.4")
    preview = queued.press("regrade", "Preview these", {"points-line.slope": "3"}).request["PATH_INFO"]
    worker.run_next()
    applying = queued.press(queued.teacher.get(preview), "Apply").request["PATH_INFO"]
    worker.run_next()
    Job.objects.filter(title="Regrading").update(has_ended=False)
    go_silent()
    worker.requeue_abandoned()
    assert worker.run_next()
    assert "has been applied" in text_of(queued.teacher.get(applying, follow=True))
    assert queued.grades()["ana"] == "3/6"


def test_a_waiting_regrade_does_not_undo_one_that_got_in_first(queued):
    version = re.search(r'name="version" value="(\w+)', queued.get("regrade").text)[1]
    first, second = (
        queued.teacher.post(f"{queued.home}regrade/edit", {"version": version, "apply": "", name: "3"}).url
        for name in ("points-line.slope", "points-line.intercept")
    )
    while worker.run_next():
        pass
    assert queued.teacher.get(first).status_code == 302
    assert "Nothing was applied" in text_of(queued.teacher.get(second))


def test_deleting_a_student_leaves_no_download_that_names_them(queued):
    gather(queued)
    worker.run_next()
    waiting = gather(queued)
    forget_member(queued.seat("ana").member)
    worker.run_next()
    assert not FilePart.objects.exists()
    assert "so it was stopped" in text_of(queued.teacher.get(waiting))


def test_outcomes_are_kept_for_a_day(queued):
    gather(queued)
    worker.run_next()
    for hours, kept in ((23, 1), (25, 0)):
        Job.objects.update(touched=now() - timedelta(hours=hours))
        DBTaskResult.objects.update(started_at=now() - timedelta(hours=hours))
        worker.delete_expired()
        assert [table.objects.count() for table in (Job, FilePart, DBTaskResult)] == [kept] * 3


@pytest.mark.slow
def test_issuing_carries_on_after_the_server_is_killed(start_server, database_url):
    server = start_server(database_url=database_url)
    instructor = Visitor(server.instructor_link)
    instructor.request("/staff/new", {"title": "Week 1"})
    instructor.save_yaml(1, "exercises: [by-hand, pre]")
    instructor.request("/staff/1/roster", {"pasted": "\n".join(f"s{n}" for n in range(1500)), "publish": "on"})

    def wait_until(condition):
        while not condition(job := json.loads(instructor.request("/staff/jobs/1", accept="application/json")[1])):
            time.sleep(0.05)
        return job

    assert wait_until(lambda job: job["total"] or job["hasEnded"])["total"] == 1500
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.kill()
    start_server(database_url=database_url, port=server.port)
    wait_until(lambda job: job["hasEnded"])
    assert [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE] == []
    assert "problems of their own" in instructor.request("/staff/jobs/1")[1]
    assert len(instructor.request("/staff/1/downloads/links.csv")[1].splitlines()) == 1 + 1500
