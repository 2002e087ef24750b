"""Reading and writing a meeting's outline, and when to arrange it anew."""

from collections.abc import Iterable, Sequence
from typing import Any

from typing_extensions import TypedDict

from minutebook.meeting import Choice, Topic
from minutebook.minutes.topics.announcements import announcement
from minutebook.store.book import Book
from minutebook.store.jobs import Kind, has_job, schedule
from minutebook.store.tables import UtteranceRow
from minutebook.store.tables.topics import OutlineRow

LOOK_DELAY_SECONDS = 0.5
# While someone types, each review asks for a look.
TYPING_DELAY_SECONDS = 3.0
# A look costs more the longer the meeting is, so one that typing asks for waits longer too.
LINES_A_SECOND_OF_DELAY = 120
LONGEST_DELAY_SECONDS = 30.0
_ID = "outline"


class OutlineChange(TypedDict):
    """`text`, `sources` and `edited` are the overview's."""

    text: str
    sources: list[str]
    edited: bool
    topics: list[Topic]
    current: str | None


def look_again(book: Book, delay: float = LOOK_DELAY_SECONDS) -> None:
    schedule(book, Kind.TOPICS, delay=delay)


def look_after_edit(book: Book, least: float = TYPING_DELAY_SECONDS) -> None:
    by_length = book.meeting.utterance_count / LINES_A_SECOND_OF_DELAY
    look_again(book, max(least, min(by_length, LONGEST_DELAY_SECONDS)))


def look_after_rewrite(book: Book) -> None:
    """The edit that caused it has usually asked for a look, and that one will do."""
    if has_job(book, Kind.TOPICS):
        look_after_edit(book, LOOK_DELAY_SECONDS)
    else:
        look_again(book)


def hear(book: Book, lines: Iterable[UtteranceRow]) -> None:
    """Most lines wait for their point. One that announces an item is followed at once."""
    if any(announcement(line.text, book.meeting.language) for line in lines):
        look_again(book)


def find(book: Book) -> OutlineRow:
    """An empty one, which is not stored, if the meeting has none."""
    row = book.session.get(OutlineRow, (book.meeting.id, _ID))
    return row or OutlineRow(meeting_id=book.meeting.id, id=_ID)


def to_change(book: Book) -> OutlineRow:
    book.session.add(row := find(book))
    return row


def topics(book: Book) -> list[Topic]:
    return [Topic.model_validate(topic) for topic in find(book).topics]


def put_topics(book: Book, new: Sequence[Topic]) -> None:
    to_change(book).topics = [topic.model_dump(mode="json") for topic in new]


def fields(book: Book) -> dict[str, Any]:
    """Its part of meeting JSON."""
    row = find(book)
    return {
        "topics": topics(book),
        "topic_choices": [Choice.model_validate(choice) for choice in row.choices],
        "current_topic": row.current,
        "overview": row.text,
        "overview_sources": row.sources,
        "overview_edited": row.edited,
    }
