"""How likely each stretch of a meeting is to lie in the talk that a question is about."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from minutebook.minutes.questions.reading import QUALIFIERS, Question
from minutebook.minutes.talk import Embed, Talk, key

Scores = NDArray[np.float64]

# `python -m training.fit_whereabouts` prints them. Their sum is a log of odds.
WEIGHTS = {
    "named_near": 1.6,
    "named_before": 4.3,
    "named_by_them": 2.3,
    "phrase_near": 1.1,
    "alike_near": 6.6,
    "theirs": 1.6,
    "theirs_near": 1.2,
    "monologue": -2.2,
    "edge": -1.5,
}
# Over this many words, what was said fades to a third.
CLOSE, NEAR, FAR = 100, 150, 400
LONG_WORDS = 3000
_FARTHEST_STRETCHES = 60


class Whereabouts:
    def __init__(self, question: Question, talk: Talk, embed: Embed) -> None:
        self._question, self._talk = question, talk
        self._lengths = np.bincount(talk.stretch_of, talk.lengths)
        self.length = min(1.0, self._lengths.sum() / LONG_WORDS)
        """From 0, for a meeting of a few words, to 1 for a long one."""
        weights = dict.fromkeys(question.setting, 0.5) | dict.fromkeys(question.subject, 1.0)
        weights |= {key(word, talk.language): 0.2 for word in question.words if word in QUALIFIERS}
        heard = {t: w * talk.rarity(t) for t, w in weights.items() if t in talk.places_of}
        self.shares = {term: weight / sum(heard.values()) for term, weight in heard.items()}
        """Each term's part of the question. A rare one has more."""
        self._speakers = np.array([pick.statement.speaker or "" for pick in talk.picks])
        self._is_theirs = np.isin(self._speakers, question.speakers)
        self.likeness = np.zeros(len(talk.stretches))
        if talk.is_english:
            asked = embed([question.text, " ".join(question.words)]).mean(axis=0)
            self.likeness = talk.stretch_vectors(embed) @ asked

    def scores(self) -> Scores:
        signs = self.signs()
        total: Scores = np.sum([weight * signs[name] for name, weight in WEIGHTS.items()], axis=0)
        return total

    def signs(self) -> dict[str, Scores]:
        talk, total = self._talk, self._lengths.sum()
        signs: dict[str, Scores] = defaultdict(lambda: np.zeros(len(self._lengths)))
        for term, share in self.shares.items():
            places = np.array(talk.places_of[term])
            signs["named_near"] += share * self._heard(places, NEAR)
            # The talk on a subject follows its name more than it leads up to it.
            signs["named_before"] += share * self._heard(places, FAR, only_before=True)
            signs["named_by_them"] += share * self._heard(places[self._is_theirs[places]], NEAR)
        phrases = self._phrases()
        for places in phrases:
            signs["phrase_near"] += self._heard(places, NEAR) / len(phrases)
        signs["alike_near"] = self._mean_near(self.likeness)
        signs["theirs"] = self._share_of(self._is_theirs)
        signs["theirs_near"] = self._mean_near(signs["theirs"])
        # A long meeting's opening, close and presentations name many subjects in passing.
        floor = np.max([self._share_of(self._speakers == n) for n in set(self._speakers)], axis=0)
        signs["monologue"] = self.length * self._mean_near(floor)
        middles = np.cumsum(self._lengths) - self._lengths / 2
        signs["edge"] = self.length * (np.exp(-middles / 200) + np.exp((middles - total) / 200))
        return signs

    def _phrases(self) -> list[NDArray[np.int_]]:
        """Where two terms that are neighbours in the question are so in the talk."""
        talk, found = self._talk, []
        for pair in (*pairwise(self._question.subject), *pairwise(self._question.setting)):
            places = talk.places_of.get(pair[0], [])
            if both := [p for p in places if set(pair) in map(set, pairwise(talk.keys[p]))]:
                found.append(np.array(both))
        return found

    def _share_of(self, chosen: NDArray[np.bool_]) -> Scores:
        words = np.bincount(self._talk.stretch_of, chosen * self._talk.lengths)
        return np.asarray(words / self._lengths, float)

    def _heard(self, places: NDArray[np.int_], reach: int, *, only_before: bool = False) -> Scores:
        """From 0 to 1. As in BM25, each further mention adds less."""
        counts = np.bincount(self._talk.stretch_of[places], minlength=len(self._lengths))
        near = self._sum_near(counts.astype(float), reach, only_before=only_before)
        return near / (near + 1)

    def _mean_near(self, values: Scores) -> Scores:
        return self._sum_near(values, CLOSE) / self._sum_near(np.ones(len(values)), CLOSE)

    def _sum_near(self, values: Scores, reach: int, *, only_before: bool = False) -> Scores:
        width = min(len(values) - 1, _FARTHEST_STRETCHES)
        fading = np.exp(-abs(np.arange(-width, width + 1)) * self._lengths.mean() / reach)
        if only_before:
            fading[:width] = 0
        summed: Scores = np.convolve(values, fading)[width : width + len(values)]
        return summed
