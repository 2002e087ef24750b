"""The line that names a subject is often not the one that answers: that comes a little later."""

import math
import re
from collections.abc import Collection
from dataclasses import replace

from minutebook.minutes.grounding.facts import dates, numbers
from minutebook.minutes.questions.reading import Question, Want
from minutebook.minutes.selecting import Pick
from minutebook.minutes.talk import Talk

REPLY_STATEMENTS = 4
THREAD_WORDS = 60

_PROMISE = re.compile(r"\bI(?:'ll| will| can(?!')|'m (?:happy|going) to)\b")
_DAY = re.compile(
    r"\b\d+(?:st|nd|rd|th|:\d\d| ?[ap]m)\b|\b(?:on|by|for) the [\w-]+(?:th|first|second|third)\b"
)
_PROPOSAL = re.compile(r"\b(?:could|should|shall|what if|(?:how|what) about|let's|wonder)", re.I)
_REFUSAL = re.compile(
    r"^(?:No|Not)\b(?! (?:problem|worries|objection))|\b(?:don't think (?:so|we|that|our)"
    r"|rather (?:not|we)|leave it|I'm afraid|not today)\b",
    re.IGNORECASE,
)
_ANNOUNCING = re.compile(
    r"\b(?:(?:first|second|third|next|last|other) (?:item|thing|one|topic|matter|up)|next is"
    r"|start with|the question (?:today )?is|talk about|moving on|move on to)\b"
    r"|^(?:Next|Finally)\b",
    re.IGNORECASE,
)


def has_what_is_wanted(pick: Pick, want: Want | None) -> bool:
    text = " ".join(each.text for each in pick.excerpt).replace("’", "'")
    match want:
        case "date":
            return bool(dates(text) or _DAY.search(text))
        case "amount":
            return bool(set(numbers(text)) - {"1"})
        case "person" | "action":
            return bool(_PROMISE.search(text))
    return False


def announces(pick: Pick) -> bool:
    return bool(_ANNOUNCING.search(pick.statement.text))


def only_names(talk: Talk, place: int, question: Question) -> bool:
    """As "Next, the roof." does."""
    pick = talk.picks[place]
    bare = len(pick.excerpt) == 1 and set(talk.keys[place]) <= set(question.subject)
    return (bare and not _REFUSAL.search(pick.statement.text)) or announces(pick)


def followed(talk: Talk, place: int, question: Question, settled: Collection[int]) -> Pick:
    """The find, with what came of it."""
    pick = talk.picks[place]
    thread = _thread(talk, place)
    # A proposal that is turned down must not read as the meeting's plan.
    if talk.is_english and place not in settled and _PROPOSAL.search(pick.statement.text):
        for later in (talk.picks[each].statement for each in thread[:REPLY_STATEMENTS]):
            if later.speaker != pick.statement.speaker and _REFUSAL.search(later.text):
                excerpt = tuple(dict.fromkeys((*pick.excerpt, later)))
                return replace(pick, excerpt=excerpt, weight=-math.inf)
    standing = [each for each in thread if talk.picks[each].weight > -math.inf]
    sequels: list[int] = []
    if question.is_pointed:
        if not has_what_is_wanted(pick, question.want):
            near = [*standing, *range(place - 1, max(place - 3, -1), -1)]
            sequels = [p for p in near if has_what_is_wanted(talk.picks[p], question.want)]
            sequels.sort(key=lambda p: not set(question.subject).intersection(talk.keys[p]))
    elif place not in settled and (
        question.want == "decision" or only_names(talk, place, question)
    ):
        sequels = [each for each in standing if each in settled]
    if not sequels and only_names(talk, place, question):
        sequels = sorted(standing[:REPLY_STATEMENTS], key=lambda p: -talk.picks[p].weight)
    if not sequels:
        return _with_whole_reply(talk, place, thread)
    first, second = (talk.picks[each] for each in sorted((place, sequels[0])))
    excerpt = tuple(dict.fromkeys((*first.excerpt, *second.excerpt)))
    return replace(talk.picks[sequels[0]], excerpt=excerpt)


def put_right(talk: Talk, pick: Pick) -> Pick:
    """The find, or the last statement that gives its date or figure anew, however much later."""
    said = pick.statement
    return talk.correction_of(said.text, talk.places_of_line[said.sources[0]][0]) or pick


def _thread(talk: Talk, place: int) -> list[int]:
    """The statements after it, until the talk turns to something else."""
    found = []
    for later in range(place + 1, len(talk.picks)):
        is_far = talk.offsets[later] - talk.offsets[place] > THREAD_WORDS and later > place + 1
        if is_far or announces(talk.picks[later]):
            break
        found.append(later)
    return found


def _with_whole_reply(talk: Talk, place: int, thread: list[int]) -> Pick:
    """A reply of a word or two is followed by the one that says something."""
    pick = talk.picks[place]
    for reply in thread[:-1]:
        said, more = talk.picks[reply].statement, talk.picks[reply + 1].statement
        is_slight = len(talk.keys[reply]) < 2 or said.is_question
        if said == pick.excerpt[-1] and is_slight and more.speaker == said.speaker:
            return replace(pick, excerpt=(*pick.excerpt, more))
    return pick
