"""The recorder as a person uses it, and what reached the server."""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from playwright.sync_api import expect

from minutebook.meeting import SAMPLE_RATE
from tests.support.chromium import new_page
from tests.support.instance import wait_for


def open_recorder(context, meeting, name=None):
    """`context` is a Playwright browser or context. Pages of one context share their storage."""
    recorder = RecorderPage(new_page(context))
    recorder.page.goto(meeting.link)
    recorder.wait_connected()
    if name:
        recorder.page.get_by_label("What should others call you?").fill(name)
        recorder.page.keyboard.press("Enter")
    return recorder


class RecorderPage:
    def __init__(self, page):
        self.page = page
        self.panel = page.locator("#recorder-panel")
        self.controls = page.locator("#recorder-controls")

    def wait_connected(self):
        expect(self.page.locator("#link")).to_have_text("Saved")

    def button(self, name):
        return self.controls.get_by_role("button", name=name, exact=True)

    def record_room(self, link):
        self.controls.get_by_label("Jitsi room link").fill(link)
        self.button("Record").click()

    def record(self, source):
        self.controls.get_by_label("What to record").select_option(source)
        self.button("Record").click()

    def record_microphone(self):
        self.record("Just me")

    def shows(self, text):
        expect(self.panel).to_contain_text(text)

    def no_longer_shows(self, text):
        expect(self.panel).not_to_contain_text(text)

    def shows_nothing(self):
        expect(self.panel).to_be_hidden()

    def has_meters(self, *speakers):
        expect(self.panel.get_by_role("listitem")).to_have_text(list(speakers))

    def hears_sound(self):
        loud = "() => [...document.querySelectorAll('meter')].some(meter => meter.value > -40)"
        self.page.wait_for_function(loud)

    def wait_until(self, condition, what):
        """Waits while Playwright goes on serving this page's routes and events."""
        return wait_for(lambda: self.page.wait_for_timeout(1) or condition(), what=what)


@dataclass(frozen=True)
class Chunk:
    track: str
    seq: int
    start: float
    samples: np.ndarray

    @property
    def end(self):
        return self.start + len(self.samples) / SAMPLE_RATE


def stored_chunks(instance, meeting):
    """In order of track and number. They keep their samples while no worker runs."""
    query = "SELECT track_id, seq, start, audio FROM chunks WHERE meeting_id = ? ORDER BY 1, 2"
    return [
        Chunk(track, seq, start, np.frombuffer(audio, "<i2"))
        for track, seq, start, audio in _select(instance, query, meeting.id)
    ]


def track_ends(instance, meeting):
    """Each track's last SEQ, or None while it is open."""
    query = "SELECT id, end_seq FROM tracks WHERE meeting_id = ?"
    return dict(_select(instance, query, meeting.id))


def clock_of(meeting):
    """Gives a function that tells the meeting's time, in seconds."""
    created = datetime.fromisoformat(meeting.json()["started_at"]).timestamp()
    return lambda: time.time() - created


def sittings(meeting):
    return meeting.changes()["status"]["sittings"]


def delivered(instance, meeting):
    """The chunks, once the sitting is over and every track is there up to its end."""

    def complete():
        ends, chunks = track_ends(instance, meeting), stored_chunks(instance, meeting)
        if sittings(meeting) or None in ends.values():
            return None
        wanted = [(track, seq) for track in sorted(ends) for seq in range(ends[track] + 1)]
        return [(chunk.track, chunk.seq) for chunk in chunks] == wanted and chunks

    return wait_for(complete, what="every chunk and the Stop")


def track_voices(instance, meeting):
    """Each track's speaker, and whether it is mixed."""
    query = "SELECT id, speaker, mixed FROM tracks WHERE meeting_id = ? ORDER BY 1"
    rows = _select(instance, query, meeting.id)
    return {track: (speaker, bool(mixed)) for track, speaker, mixed in rows}


def tone(hertz, seconds):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE)


def chunks_with_tone(instance, meeting, hertz):
    return [
        chunk
        for chunk in stored_chunks(instance, meeting)
        if len(chunk.samples) == SAMPLE_RATE
        and chunk.samples.std() > 300
        and abs(np.abs(np.fft.rfft(chunk.samples)).argmax() - hertz) < 20
    ]


def voices_with_tone(instance, meeting, hertz):
    chunks = chunks_with_tone(instance, meeting, hertz)
    voices = track_voices(instance, meeting)
    return {voices[chunk.track] for chunk in chunks}


def lines(meeting, kind):
    return [line for line in meeting.changes()["utterances"] if line["kind"] == kind]


def stays(meeting):
    return meeting.changes()["status"]["attendees"]


def said_by(record, speaker):
    return " ".join(u["text"] for u in record["utterances"] if u["speaker"] == speaker)


def _select(instance, query, *parameters):
    path = instance.data_dir / "minutebook.sqlite3"
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True, timeout=60)) as database:
        return database.execute(query, parameters).fetchall()
