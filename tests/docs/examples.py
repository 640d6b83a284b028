"""Finds the examples on a page of the manual."""

import re
import textwrap
from typing import NamedTuple

_EXAMPLE = re.compile(
    r"^(?P<margin> *)```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^(?P=margin)```"
    r"|(?<=\n\n)(?P<indented>(?: {4,}\S.*\n)+)"
    r"|`(?P<inline>[^`]+)`",
    re.MULTILINE,
)
_ROW = re.compile(r"[\w.-]+(?:,[\w. -]+)+\n")
_CALL = re.compile(r"slopewise\.\w+\(\".*\)")


class Example(NamedTuple):
    line: int
    language: str
    text: str
    shown: str = ""
    """The output that the page shows for a command."""

    @property
    def file(self):
        """The name that a first line such as `# hw.yaml` gives."""
        found = re.match(r"# ([\w/-]+\.(?:py|yaml))\n", self.text)
        return found and found[1]


def examples_in(page):
    """In page order, with each command of a block on its own."""
    for found in _EXAMPLE.finditer(page):
        line = page.count("\n", 0, found.start()) + 1
        if found["inline"]:
            text = " ".join(found["inline"].split())
            if text.startswith("slopewise "):
                yield Example(line, "mention" if text.count(" ") == 1 else "sh", text)
            elif _CALL.fullmatch(text):
                yield Example(line, "python", text)
            continue
        text = textwrap.dedent(found["indented"] or found["fenced"])
        language = found["language"] or ("csv" if _ROW.match(text) else "sh")
        if language == "sh":
            commands = re.sub(r"\s*\\\n\s*", " ", text).splitlines()
            yield from (Example(line, "sh", command) for command in commands if command.strip())
        elif language == "console":
            for exchange in re.split(r"(?m)^\$ ", text)[1:]:
                command, _, shown = exchange.partition("\n")
                yield Example(line, "sh", command, shown)
        else:
            yield Example(line, language, text)
