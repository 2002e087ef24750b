"""The DOCX that Teams used to write: a cue's times, then a name, then the text, a line each."""

from collections import Counter
from collections.abc import Sequence

from minutebook.formats.readers import cue_blocks, names
from minutebook.formats.readers.turns import Line, ends_sentence, joined, meeting_of
from minutebook.meeting import Meeting


def recognizes(lines: Sequence[Line]) -> bool:
    if cue_blocks.has_header(lines) or not cue_blocks.starts_early(lines):
        return False
    blocks = cue_blocks.blocks(lines)
    if not blocks or "," in blocks[0].timing.text:  # SubRip
        return False
    payloads = [block.payload for block in blocks]
    speakers = _speakers(payloads)
    return 2 * sum(payload[0] in speakers for payload in payloads if payload) >= len(blocks)


def read(lines: Sequence[Line]) -> Meeting:
    cues = cue_blocks.cues(cue_blocks.blocks(lines))
    speakers = _speakers([cue.parts for cue in cues])
    for cue in cues:
        # A guest's cue has no name, and so only one line.
        if len(cue.parts) > 1 or (cue.parts and cue.parts[0] in speakers):
            cue.speaker = cue.parts.pop(0)
    return meeting_of(joined(cues))


def _speakers(payloads: Sequence[Sequence[str]]) -> set[str]:
    counts = Counter(payload[0] for payload in payloads if len(payload) > 1)
    return {
        first
        for first, count in counts.items()
        if not names.labelled(first).speaker
        and (count > 1 or (names.is_name(first) and not ends_sentence(first)))
    }
