"""From speech to timed text. Live tracks and files take the same path."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from minutebook.meeting import SAMPLE_RATE, Term, Word
from minutebook.speech.decoding import Samples
from minutebook.speech.recognizer import Recognizer, join_words
from minutebook.speech.segmenter import Segmenter, Speech
from minutebook.speech.voice_activity import VoiceDetector


@dataclass(frozen=True)
class Heard:
    """An utterance before it has an id and a speaker. Times are on the meeting's clock."""

    start: float
    end: float
    text: str
    words: list[Word]

    @classmethod
    def of(cls, words: Sequence[Word]) -> Self:
        return cls(words[0].start, words[-1].end, join_words(words), list(words))


def transcribe(
    speech: Speech, recognizer: Recognizer, language: str, terms: Sequence[Term] = ()
) -> Heard | None:
    """None if the speech holds no words."""

    def on_clock(seconds: float) -> float:
        return round(min(speech.start + seconds, speech.end), 3)

    words = [
        word.model_copy(update={"start": on_clock(word.start), "end": on_clock(word.end)})
        for word in recognizer.recognize(speech.samples, language, terms)
    ]
    if not any(letter.isalnum() for word in words for letter in word.text):
        return None
    return Heard.of(words)


def segment_track(blocks: Iterable[Samples], detector: VoiceDetector) -> Iterator[Speech]:
    """The speech in a track whose blocks follow one another from time 0."""
    segmenter = Segmenter(detector)
    position = 0
    for block in blocks:
        yield from segmenter.feed(position / SAMPLE_RATE, block)
        position += len(block)
    yield from segmenter.flush()
