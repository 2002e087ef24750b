"""When an import's step should end: soon, and at once if a live meeting is waiting."""

import time

from sqlalchemy import select

from minutebook.store.database import Database
from minutebook.store.jobs import Kind, Queue, is_live_work_waiting
from minutebook.store.tables import JobRow

STEP_SECONDS = 2.0
# After giving way, so that a worker does not spin while another does the live work.
YIELD_SECONDS = 0.05
_LOOK_SECONDS = 0.03
_REST_PER_SECOND = 3.0


class Pace:
    def __init__(self, database: Database, queue: Queue) -> None:
        self._database = database
        self._queue = queue
        self._began = self._looked = time.monotonic()

    def must_yield(self) -> bool:
        self._looked = time.monotonic()
        with self._database.read() as session:
            return is_live_work_waiting(session, self._queue)

    def is_over(self) -> bool:
        now = time.monotonic()
        return now - self._began >= STEP_SECONDS or (
            now - self._looked >= _LOOK_SECONDS and self.must_yield()
        )

    def is_live(self) -> bool:
        """Whether any meeting is being recorded."""
        live = select(JobRow.subject).filter_by(kind=Kind.TRACK).limit(1)  # due or not
        with self._database.read() as session:
            return session.scalar(live) is not None

    def rest(self) -> float:
        """The wait after a step, so that most live lines find the worker free."""
        return _REST_PER_SECOND * (time.monotonic() - self._began) if self.is_live() else 0.0
