"""What texts are about, as vectors that can be compared."""

import base64
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from minutebook.minutes.memo import Memo
from minutebook.models.embedder import WIDTH, Embedder, Vectors
from minutebook.text.content import terms
from minutebook.text.words import base_language


@dataclass(frozen=True)
class Meanings:
    embedder: Embedder
    language: str
    memo: Memo

    @property
    def is_english(self) -> bool:
        return base_language(self.language) == "en"

    def of(self, text: str) -> Vectors:
        return unpacked(self.memo.get(("vector", text), lambda: self.packed([text])[0]))

    def packed(self, texts: Sequence[str]) -> list[str]:
        """Returns each text's vector in a form short enough to store.

        The embedder knows only English; elsewhere, terms count.
        """
        vectors = self.embedder.embed(texts) if self.is_english else map(self._by_terms, texts)
        scaled = (np.round(127 * each / max(float(np.abs(each).max()), 1e-9)) for each in vectors)
        return [base64.b64encode(each.astype(np.int8).tobytes()).decode() for each in scaled]

    def _by_terms(self, text: str) -> Vectors:
        vector = np.zeros(WIDTH, np.float32)
        for term in sorted(terms(text, self.language)):
            spelled = term.encode(errors="replace")
            code = zlib.crc32(spelled)
            # A short word is more often grammar.
            vector[code % WIDTH] += min(len(spelled), 5) ** 2 * (1 if code >> 31 else -1)
        return vector


@lru_cache(maxsize=4096)
def title_terms(title: str, language: str) -> frozenset[str]:
    """Returns a title's terms, which are cached as every look compares every title again."""
    return frozenset(terms(re.sub(r"\bA\.?O\.?B\b", "any other business", title), language))


def unpacked(packed: str) -> Vectors:
    return unit(np.frombuffer(base64.b64decode(packed), np.int8).astype(np.float32))


def unit(vector: Vectors) -> Vectors:
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-9))
