"""Sends each change of a meeting to the sockets that this process holds for it.

A room follows the meeting's version in the store, so it sends only what is durable, whichever
process wrote it. Each commit that raises the version wakes it, by way of the relay.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from pydantic_core import to_json

from minutebook.errors import NotFoundError
from minutebook.meeting import Role
from minutebook.pads import protocol
from minutebook.store import reader_view, shapes, sharing, views
from minutebook.store.accounts.admission import Admission, Caller, RefusedError
from minutebook.store.accounts.policy import Policy
from minutebook.store.confidential.circulated_view import is_abridged
from minutebook.store.database import UNAVAILABLE, Database
from minutebook.store.open_meeting import Store, updates_since
from minutebook.store.relay import Relay
from minutebook.store.speech import interim
from minutebook.web.metrics import SOCKETS
from minutebook.web.readers import Readers
from minutebook.web.waits import Wait, ended_waits

log = logging.getLogger(__name__)

STATUS_SECONDS = 1.0  # a status also changes with time alone: the delay, a sitting that lapses
KEEPALIVE_SECONDS = 3.0
MAX_UNSENT_MESSAGES = 2000
# Rooms have threads of their own, and rest after reading. So on a busy server they read more at a
# time, and no edit waits behind them.
_READING = ThreadPoolExecutor(6)
_REST_PER_SECOND, _LONGEST_REST_SECONDS = 2.0, 1.0
_EDITORS: tuple[Role, ...] = ("owner", "edit")

Message = bytes | str


class Member:
    """One socket's unsent messages. One that falls far behind is dropped, and syncs anew."""

    def __init__(self, grant: sharing.Grant, caller: Caller) -> None:
        self.grant = grant
        self.caller = caller
        self.outbox: asyncio.Queue[Message] = asyncio.Queue(MAX_UNSENT_MESSAGES)
        self.dropped = asyncio.Event()
        self.reads_own_pads = False  # it cannot edit, and has been given the meeting's own pads
        self.waits: dict[str, Wait] = {}

    def post(self, message: Message) -> None:
        try:
            self.outbox.put_nowait(message)
        except asyncio.QueueFull:
            self.dropped.set()


class _News(NamedTuple):
    messages: list[Message]
    is_abridged: bool = False

    @classmethod
    def of(
        cls, updates: list[bytes], changes: shapes.Changes | None, is_abridged: bool = False
    ) -> "_News":
        """The text first: a point whose newest version is not in the pad would count as deleted."""
        told = [as_message("changes", changes)] if changes else []
        return cls([*map(protocol.update_message, updates), *told], is_abridged)


class Feed:
    """Reads what is new in a meeting."""

    def __init__(self, database: Database, meeting_id: str, version: int) -> None:
        self.version = version
        self._database = database
        self._meeting_id = meeting_id
        self._status: shapes.Status | None = None
        self._sent_at = self._watched_until = 0.0

    def read(self) -> tuple[list[bytes], shapes.Changes | None, set[sharing.Grant]]:
        """Returns the pads' updates, the changes if they are news, and the links that hold."""
        with self._database.read() as session:
            changes = views.changes(session, self._meeting_id, self.version)
            updates = updates_since(session, self._meeting_id, self.version)
            grants = sharing.grants(session, self._meeting_id)
        if changes["status"]["state"] == "recording":
            self._say_watched()
        self.version = changes["version"]
        has_lines = any(isinstance(part, list) and part for part in changes.values())
        is_news = has_lines or changes["status"] != self._status
        if is_news or time.monotonic() - self._sent_at > KEEPALIVE_SECONDS:
            self._status, self._sent_at = changes["status"], time.monotonic()
            return updates, changes, grants
        return updates, None, grants

    def _say_watched(self) -> None:
        if time.monotonic() < self._watched_until:
            return
        self._watched_until = time.monotonic() + interim.WATCH_SECONDS / 2
        with contextlib.suppress(*UNAVAILABLE), self._database.write(durable=False) as session:
            interim.watch(session, self._meeting_id)


class Room:
    def __init__(
        self, store: Store, policy: Policy | None, relay: Relay, meeting_id: str, version: int
    ) -> None:
        self.members: set[Member] = set()
        self.feed = Feed(store.database, meeting_id, version)
        self.readers = Readers()
        self.changed = asyncio.Event()
        self.changed.set()  # a commit since `version` found no room to wake
        # Its sockets queue here, and not in the threads that all meetings share.
        self.pads_lock = asyncio.Lock()
        self._store = store
        self._policy = policy
        self._relay = relay
        self._meeting_id = meeting_id
        self.task = asyncio.create_task(self._follow())

    def broadcast(self, message: Message, *, but: Member | None = None) -> None:
        for member in self.members - {but}:
            if not member.dropped.is_set():
                member.post(message)

    def share(self, awareness: bytes, sender: Member) -> None:
        """Sends a name and a cursor to everyone else.

        They are not stored, so other web processes are told directly.
        """
        self.broadcast(awareness, but=sender)
        self._relay.send(self._meeting_id, awareness)

    async def _follow(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(STATUS_SECONDS):
                    await self.changed.wait()
            self.changed.clear()
            began = time.monotonic()
            try:
                told, grants, lapsed = await asyncio.wrap_future(_READING.submit(self._read))
            except NotFoundError:
                self._drop_all_but(set())
                continue
            except UNAVAILABLE as error:
                log.warning("Cannot follow meeting %s: %s", self._meeting_id, error)
                continue
            self._drop_all_but(grants)
            for member in lapsed:
                member.dropped.set()
            for member in self.members:
                news = told.get(member.grant.role, _News([]))
                if news is None or (news.is_abridged and member.reads_own_pads):
                    member.dropped.set()  # it syncs anew
                elif not member.dropped.is_set():
                    for message in news.messages:
                        member.post(message)
            with contextlib.suppress(NotFoundError, *UNAVAILABLE):  # The next round meets it too.
                await self._end_waits()
            rest = _REST_PER_SECOND * (time.monotonic() - began)
            await asyncio.sleep(min(rest, _LONGEST_REST_SECONDS))

    async def _end_waits(self) -> None:
        """Tells each member of the results that it waits for, and no one else."""
        waiting = [(member, wait) for member in self.members for wait in member.waits.values()]
        if not waiting:
            return

        def read() -> set[Wait]:
            with self._store.read(self._meeting_id) as opened:
                return ended_waits(opened, {wait for _, wait in waiting})

        ended = await asyncio.to_thread(read)
        for member, wait in waiting:
            if wait in ended:
                del member.waits[wait.path]
                member.post(as_message("ready", {"path": wait.path}))

    def _read(self) -> tuple[dict[Role, _News | None], set[sharing.Grant], list[Member]]:
        """The changes are by role. A reader who joins after this is told them as it opens."""
        since = self.feed.version
        updates, changes, grants = self.feed.read()
        if changes and changes["status"]["erased_version"] > since:
            return {}, set(), []  # the log has begun anew, so everyone syncs anew
        try:
            if changes and views.moves_contents(changes):
                with self._store.read(self._meeting_id) as opened:
                    changes = views.with_contents(opened, changes)
            told: dict[Role, _News | None] = dict.fromkeys(_EDITORS, _News.of(updates, changes))
            by_share, lapsed = self._check_accounts()
            for role in {member.grant.role for member in self.members.copy()} - told.keys():
                told[role] = self._for_readers(role, updates, changes)
        except UNAVAILABLE:
            self.feed.version = since  # so that these changes are read again
            raise
        return told, grants | by_share, lapsed

    def _for_readers(
        self, role: Role, own: list[bytes], changes: shapes.Changes | None
    ) -> _News | None:
        if not (own or changes):
            return _News([])
        with self._store.read(self._meeting_id) as opened:
            shown = changes and reader_view.changes(opened, changes, role)
            updates = self.readers.updates(opened, role, own)
            return None if updates is None else _News.of(updates, shown, is_abridged(opened, role))

    def _check_accounts(self) -> tuple[set[sharing.Grant], list[Member]]:
        """What shares can give, and the members whose session, account or share has lapsed.

        It comes after the changes are read, so none made since a lapse is sent to that member.
        """
        if self._policy is None:
            return set(), []
        members = [member for member in self.members.copy() if member.caller.cookie_hash]
        lapsed = []
        with self._store.database.read() as session:
            callers = [member.caller for member in members]
            door = Admission(session, self._policy, self._meeting_id, callers)
            for member in members:
                try:
                    door.confirm(member.caller, member.grant)
                except RefusedError:
                    lapsed.append(member)
            return door.share_grants, lapsed

    def _drop_all_but(self, grants: set[sharing.Grant]) -> None:
        for member in self.members:
            if member.grant not in grants:
                member.dropped.set()


class Rooms:
    def __init__(self, store: Store, policy: Policy | None) -> None:
        self._store = store
        self._policy = policy
        self._rooms: dict[str, Room] = {}
        self._relay = Relay(store.database)
        self._is_listening = False

    def join(self, meeting_id: str, version: int, member: Member) -> Room:
        """Adds a member to the meeting's room.

        The member gets every change after `version`, or after a later one that is stored.
        """
        if meeting_id not in self._rooms:
            self._rooms[meeting_id] = Room(
                self._store, self._policy, self._relay, meeting_id, version
            )
        if not self._is_listening:
            self._is_listening, loop = True, asyncio.get_running_loop()
            self._relay.listen(partial(_soon, loop, self._wake), partial(_soon, loop, self._hear))
        room = self._rooms[meeting_id]
        room.members.add(member)
        SOCKETS.inc()
        return room

    def leave(self, meeting_id: str, member: Member) -> None:
        room = self._rooms[meeting_id]
        room.members.remove(member)
        SOCKETS.dec()
        if not room.members:
            self._rooms.pop(meeting_id).task.cancel()

    def _hear(self, meeting_id: str, awareness: bytes) -> None:
        if room := self._rooms.get(meeting_id):
            room.broadcast(awareness)

    def _wake(self, meeting_id: str | None) -> None:
        for each in self._rooms if meeting_id is None else [meeting_id]:
            if room := self._rooms.get(each):
                room.changed.set()


def _soon(loop: asyncio.AbstractEventLoop, call: Callable[..., None], *arguments: object) -> None:
    with contextlib.suppress(RuntimeError):  # the loop has closed, as the process is ending
        loop.call_soon_threadsafe(call, *arguments)


def as_message(kind: str, fields: Mapping[str, object]) -> str:
    return to_json({"type": kind, **fields}).decode()
