"""Deletes a meeting for good, in steps so short that live meetings hardly wait.

The first step takes it from everyone. If the process then dies, a chore does the rest.
"""

import contextlib
import secrets
import threading
import time
from datetime import UTC, datetime

from sqlalchemy import Table, bindparam, delete, func, select, tuple_
from sqlalchemy.orm import Session

from minutebook.errors import NotFoundError
from minutebook.store import links
from minutebook.store.book import Book, Store
from minutebook.store.database import UNAVAILABLE, Database, run
from minutebook.store.scrubbing import scrub
from minutebook.store.tables import Base, JobRow, MeetingRow
from minutebook.store.tables.links import ScrubRow

DAY_SECONDS = 86_400
STEP_SECONDS = 0.05
FIRST_STEP_ROWS = 4  # a row may hold a megabyte of audio
QUIET_SECONDS = 600.0
FORGET_SECONDS = 10.0
ACTIVITY_GRAIN_SECONDS = 60.0

_ACTIVE_AT = select(MeetingRow.active_at).where(MeetingRow.id == bindparam("meeting"))


def delete_meeting(store: Store, meeting_id: str) -> None:
    with store.write(meeting_id) as book:
        withdraw(book)
    store.forget_deleted()
    _purge(store.database, meeting_id)
    _scrub_if_due(store.database, may_take_long=False)


def withdraw(book: Book) -> None:
    """After this no link opens the meeting, and no worker can commit to it."""
    book.meeting.deleted = True
    book.announce()
    links.retire_all(book.session, book.meeting.id)
    book.session.execute(delete(JobRow).filter_by(meeting_id=book.meeting.id))


def is_gone(database: Database, meeting_id: str) -> bool:
    with database.read() as session:
        return session.scalar(select(MeetingRow.deleted).filter_by(id=meeting_id)) is not False


def finish(database: Database) -> None:
    """Completes the deletions that were begun."""
    with database.read() as session:
        meeting_ids = session.scalars(select(MeetingRow.id).filter_by(deleted=True)).all()
    for meeting_id in meeting_ids:
        _purge(database, meeting_id)
    _scrub_if_due(database, may_take_long=True)


def keep_forgetting(store: Store) -> None:
    """From now on, this process drops its copy of a meeting that another process deletes."""

    def forget() -> None:
        while True:
            time.sleep(FORGET_SECONDS)
            with contextlib.suppress(*UNAVAILABLE):
                store.forget_deleted()

    threading.Thread(target=forget, daemon=True).start()


def was_at_rest(session: Session, meeting_id: str) -> bool:
    """Whether `active_at` is old enough to be worth a write."""
    active_at = run(session, _ACTIVE_AT, meeting=meeting_id).scalar()
    return time.time() - (active_at or 0.0) > ACTIVITY_GRAIN_SECONDS


def note_activity(book: Book) -> None:
    """A person is changing the meeting. What the machine does to it later does not count."""
    book.meeting.active_at = time.time()


def expiry(meeting: MeetingRow, retention_days: float) -> datetime:
    return datetime.fromtimestamp(int(meeting.active_at + retention_days * DAY_SECONDS), UTC)


def expire(store: Store, retention_days: float) -> int:
    """Withdraws the meetings that no one has changed for that long, and counts them."""
    cutoff = time.time() - retention_days * DAY_SECONDS - ACTIVITY_GRAIN_SECONDS
    old = select(MeetingRow.id).filter_by(deleted=False).where(MeetingRow.active_at < cutoff)
    with store.database.read() as session:
        meeting_ids = session.scalars(old).all()
    count = 0
    for meeting_id in meeting_ids:
        try:
            with store.write(meeting_id) as book:
                if book.meeting.active_at < cutoff:
                    withdraw(book)
                    count += 1
        except NotFoundError:
            continue  # another worker got there first
    return count


def tables_of_meetings() -> list[Table]:
    """Those with rows that belong to a meeting, each before the ones that it refers to."""
    return [table for table in reversed(Base.metadata.sorted_tables) if "meeting_id" in table.c]


def _purge(database: Database, meeting_id: str) -> None:
    for table in tables_of_meetings():
        rows = FIRST_STEP_ROWS
        while True:
            began = time.monotonic()
            with database.write() as session:
                if _delete_some(session, table, meeting_id, rows) < rows:
                    break
            took = time.monotonic() - began
            rows = rows * 2 if took < STEP_SECONDS else max(rows // 2, 1)
            time.sleep(2 * took)  # SQLite's writers do not queue: they look again now and then
    with database.write() as session:
        session.execute(delete(MeetingRow).filter_by(id=meeting_id, deleted=True))
        session.add(ScrubRow(id=secrets.token_hex(8)))


def _delete_some(session: Session, table: Table, meeting_id: str, rows: int) -> int:
    # Under the meeting's lock, so that one which has been restored meanwhile is left alone.
    withdrawn = select(MeetingRow.id).filter_by(id=meeting_id, deleted=True)
    if session.scalar(withdrawn.with_for_update(key_share=True)) is None:
        return 0
    key = table.primary_key.columns
    some = select(*key).where(table.c.meeting_id == meeting_id).limit(rows)
    return session.connection().execute(delete(table).where(tuple_(*key).in_(some))).rowcount


def _scrub_if_due(database: Database, *, may_take_long: bool) -> None:
    with database.read() as session:
        due = session.scalars(select(ScrubRow.id)).all()
        if not due:
            return
        active_at = session.scalar(select(func.max(MeetingRow.active_at))) or 0.0
    if scrub(database, is_quiet=may_take_long and time.time() - active_at > QUIET_SECONDS):
        with database.write() as session:
            session.execute(delete(ScrubRow).where(ScrubRow.id.in_(due)))
