"""What a sheet says before its displays. No value in the rows enters into it, so a class needs it worded only once."""

from collections.abc import Hashable
from typing import NamedTuple

from slopewise.core.release.records import Code
from slopewise.generator.pages.introduction import fit_lines, introduction, load_lines
from slopewise.generator.wording.methods import group_counts
from slopewise.generator.workspace import Workspace


class Preamble(NamedTuple):
    introduction: str
    load: Code
    fit: Code


class Preambles:
    """The preambles of one exercise's draws. Draws with the same outline share one."""

    def __init__(self) -> None:
        self._by_outline: dict[Hashable, Preamble] = {}

    def of(self, workspace: Workspace) -> Preamble:
        outline = _outline(workspace)
        if outline not in self._by_outline:
            self._by_outline[outline] = Preamble(introduction(workspace), load_lines(workspace), fit_lines(workspace))
        return self._by_outline[outline]


def _outline(workspace: Workspace) -> Hashable:
    """All that can differ between two draws' preambles: the models' terms, the columns' levels and the counts."""
    fit, variation = workspace.model.fit, workspace.variation
    models = [(model.design, model.event) for model in workspace.every_model.values()]
    groups = group_counts(fit, variation.methods.values(), str)
    return variation, workspace.stata, len(workspace.data), fit.n, fit.dropped, *models, *groups
