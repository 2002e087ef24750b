"""Streams talks into a running Minutebook at real-time pace, and notes when their lines show."""

import asyncio
import json
import statistics
import time
from dataclasses import dataclass

import aiohttp

from benchmarks.talk import SPEAKERS

LONG_SECONDS = 3.0


@dataclass(frozen=True)
class Line:
    """Times are seconds on the talk's clock. `speaker` is None for a gap."""

    speaker: int | None
    start: float
    end: float
    text: str
    shown_at: float


class Sitting:
    """One meeting: a chunk a second on every track, and a page's socket, if `watched`."""

    def __init__(self, meeting, talk, *, watched=True):
        self.meeting, self.talk, self._watched = meeting, talk, watched
        self.lines = {}
        self.written_at = {}  # by the id of each passage's last line
        self._interim_at = []
        self.shown_delays = []
        self._began = 0.0

    async def run(self, http, after=0.0):
        self._http, self._headers = http, {"Authorization": f"Bearer {self.meeting.token}"}
        self._began = time.monotonic() + after
        await asyncio.sleep(after)
        page = asyncio.create_task(self._watch() if self._watched else asyncio.sleep(0))
        await asyncio.gather(*map(self._send, range(SPEAKERS)))
        await self._call("POST", "/stop")
        while (await self._call("GET", f"/changes?since={10**9}"))["status"]["state"] != "idle":
            await asyncio.sleep(1)
        if page.done():
            page.result()
        page.cancel()

    def first_words(self):
        """For each long line, from its first word to its first interim text. None if none came."""
        waits, shown_before = [], {}
        for line in sorted(self.lines.values(), key=lambda line: line.start):
            since = max(line.start, shown_before.get(line.speaker, 0.0))
            shown_before[line.speaker] = line.shown_at
            if line.end - line.start >= LONG_SECONDS:
                times = (at for track, at in self._interim_at if track == line.speaker)
                waits.append(
                    next((at - line.start for at in times if since < at < line.shown_at), None)
                )
        return waits

    async def _call(self, method, path, **options):
        url = self.meeting.api + path
        async with self._http.request(method, url, headers=self._headers, **options) as answer:
            return await answer.json() if answer.status == 200 else None

    async def _send(self, speaker):
        await self._call("PUT", f"/tracks/{speaker}", json={"speaker": f"Speaker {speaker}"})
        for second in range(self.talk.seconds):
            await asyncio.sleep(self._began + second + 1 - time.monotonic())
            path = f"/tracks/{speaker}/chunks/{second}?start={second}"
            await self._call("POST", path, data=self.talk.chunk(second, speaker))

    async def _watch(self):
        async with self._http.ws_connect(f"{self.meeting.api}/socket") as socket:
            await socket.send_json({"token": self.meeting.token})
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self._take(json.loads(message.data), time.monotonic() - self._began)
        raise ConnectionError("The server closed the page's socket")

    def _take(self, changes, now):
        self.shown_delays.append(changes["status"]["delay"])
        self._interim_at += [(int(each["track"]), now) for each in changes["status"]["interim"]]
        for line in changes["utterances"]:
            self.lines.setdefault(line["id"], as_line(line, now))
        for point in changes["points"]:
            if point["state"] != "pending":
                self.written_at.setdefault(point["passage"][-1], now)


def as_line(utterance, shown_at):
    speaker = utterance["speaker"] and int(utterance["speaker"].split()[-1])
    return Line(speaker, utterance["start"], utterance["end"], utterance["text"], shown_at)


async def hold(sittings, watch=lambda: None, apart=13.0):
    """Starts them evenly over `apart` seconds, and calls `watch` every five seconds."""
    connector, timeout = aiohttp.TCPConnector(limit=0), aiohttp.ClientTimeout(600)
    async with aiohttp.ClientSession(
        connector=connector, timeout=timeout, raise_for_status=True
    ) as http:
        running = asyncio.gather(
            *(each.run(http, apart * n / len(sittings)) for n, each in enumerate(sittings))
        )
        async with asyncio.timeout(4 * max(each.talk.seconds for each in sittings) + 600):
            while not (await asyncio.wait([running], timeout=5))[0]:
                watch()
        running.result()


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def resident_gb(processes):
    return sum(process.memory_info().rss for process in processes) / 1e9


def describe_first_words(sittings):
    waits = [wait for each in sittings for wait in each.first_words()]
    had = [wait for wait in waits if wait is not None]
    return f"First interim words, for {len(had)} of {len(waits)} long lines: {spread(had)}"


def spread(delays):
    if len(delays) < 2:
        return "too few"
    cuts = statistics.quantiles(delays, n=20, method="inclusive")
    return f"median {cuts[9]:.2f} s, 95th percentile {cuts[-1]:.2f} s"
