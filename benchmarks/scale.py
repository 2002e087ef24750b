"""How far the web tier, the broker and the database go, with stand-ins for the models.

    python benchmarks/scale.py [--meetings 2 4 8 12 16] [--seconds 30]

A meeting is four tracks that send a chunk each second, and four open pages, one of which types two
keys a second. Voice activity detection is real. It stops at the first load that is not held.
"""

import argparse
import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import psutil
from pycrdt import create_update_message

sys.path.insert(0, str(Path(__file__).parents[1]))

from minutebook.pads.lines import marker
from minutebook.speech.samples import to_pcm
from tests.support import services
from tests.support.cluster import Cluster
from tests.support.person import Person
from tests.support.speech import blocks, sample_tracks

TRACKS = PAGES = 4
KEYS_PER_SECOND = 2
HELD_SECONDS = 2.0  # the 95th percentile of the transcript's delay, and of an acknowledgement


class Load:
    def __init__(self, http, seconds):
        self.http, self.seconds = http, seconds
        self.chunk_acks, self.key_acks, self.delays = [], [], []
        self.audio = [list(map(to_pcm, blocks(track.samples)[:-1])) for track in sample_tracks()]

    async def paced(self, per_second):
        began = time.monotonic() + random.random()
        for step in range(self.seconds * per_second):
            due = began + step / per_second
            await asyncio.sleep(due - time.monotonic())
            yield step, due

    async def track(self, meeting, number):
        options = {"headers": {"Authorization": f"Bearer {meeting.token}"}}
        url, audio = f"{meeting.api}/tracks/t{number}", self.audio[number % len(self.audio)]
        await self.http.put(url, json={"speaker": f"Speaker {number}"}, **options)
        offset = random.randrange(len(audio))
        async for seq, due in self.paced(1):
            chunk = audio[(offset + seq) % len(audio)]
            await self.http.post(f"{url}/chunks/{seq}?start={seq}", data=chunk, **options)
            self.chunk_acks.append(time.monotonic() - due)

    async def page(self, meeting, *, types):
        async with self.http.ws_connect(f"{meeting.api}/socket") as socket:
            await socket.send_json({"token": meeting.token})
            unsaved = asyncio.Queue()
            reader = asyncio.create_task(self._read(socket, unsaved))
            person = Person()
            async for step, due in self.paced(KEYS_PER_SECOND):
                if types:
                    state = person.doc.get_state()
                    at = len(person.text("minutes")) - 1 if step else 0
                    person.splice("minutes", at, 0, "x" if step else f"{marker('ntyped')}x\n")
                    # Like the page, it sends a key whether or not the last one is saved.
                    unsaved.put_nowait(due)
                    await socket.send_bytes(create_update_message(person.doc.get_update(state)))
            await unsaved.join()
            reader.cancel()

    async def _read(self, socket, unsaved):
        async for message in socket:
            if message.type is aiohttp.WSMsgType.TEXT:
                said = json.loads(message.data)
                if said["type"] == "saved":
                    self.key_acks.append(time.monotonic() - unsaved.get_nowait())
                    unsaved.task_done()
                else:
                    self.delays.append(said["status"]["delay"])


async def apply(meetings, seconds):
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(connector=connector, raise_for_status=True) as http:
        load = Load(http, seconds)
        tracks = [load.track(meeting, number) for meeting in meetings for number in range(TRACKS)]
        pages = [load.page(meeting, types=not n) for meeting in meetings for n in range(PAGES)]
        await asyncio.wait_for(asyncio.gather(*tracks, *pages), 10 * seconds)
    return load


def cpu_seconds(cluster):
    roots = {service.kind: service.process for service in cluster.services}
    roots |= {
        "database": cluster.postgresql.processes[-1],
        "broker": cluster.rabbitmq.processes[-1],
    }
    used = {}
    for name, process in roots.items():
        root = psutil.Process(process.pid)
        used[name] = sum(sum(each.cpu_times()[:4]) for each in (root, *root.children(True)))
    return used


def measure(cluster, count, seconds):
    meetings = [cluster.new_meeting()[0] for _ in range(count)]
    before = cpu_seconds(cluster)
    load = asyncio.run(apply(meetings, seconds))
    cores = {name: (used - before[name]) / seconds for name, used in cpu_seconds(cluster).items()}
    for meeting in meetings:
        meeting.request("POST", "/stop").raise_for_status()
    for meeting in meetings:
        meeting.wait_idle(600)
    slow = [
        statistics.quantiles(s, n=20)[-1] for s in (load.chunk_acks, load.key_acks, load.delays)
    ]
    print(
        f"{count} meetings, {count * TRACKS} tracks, {count * PAGES} pages; 95th percentiles: "
        "chunk {:.2f} s, key {:.2f} s, delay {:.1f} s; cores: ".format(*slow)
        + ", ".join(f"{name} {share:.2f}" for name, share in cores.items()),
        flush=True,
    )
    return max(slow) <= HELD_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--meetings", type=int, nargs="+", default=[2, 4, 8, 12, 16])
    parser.add_argument("--seconds", type=int, default=30)
    options = parser.parse_args()
    random.seed(0)
    with (
        tempfile.TemporaryDirectory() as folder,
        services.postgresql() as postgresql,
        services.rabbitmq() as rabbitmq,
        Cluster(folder, postgresql, rabbitmq, each=1) as cluster,
    ):
        for count in options.meetings:
            if not measure(cluster, count, options.seconds):
                break


if __name__ == "__main__":
    main()
