"""Cuts long work on a meeting's minutes into steps, between which other jobs get their turns.

The work starts from the top in each step, and gets further because its results are remembered.
"""

import time
from collections.abc import Callable
from typing import TypeVar

from minutebook.store.database import Database
from minutebook.store.jobs import Queue
from minutebook.workers import pace

Result = TypeVar("Result")

# No model answers as quickly as this.
CACHED_SECONDS = 0.0005


class StepOverError(Exception):
    """Not a failure: keep what was worked out, and ask for the job again."""


class Step:
    """Make it before reading the meeting."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._began = time.monotonic()
        self._pace: pace.Pace | None = None
        self._not_before = 0.0

    def gained(self) -> None:
        """Call it once a new result is remembered. Only then can the step end, so none is idle."""
        now = time.monotonic()
        if self._pace is None:
            self._pace = pace.Pace(self._database, Queue.SUMMARIZATION)
            # Or a busy worker would spend most of its time on starting again.
            self._not_before = now + min(now - self._began, pace.STEP_SECONDS)
        if now >= self._not_before and self._pace.is_over():
            raise StepOverError

    def run(self, remembering: Callable[[], Result]) -> Result:
        """For a model with a cache of its own."""
        began = time.monotonic()
        result = remembering()
        if time.monotonic() - began > CACHED_SECONDS:
            self.gained()
        return result
