"""Reading and writing a meeting's outline, and when to arrange it anew."""

from collections.abc import Iterable, Sequence
from typing import Any

from typing_extensions import TypedDict

from minutebook.meeting import Choice, Switch, Topic
from minutebook.minutes.topics.announcements import announcement
from minutebook.store.formal import heading
from minutebook.store.jobs import Kind, has_job, schedule
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.tables import UtteranceRow
from minutebook.store.tables.topics import OutlineRow

LOOK_DELAY_SECONDS = 0.5
# While someone types, each review asks for a look.
TYPING_DELAY_SECONDS = 3.0
# A look costs more the longer the meeting is, so one that typing asks for waits longer too.
LINES_A_SECOND_OF_DELAY = 600
LONGEST_DELAY_SECONDS = 15.0
_ID = "outline"


class OutlineChange(TypedDict):
    """`text`, `sources`, `edited` and `confidential` are the overview's."""

    text: str
    sources: list[str]
    edited: bool
    confidential: bool
    topics: list[Topic]
    current: str | None


def look_again(opened: OpenMeeting, delay: float = LOOK_DELAY_SECONDS) -> None:
    if opened.meeting.stage == "draft":
        schedule(opened, Kind.TOPICS, delay=delay)
        heading.look_again(opened, delay)


def look_after_edit(opened: OpenMeeting, least: float = TYPING_DELAY_SECONDS) -> None:
    by_length = opened.meeting.utterance_count / LINES_A_SECOND_OF_DELAY
    look_again(opened, max(least, min(by_length, LONGEST_DELAY_SECONDS)))


def look_after_rewrite(opened: OpenMeeting) -> None:
    """Asks for a look at the topics after a passage is rewritten.

    The edit that caused it has usually asked for one, and that will do.
    """
    if has_job(opened, Kind.TOPICS):
        look_after_edit(opened, LOOK_DELAY_SECONDS)
    else:
        look_again(opened)


def hear(opened: OpenMeeting, lines: Iterable[UtteranceRow]) -> None:
    """Follows at once any of the new lines that announces an item.

    Most lines wait for their point.
    """
    if any(announcement(line.text, opened.meeting.language) for line in lines):
        look_again(opened)


def find(opened: OpenMeeting) -> OutlineRow:
    """Returns the meeting's outline, or an empty one, which is not stored, if it has none."""
    row = opened.session.get(OutlineRow, (opened.meeting.id, _ID))
    return row or OutlineRow(meeting_id=opened.meeting.id, id=_ID)


def to_change(opened: OpenMeeting) -> OutlineRow:
    opened.session.add(row := find(opened))
    return row


def topics(opened: OpenMeeting) -> list[Topic]:
    return [Topic.model_validate(topic) for topic in find(opened).topics]


def put_topics(opened: OpenMeeting, new: Sequence[Topic]) -> None:
    to_change(opened).topics = [topic.model_dump(mode="json") for topic in new]


def switches(opened: OpenMeeting) -> list[Switch]:
    return [Switch.model_validate(switch) for switch in find(opened).switches]


def fields(opened: OpenMeeting) -> dict[str, Any]:
    """Returns the outline's part of meeting JSON."""
    row = find(opened)
    return {
        "topics": topics(opened),
        "topic_choices": [Choice.model_validate(choice) for choice in row.choices],
        "current_topic": row.current,
        "overview": row.text,
        "overview_sources": row.sources,
        "overview_edited": row.edited,
        "overview_confidential": row.confidential,
        "confidential_switches": switches(opened),
    }
