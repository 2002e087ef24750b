"""Turns texts into vectors that lie close together if the texts are about the same thing."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from minutebook.models.cache import CachedChoice, Recipe
from minutebook.models.checkpoint import TOKENIZER_FILE

KIND = "embedder"
MODEL_FILE = "embedder.onnx"
MAX_TOKENS = 256  # as the model was trained
WIDTH = 384
CACHED_TEXTS = 50_000  # 50 MB: all lines of a dozen long meetings

Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, folder: Path, threads: int) -> None:
        from minutebook.models.runtime.onnx_session import open_session

        # A text is too little work to share, so each thread takes its own.
        self._session = open_session(folder / MODEL_FILE, threads=1)
        self._threads = ThreadPoolExecutor(threads)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.encode_special_tokens = True
        # By digest, so that a deleted meeting's sentences do not stay in memory.
        self._known: OrderedDict[bytes, NDArray[np.float16]] = OrderedDict()

    def rank(self, word: str) -> int | None:
        """Returns the word's place in the vocabulary, which has the commonest words first."""
        found: int | None = self._tokenizer.token_to_id(word)
        return found

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Returns one row of length 1 for each text."""
        keys = [blake2b(text.encode(), digest_size=16).digest() for text in texts]
        found = {key: known for key in keys if (known := self._known.pop(key, None)) is not None}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        found.update(zip(new, self._threads.map(self._vector, new.values()), strict=True))
        self._known.update(found)
        while len(self._known) > CACHED_TEXTS:
            self._known.popitem(last=False)
        return np.array([found[key] for key in keys], np.float32).reshape(-1, WIDTH)

    def _vector(self, text: str) -> NDArray[np.float16]:
        """One at a time, so that a text's vector never depends on the texts beside it."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        return np.asarray(self._session.run(None, {"ids": ids})[0], np.float16)


@dataclass(frozen=True)
class EmbedderChoice(CachedChoice[Embedder]):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"

    def _recipe(self) -> Recipe:
        return Recipe(KIND, self.name, "minutebook.models.embedder_conversion")

    def _opener(self, threads: int) -> Callable[[Path], Embedder]:
        return lambda folder: Embedder(folder, threads)
