import os
import subprocess
import sys

import numpy as np
import pytest

from minutebook.meeting import SAMPLE_RATE
from minutebook.speech.transcriber import segment_track
from minutebook.speech.voice_activity import CONTEXT_SAMPLES, FRAME_SAMPLES, VoiceDetector
from tests.support.speech import blocks, sample_tracks


def test_state_carries_a_track_across_calls_while_another_shares_the_detector(detector):
    ada, ben = (t.clip(0)[: CONTEXT_SAMPLES + 100 * FRAME_SAMPLES] for t in sample_tracks()[:2])
    whole, _ = detector.detect(ada, b"")
    first, state = detector.detect(ada[: CONTEXT_SAMPLES + 40 * FRAME_SAMPLES], b"")
    detector.detect(ben, b"")
    second, _ = detector.detect(ada[40 * FRAME_SAMPLES :], state)
    assert first + second == pytest.approx(whole, abs=1e-4)
    assert np.median(whole) > 0.9


def test_the_detector_loads_nothing_heavy_and_turns_telemetry_off():
    code = (
        "import os, sys; from minutebook.speech.transcriber import VoiceDetector; VoiceDetector();"
        "print({'torch', 'transformers', 'faster_whisper'} & set(sys.modules),"
        " os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    output = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment)
    assert output == "set() 1\n"


def test_the_detector_hears_all_of_a_long_hiss_and_then_a_faint_voice():
    detector, frames = VoiceDetector(), []
    detect = detector.detect

    def counting(samples, state):
        frames.append(len(samples) // FRAME_SAMPLES)
        return detect(samples, state)

    detector.detect = counting
    voice = 0.01 * sample_tracks()[0].clip(0)
    samples = np.random.default_rng(0).normal(0, 0.0005, 30 * SAMPLE_RATE).astype(np.float32)
    samples[20 * SAMPLE_RATE :][: len(voice)] += voice
    found = list(segment_track(blocks(samples), detector))
    assert found[0].start == pytest.approx(20.1, abs=0.3)
    assert sum(frames) == len(samples) // FRAME_SAMPLES
