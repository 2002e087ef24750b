"""Puts a worker together from the settings, with real models."""

import gc
import os
import signal
import threading
from functools import partial

from minutebook import monitoring
from minutebook.delivery import destinations
from minutebook.errors import naming
from minutebook.minutes.models import MinutesModels
from minutebook.models.cache import ModelCache
from minutebook.models.runtime.devices import resolve
from minutebook.queue.source import Source, open_queue
from minutebook.settings import Settings
from minutebook.speech.models import SpeechModels
from minutebook.speech.voice_activity import VoiceDetector
from minutebook.store.database import Database
from minutebook.store.deletion import keep_forgetting
from minutebook.store.jobs import Queue
from minutebook.store.open_meeting import Store
from minutebook.workers import upkeep
from minutebook.workers.preparation import Preparer, needed_models
from minutebook.workers.recognition import Recognition
from minutebook.workers.runner import Handler, Runner
from minutebook.workers.summarization import Summarization
from minutebook.workers.transcription import Transcription

BATCHED_AT_ONCE = 8


def run_worker(queue: Queue, settings: Settings) -> None:
    at_once = jobs_at_once(queue, settings)
    store = Store(Database(settings))
    source = open_queue(settings, store.database)
    keep_forgetting(store)
    if queue is Queue.SUMMARIZATION and settings.destinations:
        _start_delivery(store, source, settings)
    ready = threading.Event()
    monitoring.start(settings, is_ready=ready.is_set)
    preparer = Preparer(ModelCache(settings.models_dir), needed_models(settings, [queue]))
    with preparer.reporting(store.database):
        preparer.prepare(queue)
    # A worker reports itself alive only once its default model is loaded.
    make = _transcription if queue is Queue.TRANSCRIPTION else _summarization
    runner = Runner(store, queue, make(store, settings))
    gc.freeze()  # Each full collection would go through all that has been imported.
    # Ctrl+C ends it as SIGTERM does: Python aborts if it shuts down while a thread runs a model.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    runner.run_forever(source, ready, at_once=at_once)


def jobs_at_once(queue: Queue, settings: Settings) -> int:
    """Returns how many jobs a worker runs at once. A GPU or TorchServe gains from batches."""
    if queue is Queue.TRANSCRIPTION:
        runtime = SpeechModels(settings).choice_for("en").runtime
        # Most steps recognize nothing, and need not wait behind those that do.
        batches, otherwise = resolve(settings.device, runtime) == "cuda", 2 * settings.threads
    else:
        batches = resolve(settings.device, "CTranslate2") == "cuda" or bool(settings.torchserve_url)
        otherwise = 1
    return settings.at_once or (BATCHED_AT_ONCE if batches else otherwise)


def _start_delivery(store: Store, source: Source, settings: Settings) -> None:
    """First, so that it waits for no model to load, and keeps the usual priority."""
    from minutebook.delivery import channels  # Apprise is slow to import
    from minutebook.workers import delivery

    offered = destinations.load(settings.destinations)
    with naming(settings.destinations):
        channels.check(offered)
    runner = Runner(store, Queue.DELIVERY, partial(delivery.deliver, store))
    run = partial(runner.run_forever, source, threading.Event(), at_once=delivery.AT_ONCE)
    threading.Thread(target=run, daemon=True).start()


def _transcription(store: Store, settings: Settings) -> Handler:
    models = SpeechModels(settings)
    models.load_defaults()
    recognition = Recognition(store, models, keeps_audio=settings.audio_days > 0)
    return Transcription(store, VoiceDetector(), recognition, settings.threads)


def _summarization(store: Store, settings: Settings) -> Handler:
    # Live speech comes first.
    os.nice(10)
    models = MinutesModels(settings)
    models.load_defaults()
    threading.Thread(target=upkeep.run_forever, args=(store, settings), daemon=True).start()
    return Summarization(store, models)
