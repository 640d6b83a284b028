"""Keeps what a student has typed, without letting one page write over text that it has never shown.

A box's saved text is its draft, or else its latest answer. With each new text a page says which saved texts it has
seen: the last one that the site confirmed, and any that the page sent without getting a reply.
"""

from collections.abc import Collection, Mapping
from itertools import chain

from django.db import connection, transaction

from slopewise.web.models import Seat, raw_change, raw_column, slots

Seen = Mapping[str, Collection[str]]
"""By question, the texts that the sender means to replace. For a question left out, any text is replaced."""

OVERTAKEN = "You have since changed this answer elsewhere, so the box now shows that newer text."
_ANSWERS_THEN_DRAFTS = """
    SELECT question, answer, 0 AS is_draft, id FROM web_submission WHERE seat_id = %s AND draw = %s AND receipt <> ''
    UNION ALL SELECT question, text, 1, id FROM web_draft WHERE seat_id = %s AND draw = %s
    ORDER BY is_draft, id
"""
_SAVE = """
    INSERT INTO web_draft (seat_id, question, draw, text) VALUES {}
    ON CONFLICT (seat_id, question) DO UPDATE SET draw = excluded.draw, text = excluded.text
"""


def saved_texts(seat: Seat, draw: str) -> dict[str, str]:
    with connection.cursor() as cursor:
        cursor.execute(_ANSWERS_THEN_DRAFTS, [seat.id, draw] * 2)
        return {question: text for question, text, *_ in cursor.fetchall()}


def newer_texts(seat: Seat, draw: str, typed: Mapping[str, str], seen: Seen) -> dict[str, str]:
    """The saved texts that another page wrote, and that `typed` would replace unseen."""
    saved = saved_texts(seat, draw) if seen else {}
    # A one-line box drops the line breaks of an answer that came through the API, so spacing is not compared.
    return {
        name: saved[name]
        for name in seen.keys() & typed.keys() & saved.keys()
        if _unspaced(saved[name]) not in map(_unspaced, (typed[name], *seen[name]))
    }


def _unspaced(text: str) -> str:
    return "".join(text.split())


def save_drafts(seat: Seat, draw: str, typed: Mapping[str, str], seen: Seen) -> dict[str, str]:
    """Returns the newer texts that were left in place."""
    if not typed:
        return {}
    with transaction.atomic():
        # The lock on the seat makes this student's drafts and submissions take turns. SQLite has locked everything.
        if connection.features.has_select_for_update:
            raw_column("SELECT code FROM web_seat WHERE id = %s FOR UPDATE", seat.id)
        newer = newer_texts(seat, draw, typed, seen)
        if rows := [(seat.id, name, draw, typed[name]) for name in typed.keys() - newer]:
            raw_change(_SAVE.format(slots(len(rows), "(%s, %s, %s, %s)")), *chain(*rows))
    return newer


def delete_drafts(seat: Seat, questions: Collection[str]) -> None:
    if questions:
        statement = f"DELETE FROM web_draft WHERE seat_id = %s AND question IN ({slots(len(questions))})"
        raw_change(statement, seat.id, *questions)
