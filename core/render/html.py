"""What all HTML pages share: templates that escape by default, and the instructor's Markdown."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from html import unescape
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from slopewise.core.blocks import Block
from slopewise.core.cause_titles import cause_title, cause_titles, is_own_option, titled
from slopewise.core.question_numbers import part_letter, with_numbers
from slopewise.core.render.blocks import Tags, block_html
from slopewise.core.render.calculations import typeset_line
from slopewise.core.render.plots.svg import draw
from slopewise.core.rounding import fixed, shown

if TYPE_CHECKING:
    from jinja2 import Environment, Template
    from markdown_it import MarkdownIt


def _mathml(latex: str, options: dict[str, Any]) -> str:
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(
            latex.replace("{aligned}", "{align*}"), display="block" if options["display_mode"] else "inline"
        )
    except Exception:  # The converter has a dozen unrelated errors; the source is still readable.
        return f"<code>{escape(latex)}</code>"

    # The converter leaves character references in its text, and copies \href and \style into attributes.
    for element in math.iter():
        element.text = element.text and unescape(element.text)
        element.attrib = {
            name: value for name, value in element.attrib.items() if name not in ("href", "style", "class")
        }
    return tostring(math, encoding="unicode")


@cache
def markdown_parser() -> "MarkdownIt":
    """CommonMark with tables and $maths$. Raw HTML stays text, and `$5 or $6` stays money."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
        renderer=_mathml,
    )


@lru_cache(maxsize=1024)
def markdown(text: str, inline: bool = False) -> Markup:
    if not text:
        return Markup()
    return Markup(markdown_parser().renderInline(text) if inline else markdown_parser().render(text))


def _blocks_html(blocks: Iterable[Block]) -> Markup:
    tags = Tags()
    return Markup(
        "".join([block_html(block, lambda plot: f"<figure>{draw(plot)}</figure>\n", tags) for block in blocks])
    )


def _steps_html(steps: Iterable[str]) -> Markup:
    """Lines of a worked solution, with the calculations among them typeset."""
    lines = [
        f'<p class="step">{math}</p>' if (math := typeset_line(step)) else f"<p>{escape(step)}</p>" for step in steps
    ]
    return Markup("".join(lines))


def points_text(points: float) -> str:
    return shown(round(points, 4))


def points_in_words(points: float) -> str:
    return f"{points_text(points)} point{'s' * (points != 1)}"


@lru_cache(maxsize=1024)
def _once(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """`macro|once(...)` renders a part that many students' pages share only the first time."""
    return macro(*arguments)


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("slopewise.core.render")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "markdown": markdown,
        "html": _blocks_html,
        "steps": _steps_html,
        "cause_title": cause_title,
        "cause_titles": cause_titles,
        "titled": titled,
        "with_numbers": with_numbers,
        "once": _once,
        "part": part_letter,
        "points": points_text,
        "shown": shown,
        "fixed": fixed,
    }
    environment.tests["own_option"] = is_own_option
    return environment


@cache
def template(package: str, name: str) -> "Template":
    """A template from the package's templates folder. It can extend or import the templates of core/render."""
    return _environment(package).get_template(name)
