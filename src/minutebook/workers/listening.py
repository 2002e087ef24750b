"""Runs the speech models, on finished speech and, with time to spare, on open speech."""

import time
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from minutebook.meeting import Term
from minutebook.speech.clips import Clip
from minutebook.speech.envelope import Envelope
from minutebook.speech.interim import Interim
from minutebook.speech.recognizer import Recognizer
from minutebook.speech.segmenter import Segmenter, Speech
from minutebook.speech.speakers.encoder import SpeakerEncoder
from minutebook.speech.speakers.turns import find_turns
from minutebook.speech.transcriber import Heard, transcribe
from minutebook.store.book import Store
from minutebook.store.jobs import Queue, is_live_work_waiting
from minutebook.store.speech import glossary, hearing, interim
from minutebook.store.tables import TrackRow
from minutebook.workers import metrics

# Open speech is heard only while recognition took less than this share of the last seconds.
SPARE_SHARE = 0.4
SPARE_WINDOW_SECONDS = 10.0
# Nine in ten pauses of this length end the utterance, so hearing it now is seldom extra work.
TELLING_PAUSE_SECONDS = 0.3
_FORESEEN_TRACKS = 64


@dataclass(frozen=True)
class _Brief:
    """All that a meeting's settings have to say about how its speech is heard."""

    language: str
    terms: list[Term]
    keeps_audio: bool


class Listener:
    def __init__(
        self,
        store: Store,
        recognizer_for: Callable[[str], Recognizer],
        encoder: SpeakerEncoder,
        *,
        keeps_audio: bool = True,
    ) -> None:
        self._store = store
        self._recognizer_for = recognizer_for
        self._encoder = encoder
        self._keeps_audio = keeps_audio
        self._spent: deque[tuple[float, float]] = deque(maxlen=1000)  # when, and for how long
        # By track: what was made of its speech at a short pause, in case the pause lasts.
        self._foreseen: OrderedDict[object, tuple[object, hearing.Spoken | None]] = OrderedDict()

    def hear(self, track: TrackRow, speeches: Sequence[Speech]) -> list[hearing.Spoken]:
        """Live speech and imported recordings alike."""
        brief = self._brief(track)
        asked, foreseen = self._foreseen.pop((track.meeting_id, track.id), (None, None))
        spoken = [
            foreseen if asked == (each.start, each.end, brief) else self._hear(track, each, brief)
            for each in speeches
        ]
        metrics.SPEECH_SECONDS.inc(sum(each.end - each.start for each in speeches))
        return [each for each in spoken if each]

    def foresee(self, track: TrackRow, segmenter: Segmenter) -> Interim | None:
        """The open speech's words so far, if there are new ones, and time and eyes for them."""
        speech, pause = segmenter.so_far()
        known = interim.of(track)
        stretch = speech if pause else known.unheard(speech)
        if stretch is None or known.end >= speech.end:
            return None
        if (pause < TELLING_PAUSE_SECONDS and self._is_busy()) or not self._is_wanted(track):
            return None
        brief = self._brief(track)
        if not pause:
            return known.extended(stretch, self._transcribe(track, stretch, brief))
        spoken = self._hear(track, speech, brief)
        self._foreseen[track.meeting_id, track.id] = (speech.start, speech.end, brief), spoken
        if len(self._foreseen) > _FORESEEN_TRACKS:
            self._foreseen.popitem(last=False)
        return Interim(Heard.of(spoken.words).text.rstrip(".") if spoken else "", speech.end)

    def _is_busy(self) -> bool:
        since = time.time() - SPARE_WINDOW_SECONDS
        spent = sum(seconds for at, seconds in self._spent.copy() if at > since)
        return spent > SPARE_SHARE * SPARE_WINDOW_SECONDS

    def _is_wanted(self, track: TrackRow) -> bool:
        with self._store.database.read() as session:
            return interim.is_watched(session, track.meeting_id) and not is_live_work_waiting(
                session, Queue.TRANSCRIPTION
            )

    def _brief(self, track: TrackRow) -> _Brief:
        with self._store.read(track.meeting_id) as book:
            meeting, terms = book.meeting, glossary.read(book)
        return _Brief(meeting.language, terms, self._keeps_audio and meeting.keeps_audio)

    def _hear(self, track: TrackRow, speech: Speech, brief: _Brief) -> hearing.Spoken | None:
        heard = self._transcribe(track, speech, brief)
        if heard is None:
            return None
        turns = find_turns(speech, heard.words, self._encoder) if track.mixed else []
        clip = Clip.of(speech) if brief.keeps_audio else None
        return hearing.Spoken(heard.words, Envelope.of(speech), turns, clip)

    def _transcribe(self, track: TrackRow, speech: Speech, brief: _Brief) -> Heard | None:
        recognizer, began = self._recognizer_for(brief.language), time.time()
        heard = transcribe(speech, recognizer, brief.language, brief.terms)
        seconds = max(time.time() - began, 0.0)
        metrics.RECOGNITION_SECONDS.inc(seconds)
        if track.last_chunk_at:  # an import gives way by itself
            self._spent.append((time.time(), seconds))
        return heard
