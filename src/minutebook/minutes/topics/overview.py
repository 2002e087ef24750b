"""The overview: the topics' notes merged into one, each sentence after its topic's title."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from minutebook.minutes.topics.chatting import Wording
from minutebook.minutes.topics.grouping import Group
from minutebook.minutes.topics.notes import Note, length, merge

MOST_WORDS = 120
# Some words go to the titles; more, if there are topics that no sentence is about.
ROOMS = (105, 72)


def overview(notes: Mapping[Group, Note], wording: Wording) -> tuple[str, list[str]]:
    """Its text and its sources."""
    notes = {group: note for group, note in notes.items() if note.sentences}
    for room in ROOMS:
        merged = merge(list(notes.values()), room)
        if len(_left_out(notes, merged)) < 2:
            break
    offered = [sentence for note in notes.values() for sentence in note.sentences]
    _, merged = wording.reword(merged, offered, room)
    while length(text := _titled(merged, notes)) > MOST_WORDS:
        weakest = min(merged.sentences, key=lambda sentence: sentence.merit)
        merged = Note([each for each in merged.sentences if each is not weakest], merged.parts)
    lead = "Also discussed:" if wording.sentences.meanings.is_english else "+"
    named = _spread(_left_out(notes, merged), MOST_WORDS - length(f"{text} {lead}"))
    if named:
        text = f"{text} {lead} {'; '.join(group.topic.title for group in named)}.".lstrip()
    return text, merged.sources + [notes[group].sources[0] for group in named]


def _left_out(notes: Mapping[Group, Note], merged: Note) -> list[Group]:
    cited = set(merged.sources)
    return [
        group for group, note in notes.items() if group.turns and cited.isdisjoint(note.sources)
    ]


def _titled(merged: Note, notes: Mapping[Group, Note]) -> str:
    """A chat model's own sentences are in no topic's note, and need no title."""
    left, parts = list(merged.sentences), []
    for group, note in notes.items() if len(notes) > 1 else ():
        if own := [sentence for sentence in left if sentence in note.sentences]:
            parts += [f"{group.topic.title}:", *(sentence.text for sentence in own)]
            left = [sentence for sentence in left if sentence not in own]
    return " ".join([*(sentence.text for sentence in left), *parts])


def _spread(groups: Sequence[Group], room: int) -> list[Group]:
    """As many as have their titles fit: the longest talk of each part of the meeting."""
    for count in range(min(len(groups), room), 0, -1):
        ends = [len(groups) * part // count for part in range(count + 1)]
        named = [
            max(groups[first:stop], key=lambda group: sum(turn.words for turn in group.turns))
            for first, stop in pairwise(ends)
        ]
        if length(" ".join(group.topic.title for group in named)) <= room:
            return named
    return []
