"""Keeps speech as clips for the player, until it expires or the meeting keeps none."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.orm import Session

from minutebook.errors import NotFoundError
from minutebook.meeting import Word
from minutebook.speech.clips import Clip, Excerpt, find_part, still_written
from minutebook.speech.recognizer import LONGEST_INPUT_SECONDS
from minutebook.store.database import Database, run
from minutebook.store.deletion import DAY_SECONDS, delete_audio
from minutebook.store.open_meeting import OpenMeeting, Store
from minutebook.store.pads.joins import joined
from minutebook.store.shapes import AudioStatus
from minutebook.store.tables import MeetingRow, UtteranceRow
from minutebook.store.tables.player import ClipRow

# A word's times are rough: its sound may begin a little earlier, and ring on.
_LEAD_SECONDS = 0.15
_TAIL_SECONDS = 0.25
_EXPIRED_AT_ONCE = 200

_OLDEST = select(func.min(ClipRow.kept_at)).where(ClipRow.meeting_id == bindparam("meeting"))


def keep_clip(opened: OpenMeeting, track_id: str, clip: Clip) -> None:
    if opened.meeting.keeps_audio:  # it may have been switched off while this was transcribed
        row = ClipRow(
            meeting_id=opened.meeting.id, track_id=track_id, kept_at=time.time(), **vars(clip)
        )
        opened.session.merge(row)


def set_keeping(store: Store, meeting_id: str, keeps_audio: bool) -> None:
    with store.write(meeting_id) as opened:
        opened.meeting.keeps_audio = keeps_audio
        opened.announce()
    if not keeps_audio:
        delete_audio(store.database, meeting_id)


def describe(session: Session, meeting: MeetingRow) -> AudioStatus:
    since = run(session, _OLDEST, meeting=meeting.id).scalar()
    return {
        "keep": meeting.keeps_audio,
        "since": None if since is None else datetime.fromtimestamp(int(since), UTC),
    }


def expire_clips(database: Database, days: int) -> None:
    old = select(ClipRow.kept_at).where(ClipRow.kept_at <= _cutoff(days)).order_by(ClipRow.kept_at)
    while True:
        with database.read() as session:
            times = session.scalars(old.limit(_EXPIRED_AT_ONCE)).all()
        if not times:
            return
        with database.step() as session:
            session.execute(delete(ClipRow).where(ClipRow.kept_at <= times[-1]))


def excerpts(
    opened: OpenMeeting, utterance_id: str, days: int, *, written_only: bool
) -> list[Excerpt]:
    """Returns the speech of a line, and of those joined to it.

    A NotFoundError says why there is none. With `written_only`, it leaves out the words that are
    deleted, corrected or confidential.
    """
    line = opened.session.get(UtteranceRow, (opened.meeting.id, utterance_id))
    if line is None or line.deleted or (line.withdrawn and not line.edited):
        raise NotFoundError(f"The transcript has no line {utterance_id}.")
    if written_only and line.confidential:
        raise NotFoundError("This line is confidential, so its audio takes the edit link.")
    heard = [
        (each, words)
        for each in (line, *joined(opened, line.id))
        if (words := _heard(opened, each))
    ]
    if not heard:
        raise NotFoundError("This line has no audio: it was typed, or imported as text.")
    kept = [
        (each, words, clip) for each, words in heard if (clip := _clip(opened, each, words, days))
    ]
    if not days:
        raise NotFoundError("This line has no audio: this server keeps none.")
    if not opened.meeting.keeps_audio:
        raise NotFoundError("This line has no audio: this meeting keeps none.")
    if not kept:
        raise NotFoundError("This line's audio was not kept, or has been deleted since.")
    found = []
    for each, words, clip in kept:
        start, end = words[0].start - _LEAD_SECONDS, words[-1].end + _TAIL_SECONDS
        if written_only and _is_changed_within(opened, each, start, end):
            runs = groupby(zip(words, still_written(words, line.text), strict=True), itemgetter(1))
            stretches = [[word for word, _ in run] for is_written, run in runs if is_written]
            found += [Excerpt(clip, stretch[0].start, stretch[-1].end) for stretch in stretches]
        else:
            found.append(Excerpt(clip, start, end))
    if not found:
        raise NotFoundError("This line has been rewritten, so its audio takes the edit link.")
    return found


def _clip(opened: OpenMeeting, line: UtteranceRow, words: Sequence[Word], days: int) -> Clip | None:
    start, middle = words[0].start, (words[0].start + words[-1].end) / 2
    query = select(ClipRow.start, ClipRow.end, ClipRow.opus).where(
        ClipRow.meeting_id == line.meeting_id,
        ClipRow.track_id == line.track_id,
        ClipRow.start.between(start - LONGEST_INPUT_SECONDS, middle),
        ClipRow.end >= middle,
        ClipRow.kept_at > _cutoff(days),
    )
    found = opened.session.execute(query.order_by(ClipRow.end.desc())).first()
    return Clip(*found) if found else None


def _is_changed_within(opened: OpenMeeting, line: UtteranceRow, start: float, end: float) -> bool:
    """Whether any line of its track in that time has been changed, or is confidential."""
    query = select(UtteranceRow.id).filter_by(meeting_id=line.meeting_id, track_id=line.track_id)
    query = query.where(UtteranceRow.start < end, UtteranceRow.end > start)
    query = query.where(UtteranceRow.edited | UtteranceRow.deleted | UtteranceRow.confidential)
    return opened.session.scalar(query.limit(1)) is not None


def _heard(opened: OpenMeeting, line: UtteranceRow) -> Sequence[Word]:
    """The parts of a split line all bear its start, and the first has its words."""
    query = select(UtteranceRow).filter_by(
        meeting_id=line.meeting_id, track_id=line.track_id, start=line.start
    )
    parts = opened.session.scalars(query).all() if line.track_id and line.start is not None else []
    heard = next((part.words for part in parts if part.words and not part.withdrawn), line.words)
    words = [Word.model_validate(word) for word in heard]
    texts = {part.id: part.text for part in parts if not (part.deleted or part.withdrawn)}
    if words and len(parts) > 1 and line.id in (order := opened.pads.transcript.in_order(texts)):
        return find_part(words, [texts[id_] for id_ in order], order.index(line.id))
    return words


def _cutoff(days: int) -> float:
    return time.time() - days * DAY_SECONDS
