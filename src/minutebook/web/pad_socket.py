"""One browser's WebSocket: checks its token, commits its edits and sends it everyone's."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from minutebook.errors import InputError, TooLargeError
from minutebook.pads import protocol
from minutebook.settings import Settings
from minutebook.store import meetings, views
from minutebook.store.book import Store, find_meeting
from minutebook.store.database import UNAVAILABLE
from minutebook.store.review import receive_update
from minutebook.web import access
from minutebook.web.guard import WRONG_LINK
from minutebook.web.rooms import Member, Message, Room, Rooms, as_message

Result = TypeVar("Result")
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

TOKEN_SECONDS = 10.0
_PATH = re.compile(r"/api/meetings/([\w-]{1,64})/socket", re.ASCII)
_TRY_AGAIN, _MALFORMED, _WRONG_TOKEN, _TOO_LARGE = 1013, 4400, 4401, 4413


class _Greeting(BaseModel):
    token: str


class PadSocket:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._rooms = Rooms(store.database)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): v.decode("latin-1") for name, v in scope["headers"]}
        path = _PATH.fullmatch(scope["path"])
        await receive()
        if not path or access.refusal(
            self._settings, headers.get("host", ""), headers.get("origin")
        ):
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        try:
            await self._serve(path[1], receive, send)
        except UNAVAILABLE:
            await send({"type": "websocket.close", "code": _TRY_AGAIN})

    async def _serve(self, meeting_id: str, receive: Receive, send: Send) -> None:
        try:
            greeting = await asyncio.wait_for(receive(), TOKEN_SECONDS)
        except TimeoutError:
            await send({"type": "websocket.close", "code": _TRY_AGAIN})
            return
        version = await asyncio.to_thread(self._admit, meeting_id, greeting.get("text") or "")
        if version is None:
            await _refuse(send, _WRONG_TOKEN, WRONG_LINK)
            return
        member = Member()
        room = self._rooms.join(meeting_id, version, member)
        try:
            await _Connection(self._store, meeting_id, room, member, receive, send).run()
        except InputError as error:
            code = _TOO_LARGE if isinstance(error, TooLargeError) else _MALFORMED
            await _refuse(send, code, str(error))
        finally:
            self._rooms.leave(meeting_id, member)

    def _admit(self, meeting_id: str, greeting: str) -> int | None:
        """The meeting's version, if the greeting holds its token."""
        with contextlib.suppress(ValidationError), self._store.database.read() as session:
            if meetings.opens(session, meeting_id, _Greeting.model_validate_json(greeting).token):
                return find_meeting(session, meeting_id).version
        return None


class _Connection:
    def __init__(
        self,
        store: Store,
        meeting_id: str,
        room: Room,
        member: Member,
        receive: Receive,
        send: Send,
    ) -> None:
        self._store = store
        self._meeting_id = meeting_id
        self._room = room
        self._member = member
        self._receive = receive
        self._send = send
        self._awareness: protocol.Awareness | None = None

    async def run(self) -> None:
        for message in await self._with_pads(self._opening):
            await _deliver(self._send, message)
        duties = (self._listen(), self._write(), self._member.overrun.wait())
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
            return await asyncio.to_thread(work, *arguments)

    def _opening(self) -> list[Message]:
        with self._store.read(self._meeting_id) as book:
            changes = views.changes(book.session, self._meeting_id, since=0)
            return [as_message("changes", changes), protocol.state_message(book.pads.state())]

    async def _write(self) -> None:
        # Only the listener ends the connection: a closed tab's last edits are yet to be committed.
        with contextlib.suppress(OSError):
            while True:
                await _deliver(self._send, await self._member.outbox.get())
        await asyncio.Future()

    async def _listen(self) -> None:
        while (event := await self._receive())["type"] == "websocket.receive":
            message = event.get("bytes")
            if message is None:
                raise InputError("After the token, the pad socket takes binary messages only.")
            match protocol.read(message):
                case protocol.State(state):
                    self._member.post(await self._with_pads(self._answer, state))
                case protocol.Update(update):
                    await self._with_pads(self._commit, update)
                    self._member.post(as_message("saved", {}))
                    self._room.changed.set()
                case protocol.Awareness() as awareness:
                    self._awareness = awareness
                    self._room.share(message, self._member)

    def _answer(self, state: bytes) -> bytes:
        with self._store.read(self._meeting_id) as book:
            return protocol.answer_message(book.pads.update_since(state))

    def _commit(self, update: bytes) -> None:
        with self._store.write(self._meeting_id) as book:
            receive_update(book, update)


async def _deliver(send: Send, message: Message) -> None:
    await send({"type": "websocket.send", "text" if isinstance(message, str) else "bytes": message})


async def _refuse(send: Send, code: int, reason: str) -> None:
    await _deliver(send, as_message("refused", {"error": reason}))
    await send({"type": "websocket.close", "code": code})
