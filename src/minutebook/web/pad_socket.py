"""One browser's WebSocket: checks its link or share, commits its edits and sends it everyone's."""

import asyncio
import contextlib
import re
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from sqlalchemy.orm import Session

from minutebook.errors import ConflictError, InputError, LockedError, NotFoundError, TooLargeError
from minutebook.pads import protocol
from minutebook.store import deletion, reader_view, sharing, views
from minutebook.store.accounts.admission import Admission, Caller, Reason, RefusedError
from minutebook.store.accounts.policy import Policy
from minutebook.store.confidential.circulated_view import is_abridged
from minutebook.store.database import UNAVAILABLE
from minutebook.store.open_meeting import Store, find_meeting
from minutebook.store.pads.typed_changes import receiving
from minutebook.web import access
from minutebook.web.context import Instance
from minutebook.web.guard import CLOSED, NEEDS
from minutebook.web.limits import Client, LimitError, client_of
from minutebook.web.rooms import Member, Message, Room, Rooms, as_message
from minutebook.web.waits import add_wait

Result = TypeVar("Result")
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

TOKEN_SECONDS = 10.0
_MOST_UNREAD = 16
# Most of their time goes in waiting for the database, so there are as many as for requests.
_WITH_PADS = ThreadPoolExecutor(32)
_PATH = re.compile(r"/api/meetings/([\w-]{1,64})/socket", re.ASCII)
_TRY_AGAIN, _MALFORMED, _WRONG_TOKEN, _READ_ONLY = 1013, 4400, 4401, 4403
_SET_BACK, _TOO_LARGE, _APPROVED, _TOO_MANY = 4409, 4413, 4423, 4429
_RESTORED = "The meeting has been set back to a backup."


class _Greeting(BaseModel):
    token: str
    edition: str | None = None  # of the client's copy of the pads


class _RefusedError(Exception):
    def __init__(self, code: int, error: str, **details: object) -> None:
        self.code = code
        self.message = as_message("refused", {"error": error, **details})


class PadSocket:
    def __init__(self, instance: Instance) -> None:
        self._settings = instance.settings
        self._store = instance.store
        self._guesses = instance.limits.links
        self._policy = instance.policy
        self._rooms = Rooms(instance.store, instance.policy)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        pairs = [(name.decode("latin-1"), v.decode("latin-1")) for name, v in scope["headers"]]
        headers = dict(pairs)
        path = _PATH.fullmatch(scope["path"])
        await receive()
        if not path or access.refusal(
            self._settings, headers.get("host", ""), headers.get("origin")
        ):
            await send({"type": "websocket.close"})
            return
        forwarded_for = ",".join(value for name, value in pairs if name == "x-forwarded-for")
        client = client_of(self._settings, (scope["client"] or [None])[0], forwarded_for)
        # A browser always names the origin of a socket, so without one the cookie does not count.
        cookies = "; ".join(value for name, value in pairs if name == "cookie")
        cookie = access.session_cookie(self._policy, cookies, headers.get("origin", ""))
        await send({"type": "websocket.accept"})
        try:
            await self._serve(path[1], client, cookie, receive, send)
        except (*UNAVAILABLE, TimeoutError, NotFoundError, ConflictError):
            await send({"type": "websocket.close", "code": _TRY_AGAIN})
        except _RefusedError as refusal:
            await _deliver(send, refusal.message)
            await send({"type": "websocket.close", "code": refusal.code})

    async def _serve(
        self, meeting_id: str, client: Client, cookie: str | None, receive: Receive, send: Send
    ) -> None:
        greeting = (await asyncio.wait_for(receive(), TOKEN_SECONDS)).get("text") or ""
        admitted = await asyncio.to_thread(self._admit, meeting_id, client, cookie, greeting)
        grant, caller, name, version = admitted
        member = Member(grant, caller)
        room = self._rooms.join(meeting_id, version, member)
        try:
            await _Connection(
                self._store, self._policy, meeting_id, room, member, name, receive, send
            ).run()
        except InputError as error:
            code = _TOO_LARGE if isinstance(error, TooLargeError) else _MALFORMED
            raise _RefusedError(code, str(error)) from None
        except LockedError as error:
            raise _RefusedError(_APPROVED, str(error)) from None
        except NotFoundError:
            member.dropped.set()
        finally:
            self._rooms.leave(meeting_id, member)
        if member.dropped.is_set():  # if its link still holds, it has only fallen behind
            await asyncio.to_thread(self._check_again, meeting_id, member)

    def _admit(
        self, meeting_id: str, client: Client, cookie: str | None, text: str
    ) -> tuple[sharing.Grant, Caller, str | None, int]:
        """What the greeting gives, to whom, their name if signed in, and the meeting's version."""
        try:
            greeting = _Greeting.model_validate_json(text)
        except ValidationError:
            greeting = _Greeting(token="")
        caller = Caller.of(greeting.token, cookie)
        with self._store.database.read() as session:
            door = Admission(session, self._policy, meeting_id, [caller])
            try:
                grant = door.grant(caller)
            except RefusedError as refusal:
                if refusal.reason:
                    raise _closed(refusal.reason) from None
            else:
                if greeting.edition not in (None, grant.edition):
                    raise _RefusedError(_SET_BACK, _RESTORED)
                name = person.name if (person := door.person(caller)) else None
                return grant, caller, name, find_meeting(session, meeting_id).version
        try:
            self._guesses.spend(client)
        except LimitError as error:
            raise _RefusedError(_TOO_MANY, str(error), retry_after=error.seconds) from None
        raise _RefusedError(_WRONG_TOKEN, CLOSED[None])

    def _check_again(self, meeting_id: str, member: Member) -> None:
        with self._store.database.read() as session:
            _check(session, self._policy, meeting_id, member)


def _check(session: Session, policy: Policy | None, meeting_id: str, member: Member) -> None:
    door = Admission(session, policy, meeting_id, [member.caller])
    try:
        grant = door.confirm(member.caller, member.grant)
    except RefusedError as refusal:
        raise _closed(refusal.reason) from None
    if grant.edition != member.grant.edition:
        raise _RefusedError(_SET_BACK, _RESTORED)


def _closed(reason: Reason | None) -> _RefusedError:
    return _RefusedError(_WRONG_TOKEN, CLOSED[reason], reason=reason)


class _Connection:
    def __init__(
        self,
        store: Store,
        policy: Policy | None,
        meeting_id: str,
        room: Room,
        member: Member,
        name: str | None,
        receive: Receive,
        send: Send,
    ) -> None:
        self._store = store
        self._meeting_id = meeting_id
        self._room = room
        self._member = member
        self._policy = policy
        self._name = name
        self._receive = receive
        self._send = send
        self._inbox: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue(_MOST_UNREAD)
        self._may_edit = sharing.allows(member.grant.role, "edit")
        self._onlooker_id = secrets.randbits(32)
        self._awareness: protocol.Awareness | None = None

    async def run(self) -> None:
        for message in await self._with_pads(self._opening):
            await _deliver(self._send, message)
        duties = (self._read(), self._listen(), self._write(), self._member.dropped.wait())
        tasks = [asyncio.create_task(duty) for duty in duties]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            if self._awareness:
                self._room.share(protocol.departure_message(self._awareness), self._member)

    async def _with_pads(self, work: Callable[..., Result], *arguments: bytes) -> Result:
        async with self._room.pads_lock:
            return await asyncio.wrap_future(_WITH_PADS.submit(work, *arguments))

    def _opening(self) -> list[Message]:
        with self._store.read(self._meeting_id) as opened:
            _check(opened.session, self._policy, self._meeting_id, self._member)
            whole = views.changes(opened.session, self._meeting_id, since=0)
            whole = views.with_contents(opened, whole)
            if self._may_edit:  # step 1 asks for edits
                return [as_message("changes", whole), protocol.state_message(opened.pads.state())]
            shown = reader_view.changes(opened, whole, self._member.grant.role)
            return [as_message("changes", shown)]

    async def _write(self) -> None:
        # Only the listener ends the connection: a closed tab's last edits are yet to be committed.
        with contextlib.suppress(OSError):
            while True:
                await _deliver(self._send, await self._member.outbox.get())
        await asyncio.Future()

    async def _read(self) -> None:
        while (event := await self._receive())["type"] == "websocket.receive":
            await self._inbox.put(event)
        await self._inbox.put(None)
        await asyncio.Future()

    async def _listen(self) -> None:
        """Edits that came while others were being saved share a commit, so none falls behind."""
        updates: list[bytes] = []
        while event := await self._inbox.get():
            try:
                await self._hear(event, updates)
            except (InputError, _RefusedError):
                await self._save(updates)
                raise
            if self._inbox.empty() or len(updates) >= _MOST_UNREAD:
                await self._save(updates)
        await self._save(updates)

    async def _hear(self, event: dict[str, Any], updates: list[bytes]) -> None:
        message = event.get("bytes")
        if message is None:
            add_wait(self._member.waits, event.get("text") or "")
            return
        match protocol.read(message):
            case protocol.State(state):
                await self._save(updates)
                self._member.post(await self._with_pads(self._answer, state))
            case protocol.Update() if not self._may_edit:
                raise _RefusedError(_READ_ONLY, NEEDS["edit"])
            case protocol.Update(update):
                updates.append(update)
            case protocol.Awareness() as awareness:
                if not self._may_edit:
                    awareness = protocol.as_onlooker(awareness, self._onlooker_id)
                if self._policy:
                    awareness = protocol.named(awareness, self._name)
                self._awareness = awareness
                self._room.share(protocol.awareness_message(awareness), self._member)

    async def _save(self, updates: list[bytes]) -> None:
        """Commits and acknowledges the updates, up to any that is refused, and empties the list."""
        batch, updates[:] = updates.copy(), []
        if not batch:
            return
        try:
            await self._with_pads(self._commit, *batch)
        except (InputError, LockedError):
            if len(batch) == 1:
                raise
            for update in batch:
                await self._save([update])
        else:
            for _ in batch:
                self._member.post(as_message("saved", {}))

    def _answer(self, state: bytes) -> bytes:
        with self._store.read(self._meeting_id) as opened:
            _check(opened.session, self._policy, self._meeting_id, self._member)
            if self._may_edit:
                return protocol.answer_message(opened.pads.update_since(state))
            role = self._member.grant.role
            self._member.reads_own_pads = not is_abridged(opened, role)
            return protocol.answer_message(self._room.readers.lacking(opened, role, state))

    def _commit(self, *updates: bytes) -> None:
        with receiving(self._store, self._meeting_id, *updates) as opened:
            _check(opened.session, self._policy, self._meeting_id, self._member)
            if opened.pads.unsaved:
                deletion.note_activity(opened)


async def _deliver(send: Send, message: Message) -> None:
    await send({"type": "websocket.send", "text" if isinstance(message, str) else "bytes": message})
