"""The speech that is kept for listening, until it expires or the meeting keeps none."""

import time
from datetime import UTC, datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from minutebook.errors import NotFoundError
from minutebook.meeting import Word
from minutebook.speech.clips import Clip, find_part
from minutebook.speech.recognizer import LONGEST_INPUT_SECONDS
from minutebook.store.book import Book
from minutebook.store.database import Database
from minutebook.store.deletion import DAY_SECONDS
from minutebook.store.importing.media_shapes import AudioStatus
from minutebook.store.tables import MeetingRow, UtteranceRow
from minutebook.store.tables.media import ClipRow

# A word's times are rough: its sound may begin a little earlier, and ring on.
_LEAD_SECONDS = 0.15
_TAIL_SECONDS = 0.25
_EXPIRED_AT_ONCE = 500


def keep(book: Book, track_id: str, clip: Clip) -> None:
    if book.meeting.keeps_audio:  # it may have been switched off while this was transcribed
        row = ClipRow(
            meeting_id=book.meeting.id, track_id=track_id, kept_at=time.time(), **vars(clip)
        )
        book.session.merge(row)


def set_keeping(book: Book, keeps_audio: bool) -> None:
    book.meeting.keeps_audio = keeps_audio
    if not keeps_audio:
        book.session.execute(delete(ClipRow).filter_by(meeting_id=book.meeting.id))
    book.announce()


def describe(session: Session, meeting: MeetingRow) -> AudioStatus:
    oldest = select(func.min(ClipRow.kept_at)).where(ClipRow.meeting_id == meeting.id)
    since = session.scalar(oldest)
    return {
        "keep": meeting.keeps_audio,
        "since": None if since is None else datetime.fromtimestamp(int(since), UTC),
    }


def expire(database: Database, days: int) -> None:
    old = select(ClipRow.kept_at).where(ClipRow.kept_at <= _cutoff(days)).order_by(ClipRow.kept_at)
    while True:
        with database.read() as session:
            times = session.scalars(old.limit(_EXPIRED_AT_ONCE)).all()
        if not times:
            return
        with database.write() as session:
            session.execute(delete(ClipRow).where(ClipRow.kept_at <= times[-1]))


def excerpt(book: Book, utterance_id: str, days: int) -> tuple[Clip, float, float]:
    """The clip that a line was heard in, and its times. A NotFoundError says why there is none."""
    line = book.session.get(UtteranceRow, (book.meeting.id, utterance_id))
    if line is None or line.deleted:
        raise NotFoundError(f"The transcript has no line {utterance_id}.")
    start, end = _span(book, line)
    query = select(ClipRow.start, ClipRow.end, ClipRow.opus).where(
        ClipRow.meeting_id == line.meeting_id,
        ClipRow.track_id == line.track_id,
        ClipRow.start.between(start - LONGEST_INPUT_SECONDS, (start + end) / 2),
        ClipRow.end >= (start + end) / 2,
        ClipRow.kept_at > _cutoff(days),
    )
    if found := book.session.execute(query.order_by(ClipRow.end.desc())).first():
        return Clip(*found), start - _LEAD_SECONDS, end + _TAIL_SECONDS
    if not days:
        raise NotFoundError("This line has no audio: this server keeps none.")
    if not book.meeting.keeps_audio:
        raise NotFoundError("This line has no audio: this meeting keeps none.")
    raise NotFoundError("This line's audio was not kept, or has been deleted since.")


def _span(book: Book, line: UtteranceRow) -> tuple[float, float]:
    """The parts of a split line all bear its times, and the first has its words."""
    query = select(UtteranceRow).filter_by(
        meeting_id=line.meeting_id, track_id=line.track_id, start=line.start, end=line.end
    )
    parts = book.session.scalars(query).all() if line.track_id and line.start is not None else []
    heard = next((part.words for part in parts if part.words and not part.withdrawn), line.words)
    if not heard:
        raise NotFoundError("This line has no audio: it was typed, or imported as text.")
    words = [Word.model_validate(word) for word in heard]
    if len(parts) > 1:
        texts = {part.id: part.text for part in parts if not part.deleted}
        order = book.pads.transcript.in_order(texts)
        if line.id in order:
            words = list(find_part(words, [texts[id_] for id_ in order], order.index(line.id)))
    return words[0].start, words[-1].end


def _cutoff(days: int) -> float:
    return time.time() - days * DAY_SECONDS
