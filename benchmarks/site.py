"""Times `slopewise serve` on loopback, on the standard workload. The clients share the machine with the server.

python benchmarks/site.py submit    a class opens five exercises each, saves drafts and submits. Each student starts
                                    each exercise at a random instant, whether or not the site has kept up
python benchmarks/site.py term      ten assignments are answered and fall due, and then each staff page is opened once
python benchmarks/site.py teach     an instructor issues the assignment, follows the class, regrades and downloads,
                                    and another autograder uses the API
python benchmarks/site.py build     an instructor uploads a spreadsheet, builds an exercise, previews it and issues it
python benchmarks/site.py practise  a student opens each practice exercise, takes a hint and asks for another like it
"""

import argparse
import asyncio
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from html import unescape
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from urllib.parse import urlencode, urljoin

import httpx
import lxml.html

from slopewise.core.question_ids import exercise_of
from slopewise.core.release import Release
from slopewise.web.server import startup
from slopewise.workflows.new.further import SUBJECTS
from slopewise.workflows.simulate import simulated_answers

COMMAND = [sys.executable, "-c", "from slopewise.cli import main; main()"]
TARGET_SECONDS, PAGE_SECONDS, PATIENCE_SECONDS = 0.150, 0.5, 30
PAUSE_SECONDS = 1  # Between a student's steps on one exercise.
MOST_PAGES = 100
STANDARD = Path(__file__).with_name("standard.yaml")
ESSAY = (
    "  - {use: by-hand, id: apt, ask: [{kind: essay, text: Say whether a line is apt., rubric: [Names the shape]}]}\n"
)
TOKEN = re.compile(r'slopewise-token" content="([^"]+)')


@contextmanager
def serving(home, *arguments):
    """The server's process id, its port and the instructor's link."""
    command = [*COMMAND, "serve", *arguments, "--home", home, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = next(filter(None, (re.search(r"\S+:(\d+)/sign-in#\S+", line) for line in server.stdout)))
            yield server.pid, int(found[1]), found[0]
        finally:
            server.terminate()


async def request(port, path, headers="", form=None):
    """On a connection of its own, as after a student's pause for thought."""
    body = urlencode(form or {})
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n{headers}"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        return (await asyncio.wait_for(reader.read(), PATIENCE_SECONDS)).decode()
    finally:
        writer.close()


async def signed_in(port, link, turns):
    async with turns:
        cookie = re.search(r"slopewise=[^;]+", await request(port, "/sign-in", form={"link": link}))[0]
        page = await request(port, "/assignments/1", f"Cookie: {cookie}\r\n")
    token = TOKEN.search(page)[1]
    return f"Cookie: {cookie}\r\nX-Slopewise-Token: {token}\r\n"


def steps_of(exercise, form, drafts):
    """What a student's browser sends for one exercise: each step's name, path, form, and a pattern for a good reply."""
    page = f"/assignments/1/{exercise}"
    yield "page views", page, None, 'id="answers"'
    for number in range(1, drafts + 1):
        typed = {question: answer[: len(answer) * number // drafts] for question, answer in form.items()}
        yield "drafts", f"{page}/draft", typed, '"readings"'
    yield "submissions", page, form, r'"receipt": "\w'


async def work_through(ports, headers, steps, due, times):
    """Adds each step's seconds to `times`, or None if it failed. A time runs from when the step was due."""
    for port, (name, path, form, good) in zip(ports, steps, strict=False):
        await asyncio.sleep(due - time.perf_counter())
        try:
            reply = await request(port, path, headers + "Accept: application/json\r\n" * bool(form), form)
        except (OSError, asyncio.TimeoutError):
            reply = ""
        times[name].append(time.perf_counter() - due if re.search(good, reply) else None)
        due = time.perf_counter() + PAUSE_SECONDS


async def run(servers, links, work, options):
    """Each request goes to a server chosen at random, as behind a balancer with no sticky sessions."""
    turns, random, times = asyncio.Semaphore(4), Random(0), defaultdict(list)
    ports = [port for _, port, _ in servers]
    sessions = await asyncio.gather(*(signed_in(random.choice(ports), link, turns) for link in links.values()))
    headers, start = dict(zip(links, sessions, strict=True)), time.perf_counter() + 1
    cpu = sum(cpu_seconds(pid) for pid, _, _ in servers)
    await asyncio.gather(
        *(
            work_through(
                random.choices(ports, k=options.drafts + 2), headers[student], steps_of(exercise, form, options.drafts),
                start + random.uniform(0, options.seconds), times,
            )
            for (student, exercise), form in work.items()
        )
    )  # fmt: skip
    return times, time.perf_counter() - start, sum(cpu_seconds(pid) for pid, _, _ in servers) - cpu


def generated(assignment, folder, students):
    generate = ["generate", assignment, "--students", str(students), "--seed", folder.name, "-o", folder]
    subprocess.run([*COMMAND, *generate], check=True, capture_output=True)
    return folder


def links_in(home):
    with (home / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row["link"] for row in csv.DictReader(file)}


def submit(scratch, options):
    release, work = generated(options.assignment, scratch / "benchmark", options.students), defaultdict(dict)
    with Release(release) as issued:
        for student, question, answer in simulated_answers(issued):
            # An exercise left blank gets no receipt.
            work[student, exercise_of(question)][question] = answer or "7"
    workers, home = ["--workers", str(max(os.cpu_count() // options.servers, 1))], scratch / "site"
    with ExitStack() as running:
        start = time.perf_counter()
        servers = [running.enter_context(serving(home, release, *workers))]
        print(f"The site started, and copied the release, in {time.perf_counter() - start:.1f} s")
        links = links_in(home)
        servers += [running.enter_context(serving(home, *workers)) for _ in range(options.servers - 1)]
        times, elapsed, cpu = asyncio.run(run(servers, links, work, options))
    count, has_failed = sum(map(len, times.values())), False
    print(f"{count:,} requests from {options.students:,} students in {elapsed:.1f} s")
    print(f"The servers used {cpu:.1f} s of CPU, or {1000 * cpu / count:.1f} ms a request")
    print(f"{'':<12}{'count':>8}{'errors':>8}{'50th ms':>9}{'95th ms':>9}{'99th ms':>9}")
    for name, seconds in times.items():
        centiles = quantiles([PATIENCE_SECONDS if each is None else each for each in seconds], n=100)
        shown = "".join(f"{centiles[rank - 1] * 1000:>9.0f}" for rank in (50, 95, 99))
        print(f"{name:<12}{len(seconds):>8}{seconds.count(None):>8}{shown}")
        has_failed |= None in seconds or centiles[94] > TARGET_SECONDS
    sys.exit(has_failed)


def open_database(home):
    os.environ["SLOPEWISE_HOME"] = str(home)
    startup.prepare(migrate=False)


def hand_in(work):
    """Submits `work(release)` to every assignment from this process, since `submit` is what times submitting."""
    from django.db import transaction

    from slopewise.web.models import Assignment, in_batches
    from slopewise.web.services import submitting
    from slopewise.web.services.site_release import release_of

    for assignment in Assignment.objects.all():
        answers = defaultdict(dict)
        for student, question, answer in work(release_of(assignment)):
            answers[student][question] = answer
        for seats in in_batches(list(assignment.seat_set.filter(student__in=answers))):
            with transaction.atomic():
                for seat in seats:
                    submitting.submit(seat, answers[seat.student])


def essays(release):
    return [(student.id, "apt.essay", f"It is apt, says {student.id}.") for student in release.students]


def term_work(release):
    """One student in twenty mistypes a right slope, which goes to review at the deadline and so changes a standing."""
    yield from (row for row in simulated_answers(release) if row[1] != "apt.essay")
    yield from essays(release)
    for student, variant in list(release.variants_of("by-hand"))[::20]:
        yield student, "by-hand.slope", f"{variant.questions[0].key.value:.2f}O"


def browser_for(link, base):
    browser = httpx.Client(base_url=base, timeout=PATIENCE_SECONDS * 20, trust_env=False)
    page = browser.post(link.partition("#")[0], data={"link": link}, follow_redirects=True)
    browser.headers["X-Slopewise-Token"] = TOKEN.search(page.text)[1]
    return browser


def staff_pages(browser):
    """Follows the staff's links and opens one page of each kind. Yields each path with its reply."""
    queue, kinds = ["/staff/"], {"/staff/"}
    for path in islice(queue, MOST_PAGES):
        reply = browser.get(path)
        yield path, reply
        for link in re.findall(r'href="(/(?:staff|lti)/[^"#]*|\?[^"#]*)"', reply.text):
            address = urljoin(path, unescape(link))
            if (kind := re.sub(r"\d+|=[^&]*", "", address)) not in kinds:
                kinds.add(kind)
                queue.append(address)


def term(scratch, options):
    file, home = scratch / "week.yaml", scratch / "site"
    file.write_text(STANDARD.read_text() + ESSAY)
    releases = [generated(file, scratch / f"week-{week}", options.students) for week in range(options.assignments)]
    with serving(home, *releases, "--workers", "1") as (pid, port, link):
        open_database(home)
        from slopewise.web.models import Assignment, now

        hand_in(term_work)
        browser = browser_for(link, f"http://127.0.0.1:{port}")
        Assignment.objects.update(due=now())
        wait_until_idle(pid)
        print(f"{f'{options.students:,} students, {options.assignments} assignments':<64}{'s':>8}{'CPU s':>8}")
        cpu, too_slow = cpu_seconds(pid), []
        for path, reply in staff_pages(browser):
            assert reply.status_code < 400, f"{path}: {reply.status_code}"
            seconds, before, cpu = reply.elapsed.total_seconds(), cpu, cpu_seconds(pid)
            is_page = "Content-Disposition" not in reply.headers
            print(f"{path[:54] + ' (a file)' * (not is_page):<64}{seconds:>8.2f}{cpu - before:>8.2f}", flush=True)
            too_slow += [path] * (is_page and seconds > PAGE_SECONDS)
    sys.exit(f"Over {PAGE_SECONDS} s: {', '.join(too_slow)}" if too_slow else 0)


def with_descendants(pid):
    yield pid
    with suppress(OSError):
        for path in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in path.read_text().split():
                yield from with_descendants(child)


def cpu_seconds(pid):
    """Of a process and all below it, with the jobs that they have run."""
    ticks = 0
    for each in with_descendants(pid):
        with suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{each}/stat").read_text().split()[13:17]))
    return ticks / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    """Of a process and all below it, with shared pages counted once."""
    kilobytes = 0
    for each in with_descendants(pid):
        with suppress(OSError, TypeError):
            kilobytes += int(re.search(r"Pss: +(\d+)", Path(f"/proc/{each}/smaps_rollup").read_text())[1])
    return kilobytes / 1000


def wait_until_idle(pid):
    """An instructor's first page has the site load its libraries, which it does while a person reads that page."""
    before = None
    while before != (before := cpu_seconds(pid)):
        time.sleep(0.5)


class Stopwatch:
    """Prints a line for each thing that an instructor does, with any job followed to its end."""

    def __init__(self, pid, browser, heading):
        self._pid, self._browser, self._reply = pid, browser, None
        browser.follow_redirects = True
        wait_until_idle(pid)
        print(f"{heading:<48}{'s':>8}{'CPU s':>8}{'MB':>6}")

    def open(self, what, path, form=None, **request):
        start, cpu, peak = time.perf_counter(), cpu_seconds(self._pid), 0
        with ThreadPoolExecutor(1) as sender:
            sent = sender.submit(self._to_the_end, path, form, request)
            while wait([sent], 0.25).not_done:
                peak = max(peak, megabytes(self._pid))
        seconds, self._reply = time.perf_counter() - start, sent.result()
        assert self._reply.status_code < 400, self._reply.text
        cpu, peak = cpu_seconds(self._pid) - cpu, max(peak, megabytes(self._pid))
        print(f"{what:<48}{seconds:>8.2f}{cpu:>8.2f}{peak:>6.0f}", flush=True)
        return self._reply.text

    def press(self, label, fields=(), **request):
        """Presses a button of the last page, with these fields of its form changed."""
        (button,) = lxml.html.fromstring(self._reply.text).xpath("//button[. = $label]", label=label)
        form, values = next(button.iterancestors("form")), defaultdict(list)
        for name, value in [*form.form_values(), (button.get("name", "pressed"), button.get("value", ""))]:
            values[name].append(value)
        address = self._reply.url.join(button.get("formaction") or form.get("action") or "")
        return self.open(label, address, values | dict(fields), **request)

    def _to_the_end(self, path, form, request):
        method = "POST" if form or request.keys() & {"files", "json"} else "GET"
        reply = self._browser.request(method, path, data=form, **request)
        if "/jobs/" not in reply.url.path:
            return reply
        while not self._browser.get(reply.url, headers={"Accept": "application/json"}).json()["hasEnded"]:
            time.sleep(0.1)
        return self._browser.get(reply.url)


def roster_of(students):
    return "\n".join(f"s{number + 1}" for number in range(students))


def teach(scratch, options):
    home, text = scratch / "site", options.assignment.read_text()
    with serving(home, "--workers", "1") as (pid, port, link):
        browser = browser_for(link, f"http://127.0.0.1:{port}/staff/1/")
        open_database(home)
        browser.post("../new", data={"title": "Benchmark"})
        watch = Stopwatch(pid, browser, f"{options.students:,} students")
        opened = unescape(re.search(r'name="opened" value="([^"]*)', browser.get("build").text)[1])
        watch.open("save the assignment file", "build", {"text": text, "opened": opened})
        watch.open("preview", "preview")
        watch.open("issue", "roster", {"pasted": roster_of(options.students), "publish": "on"})
        watch.open("overview, nothing handed in", "")
        hand_in(simulated_answers)
        watch.open("overview, everything newly handed in", "")
        watch.open("overview again", "")
        question = use_the_api(watch, browser)
        watch.open("overview after one more answer", "")
        watch.open("students", "students")
        download_everything(watch, options.students)
        watch.open("who a void would move", "regrade/decision", {"action": "void", "question": question})
        version = re.search(r'name="version" value="(\w+)', watch.open("regrade page", "regrade"))[1]
        edit = {"text": text + ESSAY, "version": version, "apply": "on"}
        watch.open("add an essay for everyone", "regrade/edit", edit)
        hand_in(essays)
        watch.open("review, an essay each", "review")
        watch.open("review again", "review")


def use_the_api(watch, browser):
    """Returns the id of the question that it answers."""
    page = lxml.html.fromstring(browser.post("../../api/tokens", data={"name": "Benchmark"}).text)
    headers = {"Authorization": f"Bearer {page.get_element_by_id('new-token').text}"}
    path = "../../api/v1/assignments/1"
    variant = json.loads(watch.open("API: a variant", f"{path}/students/s1/variant", headers=headers))
    question = variant["exercises"][0]["questions"][0]["id"]
    watch.open("API: an answer", f"{path}/students/s1/answers", json={"answers": {question: "7"}}, headers=headers)
    watch.open("API: a student's marks", f"{path}/students/s1/marks", headers=headers)
    watch.open("API: the class's grades", f"{path}/grades", headers=headers)
    return question


def download_everything(watch, students):
    for name in ("grades.csv", "answers.csv", "links.csv"):
        watch.open(name, f"downloads/{name}")
    watch.open("record.zip", "record", {"start": "on"})
    book = "Student,ID,SIS Login ID,Section,Benchmark (1)\n    Points Possible,,,,10\n"
    book += "".join(f"{student},{student},{student},A,\n" for student in roster_of(students).split())
    watch.open("fill a gradebook", "gradebook", {"column": "Benchmark"}, files={"gradebook": ("book.csv", book)})
    for target in ("moodle", "html"):
        watch.open(f"export for {target}", "export", {"to": target})


def spreadsheet(rows):
    random, lines = Random(0), ["wage,educ,age,region,union"]
    for _ in range(rows):
        educ, age = random.randint(8, 20), random.randint(18, 65)
        wage = 2 + 1.5 * educ + 0.2 * age + random.gauss(0, 4)
        lines.append(f"{wage:.2f},{educ},{age},{random.choice(['north', 'south', 'west'])},{random.randint(0, 1)}")
    return "\n".join(lines)


def build(scratch, options):
    with serving(scratch / "site", "--workers", "1") as (pid, port, link):
        browser = browser_for(link, f"http://127.0.0.1:{port}/staff/1/")
        browser.post("../new", data={"title": "Benchmark"})
        watch = Stopwatch(pid, browser, f"{options.rows:,} rows, {options.students:,} students")
        watch.open("upload", "build/data", files={"file": ("wages.csv", spreadsheet(options.rows))})
        watch.press("Save and choose the model")
        watch.press("Choose the questions", {"formula": "wage ~ educ + age + region"})
        for subject in SUBJECTS:
            watch.press(subject)
        watch.press("Add the exercise")
        watch.open("preview", "preview")
        watch.open("preview another", "preview?variant=2")
        watch.open("roster page", "roster")
        watch.press("Check the roster", {"pasted": roster_of(options.students)})
        watch.press("Issue the assignment")


def practise(scratch, options):
    home, times = scratch / "site", defaultdict(list)
    with serving(home, generated(STANDARD, scratch / "benchmark", 1), "--workers", "1") as (pid, port, _):
        open_database(home)
        from slopewise.web.models import RateLimit

        (link,) = links_in(home).values()
        browser = browser_for(link, f"http://127.0.0.1:{port}")

        def timed(what, path, form=None):
            cpu, reply = cpu_seconds(pid), browser.request("POST" if form else "GET", path, data=form)
            reply = browser.send(reply.next_request) if reply.is_redirect else reply
            assert reply.status_code == 200, reply.text
            times[what].append(cpu_seconds(pid) - cpu)
            return lxml.html.fromstring(reply.text)

        timed("drag the line", "/practice/line")
        for exercise in timed("the list of exercises", "/practice").xpath("//option/@value[. != '']"):
            RateLimit.objects.all().delete()
            page = timed("an exercise that nobody has opened", "/practice", {"exercise": exercise})
            for question in page.xpath("//button[@name = 'hint']/@value")[:1]:
                timed("a hint", "/practice/problem", {"hint": question})
                timed("an answer", "/practice/problem", {question: "7"})
            timed("another like this", "/practice", {"exercise": exercise})
            timed("a problem aimed at a mistake", "/practice", {"exercise": ""})
    print(f"{'CPU ms':<40}{'count':>8}{'mean':>8}{'most':>8}")
    for what, seconds in times.items():
        print(f"{what:<40}{len(seconds):>8}{1000 * mean(seconds):>8.0f}{1000 * max(seconds):>8.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = {"submit": submit, "term": term, "teach": teach, "build": build, "practise": practise}
    parser.add_argument("part", nargs="?", choices=parts, default="submit")
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--assignment", type=Path, default=STANDARD, help="for submit and teach; bundled data only")
    parser.add_argument("--rows", type=int, default=300, help="in the spreadsheet that is uploaded")
    parser.add_argument("--assignments", type=int, default=10, help="in the term")
    parser.add_argument("--seconds", type=float, default=59, help="over which the class starts its exercises")
    parser.add_argument("--drafts", type=int, default=2, help="saved before each submission")
    parser.add_argument("--servers", type=int, default=1, help="that share the class's submissions and the cores")
    parser.add_argument("--postgres", default="", metavar="URL", help="an empty database to use in place of SQLite")
    options = parser.parse_args()
    os.environ["DATABASE_URL"] = options.postgres
    with tempfile.TemporaryDirectory() as scratch:
        parts[options.part](Path(scratch), options)


if __name__ == "__main__":
    main()
