"""Whose answers a table holds, to which questions, and on which variant."""

import pytest

from slopewise.core.errors import SlopewiseError
from slopewise.core.release import Release
from slopewise.grader.answer_tables import tables_in
from slopewise.grader.printed import record_printing
from slopewise.grader.responses import responses_in, responses_in_tables, unanswered
from slopewise.grader.uploads import Upload
from tests.course import Course
from tests.workbooks import xlsx


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("tables"))
    course.write("d.csv", "x,y\n1,3\n2,9\n4,6\n6,13\n9,16\n")
    ask = ["slope", {"kind": "intercept", "id": "code"}]
    course.generate([{"id": "e", "data": "d.csv", "model": "y ~ x", "ask": ask}], students=3)
    with Release(course.release) as release:
        record_printing(release, 2)
        yield release


@pytest.fixture
def read(release):
    return lambda text, name="a.csv": responses_in(Upload(name, text.encode()), release)


@pytest.mark.parametrize(
    ("name", "text", "student"),
    [
        ("s2.csv", "student,question,answer\ns1,slope,1", "s1"),
        ("s2.csv", "student,question,answer\n,slope,1", "s2"),
        ("answers-s2.csv", "question,answer\nslope,1", "s2"),
        ("s2/answers.csv", "question,answer\nslope,1", "s2"),
        ("s2/s1.csv", "question,answer\nslope,1", "s1"),
        ("mine.csv", "question,answer\nslope,1", ""),
        ("a.csv", "student,email,slope\ns9,s2,1", "s2"),
        ("a.csv", "student,email,slope\ns9,s8,1", "s9"),
        ("s2.md", "STUDENT: s1\n\nANSWER e.slope: 1", "s1"),
        ("s2.md", "ANSWER e.slope: 1", "s2"),
    ],
)
def test_a_sheet_belongs_to_whom_it_names_and_else_to_its_files_name(read, name, text, student):
    assert [response.student for response in read(text, name)] == [student]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("student,slope,code\ns1,,2", [("slope", ""), ("code", "2")]),
        ("student,slope,e.slope,code\ns1,1,,", [("slope", "1"), ("code", "")]),
        ("student,question,answer\ns1,slope,1\ns1,slope,", [("slope", "1"), ("slope", "")]),
        ("slope,student\n1,s1", [("slope", "1")]),
        (",student,slope\n7,s1,1", [("slope", "1")]),
        ("student,slope,,slop,note\ns1,1,2,3,", [("slope", "1"), ("", "2"), ("slop", "3")]),
        ("student,slope,answer\ns1,1,2", [("slope", "1")]),
        ("student,slope,question\ns1,1,2", [("slope", "1")]),
        ("student,question,answer\ns1,slope,3,14", [("slope", "3,14")]),
    ],
)
def test_the_answers_in_a_row(read, text, answers):
    found = read(text)
    assert [(response.question, response.answer) for response in found] == answers
    assert {(response.code, response.fault) for response in found} == {("", "")}


@pytest.mark.parametrize(
    ("text", "holder", "fault"),
    [
        ("student,version,slope\ns1,b,1", "s2", ""),
        ("student,version,slope\ns1,,", "", ""),
        ("student,version,slope,code\ns1,,1,", "", "does not say which version"),
        ("student,version,slope\ns1,C,1", "", "was not printed"),
        ("student,version,slope\ns1,C,3,14", "", "more cells"),
        ("student,slope,answer\ns1,3,14,15", "", "more cells"),
        ("student,answer,question\ns1,3,14,slope", "", "more cells"),
    ],
)
def test_a_row_needs_a_printed_version_and_cells_that_fit_its_headings(read, text, holder, fault):
    response = read(text)[0]
    assert (response.holder, fault in response.fault, bool(response.fault)) == (holder, True, bool(fault))


def test_a_long_row_has_its_code_and_time_and_only_a_wide_row_is_a_whole_submission(read):
    (long,), (wide,) = (
        read("student,question,answer,code,submitted\ns1,slope,1,ABC,2027-01-05"),
        read("student,slope\ns1,1"),
    )
    assert (long.code, long.time.month_first.day, long.is_wide, wide.is_wide) == ("ABC", 5, False, True)


WORKING = [["x", "slope"], [1, 99]]
SHORT, LONG = [["student", "slope"], ["s1", 1]], [["student", "question", "answer"], ["s1", "slope", 2]]


@pytest.mark.parametrize(
    ("sheets", "answers"),
    [
        ([WORKING, SHORT], [("a.xlsx [B]", "1")]),
        ([SHORT, WORKING, LONG], [("a.xlsx [A]", "1"), ("a.xlsx [C]", "2")]),
    ],
)
def test_worksheets_of_answers_are_read_in_order_and_working_is_not(release, sheets, answers):
    found = responses_in(Upload("a.xlsx", xlsx(*sheets)), release)
    assert [(response.source, response.answer) for response in found] == answers


@pytest.mark.parametrize(
    ("upload", "reason"),
    [
        (Upload("a.csv", b"student,slope\ns1,1", fault="Too large."), "Too large"),
        (Upload("a.pdf", b"ANSWER e.slope: 1"), "not a kind of file"),
        (Upload("a.md", b"Nothing yet."), "holds no answers"),
        (Upload("a.csv", b"student,question,answer\n"), "holds no answers|no rows"),
        (Upload("a.csv", b"student,height\ns1,2"), "not an answer sheet"),
    ],
)
def test_a_file_without_answers_says_why(release, upload, reason):
    with pytest.raises(SlopewiseError, match=reason):
        responses_in(upload, release)


def test_the_limit_on_answers_holds_over_all_worksheets(release):
    tables = tables_in(Upload("a.xlsx", xlsx(SHORT, LONG)), release)
    assert len(responses_in_tables(tables, release, most=2)) == 2
    with pytest.raises(SlopewiseError, match="limit of 1 answers"):
        responses_in_tables(tables, release, most=1)


@pytest.mark.parametrize(
    ("upload", "is_attached", "is_unread"),
    [
        (Upload("plot.png", b"picture"), True, False),
        (Upload("plot.png", b""), False, False),
        (Upload("answers.xlsx", b"damaged"), False, True),
    ],
)
def test_a_damaged_sheet_is_never_taken_for_an_upload(release, upload, is_attached, is_unread):
    response = unanswered(upload, release, "No answers.", takes_files=True)
    assert (bool(response.files), response.is_unread) == (is_attached, is_unread)
