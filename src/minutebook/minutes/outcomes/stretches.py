"""Cuts a transcript into stretches that stay the same while it grows or is corrected elsewhere."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from minutebook.meeting import Utterance


@dataclass(frozen=True)
class Stretch:
    before: Sequence[Utterance]
    own: Sequence[Utterance]
    after: Sequence[Utterance]
    key: str
    """Changes with anything in the lines that a result can depend on."""

    @property
    def lines(self) -> list[Utterance]:
        return [*self.before, *self.own, *self.after]


def said(lines: Sequence[Utterance]) -> list[tuple[str, str | None, str]]:
    return [(line.id, line.speaker, line.text) for line in lines]


def stretches(lines: Sequence[Utterance], *, usual: int, context: int) -> Iterator[Stretch]:
    """Ids choose the cuts, so a line that is added or removed does not shift all later ones."""
    start, texts = 0, [f"{line.id}\0{line.speaker!r}\0{line.text}\0" for line in lines]
    for end, line in enumerate(lines, 1):
        size = end - start
        if end == len(lines) or size >= 2 * usual or (size >= usual // 2 and _cuts(line, usual)):
            first = max(0, start - context)
            read = f"{start - first} {size} {''.join(texts[first : end + context])}"
            key = hashlib.sha256(read.encode(errors="surrogatepass")).hexdigest()
            yield Stretch(lines[first:start], lines[start:end], lines[end : end + context], key)
            start = end


def _cuts(line: Utterance, usual: int) -> bool:
    return zlib.crc32(ascii(line.id).encode()) % (usual // 2) == 0
