"""Who is asking. A session is a signed token, kept in a cookie or, inside an LMS's frame, in the page itself.

No token is ever part of a path or a query, so none reaches a log or a Referer header.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec

from django.conf import settings
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from slopewise.core.errors import SlopewiseError
from slopewise.web.models import Course, Member, Role

COOKIE = "__Host-slopewise" if settings.IS_HTTPS else "slopewise"
RETURN_COOKIE = f"{COOKIE}-return"
FIELD, HEADER = "_token", "X-Slopewise-Token"
COOKIE_SECONDS, FRAME_SECONDS = 14 * 86400, 12 * 3600  # A framed token sits in the page, so it gets less time.
_RANKS = [Role.STUDENT, Role.ASSISTANT, Role.INSTRUCTOR]  # Lowest first.
_Rest = ParamSpec("_Rest")
_View = Callable[Concatenate[HttpRequest, Member, _Rest], HttpResponse]


class SignedOutError(SlopewiseError):
    def __init__(self) -> None:
        super().__init__("You are not signed in. Open your personal link, or open the assignment from your course.")


@dataclass(frozen=True)
class Session:
    member: Member
    token: str
    is_framed: bool

    @property
    def form_token(self) -> str:
        """The token that a form must post. With a cookie, the token only proves that the form is ours.

        It is then the same at each sign-in, since a second tab replaces the cookie that the first tab uses.
        """
        return self.token if self.is_framed else signing.Signer(salt="form").signature(_identity(self.member))


def _identity(member: Member) -> str:
    return f"{member.id}.{member.session_number}"


def _signer(is_framed: bool) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="frame" if is_framed else "cookie")


def new_session(member: Member, *, is_framed: bool) -> Session:
    return Session(member, _signer(is_framed).sign(_identity(member)), is_framed)


def read_session(token: str, *, is_framed: bool) -> Session | None:
    try:
        member_id, number = _signer(is_framed).unsign(token, FRAME_SECONDS if is_framed else COOKIE_SECONDS).split(".")
    except signing.BadSignature:
        return None
    members = Member.objects.raw(
        "SELECT * FROM web_member WHERE id = %s AND session_number = %s", [int(member_id), int(number)]
    )
    for member in members:
        (member.course,) = Course.objects.raw("SELECT * FROM web_course WHERE id = %s", [member.course_id])
        return Session(member, token, is_framed)
    return None


def session_of(request: HttpRequest) -> Session | None:
    return request.META.get("slopewise.session")


def set_session(request: HttpRequest, session: Session | None) -> None:
    request.META["slopewise.session"] = session


def sign_in(request: HttpRequest, member: Member, to: str = "/", *, is_framed: bool = False) -> HttpResponse:
    """Start a session and go to a path of this site. A framed session uses no cookie."""
    session = new_session(member, is_framed=is_framed)
    set_session(request, session)
    response = HttpResponseRedirect(to)
    if not is_framed:
        _set_cookie(response, COOKIE, session.token)
        if RETURN_COOKIE in request.COOKIES:
            response.delete_cookie(RETURN_COOKIE)
    return response


def _set_cookie(response: HttpResponse, name: str, token: str) -> None:
    response.set_cookie(name, token, COOKIE_SECONDS, secure=settings.IS_HTTPS, httponly=True, samesite="Lax")


def sign_in_for_a_while(request: HttpRequest, member: Member) -> HttpResponse:
    """Only this browser keeps the session that it leaves, so the member's own link gives no way back to it."""
    response = sign_in(request, member)
    _set_cookie(response, RETURN_COOKIE, request.COOKIES.get(COOKIE, ""))
    return response


def session_to_return_to(request: HttpRequest) -> Session | None:
    return read_session(request.COOKIES.get(RETURN_COOKIE, ""), is_framed=False)


def sign_out(member: Member) -> None:
    member.in_every_course().update(session_number=F("session_number") + 1)


def personal_link(member: Member) -> str:
    """The link's secret is in its fragment, which browsers do not send to servers."""
    key = signing.Signer(salt="link", sep=".").sign(f"{member.id}-{member.link_number}")
    return f"{settings.SITE_URL}/sign-in#{key}"


def revoke_link(member: Member) -> None:
    """Ends the member's sessions and replaces their personal link."""
    sign_out(member)
    Member.objects.filter(id=member.id).update(link_number=F("link_number") + 1)
    member.refresh_from_db()


def member_with_link(link: str) -> Member | None:
    try:
        member_id, number = signing.Signer(salt="link", sep=".").unsign(link.rpartition("#")[2].strip()).split("-")
    except signing.BadSignature:
        return None
    return Member.objects.filter(id=member_id, link_number=number).first()


def role_required(role: Role) -> Callable[[_View[_Rest]], Callable[Concatenate[HttpRequest, _Rest], HttpResponse]]:
    """Passes the signed-in member to the view, if the member has this role or a higher one."""

    def decorate(view: _View[_Rest]) -> Callable[Concatenate[HttpRequest, _Rest], HttpResponse]:
        @wraps(view)
        def checked(request: HttpRequest, /, *arguments: _Rest.args, **named: _Rest.kwargs) -> HttpResponse:
            session = session_of(request)
            if session is None:
                raise SignedOutError
            if _RANKS.index(Role(session.member.role)) < _RANKS.index(role):
                raise PermissionDenied
            return view(request, session.member, *arguments, **named)

        return checked

    return decorate
