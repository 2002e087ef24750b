"""Jigasi's text: `<2:02:04 PM> Ada Novak: text`, wrapped at 80 columns. Its times are in UTC."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from minutebook.formats.readers import names
from minutebook.formats.readers.jigasi_json import Presence
from minutebook.formats.readers.turns import Line, Turn, WallClock, meeting_of, seconds
from minutebook.meeting import Meeting

_EVENT = re.compile(r"<(\d\d?:\d[^<>]{1,16})>\s*+(.*)")
_HELD = re.compile(r"Transcript of conference held at (.{1,40}?)(?: in room ([^@]*).*)?")
_PRESENT = "Initial people present at"
_STARTED = re.compile(r"Transcript, started at (.{1,20}):")
_FOOTER = re.compile(r"_{20,}|End of transcript at .{0,60}\d:\d\d.{0,8}")
_MOVE = re.compile(r"(.{0,200}) (?:(joined|left) the conference|raised their hand)")
# The server's locale decides.
_DATES = ("%b %d, %Y", "%d %b, %Y", "%d %b %Y", "%d-%b-%Y", "%d.%m.%Y", "%Y-%m-%d")


def recognizes(lines: Sequence[Line]) -> bool:
    if any(_HELD.fullmatch(line.text) for line in lines[:20]):
        return True
    events = sum(1 for line in lines if _EVENT.fullmatch(line.text))
    return events > 0 and 2 * events >= names.count_named([line.text for line in lines])


def read(lines: Sequence[Line]) -> Meeting:
    clock, presence = WallClock(), Presence()
    title, date, started_at = "", "", None
    listing = False
    turns: list[Turn] = []
    for line in lines:
        if event := _EVENT.fullmatch(line.text):
            turns.append(_turn(event[2], clock.elapsed(seconds(event[1], line)), presence, line))
        elif _FOOTER.fullmatch(line.text):
            continue
        elif held := _HELD.fullmatch(line.text):
            if turns:
                raise line.fault("a second transcript begins here; put each in a file of its own")
            date, title = held[1], held[2] or ""
        elif turns:
            turns[-1].parts.append(line.text)
        elif started := _STARTED.fullmatch(line.text):
            time_of_day = seconds(started[1], line)
            clock.elapsed(time_of_day)
            started_at, listing = _moment(date, time_of_day), False
        elif listing:
            presence.join(line.text, 0)
        else:
            listing = line.text.startswith(_PRESENT)
    return meeting_of(turns, title=title, started_at=started_at, attendees=presence.stays)


def _turn(event: str, start: float, presence: Presence, line: Line) -> Turn:
    speaker, colon, text = f"{event} ".partition(": ")
    if colon:
        return Turn(speaker, start, parts=[text])
    move = _MOVE.fullmatch(event)
    if not move:
        raise line.fault("neither speech nor someone joining or leaving; is the file cut short?")
    if move[2] == "joined":
        presence.join(move[1], start)
    elif move[2] == "left":
        presence.leave(move[1], start)
    return Turn(None, start)


def _moment(date: str, time_of_day: float) -> datetime | None:
    for pattern in _DATES:
        with suppress(ValueError, OverflowError):
            day = datetime.strptime(date, pattern).replace(tzinfo=UTC)
            return day + timedelta(seconds=time_of_day)
    return None
