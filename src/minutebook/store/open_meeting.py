"""A meeting held open: its rows and its pads, which change together or not at all."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from propcache import cached_property
from pycrdt import merge_updates
from sqlalchemy import bindparam, delete, event, select, update
from sqlalchemy.orm import Session

from minutebook.errors import ConflictError, NotFoundError
from minutebook.pads.document import Pads
from minutebook.store import minutes_lock
from minutebook.store.database import Database, run
from minutebook.store.history.threads import pass_on
from minutebook.store.tables import LineRow, MeetingRow, OutcomeRow, PadSnapshotRow, PadUpdateRow

CACHED_MEETINGS = 128
UPDATES_PER_SNAPSHOT = 1000
KEPT_SECONDS = 300.0  # after its last use

_Kept = TypeVar("_Kept")

_MEETING = select(MeetingRow).filter_by(id=bindparam("meeting"))
# NO KEY UPDATE: a stronger lock would block foreign-key checks, and deadlock with a claim.
_LOCKED_MEETING = _MEETING.with_for_update(key_share=True).execution_options(populate_existing=True)
_UPDATES = (
    select(PadUpdateRow.data)
    .where(
        PadUpdateRow.meeting_id == bindparam("meeting"), PadUpdateRow.version > bindparam("since")
    )
    .order_by(PadUpdateRow.version)
)
_BACKLOG = (
    _UPDATES.add_columns(PadUpdateRow.version)
    .join(MeetingRow)
    .filter_by(edition=bindparam("edition"), erased_version=bindparam("erased"))
)


class _Replica:
    """This process's copy of a meeting's pads, and what else it keeps. All is only a cache."""

    def __init__(self, meeting_id: str) -> None:
        self.meeting_id = meeting_id
        self.lock = threading.RLock()
        self.edition = ("", 0)
        self.kept_at = 0.0
        self.forget()

    def forget(self) -> None:
        self.pads = Pads()
        self.version = 0
        self.updates_since_snapshot = 0
        self.kept: dict[type, Any] = {}

    def follow_edition(self, meeting: MeetingRow) -> None:
        if self.edition != (edition := (meeting.edition, meeting.erased_version)):
            if self.pads.unsaved:
                raise ConflictError("The meeting has just been erased from or set back. Try again.")
            self.forget()
            self.edition = edition

    def catch_up(self, session: Session, meeting: MeetingRow) -> None:
        self.follow_edition(meeting)
        if self.version == 0 and (snapshot := session.get(PadSnapshotRow, meeting.id)):
            self.pads.replay(snapshot.data)
            self.version = snapshot.version
        if self.version < meeting.version:
            for logged in updates_since(session, meeting.id, self.version):
                self.pads.replay(logged)
                self.updates_since_snapshot += 1
            self.version = meeting.version


class OpenMeeting:
    def __init__(self, session: Session, meeting: MeetingRow, replica: _Replica) -> None:
        self.session = session
        self.meeting = meeting
        self._replica = replica
        self.committed_version = meeting.version
        self._was_approved = meeting.stage == "approved"
        # What this transaction has done, as far as confidentiality must follow it.
        self.touched: set[type[LineRow]] = set()
        self.added: defaultdict[type[LineRow], set[str]] = defaultdict(set)
        self.has_met_mark = False

    @cached_property
    def pads(self) -> Pads:
        self._replica.catch_up(self.session, self.meeting)
        # This transaction may have raised the version already, and may yet roll back.
        self._replica.version = self.committed_version
        return self._replica.pads

    def kept(self, kind: type[_Kept]) -> _Kept:
        """Returns this process's object of that kind for the meeting.

        Between transactions, it may go.
        """
        replica = self._replica
        replica.follow_edition(self.meeting)
        replica.kept_at = time.monotonic()
        if kind not in replica.kept:
            replica.kept[kind] = kind()
        return cast(_Kept, replica.kept[kind])

    def announce(self) -> None:
        """Gives the meeting its next version, which tells those who follow it to look."""
        self.meeting.version = self.committed_version + 1

    def change_lines(self, table: type[LineRow], changes: Sequence[dict[str, Any]]) -> None:
        """Changes many rows at once, given each one's id and new values."""
        if changes:
            self.announce()
            self.touched.add(table)
            stamp = {"meeting_id": self.meeting.id, "version": self.meeting.version}
            self.session.execute(update(table), [change | stamp for change in changes])

    def settle(self) -> None:
        """Brings each row's `confidential` up to date. No write can commit without this."""
        # Those rules rest on most of the store, and all of that rests on this module.
        from minutebook.store.confidential import spread

        self.session.flush()
        if self.touched:
            spread.settle(self)

    def restart_log(self) -> None:
        """Leaves only a snapshot of the pads, which holds no deleted text."""
        whole = self.pads.update_since()
        self.meeting.locked_pad = minutes_lock.digest(self.pads)  # it has lost its hidden lines
        self.announce()
        meeting_id = self.meeting.id
        version = self.meeting.erased_version = self.meeting.version
        self.session.execute(delete(PadUpdateRow).filter_by(meeting_id=meeting_id))
        self.session.merge(PadSnapshotRow(meeting_id=meeting_id, version=version, data=whole))
        self._replica.forget()

    def _is_locked(self) -> bool:
        return self._was_approved and self.meeting.stage == "approved"

    def _before_flush(self, *_: object) -> None:
        if self._is_locked():
            minutes_lock.check_rows(self.meeting, [*self.session.new, *self.session.dirty])
        for row in (*self.session.new, *self.session.dirty):
            is_ours = isinstance(row, LineRow) and row.meeting_id == self.meeting.id
            if is_ours and self.session.is_modified(row):
                self.announce()
                row.version = self.meeting.version
                self.touched.add(type(row))
                self.has_met_mark |= bool(row.confidential or getattr(row, "mark", None))
                if row in self.session.new:
                    self.added[type(row)].add(row.id)
                if isinstance(row, OutcomeRow):
                    pass_on(self.session, row)

    def _note_actions(self) -> None:
        # Jobs are scheduled through this module, so it cannot import them at its top.
        from minutebook.store.delivery import events

        events.note_changed_actions(self.session, self.meeting.id, self.committed_version)

    def _log_pads(self) -> None:
        replica = self._replica
        if not replica.pads.unsaved:
            return
        pads = self.pads  # an edit that was prepared earlier may lack others that came since
        if self._is_locked():
            minutes_lock.check_pads(self.meeting, pads)
        self.announce()
        meeting_id, version = self.meeting.id, self.meeting.version
        data = merge_updates(*pads.unsaved)
        self.session.add(PadUpdateRow(meeting_id=meeting_id, version=version, data=data))
        replica.version = version
        replica.updates_since_snapshot += 1
        if replica.updates_since_snapshot >= UPDATES_PER_SNAPSHOT:
            whole = pads.update_since()
            self.session.merge(PadSnapshotRow(meeting_id=meeting_id, version=version, data=whole))
            replica.updates_since_snapshot = 0


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        held = self._held = WeakValueDictionary[str, _Replica]()
        self._replica = lru_cache(CACHED_MEETINGS)(lambda id_: held.setdefault(id_, _Replica(id_)))

    def forget_deleted(self) -> None:
        """Drops this process's copies of deleted meetings, and what it keeps of quiet ones."""
        held = {each.meeting_id: each for ref in self._held.valuerefs() if (each := ref())}
        standing = select(MeetingRow.id).filter_by(deleted=False).where(MeetingRow.id.in_(held))
        with self.database.read() as session:
            deleted = held.keys() - session.scalars(standing).all()
        for meeting_id in deleted:
            with held[meeting_id].lock:
                held[meeting_id].forget()
        for replica in held.values():
            if replica.kept and time.monotonic() - replica.kept_at > KEPT_SECONDS:
                with replica.lock:
                    replica.kept.clear()

    @contextmanager
    def read(self, meeting_id: str) -> Iterator[OpenMeeting]:
        replica = self._replica(meeting_id)
        with replica.lock, self.database.read() as session:
            yield OpenMeeting(session, find_meeting(session, meeting_id), replica)

    @contextmanager
    def preparing(self, meeting_id: str) -> Iterator[None]:
        """Lets a read within it edit the pads without holding anyone up. A write saves that."""
        replica = self._replica(meeting_id)
        with replica.lock:
            try:
                yield
            finally:
                if replica.pads.unsaved:
                    replica.forget()

    def write(
        self, meeting_id: str, *, durable: bool = True
    ) -> AbstractContextManager[OpenMeeting]:
        """Opens a write that holds the meeting's lock, so writers in all processes take turns."""
        return self._open(meeting_id, self.database.write(durable=durable))

    def step(self, meeting_id: str) -> AbstractContextManager[OpenMeeting]:
        """Opens one of many writes in a row. Other meetings get their turn after each."""
        return self._open(meeting_id, self.database.step())

    @contextmanager
    def _open(
        self, meeting_id: str, transaction: AbstractContextManager[Session]
    ) -> Iterator[OpenMeeting]:
        replica = self._replica(meeting_id)
        with replica.lock:
            try:
                self._replay_backlog(replica)
                with transaction as session:
                    opened = OpenMeeting(
                        session, find_meeting(session, meeting_id, lock=True), replica
                    )
                    event.listen(session, "before_flush", opened._before_flush)
                    yield opened
                    opened.settle()
                    opened._note_actions()
                    opened._log_pads()
            except BaseException:
                replica.kept.clear()  # it may hold rows that are rolled back
                if replica.pads.unsaved:
                    replica.forget()  # a document cannot roll back
                raise
            replica.pads.unsaved.clear()

    def _replay_backlog(self, replica: _Replica) -> None:
        """Before the lock is taken, as another process may have logged a large edit."""
        if replica.version:
            known = dict(zip(("edition", "erased"), replica.edition, strict=True))
            logged = self.database.glance(
                _BACKLOG, meeting=replica.meeting_id, since=replica.version, **known
            )
            for data, replica.version in logged:
                replica.pads.replay(data)
                replica.updates_since_snapshot += 1


def find_meeting(session: Session, meeting_id: str, *, lock: bool = False) -> MeetingRow:
    meeting = session.scalar(_LOCKED_MEETING if lock else _MEETING, {"meeting": meeting_id})
    if meeting is None or meeting.deleted:
        raise NotFoundError("There is no such meeting.")
    return meeting


def updates_since(session: Session, meeting_id: str, version: int) -> list[bytes]:
    return list(run(session, _UPDATES, meeting=meeting_id, since=version).scalars())
