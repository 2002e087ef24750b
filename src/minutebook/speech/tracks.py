"""A meeting that was recorded as one file for each speaker."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from minutebook.speech.decoding import Samples
from minutebook.speech.echo import LONGEST_LAG_SECONDS, Hearing, find_echoes, without
from minutebook.speech.envelope import Envelope
from minutebook.speech.recognizer import LONGEST_INPUT_SECONDS
from minutebook.speech.segmenter import Speech
from minutebook.speech.transcriber import Heard, segment_track
from minutebook.speech.voice_activity import VoiceDetector

MAX_TRACKS = 50

# Zoom writes audioAdaNovak11234567890.m4a, and Craig 1-ada.flac.
_DECORATED = re.compile(r"audio(\D.*?)\d{9,}|\d{1,2}-(\D.*)")
# Zoom drops the spaces. The glossary would carry that spelling into the transcript.
_JOINT = re.compile(r"(?<!Mc)(?<!Mac)(?<=[^\W\d_]{2})(?=[^\W\d_]{2})")


def speaker_of(file_name: str) -> str:
    stem = PurePath(file_name).stem
    found = _DECORATED.fullmatch(stem)
    name = (found[2] or _JOINT.sub(_space_at_capital, found[1])) if found else stem
    return " ".join(name.replace("_", " ").split()) or stem


def _space_at_capital(joint: re.Match[str]) -> str:
    before, after = joint.string[joint.start() - 1], joint.string[joint.start()]
    return " " if before.islower() and after.isupper() else ""


def segment_tracks(
    tracks: Iterable[Iterable[Samples]], detector: VoiceDetector
) -> Iterator[tuple[int, Speech]]:
    """The speech with its track's number, in the order in which a live meeting would hear it."""

    def numbered(number: int, blocks: Iterable[Samples]) -> Iterator[tuple[int, Speech]]:
        return ((number, speech) for speech in segment_track(blocks, detector))

    each = (numbered(number, blocks) for number, blocks in enumerate(tracks))
    return heapq.merge(*each, key=lambda pair: pair[1].end)


@dataclass(frozen=True)
class _Line:
    speaker: str
    track: int
    hearing: Hearing


class SeparateTracks:
    """Gathers what the tracks heard. Words that two of them heard stay with the nearer one."""

    def __init__(self, speakers: Sequence[str]) -> None:
        self._speakers = speakers
        self._settled: list[_Line] = []
        self._recent: list[_Line] = []

    def add(self, track: int, speech: Speech, heard: Heard) -> None:
        later = _Line(self._speakers[track], track, Hearing(heard.words, Envelope.of(speech), True))
        earlier, self._recent = self._recent, []
        ours: set[int] = set()
        for line in earlier:
            theirs: set[int] = set()
            apart = heard.start - line.hearing.words[-1].end
            if line.track != track and apart < LONGEST_LAG_SECONDS:
                theirs, ours = find_echoes(line.hearing, later.hearing, ours)
            is_past = apart > LONGEST_LAG_SECONDS + LONGEST_INPUT_SECONDS
            (self._settled if is_past else self._recent).extend(_own_parts(line, theirs))
        self._recent += _own_parts(later, ours)

    def lines(self) -> list[tuple[str, Heard]]:
        lines = (*self._settled, *self._recent)
        said = [(line.speaker, Heard.of(line.hearing.words)) for line in lines]
        return sorted(said, key=lambda pair: pair[1].start)


def _own_parts(line: _Line, echoes: set[int]) -> list[_Line]:
    envelope = line.hearing.envelope
    return [
        _Line(
            line.speaker, line.track, Hearing(run, envelope.around(run[0].start, run[-1].end), True)
        )
        for run in without(line.hearing.words, echoes)
    ]
