"""Gives each turn to a known topic, or to a new one where none fits."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from minutebook.meeting import Topic
from minutebook.minutes.topics.agenda_evidence import named_topic
from minutebook.minutes.topics.agenda_tracker import follow
from minutebook.minutes.topics.embeddings import Meanings, title_terms
from minutebook.minutes.topics.turns import Break, Turn, centre
from minutebook.models.embedder import Vectors

# A stretch with fewer terms is no topic: it is "Any other business? No? Thanks."
FEWEST_TERMS = 4
FEWEST_SUBTOPIC_WORDS = 120
# Talk returns to an earlier topic if it is this alike in meaning, and either in its rarer terms
# too, or by this much more than to any other topic.
SAME_MEANING, SAME_TERMS, CLEAR_LEAD = 0.45, 0.35, 0.2
# A topic of the previous meeting is known only by its note, and by a term of its title.
LIKE_PREVIOUS, TITLE_TERM = 0.35, 0.15
# A topic that was not announced is known by so many of the terms that it repeats most.
MAIN_TERMS = 3


@dataclass(eq=False)
class Group:
    topic: Topic
    turns: list[Turn] = field(default_factory=list)
    vector: Vectors | None = None
    """The centre of its turns."""


@dataclass
class Grouper:
    """Groups a meeting's turns into topics, or a topic's turns into subtopics."""

    turns: Sequence[Turn]
    level: Break
    meanings: Meanings

    def groups(
        self, known: Sequence[Topic], chosen: Mapping[int, str], *, is_over: bool
    ) -> list[Group]:
        """Returns a group for each known topic, then the new ones. `chosen` settles some turns."""
        groups = [Group(topic) for topic in known]
        by_id = {group.topic.id: group for group in groups}
        agenda = [group for group in groups if group.topic.origin == "agenda"]
        index_of = {group.topic.id: index for index, group in enumerate(agenda)}
        settled = {at: index_of.get(topic_id) for at, topic_id in chosen.items()}
        listed = [group.topic for group in agenda]
        items = follow(self.turns, listed, settled, self.meanings, is_over=is_over)
        last = None
        for first, stop in self._stretches(items, chosen):
            item, turns = items[first], self.turns[first:stop]
            if first in chosen:
                group = by_id[chosen[first]]
            elif item is not None:
                group = agenda[item]
            else:
                group = self._open(first, stop, groups, last)
            group.turns += turns
            group.vector = centre(group.turns)
            last = group
        return groups

    def _stretches(
        self, items: Sequence[int | None], chosen: Mapping[int, str]
    ) -> Iterator[tuple[int, int]]:
        first = said = 0
        for at, turn in enumerate(self.turns):
            if at and (
                (items[at], chosen.get(at)) != (items[at - 1], chosen.get(at - 1))
                or turn.places.start != self.turns[at - 1].places.stop
                or (turn.announced and turn.announced.returns)
                or turn.opens == Break.TOPIC
                or (turn.opens >= self.level and said >= FEWEST_SUBTOPIC_WORDS)
            ):
                yield first, at
                first, said = at, 0
            said += turn.words
        if self.turns:
            yield first, len(self.turns)

    def _open(self, first: int, stop: int, groups: list[Group], last: Group | None) -> Group:
        """Returns the group for a stretch on no agenda item. A new one is added to `groups`."""
        turns, language = self.turns[first:stop], self.meanings.language
        said = turns[0].announced
        spoken = [group for group in groups if group.turns or group.topic.origin != "agenda"]
        subject = said.subject if said and said.returns else turns[0].subject
        named = named_topic(subject, [group.topic.title for group in spoken], language)
        if said and said.returns:
            # The subject may be in a topic's talk, and not in its title.
            found = self._spoken_of(subject, spoken) if named is None else spoken[named]
            if found or (last and turns[0].opens < self.level):
                return found or last or groups[0]
        elif named is not None and spoken[named].topic.origin in ("previous", "person"):
            return spoken[named]
        if last and sum(len(turn.terms) for turn in turns) < FEWEST_TERMS and not subject:
            return last
        if own := title_terms(turns[0].subject, language):
            for group in groups:
                if own == title_terms(group.topic.title, language):
                    return group
        if not subject and (alike := self._alike(turns, spoken, last)):
            return alike
        groups.append(Group(Topic(title=turns[0].subject)))
        return groups[-1]

    def _spoken_of(self, subject: str, groups: Sequence[Group]) -> Group | None:
        """Returns the topic whose talk has had these words more often than all the others."""
        said = title_terms(" ".join(subject.split()[:3]), self.meanings.language)
        counts = {
            group: sum(turn.terms.get(term, 0) for turn in group.turns for term in said)
            for group in groups
        }
        return next((group for group in groups if 2 * counts[group] > sum(counts.values())), None)

    def _alike(
        self, turns: Sequence[Turn], groups: Sequence[Group], last: Group | None
    ) -> Group | None:
        """Returns the topic that these turns go back to, or take up from the meeting before."""
        vector, own = centre(turns), self._profile(turns)
        likeness = {
            group: float(self._meaning(group) @ vector)
            for group in groups
            if group.turns or group.topic.origin == "previous"
        }
        if not likeness or (best := max(likeness, key=likeness.__getitem__)) is last:
            return None
        lead = likeness[best] - max((x for g, x in likeness.items() if g is not best), default=0)
        title = title_terms(best.topic.title, self.meanings.language)
        if not best.turns:
            is_spoken = any(own.get(term, 0) >= TITLE_TERM for term in title)
            return best if is_spoken and likeness[best] >= LIKE_PREVIOUS else None
        other = self._profile(best.turns)
        shared = math.fsum(weight * other.get(term, 0) for term, weight in own.items())
        said = Counter[str]()
        for turn in best.turns:
            said.update(turn.terms)
        main = title or [term for term, count in said.most_common(MAIN_TERMS) if count > 1]
        mentions = sum(turn.terms.get(term, 0) for turn in turns for term in main)
        stands_out = lead >= CLEAR_LEAD and mentions > 1
        return (
            best
            if likeness[best] >= SAME_MEANING and (shared >= SAME_TERMS or stands_out)
            else None
        )

    def _meaning(self, group: Group) -> Vectors:
        if group.vector is None:
            return self.meanings.of(f"{group.topic.title}. {group.topic.earlier}")
        return group.vector

    def _profile(self, turns: Sequence[Turn]) -> dict[str, float]:
        counts = Counter(term for turn in turns for term in turn.terms)
        weights = {term: count * self._rarity[term] for term, count in counts.items()}
        size = math.hypot(*weights.values()) or 1
        return {term: weight / size for term, weight in weights.items()}

    @cached_property
    def _rarity(self) -> dict[str, float]:
        counts = Counter(term for turn in self.turns for term in turn.terms)
        return {term: math.log((len(self.turns) + 1) / count) for term, count in counts.items()}
