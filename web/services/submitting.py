"""Takes a student's answers: marks them, counts attempts, and stores them before saying so."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from slopewise.core.errors import SlopewiseError, suggest
from slopewise.core.release.records import Question
from slopewise.core.tables.text_tables import fold
from slopewise.grader.intake.attachments import answer_for_file
from slopewise.grader.intake.responses import Attachment
from slopewise.grader.marking import Mark, for_another_try, hints_at_the_key
from slopewise.web.models import Seat, Submission, Upload, now, raw_change, slots
from slopewise.web.services.answer_drafts import OVERTAKEN, Seen, delete_drafts, newer_texts
from slopewise.web.services.durability import flush_on_commit
from slopewise.web.services.judgements import judge, own_judgement
from slopewise.web.services.marks import StudentWork, draw_of, work_in
from slopewise.web.services.rate_limits import throttle
from slopewise.web.services.signals import scores_changed
from slopewise.web.services.site_release import release_of
from slopewise.web.services.standings import standing_to_store, store_standings

SUBMISSIONS_A_MINUTE = 30  # Faster than a person works, and too slow for a script to load the site.
MAX_UPLOAD_BYTES = 10 * 2**20  # Enough for a photograph from a phone.
MAX_REVISIONS = 20
"""How often an answer that a person marks may be replaced. Such an answer uses no attempts to limit it."""
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # PostgreSQL refuses NUL, and UTF-8 has no lone surrogates.
_NEXT_VERSION = "UPDATE web_seat SET version = version + 1 WHERE id = %s AND version = %s AND mark_changes = %s"
_DELETE_UNREAD = "DELETE FROM web_submission WHERE seat_id = %s AND receipt = '' AND question IN ({})"


class ClosedError(SlopewiseError):
    """The assignment takes no answers from this student now."""


class File(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Outcome:
    marked: StudentWork
    """The student's work as it now stands."""
    stored: tuple[Submission, ...]
    """The answers that were new. They share a receipt."""
    refused: dict[str, str]
    """Why an answer was not taken, by question. A refusal costs no attempt, and any earlier answer stands."""
    overtaken: frozenset[str] = frozenset()
    """The questions refused because a newer answer or draft came from another tab or device."""
    unread: tuple[Submission, ...] = ()
    """The answers refused because they could not be read."""

    @property
    def receipt(self) -> str:
        return self.stored[0].receipt if self.stored else ""


def clean_text(text: str) -> str:
    """The text without the characters that a database refuses, and with one kind of line end."""
    return _UNSTORABLE.sub("\ufffd", text).replace("\r\n", "\n").strip()


def submit(
    seat: Seat,
    answers: Mapping[str, str],
    files: Mapping[str, File] | None = None,
    seen: Seen | None = None,
) -> Outcome:
    """Each mapping is by question id. A blank or unchanged answer is passed over, so a retry is safe.

    An answer is refused if it would replace a draft or an answer that is not in `seen`.
    """
    moment = now()
    throttle(f"submit {seat.member_id}", SUBMISSIONS_A_MINUTE)
    files = files or {}
    while True:
        if reason := seat.why_closed(moment):
            raise ClosedError(reason)
        # Marking holds no lock. If another submission or a regrade got in meanwhile, these answers are judged again.
        outcome = _outcome_of(work_in(seat), answers, files, seen or {}, moment)
        if not (outcome.stored or outcome.unread):
            return outcome
        with transaction.atomic():
            if raw_change(_NEXT_VERSION, seat.id, seat.version, seat.mark_changes):
                for submission in outcome.stored:
                    if file := files.get(submission.question):
                        submission.upload = Upload.objects.create(seat=seat, name=_name(file), content=file.content)
                sent = [*outcome.stored, *outcome.unread]
                raw_change(_DELETE_UNREAD.format(slots(len(sent))), seat.id, *(each.question for each in sent))
                Submission.objects.bulk_create(sent)
                delete_drafts(seat, [each.question for each in outcome.stored])
                if outcome.stored:
                    scores_changed.send(Seat, seats=[seat])
                flush_on_commit()
                seat.version += 1
                store_standings([standing_to_store(outcome.marked)])
                return outcome
        seat = Seat.objects.select_related("assignment").get(id=seat.id)


def _outcome_of(
    before: StudentWork,
    answers: Mapping[str, str],
    files: Mapping[str, File],
    seen: Seen,
    moment: datetime,
) -> Outcome:
    asked = {question.id: (variant, question) for variant in before.variants for question in variant.questions}
    for name in (answers.keys() | files.keys()) - asked.keys():
        raise SlopewiseError(f"This assignment has no question '{name[:80]}'. {suggest(name[:80], asked)}")
    receipt = "-".join(secrets.token_hex(2) for _ in range(3)).upper()
    draws = {draw_of(asked[name][0]) for name in seen}
    overtaken = frozenset(name for draw in draws for name in newer_texts(before.seat, draw, answers, seen))
    offered, refused = {}, dict.fromkeys(overtaken, OVERTAKEN)
    for name, (variant, question) in asked.items():
        text, file, last = clean_text(answers.get(name, "")), files.get(name), before.latest.get(name)
        text = answer_for_file(Attachment(_name(file), file.content)) if file else text
        if name in overtaken or not fold(text) or (last and last.answer == text):
            continue
        if reason := _why_refused(before, question, file):
            refused[name] = reason
        else:
            offered[name] = Submission(
                seat_id=before.seat.id, question=name, draw=draw_of(variant), answer=text, submitted=moment,
                receipt=receipt,
            )  # fmt: skip
    return _marked(Outcome(before, (), refused, overtaken), offered)


def _marked(so_far: Outcome, offered: Mapping[str, Submission]) -> Outcome:
    """Marks the answers that may be taken, and refuses those that cannot be read."""
    before, refused, unread = so_far.marked, dict(so_far.refused), []
    if not offered:
        return so_far
    seat = before.seat
    judge(release_of(seat.assignment).marker, seat.student, before.variants, before.submissions, [*offered.values()])
    for name, submission in offered.items():
        mark = for_another_try(Mark(before.questions[name], submission.answer, own_judgement(submission)))
        submission.used_attempt = hints_at_the_key(mark)
        submission.causes = "" if mark.points is None else ";".join(mark.judgement.causes)
        if mark.judgement.verdict in ("unreadable", "blank"):
            refused[name] = mark.judgement.feedback
            submission.receipt = ""
            unread.append(submission)
    stored = tuple(submission for name, submission in offered.items() if name not in refused)
    if stored and unread:
        # The stored answers build on the answers that stand, and not on those just refused.
        judge(release_of(seat.assignment).marker, seat.student, before.variants, before.submissions, stored)
    still_unread = [each for each in before.unread if each.question not in offered]
    after = replace(before, submissions=[*before.submissions, *stored], unread=[*still_unread, *unread])
    return Outcome(after, stored, refused, so_far.overtaken, tuple(unread))


def _why_refused(marked: StudentWork, question: Question, file: File | None) -> str:
    if not marked.attempts_left(question.id):
        return "You have no attempts left for this question."
    if sum(each.question == question.id and not each.used_attempt for each in marked.submissions) >= MAX_REVISIONS:
        return f"An answer may be replaced {MAX_REVISIONS} times."
    if file and not question.key.takes_file:
        return "This question takes no file."
    if file and not 0 < len(file.content) <= MAX_UPLOAD_BYTES:
        return f"A file may have up to {MAX_UPLOAD_BYTES // 2**20} MB." if file.content else "That file is empty."
    return ""


def _name(file: File) -> str:
    return re.sub(r"[^\w. ()-]", "_", clean_text(file.name))[-100:].lstrip(".") or "file"
