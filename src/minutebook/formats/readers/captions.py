"""WebVTT and SubRip. Teams names the speaker in a voice span, and Zoom before a colon."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from minutebook.formats.readers import cue_blocks, names
from minutebook.formats.readers.turns import Line, Turn, ends_sentence, joined, meeting_of, runs_on
from minutebook.meeting import Meeting

_LANGUAGE = re.compile(r"Language: *([a-z]{2,3})(?:-\w+)*")


def recognizes(lines: Sequence[Line]) -> bool:
    return cue_blocks.has_header(lines) or cue_blocks.starts_early(lines)


def read(lines: Sequence[Line]) -> Meeting:
    blocks = cue_blocks.blocks(lines)
    cues = cue_blocks.cues(blocks)
    if any("><c>" in text for block in blocks for text in block.payload):
        _unroll(cues)
    cues = [cue for cue in cues if cue.parts]
    if not any(cue.speaker for cue in cues):
        cues = _named(cues)
    stated = (_LANGUAGE.fullmatch(line.text) for line in lines[:5])
    return meeting_of(joined(cues), language=next((found[1] for found in stated if found), None))


def _unroll(cues: Sequence[Turn]) -> None:
    """Live captions scroll: each cue shows the last line of the one before it again."""
    shown = None
    for cue in cues:
        if cue.parts and cue.parts[0] == shown:
            del cue.parts[0]
        shown = cue.parts[-1] if cue.parts else shown


def _named(cues: list[Turn]) -> list[Turn]:
    openings = names.attribute([cue.parts[0] for cue in cues])
    speakers = [said.speaker for said in openings if said.speaker]
    # In captions without names, a lone "Paris: a city of light" is speech.
    if not speakers or (len(speakers) == len(set(speakers)) and 3 * len(speakers) < len(cues)):
        return cues
    for cue, said in zip(cues, openings, strict=True):
        cue.speaker, cue.parts[0] = said
    known = set(speakers)
    cues = [turn for cue in cues for turn in _by_speaker(cue, known)]
    # Some files give a name only where the speaker changes.
    at_changes = len(speakers) <= len(cues) - 3 and not any(
        one.speaker and one.speaker == other.speaker for one, other in pairwise(cues)
    )
    for before, cue in pairwise(cues):
        if not cue.speaker and (at_changes or runs_on(before, cue)):
            cue.speaker = before.speaker
    return cues


def _by_speaker(cue: Turn, known: set[str]) -> Iterator[Turn]:
    """A cue may give a line each to two people."""
    turn = Turn(cue.speaker, cue.start, cue.end, cue.parts[:1])
    for above, part in pairwise(cue.parts):
        label, text = names.labelled(part)
        if label and (label in known or (names.is_name(label) and ends_sentence(above))):
            yield turn
            turn = Turn(label, cue.start, cue.end, [text])
        else:
            turn.parts.append(part)
    yield turn
