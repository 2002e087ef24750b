"""A point's life: its passage closes, it is written, and it follows its lines until edited."""

import hashlib
import itertools
import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from propcache import cached_property
from sqlalchemy import bindparam, select

from minutebook.meeting import Utterance
from minutebook.minutes import passages
from minutebook.minutes.items import Item
from minutebook.pads.lines import one_line
from minutebook.pads.versions import version_id
from minutebook.store import copies, minutes_lock, outcomes
from minutebook.store.board import card_schedule
from minutebook.store.copies import PointCopy
from minutebook.store.database import run
from minutebook.store.jobs import Kind, schedule
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.tables import PointRow, UtteranceRow
from minutebook.store.topics import outline

# Longer than the wait before a review, so that steady typing keeps putting the rewrite off.
DEBOUNCE_SECONDS = 1.5
MOST_IDS_A_QUERY = 500  # for more, reading all lines is quicker

_TALK = select(*(getattr(UtteranceRow, name) for name in Utterance.model_fields)).where(
    UtteranceRow.meeting_id == bindparam("meeting"), UtteranceRow.is_talk()
)
_SOME_TALK = _TALK.where(UtteranceRow.id.in_(bindparam("ids", expanding=True)))
_OPEN_TALK = _TALK.where(UtteranceRow.point_id.is_(None))


def all_points(opened: OpenMeeting) -> Sequence[PointRow]:
    return opened.session.scalars(select(PointRow).filter_by(meeting_id=opened.meeting.id)).all()


def row_of(opened: OpenMeeting, point: PointCopy) -> PointRow:
    return opened.session.get_one(PointRow, (opened.meeting.id, point.id))


def read_passage(opened: OpenMeeting, utterance_ids: Sequence[str]) -> list[Utterance]:
    """Returns those lines as they stand, without the deleted ones."""
    if len(utterance_ids) <= MOST_IDS_A_QUERY:
        rows = run(opened.session, _SOME_TALK, meeting=opened.meeting.id, ids=list(utterance_ids))
    else:
        rows = run(opened.session, _TALK, meeting=opened.meeting.id)
    found = {row.id: row for row in rows}
    return [Utterance(**found[id_]._asdict()) for id_ in utterance_ids if id_ in found]


def of_passage(opened: OpenMeeting, lead: PointRow) -> list[PointRow]:
    """Returns the points that were written together, their lead first."""
    query = select(PointRow).filter_by(meeting_id=opened.meeting.id, lead=lead.id)
    return [lead, *opened.session.scalars(query)]


def are_all_written(opened: OpenMeeting) -> bool:
    """Returns whether no line waits for its passage to close, and no passage for its points."""
    pending = select(PointRow.id).filter_by(meeting_id=opened.meeting.id, pending=True, error=None)
    pending = pending.filter_by(deleted=False, edited=False)
    return not (
        run(opened.session, _OPEN_TALK, meeting=opened.meeting.id).first()
        or opened.session.scalar(pending.limit(1))
    )


def is_selection(opened: OpenMeeting, point: PointRow) -> bool:
    query = select(UtteranceRow.point_id).filter_by(meeting_id=opened.meeting.id)
    owners = opened.session.scalars(query.where(UtteranceRow.id.in_(point.passage)))
    return (point.lead or point.id) not in set(owners)


def passage_hash(passage: Sequence[Utterance]) -> str:
    said = [(utterance.id, utterance.speaker, utterance.text) for utterance in passage]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()


def close_passages(opened: OpenMeeting, *, final: bool = False) -> None:
    meeting = opened.meeting
    opened.settle()  # a passage ends at a mark
    rows = run(opened.session, _OPEN_TALK, meeting=meeting.id)
    lines = {row.id: Utterance(**row._asdict()) for row in rows}
    if not lines or meeting.stage != "draft":
        return
    open_lines = [lines[line_id] for line_id in opened.pads.transcript.in_order(lines)]
    closed = passages.close_passages(
        open_lines, meeting.word_count, final=final, language=meeting.language
    )
    created = create(opened, *([line.id for line in passage] for passage in closed))
    point_of = {line_id: point.id for point in created for line_id in point.passage}
    query = select(UtteranceRow).filter_by(meeting_id=meeting.id, point_id=None)
    for row in opened.session.scalars(query).all() if created else ():
        row.point_id = point_of.get(row.id)


def create(opened: OpenMeeting, *passage_ids: list[str]) -> list[PointRow]:
    """Returns a lead for each passage, which holds the place of its points. Give them in order."""
    minutes_lock.check_draft(opened.meeting)
    layout, created = _Layout(opened), []
    for utterance_ids in passage_ids:
        created.append(lead := _new_point(opened, utterance_ids))
        if passages.is_trivial(read_passage(opened, utterance_ids), opened.meeting.language):
            lead.withdrawn = True
        else:
            lead.pending, lead.stale = True, utterance_ids
            add_version(opened, lead, "", layout.next_line(lead))
            schedule(opened, Kind.POINT, lead.id)
    return created


def join_passages(opened: OpenMeeting, after: Mapping[str, Sequence[str]]) -> None:
    """Enters new lines in every passage that holds the line that they follow."""
    for point in all_points(opened) if after else ():
        point.passage = [id_ for known in point.passage for id_ in (known, *after.get(known, ()))]


def add(opened: OpenMeeting, lead: PointRow, items: Sequence[Item]) -> list[PointRow]:
    """Returns a new point of the passage for each item. The first ever takes the lead's place."""
    added, layout = [], _Layout(opened)
    for item in items:
        is_free = not (lead.sources or lead.edited or lead.deleted)
        point = lead if is_free else _new_point(opened, lead.passage)
        if not is_free:
            point.lead = lead.id
        show(opened, point, item, layout)
        added.append(point)
    return added


def show(opened: OpenMeeting, point: PointRow, item: Item, layout: "_Layout | None" = None) -> None:
    point.sources, point.quotation, point.doubtful = item.sources, item.quotation, item.doubtful
    point.withdrawn, point.version_count = False, max(1, point.version_count)
    reword(opened, point, item.text, layout)
    point.passage_hash = passage_hash(read_passage(opened, item.sources))


def reword(
    opened: OpenMeeting, point: PointRow, text: str, layout: "_Layout | None" = None
) -> None:
    if one_line(text) != point.text:
        add_version(opened, point, one_line(text), (layout or _Layout(opened)).next_line(point))


def settle(opened: OpenMeeting, lead: PointRow) -> None:
    """Notes that a passage has been written, so that none of its points waits any longer."""
    lead.stale, lead.withdrawn = [], lead.withdrawn or not lead.sources
    for point in of_passage(opened, lead):
        point.pending, point.error = False, None


def take_as_read(opened: OpenMeeting, points: Sequence[PointRow]) -> None:
    """Notes that the points' lines have changed in a way that leaves the points right."""
    lines = _sources(opened, points)
    for point in points:
        if not (point.pending or point.edited):
            point.passage_hash = passage_hash([lines[id_] for id_ in point.sources if id_ in lines])


def refresh_drawn_from(opened: OpenMeeting, utterance_ids: Collection[str]) -> None:
    """Asks for every passage that has read these lines to be written again."""
    if not utterance_ids:
        return
    card_schedule.follow_lines(opened, utterance_ids)
    if opened.meeting.stage != "draft":
        return
    changed, known = set(utterance_ids), copies.points(opened)
    stale: defaultdict[str, set[str]] = defaultdict(set)
    for point in known.values():
        if lines := changed.intersection([*point.passage, *point.sources]):
            stale[point.lead or point.id] |= lines
    citing = [row_of(opened, p) for p in known.values() if not changed.isdisjoint(p.sources)]
    standing = copies.utterances(opened).standing
    for row in outcomes.all_outcomes(opened):
        if not row.is_touched and (lines := changed.intersection(row.sources)):
            stale[_lead_of(opened, row.sources)] |= lines
            if standing.keys().isdisjoint(row.sources):
                row.withdrawn, row.draft = True, None
    for lead_id, lines in stale.items():
        lead = opened.session.get_one(PointRow, (opened.meeting.id, lead_id))
        lead.stale = sorted(lines.union(lead.stale))
        schedule(opened, Kind.POINT, lead_id, delay=DEBOUNCE_SECONDS, postpone=True)
    refresh_all(opened, citing)


def refresh_all(
    opened: OpenMeeting, points: Sequence[PointRow], *, delay: float = DEBOUNCE_SECONDS
) -> None:
    """Asks for each point to be written if its sources have changed, unless a person edited it."""
    if opened.meeting.stage != "draft":
        return
    lines = _sources(opened, points)
    for point in points:
        read = [lines[id_] for id_ in point.sources if id_ in lines]
        is_current = point.edited or point.deleted or point.passage_hash == passage_hash(read)
        # What was drawn from removed lines goes with them, and waits for no model.
        if point.sources and not read and not is_current:
            point.withdrawn, point.draft, point.passage_hash = True, None, None
            outline.look_after_rewrite(opened)
        point.pending, point.error = not (is_current or point.withdrawn), None
        if point.pending:
            schedule(opened, Kind.POINT, point.lead or point.id, delay=delay, postpone=True)
    if points:
        outcomes.look_again(opened)


def add_version(opened: OpenMeeting, point: PointRow, text: str, before: str | None) -> str:
    """Inserts a new version of the point into the pad, and returns that line's id."""
    version = str(point.version_count)
    opened.pads.minutes.insert(version_id(point.id, version), text, before=before)
    point.versions = point.versions | {version: text}
    point.version_count += 1
    point.text = text
    return version_id(point.id, version)


def _sources(opened: OpenMeeting, points: Sequence[PointRow]) -> dict[str, Utterance]:
    wanted = list({id_ for point in points for id_ in point.sources})
    return {line.id: line for line in read_passage(opened, wanted)} if points else {}


def _lead_of(opened: OpenMeeting, sources: Sequence[str]) -> str:
    """Returns the lead of the last line's passage. Imported minutes get one when needed."""
    known = opened.pads.transcript.in_order(sources) or list(sources)
    leads = (p for p in copies.points(opened).values() if known[-1] in p.passage and not p.lead)
    if lead := next(leads, None):
        return lead.id
    hidden = _new_point(opened, list(dict.fromkeys([*known, *sources])))
    hidden.withdrawn = True
    return hidden.id


def _new_point(opened: OpenMeeting, passage: list[str]) -> PointRow:
    meeting = opened.meeting
    while True:
        meeting.point_count += 1
        if not opened.session.get(PointRow, (meeting.id, f"p{meeting.point_count}")):
            point = PointRow(meeting_id=meeting.id, id=f"p{meeting.point_count}", passage=passage)
            opened.session.add(point)
            return point


class _Layout:
    """Where lines go in the minutes. It reads the pads once, for any number of new points."""

    def __init__(self, opened: OpenMeeting) -> None:
        self._opened = opened

    def next_line(self, point: PointRow) -> str | None:
        """A version follows the point's newest; a new point precedes those about later talk."""
        own = [version_id(point.id, version) for version in sorted(point.versions, key=int)]
        line_ids = self._opened.pads.minutes.ids() if own else []
        if places := [line_ids.index(line_id) for line_id in own if line_id in line_ids]:
            return next(iter(line_ids[places[-1] + 1 :]), None)
        begins = _begins(point, self._place_of)
        return next((line_id for line_id, other in self._beginnings if other > begins), None)

    @cached_property
    def _place_of(self) -> dict[str, int]:
        return dict(zip(self._opened.pads.transcript.texts(), itertools.count()))

    @cached_property
    def _beginnings(self) -> list[tuple[str, int]]:
        begins = {
            version_id(point.id, version): _begins(point, self._place_of)
            for point in copies.points(self._opened).values()
            for version in point.versions
        }
        return [(id_, begins[id_]) for id_ in self._opened.pads.minutes.ids() if id_ in begins]


def _begins(point: PointRow | PointCopy, place_of: dict[str, int]) -> int:
    return next((place_of[line_id] for line_id in point.passage if line_id in place_of), -1)
