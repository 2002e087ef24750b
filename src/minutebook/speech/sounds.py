"""How alike two spellings sound, roughly. In scripts other than Latin, letters stand for sounds."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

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
_DOUBLED = re.compile(r"(.)\1+")
# What `_SPELLINGS` drops, and yet parts "Cathy" from "Katy" and "Jane" from "Jan".
_TELLING = re.compile("[cst]h(?!r)|(?<=[^aeiou])e$")


def likeness(heard: Sequence[str], terms: Sequence[str]) -> NDArray[np.float32]:
    """Of each with each, from 0 to 1: the mean for the sounds, and for their kinds."""
    ours, theirs = zip(*map(_sounds, heard), strict=True), zip(*map(_sounds, terms), strict=True)
    fine, coarse = (
        cdist(rows, columns, scorer=Indel.normalized_similarity)
        for rows, columns in zip(ours, theirs, strict=True)
    )
    return np.asarray((fine + coarse) / 2, np.float32)


def sound_the_same(one: str, other: str) -> bool:
    """As "Jon" and "John" do."""
    ours, theirs = ((_sounds(text), _TELLING.findall(text.casefold())) for text in (one, other))
    return ours == theirs


@lru_cache(16_384)
def _sounds(text: str) -> tuple[str, str]:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
    for spelling, sound in _SPELLINGS:
        letters = spelling.sub(sound, letters)
    return _DOUBLED.sub(r"\1", letters), _DOUBLED.sub(r"\1", letters.translate(_KINDRED))
