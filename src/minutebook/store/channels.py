"""Carries short messages to every process that listens, at once and with no promise.

A message is one line of ASCII. It only says when to look, so a sender never fails over it.
"""

import errno
import logging
import os
import secrets
import select
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import psycopg2
from sqlalchemy import Engine, exc, func

from minutebook.errors import cause_of

log = logging.getLogger(__name__)

LOST = (OSError, psycopg2.Error, exc.DBAPIError, exc.TimeoutError)
# The first message that a listener gets. Whatever was sent before it has been missed.
LISTENING = ""

_NAME = "minutebook"
_QUIET_SECONDS = 10
_RETRY_SECONDS = 1.0


class PipeChannel:
    """Carries messages beside SQLite, whose processes share a folder.

    Each listener has a named pipe there. A Unix socket would not do, as its whole path must fit in
    about 100 bytes.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def send(self, messages: Sequence[str]) -> None:
        for path in self._folder.glob("*.pipe"):
            with suppress(OSError):
                self._write(path, messages)

    def listen(self) -> Iterator[str]:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        path = self._folder / secrets.token_hex(8)
        os.mkfifo(path, 0o600)
        # It is open for writing too, or it would end whenever no sender had it open.
        with os.fdopen(os.open(path, os.O_RDWR), encoding="ascii") as pipe:
            path.rename(path.with_suffix(".pipe"))  # only now, or it would pass for a dead one's
            yield LISTENING
            for line in pipe:
                yield line.removesuffix("\n")

    def _write(self, path: Path, messages: Sequence[str]) -> None:
        try:
            pipe = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            if error.errno == errno.ENXIO:  # its listener has died
                path.unlink()
            raise
        try:
            for message in messages:  # a short write is never mixed with another sender's
                os.write(pipe, f"{message}\n".encode())
        finally:
            os.close(pipe)


class NotifyChannel:
    """Carries messages by PostgreSQL's NOTIFY, through an engine that commits by itself."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def send(self, messages: Sequence[str]) -> None:
        # In a transaction of its own: those that notify commit one at a time, and this one has
        # no disk to wait for.
        with suppress(*LOST), self._engine.connect() as connection:
            connection.execute(func.pg_notify(_NAME, func.unnest(list(messages))).select())

    def listen(self) -> Iterator[str]:
        with closing(self._connect()) as connection:
            connection.cursor().execute(f"LISTEN {_NAME}")
            yield LISTENING
            while True:
                select.select([connection], [], [], _QUIET_SECONDS)
                connection.poll()
                while connection.notifies:
                    yield connection.notifies.pop(0).payload

    def _connect(self) -> psycopg2.extensions.connection:
        pooled = self._engine.raw_connection()
        connection = pooled.driver_connection
        pooled.detach()
        assert isinstance(connection, psycopg2.extensions.connection)
        return connection


def follow(channel: PipeChannel | NotifyChannel) -> Iterator[str]:
    """Yields the channel's messages for ever, and listens again whenever it is lost."""
    has_warned = False
    while True:
        try:
            for message in channel.listen():
                has_warned = False
                yield message
        except LOST as error:
            if not has_warned:
                log.warning("Cannot listen for changes, so pages lag: %s", cause_of(error))
            has_warned = True
        time.sleep(_RETRY_SECONDS)
