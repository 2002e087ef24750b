"""Google Meet's text and DOCX: `Name: text` lines under a time, perhaps after notes."""

import re
from collections.abc import Sequence

from minutebook.errors import InputError
from minutebook.formats.readers import names, typed
from minutebook.formats.readers.turns import Line, ends_sentence, meeting_of
from minutebook.meeting import Attendee, Meeting

_TIME = re.compile(r"\d\d:\d\d:\d\d")
_HEADING = re.compile(r"(?:(.{1,300}) [-–] |\W{0,4})Trans[ck]ri\w{2,7}")
_DATED = re.compile(r" (?:\(|- )\d{4}[-/]\d\d[-/]\d\d.*")
_END = re.compile(
    r"[^:]{0,30}(?:trans[ck]ri|meeting ended)[^:]{0,40}\d\d:\d\d:\d\d[^:]{0,99}", re.IGNORECASE
)
_NOTES_FOOTER = "You should review Gemini"
_DISCLAIMER = "This editable transcript was computer generated"


def recognizes(lines: Sequence[Line]) -> bool:
    texts = [line.text for line in typed.without_markdown(lines)]
    timed = any(map(_TIME.fullmatch, texts))
    signed = _closing(texts) < len(texts) or any(text.startswith(_DISCLAIMER) for text in texts)
    headed = any(map(_HEADING.fullmatch, texts)) and (timed or "Attendees" in texts[:20])
    return _has_notes(texts) or (
        (signed or headed) and any(names.labelled(text).speaker for text in texts)
    )


def read(lines: Sequence[Line]) -> Meeting:
    lines = typed.without_markdown(lines)
    timed = next((i for i, line in enumerate(lines) if _TIME.fullmatch(line.text)), len(lines))
    headings = {
        index: found
        for index, line in enumerate(lines[:timed])
        if (found := _HEADING.fullmatch(line.text))
    }
    notes_until_time = not headings and _has_notes([line.text for line in lines[:timed]])
    if notes_until_time and timed == len(lines):
        raise InputError("these are Meet's notes without their transcript; download all tabs")
    # Older transcripts give their first time after five minutes. Before 0:00 there is no speech.
    from_the_start = timed < len(lines) and lines[timed].text == "00:00:00"
    start = timed if from_the_start or notes_until_time else max(headings, default=-1) + 1
    end = start + _closing([line.text for line in lines[start:]])
    if again := next((line for line in lines[end:] if _TIME.fullmatch(line.text)), None):
        raise again.fault("a second transcript begins here; put each in a file of its own")
    turns = typed.turns(
        [line for line in lines[start:end] if not line.text.startswith(_DISCLAIMER)], wrapped=False
    )
    if timed < len(lines):
        for turn in turns:
            turn.start = turn.start or 0
    title = next((found[1] for found in headings.values() if found[1]), "")
    attendees = _attendees(lines[:start], {turn.speaker or "" for turn in turns})
    return meeting_of(turns, title=_DATED.sub("", title), attendees=attendees)


def _closing(texts: Sequence[str]) -> int:
    """Where Meet says that it stopped. A title or a speaker may name a transcript's time too."""
    ends = [i for i, text in enumerate(texts) if _END.fullmatch(text) and not ends_sentence(text)]
    if not ends:
        return len(texts)
    last_turn = max((i for i, text in enumerate(texts) if names.labelled(text).speaker), default=0)
    last_heading = max((i for i, text in enumerate(texts) if _HEADING.fullmatch(text)), default=0)
    sure = (i for i in ends if " ended after " in texts[i] or not last_heading <= i <= last_turn)
    return next(sure, len(texts))


def _has_notes(texts: Sequence[str]) -> bool:
    return "📝 Notes" in texts[:5] or any(text.startswith(_NOTES_FOOTER) for text in texts)


def _attendees(lines: Sequence[Line], speakers: set[str]) -> list[Attendee]:
    texts = [line.text for line in lines]
    # Commas part the names, so a name that holds one makes the list ambiguous.
    if "Attendees" not in texts[:-1] or any("," in speaker for speaker in speakers):
        return []
    listed = texts[texts.index("Attendees") + 1].split(", ")
    return [Attendee(name=name) for name in listed if not name.endswith("'s Presentation")]
