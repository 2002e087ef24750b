"""Finds the statements that answer a question: first where its subject is talked of, then which."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minutebook.minutes.questions.reading import Question
from minutebook.minutes.questions.threads import followed, has_what_is_wanted, only_names, put_right
from minutebook.minutes.selecting import Pick
from minutebook.minutes.talk import Embed, Talk, key, searchable_words

Scores = NDArray[np.float64]

MOST_FOUND = 5
MOST_TOLD = 3
CANDIDATES_PER_PLACE = 8
# Each find lowers the scores around it by this much, and by a third of it this many words away.
CROWDING, CROWDING_WORDS = 2.5, 300
# Of the best statement's bearing on the question, the share that it takes to be told, or listed.
TOLD_SHARE, LISTED_SHARE = 0.65, 0.3
# A statement is still about what was named this many words earlier, by a third.
ECHO_WORDS = 35
SYNONYM = 0.65

# That "next" was said does not make "the next release" a subject of the meeting.
_QUALIFIERS = {"next", "last", "first", "new", "latest", "current", "other"}


@dataclass(frozen=True)
class Found:
    """Each list has the most telling first. If both are empty, the meeting does not say."""

    told: Sequence[Pick] = ()
    related: Sequence[Pick] = ()


def search(question: Question, talk: Talk, embed: Embed, settled: Collection[int]) -> Found:
    """`settled` are the places of the decisions and actions that stand."""
    ranking = _Ranking(question, talk, embed, settled)
    if not ranking.places or not ranking.is_answered():
        return Found()
    best = max(ranking.bearing[ranking.places])
    first, *others = ranking.places
    told, related = [put_right(talk, followed(talk, first, question, settled))], []
    # A date, a figure or a name takes one sentence.
    most = 1 if question.is_pointed else MOST_TOLD
    for place in others:
        pick = put_right(talk, followed(talk, place, question, settled))
        is_new = not any(set(pick.excerpt).intersection(each.excerpt) for each in told)
        if is_new and len(told) < most and ranking.bearing[place] >= TOLD_SHARE * best:
            told.append(pick)
        elif ranking.bearing[place] >= LISTED_SHARE * best:
            related.append(talk.picks[place])
    return Found(told, related)


class _Ranking:
    """The weights were fitted on QMSum's train split and on training/meetings.questions."""

    def __init__(
        self, question: Question, talk: Talk, embed: Embed, settled: Collection[int]
    ) -> None:
        self._question, self._talk, self._embed = question, talk, embed
        weights = dict.fromkeys(question.setting, 0.5) | dict.fromkeys(question.subject, 1.0)
        heard = {t: w * talk.rarity(t) for t, w in weights.items() if t in talk.places_of}
        self._shares = {term: weight / sum(heard.values()) for term, weight in heard.items()}
        self._is_theirs = np.array(
            [any(s.speaker in question.speakers for s in pick.excerpt) for pick in talk.picks]
        )
        self._stretch_likeness = np.zeros(len(talk.stretches))
        if talk.is_english:
            self._stretch_likeness = (
                talk.stretch_vectors(embed) @ embed([" ".join(question.words)])[0]
            )
        self._likeness = np.zeros(len(talk.picks))
        self.bearing = self._mentions()
        """How far each statement is about the subject."""

        scores = self._whereabouts() + self._merits(settled) + 1.5 * self.bearing
        scores[[not found for found in talk.keys]] = -np.inf
        candidates = spread(talk, scores, MOST_FOUND, CANDIDATES_PER_PLACE)
        if talk.is_english:
            texts = [" ".join(s.text for s in talk.picks[place].excerpt) for place in candidates]
            asked = embed([question.text, " ".join(question.words)])
            self._likeness[candidates] = (embed(texts) @ asked.T).mean(axis=1)
        self.bearing = self.bearing + 1.5 * self._likeness
        final = np.full(len(scores), -np.inf)
        final[candidates] = (scores + 3 * self._likeness)[candidates]
        self.places = spread(talk, final, MOST_FOUND)

    def is_answered(self) -> bool:
        """Or else, what was found is only the least unlike the question."""
        talk, language = self._talk, self._talk.language
        if not talk.is_english:
            return 2 * sum(map(self._is_near, self._question.subject)) >= len(
                self._question.subject
            )
        around = [p for place in self.places[:3] for p in talk.stretches[talk.stretch_of[place]]]
        nearby = list(dict.fromkeys(searchable_words(talk.text(around), language)))
        # "Budget" is partly matched by "cost", and "pizza" by nothing.
        matches = [
            1.0
            if self._is_near(key(word, language))
            else (self._embed(nearby) @ self._embed([word])[0]).max(initial=0)
            for word in self._question.words
            if word not in _QUALIFIERS
        ]
        signs = 7.7 * np.mean(matches or [0]) + 7.1 * self._likeness.max()
        signs += 7.9 * self._stretch_likeness.max()
        # A swimming pool is like a water pump, but it takes a word or a synonym to be about one.
        signs -= 2 * (max(matches, default=0) < SYNONYM)
        # The longer the meeting, the likelier that something in it is alike by chance.
        return bool(signs > 6.5 + 0.4 * np.log(np.clip(talk.offsets[-1], 200, 10_000)))

    def _is_near(self, term: str) -> bool:
        offsets = self._talk.offsets
        distances = offsets[self._talk.places_of.get(term, []), None] - offsets[self.places]
        return bool((abs(distances) < 100).any())

    def _whereabouts(self) -> Scores:
        """High all through the talk on the subject, and the more so where those named speak."""
        talk, of = self._talk, self._talk.stretch_of
        lengths = np.bincount(of, talk.lengths)
        middles = np.cumsum(lengths) - lengths / 2

        def around(values: Scores, reach: float) -> Scores:
            width = min(len(values) - 1, 60)
            fading = np.exp(-abs(np.arange(-width, width + 1)) * lengths.mean() / reach)
            summed: Scores = np.convolve(values, fading)[width : width + len(values)]
            return summed

        theirs = np.bincount(of, self._is_theirs * talk.lengths) / lengths
        scores = around(6 * self._stretch_likeness + 2.9 * theirs, 100)
        scores = scores / around(np.ones(len(lengths)), 100) + 1.3 * self._stretch_likeness
        for term, share in self._shares.items():
            counts = np.bincount(of[talk.places_of[term]], minlength=len(lengths)).astype(float)
            near, far = around(counts, 150), around(counts, 500)
            scores += share * (3.7 * near / (near + 1) + 2.5 * far / (far + 2))
        # The opening and the close of a long meeting name every subject, and say little of any.
        edges = np.exp(-middles / 200) + np.exp((middles - lengths.sum()) / 200)
        scores -= 1.4 * edges * min(1, lengths.sum() / 3000)
        result: Scores = scores[of] + 0.9 * self._is_theirs
        return result

    def _mentions(self) -> Scores:
        """The share of the question that a statement names, or that was named just before it."""
        offsets, found = self._talk.offsets, np.zeros(len(self._talk.picks))
        for term, share in self._shares.items():
            named = np.full(len(offsets), -np.inf)
            named[self._talk.places_of[term]] = offsets[self._talk.places_of[term]]
            since = offsets - np.maximum.accumulate(named)
            found += share * np.where(since == 0, 1, 0.8 * np.exp(-since / ECHO_WORDS))
        return found

    def _merits(self, settled: Collection[int]) -> Scores:
        """What makes a statement worth telling, if it is on the subject."""
        picks = self._talk.picks
        merits = 0.5 * np.clip([pick.weight for pick in picks], -0.5, 2)
        merits[list(settled)] += 1.2 if self._question.want == "decision" else 0.6
        for place in np.flatnonzero(self.bearing > 0.2).tolist():
            merits[place] += has_what_is_wanted(picks[place], self._question.want)
            merits[place] -= 0.7 * only_names(self._talk, place, self._question)
        result: Scores = merits * np.clip(0.3 + self.bearing, 0, 1)
        return result


def spread(talk: Talk, scores: Scores, count: int, at_each: int = 1) -> list[int]:
    """The best places, from different parts of the talk unless one part is far ahead."""
    scores, found = scores.copy(), []
    for _ in range(count):
        best = [int(p) for p in np.argsort(-scores, kind="stable")[:at_each] if scores[p] > -np.inf]
        if not best:
            break
        found += best
        scores -= CROWDING * np.exp(-abs(talk.offsets - talk.offsets[best[0]]) / CROWDING_WORDS)
        scores[best] = -np.inf
        excerpt = set(talk.picks[best[0]].excerpt)
        for place in range(max(0, best[0] - 6), min(len(scores), best[0] + 7)):
            if excerpt.intersection(talk.picks[place].excerpt):
                scores[place] = -np.inf
    return found
