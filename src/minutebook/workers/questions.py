"""Answers questions, and checks the minutes against the record. Both give way to live work."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from minutebook.minutes.audit.claims import claims_of
from minutebook.minutes.audit.report import audit
from minutebook.minutes.embedding import WIDTH, Vectors
from minutebook.minutes.outcomes.memo import Memo, Result
from minutebook.minutes.questions.answering import Answer, Inquiry
from minutebook.minutes.talk import Talk
from minutebook.store import views
from minutebook.store.book import Store
from minutebook.store.minutes import audits, questions
from minutebook.store.tables import MemoRow
from minutebook.store.tables.questions import AuditRow, QuestionRow
from minutebook.workers.models import Models
from minutebook.workers.runner import cause
from minutebook.workers.shelf import StillFetchingError

log = logging.getLogger(__name__)

STEP_SECONDS = 1.5
CACHED_SECONDS = 0.0005


class _StepOverError(Exception):
    """The job starts again after other jobs. What the models have worked out is remembered."""


class _Step:
    """The first look at a long meeting takes many seconds, which would hold up its points."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._spent = 0.0

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = [self.run(partial(self._models.embedder.embed, [text])) for text in texts]
        return np.array(rows, np.float32).reshape(-1, WIDTH)

    def run(self, model: Callable[[], Result]) -> Result:
        began = time.perf_counter()
        if self._spent > STEP_SECONDS:
            raise _StepOverError
        result = model()
        # What comes from a cache does not count, so every step gets further than the last.
        if (seconds := time.perf_counter() - began) > CACHED_SECONDS:
            self._spent += seconds
        return result


def answer_question(
    store: Store, meeting_id: str, question_id: str, models: Models
) -> float | None:
    with store.read(meeting_id) as book:
        row = book.session.get(QuestionRow, (meeting_id, question_id))
        if row is None or not row.pending:
            return None
        meeting, model = questions.material(book, row), book.meeting.model
    answer, found_hash, error = Answer.model_validate(row.answer), row.found_hash, None
    try:
        inquiry = Inquiry(meeting, row.text, _Step(models).embed)
        found_hash = questions.hash_of(inquiry.basis + model)
        if found_hash != row.found_hash:
            answer = inquiry.ready_answer or inquiry.answer(
                models.writer_named(model), models.judge
            )
    except _StepOverError:
        return 0.0
    except StillFetchingError:
        raise
    # One person is waiting, and can ask again. A retry would tell the whole meeting.
    except Exception as fault:
        log.exception("A question of meeting %s could not be answered", meeting_id)
        answer, error = Answer(), cause(fault)
    with store.write(meeting_id) as book:
        if row := book.session.get(QuestionRow, (meeting_id, question_id)):
            row.found_hash, row.error = found_hash, error
            questions.accept(row, meeting, answer)
    return None


def audit_minutes(store: Store, meeting_id: str, models: Models) -> float | None:
    with store.read(meeting_id) as book:
        if audits.is_current(book):
            return None
        meeting, waiting = views.whole(book), audits.waiting_lines(book)
        version, finders_memo = book.meeting.version, book.session.get(MemoRow, meeting_id)
        last = audits.latest(book)
    row = AuditRow(
        meeting_id=meeting_id,
        version=last.version if last else -1,
        made_at=time.time(),
        report=last.report if last else {},
        memo=dict(last.memo) if last else {},
    )
    step, memo, judge = _Step(models), Memo(row.memo, "judge"), models.judge
    talk = Talk(meeting.utterances, meeting.language)
    found = models.finder.find(
        talk.lines,
        language=meeting.language,
        started_at=meeting.started_at,
        memo=dict(finders_memo.data) if finders_memo else {},
    )

    def remembering(premise: str, sentence: str) -> float:
        assert judge
        return memo.get((premise, sentence), lambda: step.run(partial(judge, premise, sentence)))

    again_in = None
    try:
        report = audit(talk, claims_of(meeting), found, step.embed, judge and remembering, waiting)
    except _StepOverError:
        again_in = 0.0
    else:
        row.version, row.report = version, report.model_dump()
        memo.drop_unused()
    with store.write(meeting_id) as book:
        book.session.merge(row)
    return again_in
