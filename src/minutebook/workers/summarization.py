"""Keeps the minutes in step with the transcript."""

from minutebook.errors import ModelError
from minutebook.minutes.models import MinutesModels
from minutebook.models.registry import PendingDownload
from minutebook.store import meetings
from minutebook.store.delivery import events
from minutebook.store.jobs import WRITES_MINUTES, Job, Kind, has_job
from minutebook.store.open_meeting import Store, find_meeting
from minutebook.store.pads.typed_changes import sync_rows_if_edited
from minutebook.store.points import passages
from minutebook.store.speech import recording
from minutebook.store.topics import outline
from minutebook.workers.ask import answer_question
from minutebook.workers.board import write_card
from minutebook.workers.heading import write_heading
from minutebook.workers.imports import Importer
from minutebook.workers.points import look_again, write_passages
from minutebook.workers.review import review_minutes
from minutebook.workers.topics import arrange_topics

_NEED_THE_WRITER = {Kind.HEADING, Kind.POINT, Kind.SECOND_LOOK, Kind.BOARD, Kind.ASK}


class Summarization:
    def __init__(self, store: Store, models: MinutesModels) -> None:
        self._store = store
        self._models = models
        self._importer = Importer(store)

    def __call__(self, job: Job) -> float | PendingDownload | None:
        sync_rows_if_edited(self._store, job.meeting_id)  # which is all that SYNC_ROWS asks
        if job.kind in WRITES_MINUTES and not self._is_draft(job.meeting_id):
            return None
        if job.kind in _NEED_THE_WRITER and (download := self._pending(job.meeting_id)):
            return download
        match job.kind:
            case Kind.IMPORT:
                return self._importer(job.meeting_id)
            case Kind.POINT if wait := self._importer.delay_of_points(job.meeting_id):
                return wait
            case Kind.POINT:
                return write_passages(self._store, job, self._models)
            case Kind.SECOND_LOOK:
                return look_again(self._store, job.meeting_id, self._models)
            case Kind.BOARD:
                return write_card(self._store, job.meeting_id, self._models)
            case Kind.TOPICS:
                return arrange_topics(self._store, job.meeting_id, self._models)
            case Kind.HEADING:
                return write_heading(self._store, job.meeting_id, self._models)
            case Kind.ASK:
                return answer_question(self._store, job.meeting_id, job.subject, self._models)
            case Kind.REVIEW_MINUTES:
                return review_minutes(self._store, job.meeting_id, self._models)
            case Kind.MODEL:
                return self._fetch_model(job.meeting_id)
            case Kind.FINISH:
                return self._finish(job.meeting_id)
        return None

    def _is_draft(self, meeting_id: str) -> bool:
        with self._store.database.read() as session:
            return find_meeting(session, meeting_id).stage == "draft"

    def _pending(self, meeting_id: str) -> PendingDownload | None:
        with self._store.database.read() as session:
            return self._models.pending(find_meeting(session, meeting_id).model)

    def _fetch_model(self, meeting_id: str) -> PendingDownload | None:
        with self._store.read(meeting_id) as opened:
            wanted = opened.meeting.wanted_model
        if wanted is None:
            return None
        if download := self._models.pending(wanted):
            return download
        failure = None
        try:
            self._models.writer_named(wanted)
        except ModelError as error:
            failure = str(error)
        with self._store.write(meeting_id) as opened:
            meetings.settle_model(opened, wanted, failure)
        return None

    def _finish(self, meeting_id: str) -> float | None:
        with self._store.write(meeting_id) as opened:
            if recording.has_open_track(opened.session, meeting_id):
                return 10.0
            if has_job(opened, Kind.TRACK):
                return 0.3
            passages.close_passages(opened, final=True)
            recording.refine_speakers(opened)
            outline.look_again(opened)
            events.note_end(opened.session, meeting_id)
        return None
