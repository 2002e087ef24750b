"""What differs between a set of minutes and the record."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel

from minutebook.minutes.check import FALSE_BELOW, check
from minutebook.minutes.excerpts import Excerpt
from minutebook.minutes.items import Item
from minutebook.minutes.memo import Memo
from minutebook.minutes.review.claims import Claim, Kind
from minutebook.minutes.review.evidence import Evidence
from minutebook.minutes.review.gaps import Gap, gaps
from minutebook.minutes.talk import Embed, Talk
from minutebook.models.language import Judge

# The judge is less sure of a person's wording than of its own, and least of an action's, so more
# doubt is allowed than in the writer's drafts. These were chosen on held-out meetings.
LISTED_BELOW = {"point": 0.8, "decision": 0.75, "action": 0.6}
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
    """True if it failed the check, and false if it passed only narrowly."""
    nearest: list[str]


class Report(BaseModel):
    checked: int
    """How many lines of the minutes have been checked."""
    unchecked: int = 0
    """How many are still to be."""
    unsupported: list[Unsupported]
    uncovered: list[Gap]


class Finding(NamedTuple):
    chance: float
    reason: str
    explanation: str
    nearest: list[str]


def review_claims(
    talk: Talk,
    claims: Sequence[Claim],
    judge: Judge,
    embed: Embed,
    memo: Memo,
    *,
    passed: Collection[tuple[str, str]] = (),
    waiting: Collection[str] = (),
    most_new: int | None = None,
) -> Report:
    """Checks each sentence against its own sources, and if they fail it, against other lines.

    `passed` has the kind and id of the lines that have been through the check as they are, and
    `waiting` the utterances whose items are not written yet. Each of the two rounds asks for at
    most `most_new` verdicts, and the report counts the lines that are left.
    """
    evidence = Evidence(talk, embed)
    findings: dict[tuple[int, int], Finding | None] = {}
    unjudged = {}
    for number, claim in enumerate(claims):
        for place, said in enumerate(claim.sentences):
            if (claim.kind, claim.id) in passed:
                chance = FALSE_BELOW if said.doubtful else 1.0
                findings[number, place] = Finding(chance, "meaning", _UNCLEAR, said.sources)
            else:
                unjudged[number, place] = evidence.as_heard(said)
    cited = {at: found for at, said in unjudged.items() if (found := evidence.cited(said))}
    findings |= _findings(cited, judge, memo, most_new)
    sought = {
        at: evidence.found(said)
        for at, said in unjudged.items()
        if at not in cited or ((first := findings[at]) and _is_listed(first, said))
    }
    for at, second in _findings(sought, judge, memo, most_new).items():
        first = findings.get(at)
        findings[at] = first if first and second and first.chance >= second.chance else second

    unsupported, unchecked, covered = [], 0, set(waiting)
    for number, claim in enumerate(claims):
        own = [(f, said) for n, said in enumerate(claim.sentences) if (f := findings[number, n])]
        covered.update(id_ for f, _ in own if f.chance >= FALSE_BELOW for id_ in f.nearest)
        if len(own) < len(claim.sentences):
            unchecked += 1
        elif listed := [pair for pair in own if _is_listed(*pair)]:
            unsupported.append(_unsupported(claim, *min(listed, key=lambda pair: pair[0].chance)))
    minutes = (said.wording for claim in claims for said in claim.sentences)
    return Report(
        checked=len(claims) - unchecked,
        unchecked=unchecked,
        unsupported=sorted(unsupported, key=lambda line: not line.plain),
        uncovered=gaps(talk, minutes, covered),
    )


def _is_listed(finding: Finding, sentence: Item) -> bool:
    return finding.chance < LISTED_BELOW[sentence.kind]


def _findings(
    claims: Mapping[tuple[int, int], tuple[Excerpt, Item]],
    judge: Judge,
    memo: Memo,
    most_new: int | None,
) -> dict[tuple[int, int], Finding | None]:
    """Returns None for a claim that has not had its turn."""
    judged = partial(_judged, judge)
    # The judge reads an excerpt only once for claims that are side by side.
    memo.get_all(sorted(claims.values(), key=lambda claim: claim[0].material), judged, most_new)
    known = {at: memo.get_all([claim], judged, 0) for at, claim in claims.items()}
    return {at: Finding(*found[0]) if found else None for at, found in known.items()}


def _judged(judge: Judge, claims: list[tuple[Excerpt, Item]]) -> list[list[Any]]:
    found = []
    for (_, said), verdict in zip(claims, check(judge, claims), strict=True):
        chance, missing = verdict.chance, verdict.missing
        if not verdict.item.sources:
            reason, explanation = "absent", "Nothing like this was said."
        # The check drops a deadline that was not said, but the minutes still have it.
        elif said.due != verdict.item.due:
            chance, reason, explanation = 0.0, "date", f"“{said.due}” is not in the nearest lines."
        elif missing:
            reason = "number" if missing[0].isdecimal() else "name"
            explanation = f"“{missing}” is not in the nearest lines."
        else:
            reason = "meaning"
            explanation = _UNCLEAR if verdict.passes else "The nearest lines do not say this."
        found.append([chance, reason, explanation, verdict.item.sources])
    return found


def _unsupported(claim: Claim, finding: Finding, sentence: Item) -> Unsupported:
    return Unsupported(
        kind=claim.kind,
        id=claim.id,
        text=claim.text,
        sentence=claim.text if claim.kind == "action" else sentence.text,
        reason=finding.reason,
        explanation=finding.explanation,
        plain=finding.chance < FALSE_BELOW,
        nearest=finding.nearest,
    )
