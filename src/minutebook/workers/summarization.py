"""Keeps the minutes in step with the transcript."""

import time

from minutebook.errors import ModelError
from minutebook.minutes.points import write_point
from minutebook.store import meetings
from minutebook.store.book import Book, Store
from minutebook.store.jobs import Job, Kind, has_job, schedule
from minutebook.store.minutes import points
from minutebook.store.pads.review import review, review_if_edited
from minutebook.store.speech import recording
from minutebook.store.tables import PointRow
from minutebook.workers.cards import write_card
from minutebook.workers.importing import Importing
from minutebook.workers.models import Models
from minutebook.workers.outcomes import find_outcomes
from minutebook.workers.questions import answer_question, audit_minutes
from minutebook.workers.runner import cause
from minutebook.workers.shelf import StillFetchingError
from minutebook.workers.topics import arrange_topics


class Summarization:
    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models
        self._importing = Importing(store)

    def __call__(self, job: Job) -> float | None:
        review_if_edited(self._store, job.meeting_id)  # which is all that a review job asks
        match job.kind:
            case Kind.IMPORT:
                return self._importing(job.meeting_id)
            case Kind.POINT if wait := self._importing.delay_of_points(job.meeting_id):
                return wait
            case Kind.POINT:
                self._write_point(job.meeting_id, job.subject)
            case Kind.OUTCOMES:
                find_outcomes(self._store, job.meeting_id, self._models)
            case Kind.CARDS:
                return write_card(self._store, job.meeting_id, self._models)
            case Kind.TOPICS:
                return arrange_topics(self._store, job.meeting_id, self._models)
            case Kind.QUESTION:
                return answer_question(self._store, job.meeting_id, job.subject, self._models)
            case Kind.AUDIT:
                return audit_minutes(self._store, job.meeting_id, self._models)
            case Kind.MODEL:
                self._fetch_model(job.meeting_id)
            case Kind.FINISH:
                return self._finish(job.meeting_id)
        return None

    def _write_point(self, meeting_id: str, point_id: str) -> None:
        with self._store.read(meeting_id) as book:
            point = _point(book, point_id)
            passage = points.read_passage(book, point.passage)
            context = points.read_context(book, point)
            # A point that a person has asked for, or has already seen, is not taken away.
            insist = bool(point.text) or points.is_selection(book, point)
            model, language = book.meeting.model, book.meeting.language
        if not point.pending:
            return
        judge = self._models.judge
        try:
            summarizer = self._models.writer_named(model)
            began = time.perf_counter()
            draft = write_point(passage, summarizer, language, judge, context, insist=insist)
        except StillFetchingError:
            raise
        except Exception as error:
            with self._store.write(meeting_id) as book:
                _point(book, point_id).error = cause(error)
            raise
        seconds = round(time.perf_counter() - began, 2)
        with self._store.write(meeting_id) as book:
            review(book)
            point = _point(book, point_id)
            # Meanwhile it may have been edited or deleted, or its lines corrected and a job asked.
            if point.pending and points.read_passage(book, point.passage) == passage:
                points.accept(book, point, [*context.lines, *passage], draft)
                point.model, point.seconds = model, seconds
                points.refresh(book, point)  # in case it cites an earlier line that has changed

    def _fetch_model(self, meeting_id: str) -> None:
        with self._store.read(meeting_id) as book:
            wanted = book.meeting.wanted_model
        if wanted is None:
            return
        failure = None
        try:
            self._models.writer_named(wanted)
        except ModelError as error:
            failure = str(error)
        with self._store.write(meeting_id) as book:
            meetings.settle_model(book, wanted, failure)

    def _finish(self, meeting_id: str) -> float | None:
        with self._store.write(meeting_id) as book:
            if recording.has_open_track(book.session, meeting_id):
                return 10.0
            if has_job(book, Kind.TRACK):
                return 0.3
            points.close_passages(book, final=True)
            recording.refine_speakers(book)
            if has_job(book, Kind.OUTCOMES):
                schedule(book, Kind.OUTCOMES)  # no more talk is coming to wait for
        return None


def _point(book: Book, point_id: str) -> PointRow:
    return book.session.get_one(PointRow, (book.meeting.id, point_id))
