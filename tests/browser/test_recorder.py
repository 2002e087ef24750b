"""The microphone and the sample, from the page to the transcript, with real models."""

import numpy as np
import pytest

from minutebook.meeting import SAMPLE_RATE
from tests.support.chromium import microphone_flags, new_page
from tests.support.instance import MeetingClient, wait_for
from tests.support.recorder import RecorderPage, open_recorder, said_by, sittings, stored_chunks
from tests.support.speech import SAMPLE, sample_tracks, wer, write_wav

SECOND = np.zeros(SAMPLE_RATE, np.float32)


@pytest.fixture
def microphone(tmp_path):
    """What a browser's microphones hear, each from when it is opened. At first, silence."""
    return write_wav(tmp_path / "microphone.wav", SECOND)


def speak(recorder, microphone, samples):
    """A device plays before the server has granted the sitting. One opened later loses nothing."""
    recorder.shows("You are recording this computer's microphone")
    write_wav(microphone, np.concatenate([SECOND, samples]))
    recorder.controls.get_by_label("Microphone", exact=True).select_option("Fake Audio Input 2")


def test_speech_becomes_a_line_that_everyone_knows_is_recorded(server, launch_browser, microphone):
    ada = sample_tracks()[0]
    browser = launch_browser(*microphone_flags(microphone))
    meeting = server.new_meeting()
    recorder, colleague = open_recorder(browser, meeting, "Ada"), open_recorder(browser, meeting)
    colleague.shows_nothing()

    recorder.record_microphone()
    colleague.shows("Ada is recording a microphone")
    recorder.has_meters("Ada")
    speak(recorder, microphone, ada.clip(0))
    wait_for(lambda: "roof" in said_by(meeting.json(), "Ada"), what="the whole sentence")
    recorder.button("Stop").click()

    colleague.shows_nothing()
    assert wer(ada.utterances[0]["text"], said_by(meeting.wait_idle(), "Ada")) <= 0.25


def test_stop_in_mid_sentence_and_closing_at_once_gives_the_line_and_a_point(
    server, launch_browser, microphone
):
    meeting = server.new_meeting()
    recorder = open_recorder(launch_browser(*microphone_flags(microphone)), meeting, "Cora")
    recorder.record_microphone()
    speak(recorder, microphone, sample_tracks()[2].clip(0))

    def seconds_sent():
        starts = [chunk.start for chunk in stored_chunks(server, meeting)] or [0]
        return starts[-1] - starts[0]

    wait_for(lambda: seconds_sent() >= 8, what="eight seconds of speech")

    recorder.button("Stop").click()
    recorder.page.close()

    record = meeting.wait_idle()
    assert "last two years" in said_by(record, "Cora").replace("2", "two")
    assert record["points"]


def test_the_sample_pauses_plays_to_its_end_and_stops(server, launch_browser):
    page = new_page(launch_browser())
    page.clock.install()
    # As where the browser forbids autoplay.
    page.add_init_script(
        "HTMLMediaElement.prototype.play = "
        "() => Promise.reject(new DOMException('', 'NotAllowedError'))"
    )
    page.goto(server.url)
    page.get_by_role("button", name="Try a sample meeting").click()
    page.wait_for_url("**/m/*")
    path, token = page.url.removeprefix(server.url).split("#")
    started = {"id": path.removeprefix("/m/"), "token": token, "url": f"{path}#{token}"}
    meeting, recorder = MeetingClient(server.url, started), RecorderPage(page)

    recorder.shows("You are playing a sample meeting with synthetic voices")
    recorder.shows("Turn sound on")
    recorder.has_meters("Ada", "Ben", "Cora")
    page.clock.fast_forward(6_000)
    recorder.button("Pause").click()
    wait_for(lambda: any(each["paused"] for each in sittings(meeting)), what="the pause")
    wait_for(lambda: said_by(meeting.json(), "Ada"), what="the first line")
    assert not said_by(meeting.json(), "Cora").endswith("Friday."), "It is not played all at once."
    page.clock.fast_forward(120_000)
    recorder.button("Resume").click()
    recorder.shows("You are playing")
    page.clock.fast_forward(round(SAMPLE["utterances"][-1]["end"] + 5) * 1000)

    recorder.shows("The sample meeting is over")
    record = meeting.wait_idle()
    for track in sample_tracks():
        assert wer(track.text, said_by(record, track.speaker)) <= 0.2
    assert record["points"]
