"""Work that is due, and who has it.

A claim only saves effort: every handler can run twice, even at the same time.
"""

import secrets
import time
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session, aliased

from minutebook.store.book import Book
from minutebook.store.database import Ticket, note_due
from minutebook.store.tables import JobRow, TurnRow

LEASE_SECONDS = 5.0  # short, as it is how long a killed worker's job lies idle
RETRY_SECONDS = (2.0, 4.0, 8.0, 15.0, 30.0)
MAX_ATTEMPTS = len(RETRY_SECONDS) + 1
LOST_MESSAGE_SECONDS = 10.0


class Queue(StrEnum):
    TRANSCRIPTION = "transcription"
    SUMMARIZATION = "summarization"


class Kind(StrEnum):
    TRACK = "track"  # transcribe a track's waiting chunks
    SPEAKERS = "speakers"  # tell the voices on mixed tracks apart anew, with all of them known
    OUTCOMES = "outcomes"  # find the decisions and actions
    CARDS = "cards"  # write or correct one card of the idea board
    MEDIA = "media"  # decode and transcribe an imported recording
    IMPORT = "import"  # the rest of an import; it lasts until the import's points are written
    REVIEW = "review"  # see what people changed in the pads
    POINT = "point"  # write or rewrite a point
    FINISH = "finish"  # close the last passage, once no more speech is coming
    MODEL = "model"  # fetch the summarizer that the meeting wants

    @property
    def queue(self) -> Queue:
        is_speech = self in (Kind.TRACK, Kind.SPEAKERS, Kind.MEDIA)
        return Queue.TRANSCRIPTION if is_speech else Queue.SUMMARIZATION


@dataclass(frozen=True)
class Job:
    meeting_id: str
    kind: Kind
    subject: str
    claim: str
    failures: int
    notice: str | None


def schedule(
    book: Book, kind: Kind, subject: str = "", *, delay: float = 0.0, postpone: bool = False
) -> None:
    """Ask for a job within `delay` seconds, or with `postpone`, no sooner."""
    due_at = time.time() + delay
    session, meeting_id = book.session, book.meeting.id
    row = session.get(JobRow, (meeting_id, kind, subject), with_for_update=True)
    if row is None:
        row = JobRow(
            meeting_id=meeting_id, kind=kind, subject=subject, queue=kind.queue, due_at=due_at
        )
        session.add(row)
    else:
        first_since_claim = row.claim is not None and not row.asked_again
        row.due_at = due_at if postpone or first_since_claim else min(row.due_at, due_at)
        row.asked_again = True
    _note_if_due(session, row)


def has_job(book: Book, kind: Kind) -> bool:
    query = select(JobRow.subject).filter_by(meeting_id=book.meeting.id, kind=kind)
    return book.session.scalar(query.limit(1)) is not None


def is_live_work_waiting(session: Session, queue: Queue) -> bool:
    """Work that can wait asks this before each step, and gives way."""
    live = _due(queue).where(JobRow.kind.in_((Kind.TRACK, Kind.REVIEW, Kind.POINT)))
    importing = select(aliased(JobRow).meeting_id).filter_by(kind=Kind.IMPORT)
    live = live.where((JobRow.kind != Kind.POINT) | JobRow.meeting_id.not_in(importing))
    return session.scalar(live.with_only_columns(JobRow.kind).limit(1)) is not None


def next_turn(session: Session, queue: Queue) -> Ticket | None:
    """Of the meetings with a job due, the one that was served longest ago."""
    turn = session.scalar(_turns(queue).order_by(TurnRow.served_at).limit(1))
    return _ticket(turn) if turn else None


def sweep(session: Session, queue: Queue) -> None:
    """Note the jobs that time has made due, and those whose message seems lost."""
    lost = TurnRow.announced_at < time.time() - LOST_MESSAGE_SECONDS
    unannounced = _turns(queue).where(TurnRow.announced_at.is_(None) | lost)
    for turn in session.scalars(unannounced.with_for_update(skip_locked=True)).all():
        _announce(session, turn)


def claim(session: Session, queue: Queue, ticket: Ticket) -> Job | None:
    """Take the meeting's turn: the job of its that has been due for longest."""
    turn = session.get(TurnRow, (ticket.meeting_id, queue), with_for_update=True)
    if turn is None or turn.served_at != ticket.last_served_at:
        return None
    now = time.time()
    turn.served_at, turn.announced_at = max(now, turn.served_at + 1e-6), None
    due = _due(queue).filter_by(meeting_id=turn.meeting_id).order_by(JobRow.due_at).limit(2)
    rows = session.scalars(due.with_for_update(skip_locked=True)).all()
    if not rows:
        return None
    row = rows[0]
    if row.claim:  # counted, or a job that crashes its worker would do so for ever
        row.failures, row.notice = row.failures + 1, "its worker stopped in the middle of it."
    row.claim, row.held_until, row.asked_again = secrets.token_hex(8), now + LEASE_SECONDS, False
    _note_if_due(session, rows[-1])  # the meeting's next job, if any, for another worker
    return Job(row.meeting_id, Kind(row.kind), row.subject, row.claim, row.failures, row.notice)


def renew(session: Session, job: Job) -> None:
    mine = update(JobRow).filter_by(meeting_id=job.meeting_id, claim=job.claim)
    session.execute(mine.values(held_until=time.time() + LEASE_SECONDS))


def finish(session: Session, job: Job, again_in: float | None, notice: str | None = None) -> bool:
    """Give the job up, if it is still ours. It is gone, unless anyone asked for it again."""
    row = _release(session, job)
    if row is None:
        return False
    if again_in is None and not row.asked_again:
        session.delete(row)
        return True
    row.held_until, row.notice = 0.0, notice
    if notice is None:  # waiting for a download that failed before is no success
        row.failures = 0
    if again_in is not None:
        due_at = time.time() + again_in
        row.due_at = min(row.due_at, due_at) if row.asked_again else due_at
    _note_if_due(session, row)
    return True


def fail(session: Session, job: Job, cause: str) -> None:
    if row := _release(session, job):
        wait = RETRY_SECONDS[row.failures] if row.failures < len(RETRY_SECONDS) else 0.0
        row.failures, row.held_until, row.notice = row.failures + 1, time.time() + wait, cause


def _release(session: Session, job: Job) -> JobRow | None:
    row = session.get(JobRow, (job.meeting_id, job.kind, job.subject), with_for_update=True)
    if row is None or row.claim != job.claim:
        return None
    row.claim = None
    return row


def _due(queue: Queue) -> Select[JobRow]:
    now = time.time()
    return (
        select(JobRow).filter_by(queue=queue).where(JobRow.due_at <= now, JobRow.held_until <= now)
    )


def _turns(queue: Queue) -> Select[TurnRow]:
    waiting = _due(queue).with_only_columns(JobRow.meeting_id)
    return select(TurnRow).filter_by(queue=queue).where(TurnRow.meeting_id.in_(waiting))


def _note_if_due(session: Session, row: JobRow) -> None:
    """A meeting has one message in a queue at a time, so a busy one cannot crowd the others out."""
    if max(row.due_at, row.held_until) > time.time():
        return
    # Waiting for a turn's lock while holding a job's could deadlock; the sweep covers a miss.
    idle = select(TurnRow).filter_by(meeting_id=row.meeting_id, queue=row.queue, announced_at=None)
    if turn := session.scalar(idle.with_for_update(skip_locked=True)):
        _announce(session, turn)


def _announce(session: Session, turn: TurnRow) -> None:
    turn.announced_at = time.time()
    note_due(session, turn.queue, _ticket(turn))


def _ticket(turn: TurnRow) -> Ticket:
    return Ticket(turn.meeting_id, turn.served_at)
