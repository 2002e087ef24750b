"""How much work is waiting."""

import time

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from minutebook.store.database import run
from minutebook.store.jobs import Kind, Queue
from minutebook.store.tables import ChunkRow, JobRow, ParkedRow, Stage

_OLDEST = select(func.min(ChunkRow.received_at)).filter_by(stage=Stage.WAITING)
_OLDEST_IN_ONE = _OLDEST.filter_by(meeting_id=bindparam("meeting"))
_OLDEST_IN_ANY = _OLDEST.where(
    ChunkRow.meeting_id.in_(select(JobRow.meeting_id).filter_by(kind=Kind.TRACK))
)
# The tracks and imported recordings that are still to be transcribed.
AUDIO_WORK = select(JobRow.kind).where(
    JobRow.meeting_id == bindparam("meeting"), JobRow.kind.in_((Kind.TRACK, Kind.RECORDING_IMPORT))
)


def due_jobs(session: Session) -> dict[Queue, int]:
    due = select(func.count()).select_from(JobRow).where(JobRow.due_at <= time.time())
    return {queue: session.scalar(due.filter_by(queue=queue)) or 0 for queue in Queue}


def parked_jobs(session: Session) -> int:
    return session.scalar(select(func.count()).select_from(ParkedRow)) or 0


def delay(session: Session, meeting_id: str | None = None) -> float:
    """Returns how many seconds the oldest untranscribed chunk has waited, here or anywhere."""
    since = run(
        session, _OLDEST_IN_ONE if meeting_id else _OLDEST_IN_ANY, meeting=meeting_id
    ).scalar()
    return round(max(time.time() - since, 0.0), 1) if since else 0.0
