"""A meeting's status, which every open page is given after each change, and so must be cheap."""

from typing import Any, TypeVar, cast

from sqlalchemy import Row, bindparam, exists, select
from sqlalchemy.orm import Session

from minutebook.meeting import State
from minutebook.store import backlog, failed_jobs, instance, player, shapes
from minutebook.store.board import card_schedule
from minutebook.store.database import run
from minutebook.store.delivery import outbox
from minutebook.store.imports import lifecycle
from minutebook.store.jobs import Kind
from minutebook.store.speech import interim, recording
from minutebook.store.tables import AttendeeRow, JobRow, MeetingRow, ParkedRow
from minutebook.store.tables.board import BoardRow
from minutebook.store.tables.core import OfMeeting
from minutebook.store.tables.delivery import DeliveryRow
from minutebook.store.tables.imports import ImportRow

_Shape = TypeVar("_Shape")

_JOBS = select(JobRow.queue, JobRow.failures, JobRow.notice).filter_by(
    meeting_id=bindparam("meeting")
)
_HELD_UP = _JOBS.where(JobRow.notice.is_not(None))
# What one reader asks for is no work on the meeting, and no one else's business. Nor is
# a delivery, which may be tried for days.
_SHARED_WORK = _JOBS.where(
    JobRow.kind.not_in((Kind.ASK, Kind.REVIEW_MINUTES, Kind.DELIVERY))
).limit(1)
_SELDOM_USED: dict[str, type[OfMeeting]] = {
    "parked": ParkedRow,
    "deliveries": DeliveryRow,
    "board": BoardRow,
    "attendees": AttendeeRow,
    "imports": ImportRow,
}
# A query costs more than what it reads, so this one tells which of the others are needed.
_HAS = select(
    _HELD_UP.exists().label("notices"),
    backlog.AUDIO_WORK.exists().label("audio_work"),
    *(
        exists().where(table.meeting_id == bindparam("meeting")).label(name)
        for name, table in _SELDOM_USED.items()
    ),
)


def describe(session: Session, meeting: MeetingRow) -> shapes.Status:
    has = run(session, _HAS, meeting=meeting.id).one()
    held_up = run(session, _HELD_UP, meeting=meeting.id).all() if has.notices else []
    return {
        **_fields(meeting, shapes.Options),
        "state": state(session, meeting.id),
        "ready": not instance.missing_workers(session),
        "delay": backlog.delay(session, meeting.id),
        "transcribing": has.audio_work,
        "notices": sorted({_notice(job) for job in held_up}),
        "parked": failed_jobs.describe(session, meeting.id) if has.parked else [],
        "deliveries": outbox.describe(session, meeting.id) if has.deliveries else [],
        "board_on": has.board and card_schedule.is_on(session, meeting.id),
        "attendees": recording.attendees(session, meeting) if has.attendees else [],
        "last_import": lifecycle.describe(session, meeting.id) if has.imports else None,
        "audio": player.describe(session, meeting),
        "interim": interim.describe(session, meeting),
        "sittings": [
            _fields(sitting, shapes.Sitting)
            for sitting in recording.live_sittings(session, meeting.id)
        ],
    }


def state(session: Session, meeting_id: str) -> State:
    if recording.has_open_track(session, meeting_id) or recording.live_sittings(
        session, meeting_id
    ):
        return "recording"
    return "processing" if run(session, _SHARED_WORK, meeting=meeting_id).first() else "idle"


def _notice(job: Row[*tuple[Any, ...]]) -> str:
    if job.failures:
        return f"The {job.queue} is held up, and will be tried again: {job.notice}"
    return job.notice or ""


def _fields(row: object, shape: type[_Shape]) -> _Shape:
    return cast(_Shape, {name: getattr(row, name) for name in shape.__annotations__})
