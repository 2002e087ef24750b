"""A chat model as a summarizer. It reads the whole passage, and picks what matters itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from minutebook.minutes.chat import ChatModel
from minutebook.minutes.language.statements import Statement
from minutebook.model_cache import ModelCache

PREFIX = "chat:"
# With the context and the answer, these stay within 8,192 tokens.
MAX_CHARACTERS = 4000
MAX_CONTEXT_CHARACTERS = 1000
PRECEDING_STATEMENTS = 4
MOST_SENTENCES = 3
MOST_LINES = 4

_INSTRUCTIONS = (
    "You take the minutes of a meeting. From `lines`, write down what someone who was absent must"
    f" know: what was decided, found, proposed or promised. Write up to {MOST_SENTENCES} short"
    " sentences, in the third person, in the language whose ISO 639-1 code is `language`. For each,"
    " first give the numbers of the few lines that it rests on. Keep close to the speakers' words,"
    " and keep names, numbers and dates as they were said. A suggestion stays a suggestion. Leave"
    " out whatever was taken back. Never write only that something was discussed. `agenda`,"
    " `earlier_points` and `preceding_lines` are there to help you understand: do not repeat them."
    " For small talk, give no sentences."
)


class Claim(BaseModel):
    lines: list[int] = Field(min_length=1, max_length=MOST_LINES)
    text: str


class _Answer(BaseModel):
    sentences: list[Claim] = Field(max_length=MOST_SENTENCES)


@dataclass(frozen=True)
class ChatChoice:
    url: str = field(repr=False)
    model: str
    key: str | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return PREFIX + self.model

    def is_ready(self, cache: ModelCache) -> bool:
        return True

    def fetch(self, cache: ModelCache) -> None:
        """The server has the model."""

    def load(self, cache: ModelCache, threads: int) -> "ChatSummarizer":
        return ChatSummarizer(ChatModel(self.url, self.model, self.key))


@dataclass(frozen=True)
class ChatSummarizer:
    chat: ChatModel

    def claims(
        self,
        passage: Sequence[Statement],
        language: str,
        *,
        before: Sequence[Statement],
        points: Sequence[str],
        agenda: Sequence[str],
    ) -> list[tuple[str, list[Statement]]]:
        """Sentences, not yet checked, each with the statements that it cites. Raises ModelError."""
        found = []
        for piece in _pieces(passage):
            before = before[-PRECEDING_STATEMENTS:]
            whole = [*before, *piece]
            lines = [
                {"number": number, "speaker": each.speaker, "text": each.text}
                for number, each in enumerate(whole, 1)
            ]
            data = {
                "language": language,
                "agenda": _first(agenda),
                "earlier_points": _first(points[::-1])[::-1],
                "preceding_lines": lines[: len(before)],
                "lines": lines[len(before) :],
            }
            for claim in self.chat.ask(_INSTRUCTIONS, data, _Answer).sentences:
                cited = sorted({number for number in claim.lines if 0 < number <= len(whole)})
                found.append((claim.text, [whole[number - 1] for number in cited]))
            before = piece
        return found


def _pieces(passage: Sequence[Statement]) -> list[Sequence[Statement]]:
    if len(passage) < 2 or sum(len(each.text) + 30 for each in passage) <= MAX_CHARACTERS:
        return [passage]
    return _pieces(passage[: len(passage) // 2]) + _pieces(passage[len(passage) // 2 :])


def _first(texts: Sequence[str]) -> list[str]:
    kept, room = [], MAX_CONTEXT_CHARACTERS
    for text in texts:
        if room > 0:
            kept.append(text[:room])
        room -= len(text) + 4
    return kept
