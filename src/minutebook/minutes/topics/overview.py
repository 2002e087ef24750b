"""The overview: what the meeting covered, then the topics' notes merged, then what was decided."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from minutebook.minutes.outcomes.vocabulary import GRAMMAR, VERBS
from minutebook.minutes.topics.chatting import Wording
from minutebook.minutes.topics.grouping import Group
from minutebook.minutes.topics.item_kinds import Kind, kind_of
from minutebook.minutes.topics.notes import Note, Sentence, length, merge

MOST_WORDS = 120
MOST_TITLE_WORDS = 40

_QUOTED = re.compile(r"(^|” )([^“”:]{1,60}): “")
# For one decision, and for several.
_DECISIONS = {
    "confirmed": ("Decided", "Decided"),
    "suggested": ("Suggested decision", "Suggested decisions"),
}


def overview(notes: Mapping[Group, Note], wording: Wording) -> tuple[str, list[str]]:
    """Its text and its sources."""
    meanings = wording.sentences.meanings
    notes = {group: note for group, note in notes.items() if note.sentences}
    subjects = [g for g in notes if kind_of(g.topic.title, meanings.language)[0] != Kind.ROUTINE]
    named = _spread(subjects, MOST_TITLE_WORDS)
    titles = [group.topic.title for group in named]
    lead = _lead(titles, english=meanings.is_english, whole=len(named) == len(subjects))
    room = MOST_WORDS - length(lead)
    merged = merge(_telling(notes, subjects), room)
    offered = [sentence for note in notes.values() for sentence in note.sentences]
    _, merged = wording.reword(merged, offered, room)

    def written(note: Note) -> str:
        body = " ".join(_prose(note.sentences)) if meanings.is_english else note.text
        return f"{lead} {body}".strip()

    while length(written(merged)) > MOST_WORDS:
        weakest = min(merged.sentences, key=lambda sentence: sentence.merit)
        merged = Note([each for each in merged.sentences if each is not weakest], merged.parts)
    cited = set(merged.sources)
    only_named = [notes[g].sources[0] for g in named if cited.isdisjoint(notes[g].sources)]
    return written(merged), list(dict.fromkeys(merged.sources + only_named))


def _telling(notes: Mapping[Group, Note], subjects: Sequence[Group]) -> list[Note]:
    """Without quoted formalities, or what is unclear away from its heading, unless that is all."""

    def tells(sentence: Sentence, group: Group) -> bool:
        is_business = group in subjects or group.topic.edited or "“" not in sentence.text
        return bool(sentence.decision) or (is_business and not sentence.leans)

    found = [
        Note([sentence for sentence in note.sentences if tells(sentence, group)], note.parts)
        for group, note in notes.items()
    ]
    return found if any(note.sentences for note in found) else list(notes.values())


def _lead(titles: Sequence[str], *, english: bool, whole: bool) -> str:
    if not titles:
        return ""
    if not english:
        return f"{'; '.join(titles)}{'.' if whole else '; …'}"
    *others, last = titles
    if whole and not others:
        return f"The topic was {last.rstrip('.')}."
    if any(re.search(r",| and ", title) for title in titles):
        listed = "; ".join(titles)
    else:
        listed = " and ".join(filter(None, (", ".join(others), last)))
    return f"{'The topics were' if whole else 'Among the topics were'} {listed.rstrip('.')}."


def _prose(said: Sequence[Sentence]) -> Iterator[str]:
    """In English."""
    yield from (_QUOTED.sub(r"\1\2 said, “", each.text) for each in said if not each.decision)
    decisions = [each.decision for each in said if each.decision]
    for status, leads in _DECISIONS.items():
        if texts := [_continued(each.text) for each in decisions if each.status == status]:
            yield f"{leads[len(texts) > 1]}: {'; '.join(texts)}."


def _continued(text: str) -> str:
    """As a part of a sentence. A word that may be a name keeps its capital."""
    text = text.strip().removesuffix(".")
    first = text.partition(" ")[0].lower()
    is_plain = (first in VERBS or first in GRAMMAR) and first not in ("i", "will", "may", "mark")
    return text[:1].lower() + text[1:] if is_plain and text[1:2].islower() else text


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
