"""What the readers share: a file's lines, the turns found in them, and their times."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import regex

from minutebook.errors import InputError
from minutebook.formats.lines import one_line
from minutebook.meeting import Meeting, Utterance, UtteranceKind

# Captions that follow each other within these times are one utterance, up to these lengths.
PAUSE_BETWEEN_SENTENCES = 0.5
PAUSE_IN_A_SENTENCE = 2.0
JOINED_SENTENCES_CHARACTERS = 500
JOINED_SENTENCE_CHARACTERS = 1000

_SPOKEN_CHARACTERS_PER_SECOND = 12
_HEADING_WORDS = 20
_HEADING_LINES = 20
_HALF_A_DAY = 12 * 3600
_LATEST_START = 5 * 3600
_TIME = re.compile(
    r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d{1,6})?)(?:\s?([ap])\.?\s?m\.?)?", re.IGNORECASE
)
# Chinese and Japanese are wrapped anywhere, and have no spaces.
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_BREAK_IN_A_WORD = regex.compile(rf"(?<={_IDEOGRAPH})\n(?={_IDEOGRAPH})")
_KINDS: tuple[UtteranceKind, ...] = ("chat", "gap")


class Line(NamedTuple):
    """A line that is not blank, without the spaces around it."""

    number: int
    text: str
    blanks_before: int

    def fault(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


@dataclass(slots=True)
class Turn:
    speaker: str | None
    start: float | None = None
    end: float | None = None
    parts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _tidy(_BREAK_IN_A_WORD.sub("", "\n".join(part.strip() for part in self.parts)))


def _tidy(text: str) -> str:
    """Composed, so that a name is one name however its accents were typed."""
    return unicodedata.normalize("NFC", one_line(" ".join(text.split())))


def seconds(time: str, line: Line) -> float:
    """Of `4:10`, `1:02:10.5` or `2:02:04 PM`."""
    found = _TIME.fullmatch(time)
    if not found or (found[1] and int(found[2]) > 59):
        raise line.fault(f"{time[:40]!r} is not a time such as 4:10 or 1:02:10")
    hour, minute, second = int(found[1] or 0), int(found[2]), float(found[3].replace(",", "."))
    if half := found[4]:
        if not found[1]:
            hour, minute, second = minute, int(second), 0
        hour = hour % 12 + (12 if half in "pP" else 0)
    return hour * 3600 + minute * 60 + second


class WallClock:
    """Turns times of day, in the order they were noted, into seconds since the first."""

    def __init__(self) -> None:
        self._last: float | None = None
        self._elapsed = 0.0

    def elapsed(self, time_of_day: float) -> float:
        step = 0 if self._last is None else time_of_day - self._last
        # Midnight has passed, or one o'clock on a twelve-hour clock.
        while step < -_HALF_A_DAY / 2:
            step += _HALF_A_DAY
        # A line noted late, from just before midnight.
        if step > 1.5 * _HALF_A_DAY:
            step -= 2 * _HALF_A_DAY
        self._last = time_of_day
        self._elapsed += step
        return max(self._elapsed, 0)


def count_from_the_start(turns: Sequence[Turn]) -> None:
    """Where the first time is too late to be anything but a time of day."""
    timed = [(turn, turn.start) for turn in turns if turn.start is not None]
    if timed and timed[0][1] >= _LATEST_START:
        clock = WallClock()
        for turn, start in timed:
            turn.start = clock.elapsed(start)


def ends_sentence(text: str) -> bool:
    """An ellipsis does not: captions use it for a sentence that goes on."""
    text = text.rstrip("\"'”’»)] ")
    return text.endswith(tuple(".?!。？！؟।")) and not text.endswith("...")


def opening(lines: Sequence[Line], *, fewest_words: int = _HEADING_WORDS) -> list[Turn]:
    """Of the lines before the first turn, those that are speech and not a title or a date."""
    return [
        Turn(None, parts=[line.text])
        for line in lines
        if len(lines) > _HEADING_LINES
        or (ends_sentence(line.text) and len(line.text.split()) >= fewest_words)
    ]


def joined(cues: Iterable[Turn]) -> list[Turn]:
    """With each speaker's captions that follow without a pause as one turn."""
    turns: list[Turn] = []
    for cue in cues:
        cue.parts = [cue.text]
        if not cue.parts[0]:
            continue
        if turns and turns[-1].speaker == cue.speaker and runs_on(turns[-1], cue):
            last = turns[-1]
            if cue.end is not None:
                last.end = max(cue.end, last.end or 0)
            last.parts += cue.parts
        else:
            turns.append(cue)
    return turns


def runs_on(turn: Turn, cue: Turn) -> bool:
    if turn.start is None or cue.start is None or cue.start < turn.start or _kind(turn) != "speech":
        return False
    said, more = (sum(map(len, each.parts)) for each in (turn, cue))
    finished = ends_sentence(turn.parts[-1])
    # A dash marks another speaker. Without names or ends, a full stop is all there is to go by.
    if cue.parts[0].startswith(("- ", ">>")) or (finished and None in (turn.speaker, turn.end)):
        return False
    end = turn.start + said / _SPOKEN_CHARACTERS_PER_SECOND if turn.end is None else turn.end
    if finished:
        return cue.start - end < PAUSE_BETWEEN_SENTENCES and (
            said + more <= JOINED_SENTENCES_CHARACTERS
        )
    return cue.start - end < PAUSE_IN_A_SENTENCE and said + more <= JOINED_SENTENCE_CHARACTERS


def meeting_of(turns: Sequence[Turn], **fields: Any) -> Meeting:
    """An empty field is left unset, so that a caller can tell what the file states."""
    utterances: list[Utterance] = []
    for turn in turns:
        if text := turn.text:
            kind = _kind(turn)
            speaker = _tidy(turn.speaker or "")
            utterances.append(
                Utterance(
                    id=str(len(utterances) + 1),
                    speaker=speaker.removesuffix(f"({kind})").strip() or None,
                    start=turn.start,
                    end=turn.end,
                    text=text,
                    kind=kind,
                )
            )
    if not utterances:
        raise InputError("the transcript holds no speech")
    stated = {name: value for name, value in fields.items() if value}
    return Meeting(utterances=utterances, **stated)


def _kind(turn: Turn) -> UtteranceKind:
    """Undoes `lines.credit`, which marks chat lines and gaps in our own exports."""
    return next((kind for kind in _KINDS if (turn.speaker or "").endswith(f"({kind})")), "speech")
