import pytest

from slopewise.web.models import Assignment, Member
from slopewise.web.services.site_release import is_draft
from slopewise.web.staff.forms import TARGETS_OF_OPTION
from slopewise.workflows.export.targets import options_of, targets
from tests.web.staff.teaching import DATA, press, start, unzipped


def test_each_option_is_offered_for_just_the_targets_that_have_it():
    for option, offered in TARGETS_OF_OPTION.items():
        assert list(offered) == [target for target in targets() if option in options_of(target)]


@pytest.mark.slow
def test_sheets_come_with_their_data_files(taught):
    download = unzipped(taught.press("downloads", "Export", {"to": "pdf", "per_variant": "on"}))
    assert download.read("problems-data/ana/line.csv") == DATA


@pytest.mark.slow
@pytest.mark.parametrize(("target", "file"), [("moodle", "problems.xml"), ("pdf", "problems-key.pdf")])
def test_a_draft_is_exported_with_no_roster(teacher, target, file):
    page, home = start(teacher)
    press(teacher, page, "Save the file", {"text": "exercises: [by-hand]"})
    download = unzipped(press(teacher, teacher.get(f"{home}downloads"), "Export", {"to": target, "versions": "3"}))
    assert file in download.namelist()
    assert any(name.startswith("release/instructor/") for name in download.namelist())
    assert is_draft(Assignment.objects.get())
    assert not Member.objects.filter(role="student").exists()


@pytest.mark.slow
def test_the_steps_name_the_sites_boxes_and_say_where_the_release_is(taught):
    steps = unzipped(taught.press("downloads", "Export", {"to": "moodle"})).read("READ-ME.txt").decode()
    assert "with its limit as “Moodle's upload limit in MB”" in steps
    assert "--" not in steps
    assert "is in record.zip" in steps
