"""Puts a glossary's terms where the recognizer wrote something that sounds like them.

Sound only finds the candidates. The recognizer then scores each term against the audio and the
words around it, so the "care" of "take care" stays where another "care" becomes "Kea".
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from minutebook.meeting import Term, Word
from minutebook.speech.recognizer import join_words

DOUBTFUL_BELOW = 0.6  # a word's confidence; benchmarks/glossary.py measures the choice

LEAST_LIKENESS = 0.75
MOST_TRIALS = 4  # for one utterance, however large the glossary
_FOR_A_LETTER, _MOST_FOR_LENGTH = 0.9, 7
_IF_A_NAME = 4.0
_IF_TAUGHT = 7.0  # a person has corrected these very words to this term
_IF_BOTH = 25.0
_LONGEST_RUN = 4
_SHORTEST_NAME = 3
_EDGES = re.compile(r"([\W_]*)(.*?)((?:['’]s)?[\W_]*)", re.DOTALL)
_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"),
        ("c(?=[eiy])|z", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("y|ee", "i"),
        ("oo|w", "u"),
        ("(?<=.)h|(?<=..)e$", ""),
    )
]
_KINDRED = str.maketrans("aeioubdgvm", "aaaaaptkfn")


@dataclass(frozen=True)
class Trial:
    """Would the recognizer write `text` for its words from `first` up to `after`?"""

    first: int
    after: int
    text: str
    allowance: float  # how much less likely than its own words it may find the term, in nats


Cost = Callable[[Trial], float]
"""The log-likelihood that a trial loses. Past its allowance, any greater number will do."""


def with_terms(words: Sequence[Word], terms: Sequence[Term], cost: Cost) -> list[Word]:
    margins = {trial: trial.allowance - cost(trial) for trial in find_trials(words, terms)}
    chosen: list[Trial] = []
    for trial in sorted(margins, key=lambda trial: -margins[trial]):
        is_free = all(trial.after <= other.first or other.after <= trial.first for other in chosen)
        if margins[trial] > 0 and is_free:
            chosen.append(trial)
    mended = list(words)
    for trial in sorted(chosen, key=lambda trial: -trial.first):
        run = words[trial.first : trial.after]
        mended[trial.first : trial.after] = _timed(trial.text, run[0].start, run[-1].end)
    return mended


def find_trials(words: Sequence[Word], terms: Sequence[Term]) -> list[Trial]:
    """The likeliest few."""
    spellings = [spelling for term in terms if not term.removed for spelling in _spellings(term)]
    runs = list(_runs(words)) if spellings else []
    if not runs:
        return []
    known = {spelling.casefold() for spelling in spellings}
    taught = {
        (heard.casefold(), term.text)
        for term in terms
        for heard in term.heard_as
        if not term.removed
    }
    misheard = {heard for heard, _ in taught}
    # What is a term already stays, unless a longer term holds it.
    right = [
        run for run in runs if run.core in spellings or run.core.casefold() in known - misheard
    ]
    promise: dict[Trial, float] = {}
    for run, row in zip(runs, _likeness([run.core for run in runs], spellings), strict=True):
        heard = run.core.casefold()
        is_misheard = heard in misheard and run.core not in spellings
        for column in range(len(row)) if is_misheard else np.flatnonzero(row >= LEAST_LIKENESS):
            term = spellings[column]
            is_taught = is_misheard and (heard, term) in taught
            if is_taught or (row[column] >= LEAST_LIKENESS and _may_become(run, term, right)):
                doubt = 1 - min(word.confidence for word in words[run.first : run.after])
                trial = _trial(words, run, term, is_taught)
                promise[trial] = is_taught + row[column] + doubt / 4
    return sorted(promise, key=lambda trial: -promise[trial])[:MOST_TRIALS]


@dataclass(frozen=True)
class _Run:
    """Words in a row, parted from the punctuation and any 's around them."""

    first: int
    after: int
    before: str
    core: str
    behind: str


def _runs(words: Sequence[Word]) -> Iterator[_Run]:
    for first in range(len(words)):
        for after in range(first + 1, min(first + _LONGEST_RUN, len(words)) + 1):
            parts = _EDGES.fullmatch(join_words(words[first:after]))
            if parts and parts[2]:
                yield _Run(first, after, *parts.groups())
            if not words[after - 1].text[-1].isalnum():
                break


def _may_become(run: _Run, term: str, right: Sequence[_Run]) -> bool:
    heard, wanted = run.core.casefold(), term.casefold()
    if heard == wanted:
        # "github" can only be "GitHub", but "will" and "it" need not be "Will" and "IT".
        return (
            run.core != term
            and not term.isupper()
            and not term[1:].islower()
            and not term.istitle()
        )
    if wanted in heard or re.sub(r"\D", "", heard) not in re.sub(r"\D", "", wanted):
        return False  # the term with an ending, or another number
    return all(
        other.after <= run.first
        or run.after <= other.first
        or other.core.casefold() in wanted.split()
        for other in right
    )


def _spellings(term: Term) -> list[str]:
    """People are called by either of their names."""
    parts = term.text.split() if term.source == "name" and " " in term.text else []
    return [term.text, *(part for part in parts if len(part) >= _SHORTEST_NAME and part.isalpha())]


def _trial(words: Sequence[Word], run: _Run, term: str, is_taught: bool) -> Trial:
    opens = not run.first or words[run.first - 1].text.endswith((".", "?", "!"))
    # A short term sounds like many words. A name heard as one is only a matter of spelling.
    allowance = min(len(term), _MOST_FOR_LENGTH) * _FOR_A_LETTER
    as_a_name = not run.core[opens:].islower() and len(run.core) > 1 and not term.islower()
    if is_taught:
        allowance += _IF_TAUGHT + _IF_BOTH * (as_a_name or run.after - run.first > 1)
    elif as_a_name:
        allowance += _IF_A_NAME
    if opens and term.islower() and run.core[0].isupper():
        term = term.capitalize()
    return Trial(run.first, run.after, run.before + term + run.behind, allowance)


def _likeness(heard: Sequence[str], terms: Sequence[str]) -> np.ndarray:
    """From 0 to 1: the mean for the sounds as they are, and with kindred ones made the same."""
    ours, theirs = zip(*map(_sounds, heard), strict=True), zip(*map(_sounds, terms), strict=True)
    fine, coarse = (
        cdist(rows, columns, scorer=Indel.normalized_similarity)
        for rows, columns in zip(ours, theirs, strict=True)
    )
    return np.asarray((fine + coarse) / 2)


@lru_cache(8192)
def _sounds(text: str) -> tuple[str, str]:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
    for spelling, sound in _SPELLINGS:
        letters = spelling.sub(sound, letters)
    fine, coarse = (
        re.sub(r"(.)\1+", r"\1", each) for each in (letters, letters.translate(_KINDRED))
    )
    return fine, coarse


def _timed(text: str, start: float, end: float) -> list[Word]:
    parts = text.split()
    times = np.linspace(start, end, len(parts) + 1).tolist()
    return [Word(text=part, start=times[at], end=times[at + 1]) for at, part in enumerate(parts)]
