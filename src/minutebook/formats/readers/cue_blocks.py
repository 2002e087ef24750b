"""Finds the cues of a caption file, and has webvtt-py read them.

Left to itself the library skips a damaged cue, and text after a stray blank line, without a word.
So each line is placed here first, and a cue that does not come back from it is a fault.
"""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import webvtt

from minutebook.formats.readers.turns import Line, Turn

_STAMP = r"-?\d{1,9}(?::-?\d{1,2}){1,2}(?:[.,]-?\d{1,9})?"
_TIMING = re.compile(rf"({_STAMP})\s*+-->\s*+({_STAMP})(?:\s++[A-Za-z]\w*+:\S++)*+")
_MEANT_AS_TIMING = re.compile(r"\d+:\d+:\d+[.,]\d+(?:\s*+(?:[-–—>→]|\d+:)|$)|\S{0,9}:\S{1,12} ?-->")
_ANY_TIMING = re.compile(
    r"(?:-?\d{1,9}[:.,]){2,3}-?\d{1,9}\s*+(?:-->|[-–—>→,]{1,4}\s*+[\d:]{5,12}[.,]\d{1,3}$)"
)
_IDENTIFIER = re.compile(r"\d{1,9}|[0-9a-f-]{36}\S{0,20}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
# In `a < b`, the bracket is speech.
_NO_TAG = re.compile(
    r"<(?!/?(?:[biu]|c|v|lang|ruby|rt|font|span)(?:[. \t][^<>]{0,200})?>|[\d:.]{5,20}>)", re.I
)
_SUBRIP_STYLE = re.compile(r"\{\\[^{}]{0,100}\}")
_VOICE = re.compile(r"(?=<v[. \t])")
_ENTITY = re.compile(r"&#?\w{1,32};")
_BAD_TIMES = "a caption's times should look like 00:01:05.000 --> 00:01:09.000"


@dataclass
class Block:
    timing: Line
    payload: list[str] = field(default_factory=list)


def starts_early(lines: Sequence[Line]) -> bool:
    """Whether cues begin at the top, or under no more than a heading."""
    return any(_ANY_TIMING.match(line.text) for line in lines[:20])


def has_header(lines: Sequence[Line]) -> bool:
    return any(line.text.startswith("WEBVTT") for line in lines[:20])


def blocks(lines: Sequence[Line]) -> list[Block]:
    timed = [bool(_TIMING.fullmatch(line.text)) for line in lines] + [False]
    for line, is_timing in zip(lines, timed, strict=False):
        if not is_timing and _MEANT_AS_TIMING.match(line.text):
            raise line.fault(_BAD_TIMES)
    first = timed.index(True) if any(timed) else 0
    numbered = first > 0 and bool(_IDENTIFIER.fullmatch(lines[first - 1].text))
    is_webvtt = has_header(lines)
    found: list[Block] = []
    payload: list[str] | None = None  # None outside a cue
    for index, line in enumerate(lines):
        if timed[index]:
            found.append(Block(line))
            payload = found[-1].payload
            continue
        if payload is None:
            continue
        counter = bool(_IDENTIFIER.fullmatch(line.text))
        if timed[index + 1]:
            # An identifier stands nearer to its own cue than to the one before.
            above, below = line.blanks_before, lines[index + 1].blanks_before
            if counter and (above > below or (above == below and numbered)):
                continue
            # WebVTT allows any words as one, so here the spacing must leave no doubt.
            if is_webvtt and above > 2 * below and (payload or not below):
                continue
        if line.blanks_before and is_webvtt and _NOT_A_CUE.match(line.text):
            payload = None
        elif line.blanks_before and payload and counter and numbered:
            raise line.fault("this caption has no times; the file is damaged or cut short")
        else:
            payload.append(line.text)
    return found


def cues(found: Sequence[Block]) -> list[Turn]:
    """One for each voice of each block, with a part for each of its lines."""
    timings = [_TIMING.match(block.timing.text) for block in found]
    stamps = [timing.groups() for timing in timings if timing]
    # Teams wrote 0:1:5.90 for 65 seconds and 90 milliseconds.
    unpadded = any(re.search(r":\d[:.]", stamp) for pair in stamps for stamp in pair)
    tidy = ["WEBVTT"]
    for index, (block, pair) in enumerate(zip(found, stamps, strict=True)):
        timing = " --> ".join(_standard(stamp, unpadded) for stamp in pair)
        text = "\n".join(block.payload).replace("-->", "--&gt;")
        if "," in pair[0]:
            text = _SUBRIP_STYLE.sub("", text)
        voices = [voice.strip() for voice in _VOICE.split(_NO_TAG.sub("&lt;", text))]
        for voice in [voice for voice in voices if voice.strip("- ")] or [""]:
            tidy += ["", str(index), timing, *filter(None, voice.split("\n"))]
    captions = webvtt.from_string("\n".join(tidy)).captions
    if lost := set(range(len(found))) - {int(caption.identifier or 0) for caption in captions}:
        raise found[min(lost)].timing.fault(_BAD_TIMES)
    turns = []
    for caption in captions:
        start, end = (t.in_milliseconds() / 1000 for t in (caption.start_time, caption.end_time))
        if end < start:
            raise found[int(caption.identifier or 0)].timing.fault(
                "a caption ends before it starts"
            )
        parts = [part for line in caption.text.split("\n") if (part := _plain(line))]
        turns.append(Turn(_plain(caption.voice or "") or None, start, end, parts))
    return turns


def _standard(stamp: str, unpadded: bool) -> str:
    if "-" in stamp:  # Teams, for speech that began before the transcription did
        return "00:00.000"
    whole, _, fraction = stamp.replace(",", ".").partition(".")
    return f"{whole}.{(fraction.zfill(3) if unpadded else fraction.ljust(3, '0'))[:3]}"


def _plain(text: str) -> str:
    """The word joiner is what our own SubRip files have in place of escapes."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text).replace("\u2060", "").strip()
