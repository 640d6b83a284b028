"""From a survey file to an exercise, without YAML."""

import re

import lxml.html
import pytest

import slopewise
from slopewise.web.staff import assignment_text
from tests.course import read_csv
from tests.web.staff.teaching import DATA, press, start, text_of, upload
from tests.workbooks import xlsx

SURVEY = "hourly wage,educ,region,secret\n" + "".join(
    f"{5 + n % 9 * (1 + n % 3) + n * 7 % 5},{-99 if n < 3 else 8 + n % 9 + n % 2},{n // 5 % 3 + 1},name{n}\n"
    for n in range(90)
)
CODEBOOK = {"case": "worker", "label-1": "schooling", "unit-1": "years", "suspected0-1": "missing"}
REGIONS = {"names-2": "1 = North\r\n2 = South\r\n3\tWest"}


def uploaded(teacher, name="wages.csv", content=SURVEY):
    page, home = start(teacher)
    content = content.encode() if isinstance(content, str) else content
    return press(teacher, page, "Use this data", {"file": upload(name, content)}), home


def fields(teacher, home):
    return assignment_text.fields_of(teacher.get(f"{home}source/assignment.yaml").content.decode())


def test_each_column_is_summarized_and_a_suspected_code_needs_an_answer(teacher):
    page, _ = uploaded(teacher)
    for said in ("90 rows and 4 columns", "from −99 to 17; none missing", "1 (30), 2 (30), 3 (30)", "-99 in 3 rows is"):
        assert said in text_of(page)
    assert "name 2, 3 too" in text_of(press(teacher, page, "Save and", {"names-2": "1 = North\n2 ="}))
    page = press(teacher, press(teacher, page, "Save and"), "Choose the questions", {"outcome": "0", "use-1": "on"})
    assert "'educ' holds -99 in 3 rows" in text_of(page)


@pytest.mark.slow
def test_an_upload_becomes_a_file_that_the_command_line_takes(teacher, tmp_path):
    page, home = uploaded(teacher, "../Löhne & Bildung, 2024.csv")
    page = press(teacher, page, "Save and", CODEBOOK | REGIONS | {"randomized-2": "on"})
    assert "3 missing" in text_of(page)
    assert "Tick at least one predictor" in text_of(press(teacher, page, "Choose the questions", {"outcome": "0"}))
    page = press(
        teacher, page, "Choose the questions", {"outcome": "0", "first-1": "1", "second-1": "2", "kind-2": "1"}
    )
    assert "interpret-interaction" in text_of(page)
    assert "influential-point" not in text_of(page)
    own = {"points-0": "2.5", "sample": "", "essay": "Why: no?", "rubric": "A\nB"}
    assert "Added" in text_of(press(teacher, page, "Add the exercise", own))

    (exercise,) = fields(teacher, home)["exercises"]
    assert exercise["model"] == "`hourly wage` ~ educ + region + educ:region"
    assert exercise["variables"] == {"region": {"levels": ["South"]}}
    assert exercise["ask"][0] == {"kind": "slope", "term": "educ", "points": "2.5"}
    for name in ("assignment.yaml", "Löhne & Bildung, 2024.csv"):
        (tmp_path / name).write_bytes(teacher.get(f"{home}source/{name}").content)
    slopewise.generate(tmp_path / "assignment.yaml", tmp_path / "release", students=1)
    rows = read_csv(tmp_path / "release/students/s1" / f"{exercise['id']}.csv")
    assert rows[0] == {"hourly wage": "5", "educ": "", "region": "North"}
    preview = text_of(teacher.get(f"{home}preview"))
    assert "schooling" in preview
    assert "region assigned to the workers by chance" in preview.replace("’", "'")


@pytest.mark.slow
def test_an_exercise_is_edited_and_its_codebook_serves_the_next(teacher):
    page, home = uploaded(teacher)
    page = press(teacher, page, "Save and", CODEBOOK | REGIONS)
    page = press(teacher, page, "Choose the questions", {"outcome": "0", "use-1": "on"})
    press(teacher, page, "Add the exercise", {"points-1": "3", "essay": "Why?", "rubric": "A", "sample": "40"})
    before = fields(teacher, home)

    def reopened(**changes):
        page = teacher.get(f"{home}build/edit?exercise=wages", follow=True)
        return press(teacher, page, "Choose the questions", changes)

    stale = reopened()
    press(teacher, reopened(), "Save the exercise")
    assert fields(teacher, home) == before
    page = reopened(formula="`hourly wage` ~ region")
    assert "saving removes them: slope" in text_of(page)
    press(teacher, page, "Save the exercise", {"essay": "Why not?"})
    (exercise,) = fields(teacher, home)["exercises"]
    assert (exercise["model"], exercise["sample"]) == ("`hourly wage` ~ region", "40")
    assert {"kind": "intercept", "points": "3"} in exercise["ask"]
    assert exercise["ask"][-1] == {"kind": "essay", "text": "Why not?", "rubric": ["A"]}
    assert "changed in another tab" in text_of(press(teacher, stale, "Save the exercise"))

    page = press(teacher, teacher.get(f"{home}build"), "Use this data", {"data": "wages.csv"})
    assert "schooling" in text_of(press(teacher, page, "Choose the questions", {"outcome": "0", "use-1": "on"}))


@pytest.mark.slow
def test_a_bank_exercise_is_edited_at_its_questions(teacher):
    _, home = start(teacher)
    press(teacher, teacher.get(f"{home}build/bank"), "Add the ticked", {"use": ["nested-models"]})
    page = teacher.get(f"{home}build/edit?exercise=nested-models", follow=True)
    assert "Saved." in text_of(press(teacher, page, "Save the exercise", {"points-0": "4"}))
    (exercise,) = fields(teacher, home)["exercises"]
    assert (exercise["use"], exercise["ask"][0]["points"]) == ("nested-models", "4")
    assert len(exercise["ask"]) == len(assignment_text.questions_of("nested-models"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ideas-of-regression", "count-the-cases"])
def test_an_exercise_with_no_model_is_edited_and_previewed(teacher, name):
    _, home = start(teacher)
    press(teacher, teacher.get(f"{home}build/bank"), "Add the ticked", {"use": [name]})
    page = teacher.get(f"{home}build/edit?exercise={name}", follow=True)
    assert "Saved." in text_of(press(teacher, page, "Save the exercise", {"points-0": "4"}))
    assert "[4 points]" in text_of(teacher.get(f"{home}preview"))


@pytest.mark.slow
def test_bundled_data_keeps_its_own_words(teacher):
    page, home = start(teacher)
    page = press(teacher, page, "Use this data", {"data": "penguins"})
    press(teacher, press(teacher, page, "Choose the questions", {"outcome": "6", "use-0": "on"}), "Add the exercise")
    press(teacher, teacher.get(f"{home}build/codebook?data=penguins"), "Save and")
    assert "variables" not in teacher.get(f"{home}source/assignment.yaml").content.decode()
    assert "Chinstrap penguins" in text_of(teacher.get(f"{home}preview"))


def test_a_worksheet_is_picked(teacher):
    book = xlsx([["Read me"]], [["x", "y"], [1, 2], [2, 5]], [["x", "y"], [7, 1], [8, 3], [9, 4]])
    page, home = uploaded(teacher, "waves.xlsx", book)
    assert "7 (1), 8 (1), 9 (1)" in text_of(page)
    page = press(teacher, page, "Read this worksheet", {"sheet": "A"})
    assert "has a header but no rows" in text_of(page)
    press(teacher, press(teacher, page, "Read this worksheet", {"sheet": "B"}), "Save and", {"logged-1": "log"})
    assert fields(teacher, home)["codebooks"] == {"waves.xlsx": {"sheet": "B", "variables": {"y": {"logged": "log"}}}}


@pytest.mark.parametrize(("button", "kept"), [("Keep both", DATA), ("Replace", DATA + b"7,1\n")])
def test_a_second_upload_of_one_name_is_asked_about(teacher, button, kept):
    _, home = uploaded(teacher, "d.csv", DATA)
    again = press(teacher, teacher.get(f"{home}build"), "Use this data", {"file": upload("d.csv", DATA)})
    assert "The columns of d.csv" in text_of(again)
    page = press(teacher, teacher.get(f"{home}build"), "Use this data", {"file": upload("d.csv", DATA + b"7,1\n")})
    assert teacher.get(f"{home}source/d.csv").content == DATA
    assert "7 rows" in text_of(press(teacher, page, button))
    assert teacher.get(f"{home}source/d.csv").content == kept
    assert teacher.get(f"{home}source/d (2).csv").status_code == (200 if button == "Keep both" else 404)


def test_a_stale_codebook_replaces_nothing_unasked(teacher):
    page, home = uploaded(teacher)
    press(teacher, page, "Save and", CODEBOOK)
    assert "changed in another tab" in text_of(press(teacher, page, "Save and", REGIONS))
    assert fields(teacher, home)["codebooks"]["wages.csv"]["case"] == "worker"


@pytest.mark.slow
def test_editing_keeps_what_only_the_yaml_can_say(teacher):
    _, home = uploaded(teacher)
    text = """exercises:
  - id: a
    data: wages.csv
    variables: {educ: {missing: [-99]}, region: {levels: [1, 3, 2]}}
    where: educ > 8
    model: "`hourly wage` ~ region * educ"
    sample: all
    show: [data]
    ask: [{kind: predict, at: {educ: 12, region: 3}, tolerance: 0.5}]
"""
    press(teacher, teacher.get(f"{home}build"), "Save the file", {"text": text})
    page = press(teacher, teacher.get(f"{home}build/edit?exercise=a", follow=True), "Choose the questions")
    assert "Saved." in text_of(press(teacher, page, "Save the exercise"))
    assert fields(teacher, home) == assignment_text.fields_of(text)


def model_page(teacher, data):
    page, home = start(teacher)
    return press(teacher, page, "Use this data", {"data": data}), home


@pytest.mark.slow
def test_an_outcome_with_two_values_gets_a_logistic_regression(teacher):
    page, home = model_page(teacher, "course-passing")
    page = press(teacher, page, "Choose the questions", {"outcome": "3", "use-0": "on"})
    assert "likelihood-ratio" in text_of(page)
    press(teacher, page, "Add the exercise")
    (exercise,) = fields(teacher, home)["exercises"]
    assert exercise["family"] == "logistic"
    assert "odds-ratio" in exercise["ask"]


@pytest.mark.slow
def test_a_method_is_saved_kept_by_an_edit_and_removed(teacher):
    page, home = model_page(teacher, "hourly-wages")
    page = press(teacher, page, "Choose the questions", {"outcome": "2", "use-0": "on", "errors": "hc3"})
    press(teacher, page, "Add the exercise")
    for change, expected in (({}, "hc3"), ({"errors": ""}, None)):
        page = teacher.get(f"{home}build/edit?exercise=hourly-wages", follow=True)
        press(teacher, press(teacher, page, "Choose the questions", change), "Save the exercise")
        assert fields(teacher, home)["exercises"][0].get("errors") == expected


@pytest.mark.slow
def test_a_panel_is_clustered_by_the_column_that_names_its_cases(teacher):
    page, home = model_page(teacher, "state-roads")
    method = {"cluster": "state", "absorb": ["state", "year"]}
    page = press(teacher, page, "Choose the questions", {"formula": "deaths ~ tax + jobless"} | method)
    page = press(teacher, page, "F tests")
    assert "linear-combination-difference" in text_of(page)
    press(teacher, page, "Add the exercise")
    (exercise,) = fields(teacher, home)["exercises"]
    assert (exercise["cluster"], sorted(exercise["absorb"])) == ("state", ["state", "year"])
    assert "predict" not in exercise["ask"]


@pytest.mark.slow
def test_a_further_subject_is_tried_only_when_asked_for_and_keeps_what_was_typed(teacher):
    page, home = model_page(teacher, "city-rents")
    page = press(teacher, page, "Choose the questions", {"formula": "rent ~ size + distance"})
    assert "standardized-coefficient" not in text_of(page)
    page = press(teacher, page, "Logs, curves", {"title": "Rents"})
    assert "percent-change" not in text_of(page)
    box = re.search(r'name="(ask-\d+)"[^>]*> standardized-coefficient-distance', page.content.decode())[1]
    press(teacher, page, "Add the exercise", {box: "on"})
    (exercise,) = fields(teacher, home)["exercises"]
    assert exercise["title"] == "Rents"
    assert exercise["ask"][-1]["term"] == "distance"


@pytest.mark.slow
def test_the_model_is_asked_for_before_its_results(teacher):
    page, home = uploaded(teacher)
    page = press(teacher, page, "Save and", CODEBOOK | REGIONS)
    page = press(teacher, page, "Choose the questions", {"outcome": "0", "use-1": "on"})
    boxes = re.findall(r'name="(ask-\d+)"[^>]*>\s*(?:<[^>]*>\s*)*(?:fit|specify)-model', page.content.decode())
    press(teacher, page, "Add the exercise", dict.fromkeys(boxes, "on"))
    (exercise,) = fields(teacher, home)["exercises"]
    assert exercise["ask"][:3] == ["specify-model", "fit-model", {"kind": "slope", "term": "educ"}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "formula", "subject", "question"),
    [
        ("course-passing", "passed ~ hours", "F tests", "Find the z statistic"),
        ("city-rents", "rent ~ size", "Diagnostics", "Find the test statistic."),
        ("city-rents", "rent ~ size", "Describing", "Find the correlation, r, between"),
    ],
)
def test_no_question_is_offered_twice_under_two_names(teacher, data, formula, subject, question):
    page = press(teacher, model_page(teacher, data)[0], "Choose the questions", {"formula": formula})
    offered = lxml.html.fromstring(press(teacher, page, subject).content.decode()).find_class("example")
    examples = [each.text for each in offered]
    assert any(question in each for each in examples)
    assert len({frozenset(each.replace(".", "").split()) for each in examples}) == len(examples)


@pytest.mark.slow
def test_a_slope_is_not_compared_with_a_difference_between_groups(teacher):
    page = press(teacher, uploaded(teacher)[0], "Save and", CODEBOOK | REGIONS)
    page = press(teacher, page, "Choose the questions", {"outcome": "0", "use-1": "on", "use-2": "on"})
    assert "Estimate β[region[South]] − β[region[West]]." in text_of(press(teacher, page, "F tests"))


@pytest.mark.slow
@pytest.mark.parametrize("names", ["", "0 = no\n1 = yes"])
def test_the_event_of_a_logistic_regression_is_put_in_the_instructors_words(teacher, names):
    rows = "".join(f"{n % 13},{int(n % 13 + n * 5 % 11 > 11)}\n" for n in range(120))
    page, home = uploaded(teacher, "exam.csv", "hours,passed\n" + rows)
    page = press(teacher, page, "Save and", {"event0-1": "failing", "event1-1": "passing", "names-1": names})
    page = press(teacher, page, "Choose the questions", {"outcome": "1", "use-0": "on"})
    assert "odds ratio of passing for" in text_of(page)
    assert 'value="failing"' in teacher.get(f"{home}build/codebook?data=exam.csv").content.decode()


@pytest.mark.slow
def test_two_spellings_of_a_group_are_joined_without_leaving_the_site(teacher):
    groups = ("East", "North", "north", "West")
    rows = "".join(f"{n % 7 + n % 4},{groups[n % 4]}\n" for n in range(80))
    page, home = uploaded(teacher, "shops.csv", "sales,area\n" + rows)
    assert "has both 'North' and 'north'. Spell them alike, or list its “Groups”." in text_of(page)
    page = press(teacher, page, "Save and", {"levels-1": "East, North, West"})
    assert "East (20), North (40), West (20)" in text_of(page)
    page = press(teacher, page, "Choose the questions", {"outcome": "0", "use-1": "on", "kind-1": "2"})
    assert "The categories of area are West, East and North." in text_of(page)
    press(teacher, page, "Add the exercise")
    assert "north" not in text_of(teacher.get(f"{home}preview"))


def test_a_heading_suggests_a_label_and_a_unit(teacher):
    headings = "Age (years),Systolic BP [mmHg],GDP ($),Income (2020),Pay (log dollars),Smoker (yes)\n"
    page, home = uploaded(teacher, "d.csv", headings + "".join(f"{n},{n},{n},{n},{n},{n % 2}\n" for n in range(9)))
    page = press(teacher, page, "Save and")
    assert fields(teacher, home)["codebooks"]["d.csv"]["variables"] == {
        "Age (years)": {"label": "age", "unit": "years"},
        "Systolic BP [mmHg]": {"label": "systolic BP", "unit": "mmHg"},
        "GDP ($)": {"label": "GDP", "unit": "$"},
    }
