"""How work that can wait gives way to live meetings. This decides when, never what, it writes."""

import time

from sqlalchemy import select

from minutebook.models.built_in import BATCH
from minutebook.store.database import Database
from minutebook.store.jobs import Kind, Queue, is_live_work_waiting
from minutebook.store.tables import JobRow

# At the end of each step a core waits for the other, and its lines show.
STEP_SECONDS = 5.0
# After giving way, so that a worker does not spin while another does the live work.
YIELD_SECONDS = 0.05
_LOOK_SECONDS = 0.03
_REST_PER_SECOND = 3.0


def is_anyone_recording(database: Database) -> bool:
    return bool(database.glance(select(JobRow.subject).filter_by(kind=Kind.TRACK).limit(1)))


def batch_size(database: Database) -> int:
    """Returns the batch size for work that can wait, and should keep no live meeting waiting."""
    return 1 if is_anyone_recording(database) else BATCH


class Pace:
    """Says when an import's step should end: soon, and at once if a live meeting is waiting."""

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

    def rest(self) -> float:
        """Returns the seconds to wait after a step, so that live lines find the worker free."""
        spent = time.monotonic() - self._began
        return _REST_PER_SECOND * spent if is_anyone_recording(self._database) else 0.0
