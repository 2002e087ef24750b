"""Tells a web process which meetings have changed, and passes cursors between web processes.

A message is a meeting's id. For names and cursors, its sender and the awareness message follow.
Those are never stored, and one that is lost is sent again within seconds.
"""

import base64
import contextlib
import queue
import secrets
import threading
from collections.abc import Callable

from minutebook.store.channels import LISTENING, follow
from minutebook.store.database import Database

# Gets the meeting, or None when any meeting may have changed unheard.
OnChange = Callable[[str | None], object]
OnAwareness = Callable[[str, bytes], object]


class Relay:
    def __init__(self, database: Database) -> None:
        self._channel = database.channel
        self._has_peers = database.files is None  # with SQLite there is one web process
        self._name = secrets.token_hex(4)
        self._unsent: queue.Queue[str] = queue.Queue(1000)

    def listen(self, on_change: OnChange, on_awareness: OnAwareness) -> None:
        """Calls `on_change` and `on_awareness` from now on, on another thread."""
        threading.Thread(target=self._listen, args=[on_change, on_awareness], daemon=True).start()
        if self._has_peers:
            threading.Thread(target=self._send, daemon=True).start()

    def send(self, meeting_id: str, awareness: bytes) -> None:
        """Passes an awareness message to the other web processes, without waiting."""
        if self._has_peers:
            with contextlib.suppress(queue.Full):
                encoded = base64.b64encode(awareness).decode()
                self._unsent.put_nowait(f"{meeting_id} {self._name} {encoded}")

    def _send(self) -> None:
        while True:
            messages = [self._unsent.get()]
            self._channel.send(messages + [self._unsent.get() for _ in range(self._unsent.qsize())])

    def _listen(self, on_change: OnChange, on_awareness: OnAwareness) -> None:
        for message in follow(self._channel):
            match message.split(" "):
                case [meeting_id]:
                    on_change(None if message == LISTENING else meeting_id)
                case [meeting_id, sender, encoded] if sender != self._name:
                    on_awareness(meeting_id, base64.b64decode(encoded))
