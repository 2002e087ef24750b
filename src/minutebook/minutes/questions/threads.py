"""The line that names a subject is often not the one that answers: that comes a little later."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile

from minutebook.minutes.questions.reading import Question
from minutebook.minutes.questions.wanted import has_what_is_wanted
from minutebook.minutes.selecting import Pick
from minutebook.minutes.talk import Talk

REPLY_STATEMENTS = 4
THREAD_WORDS = 80

_PROPOSAL = re.compile(
    r"\b(?:could|should|shall|what if|(?:how|what) about|let's|wonder|why don't)",
    re.IGNORECASE,
)
_MOTION = re.compile(r"\bI(?:'d like to)? (?:move|propose|make a motion)\b")
_IT = re.compile(r"\b(?:it|them)\b", re.IGNORECASE)
_REFUSAL = re.compile(
    r"^(?:No|Not)\b(?! (?:problem|worries|objection))|\b(?:don't think (?:so|we|that|our)"
    r"|rather (?:not|we)|leave it|I'm afraid|not today|pass on that|that's out|let's not"
    r"|not (?:allowed|doing that))\b",
    re.IGNORECASE,
)
_DEFEAT = re.compile(
    r"\b(?:motion|proposal) (?:is (?:defeated|lost|rejected)|fail\w+|falls|does(?: not|n't) pass)",
    re.IGNORECASE,
)
_ANNOUNCING = re.compile(
    r"\b(?:(?:first|second|third|next|last|other) (?:item|thing|one|topic|matter|up|on the"
    r"|order of)|next is|start with|the (?:big )?question (?:today )?is|talk about|moving on"
    r"|move on to)\b|^(?:Next|Finally|Lastly|Item \w+)\b"
    r"|^(?:Now,? )?the [\w-]+(?: (?!\w+ed\b)[\w-]+)?\.$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Settled:
    """The places of the decisions and the actions that stand."""

    decisions: Collection[int]
    actions: Collection[int]

    @property
    def places(self) -> list[int]:
        return [*self.decisions, *self.actions]


def announces(pick: Pick) -> bool:
    return bool(_ANNOUNCING.search(pick.statement.text))


class Threads:
    """A thread is the statements after a find, until the talk turns to something else."""

    def __init__(self, talk: Talk, question: Question, settled: Settled) -> None:
        self._talk, self._question, self._settled = talk, question, settled

    def has_what_is_wanted(self, place: int) -> bool:
        said = self._talk.picks[place].statement
        return has_what_is_wanted(said.text, self._question)

    def only_names(self, place: int) -> bool:
        """As "Next, the roof." does."""
        pick = self._talk.picks[place]
        bare = len(pick.excerpt) == 1 and set(self._talk.keys[place]) <= set(self._question.subject)
        return (bare and not _REFUSAL.search(pick.statement.text)) or announces(pick)

    def followed(self, place: int) -> Pick | None:
        """The find, with what came of it. None if a date or a figure is wanted, and it has none."""
        talk, question = self._talk, self._question
        thread = self._thread(place)
        standing = [each for each in thread if talk.picks[each].weight > -math.inf]
        if question.wants_a_figure:
            figure = self._figure(place, standing)
            return None if figure is None else self._joined(place, figure)
        if refused := turned_down(talk, place, self._settled):
            return refused
        if sequels := self._sequels(place, standing):
            return self._joined(place, sequels[0])
        return self._with_whole_reply(place, thread)

    def _figure(self, place: int, standing: list[int]) -> int | None:
        """What was decided in the end, or else the first that is given."""
        talk = self._talk
        leans_on = [p for p in range(max(place - 3, 0), place) if self._is_in_excerpt(p, place)]
        subject = set(self._question.subject)
        # After "The roof has leaked on the books", a price for the roof is not the books'.
        ahead = set(takewhile(lambda term: term not in subject, talk.keys[place]))
        ahead = ahead if subject.intersection(talk.keys[place]) else set()
        later = [p for p in standing if subject & (own := set(talk.keys[p])) or not ahead & own]
        found = [p for p in (place, *later, *leans_on) if self.has_what_is_wanted(p)]
        if self._question.want == "date" and place not in self._settled.actions:
            # The day by which someone is to prepare a thing is not the day of that thing.
            found.sort(key=lambda p: p in self._settled.actions)
        named = [p for p in found if subject.intersection(talk.keys[p])]
        decided = [p for p in found if p in self._settled.decisions]
        # A decision that comes next may be on something else.
        if named or self._question.want != "date":
            about = subject.union(*(talk.keys[p] for p in found[:1]))
            decided = [
                p for p in decided if about & set(talk.keys[p]) or _IT.search(talk.text([p]))
            ]
        return next(iter([*decided, *named, *found]), None)

    def _sequels(self, place: int, standing: list[int]) -> list[int]:
        talk, question, settled = self._talk, self._question, self._settled
        if question.speakers and talk.picks[place].statement.speaker not in question.speakers:
            theirs = [p for p in standing if talk.picks[p].statement.speaker in question.speakers]
            return self._weightiest(theirs[:REPLY_STATEMENTS])
        if question.want in ("person", "reason"):
            if any(has_what_is_wanted(s.text, question) for s in talk.picks[place].excerpt):
                return []
            if wanted := [each for each in standing if self.has_what_is_wanted(each)]:
                return wanted
        if place in settled.places or question.speakers:
            return []
        decided = [each for each in standing if each in settled.decisions]
        tasks = [each for each in standing if each in settled.actions]
        if self.only_names(place):
            return decided or tasks or self._weightiest(standing[:REPLY_STATEMENTS])
        if question.want == "decision":
            return decided or tasks
        # Unasked, a decision is told only if it is surely on this.
        own = set(talk.keys[place])
        return [p for p in decided if p - place <= REPLY_STATEMENTS or own & set(talk.keys[p])]

    def _thread(self, place: int) -> list[int]:
        talk, found = self._talk, list[int]()
        # The day for a task often comes in the lines after it.
        is_done = place in self._settled.actions and self._question.want != "date"
        for later in range(place + 1, len(talk.picks)):
            is_far = talk.offsets[later] - talk.offsets[place] > THREAD_WORDS and later > place + 1
            if is_far or self._is_heading(later):
                break
            # Once someone has a task, what follows is on another subject unless it says otherwise.
            if not is_done or set(self._question.subject).intersection(talk.keys[later]):
                found.append(later)
            is_done = is_done or later in self._settled.actions
        return found

    def _is_heading(self, place: int) -> bool:
        """Also "Subs.", if the speaker goes on about those."""
        talk = self._talk
        own = talk.keys[place]
        if set(self._question.subject).intersection(own):
            return False
        is_bare = own and talk.lengths[place] == len(own) <= 2 and place + 1 < len(talk.picks)
        return announces(talk.picks[place]) or bool(
            is_bare and own[-1] in talk.keys[place + 1] and own[-1] not in talk.keys[place - 1]
        )

    def _is_in_excerpt(self, place: int, of: int) -> bool:
        return self._talk.picks[place].statement in self._talk.picks[of].excerpt

    def _weightiest(self, places: list[int]) -> list[int]:
        return sorted(places, key=lambda place: -self._talk.picks[place].weight)

    def _joined(self, place: int, sequel: int) -> Pick:
        talk = self._talk
        pick = turned_down(talk, sequel, self._settled) or talk.picks[sequel]
        both = [talk.picks[place].excerpt, pick.excerpt]
        first, second = both if place <= sequel else reversed(both)
        return replace(pick, excerpt=tuple(dict.fromkeys((*first, *second))))

    def _with_whole_reply(self, place: int, thread: list[int]) -> Pick:
        """A reply of a word or two is followed by the one that says something."""
        talk, pick = self._talk, self._talk.picks[place]
        for reply in thread[:-1]:
            said, more = talk.picks[reply].statement, talk.picks[reply + 1].statement
            is_slight = len(talk.keys[reply]) < 2 or said.is_question
            if said == pick.excerpt[-1] and is_slight and more.speaker == said.speaker:
                return replace(pick, excerpt=(*pick.excerpt, more))
        return pick


def turned_down(talk: Talk, place: int, settled: Settled) -> Pick | None:
    """A proposal with its refusal, if it met one. Alone, it would read as the meeting's plan."""
    pick = talk.picks[place]
    is_motion = _MOTION.search(pick.statement.text)
    is_open = place not in settled.places and _PROPOSAL.search(pick.statement.text)
    for later in range(place + 1, len(talk.picks) if talk.is_english else 0):
        said = talk.picks[later].statement
        is_far = talk.offsets[later] - talk.offsets[place] > THREAD_WORDS and later > place + 1
        if is_far or announces(talk.picks[later]) or _MOTION.search(said.text):
            break
        is_reply = later - place <= REPLY_STATEMENTS and said.speaker != pick.statement.speaker
        is_refusal = is_open and is_reply and _REFUSAL.search(said.text)
        if is_refusal or (is_motion and _DEFEAT.search(said.text)):
            excerpt = tuple(dict.fromkeys((*pick.excerpt, said)))
            return replace(pick, excerpt=excerpt, weight=-math.inf)
    return None


def put_right(talk: Talk, pick: Pick) -> Pick:
    """The find, or the last statement that gives its date or figure anew, however much later."""
    said = pick.statement
    return talk.correction_of(said.text, talk.places_of_line[said.sources[0]][0]) or pick
