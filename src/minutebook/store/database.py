"""Opens the database, brings its tables up to date, and hands out transactions."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import CursorResult, Executable, Row, event, exc
from sqlalchemy.orm import Session, object_session

from minutebook.delivery import destinations
from minutebook.errors import InputError, cause_of
from minutebook.settings import Settings
from minutebook.store.engines import SQLITE_FILE, PostgreSQL, SQLite
from minutebook.store.tables import MeetingRow
from minutebook.store.tables.sharing import ScrubRow

# The database is away, busy or full. The same call may work later.
UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
STEP_SECONDS = 0.05  # what long work aims at for each of its writes
UNNOTICED_SECONDS = 0.02
LONGEST_REST_SECONDS = 0.25


@dataclass(frozen=True)
class Ticket:
    """Entitles a meeting to one turn. Once that is taken, a copy of it gives no second one."""

    meeting_id: str
    last_served_at: float


class Database:
    def __init__(self, settings: Settings) -> None:
        url = settings.database_url
        self._info: dict[str, Any] = {"settings": settings}
        self._backend = PostgreSQL(url) if url else SQLite(settings.data_dir)
        self.engine = self._backend.engine
        self.channel = self._backend.channel
        # PostgreSQL's disk is its operator's to look after.
        self.files = self._backend if isinstance(self._backend, SQLite) else None
        # Told the queue and the ticket for each job that a commit has made due.
        self.on_due: Callable[[str, Ticket], None] | None = None
        self.last_away_at = 0.0
        try:
            self._migrate()
        except exc.DatabaseError as error:
            cause = cause_of(error.orig)
            raise InputError(f"{self._backend.name}: cannot be opened: {cause}") from None
        except CommandError:
            raise InputError(
                f"{self._backend.name}: written by a newer Minutebook; upgrade to open it"
            ) from None

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Opens a transaction that sees one moment of the database, and blocks no one."""
        with self._watched(), Session(self._backend.reader, info=self._info) as session:
            yield session

    @contextmanager
    def look(self) -> Iterator[Session]:
        """Opens a session with no transaction, whose queries may see different moments."""
        with self._watched(), Session(self._backend.glancer, info=self._info) as session:
            yield session

    def glance(self, query: Executable, /, **parameters: object) -> Sequence[Row[*tuple[Any, ...]]]:
        """Runs one query with no session or transaction around it, which is cheaper."""
        with self._watched(), self._backend.glancer.connect() as connection:
            return connection.execute(query, parameters).all()

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        """Opens a transaction that commits when the block ends.

        Unless it is `durable`, a power cut or a crash of the database may undo it, whole.
        """
        on_due, engine = self.on_due, self._backend.writer if durable else self._backend.scribbler
        info: dict[str, Any] = self._info | ({"due": []} if on_due else {})
        session = Session(engine, expire_on_commit=False, info=info)
        with self._watched(), session, session.begin():
            yield session
        if changed := session.info.get("changed"):
            self.channel.send(sorted(changed))
        if on_due:
            for queue, ticket in session.info["due"]:
                on_due(queue, ticket)

    @contextmanager
    def step(self) -> Iterator[Session]:
        """Opens one of many writes in a row.

        SQLite's writers do not queue, so it rests afterwards.
        """
        with self.write() as session:
            session.connection()  # waiting for the lock earns no rest
            began = time.monotonic()
            yield session
        if (took := time.monotonic() - began) > UNNOTICED_SECONDS:
            time.sleep(min(2 * took, LONGEST_REST_SECONDS))

    @contextmanager
    def alone(self) -> Iterator[Session]:
        """Opens a write for which services that start at once take turns."""
        with self.write() as session:
            self._backend.take_turn(session)
            yield session

    def close(self) -> None:
        """Closes the idle connections. New ones are opened if it is used again."""
        for engine in (self.engine, self._backend.scribbler, self._backend.glancer):
            engine.dispose()

    def is_writable(self) -> bool:
        """Returns whether a write succeeds and leaves room, as a full disk can still be read."""
        try:
            with self.write(durable=False) as session:
                session.add(probe := ScrubRow(id="probe"))
                session.flush()
                session.delete(probe)
        except UNAVAILABLE:
            return False
        return not self.files or self.files.has_room()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except UNAVAILABLE:
            self.last_away_at = time.time()
            raise

    def _migrate(self) -> None:
        config = migrations()
        with self.alone() as session:
            config.attributes["connection"] = session.connection()
            command.upgrade(config, "head")


def existing_database(settings: Settings) -> Database:
    """Opens the database for a command that has no use for a new, empty one."""
    if not settings.database_url and not (settings.data_dir / SQLITE_FILE).exists():
        raise InputError(f"{settings.data_dir}: holds no Minutebook data; give --data-dir")
    return Database(settings)


def migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", "minutebook.store:migrations")
    return config


def run(
    session: Session, statement: Executable, /, **parameters: object
) -> CursorResult[*tuple[Any, ...]]:
    """Runs a statement that was built beforehand, past the ORM, in a fifth of the time."""
    session.flush()
    return session.connection().execute(statement, parameters)


def note_changed(session: Session, meeting_id: str) -> None:
    """Has the web processes told to look at the meeting, once this transaction has committed."""
    changed_meetings(session).add(meeting_id)


def changed_meetings(session: Session) -> set[str]:
    meeting_ids: set[str] = session.info.setdefault("changed", set())
    return meeting_ids


@event.listens_for(MeetingRow.version, "set")
def _note_new_version(meeting: MeetingRow, *_: object) -> None:
    if session := object_session(meeting):
        note_changed(session, meeting.id)


def settings_of(session: Session) -> Settings:
    settings: Settings = session.info["settings"]
    return settings


def destinations_of(session: Session) -> Mapping[str, destinations.Destination]:
    return destinations.load(settings_of(session).destinations)


def has_queue(session: Session) -> bool:
    return "due" in session.info


def note_due(session: Session, queue: str, ticket: Ticket) -> None:
    session.info["due"].append((queue, ticket))
