"""Questions and their answers, and the latest check of the minutes against the record."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from minutebook.store.tables.core import OfMeeting


class QuestionRow(OfMeeting):
    """Its id is random and told to the asker alone. No reader of the meeting is sent this row."""

    __tablename__ = "questions"

    id: Mapped[str] = mapped_column(primary_key=True)
    asked_at: Mapped[float]
    text: Mapped[str | None]  # None asks to catch up on `missed`
    missed: Mapped[list[str]] = mapped_column(default_factory=list)
    pending: Mapped[bool] = mapped_column(default=True)
    error: Mapped[str | None] = mapped_column(default=None)
    answer: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    # How many lines the answer was drawn from, a hash of them, and one of what was found in them.
    line_count: Mapped[int] = mapped_column(default=0)
    talk_hash: Mapped[str] = mapped_column(default="")
    found_hash: Mapped[str] = mapped_column(default="")
    cited_hash: Mapped[str] = mapped_column(default="")  # of the lines of its sentences
    point_id: Mapped[str | None] = mapped_column(default=None)


class AuditRow(OfMeeting):
    """Losing it costs only time."""

    __tablename__ = "audits"

    version: Mapped[int]  # the meeting's, when it was read
    made_at: Mapped[float]
    report: Mapped[dict[str, Any]]
    memo: Mapped[dict[str, Any]]  # the judge's verdicts
