"""The site's tables. A release is stored row by row, so adding a student writes only that student."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from itertools import islice
from typing import Any, TypeVar, cast

from django.db import connection, models

from slopewise.core.errors import SlopewiseError
from slopewise.core.lateness import LatePolicy

Item = TypeVar("Item")
SAMPLE_COURSE = "sample"
"""The key of the course of invented students that `start` makes."""


def now() -> datetime:
    return datetime.now(timezone.utc)


def raw_column(query: str, *values: object) -> list[str]:
    """Runs a one-column query. The few queries in every submission take longer to build from models than to run."""
    with connection.cursor() as cursor:
        cursor.execute(query, cast(Any, values))
        return [text for (text,) in cursor.fetchall()]


def raw_change(statement: str, *values: object) -> int:
    """As `raw_column`, for a statement that changes rows. Returns how many it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, cast(Any, values))
        return int(cursor.rowcount)


def slots(count: int, slot: str = "%s") -> str:
    """The placeholders for a list of values, or of rows, in a raw query."""
    return ", ".join([slot] * count)


def in_batches(items: Iterable[Item], size: int = 200) -> Iterator[list[Item]]:
    """A class is read and written in batches, which keeps queries, transactions and memory small."""
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


class BaseModel(models.Model):
    id: int

    class Meta:
        abstract = True


class Secret(BaseModel):
    name = models.CharField(max_length=100, unique=True)
    value = models.TextField()


class RateLimit(models.Model):
    """How much of a rate limit has been used."""

    key = models.CharField(max_length=64, primary_key=True)
    ends = models.BigIntegerField()
    used = models.IntegerField()

    class Meta:
        db_table = "web_allowance"


class Course(BaseModel):
    key = models.CharField(max_length=255, unique=True)
    title = models.TextField()
    is_archived = models.BooleanField(default=False)
    """An archived course takes no more answers. Its pages and grades can still be read."""
    categories: "models.JSONField[list[dict[str, Any]]]" = models.JSONField(default=list)
    """The fields of each `Category` of the term gradebook. Empty if all the assignments count together."""

    @property
    def is_sample(self) -> bool:
        return self.key == SAMPLE_COURSE

    def refuse_if_sample(self) -> None:
        """Nothing real may enter the sample course, since one click removes it with all that it holds."""
        if self.is_sample:
            raise SlopewiseError("The sample course takes no new people or assignments. Go to your own course first.")


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class Member(BaseModel):
    """One person in one course."""

    course_id: int
    course = models.ForeignKey(Course, models.CASCADE)
    identifier = models.TextField()
    name = models.TextField(default="")
    email = models.TextField(default="")
    section = models.TextField(default="")
    role = models.CharField(max_length=20, default="student")
    is_owner = models.BooleanField(default=False)
    """True for whoever runs the server."""
    account_id: int | None
    account: "models.ForeignKey[Member | None]" = models.ForeignKey("self", models.CASCADE, null=True)
    """For an instructor who created this course from another: the member that they sign in as."""
    link_number = models.IntegerField(default=0)
    """Part of the personal link, so raising the number revokes the link."""
    session_number = models.IntegerField(default=0)
    """Part of each session's token, so raising the number ends every session."""

    def in_every_course(self) -> "models.QuerySet[Member]":
        """This member, and the same instructor in the courses that they created or came from."""
        account_id = self.account_id or self.id
        return Member.objects.filter(models.Q(id=account_id) | models.Q(account_id=account_id))

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR


class Alias(BaseModel):
    """An id, login or email that names a member, with its case and spacing folded."""

    member_id: int
    course = models.ForeignKey(Course, models.CASCADE)
    member = models.ForeignKey(Member, models.CASCADE)
    folded = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("course", "folded"), name="one_member_per_alias"),)


class Assignment(BaseModel):
    course_id: int
    course = models.ForeignKey(Course, models.CASCADE)
    title = models.TextField()
    secret = models.CharField(max_length=64)
    """The release's secret, in hexadecimal."""
    record = models.TextField()
    """The release's own record of the assignment, in JSON."""
    revision = models.IntegerField(default=0)
    """Rises with each change to the release, so that a worker can tell that its cached copy is stale."""
    origin = models.TextField(default="")
    """The release folder that the assignment was loaded from. Empty if it was built on the site."""
    is_published = models.BooleanField(default=True)
    is_for_everyone = models.BooleanField(default=False)
    """Whether any student of the course gets a seat on opening it. Otherwise its roster decides who takes it."""
    attempts = models.PositiveIntegerField(default=3)
    """The limit for each question."""
    due = models.DateTimeField(null=True)
    section_dues: "models.JSONField[dict[str, str]]" = models.JSONField(default=dict)
    """The due dates, in ISO format, of the sections that have their own."""
    accepts_late = models.BooleanField(default=False)
    late_penalty = models.FloatField(default=0)
    """Percent of the points possible, for each day begun."""
    max_penalty = models.FloatField(default=100)
    grace_minutes = models.PositiveIntegerField(default=0)
    solutions_released = models.BooleanField(default=False)
    category = models.TextField(default="")
    """Its category in the term gradebook. An assignment that names none of the course's is in the first."""
    weight = models.FloatField(null=True)
    """Its weight within its category. Without one, it weighs as much as its points."""

    def due_for(self, section: str) -> datetime | None:
        return datetime.fromisoformat(self.section_dues[section]) if section in self.section_dues else self.due

    @property
    def first_due(self) -> datetime | None:
        """The earliest date on which the assignment is due for any section."""
        return min(filter(None, (self.due, *map(self.due_for, self.section_dues))), default=None)

    @property
    def late_policy(self) -> LatePolicy:
        return LatePolicy(self.late_penalty / 100, self.max_penalty / 100, timedelta(minutes=self.grace_minutes))


class SourceFile(BaseModel):
    """The assignment file or its data, from which new students' variants are drawn."""

    assignment = models.ForeignKey(Assignment, models.CASCADE)
    name = models.TextField()
    content = models.BinaryField()


class VariantData(BaseModel):
    """The rows of data behind a variant. Variants with equal rows share one record."""

    assignment = models.ForeignKey(Assignment, models.CASCADE)
    digest = models.CharField(max_length=64)
    content = models.BinaryField()

    class Meta:
        db_table = "web_sample"
        constraints = (models.UniqueConstraint(fields=("assignment", "digest"), name="one_sample_per_digest"),)


class Seat(BaseModel):
    """A member's place in an assignment."""

    assignment_id: int
    member_id: int
    assignment = models.ForeignKey(Assignment, models.CASCADE)
    member = models.ForeignKey(Member, models.CASCADE)
    student = models.TextField()
    """The member's id in the release."""
    code = models.CharField(max_length=20)
    record = models.TextField()
    section = models.TextField(default="")
    """The section whose due date applies. It differs from the member's if they changed section too late."""
    extension = models.DateTimeField(null=True)
    extra_attempts = models.PositiveIntegerField(default=0)
    version = models.IntegerField(default=0)
    """Rises with each submission. A submission that was marked against an older version is marked again."""
    mark_changes = models.IntegerField(default=0)
    """Rises with whatever else bears on the marks: a decision, an edit, a regrade or a request for a second look."""
    is_score_held = models.BooleanField(default=False)
    """Whether the LMS keeps a score from before judgements were stored, until the instructor agrees to the new one."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("member", "assignment"), name="one_seat_per_member"),
            models.UniqueConstraint(fields=("assignment", "student"), name="one_seat_per_student"),
            models.UniqueConstraint(fields=("assignment", "code"), name="one_seat_per_code"),
        )

    @property
    def attempts(self) -> int:
        return self.assignment.attempts + self.extra_attempts

    @property
    def due(self) -> datetime | None:
        """The student's own due date. An extension never makes it earlier."""
        due = self.assignment.due_for(self.section)
        return due and max(due, self.extension or due)

    def days_late(self, moment: datetime) -> int:
        return self.assignment.late_policy.days_late(moment, self.due) if self.due else 0

    def sees_solutions(self, moment: datetime) -> bool:
        """A student keeps working instead while their extension, or their section's later due date, is running."""
        assignment = self.assignment
        own_dates = [self.extension]
        if (section_due := assignment.due_for(self.section)) and section_due > (assignment.first_due or section_due):
            own_dates.append(section_due)
        has_time = any(date and not assignment.late_policy.days_late(moment, date) for date in own_dates)
        return assignment.solutions_released and not has_time

    def why_closed(self, moment: datetime) -> str:
        if self.sees_solutions(moment):
            return "The solutions are out, so this assignment takes no more answers."
        if self.days_late(moment) and not self.assignment.accepts_late:
            return "The due date has passed, so this assignment takes no more answers."
        if self.assignment.course.is_archived:
            return "This course has ended, so its assignments take no more answers."
        return ""


class ErasedStudent(BaseModel):
    """The code of a deleted student, so that serving their release again does not bring them back."""

    assignment = models.ForeignKey(Assignment, models.CASCADE)
    code = models.CharField(max_length=20)

    class Meta:
        db_table = "web_forgotten"


class Problem(BaseModel):
    """A student's variant of one exercise, in the release's own JSON."""

    seat_id: int
    seat = models.ForeignKey(Seat, models.CASCADE)
    exercise = models.TextField()
    answers = models.TextField()
    variant = models.TextField()
    sheet = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("seat", "exercise"), name="one_problem_per_exercise"),)


class Upload(BaseModel):
    seat = models.ForeignKey(Seat, models.CASCADE)
    name = models.TextField()
    content = models.BinaryField()


class Submission(BaseModel):
    """One answer as it was handed in, and what the grader said of it."""

    seat_id: int
    upload_id: int | None
    seat = models.ForeignKey(Seat, models.CASCADE)
    question = models.TextField()
    draw = models.TextField()
    """Which variant was answered, from `draw_of`. After a reissue the answer no longer counts."""
    answer = models.TextField()
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, db_index=False)
    used_attempt = models.BooleanField()
    causes = models.TextField(default="")
    """The mistakes found at the time, joined by semicolons."""
    submitted = models.DateTimeField()
    receipt = models.CharField(max_length=20)
    """Empty for an unreadable answer, which is kept until the student answers that question again."""
    judgements = models.TextField(default="")
    """By question, in JSON: this answer's judgement, and any earlier answer's that it raised by follow-through."""
    grader = models.TextField(default="")
    """The version of the grader that judged it. Empty until an upgraded site first starts."""
    key_digest = models.TextField(default="")
    """Tells whether the key has been edited since the answer was judged."""
    second_look = models.TextField(default="")
    """The student's reason for asking that a person look at this answer's mark again."""
    awaits_second_look = models.BooleanField(default=False)


class StoredStanding(models.Model):
    """A seat's score and results, kept so that a class's pages read no answers. It can always be worked out again."""

    seat_id: int
    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="standing")
    state = models.TextField()
    """What it was worked out from."""
    summary = models.TextField()
    details = models.TextField()


class AnswerDraft(BaseModel):
    seat = models.ForeignKey(Seat, models.CASCADE, db_index=False)
    question = models.TextField()
    draw = models.TextField()
    text = models.TextField()

    class Meta:
        db_table = "web_draft"
        constraints = (models.UniqueConstraint(fields=("seat", "question"), name="one_draft_per_question"),)


class StoredDecision(BaseModel):
    assignment = models.ForeignKey(Assignment, models.CASCADE, db_index=False)
    student = models.TextField()
    """Empty where the decision concerns everyone."""
    record = models.TextField()

    class Meta:
        indexes = (models.Index(fields=("assignment", "student"), name="decisions_by_student"),)


class Practice(BaseModel):
    """The practice problem that a member has open, and what their practice has shown so far."""

    member = models.OneToOneField(Member, models.CASCADE)
    exercise = models.TextField()
    seed = models.CharField(max_length=64)
    aim = models.TextField(default="")
    """The mistake that this problem was chosen for."""
    answers: "models.JSONField[dict[str, str]]" = models.JSONField(default=dict)
    hints: "models.JSONField[dict[str, int]]" = models.JSONField(default=dict)
    """How many hints have been taken, by question."""
    is_solution_shown = models.BooleanField(default=False)
    tally: "models.JSONField[dict[str, int]]" = models.JSONField(default=dict)
    """For each mistake, the times that it was made in practice, less the times that it was avoided."""
