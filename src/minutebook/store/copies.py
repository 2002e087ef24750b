"""This process's copies of a meeting's utterances and points, so that only changes are read.

They follow the rows' version, as a page does. All that they give is shared: change none of it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Executable, Row, bindparam, select

from minutebook.meeting import Mark, Utterance
from minutebook.store.database import run
from minutebook.store.open_meeting import OpenMeeting
from minutebook.store.tables import LineRow, PointRow, UtteranceRow
from minutebook.store.tables.core import survives


class PointCopy(NamedTuple):
    id: str
    text: str
    edited: bool
    deleted: bool
    withdrawn: bool
    passage: list[str]
    sources: list[str]
    versions: dict[str, str]
    quotation: bool
    topic: str | None
    moved: bool
    lead: str | None
    doubtful: bool
    confidential: bool
    mark: Mark | None

    @property
    def is_standing(self) -> bool:
        return bool(self.text) and survives(self)


class _Copy:
    version = -1

    def changed(
        self, opened: OpenMeeting, table: type[LineRow], *columns: str
    ) -> Iterator[Row[Any]]:
        query = _since(table, columns)
        yield from run(opened.session, query, meeting=opened.meeting.id, since=self.version)
        self.version = opened.committed_version  # this transaction may change its rows again


class Utterances(_Copy):
    def __init__(self) -> None:
        self.standing: dict[str, Utterance] = {}
        self.texts: dict[str, str] = {}  # of those that are neither deleted nor empty
        self.all_texts: dict[str, str] = {}  # of every line that there has been
        self.joined_to: dict[str, str] = {}


class _Points(_Copy):
    def __init__(self) -> None:
        self.by_id: dict[str, PointCopy] = {}


def utterances(opened: OpenMeeting) -> Utterances:
    copy = opened.kept(Utterances)
    flags = ("deleted", "edited", "withdrawn", "joined_to")
    for row in copy.changed(opened, UtteranceRow, *Utterance.model_fields, *flags):
        copy.all_texts[row.id] = row.text
        copy.joined_to.pop(row.id, None)
        if row.joined_to:
            copy.joined_to[row.id] = row.joined_to
        copy.texts.pop(row.id, None)
        copy.standing.pop(row.id, None)
        if not row.deleted and row.text:
            copy.texts[row.id] = row.text
        if survives(row):
            copy.standing[row.id] = Utterance(**row._asdict())
    return copy


def points(opened: OpenMeeting) -> Mapping[str, PointCopy]:
    copy = opened.kept(_Points)
    for row in copy.changed(opened, PointRow, *PointCopy._fields):
        copy.by_id[row.id] = PointCopy._make(row)
    return copy.by_id


def is_newer(table: type[LineRow]) -> ColumnElement[bool]:
    """Returns the test for a row of the parameter `meeting` that has changed `since` a version."""
    return (table.meeting_id == bindparam("meeting")) & (table.version > bindparam("since"))


@cache
def _since(table: type[LineRow], columns: Sequence[str]) -> Executable:
    return select(*(getattr(table, name) for name in columns)).where(is_newer(table))
