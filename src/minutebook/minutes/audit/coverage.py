"""Finds the talk that has weight, and that no line of the minutes covers."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from pydantic import BaseModel

from minutebook.minutes.audit.claims import Claim
from minutebook.minutes.composing import LEAST_FIRM_WEIGHT, LEAST_WEIGHT
from minutebook.minutes.quoting import quote
from minutebook.minutes.selecting import Pick
from minutebook.minutes.talk import Embed, Talk, keys, lines_of

# Without the English cues, weight comes from length and recurring words alone.
LEAST_FOREIGN_WEIGHT = 1.0
# A sentence covers a statement if it has this share of its terms, or is this alike in meaning.
SHARED_TERMS, ALIKE = 0.5, 0.6
# One that cites a line beside the statement need only be on the same subject.
RELATED = 0.3


class Gap(BaseModel):
    quotation: str
    """Its weightiest statement."""
    sources: list[str]
    """The lines of that statement."""
    passage: list[str]
    """The lines to write a point from."""
    weight: float


def gaps(
    talk: Talk, claims: Sequence[Claim], embed: Embed, waiting: Container[str] = ()
) -> list[Gap]:
    """In the order of the talk, one a stretch. The `waiting` lines are about to get a point."""
    minutes = _Minutes(talk, claims, embed)
    found = []
    for stretch in talk.stretches:
        weighty = [place for place in stretch if _deserves_a_point(talk.picks[place], talk)]
        left = [
            place
            for place in weighty
            if talk.picks[place].statement.sources[0] not in waiting and not minutes.cover(place)
        ]
        if left:
            top = max((talk.picks[place] for place in left), key=lambda pick: pick.weight)
            # A point is written from the weightiest of its lines, so the covered ones stay out.
            rest = [talk.picks[p] for p in stretch if p in left or p not in weighty]
            found.append(
                Gap(
                    quotation=quote(top.excerpt),
                    sources=lines_of([top.statement, *top.excerpt]),
                    passage=lines_of([pick.statement for pick in rest]),
                    weight=round(top.weight, 2),
                )
            )
    return found


def _deserves_a_point(pick: Pick, talk: Talk) -> bool:
    if not talk.is_english:
        return pick.weight >= LEAST_FOREIGN_WEIGHT
    return pick.weight >= (LEAST_FIRM_WEIGHT if pick.firm else LEAST_WEIGHT)


class _Minutes:
    def __init__(self, talk: Talk, claims: Sequence[Claim], embed: Embed) -> None:
        self._talk, self._embed = talk, embed
        said = [(sentence, claim) for claim in claims for sentence in claim.sentences]
        self._terms = [set(keys(sentence, talk.language)) for sentence, _ in said]
        self._vectors = embed([sentence for sentence, _ in said if talk.is_english])
        # The numbers of the sentences that have a term, and of those that cite a stretch.
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        self._citing: defaultdict[int, list[int]] = defaultdict(list)
        for number, (_, claim) in enumerate(said):
            for term in self._terms[number]:
                self._having[term].append(number)
            places = [p for id_ in claim.sources for p in talk.places_of_line.get(id_, ())]
            for stretch in set(talk.stretch_of[places]):
                self._citing[stretch].append(number)

    def cover(self, place: int) -> bool:
        """A citation alone is not enough, as a point can be reworded into something else."""
        talk = self._talk
        own, citing = set(talk.keys[place]), self._citing[talk.stretch_of[place]]
        shared = Counter(number for term in own for number in self._having[term])
        if max(shared.values(), default=0) >= max(SHARED_TERMS * len(own), min(2, len(own)), 1):
            return True
        if any(shared[number] >= (2 if talk.is_english else 1) for number in citing):
            return True
        if not len(self._vectors):
            return False
        likeness = self._vectors @ self._embed([talk.text([place])])[0]
        return bool(likeness.max() >= ALIKE or likeness[citing].max(initial=0) >= RELATED)
