"""What a model is given to read: numbered lines of talk, or of the minutes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from minutebook.meeting import Utterance
from minutebook.minutes.items import Item
from minutebook.text.content import CACHED_TEXTS
from minutebook.text.fillers import clean
from minutebook.text.numbers import with_digits
from minutebook.text.words import sentences, words

# A token is never less than a byte. With the guide and the answer, these fit 4,096 tokens in any
# language that a model knows.
MOST_BYTES = 2400
MOST_LINE_BYTES = 520
CONTEXT_WORDS = 50
CONTEXT_LINES = 12
_MOST_LABEL_CHARACTERS = 60
_MOST_SUBJECT_CHARACTERS = 120


class Line(NamedTuple):
    label: str
    """The speaker, or the kind of item."""
    text: str
    sources: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(f"00 {self.label}: {self.text}\n".encode(errors="replace"))


@dataclass(frozen=True)
class Excerpt:
    lines: tuple[Line, ...]
    language: str
    earlier: int = 0
    """How many of the first lines are there only to be understood, and not to be minuted."""
    subject: str = ""
    """The agenda item or the topic."""

    @cached_property
    def material(self) -> str:
        rows = [f"{number} {line.label}: {line.text}" for number, line in enumerate(self.lines, 1)]
        if self.earlier:
            rows.insert(self.earlier, "---")
        if subject := " ".join(self.subject.split())[:_MOST_SUBJECT_CHARACTERS]:
            rows.insert(0, f"Subject: {subject}")
        return "\n".join(rows) + "\n\n"

    def sources_of(self, numbers: Iterable[int]) -> list[str]:
        """Returns the utterance ids behind those lines, which count from 1."""
        cited = (self.lines[number - 1] for number in numbers if 0 < number <= len(self.lines))
        return list(dict.fromkeys(source for line in cited for source in line.sources))

    def narrowed(self, sources: Iterable[str]) -> "Excerpt":
        """Returns the excerpt with only the lines that are drawn from those utterances."""
        wanted = set(sources)
        lines = tuple(line for line in self.lines if wanted.intersection(line.sources))
        return replace(self, lines=lines, earlier=0)


def talk_lines(utterances: Iterable[Utterance], language: str) -> tuple[Line, ...]:
    """Returns the talk without fillers and with figures as digits. A long line gives several."""
    return tuple(
        Line(" ".join((said.speaker or "").split())[:_MOST_LABEL_CHARACTERS], piece, (said.id,))
        for said in utterances
        for piece in _spoken_pieces(said.text, language)
    )


def item_lines(items: Iterable[Item], language: str) -> tuple[Line, ...]:
    return tuple(
        Line(item.kind.capitalize(), piece, tuple(item.sources))
        for item in items
        for piece in _pieces(with_digits(" ".join(item.fields.split()), language), language)
    )


def passage_excerpts(
    passage: Sequence[Utterance], before: Sequence[Utterance], language: str, subject: str = ""
) -> list[Excerpt]:
    """Returns the passage with what was just said: as one excerpt, unless it is too long."""
    context, found = talk_lines(before[-CONTEXT_LINES:], language), []
    for lines in runs(talk_lines(passage, language), MOST_BYTES):
        context = _last(context)
        found.append(Excerpt(context + lines, language, len(context), subject))
        context = lines
    return found


def runs(lines: Sequence[Line], most_bytes: int) -> Iterator[tuple[Line, ...]]:
    """Cuts the lines into the fewest runs of about that size at most, and of even length."""
    total = sum(line.size for line in lines)
    count = -(-total // most_bytes)
    first = size = done = 0
    for after, line in enumerate(lines, 1):
        size += line.size
        if size * count >= total * (done + 1):
            yield tuple(lines[first:after])
            first, done = after, done + 1


def _last(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    first, count = len(lines), 0
    while first and count < CONTEXT_WORDS and sum(x.size for x in lines[first:]) < MOST_LINE_BYTES:
        first -= 1
        count += len(words(lines[first].text))
    return lines[first:]


@lru_cache(CACHED_TEXTS)
def _spoken_pieces(text: str, language: str) -> tuple[str, ...]:
    """Each step of Ask, Review and the heading prepares the whole talk."""
    return tuple(_pieces(with_digits(clean(text, language), language), language))


def _pieces(text: str, language: str) -> Iterator[str]:
    """Cuts between sentences where it can, else between words, and else anywhere."""
    piece = ""
    for sentence in sentences(text, language):
        is_short = len(sentence.encode(errors="replace")) <= MOST_LINE_BYTES
        step = MOST_LINE_BYTES // 4
        parts = (w[at : at + step] for w in sentence.split() for at in range(0, len(w), step))
        for part in [sentence] if is_short else parts:
            if piece and len(f"{piece}{part}".encode(errors="replace")) > MOST_LINE_BYTES:
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    if piece:
        yield piece
