"""English statements that lean on the talk before them, and what they mean by "it"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from minutebook.meeting import Utterance
from minutebook.minutes.content import terms
from minutebook.minutes.outcomes.moves import Move, read_moves
from minutebook.minutes.outcomes.nouns import nouns
from minutebook.minutes.outcomes.people import People
from minutebook.minutes.outcomes.references import restore
from minutebook.minutes.outcomes.wording import substance
from minutebook.minutes.statements import Statement

# Among more things than this, the rules often pick the wrong one.
MOST_CANDIDATES = 2

_POINTER = re.compile(
    r"\b(?:it|its|they|them|their|he|she|him|these|those|(?:this|that|other|\w+er) ones?"
    r"|(?:that|this)(?=[',.?!]|$"
    r"| (?:is|was|would|will|could|should|might|means|in|on|to|for)\b))\b",
    re.IGNORECASE,
)
# "It would be good to", which points forward.
_EMPTY_IT = re.compile(
    r"\bit(?:'s|'d| is| would| might| will)(?: be| not)? (?:\w+ ){1,3}?(?:to|if|that)\b", re.I
)


def leans(text: str) -> bool:
    """Whether a pronoun comes before anything that it could stand for."""
    text = _EMPTY_IT.sub("", text.replace("’", "'"))
    found = _POINTER.search(text)
    if not found:
        return False
    before = text[: found.start()]
    if found[0].lower() == "that" and substance(" ".join(before.split()[-1:])):
        return leans(before + text[found.end() :])  # "a shelf that would fit"
    # In one clause, "get quotes for it", a pronoun does not stand for the noun before it.
    new_clause = re.search(r",|\b(?:and|or|but|if|when|because|so|to|that|with)\b", before)
    return not (new_clause and len(substance(before)) > 1)


@dataclass(frozen=True)
class Setting:
    """A statement, after the talk that led up to it."""

    context: Sequence[Statement]
    statement: Statement

    @property
    def lead(self) -> Statement | None:
        """The last statement that names something."""
        naming = (s for s in reversed(self.context) if substance(s.text)[1:] and not leans(s.text))
        return next(naming, None)

    @property
    def people(self) -> People:
        return People(each.speaker or None for each in (*self.context, self.statement))

    def moves(self, statement: Statement) -> list[Move]:
        line = Utterance(
            id=statement.sources[0], speaker=statement.speaker or None, text=statement.text
        )
        return read_moves(line, self.people)

    def resolved(self, text: str) -> tuple[str, list[Statement]] | None:
        """Its text with the thing named, and the statement that named it. None if in doubt."""
        if not leans(text):
            return text, []
        lead, own = self.lead, self.moves(self.statement)
        if not lead or not own or len(nouns(lead.text, self.people)) > MOST_CANDIDATES:
            return None
        earlier = [move for statement in self.context for move in self.moves(statement)]
        whole = restore(text, [*earlier, *own], len(earlier), self.people)
        added = terms(whole, "en") - terms(text, "en")
        is_sure = added and added <= terms(lead.text, "en") and not leans(whole)
        return (whole[:1].upper() + whole[1:], [lead]) if is_sure else None
