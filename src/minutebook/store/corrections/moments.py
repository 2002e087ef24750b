"""Keeps what the pads showed before people changed them.

A moment is plain text, so it needs neither the update log nor what Yjs has since collected.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, cast

from sqlalchemy import bindparam, select

from minutebook.errors import NotFoundError
from minutebook.pads.document import PAD_NAMES, PadName
from minutebook.pads.moments import Texts, count_changes, pack, unpack
from minutebook.pads.versions import shown_ids
from minutebook.store import copies
from minutebook.store.database import run
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.tables import PointRow, UtteranceRow
from minutebook.store.tables.corrections import MomentRow

Cause = Literal["edit", "deletion", "restore"]

INTERVAL_SECONDS = 60.0
LARGE_DELETION_WORDS = 30
_WATCHED_CHARACTERS = 12  # a keystroke that deletes fewer must not cost a reading of the pads
_WHOLE_EVERY = 100  # moments; reading one takes at most this many rows

_TIMES = select(MomentRow.at).filter_by(meeting_id=bindparam("meeting"))
_LATEST_TIMES = select(
    *(
        _TIMES.filter_by(pad=name).order_by(MomentRow.number.desc()).limit(1).scalar_subquery()
        for name in PAD_NAMES
    )
)


@dataclass(frozen=True)
class Draft:
    """A moment that is not stored yet. Making one reads a whole pad, and so should hold no lock."""

    row: MomentRow
    texts: Texts


@contextmanager
def watching(opened: OpenMeeting, *, deleting: int) -> Iterator[list[Draft]]:
    """Wraps a person's edit, and gives the moments to `keep`.

    The edit deletes at most `deleting` characters.
    """
    drafts: list[Draft] = []
    times = run(opened.session, _LATEST_TIMES, meeting=opened.meeting.id).one()
    is_due = all(time.time() - at >= INTERVAL_SECONDS for at in times if at is not None)
    if not is_due and deleting < _WATCHED_CHARACTERS:
        yield drafts
        return
    before = {name: opened.pads[name].all_texts() for name in PAD_NAMES}
    yield drafts
    edited = [name for name in PAD_NAMES if opened.pads[name].all_texts() is not before[name]]
    may_lose = deleting >= _WATCHED_CHARACTERS
    for name in edited:
        drafts += _before_edit(opened, name, before[name], is_due, may_lose)
    # The pads share one interval, so that a keystroke need not ask which one it is in.
    for name in set(PAD_NAMES).difference(edited) if drafts else ():
        texts = showing(opened, name, before[name])
        if texts != _latest_texts(opened, name):
            drafts.append(draft(opened, name, texts, "edit"))


def draft(
    opened: OpenMeeting, name: PadName, texts: Texts, cause: Cause, deleted: int = 0
) -> Draft:
    latest, previous = _latest(opened, name), _latest_texts(opened, name)
    number = latest.number + 1 if latest else 0
    added, removed = count_changes(previous, texts)
    row = MomentRow(
        meeting_id=opened.meeting.id,
        pad=name,
        number=number,
        at=time.time(),
        cause=cause,
        words=(latest.words if latest else 0) + added - removed,
        added=added,
        removed=removed,
        deleted=deleted,
        data=pack(texts, previous if number % _WHOLE_EVERY else {}),
    )
    return Draft(row, texts)


def keep(opened: OpenMeeting, drafted: Draft) -> MomentRow:
    row, name = drafted.row, cast(PadName, drafted.row.pad)
    latest = _latest(opened, name)
    if row.number != (latest.number + 1 if latest else 0):  # another process has kept one since
        row = draft(opened, name, drafted.texts, cast(Cause, row.cause), row.deleted).row
    opened.session.add(row)
    return row


def listed(
    opened: OpenMeeting, name: PadName, before: int | None, count: int
) -> Sequence[MomentRow]:
    """Returns a page of the pad's moments, the newest first."""
    query = select(MomentRow).filter_by(meeting_id=opened.meeting.id, pad=name)
    if before is not None:
        query = query.where(MomentRow.number < before)
    return opened.session.scalars(query.order_by(MomentRow.number.desc()).limit(count)).all()


def find(opened: OpenMeeting, name: PadName, number: int) -> MomentRow:
    row = opened.session.get(MomentRow, (opened.meeting.id, name, number))
    if row is None:
        raise NotFoundError(f"There is no earlier version {number} of the {name}.")
    return row


def read(opened: OpenMeeting, moment: MomentRow) -> Texts:
    query = select(MomentRow.data).filter_by(meeting_id=moment.meeting_id, pad=moment.pad)
    whole = moment.number - moment.number % _WHOLE_EVERY
    query = query.where(MomentRow.number.between(whole, moment.number))
    return unpack(opened.session.scalars(query.order_by(MomentRow.number)))


def showing(opened: OpenMeeting, name: PadName, held: Mapping[str, str] | None = None) -> Texts:
    """Returns what people see of the pad, or would if it `held` those lines."""
    texts = opened.pads[name].all_texts() if held is None else held
    if name == "transcript":
        echoes = withdrawn(opened, UtteranceRow)
        return {id_: text for id_, text in texts.items() if text and text != echoes.get(id_)}
    known, visible = copies.points(opened), {}
    for line_id, text in texts.items():
        point_id, _, version = line_id.rpartition(".")
        if (point := known.get(point_id)) and point.passage and version in point.versions:
            line_ids, edited, _ = shown_ids(point.id, point.versions, texts)
            if line_id in line_ids and (edited or not point.withdrawn):
                visible[point.id] = " ".join(texts[each] for each in line_ids)
        else:
            visible[line_id] = text
    return {line_id: text for line_id, text in visible.items() if text}


def withdrawn(opened: OpenMeeting, table: type[UtteranceRow | PointRow]) -> Texts:
    """Returns the lines that the machine has taken back, and that no one has touched."""
    query = select(table.id, table.text).filter_by(
        meeting_id=opened.meeting.id, withdrawn=True, edited=False, deleted=False
    )
    return {row.id: row.text for row in opened.session.execute(query)}


def _before_edit(
    opened: OpenMeeting, name: PadName, held: Mapping[str, str], is_due: bool, may_lose: bool
) -> list[Draft]:
    before = showing(opened, name, held)
    after = showing(opened, name) if may_lose else before
    removed = count_changes(before, after)[1]
    if removed >= LARGE_DELETION_WORDS or len(after) < len(before) / 2:
        return [draft(opened, name, before, "deletion", removed)]
    if not is_due:
        latest = _latest_texts(opened, name)
        if all(text in (after.get(id_), latest.get(id_)) for id_, text in before.items()):
            return []  # all that went is in the latest moment
    return [draft(opened, name, before, "edit")]


def _latest(opened: OpenMeeting, name: PadName) -> MomentRow | None:
    return next(iter(listed(opened, name, None, 1)), None)


def _latest_texts(opened: OpenMeeting, name: PadName) -> Texts:
    latest = _latest(opened, name)
    return read(opened, latest) if latest else {}
