"""The decorator and shortcuts that the staff's views share."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from django import forms
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from slopewise.core.errors import SlopewiseError
from slopewise.web.http.responses import render, url
from slopewise.web.http.sessions import role_required, session_of
from slopewise.web.jobs.models import Job
from slopewise.web.models import Assignment, Member, Role, Seat
from slopewise.web.server.child_process import expect_quick_job
from slopewise.web.services.site_release import is_draft, release_of
from slopewise.web.services.submitting import clean_text
from slopewise.web.staff.hand_marks import WHY_NO_EFFECT

View = Callable[..., HttpResponse]
AnyForm = TypeVar("AnyForm", bound=forms.Form)
# The address carries only a key, so that no link can put words on a page.
_DONE = {
    "saved": "Saved.",
    "added": "Added to the assignment.",
    "applied": "The change has been applied.",
    "renewed": "The old link no longer works.",
    "deleted": "The student and their work have been deleted.",
    "marked": "The marks have been saved.",
    "released": "The scores will now be sent to your LMS.",
}


def assignment_view(role: Role, stage: Literal["draft", "issued", "any"] = "issued") -> Callable[[View], View]:
    """Passes the view the member, who has this role, and the assignment, which is in the member's course."""

    def decorate(view: View) -> View:
        @role_required(role)
        def found(request: HttpRequest, member: Member, /, assignment_id: int, **named: Any) -> HttpResponse:
            assignment = get_object_or_404(Assignment, id=assignment_id, course_id=member.course_id)
            if is_draft(assignment) and not member.is_instructor:
                raise PermissionDenied
            if stage not in ("any", "draft" if is_draft(assignment) else "issued"):
                if request.method == "POST":
                    raise SlopewiseError(f"'{assignment.title}' has {'not ' * is_draft(assignment)}been issued.")
                return redirect_to("build" if is_draft(assignment) else "overview", assignment.id)
            return view(request, member, assignment, **named)

        return found

    return decorate


def staff_page(
    request: HttpRequest, name: str, title: str, assignment: Assignment | None = None, /, **context: Any
) -> HttpResponse:
    """Renders a staff template. A page that reports an error or holds an invalid form has the status 400."""
    if (session := session_of(request)) and session.member.is_instructor:
        expect_quick_job()
    error = context.pop("error", "")
    is_invalid = any(isinstance(value, forms.Form) and value.errors for value in context.values())
    return render(
        request, f"staff/{name}.html", status=400 if error or is_invalid else 200, heading=title,
        title=f"{title}: {assignment.title}" if assignment else title, assignment=assignment, error=error,
        is_draft=assignment and is_draft(assignment), done=_DONE.get(request.GET.get("done", "")), here=request.path,
        warning=WHY_NO_EFFECT.get(request.GET.get("no-effect", "")),
        numbers=assignment and release_of(assignment).numbers, unseen_jobs=_unseen_jobs(request),
        is_local=settings.IS_LOCAL, **context,
    )  # fmt: skip


def _unseen_jobs(request: HttpRequest) -> list[tuple[int, str, str | None, bool]]:
    """The jobs that the member left running, so that they can find their way back to each."""
    if not (session := session_of(request)):
        return []
    jobs = Job.objects.filter(member=session.member, role=session.member.role, is_seen=False).order_by("id")
    return list(jobs.values_list("id", "title", "assignment__title", "has_ended"))


def redirect_to(name: str, *arguments: object, done: str = "", query: str = "") -> HttpResponse:
    parts = "&".join(filter(None, (query, done and f"done={done}")))
    return HttpResponseRedirect(url(f"staff:{name}", *arguments) + (parts and f"?{parts}"))


def form_for(request: HttpRequest, kind: type[AnyForm], **initial: Any) -> AnyForm:
    return kind(request.POST, request.FILES) if request.method == "POST" else kind(initial=initial)


def post_text(request: HttpRequest, name: str) -> str:
    return clean_text(request.POST.get(name, ""))


def query_number(request: HttpRequest, name: str, default: int = 0) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else default


def get_seat_or_404(assignment: Assignment, seat_id: int) -> Seat:
    seat = get_object_or_404(Seat.objects.select_related("member"), id=seat_id, assignment=assignment)
    seat.assignment = assignment
    return seat
