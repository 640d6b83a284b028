"""The instructor's Markdown as a tree of data, read back from the same HTML and MathML that the web pages show."""

import re
from functools import lru_cache
from io import BytesIO
from xml.etree.ElementTree import Element, fromstring

from PIL import Image

from slopewise.core.errors import SlopewiseError
from slopewise.core.render.calculations import typeset_line
from slopewise.core.render.html import markdown
from slopewise.core.render.pictures import picture_at
from slopewise.core.render.plots.svg import xml_safe

Node = str | tuple[str, dict[str, str], list["Node"]]
"""Text, or a tag with its attributes and children."""

_WIDEST, _TALLEST = 420, 300  # A picture's limits on the page, in points.
_NEXT_TERM = re.compile(r'(<math [^>]*><mrow>)<mo form="infix">(.)</mo>')
_NEGATIVE = re.compile(r'(<mo form="infix">.</mo>)<mrow><mo [^>]*>−</mo><mn>([^<]*)</mn></mrow>(?=</mrow></math>)')
_PLAIN_TERM = re.compile(r'<math [^>]*><mrow><mo form="infix">(.)</mo><(mn|mtext)>([^<]*)</\2></mrow></math>')
_WORDS = re.compile(r'<mi mathvariant="normal">([^<]*)</mi>')  # Typst would space these as it does `sin`.
_HOLDS_NO_TEXT = ("body", "blockquote", "ul", "ol", "table", "thead", "tbody", "tr")


@lru_cache(maxsize=1024)
def tree_of(text: str, inline: bool = False) -> Node:
    html = xml_safe(markdown(text, inline))
    return _node(fromstring(f"<span>{html}</span>" if inline else f"<body>{html}</body>")) if html else ""


def tree_of_step(step: str) -> Node:
    """A line of a worked solution, typeset if it is a calculation."""
    math = typeset_line(step)
    if not math:
        return step
    math = _NEGATIVE.sub(r"\1<mn>−\2</mn>", _WORDS.sub(r"<mtext>\1</mtext>", math))
    # Most terms are a sign and a number. A run of them looks the same as text, which costs far less than equations.
    math = _PLAIN_TERM.sub("<terms> \\1\u00a0\\3</terms>", math).replace("</terms><terms>", "")
    # A line may wrap before each term. Typst would set the sign that leads one as if it were a negative number's.
    math = _NEXT_TERM.sub(" \\1<mtext>\\2\u00a0</mtext>", math)
    return _node(fromstring(xml_safe(f"<span>{math}</span>")))


def _node(element: Element) -> Node:
    tag = element.tag.rpartition("}")[2]
    if tag in ("pre", "code"):
        return tag, {}, ["".join(element.itertext()).rstrip("\n").expandtabs()]
    if tag == "img" and (picture := picture_at(element.get("src", ""))):
        return "picture", _as_svg(element.get("src", ""), picture[0]), []
    if tag == "mrow" and len(element) == 1:
        return _node(element[0])
    children: list[Node | None] = [element.text]
    for child in element:
        children += [_node(child), child.tail]
    # A line end in HTML's text is only a space.
    kept = [
        re.sub(r"[ \t\n]+", " ", child) if isinstance(child, str) else child
        for child in children
        if child and not (isinstance(child, str) and tag in _HOLDS_NO_TEXT)
    ]
    return tag, element.attrib, kept


def _as_svg(address: str, content: bytes) -> dict[str, str]:
    """Typst cannot decode a `data:` address itself, but draws one that an SVG holds."""
    try:
        width, height = Image.open(BytesIO(content)).size
    except OSError:
        raise SlopewiseError("A text holds a `data:` address that is not a picture. Name its file instead.") from None
    size = f'width="{width}" height="{height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{address}"/></svg>'
    return {"svg": svg, "points": str(width * min(0.75, _WIDEST / width, _TALLEST / height))}


def has_picture(node: Node) -> bool:
    return not isinstance(node, str) and (node[0] == "img" or any(map(has_picture, node[2])))
