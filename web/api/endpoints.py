"""The API's operations. They call the services that the site's pages call, and so share their limits."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from slopewise.core.errors import SlopewiseError
from slopewise.web.api import schemas, serializers
from slopewise.web.api.models import find_token
from slopewise.web.models import Assignment, Course, Seat
from slopewise.web.services.issuing import enrol
from slopewise.web.services.marks import marks_of
from slopewise.web.services.members import add_member, find_member
from slopewise.web.services.rate_limits import TooFastError, throttle
from slopewise.web.services.submitting import ClosedError, submit

REQUESTS_A_MINUTE = 6000  # One token may speak for a whole class.
BAD_TOKENS_A_MINUTE = 20  # Slows the guessing of tokens.
CLASS_GRADES_A_MINUTE = 10  # Each request reads the whole class.


class CourseToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Course | None:
        found = find_token(token)
        if found is None:
            throttle(f"bad token {request.META['REMOTE_ADDR']}", BAD_TOKENS_A_MINUTE)
            return None
        throttle(f"token {found.id}", REQUESTS_A_MINUTE)
        return found.maker.course


# The interactive docs load their scripts from another site, so only the description is served.
api = NinjaAPI(
    title="Slopewise",
    version="1",
    description="Fetch a student's variant, submit their answers and get their marks. A token reaches one course.",
    auth=CourseToken(),
    docs_url=None,
    urls_namespace="api",
)
_STUDENT = "/assignments/{int:assignment}/students/{path:student}"


def _responses(shape: Any, *more: int) -> dict[int, Any]:
    return {200: shape} | dict.fromkeys(sorted((401, 429, *more)), schemas.Error)


def _course(request: Any) -> Course:
    course: Course = request.auth
    return course


def _published(request: HttpRequest) -> Any:
    return Assignment.objects.filter(course=_course(request), is_published=True).order_by("id")


def _assignment(request: HttpRequest, number: int) -> Assignment:
    found: Assignment | None = _published(request).filter(id=number).first()
    if found is None:
        raise HttpError(404, f"This course has no published assignment {number}.")
    return found


def _seat(request: HttpRequest, number: int, student: str) -> Seat:
    assignment, member = _assignment(request, number), find_member(_course(request), student)
    if member is None or member.is_staff:
        raise HttpError(404, f"This course has no student '{student[:200]}'. Add them with POST /api/v1/students.")
    return enrol(assignment, member)


@api.get("/assignments", response=_responses(list[schemas.Assignment]), operation_id="listAssignments")
def list_assignments(request: HttpRequest) -> list[schemas.Assignment]:
    """The course's published assignments."""
    return [serializers.assignment(each) for each in _published(request)]


@api.post("/students", response=_responses(schemas.Student, 400, 413, 422), operation_id="addStudent")
def add_student(request: HttpRequest, student: schemas.NewStudent) -> schemas.Student:
    """Adds a student to the course, or finds the one who already has this id, login or email."""
    known = find_member(_course(request), student.id)
    member = known or add_member(_course(request), [student.id.strip()], name=student.name)
    if member.is_staff:
        raise SlopewiseError(f"'{student.id}' is on the course's staff, so cannot be a student.")
    return schemas.Student(id=member.identifier, name=member.name)


@api.get(f"{_STUDENT}/variant", response=_responses(schemas.Variant, 400, 404), operation_id="getVariant")
def get_variant(request: HttpRequest, assignment: int, student: str) -> schemas.Variant:
    """The student's own problems, without any key. They are drawn at first use and never change after that."""
    return serializers.variant(_seat(request, assignment, student))


@api.post(
    f"{_STUDENT}/answers", response=_responses(schemas.Outcome, 400, 404, 409, 413, 422), operation_id="submitAnswers"
)
def submit_answers(request: HttpRequest, assignment: int, student: str, sent: schemas.Answers) -> schemas.Outcome:
    """Stores and marks answers. One that is blank, unreadable or unchanged costs no attempt, so a retry is safe."""
    return serializers.outcome(submit(_seat(request, assignment, student), sent.answers))


@api.get(f"{_STUDENT}/marks", response=_responses(schemas.Marks, 400, 404), operation_id="getMarks")
def get_marks(request: HttpRequest, assignment: int, student: str) -> schemas.Marks:
    """The student's marks as they stand, with the instructor's overrides. All of it may be shown to the student."""
    return serializers.marks(marks_of(_seat(request, assignment, student)))


@api.get(
    "/assignments/{int:assignment}/grades", response=_responses(list[schemas.Grade], 404), operation_id="listGrades"
)
def list_grades(request: HttpRequest, assignment: int) -> list[schemas.Grade]:
    """The total of every student who has a variant."""
    found = _assignment(request, assignment)
    throttle(f"class grades {found.id}", CLASS_GRADES_A_MINUTE)
    return serializers.class_grades(found)


def unknown(request: HttpRequest, rest: str) -> HttpResponse:
    return _error(404, "The API has no such operation. They are listed in /api/v1/openapi.json.")


def _error(status: int, message: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"error": message}, status=status, headers=headers)


def _handle_error(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, AuthenticationError):
        advice = "Send `Authorization: Bearer TOKEN`, with a token from the course's API page."
        return _error(401, advice, {"WWW-Authenticate": "Bearer"})
    if isinstance(error, TooFastError):
        return _error(429, str(error), {"Retry-After": str(error.seconds)})
    if isinstance(error, ValidationError):
        faults = (f"{'.'.join(map(str, each['loc'][2:]))[:100] or 'body'}: {each['msg']}." for each in error.errors[:5])
        return _error(422, " ".join(faults))
    if isinstance(error, RequestDataTooBig):
        return _error(413, "The request is too large. Send fewer answers at a time.")
    if isinstance(error, HttpError):
        return _error(error.status_code, str(error))
    return _error(409 if isinstance(error, ClosedError) else 400, str(error))


for _kind in (AuthenticationError, HttpError, RequestDataTooBig, SlopewiseError, ValidationError):
    api.add_exception_handler(_kind, _handle_error)
