"""Brings the utterances and points up to date with what people typed in the pads."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import select

from minutebook.pads.versions import shown_ids
from minutebook.store import copies
from minutebook.store.corrections import moments
from minutebook.store.database import STEP_SECONDS
from minutebook.store.jobs import Kind, schedule
from minutebook.store.open_meeting import OpenMeeting, Store
from minutebook.store.pads import joins
from minutebook.store.pads.typed_lines import adopt
from minutebook.store.points import passages
from minutebook.store.speech import gaps
from minutebook.store.tables import PointRow, UtteranceRow
from minutebook.store.topics import outline, placement

SYNC_DELAY_SECONDS = 0.7  # a sync compares both pads whole, so not one for each keystroke
LINES_A_STEP = 100  # more are taken only while steps prove quick, as other meetings wait for each


@contextmanager
def receiving(store: Store, meeting_id: str, *updates: bytes) -> Iterator[OpenMeeting]:
    """Applies a client's updates. They are saved by the transaction that this gives."""
    with store.preparing(meeting_id):
        with (
            store.read(meeting_id) as opened,
            moments.watching(
                opened, deleting=sum(map(opened.pads.count_deleted, updates))
            ) as drafts,
        ):
            for update in updates:
                opened.pads.receive(update)
        with store.write(meeting_id) as opened:
            for draft in drafts:
                moments.keep(opened, draft)
            if opened.pads.unsaved:
                schedule_sync(opened)
            yield opened


def schedule_sync(opened: OpenMeeting) -> None:
    if not opened.meeting.pads_edited:
        opened.meeting.pads_edited = True
        schedule(opened, Kind.SYNC_ROWS, delay=SYNC_DELAY_SECONDS)


def sync_rows_if_edited(store: Store, meeting_id: str) -> None:
    """Brings the rows up to date with all that people typed, in as many steps as it takes."""
    most = LINES_A_STEP
    while True:
        with store.read(meeting_id) as opened:
            if not opened.meeting.pads_edited:
                return
            _differing(opened)  # reading a long meeting afresh must hold no lock
            copies.points(opened)
        with store.step(meeting_id) as opened:
            began = time.monotonic()
            if sync_rows(opened, most=most):
                return
            is_quick = time.monotonic() - began < STEP_SECONDS
        most = most * 2 if is_quick else max(most // 2, LINES_A_STEP)


def sync_rows(opened: OpenMeeting, *first: str, most: int = LINES_A_STEP) -> bool:
    """Brings the rows up to date with what people typed, and returns whether that was all.

    Call it before any decision that rests on a line's text or on whether it was edited. After a
    very large edit it takes only some lines, among them those given, and returns False. A job does
    the rest, and then corrects whatever the machine has drawn from them meanwhile.
    """
    if not opened.meeting.pads_edited:
        return True
    opened.pads.transcript.mend()
    opened.pads.minutes.mend()
    lines = sorted(_differing(opened), key=lambda line_id: line_id not in first)
    changes = sorted(_changed_points(opened), key=lambda change: change["id"] not in first)
    opened.meeting.pads_edited = max(len(lines), len(changes)) > most
    if opened.meeting.pads_edited:
        schedule(opened, Kind.SYNC_ROWS)
    _sync_transcript(opened, lines[:most])
    _sync_minutes(opened, changes[:most])
    passages.refresh_drawn_from(opened, set(lines[:most]))
    passages.close_passages(opened)
    outline.look_after_edit(opened)
    return not opened.meeting.pads_edited


def _differing(opened: OpenMeeting) -> list[str]:
    """The lines whose rows lag behind the transcript: those that are in it, then the others."""
    texts, known = opened.pads.transcript.texts(), copies.utterances(opened).texts
    changed = [line_id for line_id, text in texts.items() if text != known.get(line_id, "")]
    return changed + [line_id for line_id in known if line_id not in texts]


def _sync_transcript(opened: OpenMeeting, line_ids: Sequence[str]) -> None:
    texts, known = opened.pads.transcript.texts(), copies.utterances(opened)
    before = {id_: known.all_texts[id_] for id_ in line_ids if id_ in known.all_texts}
    changes: list[dict[str, Any]] = []
    for line_id, old in before.items():
        text = texts.get(line_id)
        is_reworded = text and text != old
        changes.append({"id": line_id, "deleted": not text})
        changes[-1] |= {"text": text, "edited": True} if is_reworded else {}
    opened.change_lines(UtteranceRow, sorted(changes, key=len))  # like ones share a statement
    gaps.follow_edits(opened, [change["id"] for change in changes if "text" in change])
    parted = joins.follow(opened, texts, before)
    if new := {line_id for line_id in line_ids if line_id not in before}:
        gone = {line_id: old for line_id, old in before.items() if not texts.get(line_id)}
        adopt(opened, texts, new, gone | parted)


def _changed_points(opened: OpenMeeting) -> Iterator[dict[str, Any]]:
    """What the rows lack, of the points that were written, edited, deleted or restored."""
    texts, known = opened.pads.minutes.texts(), copies.points(opened)
    for point in known.values():
        if point.passage:
            line_ids, edited, deleted = shown_ids(point.id, point.versions, texts)
            text = " ".join([texts[line_id] for line_id in line_ids])
        else:  # a person's own line
            text = texts.get(point.id, "")
            edited, deleted = point.edited, not text
        text = point.text if deleted else text
        if (text, edited, deleted) != (point.text, point.edited, point.deleted):
            yield {"id": point.id, "text": text, "edited": edited, "deleted": deleted}
    for line_id, text in texts.items():
        if text and line_id not in known and not _is_version(line_id, known):
            yield {"id": line_id, "text": text, "edited": True, "deleted": False}


def _sync_minutes(opened: OpenMeeting, changes: Sequence[dict[str, Any]]) -> None:
    query = select(PointRow).filter_by(meeting_id=opened.meeting.id)
    query = query.where(PointRow.id.in_([change["id"] for change in changes]))
    rows = {row.id: row for row in opened.session.scalars(query)} if changes else {}
    turned, added = [], []
    for change in changes:
        if row := rows.get(change["id"]):
            if row.passage and (row.edited, row.deleted) != (change["edited"], change["deleted"]):
                turned.append(row)
            row.text, row.edited, row.deleted = change["text"], change["edited"], change["deleted"]
        else:
            added.append(PointRow(meeting_id=opened.meeting.id, **change))
    opened.session.add_all(added)
    placement.file_typed(opened, added)
    passages.refresh_all(opened, turned)


def _is_version(line_id: str, known: Mapping[str, copies.PointCopy]) -> bool:
    point_id, _, version = line_id.rpartition(".")
    point = known.get(point_id)
    return bool(point and point.passage and version in point.versions)
