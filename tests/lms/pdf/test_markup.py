import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from slopewise.lms.pdf.layout import PageLayout
from slopewise.lms.pdf.markup import has_picture, tree_of, tree_of_step
from slopewise.lms.pdf.typesetting import print_to
from tests.lms.pdf.printed import characters, page_texts


def printed(folder, *texts):
    cover = dict.fromkeys(("title", "owner", "name", "code", "worth"), "") | {"is_exam": False, "exercises": []}
    print_to(folder / "text.pdf", "sheets", [cover | {"text": tree_of(text)} for text in texts], PageLayout())
    pages = page_texts(folder / "text.pdf")
    return unicodedata.normalize("NFKC", " ".join(pages))


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Some **bold**,\n*slanted* and `a<-b` text", "Some bold, slanted and a<-b text"),
        ("3. one\n4. two", "3. one 4. two"),
        ("| z | area |\n|--|--:|\n| 1.96 | 0.975 |", "z area 1.96 0.975"),
        ("It costs $5 or $6.", "It costs $5 or $6."),
        ("[the rules](https://example.org/r)", "the rules (https://example.org/r)"),
        ("![a scatterplot](plot.png)", "[Picture: a scatterplot]"),
        ('<b>x</b> #read("a") @b \\\\ = c', '<b>x</b> #read("a") @b \\ = c'),
        (r"$\beta_0 + \log(x) \le -1.5\%$", "β0+log(x)≤−1.5%"),
        (r'$\text{#panic("x")}$', '#panic("x")'),
        (r"$\left( a$", r"\left( a"),
    ],
)
def test_markdown_and_maths_are_set(tmp_path, markdown, expected):
    assert expected.replace(" ", "") in printed(tmp_path, markdown).replace(" ", "")


def test_a_subscript_is_set_smaller(tmp_path):
    printed(tmp_path, "$7_8$")
    sizes = {character: size for character, size, _ in characters(tmp_path / "text.pdf")}
    assert sizes["8"] < 0.8 * sizes["7"]


def test_pictures_are_found_at_any_depth():
    assert has_picture(tree_of("> - **![a](b.png)**"))
    assert not has_picture(tree_of("`![a](b.png)` <img src='b.png'>"))


MATHS = r"""x 12 . ^ _ { } { } ' & \\ \frac \sqrt \sqrt[3] \hat \bar \sum \left( \right) \right. \text{a} \binom \, \!
    \hspace{1x} \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \underbrace \overset \boxed \mathbf \not
    \limits \color{red} \unknown \substack \big( \operatorname{é} ̄ < # " | \phantom \href{a}"""
MARKDOWN = [
    "\n",
    "\n\n",
    " ",
    "\t",
    "\x00",
    "\x1b",
    "- ",
    "1. ",
    "> ",
    "# ",
    "    ",
    "|a|b|\n|-|-|\n",
    *"*_`[]()!<&|\\$a",
]
MARKDOWN += ["```", "---", "$$", "&#1;", "[a](b)", "![](b)", "<http://a>", "]]>"]
formulas = st.lists(st.sampled_from(MATHS.split()), min_size=1, max_size=8).map(lambda parts: f"${' '.join(parts)}$")
texts = st.lists(st.sampled_from(MARKDOWN) | formulas, max_size=12).map("".join)


@pytest.mark.slow
@settings(max_examples=30)
@given(st.lists(texts, min_size=5, max_size=10))
@example(["> " * 15 + "a", "- " * 8 + "a", "$" + r"\frac{a}{" * 10 + "b" + "}" * 10 + "$"])
def test_any_text_prints(tmp_path_factory, several):
    assert printed(tmp_path_factory.mktemp("fuzz"), *several).count("Page 1 of") == len(several)


def test_a_line_of_working_keeps_every_term_and_a_minus_stays_with_its_number(tmp_path):
    cover = dict.fromkeys(("title", "owner", "name", "code", "worth"), "") | {"is_exam": False, "exercises": []}
    step = tree_of_step("gap = b₀ + 2 × R&D = −3.5 + 2 × 1,250 − 4 / 8 = −0.75")
    print_to(tmp_path / "step.pdf", "sheets", [cover | {"text": step}], PageLayout())
    text = unicodedata.normalize("NFKC", page_texts(tmp_path / "step.pdf")[0])
    assert "gap=b0+2×R&D=−3.5+2×1,250−48=−0.75" in text.replace(" ", "")
    assert "= −3.5 + 2" in text
