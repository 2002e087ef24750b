"""Keeps what a model has read after its slot is needed for something else.

The judge goes back to a passage after its failed items are written again. Reading a passage takes
seconds, and copying its keys and values takes a hundredth of that. Halving their precision can tip
a close call, but halves their memory.
"""

from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# This holds a batch of passages and the short excerpts after it, in 80 kB a token.
MOST_TOKENS = 5000
# Fewer than these, such as a question about a passage, are not worth keeping.
FEWEST_TOKENS = 100


class Parked(NamedTuple):
    tokens: list[int]
    memory: NDArray[np.float16]
    """Its axes are layer, head, token and width."""


class ParkedSequences:
    def __init__(self) -> None:
        self._parked: list[Parked] = []

    def park(self, tokens: list[int], memory: NDArray[np.float32]) -> None:
        """Keeps a copy, in place of the oldest if there is no room."""
        if len(tokens) <= MOST_TOKENS:
            while len(tokens) + sum(len(each.tokens) for each in self._parked) > MOST_TOKENS:
                del self._parked[0]
            self._parked.append(Parked(tokens.copy(), memory.astype(np.float16)))

    def take(self, tokens: list[int], known: int) -> Parked | None:
        """Gives up the one that begins most like the tokens, if that is well beyond the `known`."""
        lengths = [shared_length(each.tokens, tokens) for each in self._parked]
        if max(lengths, default=0) < known + FEWEST_TOKENS // 2:
            return None
        return self._parked.pop(lengths.index(max(lengths)))


def shared_length(one: list[int], other: list[int]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
