"""Takes in what the writer makes of a passage, and what the second look makes of all passages.

A row's *draft* is its item as the passage gave it. What the row shows may be less or more.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from propcache import cached_property
from sqlalchemy import select

from minutebook.formats.sections import subject_at
from minutebook.meeting import Utterance
from minutebook.minutes.confidential.separation import separate_excerpts
from minutebook.minutes.excerpts import CONTEXT_LINES, Excerpt, talk_lines
from minutebook.minutes.items import Item, as_json, from_json, item_of
from minutebook.minutes.likeness import likeness
from minutebook.minutes.passages import is_trivial
from minutebook.minutes.revision import Held, Revision
from minutebook.minutes.second_look import Entry
from minutebook.store import copies, outcomes
from minutebook.store.database import run
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.points import passages
from minutebook.store.tables import OutcomeRow, PointRow, UtteranceRow
from minutebook.store.topics import outline

Key = tuple[str, str]
_SAME = 0.5


@dataclass(frozen=True)
class Task:
    """All that writing one passage rests on. Two are equal if a result for one fits the other.

    Its excerpts are slow to build, so that waits until they are used, outside any transaction.
    """

    lead_id: str
    passage: list[Utterance]
    before: list[Utterance] = field(compare=False)
    subject: str = field(compare=False)
    language: str
    stale: set[str]
    held: list[Held]
    cited_lines: list[Utterance]
    is_asked_for: bool
    """A person selected these lines, and is waiting for their first point."""
    is_answer: bool
    """Its points are the sentences of an answer that a person added."""
    confidential_before: int
    """How many earlier lines are confidential, as what it may read besides depends on that."""

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        if is_trivial(self.passage, self.language):
            return []
        return separate_excerpts(self.passage, self.before, self.language, self.subject)

    @property
    def cited(self) -> Excerpt:
        return Excerpt(talk_lines(self.cited_lines, self.language), self.language)


def task(opened: OpenMeeting, lead_id: str) -> Task | None:
    """Returns None if the passage's items are up to date."""
    lead, language = (
        opened.session.get_one(PointRow, (opened.meeting.id, lead_id)),
        opened.meeting.language,
    )
    own = passages.of_passage(opened, lead)
    stale = set(lead.stale).union(*(row.sources or row.passage for row in own if row.pending))
    if not stale:
        return None
    order = opened.pads.transcript.ids()
    places = {line_id: place for place, line_id in enumerate(order)}
    passage = passages.read_passage(opened, lead.passage)
    start = places.get(passage[0].id, 0) if passage else 0
    before = passages.read_passage(opened, order[max(0, start - CONTEXT_LINES) : start])
    subject = subject_at(outline.topics(opened), places, start)
    is_asked_for = lead.pending and not lead.sources and passages.is_selection(opened, lead)
    held = _held(opened, own, places, with_points=not is_asked_for)
    if is_asked_for:
        held = [replace(each, is_frozen=True) for each in held]
    if lead.is_answer:
        held = [each for each in held if each.key in {("point", row.id) for row in own}]
    cited = {source for each in held for source in each.item.sources if source in places}
    lines = passages.read_passage(opened, sorted(cited, key=places.__getitem__))
    standing = copies.utterances(opened).standing
    earlier = sum(standing[id_].confidential for id_ in order[:start] if id_ in standing)
    return Task(
        lead_id,
        passage,
        before,
        subject,
        language,
        stale,
        held,
        lines,
        is_asked_for,
        lead.is_answer,
        earlier,
    )


def accept(opened: OpenMeeting, done: Task, revision: Revision, model: str, seconds: float) -> None:
    lead = opened.session.get_one(PointRow, (opened.meeting.id, done.lead_id))
    # What a person asked for is not for the second look to take away.
    has_drafts = not passages.is_selection(opened, lead)
    added = [item for item in revision.added if item.kind == "point"]
    written = passages.add(opened, lead, added)
    for row, item in zip(written, added, strict=True):
        row.draft = as_json(item) if has_drafts else None
    for item in revision.added:
        if item.kind != "point":
            outcomes.create(opened, item).draft = as_json(item)
    for key, changed in revision.changed.items():
        old = _row(opened, key)
        is_set_aside = old.withdrawn and old.draft is not None
        if changed is None or not is_set_aside:
            _show(opened, old, changed)
        if changed:
            _forget_overheard(old)
        old.draft = as_json(changed) if changed and (has_drafts or old.draft) else None
        written += [old] if isinstance(old, PointRow) else []
    for row in written:
        row.model, row.seconds = model, seconds
    passages.settle(opened, lead)
    outcomes.look_again(opened)
    (outline.look_after_rewrite if done.held else outline.look_again)(opened)


def entries(opened: OpenMeeting) -> dict[Key, Entry]:
    """Returns every draft, in the order of the talk."""
    places = {line_id: place for place, line_id in enumerate(opened.pads.transcript.ids())}
    query = select(UtteranceRow.id, UtteranceRow.point_id).filter_by(meeting_id=opened.meeting.id)
    passage_of, found = dict(run(opened.session, query).all()), []
    for row in _rows(opened):
        item = from_json(row.draft) if row.draft else None
        if item and (last := _last(item.sources, places)):
            entry = Entry(item, passage_of[last] or "", row.edited or row.deleted, row.deleted)
            found.append((places[last], (item.kind, row.id), entry))
    return {key: entry for _, key, entry in sorted(found, key=lambda each: each[:2])}


def confidential_keys(opened: OpenMeeting) -> dict[Key, bool]:
    """Returns the confidential drafts, each with whether a person marked that very item.

    What a row shows may be more than its draft, as the second look merges items.
    """
    said = copies.utterances(opened).standing
    return {
        (row.draft["kind"], row.id): row.mark == "confidential"
        for row in (_rows(opened) if opened.meeting.has_marks else ())
        if row.draft
        and row.confidential
        and (
            row.draft["sources"] == row.sources
            or row.overheard
            or any(said[id_].confidential for id_ in row.draft["sources"] if id_ in said)
        )
    }


def accept_second_look(opened: OpenMeeting, standing: Mapping[Key, Item | None]) -> None:
    for row in _rows(opened):
        key = (row.kind if isinstance(row, OutcomeRow) else "point", row.id)
        is_left = row.edited or row.deleted or (isinstance(row, PointRow) and row.pending)
        if (
            key in standing
            and not is_left
            and standing[key] != (None if row.withdrawn else _item(row))
        ):
            _show(opened, row, standing[key])
            outline.look_again(opened)


def citing(opened: OpenMeeting, lines: Sequence[Utterance]) -> list[Item]:
    """Returns the standing items that cite any of those lines, and are as open as they are."""
    ids, is_open = {line.id for line in lines}, not any(line.confidential for line in lines)
    rows = (row for row in _rows(opened) if row.is_standing and not (is_open and row.confidential))
    return [_item(row) for row in rows if ids.intersection(row.sources)]


def give_way_to(opened: OpenMeeting, added: OutcomeRow) -> None:
    """Takes back a suggestion of the same thing that a person has added."""
    for row in outcomes.all_outcomes(opened):
        is_near = row.kind == added.kind and set(row.sources) & set(added.sources)
        if (
            is_near
            and not row.is_touched
            and likeness(_item(row), _item(added), opened.meeting.language) >= _SAME
        ):
            # It keeps out whatever the suggestion had overturned.
            added.draft, row.draft, row.withdrawn = row.draft or added.draft, None, True


def _rows(opened: OpenMeeting) -> list[PointRow | OutcomeRow]:
    return [*passages.all_points(opened), *outcomes.all_outcomes(opened)]


def _held(
    opened: OpenMeeting, own: Sequence[PointRow], places: Mapping[str, int], *, with_points: bool
) -> list[Held]:
    """An item belongs to the passage of its last line. Another passage's point is left alone."""
    lines, own_ids = set(own[0].passage), {row.id for row in own}
    others = [
        passages.row_of(opened, point)
        for point in (copies.points(opened).values() if with_points else ())
        if point.id not in own_ids and not point.withdrawn and lines.intersection(point.sources)
    ]
    found = []
    rows: list[PointRow | OutcomeRow] = [*own, *others, *outcomes.all_outcomes(opened)]
    for row in rows:
        item = from_json(row.draft) if row.draft else _item(row)
        is_own = isinstance(row, PointRow) and row.id in own_ids
        last = _last(item.sources, places) or "".join(item.sources[:1])
        if item.sources and (is_own or last in lines):
            is_frozen = row.edited or row.deleted or (isinstance(row, PointRow) and not is_own)
            # What has overheard confidential talk must not stay just because it is true.
            is_gone = (row.withdrawn and not row.draft) or bool(row.overheard)
            found.append(Held((item.kind, row.id), item, is_frozen, is_gone))
    return found


def _last(sources: Sequence[str], places: Mapping[str, int]) -> str | None:
    return max((id_ for id_ in sources if id_ in places), key=places.__getitem__, default=None)


def _row(opened: OpenMeeting, key: Key) -> PointRow | OutcomeRow:
    if key[0] == "point":
        return opened.session.get_one(PointRow, (opened.meeting.id, key[1]))
    return opened.session.get_one(OutcomeRow, (opened.meeting.id, key[1]))


def _item(row: PointRow | OutcomeRow) -> Item:
    if isinstance(row, OutcomeRow):
        return item_of(outcomes.shaped(row))
    return Item("point", row.text, row.sources, quotation=row.quotation, doubtful=row.doubtful)


def _forget_overheard(row: PointRow | OutcomeRow) -> None:
    if isinstance(row, PointRow) and row.overheard:
        row.overheard_before = sorted({*row.overheard_before, *row.overheard})
    row.overheard = []


def _show(opened: OpenMeeting, row: PointRow | OutcomeRow, item: Item | None) -> None:
    row.withdrawn = item is None
    if item and row.mark == "open" and item.text != row.text:  # a person opened another wording
        row.mark = None
    if item and isinstance(row, PointRow):
        passages.show(opened, row, item)
    elif item and isinstance(row, OutcomeRow):
        outcomes.show(opened, row, item)
