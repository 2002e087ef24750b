"""The glossary, and the pads' earlier versions."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from minutebook.store.tables.core import OfMeeting


class TermRow(OfMeeting):
    """A term that a person gave, changed or removed. Seeds have no row until then."""

    __tablename__ = "terms"

    key: Mapped[str] = mapped_column(primary_key=True)  # the text, case-folded
    text: Mapped[str]
    heard_as: Mapped[list[str]]
    source: Mapped[str]
    removed: Mapped[bool]


class MomentRow(OfMeeting):
    """What a pad showed just before someone changed it."""

    __tablename__ = "moments"

    pad: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[float]
    cause: Mapped[str]
    words: Mapped[int]
    added: Mapped[int]  # words, since the moment before
    removed: Mapped[int]
    deleted: Mapped[int]  # words, by the edit that followed
    # The lines, whole or as a change to the moment before: see pads/moments.py.
    data: Mapped[bytes] = mapped_column(deferred=True)
    # Before a restore: the text that it gave each line, so that it can be undone.
    restored: Mapped[dict[str, Any]] = mapped_column(default_factory=dict, deferred=True)
