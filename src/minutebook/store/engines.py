"""What differs between SQLite and PostgreSQL: connecting, and the kinds of transaction.

Both hide a statement's parameters, or meeting text would reach a log by way of an exception.
"""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from multiprocessing.connection import wait
from pathlib import Path
from socket import socket

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DisconnectionError, OperationalError
from sqlalchemy.orm import Session

from minutebook.errors import InputError
from minutebook.store.channels import NotifyChannel, PipeChannel

SQLITE_FILE = "minutebook.sqlite3"
RESERVE_BYTES = 16_000_000
_CHECKPOINT_WAIT_SECONDS = 0.2  # it holds writers up while it waits for readers


class SQLite:
    def __init__(self, data_dir: Path) -> None:
        path = data_dir / SQLITE_FILE
        self.name = str(path)
        self.channel = PipeChannel(data_dir / "pipes")
        self._reserve = data_dir / "reserve"
        self._first_connection = FileLock(data_dir / "connect.lock")
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():  # closing any descriptor of it would drop this process's locks
                path.touch(mode=0o600)
        except OSError as error:
            raise InputError(f"{data_dir}: cannot keep data there: {error.strerror}") from None
        self.engine = self.reader = create_engine(
            URL.create("sqlite", database=self.name),
            hide_parameters=True,
            connect_args={"timeout": 30, "isolation_level": None},
            max_overflow=-1,
        )
        self.writer = self.engine.execution_options(synchronous="FULL")  # outlives a power cut
        # All writers share one lock, and waiting for the disk is most of the time that it is held.
        self.scribbler = self.engine.execution_options(synchronous="NORMAL")
        self.glancer = self.engine.execution_options(lone_query=True)
        event.listen(self.engine, "connect", self._configure)
        event.listen(self.engine, "begin", self._begin)

    def take_turn(self, session: Session) -> None:
        """Does nothing, as every write to SQLite takes its turn already."""

    def has_room(self) -> bool:
        return shutil.disk_usage(self.name).free > RESERVE_BYTES / 4

    def keep_reserve(self) -> None:
        """Holds some disk back in a file, as deleting needs room too.

        Random bytes do not compress.
        """
        if not self._reserve.exists() and shutil.disk_usage(self.name).free > 2 * RESERVE_BYTES:
            self._reserve.write_bytes(os.urandom(RESERVE_BYTES))

    def make_room(self) -> None:
        self._reserve.unlink(missing_ok=True)
        self.empty_log()

    def empty_log(self) -> bool:
        """Empties the write-ahead log, and returns whether it could.

        The log holds copies of rows, also of deleted ones.
        """
        with suppress(sqlite3.OperationalError), closing(self._connect()) as connection:
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")  # the bulk, holding up no one
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return False

    def vacuum(self, most_bytes: float) -> bool:
        """Rewrites the file, and returns whether it could.

        Only this clears the unused parts of pages that a row has left.
        """
        with suppress(sqlite3.OperationalError), closing(self._connect()) as connection:
            (used,) = connection.execute(
                "SELECT (page_count - freelist_count) * page_size"
                " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).fetchone()
            if used < min(
                most_bytes, shutil.disk_usage(self.name).free / 3
            ):  # it writes two copies
                connection.execute("VACUUM")
                return True
        return False

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.name, _CHECKPOINT_WAIT_SECONDS, isolation_level=None)

    def _configure(self, connection: sqlite3.Connection, _: object) -> None:
        # Switching a new file to WAL fails, without waiting, if another process is doing so.
        with self._first_connection:
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    def _begin(self, connection: Connection) -> None:
        options = connection.get_execution_options()
        if "lone_query" in options:
            return
        synchronous = options.get("synchronous")
        if synchronous and connection.info.get("synchronous") != synchronous:
            connection.exec_driver_sql(f"PRAGMA synchronous = {synchronous}")
            connection.info["synchronous"] = synchronous
        # A transaction that reads first and writes later would fail, not wait, behind a writer.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if synchronous else "BEGIN")


class PostgreSQL:
    _STARTUP_LOCK = 0x4D696E75

    def __init__(self, database_url: str) -> None:
        try:
            url = make_url(database_url).set(drivername="postgresql+psycopg2")
        except (ArgumentError, ValueError):
            raise InputError("database_url: write postgresql://USER:PASSWORD@HOST/NAME") from None
        self.name = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        self.engine = self.writer = self._open(url, "READ COMMITTED", 7)
        self.reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        # These have connections of their own, as turning one to and from their mode takes a query.
        self.scribbler = self._open(url, "READ COMMITTED", 3, "-c synchronous_commit=off")
        self.glancer = self._open(url, "AUTOCOMMIT", 4)
        self.channel = NotifyChannel(self.glancer)

    def take_turn(self, session: Session) -> None:
        session.execute(select(func.pg_advisory_xact_lock(self._STARTUP_LOCK)))

    def _open(self, url: URL, isolation_level: str, connections: int, options: str = "") -> Engine:
        engine = create_engine(
            url,
            hide_parameters=True,
            isolation_level=isolation_level,
            pool_size=connections,
            max_overflow=1,
            connect_args={
                "connect_timeout": 5,
                "keepalives_idle": 10,
                "tcp_user_timeout": 30_000,
                # A machine that drops off the network must not keep a meeting locked.
                "options": f"-c idle_in_transaction_session_timeout=60s {options}",
            },
        )
        event.listen(engine, "checkout", self._refuse_if_closed)
        event.listen(engine, "handle_error", self._name_disconnection)
        return engine

    def _refuse_if_closed(self, connection: socket, *_: object) -> None:
        """An idle connection has something to read only if it has ended. A ping costs far more."""
        if wait([connection], timeout=0):
            raise DisconnectionError

    def _name_disconnection(self, context: ExceptionContext) -> Exception | None:
        # psycopg2 reports a lost connection under several classes, some of which mean a bug.
        if context.is_disconnect:
            return OperationalError(None, None, context.original_exception)
        return None
