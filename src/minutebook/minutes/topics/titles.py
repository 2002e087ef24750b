"""Names a topic by what was announced, or else by the phrases that set it apart from the rest."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from minutebook.minutes.language.content import terms
from minutebook.minutes.language.words import stem, words
from minutebook.minutes.topics.meaning import Meanings
from minutebook.minutes.topics.turns import Turn, centre

CANDIDATES = 8
# A second phrase joins the title if it has this share of the score of a word, or of several.
SECOND_SHARE = (0.3, 0.55)
USED = 0.4
COMPARED_TURNS = 150
# The greetings, or the goodbyes, are a topic of their own if they take no more words than this.
FRAME_WORDS = 260

_OPENING = terms("agenda apologies minutes start begin introduce meeting", "en")
_CLOSING = terms("close adjourn finish end meeting lunch wrap", "en")


def title(
    turns: Sequence[Turn],
    earlier: Sequence[Turn],
    taken: Sequence[str],
    speakers: Collection[str],
    meanings: Meanings,
) -> str:
    """Empty if nothing in the talk could name it. The words of `taken` titles are avoided."""
    language = meanings.language
    people = set(words(" ".join(speakers)))
    subject = turns[0].subject
    if subject and not set(words(subject)) <= people:
        return _capital(subject)
    elsewhere = earlier[-COMPARED_TURNS:]
    said = [turn.key for turn in turns]

    def choose() -> list[str]:
        scores = _scores(turns, elsewhere, people, language)
        used = terms(" ".join(taken), language)
        scores = {p: x * (USED if terms(p, language) <= used else 1) for p, x in scores.items()}
        best = sorted(scores, key=lambda phrase: -scores[phrase])[:CANDIDATES]
        if meanings.is_english:
            likeness = meanings.embedder.embed(best) @ centre(turns)
            scores = {
                p: scores[p] * max(0.05, float(x)) for p, x in zip(best, likeness, strict=True)
            }
            best.sort(key=lambda phrase: -scores[phrase])
        others = [
            phrase
            for phrase in best[1:]
            if scores[phrase] >= SECOND_SHARE[" " in best[0]] * scores[best[0]]
            and not terms(phrase, language) & terms(best[0], language)
        ]
        return best[:1] + others[:1]

    chosen = meanings.memo.get(("title", said, len(elsewhere), taken, sorted(people)), choose)
    return _capital((" and " if meanings.is_english else ", ").join(chosen))


def frame_title(turns: Sequence[Turn], *, first: bool, last: bool) -> str:
    """In English, for a meeting's few words of welcome or of farewell. Else empty."""
    said = {term for turn in turns for term in turn.terms}
    if first == last or turns[0].subject or sum(turn.words for turn in turns) > FRAME_WORDS:
        return ""
    has_no_subject = sum(len(turn.phrases) for turn in turns) < 3
    if first:
        return "Opening" if has_no_subject or len(said & _OPENING) > 1 else ""
    return "Closing" if len(said & _CLOSING) > 1 - has_no_subject else ""


def _scores(
    turns: Sequence[Turn], elsewhere: Sequence[Turn], people: set[str], language: str
) -> dict[str, float]:
    forms: dict[tuple[str, ...], dict[str, float]] = {}
    for turn in turns:
        for phrase, weight in turn.phrases.items():
            if not set(words(phrase)) <= people:
                written = forms.setdefault(tuple(map(stem, words(phrase))), {})
                written[phrase] = written.get(phrase, 0) + weight
    here = Counter(term for turn in turns for term in turn.terms)
    there = Counter(term for turn in elsewhere for term in turn.terms)

    def telling(term: str) -> float:
        """High for a term that runs through this talk, and was rare before."""
        rate, usual = here[term] / (len(turns) + 1), (there[term] + 0.5) / (len(elsewhere) + 5)
        return math.log1p(here[term]) * rate / (rate + usual)

    scores = {}
    for stems, written in forms.items():
        phrase = max(written, key=written.__getitem__)
        if own := terms(phrase, language):
            weight = sum(written.values())
            # Two words that come together again and again say more than either.
            length = 1.7 if len(stems) > 1 and weight > 1.5 else 1
            scores[phrase] = length * weight**0.5 * math.fsum(map(telling, own)) / len(own)
    return scores


def _capital(text: str) -> str:
    """Spares "iPad"."""
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text
