"""Turns texts into vectors that lie close together if the texts are about the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minutebook.minutes.text_model import TextModel, TextModelChoice

MODEL_FILE = "embedder.onnx"
MAX_TOKENS = 256  # as the model was trained
WIDTH = 384
CACHED_TEXTS = 50_000  # 50 MB: all lines of a dozen long meetings

Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, folder: Path, threads: int) -> None:
        model = TextModel(folder / MODEL_FILE, threads, MAX_TOKENS)
        self.rank = model.rank
        # One at a time, so that a text's vector never depends on the texts beside it.
        self._one = lru_cache(CACHED_TEXTS)(lambda text: model.run(text).astype(np.float16))

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""
        return np.array([self._one(text) for text in texts], np.float32).reshape(-1, WIDTH)


@dataclass(frozen=True)
class EmbedderChoice(TextModelChoice[Embedder]):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    kind = "embedder"

    def _open(self, folder: Path, threads: int) -> Embedder:
        return Embedder(folder, threads)
