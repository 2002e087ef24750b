"""A point's life: its passage closes, it is written, and it follows its lines until edited."""

import hashlib
import itertools
import json
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from sqlalchemy import bindparam, select

from minutebook.meeting import Utterance
from minutebook.minutes import passages
from minutebook.minutes.points import CONTEXT_LINES, Context, Draft
from minutebook.pads.lines import one_line
from minutebook.pads.versions import version_id
from minutebook.store import copies
from minutebook.store.book import Book
from minutebook.store.copies import PointCopy
from minutebook.store.database import run
from minutebook.store.jobs import Kind, schedule
from minutebook.store.minutes import board, outcomes, outline
from minutebook.store.tables import PointRow, UtteranceRow

# Longer than the wait before a review, so that steady typing keeps putting the rewrite off.
DEBOUNCE_SECONDS = 1.5
MOST_IDS_A_QUERY = 500  # for more, reading all lines is quicker

_TALK = select(*(getattr(UtteranceRow, name) for name in Utterance.model_fields)).where(
    UtteranceRow.meeting_id == bindparam("meeting"), UtteranceRow.is_talk()
)
_SOME_TALK = _TALK.where(UtteranceRow.id.in_(bindparam("ids", expanding=True)))
_OPEN_TALK = _TALK.where(UtteranceRow.point_id.is_(None))


def all_points(book: Book) -> Sequence[PointRow]:
    return book.session.scalars(select(PointRow).filter_by(meeting_id=book.meeting.id)).all()


def row_of(book: Book, point: PointCopy) -> PointRow:
    return book.session.get_one(PointRow, (book.meeting.id, point.id))


def read_passage(book: Book, utterance_ids: Sequence[str]) -> list[Utterance]:
    """Those lines as they stand, without the deleted ones."""
    if len(utterance_ids) <= MOST_IDS_A_QUERY:
        rows = run(book.session, _SOME_TALK, meeting=book.meeting.id, ids=list(utterance_ids))
    else:
        rows = run(book.session, _TALK, meeting=book.meeting.id)
    found = {row.id: row for row in rows}
    return [Utterance(**found[id_]._asdict()) for id_ in utterance_ids if id_ in found]


def read_context(book: Book, point: PointRow) -> Context:
    """The lines and the points before it. Lines that a person selected may repeat a point."""
    order = book.pads.transcript.ids()
    place_of = dict(zip(order, itertools.count()))
    start = max(_begins(point, place_of), 0)
    lines = read_passage(book, order[max(0, start - CONTEXT_LINES) : start])
    others = [] if is_selection(book, point) else list(copies.points(book).values())
    earlier = [
        other.text
        for other in sorted(others, key=lambda other: _begins(other, place_of))
        if other.text
        and not (other.deleted or other.withdrawn)
        and _begins(other, place_of) < start
    ]
    return Context(lines, earlier, book.meeting.agenda)


def is_selection(book: Book, point: PointRow) -> bool:
    query = select(UtteranceRow.point_id).filter_by(meeting_id=book.meeting.id)
    owners = book.session.scalars(query.where(UtteranceRow.id.in_(point.passage)))
    return point.id not in set(owners)


def drawn_from(point: PointRow) -> list[str]:
    """Its passage, and any earlier line that it cites."""
    return [source for source in point.sources if source not in point.passage] + point.passage


def passage_hash(passage: Sequence[Utterance]) -> str:
    said = [(utterance.id, utterance.speaker, utterance.text) for utterance in passage]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()


def close_passages(book: Book, *, final: bool = False) -> None:
    meeting = book.meeting
    rows = run(book.session, _OPEN_TALK, meeting=meeting.id)
    lines = {row.id: Utterance(**row._asdict()) for row in rows}
    words = sum(passages.count_words(line.text) for line in lines.values())
    if not lines or (words < passages.shortest(meeting.word_count) and not final):
        return
    open_lines = [lines[line_id] for line_id in book.pads.transcript.in_order(lines)]
    closed = passages.close_passages(
        open_lines, meeting.word_count, final=final, language=meeting.language
    )
    created = create(book, *([line.id for line in passage] for passage in closed))
    point_of = {line_id: point.id for point in created for line_id in point.passage}
    query = select(UtteranceRow).filter_by(meeting_id=meeting.id, point_id=None)
    for row in book.session.scalars(query).all() if created else ():
        row.point_id = point_of.get(row.id)


def create(book: Book, *passage_ids: list[str]) -> list[PointRow]:
    """A point for each passage. They are given in order."""
    layout, created = _Layout(book), []
    for utterance_ids in passage_ids:
        created.append(
            PointRow(meeting_id=book.meeting.id, id=_new_id(book), passage=utterance_ids)
        )
        book.session.add(created[-1])
        refresh(book, created[-1], delay=0.0, layout=layout)
    return created


def join_passages(book: Book, after: Mapping[str, Sequence[str]]) -> None:
    """New lines enter every passage that holds the line that they follow."""
    for point in all_points(book) if after else ():
        point.passage = [id_ for known in point.passage for id_ in (known, *after.get(known, ()))]


def refresh_drawn_from(book: Book, utterance_ids: Collection[str]) -> None:
    if utterance_ids:
        outcomes.look_again(book)
        board.follow_lines(book, utterance_ids)
        changed = set(utterance_ids)
        touched = [
            point
            for point in copies.points(book).values()
            if not (changed.isdisjoint(point.passage) and changed.isdisjoint(point.sources))
        ]
        refresh_all(book, [row_of(book, point) for point in touched])


def refresh_all(book: Book, points: Sequence[PointRow]) -> None:
    """With one reading of their lines."""
    wanted = list({id_ for point in points for id_ in drawn_from(point)})
    lines = {line.id: line for line in read_passage(book, wanted)} if points else {}
    for point in points:
        refresh(book, point, lines=lines)


def refresh(
    book: Book,
    point: PointRow,
    *,
    delay: float = DEBOUNCE_SECONDS,
    layout: "_Layout | None" = None,
    lines: Mapping[str, Utterance] | None = None,
) -> None:
    """Asks for the point to be written if its lines have changed, unless a person has edited it."""
    if lines is None:
        lines = {line.id: line for line in read_passage(book, drawn_from(point))}
    passage = [lines[id_] for id_ in point.passage if id_ in lines]
    read = [lines[id_] for id_ in drawn_from(point) if id_ in lines]
    unchanged = point.passage_hash == passage_hash(read)
    if point.edited or point.deleted or unchanged:
        point.pending, point.error = False, None
    elif passages.is_trivial(passage, book.meeting.language):
        accept(book, point, passage, None)
    else:
        point.pending, point.error = True, None
        if not point.versions:
            add_version(book, point, "", (layout or _Layout(book)).next_line(point))
        schedule(book, Kind.POINT, point.id, delay=delay, postpone=True)


def accept(book: Book, point: PointRow, read: Sequence[Utterance], draft: Draft | None) -> None:
    """Record what the lines gave, as `read`: a new version, or with no draft, no point."""
    is_rewrite = point.passage_hash is not None
    point.pending, point.error, point.withdrawn = False, None, draft is None
    if draft:
        point.sources, point.quotation = draft.sources, draft.quotation
        if one_line(draft.text) != point.text:
            add_version(book, point, one_line(draft.text), _Layout(book).next_line(point))
    else:
        point.sources = []
    lines = {line.id: line for line in read}
    point.passage_hash = passage_hash([lines[id_] for id_ in drawn_from(point) if id_ in lines])
    (outline.look_after_rewrite if is_rewrite else outline.look_again)(book)


def add_version(book: Book, point: PointRow, text: str, before: str | None) -> str:
    """The id of the new line."""
    version = str(point.version_count)
    book.pads.minutes.insert(version_id(point.id, version), text, before=before)
    point.versions = point.versions | {version: text}
    point.version_count += 1
    point.text = text
    return version_id(point.id, version)


def _new_id(book: Book) -> str:
    meeting = book.meeting
    while True:
        meeting.point_count += 1
        if not book.session.get(PointRow, (meeting.id, f"p{meeting.point_count}")):
            return f"p{meeting.point_count}"


class _Layout:
    """Where lines go in the minutes. It reads the pads once, for any number of new points."""

    def __init__(self, book: Book) -> None:
        self._book = book

    def next_line(self, point: PointRow) -> str | None:
        """A version follows the point's newest; a new point precedes those about later talk."""
        own = [version_id(point.id, version) for version in sorted(point.versions, key=int)]
        line_ids = self._book.pads.minutes.ids() if own else []
        if places := [line_ids.index(line_id) for line_id in own if line_id in line_ids]:
            return next(iter(line_ids[places[-1] + 1 :]), None)
        begins = _begins(point, self._place_of)
        return next((line_id for line_id, other in self._beginnings if other > begins), None)

    @cached_property
    def _place_of(self) -> dict[str, int]:
        return dict(zip(self._book.pads.transcript.texts(), itertools.count()))

    @cached_property
    def _beginnings(self) -> list[tuple[str, int]]:
        begins = {
            version_id(point.id, version): _begins(point, self._place_of)
            for point in copies.points(self._book).values()
            for version in point.versions
        }
        return [(id_, begins[id_]) for id_ in self._book.pads.minutes.ids() if id_ in begins]


def _begins(point: PointRow | PointCopy, place_of: dict[str, int]) -> int:
    return next((place_of[line_id] for line_id in point.passage if line_id in place_of), -1)
