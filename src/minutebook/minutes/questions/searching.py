"""Finds the statements that answer a question: first where its subject is talked of, then which."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minutebook.minutes.questions.declining import is_answered
from minutebook.minutes.questions.reading import Question
from minutebook.minutes.questions.threads import Settled, Threads, put_right
from minutebook.minutes.questions.whereabouts import Scores, Whereabouts
from minutebook.minutes.selecting import Pick
from minutebook.minutes.talk import Embed, Talk

MOST_FOUND = 5
MOST_TOLD = 3
CANDIDATES_PER_PLACE = 8
# Each find lowers the scores around it by this much, and by a third of it this many words away.
CROWDING, CROWDING_WORDS = 2.5, 300
# Of the best statement's bearing on the question, the share that it takes to be told, or listed.
TOLD_SHARE, LISTED_SHARE = 0.65, 0.25
# A statement is still about what was named this many words earlier, by a third.
ECHO_WORDS = 35


@dataclass(frozen=True)
class Found:
    """Each list has the most telling first. If both are empty, the meeting does not say."""

    told: Sequence[Pick] = ()
    related: Sequence[Pick] = ()


def search(question: Question, talk: Talk, embed: Embed, settled: Settled) -> Found:
    threads = Threads(talk, question, settled)
    ranking = _Ranking(question, talk, embed, settled, threads)
    if not (
        ranking.places and is_answered(question, talk, embed, ranking.places, ranking.likeness)
    ):
        return Found()
    best = max(ranking.bearing[ranking.places])
    told: list[Pick] = []
    related = []
    # A figure that merely comes soon after the subject may be of anything.
    named = [p for p in ranking.places if set(question.subject).intersection(talk.keys[p])]
    first, *others = named if named and question.wants_a_figure else ranking.places
    telling = [first, *(p for p in others if ranking.bearing[p] >= TOLD_SHARE * best)]
    for place in ranking.places:
        pick = threads.followed(place) if place in telling else None
        pick = pick and put_right(talk, pick)
        if pick and _adds_to(told, pick, question):
            told.append(pick)
        else:
            related.append(talk.picks[place])
    return Found(told, related) if told else Found()


def _adds_to(told: Sequence[Pick], pick: Pick, question: Question) -> bool:
    """A date, a figure or a name takes one sentence, but a thing can have two prices."""
    most = 2 if question.want == "price" else 1 if question.is_pointed else MOST_TOLD
    return len(told) < most and not any(set(pick.excerpt) & set(each.excerpt) for each in told)


class _Ranking:
    """The weights were chosen on QMSum's train split and on training/meetings.questions."""

    def __init__(
        self, question: Question, talk: Talk, embed: Embed, settled: Settled, threads: Threads
    ) -> None:
        self._question, self._talk = question, talk
        self._where = Whereabouts(question, talk, embed)
        self.bearing = self._mentions()
        """How far each statement is about the subject."""

        is_theirs = [any(s.speaker in question.speakers for s in p.excerpt) for p in talk.picks]
        own = 0.9 * np.array(is_theirs) + self._merits(settled, threads) + 1.5 * self.bearing
        # In a long meeting many statements name the subject, so the place counts for more.
        own_part = 1 - 0.6 * self._where.length
        scores = self._where.scores()[talk.stretch_of] + own_part * own
        # There, one that only repeats the question's words is seldom the one that tells.
        asked_terms = {*question.subject, *question.setting}
        news = [min(len(set(terms) - asked_terms), 12) for terms in talk.keys]
        scores += 0.7 * self._where.length * np.log1p(news)
        scores[[not found for found in talk.keys]] = -np.inf
        candidates = spread(talk, scores, MOST_FOUND, CANDIDATES_PER_PLACE)
        likeness = np.zeros(len(talk.picks))
        if talk.is_english:
            texts = [" ".join(s.text for s in talk.picks[place].excerpt) for place in candidates]
            asked = embed([question.text, " ".join(question.words)])
            likeness[candidates] = (embed(texts) @ asked.T).mean(axis=1)
        self.bearing = self.bearing + 1.5 * likeness
        self.likeness = float(likeness.max() + self._where.likeness.max())
        final = np.full(len(scores), -np.inf)
        final[candidates] = (scores + own_part * 3 * likeness)[candidates]
        final[self.bearing < LISTED_SHARE * self.bearing[candidates].max(initial=0)] = -np.inf
        self.places = spread(talk, final, MOST_FOUND)

    def _mentions(self) -> Scores:
        """The share of the question that a statement names, or that was named just before it."""
        offsets, found = self._talk.offsets, np.zeros(len(self._talk.picks))
        for term, share in self._where.shares.items():
            named = np.full(len(offsets), -np.inf)
            named[self._talk.places_of[term]] = offsets[self._talk.places_of[term]]
            since = offsets - np.maximum.accumulate(named)
            found += share * np.where(since == 0, 1, 0.8 * np.exp(-since / ECHO_WORDS))
        return found

    def _merits(self, settled: Settled, threads: Threads) -> Scores:
        """What makes a statement worth telling, if it is on the subject."""
        picks = self._talk.picks
        merits = 0.5 * np.clip([pick.weight for pick in picks], -0.5, 2)
        merits[settled.places] += 1.2 if self._question.want == "decision" else 0.6
        for place in np.flatnonzero(self.bearing > 0.2).tolist():
            merits[place] += threads.has_what_is_wanted(place)
            merits[place] -= 0.7 * threads.only_names(place)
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
