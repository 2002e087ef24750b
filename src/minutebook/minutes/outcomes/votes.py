"""Reads how a vote ends, and its count."""

import re
from collections.abc import Sequence

from minutebook.minutes.grounding.facts import numbers
from minutebook.minutes.outcomes.moves import Move, following
from minutebook.minutes.outcomes.patterns import NUMBER, phrases

COUNTING_LINES = 12

_MANY = rf"(?:a|{NUMBER})(?: (?:hundred|thousand)(?:(?: and)? {NUMBER})?){{1,3}}"
_AMOUNT = rf"(?:\d{{1,3}}(?:,\d{{3}})+|{_MANY}|{NUMBER})"
_COUNT = rf"({_AMOUNT}|none|no one|nobody|no|nil|nothing)"
_IS = r"(?:'s| is| has| was)?(?: \w+ly)?"
_THE_MOTION = rf"(?:motion|amendment|proposal|resolution){_IS}"
# All that may follow where the motion is not named: "it failed its inspection" is no result.
_AND_NO_MORE = (
    r"(?=\s*(?:[^\w\s]|$)| (?:\w+ly|then|with|without|as|and|but|so|too|thanks?|on a"
    rf"|by (?:an?|voice|unanimous|majority|acclamation|show|{_AMOUNT})"
    rf"|{_AMOUNT}(?: votes?)?(?:-| (?:to|in favou?r|for|against|nil|{NUMBER})))\b)"
)
_FAILS, _PASSED = "fails|failed|falls|defeated|lost|rejected|dies", "carried|passed|approved"
_CARRIES = f"carries|passes|adopted|{_PASSED}"
_DOES_NOT = r"(?:does not|doesn't|did not|didn't) (?:pass|carry)|not carried|voted down"
_FAILED = phrases(
    rf"{_THE_MOTION} (?:{_FAILS}|{_DOES_NOT}|not (?:been )?(?:{_PASSED}|adopted))",
    rf"(?:(?:that|it){_IS} (?:{_FAILS})|{_DOES_NOT}|^defeated|^rejected){_AND_NO_MORE}",
    r"(?:noe?s|nays) have it",
)
_CARRIED = phrases(
    rf"{_THE_MOTION} (?:{_CARRIES})",
    rf"(?:(?:that|it){_IS} (?:{_CARRIES})|^(?:{_PASSED})|goes through){_AND_NO_MORE}",
    r"ayes have it",
)
_UNANIMOUS = phrases(r"(?<!not )(?<!n't )(?<!quite )(?<!almost )(?<!nearly )unanimous(?:ly)?")
_EVERYONE = phrases(r"^that's (?:everyone|everybody|all of us)")
_RESULTS = (
    ("failed", _FAILED),
    ("carried", _CARRIED),
    ("unanimous", _UNANIMOUS),
    ("unanimous", _EVERYONE),
)
_SUPPOSING = phrases(
    r"if|unless|whether|once|when|until|assuming|provided|in case|suppose|hop(?:e|ing|efully)"
    r"|doubt|wish|(?:make|not) sure|don't think|could|might|should|want|like to see"
)
# Unless a vote was called, these are about something else: "We tried that, and it failed."
_OF_THE_PAST = phrases(r"it(?: was)? (?:\w+ed|lost)|(?:was|were) (?:voted down|unanimous)")
_VOTES = r"(?: votes?| hands?| of us| people| members?)?"
_SIDES = {
    "in favour": r"in favou?r|for(?=[,.?]|$| and| \w+ against)|ayes?|yes(?:es)?",
    "against": r"against|opposed|nays?|noes|no(?=[,.]|$)",
    "abstaining": r"abstentions?|abstain(?:s|ed|ing)?",
}
_SCORE = re.compile(rf"\b{_COUNT}(?: votes)?(?: to |-(?=\d)){_COUNT}\b", re.IGNORECASE)
_ALONE = re.compile(
    rf"^(?:that's |i (?:count|see|make that) |just |only )?{_COUNT}{_VOTES}(?:[,.]|$)", re.I
)


def is_declared(move: Move) -> bool:
    """Whether it gives a result so plainly that no vote need have been called."""
    return bool(_result_of(move)) and not (
        _OF_THE_PAST.search(move.body) and not _counts(move, None)
    )


def _result_of(move: Move) -> str | None:
    """Carried, failed, or "unanimous", which does not yet say for which side."""
    if move.text.endswith("?"):
        return None
    for result, pattern in _RESULTS:
        if found := pattern.search(move.body):
            return None if _SUPPOSING.search(move.body, endpos=found.start()) else result
    return None


def read_vote(moves: Sequence[Move], at: int) -> tuple[int, str] | None:
    """Where the vote that is called at that move ends, and how: "carried, six in favour"."""
    counts: dict[str, str] = {}
    result = asked = None
    end, unanimous = at, False
    for place, move in [(at, moves[at]), *following(moves, at, COUNTING_LINES)]:
        if move.source != moves[end].source and (result or re.search(r"\bI move\b", move.body)):
            break
        found, declared = _counts(move, asked), _result_of(move)
        if result and not found and not declared:
            break
        asked = _side_called(move) or (None if found else asked)
        if found or declared:
            end, counts = place, counts | found
            unanimous |= bool(_UNANIMOUS.search(move.text))
            if declared and not (result and declared == "unanimous"):
                result = declared
    ayes, noes = (_number(counts[s]) if s in counts else None for s in ("in favour", "against"))
    if result in (None, "unanimous") and ayes is not None and noes is not None:
        result = None if ayes == noes else "carried" if ayes > noes else "failed"
    elif result == "unanimous":
        result = "failed" if ayes == 0 or noes else "carried"
    if not result:
        return None
    if "score" in counts:
        counts = {"": counts["score"]} | {s: n for s, n in counts.items() if s == "abstaining"}
    tally = [f"{counts[side]} {side}".strip() for side in ("", *_SIDES) if side in counts]
    is_split = ayes and noes
    return end, ", ".join(
        [f"{result} unanimously" if unanimous and not is_split else result, *tally]
    )


def _side_called(move: Move) -> str | None:
    """Whose hands the chair asks for."""
    said = move.body.lower()
    if said.endswith(".") and not re.search("those|hands", said):
        return None
    called = (side for side, words in _SIDES.items() if re.search(rf"\b(?:{words})", said))
    return next(called, "in favour" if "hands" in said else None)


def _counts(move: Move, asked: str | None) -> dict[str, str]:
    """`asked` is the side that the chair has just called for."""
    counts = {}
    for side, said in _SIDES.items():
        found = re.search(rf"\b{_COUNT}{_VOTES} (?:{said})\b", move.text, re.IGNORECASE)
        if found := found or re.search(rf"\b(?:{said})[,:] {_COUNT}\b(?! \w)", move.text, re.I):
            counts[side] = found[1]
    if (alone := _ALONE.match(move.body)) and asked and asked not in counts:
        # In "One, two, three." the last is the count.
        counting = re.fullmatch(rf"(?:{NUMBER},? )+({NUMBER})\W*", move.body, re.IGNORECASE)
        counts[asked] = (counting or alone)[1]
    counts = {side: said.lower() if _number(said) else "none" for side, said in counts.items()}
    if not counts and (score := _SCORE.search(move.text)):
        counts["score"] = f"{score[1]} to {score[2]}".lower()
    return counts


def _number(said: str) -> int:
    return sum(int(number[:9]) for number in numbers(said.lower().replace("no one", "")))
