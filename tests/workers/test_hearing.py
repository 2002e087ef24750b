"""Speakers and echoes together, on each database."""

import numpy as np

from minutebook.meeting import SAMPLE_RATE, Word
from tests.support.room import echo_of, joined, send
from tests.support.speech import sample_tracks


def test_a_withdrawn_echo_leaves_no_voice_behind(desk):
    ada, ben, _ = sample_tracks()
    tab = joined(ada.clip(1), np.zeros(6 * SAMPLE_RATE, np.float32))
    own = joined(np.zeros(6 * SAMPLE_RATE, np.float32), ben.clip(0))[: len(tab)]
    desk.recognizer.recognize = lambda samples, *_: [
        Word(text="Words.", start=0.2, end=len(samples) / SAMPLE_RATE - 0.2)
    ]
    send(desk, "room", own + echo_of(tab), mixed=True)
    assert len(desk.texts("utterances")) == 2
    send(desk, "tab", tab, speaker="Ada")
    desk.request("PATCH", "", {"speaker_count": 1})
    desk.request("POST", "/stop")
    desk.wait(4)
    assert [line["speaker"] for line in desk.json()["utterances"]] == ["Ada", "Speaker 2"]
