"""A small entailment model, which tells whether one English text follows from another."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from minutebook.minutes.text_model import TextModel, TextModelChoice

MODEL_FILE = "entailment.onnx"
MAX_TOKENS = 512

Judge = Callable[[str, str], float]
"""The probability that the second text follows from the first."""


@dataclass(frozen=True)
class JudgeChoice(TextModelChoice[Judge]):
    name: str = "cross-encoder/nli-deberta-v3-xsmall"
    kind = "judge"
    converter = "minutebook.minutes.grounding.convert_judge"

    def _open(self, folder: Path, threads: int) -> Judge:
        model = TextModel(folder / MODEL_FILE, threads, MAX_TOKENS)
        return lambda premise, sentence: float(model.run(premise, sentence))
