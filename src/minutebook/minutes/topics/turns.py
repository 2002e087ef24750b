"""Cuts the talk into turns: a few lines each, never across a place where the subject may change."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from functools import partial
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from minutebook.meeting import Utterance
from minutebook.minutes.topics import boundaries
from minutebook.minutes.topics.announcements import Announcement, announcement
from minutebook.minutes.topics.embeddings import Meanings, unit, unpacked
from minutebook.minutes.topics.line_features import OPENING_WORDS, Floats, measured
from minutebook.models.embedder import Vectors
from minutebook.text.content import terms
from minutebook.text.fillers import clean
from minutebook.text.lexicon import lexicon
from minutebook.text.words import sentences

BLOCK_LINES = 128
TURN_WORDS = 50
# In a short meeting, an item of the agenda may take only a line or two.
BRISK_MEETING_WORDS, BRISK_TURN_WORDS = 1200, 6
FAINT_PROBABILITY, FAINT_WORDS = 0.07, 20
# At a weaker break, a topic still begins if the turns on either side are less alike than this.
# The meaning of loose talk, with fewer terms to a word, is less sure.
UNRELATED, UNRELATED_IF_LOOSE, LOOSE = 0.2, 0.1, 0.38
COMPARED_TURNS, COMPARED_TERMS = 2, 10
MOST_SUBJECT_WORDS = 6

_CLAUSE_END = re.compile(r"[,.;:!?](?: |$)")


class Break(IntEnum):
    NONE = 0
    FAINT = 1
    SUBTOPIC = 2
    TOPIC = 3


@dataclass(frozen=True, eq=False)
class Turn:
    places: range
    words: int
    vector: Vectors
    terms: Mapping[str, int]
    subject: str
    """The few words with which it was announced, if any."""
    opens: Break
    chance: float
    """That a topic begins with it, by the network alone."""
    announced: Announcement | None
    is_parting: bool


def cut_turns(
    lines: Sequence[Utterance], forced: set[int], meanings: Meanings, *, has_agenda: bool = False
) -> list[Turn]:
    """Cuts the lines into turns.

    A topic may begin at each of the `forced` places, whatever is said there.
    """
    blocks = list(_blocks(lines, meanings))
    lengths = [length for block in blocks for length in block["lengths"]]
    chances = np.concatenate([block["probabilities"] for block in blocks]).astype(np.float32)
    announced = {
        number * BLOCK_LINES + at: Announcement(*fields)
        for number, block in enumerate(blocks)
        for at, *fields in block["announced"]
    }
    forced = forced | {0} | {at for at, said in announced.items() if not said.returns}
    breaks = dict.fromkeys(announced, Break.NONE) | _breaks(
        chances, lengths, forced, meanings.language
    )

    parting = farewell_start(lines, lengths) if meanings.is_english else len(lines)
    if parting < len(lines):
        breaks.setdefault(parting, Break.FAINT)

    def cut(opens: Mapping[int, Break], words: int) -> Iterator[Turn]:
        starts, said = [], 0
        for at, line in enumerate(lines):
            spoke_on = at and line.speaker and line.speaker == lines[at - 1].speaker
            if at in opens or said >= words * (2 if spoke_on else 1):
                starts.append(at)
                said = 0
            said += lengths[at]
        spans = list(pairwise([*starts, len(lines)]))
        readings = _read([lines[first:stop] for first, stop in spans], meanings)
        for (first, stop), read in zip(spans, readings, strict=True):
            yield Turn(
                range(first, stop),
                sum(lengths[first:stop]),
                unpacked(read["vector"]),
                read["terms"],
                _subject(announced.get(first), meanings.language),
                opens.get(first, Break.NONE),
                float(chances[first, 0]),
                announced.get(first),
                first >= parting,
            )

    turns = list(cut(breaks, TURN_WORDS))
    if meanings.is_english:
        turns = list(_parted(turns))
    if has_agenda and sum(lengths) <= BRISK_MEETING_WORDS:
        opens = {turn.places.start: turn.opens for turn in turns if turn.places.start in breaks}
        turns = list(cut(opens, BRISK_TURN_WORDS))
    return turns


def centre(turns: Sequence[Turn]) -> Vectors:
    return unit(np.sum([turn.vector * len(turn.terms) for turn in turns], 0))


def _parted(turns: Sequence[Turn]) -> Iterator[Turn]:
    """People do not always say that they are changing the subject."""
    first = 0
    for at, turn in enumerate(turns):
        if Break.NONE < turn.opens < Break.TOPIC:
            later = takewhile(lambda t: t.opens < Break.TOPIC, turns[at + 1 : at + COMPARED_TURNS])
            sides = turns[max(first, at - COMPARED_TURNS) : at], [turn, *later]
            said = [sum(sum(each.terms.values()) for each in side) for side in sides]
            is_loose = sum(said) < LOOSE * sum(each.words for side in sides for each in side)
            least = UNRELATED_IF_LOOSE if is_loose else UNRELATED
            if min(said) >= COMPARED_TERMS and centre(sides[0]) @ centre(sides[1]) < least:
                turn = replace(turn, opens=Break.TOPIC)
        first = at if turn.opens == Break.TOPIC else first
        yield turn


def _blocks(lines: Sequence[Utterance], meanings: Meanings) -> Iterator[dict[str, Any]]:
    """A new line costs only the last block or two: the others are remembered."""
    said = [f"{line.speaker} {line.start} {line.end} {line.text}" for line in lines]
    lengths: list[int] = []
    for first in range(0, len(lines), BLOCK_LINES):
        around = slice(max(0, first - boundaries.CONTEXT), first + BLOCK_LINES + boundaries.CONTEXT)
        own = slice(first - around.start, first - around.start + BLOCK_LINES)
        before = min(sum(lengths[: around.start]), OPENING_WORDS)
        read = partial(_read_block, lines[around], own, before, meanings.language)
        block = meanings.memo.get(("block", own, before, said[around]), read)
        lengths += block["lengths"]
        yield block


def _read_block(
    lines: Sequence[Utterance], own: slice, words_before: int, language: str
) -> dict[str, Any]:
    found = boundaries.shipped().probabilities(lines, language, words_before)
    heard = enumerate(announcement(line.text, language) for line in lines[own])
    return {
        "probabilities": found[own].astype(float).round(4).tolist(),
        "lengths": [measured(line.text, language)[0] for line in lines[own]],
        "announced": [[at, *astuple(each)] for at, each in heard if each],
    }


def _breaks(found: Floats, lengths: list[int], forced: set[int], language: str) -> dict[int, Break]:
    breaks = dict.fromkeys(forced, Break.TOPIC)
    least = boundaries.threshold(language)
    for column, strength in enumerate((Break.TOPIC, Break.SUBTOPIC)):
        for at in boundaries.peaks(found[:, column], lengths, least, taken=list(breaks)):
            breaks[at] = strength
    said = np.concatenate([[0], np.cumsum(lengths)])
    for at in np.flatnonzero(found[:, 0] >= FAINT_PROBABILITY).tolist():
        # The lines next to a boundary are only other guesses at it.
        near = range(*np.searchsorted(said, [said[at] - FAINT_WORDS, said[at] + FAINT_WORDS]))
        if breaks.keys().isdisjoint(near):
            breaks[at] = Break.FAINT
    return breaks


def _subject(announced: Announcement | None, language: str) -> str:
    """Returns "Library" for "Second item, the library. We have two quotes."."""
    said = _CLAUSE_END.split(announced.subject)[0].split() if announced else []
    if said and said[0].lower() in lexicon(language).glue_words:
        del said[0]
    if len(said) > MOST_SUBJECT_WORDS or not terms(" ".join(said), language):
        return ""
    return " ".join([said[0].capitalize() if said[0].islower() else said[0], *said[1:]])


def _read(turns: Sequence[Sequence[Utterance]], meanings: Meanings) -> list[dict[str, Any]]:
    """Returns each turn's vector and terms."""
    language = meanings.language

    def read(new: list[tuple[str, list[str]]]) -> list[dict[str, Any]]:
        cleaned = [[clean(text, language) for text in texts] for _, texts in new]
        spoken = [" ".join(text for text in texts if terms(text, language)) for texts in cleaned]
        counts = (
            Counter(term for text in texts for term in sorted(terms(text, language)))
            for texts in cleaned
        )
        pairs = zip(meanings.packed(spoken), counts, strict=True)
        return [{"vector": vector, "terms": own} for vector, own in pairs]

    said = [("turn", [line.text for line in lines]) for lines in turns]
    return meanings.memo.get_all(said, read) or []


# If more than this is said afterwards, the meeting went on.
MOST_WORDS = 150

_LEAD = re.compile(
    r"(?:(?:okay|ok|so|right|good|great|lovely|well|alright|all right)[,.!] *)*", re.I
)
_PARTS = re.compile(
    r"\b(?:(?:(?:run|running|we're|we are) out of|we're (?:at|over)|is that the) time"
    r"|that's (?:it|all|everything) for (?:today|tonight|now|this \w+)|that's (?:us done|a wrap)"
    r"|(?:let's|we'll|we can|we should|shall we) (?:wrap (?:it )?up|call it a \w+"
    r"|(?:stop|finish|end|leave it) t?here)(?=[.,?!]|$| for| then)"
    r"|(?:close|end|adjourn) (?:the|this) meeting|meeting(?:'s| is) (?:closed|adjourned|over)"
    r"|the rest (?:will have to|can|must) wait)\b"
    r"|^(?:(?:good ?)?bye|good night|see you (?:all|next|tomorrow|soon|then))\b",
    re.IGNORECASE,
)


def farewell_start(lines: Sequence[Utterance], lengths: Sequence[int]) -> int:
    """Returns the place of the line that opens the goodbyes, or with none, the number of lines."""
    found, said = len(lines), 0
    for at in range(len(lines) - 1, 0, -1):
        said += lengths[at]
        if said > MOST_WORDS:
            break
        text = _LEAD.sub("", lines[at].text.replace("’", "'"), count=1)
        if any(map(_PARTS.search, sentences(text, "en")[:1])):
            found = at
    return found
