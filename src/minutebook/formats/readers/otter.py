"""Otter's text and DOCX: `Ada Novak  0:04`, or the time alone, above each turn."""

import re
from collections.abc import Sequence

from minutebook.formats.readers import headers
from minutebook.formats.readers.turns import Line, meeting_of
from minutebook.meeting import Meeting

_CREDIT = re.compile(r"Transcribed by (?:https?://)?otter\.ai/?", re.IGNORECASE)


def recognizes(lines: Sequence[Line]) -> bool:
    return headers.outweigh_labels(headers.find(lines), lines)


def read(lines: Sequence[Line]) -> Meeting:
    lines = [line for line in lines if not _CREDIT.fullmatch(line.text)]
    return meeting_of(headers.turns(lines, headers.find(lines)))
