"""Minutebook and its two peers, each hearing a talk at real-time pace."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import aiohttp
import numpy as np
import psutil

from benchmarks.streams import Sitting, cpu_seconds, describe_first_words, hold, resident_gb
from benchmarks.talk import SPEAKERS
from minutebook.meeting import SAMPLE_RATE
from minutebook.models.cache import ModelCache
from minutebook.settings import DEFAULT_MODELS_DIR
from minutebook.speech.recognizer_choice import choose_recognizer
from minutebook.speech.samples import from_pcm
from minutebook.speech.voice_activity import CONTEXT_SAMPLES, FRAME_SAMPLES, VoiceDetector
from scripts.services import free_port
from tests.support.instance import Instance, wait_for

KIT_FOLDER = Path(__file__).parents[1] / ".cache" / "whisperlivekit"


@dataclass(frozen=True)
class Run:
    texts: list[tuple[str, float]]  # in the order of the talk, each with when it was shown
    cpu_seconds: float
    memory_gb: float
    remarks: tuple[str, ...] = ()


def minutebook(talk, *, watched):
    """All of its processes count. With no page open, no one sees when a line comes."""
    with tempfile.TemporaryDirectory() as folder:
        server = Instance(folder)
        try:
            sitting = Sitting(server.start().new_meeting(), talk, watched=watched)
            processes, memory = server.processes(), []
            before = cpu_seconds(processes)
            asyncio.run(hold([sitting], lambda: memory.append(resident_gb(processes))))
            cpu = cpu_seconds(processes) - before
            utterances = sitting.meeting.json()["utterances"]
        finally:
            server.stop()
    shown = {line_id: line.shown_at for line_id, line in sitting.lines.items()}
    texts = [(each["text"], shown.get(each["id"])) for each in utterances]
    return Run(texts, cpu, max(memory), (describe_first_words([sitting]),) if watched else ())


def minuteman_method(talk):
    """Recognition alone, in one process, with no server, queue or minutes."""
    folder = _whisper("openai/whisper-small")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_chunks_then_whisper, talk, folder).result()


def _chunks_then_whisper(talk, folder):
    ours = resident_gb([psutil.Process()])  # this benchmark's own imports, and the talk
    from faster_whisper import WhisperModel

    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=os.cpu_count())
    detector, open_speech, found, memory = VoiceDetector(), [[] for _ in range(SPEAKERS)], [], []
    began, before = time.monotonic(), time.process_time()
    for second in range(talk.seconds):
        time.sleep(max(began + second + 1 - time.monotonic(), 0))
        for speaker, chunks in enumerate(open_speech):
            chunk = from_pcm(talk.chunk(second, speaker))
            frames = chunk[: CONTEXT_SAMPLES + SAMPLE_RATE // FRAME_SAMPLES * FRAME_SAMPLES]
            if max(detector.detect(frames, b"")[0]) >= 0.5:
                chunks.append(chunk)
            elif chunks:
                segments, _ = model.transcribe(np.concatenate(chunks), language="en", beam_size=5)
                text = "".join(segment.text for segment in segments)
                found.append((second - len(chunks), text, time.monotonic() - began))
                memory.append(resident_gb([psutil.Process()]) - ours)
                chunks.clear()
    texts = [(text, shown_at) for _, text, shown_at in sorted(found)]
    return Run(texts, time.process_time() - before, max(memory))


def whisperlivekit(talk, model):
    """It hears the mix, as one stream: the least work that it can be given."""
    command = KIT_FOLDER / "bin" / "whisperlivekit-server"
    if not command.exists():
        subprocess.run([sys.executable, "-m", "venv", KIT_FOLDER], check=True)
        packages = ["whisperlivekit", "torch==2.13.0"]
        subprocess.run([KIT_FOLDER / "bin" / "pip", "install", "--quiet", *packages], check=True)
    port = free_port()
    flags = ["--backend=faster-whisper", "--backend-policy=localagreement", "--language=en"]
    flags += [f"--model_dir={_whisper(model)}", "--warmup-file=", "--pcm-input"]
    flags += ["--host=127.0.0.1", f"--port={port}", "--log-level=ERROR"]
    with subprocess.Popen([command, *flags], stdout=subprocess.DEVNULL) as server:
        try:
            process = psutil.Process(server.pid)
            wait_for(process.net_connections, 300, "WhisperLiveKit")
            return asyncio.run(_stream_to_kit(talk, f"http://127.0.0.1:{port}/asr", process))
        finally:
            server.kill()


async def _stream_to_kit(talk, url, process):
    async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
        began, before, texts, memory = time.monotonic(), cpu_seconds([process]), [], []

        async def send():
            for second in range(talk.seconds):
                await asyncio.sleep(began + second + 1 - time.monotonic())
                await socket.send_bytes(talk.chunk(second))
                memory.append(resident_gb([process]))
            await socket.send_bytes(b"")

        sending = asyncio.create_task(send())
        async with asyncio.timeout(10 * talk.seconds):
            async for message in socket:
                said = json.loads(message.data)
                if said.get("type") == "ready_to_stop":
                    break
                if "lines" in said:  # all that it has committed to so far
                    words = " ".join(line["text"] or "" for line in said["lines"]).split()
                    times = [at for _, at in texts] + [time.monotonic() - began] * len(words)
                    texts = list(zip(words, times, strict=False))
        await sending
        return Run(texts, cpu_seconds([process]) - before, max(memory))


def _whisper(name):
    cache = ModelCache(DEFAULT_MODELS_DIR)
    choose_recognizer("whisper", name, "en").fetch(cache)
    return str(cache.find("whisper", name))
