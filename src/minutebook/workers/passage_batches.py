"""Gathers the passages that are written along with a job's own, as a batch costs far less."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import aliased

from minutebook.errors import NotFoundError
from minutebook.models.built_in import BATCH
from minutebook.settings import BUILT_IN
from minutebook.store.jobs import Kind, has_job, schedule
from minutebook.store.open_meeting import OpenMeeting, Store
from minutebook.store.points import drafts
from minutebook.store.points.drafts import Task
from minutebook.store.tables import JobRow, MeetingRow
from minutebook.workers.pace import batch_size

# Passages that are written along with another are kept from other workers for so long at most.
# If their worker dies, they lie idle until then, which a live meeting can less afford.
_TAKEN_SECONDS, _LIVE_TAKEN_SECONDS = 120.0, 20.0
_DUE = select(JobRow.meeting_id, JobRow.subject).filter_by(kind=Kind.POINT, claim=None, failures=0)
_RECORDING = select(aliased(JobRow).meeting_id).filter_by(kind=Kind.TRACK)


class Taken(NamedTuple):
    meeting_id: str
    task: Task


def take_others(store: Store, own: Taken, *, across: bool) -> tuple[list[Taken], int]:
    """Returns as many passages that are due as there is room for, and the room, in excerpts.

    With `across`, a live meeting takes those of other live ones too. So none waits for an import.
    """
    with store.read(own.meeting_id) as opened:
        is_live = has_job(opened, Kind.TRACK)
        room = BATCH if is_live else batch_size(store.database)
        due = _due(opened, room - 1, across=across and is_live)
    left, taken = room - len(own.task.excerpts), []
    for meeting_id, lead_id in due:
        with suppress(NotFoundError):
            with store.read(meeting_id) as opened:
                task = drafts.task(opened, lead_id)
            if task and len(task.excerpts) <= left and _take(store, meeting_id, lead_id):
                taken.append(Taken(meeting_id, task))
                left -= len(task.excerpts)
    return taken, room


def give_back(store: Store, taken: Sequence[Taken]) -> None:
    """Their own jobs run now, and end at once if there is nothing left to do."""
    for meeting_id, task in taken:
        with suppress(NotFoundError), store.write(meeting_id, durable=False) as opened:
            schedule(opened, Kind.POINT, task.lead_id)


def _due(opened: OpenMeeting, most: int, *, across: bool) -> list[tuple[str, str]]:
    due = _DUE.where(JobRow.due_at <= time.time())
    if across:
        alike = select(MeetingRow.id).filter_by(model=BUILT_IN, stage="draft")
        due = due.where(JobRow.meeting_id.in_(alike.where(MeetingRow.id.in_(_RECORDING))))
    else:
        due = due.where(JobRow.meeting_id == opened.meeting.id)
    rows = opened.session.execute(due.order_by(JobRow.due_at).limit(most))
    return [(row.meeting_id, row.subject) for row in rows]


def _take(store: Store, meeting_id: str, lead_id: str) -> bool:
    """Returns whether it could, as another worker may have been quicker."""
    due = _DUE.filter_by(meeting_id=meeting_id, subject=lead_id).where(JobRow.due_at <= time.time())
    with store.write(meeting_id, durable=False) as opened:
        if is_free := opened.session.execute(due).first() is not None:
            delay = _LIVE_TAKEN_SECONDS if has_job(opened, Kind.TRACK) else _TAKEN_SECONDS
            schedule(opened, Kind.POINT, lead_id, delay=delay, postpone=True)
    return is_free
