import pytest

from slopewise.core.errors import SlopewiseError
from slopewise.web.models import Assignment, Member, Seat
from slopewise.web.services.site_release import is_draft
from slopewise.web.staff import drafts
from tests.web.staff.teaching import issue, press, start, text_of, upload


@pytest.fixture
def home(teacher):
    page, home = start(teacher)
    press(teacher, page, "Save the file", {"text": "exercises: [by-hand]"})
    return home


def test_the_page_says_which_columns_were_taken_as_what(teacher, home):
    pasted = "Vorname\tNachname\tMatrikelnummer\t<b>Fach</b>\r\nIda\tOrt\t7001\tBWL"
    text = text_of(press(teacher, teacher.get(f"{home}roster"), "Check the roster", {"pasted": pasted}))
    assert "'Matrikelnummer' as the student's id; 'Vorname' and 'Nachname' as the name" in text
    assert "It did not use '<b>Fach</b>'" in text


@pytest.mark.parametrize(
    ("pasted", "ids"),
    [
        ("Emails\r\nAna Ruiz <ana@u.edu>, ben@u.edu cy@u.edu", ["ana@u.edu", "ben@u.edu", "cy@u.edu"]),
        ("Usernames\r\nana\r\nben", ["ana", "ben"]),
        ("ana, ben; 007", ["ana", "ben", "007"]),
    ],
)
def test_the_roster_is_shown_before_anything_is_issued(teacher, home, pasted, ids):
    page = press(teacher, teacher.get(f"{home}roster"), "Check the roster", {"pasted": pasted})
    assert f"lists {len(ids)} people" in text_of(page)
    assert not Member.objects.filter(role="student").exists()
    assert pasted.split()[-1] in text_of(press(teacher, page, "Change the roster"))
    press(teacher, page, "Issue the assignment")
    assert list(Seat.objects.order_by("id").values_list("student", flat=True)) == ids


def test_an_empty_issue_leaves_a_draft(site, teacher, home):
    site.member("tia", "assistant")
    assert "Say who takes it" in text_of(press(teacher, teacher.get(f"{home}roster"), "Check the roster"))
    assert "still a draft" in text_of(issue(teacher, home, {"file": upload("c.csv", b"student\ntia\n")}))
    assert is_draft(Assignment.objects.get())
    assert "0 students have" in text_of(issue(teacher, home, {"whole_course": "on"}))
    assert Assignment.objects.get().is_for_everyone


def test_an_issue_that_fails_part_way_leaves_a_draft(teacher, home, monkeypatch):
    enrol_all = drafts.enrol_all

    def fails_after_one(assignment, members, **options):
        enrol_all(assignment, members[:1])
        raise SlopewiseError("No fair variant.")

    monkeypatch.setattr(drafts, "enrol_all", fails_after_one)
    assert "No fair variant. It is still a draft." in text_of(issue(teacher, home, {"pasted": "ana\nben"}))
    assert not Seat.objects.exists()
    monkeypatch.setattr(drafts, "enrol_all", enrol_all)
    assert "2 students have" in text_of(issue(teacher, home, {"pasted": "ana\nben"}))


@pytest.mark.parametrize("is_local", [True, False])
def test_nobody_is_told_to_send_links_that_lead_to_their_own_computer(teacher, home, monkeypatch, is_local):
    monkeypatch.setattr("django.conf.settings.IS_LOCAL", is_local)
    text = text_of(issue(teacher, home, {"pasted": "ana"}))
    assert ("your students cannot open them" in text, "mail merge" in text) == (is_local, not is_local)
    assert ("cannot open them" in text_of(teacher.get("/staff/assistants"))) == is_local
