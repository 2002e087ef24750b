"""Four-speaker meetings, of real recordings or of real transcripts, for the live benchmarks."""

import gzip
import itertools
import json
import random
from dataclasses import dataclass
from functools import cache

import numpy as np

from minutebook.meeting import SAMPLE_RATE
from minutebook.speech.samples import to_pcm
from minutebook.speech.transcriber import segment_track
from minutebook.speech.voice_activity import VoiceDetector
from tests.support.speech import blocks, read_samples, real_recordings
from tests.support.voices import spoken

SPEAKERS = 4
PADDING_SECONDS = 0.2  # that the segmenter leaves around a voice
# Open microphones: every track sends every chunk, with hiss at -60 dBFS.
_HISS = np.random.default_rng(0).normal(0, 0.001, 7 * SAMPLE_RATE).astype(np.float32)


@dataclass(frozen=True)
class Turn:
    """One recording on one track. Its voice ends at `spoken_until`, on the meeting's clock."""

    speaker: int
    start: float
    samples: np.ndarray
    spoken_until: float
    speech_seconds: float
    kind: str
    text: str

    @property
    def end(self):
        return self.start + len(self.samples) / SAMPLE_RATE


class Talk:
    """Turns on the speakers' tracks, and a few seconds of quiet after the last."""

    def __init__(self, turns):
        self.turns = list(turns)
        self.seconds = int(self.turns[-1].end) + 3
        self.speech_seconds = sum(turn.speech_seconds for turn in self.turns)

    def chunk(self, second, speaker=None):
        """That second of one speaker's track or, with none, of the mix, as PCM."""
        first = second * SAMPLE_RATE
        samples = _HISS[first % len(_HISS) :][:SAMPLE_RATE].copy()
        for turn in self.turns:
            if turn.start < second + 1 and turn.end > second and speaker in (None, turn.speaker):
                offset = round(turn.start * SAMPLE_RATE) - first
                part = turn.samples[max(-offset, 0) : SAMPLE_RATE - offset]
                samples[max(offset, 0) :][: len(part)] += part
        return to_pcm(samples)


def recorded(seconds, seed=0):
    """Yields real recordings, with no time between them. The kinds of speech share the time."""
    chance, by_kind = random.Random(seed), {}
    for entry in real_recordings(1000):
        # The spliced dialogues are minutes long, and of the same readers as the rest.
        if entry["language"] == "en" and entry["duration"] < 60:
            by_kind.setdefault(entry["kind"], []).append(entry)
    if not by_kind:
        raise SystemExit("Set MINUTEBOOK_EVAL_DATA to the folder with speech/manifest.jsonl")
    queues = {k: itertools.cycle(chance.sample(v, len(v))) for k, v in by_kind.items()}
    spent, now, speaker = dict.fromkeys(sorted(queues), 0.0), 1.0, 0
    while now < seconds:
        kind = min(spent, key=lambda kind: (spent[kind], chance.random()))
        entry = next(queues[kind])
        samples, until, speech = _measured(entry["path"])
        speaker = (speaker + chance.randrange(1, SPEAKERS)) % SPEAKERS
        yield (turn := Turn(speaker, now, samples, now + until, speech, kind, entry["text"]))
        spent[kind] += turn.end - now
        now = turn.end


def read_out(path, seconds):
    """Yields a real meeting's lines in eSpeak's voice, without a break, until that very second."""
    lines = json.loads(gzip.decompress(path.read_bytes()))["utterances"]
    names, now = sorted({line["speaker"] for line in lines}), 1.0
    for line in lines[len(lines) // 4 :]:
        samples = spoken(line["text"], "en-us")[: round((seconds - now) * SAMPLE_RATE)]
        if len(samples):
            speaker, length = names.index(line["speaker"]) % SPEAKERS, len(samples) / SAMPLE_RATE
            yield Turn(speaker, now, samples, now + length, length, "read out", line["text"])
            now += length
        if now > seconds - 0.01:
            return


@cache
def _measured(path):
    samples = read_samples(path)
    speeches = list(segment_track([*blocks(samples), np.zeros_like(_HISS)], _detector()))
    until = speeches[-1].end - PADDING_SECONDS if speeches else 0.0
    return samples, until, sum(speech.end - speech.start for speech in speeches)


_detector = cache(VoiceDetector)
