"""Finds what was moved or put to a vote, and joins it to how the vote ended."""

import re
from collections.abc import Iterator, Sequence

from minutebook.minutes.outcomes.cues import Cue
from minutebook.minutes.outcomes.finding import Evidence, Finding
from minutebook.minutes.outcomes.frames import Act
from minutebook.minutes.outcomes.moves import Move, preceding
from minutebook.minutes.outcomes.patterns import word_set
from minutebook.minutes.outcomes.people import People
from minutebook.minutes.outcomes.phrasing import with_topic
from minutebook.minutes.outcomes.procedure import is_procedure
from minutebook.minutes.outcomes.proposals import reopens
from minutebook.minutes.outcomes.subjects import subject_terms
from minutebook.minutes.outcomes.verbs import lower_article, verb_phrase
from minutebook.minutes.outcomes.verdict import proposes
from minutebook.minutes.outcomes.votes import is_declared, read_vote
from minutebook.minutes.outcomes.wording import substance, trimmed

DEBATE_LINES = 40

VOTE_NOTE = re.compile(r" \(motion carried.*\)$|^Motion failed[^:]*: ")

_MOVES = re.compile(
    r"(?:\bi(?:'d like to| would like to|'ll| will| hereby| formally|'d| so)? move"
    r"(?= that| to| we| for| the \w+ be| approval| adoption| acceptance)"
    r"|\b(?:a|the|my) motion(?: on the (?:table|floor)| before us)?(?: is)?(?= that| to)"
    r"|^motion(?= that| to)|^moved(?= that| to)|\bmoved and seconded(?= that| to))"
    r" (?:that )?(?:we |the (?:board|council|committee|club) (?!be\b))?(?:to |for )?(?P<what>.+)",
    re.IGNORECASE,
)
_CALLS_VOTE = re.compile(
    r"\b(?:(?:all )?(?:those |who's |who is )?in favou?r|show of hands|hands(?: up)?(?= for| if"
    r"|[,.?])|(?:a|the) vote"
    r"|(?:let's|we'll|we|to) vote|(?:those|votes|who's|who is) for|roll call)\b(?: (?:of|on"
    r"|for) (?P<what>[^?]+))?",
    re.IGNORECASE,
)
# Money and offers are withdrawn too.
_WITHDRAWS = re.compile(
    r"(?<!not )(?<!n't )\bwithdraw(?:s|ing)?(?: (?:\w+ ){0,2}(?:motion|amendment|proposal"
    r"|resolution)\b|(?: it| that| this)?(?:,? then)?(?:[,.!]|$))"
    r"|(?:^|\b(?:motion|amendment|proposal|resolution|it|that)(?:'s| is| has| been)* )withdrawn\b",
    re.IGNORECASE,
)
_OWN_VIEW = re.compile(r"i(?:'m|'d| am| vote)\b", re.IGNORECASE)
_SECONDS = re.compile(r"\b(?:seconded|i(?:'ll)? second)\b|^second\W*$", re.IGNORECASE)
_ONLY_THE_VOTE = word_set("motion amendment proposal resolution raise hand hands")


def find_motions(moves: Sequence[Move], people: People, used: set[int]) -> Iterator[Finding]:
    """Adds to `used` the moves that belong to a motion, also one that is not yet voted on."""
    pending: list[tuple[int, str]] = []
    counted_to = -1
    for at, move in enumerate(moves):
        if at <= counted_to:
            continue
        if moved := _MOVES.search(move.body):
            used.add(at)
            what = _as_moved(moved["what"])
            # The chair often asks for a motion, or reads it out again.
            if not pending or not set(substance(what)) <= set(substance(pending[-1][1])):
                pending.append((at, what))
        elif pending and _WITHDRAWS.search(move.text):
            pending.pop()
        call = None if _OWN_VIEW.match(move.body) else _CALLS_VOTE.search(move.body)
        if not call and not (pending and is_declared(move)):
            continue
        recent = {place for place, _ in preceding(moves, at, DEBATE_LINES)} | {at}
        pending = [motion for motion in pending if motion[0] in recent]
        line = [place for place, _ in preceding(moves, at, 0) if place > counted_to]
        vote = read_vote(moves, at if call else min([at, *line]))
        motion = vote and (pending.pop() if pending else _informal(moves, at, call))
        if not vote or not motion:
            continue
        (start, what), (counted_to, outcome) = motion, vote
        used.update([start, *range(at, counted_to + 1)])
        if substance(what) and not is_procedure(what):
            text, sources = with_topic(what, moves, start, people)
            lost = outcome.startswith("failed")
            text = f"Motion {outcome}: {text}" if lost else f"{text} (motion {outcome})"
            yield Finding(
                "decision",
                text[0].upper() + text[1:],
                list(dict.fromkeys([moves[start].source, moves[counted_to].source, *sources])),
                start,
                Evidence.FORMAL,
                subject=subject_terms(moves, start, people),
                revises=not lost and reopens(moves, start, people),
            )


def _as_moved(what: str) -> str:
    what = trimmed(what)
    for noun, verb in (("approval", "approve"), ("adoption", "adopt"), ("acceptance", "accept")):
        what = re.sub(f"^{noun} of", verb, what)
    stated = re.sub(r"(?<!\bto)(?<!ll)(?<!ld) be (?=\w+ed\b)", " shall be ", lower_article(what))
    return verb_phrase(what, known=True) or stated


def _informal(moves: Sequence[Move], at: int, call: re.Match[str] | None) -> tuple[int, str] | None:
    """What is voted on, where nobody said "I move"."""
    named = _as_moved(call["what"]) if call and call["what"] else ""
    if set(substance(named)) - _ONLY_THE_VOTE:
        return at, named
    # What is said late in a long debate is not the motion.
    seconded = any(_SECONDS.search(move.text) for _, move in preceding(moves, at, 8))
    for place, move in preceding(moves, at, 10 if seconded else 3):
        proposed = move.act == Act.PROPOSE or (move.act == Act.RESOLVE and move.firm)
        if proposed and proposes(move) and Cue.OBJECT not in move.cues:
            return place, trimmed(move.rest)
    return None
