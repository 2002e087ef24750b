"""Teams' DOCX: a paragraph for each turn, headed `Ada Novak   0:04`, among notices."""

import re
from collections.abc import Sequence
from itertools import pairwise

from minutebook.formats.readers import headers, names
from minutebook.formats.readers.turns import Line, ends_sentence, meeting_of
from minutebook.meeting import Attendee, Meeting

_NOTICE = re.compile(
    r"(.{1,100}?)\s{1,9}"
    r"(?:(?:joined|left) the meeting|(?:started|stopped) (?:transcription|recording))"
)
_TITLE = re.compile(r"(.{1,300})-\d{8}_\d{6}(?:UTC)?-.{1,60}")
_TRANSCRIPTION = re.compile("trans[ck]ri", re.IGNORECASE)


def recognizes(lines: Sequence[Line]) -> bool:
    signed = any(_TITLE.fullmatch(line.text) for line in lines[:20]) or any(
        _NOTICE.fullmatch(line.text) for line in lines if len(line.text) < 150
    )
    return signed and headers.outweigh_labels(headers.find(lines), lines)


def read(lines: Sequence[Line]) -> Meeting:
    found = headers.find(lines)
    speakers = set(found.values()) - {""}
    # How many blank lines part the lines of one turn. In text that was copied out, turns may be
    # no further apart than that.
    inside = min((b.blanks_before for a, b in pairwise(lines) if a.number in found), default=0)
    in_paragraphs = any(line.blanks_before > inside for line in lines if line.number in found)
    for line in lines:
        if in_paragraphs and line.blanks_before <= inside and found.get(line.number) == "":
            del found[line.number]  # a time that someone said
    present: dict[str, Attendee] = {}
    kept = list(lines[:1])
    for above, line in pairwise(lines):
        # Inside a turn, "Ben joined the meeting" is what someone said.
        apart = line.blanks_before > inside if in_paragraphs else above.number not in found
        notice = _NOTICE.fullmatch(line.text) if apart else None
        if notice and (in_paragraphs or notice[1] in speakers or names.is_name(notice[1])):
            present.setdefault(notice[1], Attendee(name=notice[1]))
        elif not (apart and line is lines[-1] and _is_translated_notice(line.text, speakers)):
            kept.append(line)
    titles = (_TITLE.fullmatch(line.text) for line in lines[:20])
    return meeting_of(
        headers.turns(kept, found),
        title=next((title[1] for title in titles if title), ""),
        attendees=list(present.values()),
    )


def _is_translated_notice(text: str, speakers: set[str]) -> bool:
    """Such as `Ada Novak Transkription beendet`."""
    named = text.startswith(tuple(speakers))
    return named and bool(_TRANSCRIPTION.search(text)) and not ends_sentence(text)
