"""The built-in model: Granite with Minutebook's adapter. It is both a writer and the judge."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load
from tokenizers import Tokenizer

from minutebook.models.cache import CachedChoice, Recipe
from minutebook.models.guessing import MOST_GUESSED, guess
from minutebook.models.language import Prompt

BASE_MODEL = "ibm-granite/granite-3.3-2b-instruct"
ADAPTER_FILE = Path(__file__).with_name("adapter.safetensors")
KIND = "writer"
OPENING = "<|start_of_role|>user<|end_of_role|>"
END = "<|end_of_text|>"
TURN = f"{END}\n<|start_of_role|>assistant<|end_of_role|>"
# Six answers at once take a third of the time of six in turn, and 160 kB for each token.
BATCH = 6


@dataclass(frozen=True)
class BuiltInChoice(CachedChoice["BuiltInModel"]):
    adapter: Path = ADAPTER_FILE
    name = BASE_MODEL

    def _recipe(self) -> Recipe:
        return Recipe(KIND, self.name, "minutebook.models.granite_conversion")

    def _opener(self, threads: int) -> Callable[[Path], "BuiltInModel"]:
        return lambda folder: BuiltInModel(folder, self.adapter.read_bytes(), threads)


class BuiltInModel:
    def __init__(self, folder: Path, adapter: bytes, threads: int) -> None:
        from minutebook.models.granite import Granite  # The web process loads no runtime.

        self.version = f"{BASE_MODEL} {hashlib.sha256(adapter).hexdigest()[:12]}"
        self._granite = Granite(folder, load(adapter), threads)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._opening, self._turn, [self._end] = map(self._tokens, (OPENING, TURN, END))
        # From here on, text that spells a marker of the conversation stays text.
        self._tokenizer.encode_special_tokens = True
        self._yes_no = self._tokens("Yes") + self._tokens("No")
        self._first_token = cache(lambda word: self._tokens(word)[0])
        self._lock = threading.Lock()

    def complete(self, prompts: Sequence[Prompt]) -> list[str]:
        with self._lock:
            batches = (prompts[first : first + BATCH] for first in range(0, len(prompts), BATCH))
            return [answer for batch in batches for answer in self._complete(batch)]

    def chances(self, prompts: Sequence[Prompt]) -> list[float]:
        found = []
        with self._lock:
            for tokens in map(self._prompt, prompts):
                self._granite.make_room(1, len(tokens))
                slot = self._granite.closest_slot(tokens)
                yes, no = self._granite.read(slot, tokens)[self._yes_no]
                found.append(float(0.5 + np.tanh((yes - no) / 2) / 2))
        return found

    def _complete(self, prompts: Sequence[Prompt]) -> list[str]:
        granite, asked = self._granite, [self._prompt(prompt) for prompt in prompts]
        longest = max(map(len, asked)) + max(prompt.most_tokens for prompt in prompts)
        granite.make_room(len(prompts), longest + MOST_GUESSED)
        logits = []
        for slot, tokens in enumerate(asked):
            granite.swap(slot, granite.closest_slot(tokens, slot))
            logits.append(granite.read(slot, tokens)[None])
        written: list[list[int]] = [[] for _ in prompts]
        # The answers that are still being written, in the order of their slots.
        writing = list(range(len(prompts)))
        guessed: list[int] = []
        while True:
            for slot, index in reversed(list(enumerate(writing))):
                is_over = self._write_on(written[index], prompts[index], logits[slot], guessed)
                granite.keep(slot, len(asked[index]) + len(written[index]) - 1)
                if is_over:
                    granite.swap(slot, len(writing) - 1)
                    writing[slot] = writing[-1]
                    writing.pop()
            if not writing:
                return [self._answer(tokens) for tokens in written]
            guessed = guess(asked[writing[0]] + written[writing[0]]) if len(writing) == 1 else []
            logits = list(granite.step([[written[index][-1], *guessed] for index in writing]))

    def _write_on(
        self, written: list[int], prompt: Prompt, logits: NDArray[np.float32], guessed: list[int]
    ) -> bool:
        """Adds a token, and one more for each that was guessed right. Returns whether it ended."""
        for row, expected in zip(logits, [*guessed, None], strict=True):
            for word, bias in prompt.biases:
                row[self._first_token(word)] += bias
            written.append(int(row.argmax()))
            if self._is_over(written, prompt):
                return True
            if written[-1] != expected:
                break
        return False

    def _is_over(self, written: list[int], prompt: Prompt) -> bool:
        """A line that comes twice would come for ever."""
        lines = self._tokenizer.decode(written).split("\n")[:-1]
        is_looping = len(set(lines)) < len(lines) - 1
        return written[-1] == self._end or len(written) >= prompt.most_tokens or is_looping

    def _answer(self, written: list[int]) -> str:
        text: str = self._tokenizer.decode(written)
        return text if written[-1] == self._end else text.rpartition("\n")[0]

    def _prompt(self, prompt: Prompt) -> list[int]:
        said = self._tokens(prompt.material) + self._tokens(prompt.request)
        return [*self._opening, *said, *self._turn]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
