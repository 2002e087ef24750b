"""Zoom's saved captions: `[Ada Novak] 14:02:04`, a time of day, above the text."""

import re
from collections.abc import Sequence

from minutebook.formats.readers import names
from minutebook.formats.readers.turns import (
    Line,
    Turn,
    WallClock,
    joined,
    meeting_of,
    opening,
    seconds,
)
from minutebook.meeting import Meeting

_HEADER = re.compile(r"\[(.{0,100})\]\s++(\d\d?:\S{0,8}(?:\s?[AaPp][Mm])?)")


def recognizes(lines: Sequence[Line]) -> bool:
    headers = sum(1 for line in lines if _HEADER.fullmatch(line.text))
    return headers > 0 and 2 * headers >= names.count_named([line.text for line in lines])


def read(lines: Sequence[Line]) -> Meeting:
    clock = WallClock()
    before: list[Line] = []
    turns: list[Turn] = []
    for line in lines:
        if header := _HEADER.fullmatch(line.text):
            turns.append(Turn(header[1], clock.elapsed(seconds(header[2], line))))
        elif turns:
            turns[-1].parts.append(line.text)
        else:
            before.append(line)
    return meeting_of(opening(before) + joined(turns))
