"""A meeting's glossary: what people gave, over seeds that follow the names and the agenda."""

from collections.abc import Iterable

from sqlalchemy import CompoundSelect, bindparam, select, union

from minutebook.errors import NotFoundError, TooLargeError
from minutebook.meeting import Meeting, Term
from minutebook.pads.lines import one_line
from minutebook.speech.glossary_seeds import LONGEST_TERM, seeds
from minutebook.store import copies
from minutebook.store.database import run
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.tables import AttendeeRow, TrackRow
from minutebook.store.tables.corrections import TermRow

MOST_TERMS = 1000
MOST_HEARD_AS = 20
_MOST_ROWS = 10 * MOST_TERMS  # an export holds the seeds and the removed terms too

_TERMS = select(TermRow).filter_by(meeting_id=bindparam("meeting"))
_NAMES: CompoundSelect[str | None] = union(
    select(TrackRow.speaker).filter_by(meeting_id=bindparam("meeting"), mixed=False),
    select(AttendeeRow.name).filter_by(meeting_id=bindparam("meeting")),
)


def read(opened: OpenMeeting) -> list[Term]:
    """Returns the glossary's terms in alphabetical order, the removed ones too."""
    session, meeting = opened.session, opened.meeting
    rows = run(session, _TERMS, meeting=meeting.id)
    given = {row.key: Term.model_validate(row, from_attributes=True) for row in rows}
    seeded = seeds(_names(opened), meeting.agenda, meeting.language)[:MOST_TERMS]
    terms = {term.text.casefold(): term for term in seeded} | given
    return [terms[key] for key in sorted(terms)]


def add(
    opened: OpenMeeting, text: str, heard_as: Iterable[str], *, replacing: str | None = None
) -> None:
    """Adds a term.

    A known term gains these mishearings. One that is being replaced loses its own.
    """
    if replacing is not None:
        remove(opened, replacing)
    standing = _standing(opened)
    known = standing.get(text.casefold())
    if not known and len(standing) >= MOST_TERMS:
        raise TooLargeError(f"The glossary is full, at {MOST_TERMS:,} terms. Remove some first.")
    term = known or Term(text=text)
    _put(opened, term.model_copy(update={"text": text, "heard_as": [*term.heard_as, *heard_as]}))


def remove(opened: OpenMeeting, text: str) -> None:
    term = _standing(opened).get(text.casefold())
    if term is None:
        raise NotFoundError("That term is not in the glossary. Someone may have just removed it.")
    _put(opened, term.model_copy(update={"heard_as": [], "removed": True}))


def restore(opened: OpenMeeting, meeting: Meeting) -> None:
    """Adds the terms of an imported or an earlier meeting. Those that people gave here win."""
    taken = set(opened.session.scalars(select(TermRow.key).filter_by(meeting_id=opened.meeting.id)))
    for term in meeting.glossary:
        text = one_line(term.text)
        if len(text) > LONGEST_TERM or any(len(heard) > LONGEST_TERM for heard in term.heard_as):
            raise TooLargeError(f"glossary: a term is longer than {LONGEST_TERM} characters")
        if text and text.casefold() not in taken:
            taken.add(text.casefold())
            _put(opened, term.model_copy(update={"text": text}))
        if len(taken) > _MOST_ROWS:
            raise TooLargeError(f"glossary: it holds more than {_MOST_ROWS:,} terms")


def _standing(opened: OpenMeeting) -> dict[str, Term]:
    terms = read(opened)
    return {term.text.casefold(): term for term in terms if not term.removed}


def _put(opened: OpenMeeting, term: Term) -> None:
    heard_as = {heard.casefold(): heard for heard in map(one_line, term.heard_as) if heard}
    row = TermRow(
        meeting_id=opened.meeting.id,
        key=term.text.casefold(),
        text=term.text,
        heard_as=list(heard_as.values())[-MOST_HEARD_AS:],
        source=term.source,
        removed=term.removed,
    )
    opened.session.merge(row)


def _names(opened: OpenMeeting) -> list[str]:
    """As people have renamed them. A mixed track is named after its source, not a person."""
    meeting = opened.meeting
    names = {line.speaker for line in copies.utterances(opened).standing.values()}
    names.update(run(opened.session, _NAMES, meeting=meeting.id).scalars())
    return sorted(meeting.speaker_names.get(name, name) for name in names if name)
