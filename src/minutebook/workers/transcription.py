"""Turns a track's chunks into utterances. Between jobs, all that it knows is in the store."""

import time
from collections.abc import Callable, Sequence

from minutebook.meeting import SAMPLE_RATE, Word
from minutebook.speech.clips import Clip
from minutebook.speech.decoding import from_pcm
from minutebook.speech.envelope import Envelope
from minutebook.speech.recognizer import Recognizer
from minutebook.speech.segmenter import Segmenter, Speech
from minutebook.speech.speakers.clustering import cluster
from minutebook.speech.speakers.encoder import SpeakerEncoder
from minutebook.speech.speakers.turns import find_turns
from minutebook.speech.transcriber import transcribe
from minutebook.speech.voice_activity import VoiceDetector
from minutebook.store import audio, glossary, hearing, points, voices
from minutebook.store.book import Book, Store, find_meeting
from minutebook.store.jobs import Job, Kind, schedule
from minutebook.store.review import review
from minutebook.store.tables import ChunkRow, TrackRow
from minutebook.workers import metrics
from minutebook.workers.media import MediaImport

PATIENCE_SECONDS = 10.0  # for a missing chunk, and for the rest of an utterance
LATE_PATIENCE_SECONDS = 2.0  # late chunks come in runs, and a run is better heard whole
BYTES_PER_SAMPLE = 2


class Transcription:
    def __init__(
        self,
        store: Store,
        detector: VoiceDetector,
        recognizer_for: Callable[[str], Recognizer],
        encoder: SpeakerEncoder,
        *,
        keeps_audio: bool = True,
    ) -> None:
        self._store = store
        self._detector = detector
        self._recognizer_for = recognizer_for
        self._encoder = encoder
        self._keeps_audio = keeps_audio
        self._import = MediaImport(store, detector, self._hear)
        self._started_at = time.time()

    def __call__(self, job: Job) -> float | None:
        if job.kind is Kind.MEDIA:
            return self._import(job.meeting_id)
        return self._refine(job.meeting_id) if job.kind is Kind.SPEAKERS else self._step(job)

    def _refine(self, meeting_id: str) -> float | None:
        with self._store.read(meeting_id) as book:
            prints, count = voices.prints(book), book.meeting.speaker_count
        groups = cluster(list(prints.values()), count)
        with self._store.write(meeting_id) as book:
            review(book)
            if voices.prints(book).keys() != prints.keys() or book.meeting.speaker_count != count:
                return 0.0
            voices.regroup(book, prints, groups)
        return None

    def _step(self, job: Job) -> float | None:
        with self._store.database.read() as session:
            backlog = audio.backlog(session, job.meeting_id, job.subject)
        track = backlog.track
        fed = self._reachable(track.next_seq, backlog.ahead)
        next_seq = fed[-1].seq + 1 if fed else track.next_seq
        waits = self._waits(backlog, fed)

        recent = from_pcm(b"".join(chunk.audio for chunk in backlog.held))
        segmenter = Segmenter(self._detector, track.segmenter, recent)
        speeches = _feed(segmenter, fed)
        if not waits:
            quiet_for = self._waited(track.last_chunk_at)
            if next_seq - 1 == track.end_seq or quiet_for >= PATIENCE_SECONDS:
                speeches += segmenter.flush()
            else:
                waits.append(PATIENCE_SECONDS - quiet_for)

        late: Sequence[ChunkRow] = []
        if backlog.late:
            waited = self._waited(max(chunk.received_at for chunk in backlog.late))
            waits.append(max(LATE_PATIENCE_SECONDS - waited, 0.0))
            if waited >= LATE_PATIENCE_SECONDS:
                late, in_late = self._segment_late(backlog.late)
                speeches += in_late

        spoken = self._hear(track, speeches) if speeches else []
        done, held = _split_off([*backlog.held, *fed], segmenter.held_samples)
        with self._store.write(job.meeting_id) as book:
            stored = book.session.get_one(TrackRow, (track.meeting_id, track.id))
            if stored.step != track.step:
                return 0.0  # another worker did this step first
            stored.step += 1
            stored.next_seq, stored.segmenter = next_seq, segmenter.state()
            audio.retire(book.session, track, held=held, done=[*done, *late])
            _add_utterances(book, stored, spoken)
        for chunk in fed:
            metrics.CHUNK_DELAY.observe(time.time() - chunk.received_at)
        return min(waits, default=None)

    def _hear(self, track: TrackRow, speeches: Sequence[Speech]) -> list[hearing.Spoken]:
        """Live speech and imported recordings alike."""
        with self._store.database.read() as session:
            meeting = find_meeting(session, track.meeting_id)
        language, keep = meeting.language, self._keeps_audio and meeting.keeps_audio
        terms = glossary.load(self._store, track.meeting_id)
        began = time.perf_counter()
        heard = [
            transcribe(each, self._recognizer_for(language), language, terms) for each in speeches
        ]
        metrics.RECOGNITION_SECONDS.inc(time.perf_counter() - began)
        metrics.SPEECH_SECONDS.inc(sum(each.end - each.start for each in speeches))
        return [
            self._describe(speech, found.words, track, keep=keep)
            for speech, found in zip(speeches, heard, strict=True)
            if found
        ]

    def _describe(
        self, speech: Speech, words: list[Word], track: TrackRow, *, keep: bool
    ) -> hearing.Spoken:
        turns = find_turns(speech, words, self._encoder) if track.mixed else []
        return hearing.Spoken(words, Envelope.of(speech), turns, Clip.of(speech) if keep else None)

    def _segment_late(self, chunks: Sequence[ChunkRow]) -> tuple[Sequence[ChunkRow], list[Speech]]:
        """A step's worth of them and on to the next pause, with their speech."""
        segmenter, speeches = Segmenter(self._detector), []
        for count, chunk in enumerate(chunks, 1):
            speeches += _feed(segmenter, [chunk])
            if count >= audio.CHUNKS_PER_STEP and segmenter.held_samples < SAMPLE_RATE // 2:
                break
        return chunks[:count], speeches + segmenter.flush()

    def _reachable(self, next_seq: int, ahead: Sequence[ChunkRow]) -> list[ChunkRow]:
        """The chunks up to the first gap that is still worth waiting for."""
        reached = []
        for chunk in ahead:
            if chunk.seq != next_seq and self._waited(chunk.received_at) < PATIENCE_SECONDS:
                break
            reached.append(chunk)
            next_seq = chunk.seq + 1
        return reached

    def _waits(self, backlog: audio.Backlog, fed: list[ChunkRow]) -> list[float]:
        """When to come back for the chunks that are still ahead, if any are."""
        if blocked := backlog.ahead[len(fed) :]:
            return [PATIENCE_SECONDS - self._waited(blocked[0].received_at)]
        return [0.0] if len(fed) == audio.CHUNKS_PER_STEP else []

    def _waited(self, since: float) -> float:
        # Time when the server was down does not count: recorders could not send, and now will.
        return time.time() - max(since, self._started_at, self._store.database.last_away_at)


def _feed(segmenter: Segmenter, chunks: Sequence[ChunkRow]) -> list[Speech]:
    return [
        speech for chunk in chunks for speech in segmenter.feed(chunk.start, from_pcm(chunk.audio))
    ]


def _split_off(chunks: list[ChunkRow], samples: int) -> tuple[list[ChunkRow], list[ChunkRow]]:
    """The chunks before those that hold the last `samples`, and those."""
    cut = len(chunks)
    while samples > 0:
        cut -= 1
        samples -= len(chunks[cut].audio) // BYTES_PER_SAMPLE
    return chunks[:cut], chunks[cut:]


def _add_utterances(book: Book, track: TrackRow, spoken: list[hearing.Spoken]) -> None:
    for each in spoken:
        hearing.add(book, track, each)
    if spoken:
        points.close_passages(book)
        schedule(book, Kind.FINISH)  # a recorder that vanishes never says Stop
