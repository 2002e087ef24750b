"""What an import costs, what it does to a live meeting, and how it grows with its size.

    MINUTEBOOK_EVAL_DATA=DIR python benchmarks/imports.py [recording] [live] [transcript] [opus]

`minutebook serve` runs with its defaults. The recording is real meetings and dialogues end to end.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.talk import read_out
from minutebook.meeting import SAMPLE_RATE
from minutebook.speech import clips
from minutebook.speech.samples import to_pcm
from minutebook.speech.segmenter import Speech
from tests.support.imports import encoded, upload
from tests.support.instance import Instance, wait_for
from tests.support.speech import SAMPLE, blocks, read_samples, real_recordings, sample_tracks

PARTS = ("recording", "live", "transcript", "opus")
PROCESSES = ("web", "transcription", "summarization")


class Uploader:
    def __init__(self, meeting):
        self._meeting = meeting

    def request(self, method, path, body=None, data=None):
        answer = self._meeting.request(method, path, json=body, content=data).raise_for_status()
        return answer.content and answer.json()


def status(meeting):
    return meeting.changes(2**30)["status"]


def cpu_seconds(server):
    def spent(process):
        return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))

    return np.array([spent(server.child(name)) for name in PROCESSES])


def timed_import(server, name, content):
    """Returns the seconds to the transcript and to the minutes, and each process's CPU seconds."""
    meeting = server.new_meeting()
    began, before = time.monotonic(), cpu_seconds(server)
    upload(Uploader(meeting), {name: content})
    transcribed = began
    while (now := status(meeting))["state"] != "idle":
        if now["transcribing"]:
            transcribed = time.monotonic()
        time.sleep(0.25)
    assert now["last_import"]["state"] == "done", now
    return transcribed - began, time.monotonic() - began, cpu_seconds(server) - before


def recording(server, samples):
    seconds = len(samples) / SAMPLE_RATE
    heard, wall, cpu = (
        each * 3600 / seconds for each in timed_import(server, "a", encoded(samples, "m4a"))
    )
    shares = ", ".join(f"{name} {spent:.0f}" for name, spent in zip(PROCESSES, cpu, strict=True))
    print(f"{seconds / 60:.1f} minutes, scaled to an hour; CPU seconds: {shares}")
    print(f"The transcript after {heard:.0f} s, and the minutes after {wall:.0f} s")


def live_delays(server):
    """From the chunk that completes an utterance to its line."""
    meeting, delays = server.new_meeting(), []
    ada = sample_tracks()[0]
    for index in range(8):
        track = f"/tracks/t{index}"
        now = meeting.request("PUT", track, json={"speaker": "Ada"}).json()["now"]
        chunks = blocks(np.pad(ada.clip(index % 3)[: 3 * SAMPLE_RATE], (0, SAMPLE_RATE)))
        for seq, chunk in enumerate(chunks):
            time.sleep(1)
            path = f"{track}/chunks/{seq}?start={now + seq}"
            meeting.request("POST", path, content=to_pcm(chunk)).raise_for_status()
        sent = time.monotonic()
        wait_for(lambda count=index: len(meeting.changes()["utterances"]) > count)
        delays.append(time.monotonic() - sent)
    meeting.request("POST", "/stop")
    return statistics.median(delays), max(delays)


def live(server, samples):
    alone = live_delays(server)
    other = server.new_meeting()
    path = upload(Uploader(other), {"a": encoded(np.tile(samples, 2))})
    wait_for(lambda: status(other)["last_import"]["state"] == "adding")
    beside = live_delays(server)
    assert status(other)["last_import"]["state"] == "adding", "Give more --minutes"
    other.request("DELETE", path)
    other.wait_idle()
    for name, (median, longest) in (("alone", alone), ("beside an import", beside)):
        print(f"A live line {name}: median {median:.2f} s, longest {longest:.2f} s")


def transcript(server, _):
    for count in (1_000, 10_000):
        said = SAMPLE["utterances"]
        lines = [
            said[n % len(said)] | {"id": f"{n}", "start": 4 * n, "end": 4 * n + 3}
            for n in range(count)
        ]
        points = [{"text": line["text"], "sources": [line["id"]]} for line in lines[::15]]
        content = json.dumps({"utterances": lines, "points": points}).encode()
        _, wall, cpu = timed_import(server, "a.json", content)
        print(f"{count} lines, {len(content) / 1e6:.1f} MB: {wall:.1f} s, {cpu.sum():.1f} CPU s")


def opus(_, samples):
    speeches = [Speech(0, 5, block) for block in blocks(samples, 5 * SAMPLE_RATE)[:24]]
    for name, options in (("as kept", clips._OPUS), ("libopus's defaults", {"b": "24000"})):
        with patch.object(clips, "_OPUS", options):
            began = time.process_time()
            size = sum(len(clips.Clip.of(speech).opus) for speech in speeches)
        cpu, hours = time.process_time() - began, len(speeches) * 5 / 3600
        print(f"An hour of speech, {name}: {cpu / hours:.1f} CPU s, {size / hours / 1e6:.1f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--minutes", type=int, default=12)
    parser.add_argument("--read-out", type=Path, help="a real transcript, in a synthetic voice")
    parser.add_argument("--scripted-writer", action="store_true", help="to time transcripts alone")
    arguments = parser.parse_args()
    if arguments.read_out:
        turns = read_out(arguments.read_out, 60 * arguments.minutes)
        samples = np.concatenate([turn.samples for turn in turns])
    else:
        talks = [entry["path"] for entry in real_recordings(100) if entry.get("speakers")]
        samples = np.concatenate([read_samples(path) for path in talks])
    samples = np.resize(samples, arguments.minutes * 60 * SAMPLE_RATE)
    with tempfile.TemporaryDirectory() as folder:
        server = Instance(folder, real_writer=not arguments.scripted_writer)
        try:
            server.start()
            for part in (recording, live, transcript, opus):
                if part.__name__ in arguments.parts:
                    part(server, samples)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
