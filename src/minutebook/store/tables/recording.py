"""Who records and who attends, and the audio that waits to be transcribed."""

from enum import StrEnum

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from minutebook.store.tables.core import OfMeeting


class SittingRow(OfMeeting):
    __tablename__ = "sittings"

    id: Mapped[str] = mapped_column(primary_key=True)
    recorder: Mapped[str]
    source: Mapped[str]
    room: Mapped[str | None]
    paused: Mapped[bool]
    seen_at: Mapped[float]
    stopped: Mapped[bool] = mapped_column(default=False)


class TrackRow(OfMeeting):
    __tablename__ = "tracks"

    id: Mapped[str] = mapped_column(primary_key=True)
    speaker: Mapped[str | None]
    sitting_id: Mapped[str | None]
    seen_at: Mapped[float]
    mixed: Mapped[bool] = mapped_column(default=False)  # several people may speak on it
    last_chunk_at: Mapped[float] = mapped_column(default=0.0)
    end_seq: Mapped[int | None] = mapped_column(default=None)
    next_seq: Mapped[int] = mapped_column(default=0)
    segmenter: Mapped[bytes | None] = mapped_column(default=None)
    # Counts commits by workers, so that only one of two who did the same work commits.
    step: Mapped[int] = mapped_column(default=0)
    speaking: Mapped[bool] = mapped_column(default=False)  # an utterance is open
    interim: Mapped[str] = mapped_column(default="")  # its words so far
    interim_end: Mapped[float] = mapped_column(default=0.0)


class AttendeeRow(OfMeeting):
    """One stay in the room, from joining to leaving."""

    __tablename__ = "attendees"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    joined: Mapped[float]
    left: Mapped[float | None]


class Stage(StrEnum):
    WAITING = "waiting"
    RESTING = "resting"  # waiting, but it seems to hold no speech, so it is not late
    HELD = "held"  # segmented, and part of an utterance that may yet close
    PARKED = "parked"  # transcribing it kept failing
    DONE = "done"  # the audio is gone; the row stays, to tell a repeat from a late chunk


class ChunkRow(OfMeeting):
    __tablename__ = "chunks"
    __table_args__ = (Index("chunks_by_stage", "meeting_id", "stage", "track_id", "seq"),)

    track_id: Mapped[str] = mapped_column(primary_key=True)
    seq: Mapped[int] = mapped_column(primary_key=True)
    start: Mapped[float]
    received_at: Mapped[float]
    audio: Mapped[bytes]
    stage: Mapped[str] = mapped_column(default=Stage.WAITING)
