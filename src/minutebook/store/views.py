"""A meeting as its readers get it: whole, or as what changed since a version."""

from functools import cache
from typing import TypeVar, cast

from sqlalchemy import Executable, exists, select
from sqlalchemy.orm import Session

from minutebook.formats import amendments
from minutebook.formats.sections import contents
from minutebook.meeting import Action, Decision, Meeting, MeetingSettings, Point
from minutebook.store import copies, outcomes, shapes, status
from minutebook.store.board import cards
from minutebook.store.corrections import glossary
from minutebook.store.database import run
from minutebook.store.formal import heading
from minutebook.store.open_meeting import OpenMeeting, find_meeting
from minutebook.store.pads import transcript
from minutebook.store.speech import recording
from minutebook.store.tables import LineRow, OutcomeRow, PointRow, UtteranceRow
from minutebook.store.tables.board import CardRow
from minutebook.store.tables.topics import OutlineRow
from minutebook.store.topics import outline, placement

_Shape = TypeVar("_Shape")

_LINES: tuple[type[LineRow], ...] = (UtteranceRow, PointRow, CardRow, OutlineRow, OutcomeRow)
_HAS_CHANGED = select(*(exists().where(copies.is_newer(table)) for table in _LINES))


def whole(opened: OpenMeeting) -> Meeting:
    meeting = _stored(opened)
    if opened.meeting.stage == "amending":
        before = Meeting.model_validate(heading.find(opened).amended_from)
        meeting.amendments[-1].changes = amendments.changes(before, meeting)
    return meeting


def _stored(opened: OpenMeeting) -> Meeting:
    session, meeting = opened.session, opened.meeting
    utterances = {utterance.id: utterance for utterance in transcript.read(opened)}
    standing = outcomes.standing(opened, list(utterances))
    dismissed = outcomes.dismissed(opened, list(utterances))
    return Meeting(
        title=meeting.title,
        language=meeting.language,
        started_at=meeting.started_at,
        time_zone=meeting.time_zone,
        settings=MeetingSettings.model_validate(meeting, from_attributes=True),
        state=status.state(session, meeting.id),
        agenda=meeting.agenda,
        **outline.fields(opened),
        **heading.fields(opened),
        attendees=recording.attendees(session, meeting),
        glossary=glossary.read(opened),
        utterances=list(utterances.values()),
        cards=cards.standing(opened, utterances),
        decisions=[item for item in standing if isinstance(item, Decision)],
        actions=[item for item in standing if isinstance(item, Action)],
        dismissed_decisions=[item for item in dismissed if isinstance(item, Decision)],
        dismissed_actions=[item for item in dismissed if isinstance(item, Action)],
        points=[
            Point(
                id=point.id,
                text=point.text,
                sources=[id_ for id_ in point.sources or point.passage if id_ in utterances],
                edited=point.edited,
                quotation=point.quotation and not point.edited,
                topic=point.topic,
                moved=point.moved,
                doubtful=point.doubtful and not point.edited,
                confidential=point.confidential,
                mark=point.mark,
            )
            for point in placement.in_order(opened)
            if point.is_standing
        ],
    )


def changes(session: Session, meeting_id: str, since: int) -> shapes.Changes:
    meeting = find_meeting(session, meeting_id)
    has_changed = {}
    if since < meeting.version:
        found = run(session, _HAS_CHANGED, meeting=meeting_id, since=since).one()
        has_changed = dict(zip(_LINES, found, strict=True))

    def changed(table: type[LineRow], shape: type[_Shape], by: str = "version") -> list[_Shape]:
        """Returns the changed rows of a table that has a column for each of the shape's fields."""
        if not has_changed.get(table):
            return []
        rows = run(
            session,
            _changed(table, tuple(shape.__annotations__), by),
            meeting=meeting_id,
            since=since,
        )
        return [cast(_Shape, row._asdict()) for row in rows]

    return {
        "version": meeting.version,
        "status": status.describe(session, meeting),
        "utterances": changed(UtteranceRow, shapes.UtteranceChange),
        "points": changed(PointRow, shapes.PointChange),
        "cards": changed(CardRow, shapes.CardChange, by="number"),
        "outline": changed(OutlineRow, outline.OutlineChange),
        "outcomes": changed(OutcomeRow, shapes.OutcomeChange, by="number"),
        "contents": [],
    }


def moves_contents(found: shapes.Changes) -> bool:
    """Returns whether those changes may have put anything in the minutes elsewhere."""
    has_lost_lines = any(line["deleted"] or line["withdrawn"] for line in found["utterances"])
    return bool(found["points"] or found["outcomes"] or found["outline"] or has_lost_lines)


def with_contents(opened: OpenMeeting, found: shapes.Changes) -> shapes.Changes:
    """Returns the changes with the minutes' order, which only the pads can tell."""
    if not moves_contents(found):
        return found
    meeting = whole(opened)
    # A point that is still being written already has its place on the page.
    meeting.points += [
        Point(id=point.id, text="", sources=point.passage)
        for point in copies.points(opened).values()
        if not (point.text or point.deleted or point.withdrawn)
    ]
    return {**found, "contents": [contents(meeting)]}


def order(opened: OpenMeeting) -> shapes.Order:
    return {
        "utterances": opened.pads.transcript.ids(),
        "points": [point.id for point in placement.in_order(opened)],
    }


@cache
def _changed(table: type[LineRow], fields: tuple[str, ...], by: str) -> Executable:
    query = select(*(getattr(table, name) for name in fields)).where(copies.is_newer(table))
    return query.order_by(getattr(table, by))
