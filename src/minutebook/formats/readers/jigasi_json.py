"""Jigasi's JSON: a list of events, of which some are speech."""

from collections import Counter
from typing import Any

from pydantic import AwareDatetime, Field

from minutebook.formats import meeting_json
from minutebook.formats.readers.turns import Turn, meeting_of
from minutebook.languages import LANGUAGES
from minutebook.meeting import Attendee, Meeting, Record


class _Participant(Record):
    name: str = ""


class _Alternative(Record):
    text: str


class _Event(Record):
    event: str
    timestamp: AwareDatetime  # milliseconds since 1970, or ISO 8601 in older versions
    participant: _Participant = _Participant()
    transcript: list[_Alternative] = Field(default=[], fail_fast=True)
    language: str = ""
    message_id: str = ""
    is_interim: bool = False


class _Transcript(Record):
    room_name: str = ""
    start_time: AwareDatetime | None = None
    initial_participants: list[_Participant] = Field(default=[], fail_fast=True)
    events: list[_Event] = Field(default=[], fail_fast=True)


class Presence:
    """Stays in the room, from who joined and left."""

    def __init__(self) -> None:
        self.stays: list[Attendee] = []
        self._inside: dict[str, Attendee] = {}

    def join(self, name: str, time: float) -> None:
        if name and name not in self._inside:
            self._inside[name] = Attendee(name=name, joined=time)
            self.stays.append(self._inside[name])

    def leave(self, name: str, time: float) -> None:
        if stay := self._inside.pop(name, None):
            stay.left = time


def recognizes(data: Any) -> bool:
    return isinstance(data, dict) and ("events" in data or "room_name" in data)


def read(data: Any) -> Meeting:
    transcript = meeting_json.validated(_Transcript, data)
    events, presence = transcript.events, Presence()
    moments = [transcript.start_time, *(event.timestamp for event in events)]
    started_at = min(filter(None, moments), default=None)
    for participant in transcript.initial_participants:
        presence.join(participant.name, 0)
    turns: list[Turn] = []
    # An interim result stands until its message is heard again.
    interim: dict[tuple[str, str], Turn] = {}
    for event in events:
        name = event.participant.name
        time = (event.timestamp - (started_at or event.timestamp)).total_seconds()
        if event.event == "JOIN":
            presence.join(name, time)
        elif event.event == "LEAVE":
            presence.leave(name, time)
        elif event.transcript:
            turns.append(Turn(name, time, parts=[event.transcript[0].text]))
            if earlier := interim.pop((name, event.message_id), None):
                earlier.parts = []
            if event.is_interim:
                interim[name, event.message_id] = turns[-1]
    languages = Counter(event.language.split("-")[0].lower() for event in events)
    return meeting_of(
        turns,
        title=transcript.room_name.partition("@")[0],
        language=next((code for code, _ in languages.most_common() if code in LANGUAGES), None),
        started_at=started_at,
        attendees=presence.stays,
    )
