"""Work that is due, and who has it.

A claim only saves effort: every handler can run twice, even at the same time.
"""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, bindparam, delete, select, text, update
from sqlalchemy.orm import Session, aliased

from minutebook.store.database import Database, Ticket, has_queue, note_due, run
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.tables import JobRow, TurnRow

LEASE_SECONDS = 5.0  # short, as it is how long a killed worker's job lies idle
RETRY_SECONDS = (2.0, 4.0, 8.0, 15.0, 30.0)
MAX_ATTEMPTS = len(RETRY_SECONDS) + 1
LOST_MESSAGE_SECONDS = 10.0
SWEEP_SECONDS = 0.25  # also how late a debounced or retried job may start


class Queue(StrEnum):
    TRANSCRIPTION = "transcription"
    SUMMARIZATION = "summarization"
    DELIVERY = "delivery"  # served by threads of the summarization worker, if it has destinations


WORKER_QUEUES = (Queue.TRANSCRIPTION, Queue.SUMMARIZATION)  # each has processes of its own


class Kind(StrEnum):
    """What a job is to do. The values are stored, in databases and in backups."""

    TRACK = "track"  # transcribe a track's waiting chunks
    SPEAKERS = "speakers"  # tell the voices on mixed tracks apart anew, with all of them known
    SECOND_LOOK = "second_look"  # merge repeats, and apply later reversals
    BOARD = "cards"  # write or correct one card of the idea board
    RECORDING_IMPORT = "media"  # decode and transcribe an imported recording
    IMPORT = "import"  # the rest of an import; it lasts until the import's points are written
    TOPICS = "topics"  # arrange the points by topic, and write the notes and the overview
    HEADING = "heading"  # suggest the heading of formal minutes
    ASK = "ask"  # answer a question, or catch someone up
    REVIEW_MINUTES = "review_minutes"  # check them against the record, as someone is looking
    SYNC_ROWS = "review"  # bring the rows up to date with what people typed
    POINT = "point"  # write or rewrite a passage's points, decisions and actions
    FINISH = "finish"  # close the last passage, once no more speech is coming
    MODEL = "model"  # fetch the summarizer that the meeting wants
    DELIVERY = "delivery"  # send one message to one destination

    @property
    def queue(self) -> Queue:
        if self is Kind.DELIVERY:
            return Queue.DELIVERY
        is_speech = self in (Kind.TRACK, Kind.SPEAKERS, Kind.RECORDING_IMPORT)
        return Queue.TRANSCRIPTION if is_speech else Queue.SUMMARIZATION


# None of these is done once the minutes are approved.
WRITES_MINUTES = (Kind.POINT, Kind.SECOND_LOOK, Kind.TOPICS, Kind.HEADING)


@dataclass(frozen=True)
class Job:
    meeting_id: str
    kind: Kind
    subject: str
    claim: str
    failures: int
    notice: str | None


# Every chunk runs these, so they are built once. Both databases spell an upsert this way.
_ASK = text("""
    INSERT INTO jobs (meeting_id, kind, subject, queue, due_at, held_until, asked_again, failures)
    VALUES (:meeting, :kind, :subject, :queue, :due_at, 0, false, 0)
    ON CONFLICT (meeting_id, kind, subject) DO UPDATE SET
        asked_again = true,
        due_at = CASE
            WHEN :postpone OR jobs.claim IS NOT NULL AND NOT jobs.asked_again THEN excluded.due_at
            WHEN excluded.due_at < jobs.due_at THEN excluded.due_at
            ELSE jobs.due_at
        END
    RETURNING due_at, held_until
""")
_IS_DUE = (
    (JobRow.queue == bindparam("in_queue"))
    & (JobRow.due_at <= bindparam("now"))
    & (JobRow.held_until <= bindparam("now"))
)
_IS_JOB = (
    (JobRow.meeting_id == bindparam("meeting"))
    & (JobRow.kind == bindparam("of_kind"))
    & (JobRow.subject == bindparam("of_subject"))
)
_IS_TURN = (TurnRow.meeting_id == bindparam("meeting")) & (TurnRow.queue == bindparam("in_queue"))
_TURNS = select(TurnRow.meeting_id, TurnRow.served_at).where(
    TurnRow.queue == bindparam("in_queue"),
    TurnRow.meeting_id.in_(select(JobRow.meeting_id).where(_IS_DUE)),
)
_NEXT_TURNS = _TURNS.order_by(TurnRow.served_at).limit(bindparam("most"))
_UNANNOUNCED = _TURNS.where(
    TurnRow.announced_at.is_(None) | (TurnRow.announced_at < bindparam("lost_before"))
).with_for_update(skip_locked=True)
_SET_TURN = update(TurnRow).where(_IS_TURN)
# Waiting for a turn's lock while holding a job's could deadlock; the sweep covers a miss.
_SET_IDLE_TURN = _SET_TURN.where(
    TurnRow.meeting_id.in_(
        select(TurnRow.meeting_id)
        .where(_IS_TURN, TurnRow.announced_at.is_(None))
        .with_for_update(skip_locked=True)
        .correlate(None)
    )
).returning(TurnRow.served_at)
_TAKE_TURN = _SET_TURN.where(TurnRow.served_at == bindparam("last_served_at"))
_DUE_JOBS = (
    select(JobRow)
    .where(_IS_DUE, JobRow.meeting_id == bindparam("meeting"))
    .order_by(JobRow.due_at)
    .limit(2)
    .with_for_update(skip_locked=True)
)
_IMPORTING = select(aliased(JobRow).meeting_id).filter_by(kind=Kind.IMPORT)
_LIVE_WORK = select(JobRow.kind).where(
    _IS_DUE,
    JobRow.kind.in_((Kind.TRACK, Kind.SYNC_ROWS))
    | (JobRow.kind == Kind.POINT) & JobRow.meeting_id.not_in(_IMPORTING),
)
_HELD_JOB = select(JobRow).where(_IS_JOB, JobRow.claim == bindparam("held")).with_for_update()
_SET_JOB = update(JobRow).where(_IS_JOB)
_DELETE_JOB = delete(JobRow).where(_IS_JOB)


def schedule(
    opened: OpenMeeting,
    kind: Kind,
    subject: str = "",
    *,
    delay: float = 0.0,
    postpone: bool = False,
) -> None:
    """Asks for a job within `delay` seconds, or with `postpone`, no sooner."""
    ask(opened.session, opened.meeting.id, kind, subject, delay=delay, postpone=postpone)


def ask(
    session: Session, meeting_id: str, kind: Kind, subject: str, *, delay: float, postpone: bool
) -> None:
    """Schedules a job for a caller that holds the meeting's lock, but has no OpenMeeting."""
    job = {"meeting": meeting_id, "kind": kind, "subject": subject, "queue": kind.queue}
    row = run(session, _ASK, **job, due_at=time.time() + delay, postpone=postpone).one()
    _note_if_due(session, meeting_id, kind.queue, max(row.due_at, row.held_until))


def has_job(opened: OpenMeeting, kind: Kind) -> bool:
    query = select(JobRow.subject).filter_by(meeting_id=opened.meeting.id, kind=kind)
    return opened.session.scalar(query.limit(1)) is not None


def is_live_work_waiting(session: Session, queue: Queue) -> bool:
    """Returns whether live work is due.

    Work that can wait asks this before each step, and gives way.
    """
    return run(session, _LIVE_WORK, in_queue=queue, now=time.time()).first() is not None


def next_turn(database: Database, queue: Queue, but: Collection[Ticket] = ()) -> Ticket | None:
    """Returns a ticket for the meeting that was served longest ago, of those with a job due."""
    turns = database.glance(_NEXT_TURNS, in_queue=queue, now=time.time(), most=len(but) + 1)
    return next((ticket for turn in turns if (ticket := Ticket(*turn)) not in but), None)


def sweep(session: Session, queue: Queue) -> None:
    """Announces the jobs that time has made due, and those whose message seems lost."""
    now = time.time()
    lost_before = now - LOST_MESSAGE_SECONDS
    for turn in run(session, _UNANNOUNCED, in_queue=queue, now=now, lost_before=lost_before).all():
        run(session, _SET_TURN, meeting=turn.meeting_id, in_queue=queue, announced_at=now)
        note_due(session, queue, Ticket(*turn))


def claim(session: Session, queue: Queue, ticket: Ticket) -> Job | None:
    """Takes the meeting's turn, and returns the job of its that has been due for longest."""
    now, last = time.time(), ticket.last_served_at
    turn = {"meeting": ticket.meeting_id, "in_queue": queue}
    served = {"served_at": max(now, last + 1e-6), "announced_at": None}
    if not run(session, _TAKE_TURN, **turn, last_served_at=last, **served).rowcount:
        return None
    rows = run(session, _DUE_JOBS, **turn, now=now).all()
    if not rows:
        return None
    row = rows[0]
    failures, notice = row.failures, row.notice
    if row.claim:  # counted, or a job that crashes its worker would do so for ever
        failures, notice = failures + 1, "its worker stopped in the middle of it."
    job = Job(row.meeting_id, Kind(row.kind), row.subject, secrets.token_hex(8), failures, notice)
    held = {"claim": job.claim, "held_until": now + LEASE_SECONDS, "asked_again": False}
    run(session, _SET_JOB, **_key(job), **held, failures=failures, notice=notice)
    if rows[1:]:  # for another worker
        _note_if_due(session, job.meeting_id, queue, now)
    return job


def renew(session: Session, job: Job) -> None:
    if _held(session, job):
        run(session, _SET_JOB, **_key(job), held_until=time.time() + LEASE_SECONDS)


def finish(session: Session, job: Job, again_in: float | None, notice: str | None = None) -> bool:
    """Gives the job up, and returns whether it was still ours.

    It is gone, unless anyone asked for it again.
    """
    row = _held(session, job)
    if row is None:
        return False
    times = [row.due_at] if row.asked_again else []
    times += [] if again_in is None else [time.time() + again_in]
    if not times:
        run(session, _DELETE_JOB, **_key(job))
        return True
    # Waiting for a download that failed before is no success.
    trouble = {"notice": notice, "failures": 0 if notice is None else row.failures}
    run(session, _SET_JOB, **_key(job), **trouble, claim=None, held_until=0.0, due_at=min(times))
    _note_if_due(session, job.meeting_id, job.kind.queue, min(times))
    return True


def fail(session: Session, job: Job, cause: str) -> None:
    if row := _held(session, job):
        wait = RETRY_SECONDS[row.failures] if row.failures < len(RETRY_SECONDS) else 0.0
        trouble = {"notice": cause, "failures": row.failures + 1}
        run(session, _SET_JOB, **_key(job), **trouble, claim=None, held_until=time.time() + wait)


def _key(job: Job) -> dict[str, str]:
    return {"meeting": job.meeting_id, "of_kind": job.kind, "of_subject": job.subject}


def _held(session: Session, job: Job) -> Row[*tuple[Any, ...]] | None:
    return run(session, _HELD_JOB, **_key(job), held=job.claim).first()


def _note_if_due(session: Session, meeting_id: str, queue: Queue, due_at: float) -> None:
    """A meeting has one message in a queue at a time, so a busy one cannot crowd the others out."""
    if due_at > time.time() or not has_queue(session):
        return
    mine = {"meeting": meeting_id, "in_queue": queue}
    if turn := run(session, _SET_IDLE_TURN, **mine, announced_at=time.time()).first():
        note_due(session, queue, Ticket(meeting_id, turn.served_at))
