"""Follows the talk through an agenda: which item, if any, each turn is on.

Each turn is compared with each item, and the cheapest path through the turns is taken. A change
of item costs least where a topic seems to begin, and if it leads to the agenda's next item.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from minutebook.meeting import Topic
from minutebook.minutes.language.content import terms
from minutebook.minutes.topics.announcements import Announcement
from minutebook.minutes.topics.meaning import Meanings, title_terms
from minutebook.minutes.topics.signs import Floats
from minutebook.minutes.topics.turns import TURN_WORDS, Break, Turn

# All are in the units of a likeness, which is a cosine plus this much for a title that is spoken.
TITLE_SPOKEN = 0.3
OFF_AGENDA = 0.12
CHANGE = {Break.NONE: 0.6, Break.FAINT: 0.12, Break.SUBTOPIC: 0.12, Break.TOPIC: -0.08}
JUMP = 0.17
LONG_TURNS, LONG_JUMP, LONG_CHANGE = 80, 0.7, 0.4
ASIDE = 0.12
ANNOUNCED = 0.45
# A subject that is given as a topic opens counts for or against each item.
SUBJECT, LIKE_SUBJECT = 1.0, 0.3
LEVELLING, LEVELLED_TURNS = 0.6, 20
CERTAIN = 1000.0


def follow(
    turns: Sequence[Turn],
    items: Sequence[Topic],
    chosen: Mapping[int, int | None],
    meanings: Meanings,
) -> list[int | None]:
    """Each turn's item, by its index. `chosen` has those that are settled, by the turn's index."""
    count = len(items)
    if not count or not turns:
        return [None] * len(turns)
    gains = _gains(turns, items, meanings)
    # A state is an item, or other talk that follows an item, or that comes before the first.
    last_item = np.concatenate([np.arange(count), np.arange(-1, count)])
    on_item = np.arange(2 * count + 1) < count
    step = last_item[None] - last_item[:, None]
    # Over many turns, slight likenesses add up, so the agenda's order must count for more.
    length = min(1.0, len(turns) / LONG_TURNS) ** 2
    jump = JUMP + LONG_JUMP * length
    jumps = np.where(step == 1, 0, np.where(step == 0, JUMP / 2, jump))
    costs = np.where(on_item[None], jumps, np.where(step == 0, ASIDE, CERTAIN))
    same = np.eye(len(on_item), dtype=bool)
    totals = np.where(last_item == -1, 0, -CERTAIN)
    origins = []
    for at, turn in enumerate(turns):
        said = turn.announced
        named = chosen.get(at, named_item(said, items, meanings.language) if said else None)
        gain = np.concatenate([gains[at], np.full(count + 1, OFF_AGENDA * _weight(turn))])
        change = CHANGE[turn.opens] + LONG_CHANGE * length * (turn.opens < Break.TOPIC)
        moves = np.where(same, 0, -costs - change)
        if named is not None:
            gain[named] += CERTAIN
            # An item is announced as it begins, though its number may be said again.
            again = 0 if at in chosen or (said and said.number) else -ANNOUNCED
            moves = np.where(same, again, -costs)
        elif at in chosen:
            gain[count:] += CERTAIN
        elif said and not said.returns:
            moves += ANNOUNCED * (on_item[None] & (step == 1)) * (not turn.subject or 0.1)
            moves -= ANNOUNCED * (same & on_item)
        paths = totals[:, None] + moves
        origins.append(paths.argmax(0))
        totals = paths.max(0) + gain
    states = [int(totals.argmax())]
    for origin in origins[:0:-1]:
        states.append(int(origin[states[-1]]))
    return [state if state < count else None for state in reversed(states)]


def named_item(said: Announcement, items: Sequence[Topic], language: str) -> int | None:
    """By its number, else by its title, else by its place."""
    numbers = [item.number for item in items]
    if said.number is not None and str(said.number) in numbers:
        return numbers.index(str(said.number))
    named = named_topic(said.subject, [item.title for item in items], language)
    place = said.number or (None if terms(said.subject, language) else said.ordinal)
    if named is None and place and place <= len(items):
        return None if said.number and any(n and n.isdigit() for n in numbers) else place - 1
    return named


def named_topic(subject: str, titles: Sequence[str], language: str) -> int | None:
    """The one title that the first words of the subject point to."""
    said = title_terms(" ".join(subject.partition(",")[0].split()[:7]), language)
    own = [title_terms(title, language) for title in titles]
    shares = [len(said & each) / max(1, min(len(said), len(each))) for each in own]
    best = max(shares, default=0)
    return shares.index(best) if best >= 0.5 and shares.count(best) == 1 else None


def _weight(turn: Turn) -> float:
    return float(min(1.0, turn.words / TURN_WORDS) ** 0.3)


def _gains(turns: Sequence[Turn], items: Sequence[Topic], meanings: Meanings) -> Floats:
    texts = [[item.title, *(below.title for below in item.subtopics)] for item in items]
    vectors = np.array([turn.vector for turn in turns])
    own = [[title_terms(text, meanings.language) for text in each] for each in texts]
    everywhere = [frozenset[str]().union(*each) for each in own]
    spoken = TITLE_SPOKEN * (1 if meanings.is_english else 2)
    likeness = np.zeros((len(turns), len(items)), np.float32)
    for index, each in enumerate(texts):
        for text, wanted in zip(each, own[index], strict=True):
            found = vectors @ meanings.of(text) * (1 if meanings.is_english else 0.3)
            for term in sorted(wanted):
                # A term that several items have, or that is said all the time, points to none.
                has = np.array([term in turn.terms for turn in turns])
                shared = sum(term in other for other in everywhere)
                found += has * (1 - has.mean() / 2) * spoken / shared / len(wanted) ** 0.5
            likeness[:, index] = np.maximum(likeness[:, index], found)
    # An item that is like all of a long meeting would otherwise take all of it.
    usual = likeness.mean(0) - likeness.mean()
    likeness -= LEVELLING * len(turns) / (len(turns) + LEVELLED_TURNS) * usual
    if not meanings.is_english:
        # Only words can be compared, and most turns have none of any title.
        likeness += OFF_AGENDA * 0.85
    likeness *= np.array([[_weight(turn)] for turn in turns], np.float32)
    titles = np.array([meanings.of(each[0]) for each in texts])
    for at, turn in enumerate(turns):
        if turn.subject and turn.opens == Break.TOPIC and meanings.is_english:
            likeness[at] += SUBJECT * (titles @ meanings.of(turn.subject) - LIKE_SUBJECT)
    return likeness
