"""Finds the few lines of talk against which a sentence of the minutes is checked."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from minutebook.minutes.check import names_in, with_sources
from minutebook.minutes.excerpts import Excerpt
from minutebook.minutes.items import Item
from minutebook.minutes.talk import Embed, Scores, Talk, keys
from minutebook.text.frequency import frequency
from minutebook.text.numbers import figures, possible_figures, with_digits

# The judge's time goes by the length of the excerpt. These were chosen on held-out lessons.
MOST_WORDS = 260
MARGIN_WORDS = 40
FIND_WORDS = 45
MOST_FINDS = 3
# A term still counts for a third this many words away, and a further find for half this far.
NEAR_WORDS, FAR_WORDS = 60, 300
# A further find must bring this share of the sentence's terms.
LEAST_GAIN = 0.03
# Two spellings of one name are at least this much alike, out of 100.
SAME_NAME = 80


class Evidence:
    def __init__(self, talk: Talk, embed: Embed) -> None:
        self._talk, self._embed = talk, embed
        self._places = {term: list(places) for term, places in talk.places_of.items()}
        for place, line in enumerate(talk.lines):
            has_digits = any(map(str.isdecimal, line.text))
            more = possible_figures(line.text, talk.language) if has_digits else set()
            for term in more.union(keys(line.label, talk.language)).difference(talk.keys[place]):
                self._places.setdefault(term, []).append(place)

    def as_heard(self, sentence: Item) -> Item:
        """Returns the sentence with its figures and rare names spelled as in the transcript.

        People put right the names that the recognizer misspelled. A common name is left alone, as
        one that is nearly the same is somebody else's.
        """
        language, text = self._talk.language, with_digits(sentence.text, self._talk.language)
        for name in dict.fromkeys(names_in(text, language)):
            if not frequency(name, language) and name.casefold() not in self._vocabulary:
                heard = extractOne(
                    name.casefold(), self._vocabulary, scorer=ratio, score_cutoff=SAME_NAME
                )
                text = re.sub(rf"\b{name}\b", heard[0].capitalize(), text) if heard else text
        return replace(sentence, text=text)

    @cached_property
    def _vocabulary(self) -> list[str]:
        said = " ".join(f"{line.label} {line.text}" for line in self._talk.lines)
        return sorted(set(re.findall(r"\w+", said.casefold())))

    def cited(self, sentence: Item) -> tuple[Excerpt, Item] | None:
        """Returns the sentence's own sources with their neighbours, if it has any."""
        talk = self._talk
        places = [p for id_ in sentence.sources for p in talk.places_of_source.get(id_, ())]
        if not places:
            return None
        own = set(keys(sentence.wording, talk.language))
        places.sort(key=lambda place: -len(own.intersection(talk.keys[place])))
        read: set[int] = set()
        for more in [*([p] for p in places), *(talk.around(p, 2 * MARGIN_WORDS) for p in places)]:
            read = self._with(read, more)
        return self._claim(read, places[0], sentence)

    def found(self, sentence: Item) -> tuple[Excerpt, Item]:
        """Returns the likeliest lines. Cut at stretches, they are often another sentence's too."""
        talk = self._talk
        if not talk.lines:
            return talk.excerpt([]), replace(sentence, sources=[])
        shares = self._shares(sentence)
        scores = talk.likeness([sentence.wording], self._embed)[talk.stretch_of]
        for term, share in shares.items():
            distances = self._distances(term)
            scores += share * (0.5 * (distances == 0) + np.exp(-distances / NEAR_WORDS))
        best = int(scores.argmax())
        stretch = talk.stretches[talk.stretch_of[best]]
        first, last = talk.offsets[stretch[0]], talk.offsets[stretch[-1]]
        margins = talk.lengths / 2 + MARGIN_WORDS
        near = (first - margins <= talk.offsets) & (talk.offsets <= last + margins + MARGIN_WORDS)
        read = {best}
        for place in sorted(np.flatnonzero(near).tolist(), key=lambda p: abs(p - best)):
            read = self._with(read, [place])
        closeness = 1 / (1 + abs(talk.offsets - talk.offsets[best]) / FAR_WORDS)
        for _ in range(MOST_FINDS):
            gains = np.zeros(len(scores))
            for term, share in shares.items():
                if read.isdisjoint(self._places[term]):
                    gains[self._places[term]] += share
            find = int((gains * (closeness + scores)).argmax())
            if gains[find] >= LEAST_GAIN:
                read = self._with(self._with(read, [find]), talk.around(find, FIND_WORDS))
                shares = {t: s for t, s in shares.items() if find not in self._places[t]}
        return self._claim(self._with_facts(read, sentence, closeness + scores), best, sentence)

    def _with_facts(self, read: set[int], sentence: Item, scores: Scores) -> set[int]:
        """A name or figure is often said once, well before the talk about it."""
        talk = self._talk
        for _ in range(MOST_FINDS):
            missing = with_sources(talk.excerpt(read), replace(sentence, sources=[]))[1]
            if missing is None or missing == sentence.text:
                break
            terms = {missing, *keys(missing, talk.language)}
            places = {place for term in terms for place in self._places.get(term, ())} - read
            if not places:
                break
            read = read | {max(sorted(places), key=scores.__getitem__)}
        return read

    def _shares(self, sentence: Item) -> dict[str, float]:
        """Returns the sentence's terms that were said, each with its share. Rare ones have more."""
        language, count = self._talk.language, len(self._talk.lines)
        own = sorted({*keys(sentence.wording, language), *figures(sentence.wording, language)})
        rarities = {t: np.log1p(count / len(self._places[t])) for t in own if t in self._places}
        return {term: rarity / sum(rarities.values()) for term, rarity in rarities.items()}

    def _distances(self, term: str) -> Scores:
        """Returns how many words each line is from the nearest that has the term."""
        offsets = self._talk.offsets
        said = np.sort(offsets[self._places[term]])
        after = np.searchsorted(said, offsets).clip(max=len(said) - 1)
        nearest: Scores = np.minimum(abs(said[after] - offsets), abs(said[after - 1] - offsets))
        return nearest

    def _with(self, read: set[int], more: Iterable[int]) -> set[int]:
        both = read.union(more)
        return both if not read or self._talk.costs[list(both)].sum() <= MOST_WORDS else read

    def _claim(self, read: set[int], best: int, sentence: Item) -> tuple[Excerpt, Item]:
        """A sentence cites its likeliest line only if the two have something in common."""
        talk, excerpt = self._talk, self._talk.excerpt(read)
        uncited = replace(sentence, sources=[], doubtful=False)
        is_related = with_sources(excerpt, uncited)[0].sources
        return excerpt, replace(uncited, sources=talk.sources([best]) if is_related else [])
