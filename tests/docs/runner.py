"""Follows a page of the manual in the working folder, as a reader would."""

import gc
import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import yaml

import slopewise
from slopewise.cli import main
from tests.course import read_csv
from tests.docs import desk

NOT_RUN = {
    "[project]": "tests/core/runtime/test_plugins.py builds and installs that package.",
    "make ": "CI is itself a run of `make test`, and `slopewise demo` has its own test.",
    "pip install ": "It needs a package index.",
    "python benchmarks/": "Benchmarks take minutes.",
    "python -m benchmarks.": "Benchmarks take minutes.",
    "slopewise serve ": "It runs until it is stopped; the site's tests start it.",
    "slopewise start": "It runs until it is stopped; tests/web/start runs it.",
    "uv tool install ": "tests/test_packaging.py runs it.",
}
"""Why the examples that start so are left out. Any other example that cannot be run fails its page."""

_PLACEHOLDERS = {"RELEASE": "release", "STUDENT": "s1", "QUESTION": "wages.slope", "N": "2"}
_QUICK_AND_REPEATABLE = {"verify": ("--variants", "5"), "generate": ("--seed", "manual")}
_ADDED = Path("added")
# Each folder under `added` joins the package of that name, as if its files were in the checkout.
_WITH_ADDED_FILES = f"""
import importlib, pathlib
for file in pathlib.Path("{_ADDED}").rglob("*.py"):
    *folders, _ = file.parts[1:]
    package = importlib.import_module(".".join(["slopewise", *folders]))
    if (folder := str(pathlib.Path("{_ADDED}", *folders).resolve())) not in package.__path__:
        package.__path__.append(folder)
from slopewise.cli import main
main()
"""


def follow(examples):
    reader = _Reader()
    for example in examples:
        if not example.text.startswith(tuple(NOT_RUN)):
            try:
                getattr(reader, f"run_{example.language}", reader.refuse)(example)
            except Exception as error:
                raise AssertionError(f"Line {example.line}: {example.text}\n{error}") from error
    assert not reader.unsaved, f"No command reads this:\n{reader.unsaved}"


def command(*arguments):
    """What a command prints. Once a page has added source files, it gets a process of its own to keep them apart."""
    if _ADDED.exists():
        program = [sys.executable, "-c", _WITH_ADDED_FILES, *arguments]
        done = subprocess.run(program, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        assert done.returncode == 0, done.stdout
        return done.stdout
    printed, thresholds, callbacks = io.StringIO(), gc.get_threshold(), gc.callbacks[:]
    with mock.patch("sys.argv", ["slopewise", *arguments]), mock.patch.dict(os.environ), mock.patch("signal.signal"):
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                main()
        except SystemExit as stop:
            if stop.code:
                raise AssertionError(f"{printed.getvalue()}{stop.code}") from None
        finally:
            gc.callbacks[:] = callbacks
            gc.set_threshold(*thresholds)
    return printed.getvalue()


def _filled(text):
    return re.sub(rf"\b(?:{'|'.join(_PLACEHOLDERS)})\b", lambda found: _PLACEHOLDERS[found[0]], text)


def _is_shown(shown, printed):
    """A page may leave out part of an output, and put ... in its place."""
    pattern = ".*".join(re.escape(part.strip()) for part in re.split(r"\.{3}(?!\.)", shown))
    return re.fullmatch(pattern, printed.strip(), re.DOTALL)


class _Reader:
    def __init__(self):
        self.names = {"slopewise": slopewise}
        self.unsaved = ""
        """A table or text that the page has shown. It becomes the first such file that the next command names."""

    def refuse(self, example):
        raise AssertionError("This example is not run. Teach the runner to, or list it in NOT_RUN with the reason.")

    def run_mention(self, example):
        command(example.text.split()[1], "--help")

    def run_csv(self, example):
        assert not self.unsaved, f"No command reads this:\n{self.unsaved}"
        self.unsaved = example.text

    run_text = run_csv

    def run_sh(self, example):
        program, *words = shlex.split(re.sub(r"\[(--[^]]*)\]", r"\1", _filled(example.text)), comments=True)
        if program == "cat":
            printed = Path(*words).read_text(encoding="utf-8-sig")
        elif program == "slopewise":
            printed = self._slopewise(words[: words.index(">")] if ">" in words else words)
        else:
            self.refuse(example)
        assert not example.shown or _is_shown(example.shown, printed), f"It printed:\n{printed}"

    def _slopewise(self, words):
        if self.unsaved:
            name = next(word for word in words if word.endswith((".csv", ".txt")) and word not in desk.DATA_FILES)
            Path(name).write_text(self.unsaved, encoding="utf-8")
            self.unsaved = ""
        before = dict(enumerate(words, 1))
        desk.provide(*(word for at, word in enumerate(words) if before.get(at) not in ("-o", "new")))
        printed = command(*words, *_QUICK_AND_REPEATABLE.get(words[0], ()))
        if words[0] == "grade":
            assert read_csv(Path(words[words.index("-o") + 1], "rejected.csv")) == []
        return printed

    def run_python(self, example):
        if example.file:
            (_ADDED / example.file).parent.mkdir(parents=True, exist_ok=True)
            (_ADDED / example.file).write_text(example.text, encoding="utf-8")
            return
        desk.provide(*desk.DATA_FILES, *(["release"] if "RELEASE" in example.text else []))
        self.names |= {"workers": desk.workers(), "fit": desk.fit()}
        exec(_filled(example.text), self.names)

    def run_yaml(self, example):
        desk.provide(*desk.DATA_FILES)
        content = yaml.safe_load(example.text)
        desk.provide(*content.get("codebooks", ()) if isinstance(content, dict) else ())
        path = Path(example.file or f"line-{example.line}.yaml")
        path.write_text(example.text, encoding="utf-8")
        if "assignments" in content:
            desk.provide(*(each["marks"] for each in content["assignments"]))
            command("term", str(path), "-o", f"line-{example.line}.csv")
            return
        if "simulate" in content:
            *_, predictor, outcome = content["simulate"]["columns"]
            content = {"data": str(path), "model": f"{outcome} ~ {predictor}", "sample": 50}
        if "exercises" not in content:
            base = {field: value for field, value in desk.WAGES.items() if (field + "s") not in content}
            path = Path(f"line-{example.line}-whole.yaml")
            whole = {"exercises": content if isinstance(content, list) else [base | content]}
            path.write_text(yaml.safe_dump(whole, sort_keys=False), encoding="utf-8")
        command("generate", str(path), "--students", "1", "--seed", "manual", "-o", f"yaml/{example.line}")
