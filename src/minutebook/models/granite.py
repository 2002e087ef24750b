"""Runs Granite on ONNX Runtime. Each *slot* holds the keys and values of one sequence."""

import math
import mmap
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minutebook.errors import ModelError
from minutebook.models.parked_sequences import FEWEST_TOKENS, ParkedSequences, shared_length
from minutebook.models.runtime.onnx_session import open_session

GRAPH_FILE = "granite.onnx"
MOST_TOKENS = 8192
FIRST_ADAPTED_LAYER = 16
# Each adapted matrix, and the checkpoint's matrices that are stacked in it.
PROJECTIONS = {
    "attention_in": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "attention_out": ["self_attn.o_proj"],
    "mlp_in": ["mlp.gate_proj", "mlp.up_proj"],
    "mlp_out": ["mlp.down_proj"],
}
# A few of a language model's activations are huge. This Hadamard matrix spreads each over its
# neighbours, so that one 8-bit scale serves a whole row.
ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / np.float32(8)
# Attention's memory grows with the tokens that are read at once, and speed hardly does.
_TOKENS_AT_ONCE = 192
_LENGTH_STEP = 512

Logits = NDArray[np.float32]


class Granite:
    def __init__(self, folder: Path, adapter: Mapping[str, NDArray[Any]], threads: int) -> None:
        self._session = open_session(folder / GRAPH_FILE, threads)
        self._binding = self._session.io_binding()
        self._adapter = {name: matrix.astype(np.float32) for name, matrix in adapter.items()}
        for name, matrix in self._adapter.items():
            self._binding.bind_cpu_input(name, matrix)
        past = [each for each in self._session.get_inputs() if each.name.startswith("past.")]
        _, heads, _, width = past[0].shape
        self._memory = np.zeros((len(past), 0, heads, 0, width), np.float32)
        self.tokens: list[list[int]] = []
        """What each slot has read."""
        self._parked = ParkedSequences()

    def make_room(self, slots: int, length: int) -> None:
        """Sees to it that there are so many slots of that length. To grow, it empties all."""
        if length > MOST_TOKENS:
            raise ModelError(f"The built-in model reads {MOST_TOKENS} tokens at most, not {length}")
        layers, old_slots, heads, old_length, width = self._memory.shape
        if slots > old_slots or length > old_length:
            for slot in range(old_slots):
                self._cut(slot, 0)
            length = -(-length // _LENGTH_STEP) * _LENGTH_STEP
            self._memory = _untouched((layers, slots, heads, length, width))
            self.tokens = [[] for _ in range(slots)]

    def read(self, slot: int, tokens: list[int]) -> Logits:
        """Returns the logits after the tokens. The slot reads only what is new to it."""
        known = self._shared(slot, tokens[:-1])
        parked = self._parked.take(tokens[:-1], known)
        self._cut(slot, known)
        if parked:
            known = shared_length(parked.tokens, tokens[:-1])
            self._memory[:, slot, :, :known] = parked.memory[:, :, :known]
            self.tokens[slot] = tokens[:known]
        for first in range(len(self.tokens[slot]), len(tokens), _TOKENS_AT_ONCE):
            logits: Logits = self._run(slot, [tokens[first : first + _TOKENS_AT_ONCE]], 1)[0, 0]
        return logits

    def closest_slot(self, tokens: list[int], first: int = 0) -> int:
        """Returns the slot, from the `first` on, that has already read most of the tokens."""
        return max(range(first, len(self.tokens)), key=lambda slot: self._shared(slot, tokens))

    def step(self, rows: list[list[int]]) -> Logits:
        """Gives each of the first slots its row of tokens, and returns the logits after each token.

        ONNX Runtime's attention takes either one row, or rows of one token.
        """
        return self._run(0, rows, len(rows[0]))

    def keep(self, slot: int, count: int) -> None:
        """Has the slot forget all but so many of its tokens."""
        del self.tokens[slot][count:]

    def swap(self, one: int, other: int) -> None:
        if one != other:
            used = max(len(self.tokens[one]), len(self.tokens[other]))
            for layer in self._memory:
                layer[[one, other], :, :used] = layer[[other, one], :, :used]
            self.tokens[one], self.tokens[other] = self.tokens[other], self.tokens[one]

    def _cut(self, slot: int, count: int) -> None:
        """Keeps so many of the slot's tokens, and parks them all if it would lose most."""
        held = self.tokens[slot]
        if len(held) - count >= max(FEWEST_TOKENS, count):
            self._parked.park(held, self._memory[:, slot, :, : len(held)])
        self.keep(slot, count)

    def _shared(self, slot: int, tokens: list[int]) -> int:
        return shared_length(self.tokens[slot], tokens)

    def _run(self, first: int, rows: list[list[int]], wanted: int) -> Logits:
        binding, slots = self._binding, slice(first, first + len(rows))
        longer = [read + row for read, row in zip(self.tokens[slots], rows, strict=True)]
        lengths = np.array([len(tokens) for tokens in longer], np.int32)
        inputs = {
            "ids": np.array(rows, np.int64),
            "last_places": lengths - 1,
            "longest": lengths.max(keepdims=True),
            "wanted": np.arange(-wanted, 0),
        }
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        binding.clear_binding_outputs()
        binding.bind_output("logits")
        # With one buffer for both, the attention adds to it in place.
        for number, layer in enumerate(self._memory[:, slots]):
            place = "cpu", 0, np.float32, layer.shape, layer.ctypes.data
            binding.bind_input(f"past.{number}", *place)
            binding.bind_output(f"present.{number}", *place)
        self._session.run_with_iobinding(binding)
        self.tokens[slots] = longer
        return np.array(binding.get_outputs()[0].numpy(), np.float32)


def _untouched(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Returns zeros that take memory only once written. NumPy's huge pages would take it all."""
    pages = mmap.mmap(-1, math.prod(shape) * np.float32().itemsize, mmap.MAP_PRIVATE)
    return np.frombuffer(pages, np.float32).reshape(shape)
