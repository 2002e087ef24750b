"""Finds the ideas in some talk, the best first."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from minutebook.meeting import Utterance
from minutebook.minutes.cards.leaning import Setting, leans
from minutebook.minutes.cards.pacing import last_minute
from minutebook.minutes.cards.sieve import rejected
from minutebook.minutes.content import terms
from minutebook.minutes.outcomes.vocabulary import AUXILIARIES, FINITE_VERBS, PREPOSITIONS
from minutebook.minutes.outcomes.wording import finished, substance
from minutebook.minutes.selecting import Pick, ranked, stumbles
from minutebook.minutes.statements import statements
from minutebook.minutes.words import base_language, words

LEAST_WEIGHT = 0.75
FEWEST_TERMS = 3
USUAL_WORDS = 22
CONTEXT_STATEMENTS = 24

# The minutes mark these down as tentative. On a board they are the point.
_SUGGESTS = re.compile(
    r"\b(?:we (?:could|might|should)|you could|(?:could|should|shall|can) we|what if|let's"
    r"|(?:what|how) about|why not|why don't we|maybe we|(?:an|my|one|another) idea"
    r"|I (?:suggest|propose|wonder if)|(?:would|'d) be (?:good|nice|great|better|useful))\b",
    re.IGNORECASE,
)
# Running the meeting, and who does what, which the actions hold.
_PROCEDURE = re.compile(
    r"\b(?:(?:this|the|our|next|last) meeting|presentations?|slides?|agenda|the minutes"
    r"|(?:first|second|third|next|last) (?:item|thing)|(?:talk|go) (?:about|through|over)"
    r"|mov(?:e|ing) on|in favou?r|motion carries|minutes left|any questions|let's (?:see|say)"
    r"|I(?:'ll| will|'m going to)|(?:can|could|would) you)\b",
    re.IGNORECASE,
)
_NO_SUBJECT = AUXILIARIES | FINITE_VERBS | PREPOSITIONS | {"just", "not", "or", "whether", "want"}
_PERSONAL = re.compile(r"\b(?:I(?! think| suggest| propose| wonder)|me|my|you(?! could)|here)\b")


@dataclass(frozen=True)
class Idea(Setting):
    """Its context is the minute of talk before it."""

    weight: float

    @property
    def line(self) -> str:
        """The utterance in which it begins. Each gives one card at most."""
        return self.statement.sources[0]


def find_ideas(
    lines: Sequence[Utterance], before: Sequence[Utterance], language: str
) -> list[Idea]:
    """Every statement that begins in these lines and passes the first filter, however slight."""
    if not lines:
        return []
    earlier = last_minute(before, lines[0])
    whole = [*earlier, *lines]
    place_of = {line.id: place for place, line in enumerate(whole)}
    empty = {line.id for line, out in zip(whole, rejected(whole, language), strict=True) if out}
    # All lines are read, as a fragment may be the start of a sentence that goes on in the next.
    said = statements(whole, language)
    index_of = {statement: index for index, statement in enumerate(said)}
    first = sum(place_of[each.sources[0]] < len(earlier) for each in said)
    ideas = []
    for pick in ranked(said[first:], said[:first], language):
        if not empty.issuperset(pick.statement.sources):
            at, index = place_of[pick.statement.sources[0]], index_of[pick.statement]
            since = at - len(last_minute(whole[:at], whole[at]))
            recent = said[max(0, index - CONTEXT_STATEMENTS) : index]
            context = [each for each in recent if place_of[each.sources[0]] >= since]
            ideas.append(Idea(context, pick.statement, _weight(pick, language)))
    return sorted(ideas, key=lambda idea: -idea.weight)


def _weight(pick: Pick, language: str) -> float:
    text, is_question = pick.statement.text.replace("’", "'"), pick.statement.is_question
    if base_language(language) != "en":
        # Without cues, a question may as well be a suggestion.
        weight = pick.weight + 0.2 + 0.3 * is_question
        return weight if len(terms(text, language)) >= FEWEST_TERMS else -math.inf
    suggests, said = bool(_SUGGESTS.search(text)), words(text)
    is_slight = len(substance(text)) < FEWEST_TERMS - suggests
    if is_slight or _PROCEDURE.search(text) or (is_question and not suggests):
        return -math.inf
    is_broken = not suggests and (said[0] in _NO_SUBJECT or not finished(text.rstrip(".")))
    weight = pick.weight + suggests * (0.6 + 0.6 * is_question) - 0.6 * is_broken
    weight -= 0.4 * leans(text) + 0.15 * len(_PERSONAL.findall(text)) + 0.5 * stumbles(text)
    return weight - 0.05 * max(0, len(said) - USUAL_WORDS)
