"""What differs between a set of minutes and the record."""

from collections.abc import Container, Sequence

from pydantic import BaseModel

from minutebook.minutes.audit.claims import Claim, Kind
from minutebook.minutes.audit.coverage import Gap, gaps
from minutebook.minutes.audit.support import Support
from minutebook.minutes.grounding.judge import Judge
from minutebook.minutes.outcomes.outcome import Outcome
from minutebook.minutes.talk import Embed, Talk

# These are seldom wrong. The rest also catch a line that is right, but freely worded.
_PLAIN = {
    "absent": "Nothing like this was said.",
    "name": "It has a name that was not said.",
    "number": "Its number is not in the nearest lines.",
    "date": "Its date is not in the nearest lines.",
    "changed": "This was said, but something else was settled later.",
}
_SUBTLE = {
    "figure": "The nearest lines give its number or date to something else.",
    "denial": "The nearest lines may say the opposite.",
    "certainty": "It is more definite than the nearest lines.",
    "who": "The nearest lines may give this to someone else.",
}
_UNCLEAR = "The nearest lines do not clearly say this."


class Unsupported(BaseModel):
    kind: Kind
    id: str
    text: str
    sentence: str
    """The one of its sentences that is most in doubt."""
    reason: str
    explanation: str
    plain: bool
    """False if the line may only be freely worded."""
    nearest: list[str]


class Report(BaseModel):
    checked: int
    """How many lines the minutes have."""
    unsupported: list[Unsupported]
    uncovered: list[Gap]


def audit(
    talk: Talk,
    claims: Sequence[Claim],
    found: Sequence[Outcome],
    embed: Embed,
    judge: Judge | None,
    waiting: Container[str] = (),
) -> Report:
    """`found` are the decisions and actions that the finder sees in the talk as it stands."""
    support = Support(talk, found, embed, judge)
    doubted = [each for claim in claims if (each := _unsupported(claim, support))]
    doubted.sort(key=lambda each: not each.plain)
    return Report(
        checked=len(claims), unsupported=doubted, uncovered=gaps(talk, claims, embed, waiting)
    )


def _unsupported(claim: Claim, support: Support) -> Unsupported | None:
    doubts = [(s, doubt) for s in claim.sentences if (doubt := support.doubt(s, claim))]
    if not doubts:
        return None
    sentence, doubt = min(doubts, key=lambda pair: pair[1].reason not in _PLAIN)
    return Unsupported(
        kind=claim.kind,
        id=claim.id,
        text=claim.text,
        sentence=sentence,
        reason=doubt.reason,
        explanation=(_PLAIN | _SUBTLE).get(doubt.reason, _UNCLEAR),
        plain=doubt.reason in _PLAIN,
        nearest=doubt.sources,
    )
