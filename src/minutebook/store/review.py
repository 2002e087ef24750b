"""Brings the utterances and points up to date with what people typed in the pads."""

from sqlalchemy import select

from minutebook.pads.versions import shown, version_id
from minutebook.store import moments, outline, points
from minutebook.store.adoption import adopt
from minutebook.store.book import Book, Store
from minutebook.store.jobs import Kind, schedule
from minutebook.store.tables import PointRow, UtteranceRow

REVIEW_DELAY_SECONDS = 0.7  # a review reads both pads whole, so not one for each keystroke


def receive_update(book: Book, update: bytes) -> None:
    moments.receive(book, update)
    if book.pads.unsaved and not book.meeting.pads_edited:
        book.meeting.pads_edited = True
        schedule(book, Kind.REVIEW, delay=REVIEW_DELAY_SECONDS)


def review_if_edited(store: Store, meeting_id: str) -> None:
    with store.read(meeting_id) as book:
        if not book.meeting.pads_edited:
            return
    with store.write(meeting_id) as book:
        review(book)


def review(book: Book) -> None:
    """Call this before any decision that rests on a line's text or on whether it was edited."""
    if not book.meeting.pads_edited:
        return
    book.meeting.pads_edited = False
    book.pads.transcript.mend()
    book.pads.minutes.mend()
    changed_lines = _review_transcript(book)
    points.refresh_all(book, _review_minutes(book))
    points.refresh_drawn_from(book, changed_lines)
    points.close_passages(book)
    outline.look_again(book, outline.TYPING_DELAY_SECONDS)


def _review_transcript(book: Book) -> set[str]:
    session, meeting_id = book.session, book.meeting.id
    texts = {line_id: line.text for line_id, line in book.pads.transcript.lines().items()}
    query = select(UtteranceRow.id, UtteranceRow.text, UtteranceRow.deleted, UtteranceRow.point_id)
    known = {row.id: row for row in session.execute(query.filter_by(meeting_id=meeting_id))}
    changed = {
        line_id
        for line_id, row in known.items()
        if texts.get(line_id, "") != ("" if row.deleted else row.text)
    }
    rows = select(UtteranceRow).filter_by(meeting_id=meeting_id)
    if len(changed) <= points.MOST_IDS_A_QUERY:
        rows = rows.where(UtteranceRow.id.in_(changed))
    for utterance in session.scalars(rows).all():
        if utterance.id in changed:
            text = texts.get(utterance.id, "")
            utterance.deleted = not text
            if text and text != utterance.text:
                utterance.text, utterance.edited = text, True

    standing = {line_id: text for line_id, text in texts.items() if text}
    if new := standing.keys() - known.keys():
        gone = [line_id for line_id in known if line_id in changed and line_id not in standing]
        adopt(book, standing, {line_id: row.point_id for line_id, row in known.items()}, gone)
    return changed | new


def _review_minutes(book: Book) -> list[PointRow]:
    """The machine's points that were edited, deleted or restored."""
    lines = book.pads.minutes.lines()
    unclaimed = dict(lines)
    changed = []
    taken = {point.id: point for point in points.all_points(book)}
    for point in taken.values():
        if not point.passage:  # a person's own line
            text = unclaimed.pop(point.id).text if point.id in lines else ""
            point.text, point.deleted = text or point.text, not text
            continue
        for version in point.versions:
            unclaimed.pop(version_id(point.id, version), None)
        now = shown(point.id, point.versions, lines)
        if (now.edited, now.deleted) != (point.edited, point.deleted):
            changed.append(point)
        point.edited, point.deleted = now.edited, now.deleted
        if not now.deleted:
            point.text = now.text
    for line_id, line in unclaimed.items():
        if line.text and line_id not in taken:
            book.session.add(
                PointRow(meeting_id=book.meeting.id, id=line_id, text=line.text, edited=True)
            )
    return changed
