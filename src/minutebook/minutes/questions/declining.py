"""Whether the best finds answer a question, or are only the least unlike it."""

import re
from collections.abc import Sequence

import numpy as np

from minutebook.minutes.questions.reading import QUALIFIERS, Question
from minutebook.minutes.questions.whereabouts import FAR
from minutebook.minutes.talk import Embed, Talk, key, keys, searchable_words

# How alike two words are that mean the same, and two that may stand for each other.
SYNONYM, KINDRED = 0.65, 0.5
NEAR_WORDS = 100

_THE_THING = re.compile(
    rf"\b(?:the|an?|our) (?:(?:{'|'.join(sorted(QUALIFIERS))}) )?(\w+)(?= (\w+)|)", re.IGNORECASE
)


def is_answered(
    question: Question, talk: Talk, embed: Embed, places: Sequence[int], likeness: float
) -> bool:
    """`likeness` is that of the likest statement and of the likest stretch, added up."""

    def is_near(term: str, reach: int) -> bool:
        distances = talk.offsets[talk.places_of.get(term, []), None] - talk.offsets[list(places)]
        return bool((abs(distances) < reach).any())

    if not talk.is_english:
        heard = sum(is_near(term, NEAR_WORDS) for term in question.subject)
        return 2 * heard >= len(question.subject)
    around = [p for place in places[:3] for p in talk.stretches[talk.stretch_of[place]]]
    nearby = list(dict.fromkeys(searchable_words(talk.text(around), "en")))
    # "Budget" is partly matched by "cost", and "pizza" by nothing.
    matches = {
        word: 1.0
        if is_near(key(word, "en"), FAR)
        else float((embed(nearby) @ embed([word])[0]).max(initial=0))
        for word in question.words
        if word not in QUALIFIERS
    }
    if question.is_pointed and _is_about_another_thing(question, talk, matches):
        return False
    signs = 7.7 * np.mean([*matches.values()] or [0]) + 7.5 * likeness
    # A swimming pool is like a water pump, but it takes a word or a synonym to be about one.
    signs -= 2 * (max(matches.values(), default=0) < SYNONYM)
    # The longer the meeting, the likelier that something in it is alike by chance.
    return bool(signs > 6.5 + 0.4 * np.log(np.clip(talk.offsets[-1], 200, 10_000)))


def _is_about_another_thing(question: Question, talk: Talk, matches: dict[str, float]) -> bool:
    """The date of "the harvest supper" is not that of "the Christmas supper"."""
    for first, second in _THE_THING.findall(question.text.lower()):
        word, head = (first, key(second, "en")) if first in matches else (second, "")
        if word not in matches or key(word, "en") in talk.places_of:
            continue
        if head not in talk.places_of or head not in question.subject:
            if matches[word] < KINDRED:
                return True
        elif matches[word] < SYNONYM:
            # With only "the supper" said, it may well be the one.
            kinds = _THE_THING.findall(talk.text(talk.places_of[head]))
            if any(keys(kind, "en") and keys(of, "en") == [head] for kind, of in kinds):
                return True
    return False
