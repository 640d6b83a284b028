"""Whose answers a table holds, to which questions, and on which variant."""

import pytest

from slopewise.core.release import Release
from slopewise.grader.responses import responses_in
from slopewise.grader.uploads import Upload
from tests.course import Course


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("tables"))
    course.write("d.csv", "x,y\n1,3\n2,9\n4,6\n6,13\n9,16\n")
    ask = ["slope", {"kind": "intercept", "id": "code"}]
    course.generate([{"id": "e", "data": "d.csv", "model": "y ~ x", "ask": ask}], students=2)
    with Release(course.release) as release:
        yield lambda text, name="a.csv": responses_in(Upload(name, text.encode()), release)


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
        ("student,answer,question\ns1,3,14,slope", "", "more cells"),
    ],
)
def test_a_row_needs_a_printed_version_and_cells_that_fit_its_headings(read, text, holder, fault):
    response = read(text)[0]
    assert (response.holder, fault in response.fault, bool(response.fault)) == (holder, True, bool(fault))


def test_a_long_row_has_its_code_and_only_a_wide_row_is_a_whole_submission(read):
    (long,), (wide,) = read("student,question,answer,code\ns1,slope,1,ABC"), read("student,slope\ns1,1")
    assert (long.code, long.is_wide, wide.is_wide) == ("ABC", False, True)
