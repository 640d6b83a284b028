"""What the tests need from outside the checkout. A missing thing skips a test, except in CI, where it fails it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

STARTS_A_PROGRAM = {"browser", "database_url", "new_database", "python310", "run_r", "start_server"}
"""A test that uses one of these fixtures is marked slow."""

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if STARTS_A_PROGRAM.intersection(item.fixturenames):
        item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI runs every test, but this one was skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def cases():
    if not (SHARED / "cases").is_dir():
        pytest.skip("needs the reference cases in ../shared")
    return SHARED / "cases"


@pytest.fixture(scope="session")
def run_r():
    """Runs R code in a folder and returns what it printed."""
    if not shutil.which("Rscript"):
        pytest.skip("needs R")
    packages = ("broom", "car", "lmtest", "MASS", "sandwich")
    check = f"for (name in c{packages}) find.package(name)"
    if subprocess.run(["Rscript", "--vanilla", "-e", check], capture_output=True).returncode:
        pytest.skip(f"needs the R packages {', '.join(packages)}")

    def run(code, folder=None):
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(
            ["Rscript", "--vanilla", "-"],
            input=code,
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def python310():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    candidates = [os.environ.get("PYTHON310"), shutil.which("python3.10"), *pyenv.glob("versions/3.10*/bin/python3.10")]
    # A pyenv shim is on the PATH even when it cannot run.
    program = "import sys; assert sys.version_info[:2] == (3, 10); print(sys.executable)"
    for candidate in filter(None, candidates):
        done = subprocess.run([candidate, "-c", program], capture_output=True, text=True)
        if done.returncode == 0:
            return Path(done.stdout.strip()).resolve()
    pytest.skip("needs Python 3.10")


@pytest.fixture
def course(tmp_path):
    from tests.course import Course

    return Course(tmp_path)
