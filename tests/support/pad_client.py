"""A person on the real pad socket, without a browser."""

import json
import time

from pycrdt import create_sync_message, create_update_message, handle_sync_message
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.instance import PATIENCE_SECONDS
from tests.support.person import Person


def open_socket(meeting, token=None, edition=None, **options):
    options |= {"open_timeout": PATIENCE_SECONDS, "ping_interval": None, "max_queue": None}
    socket = connect(f"{meeting.api.replace('http', 'ws', 1)}/socket", legacy=True, **options)
    socket.send(
        json.dumps({"token": meeting.token if token is None else token, "edition": edition})
    )
    return socket


def messages(socket):
    """The server speaks every few seconds, even with nothing to say, so they share one limit."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield socket.recv(timeout=PATIENCE_SECONDS)
    raise AssertionError("The pad socket did not bring what was waited for")


def until_closed(socket):
    """The server's last message, the code that it closes with, and all that it said."""
    said = []
    try:
        said.extend(messages(socket))
    except ConnectionClosed as closed:
        texts = [message for message in said if isinstance(message, str)]
        return json.loads(texts[-1]) if texts else None, closed.rcvd.code, said


class PadClient(Person):
    def __init__(self, meeting):
        super().__init__()
        self.meeting = meeting
        self.awareness = []
        self.connect()

    def connect(self):
        self.socket = open_socket(self.meeting)
        self.unsaved = 1
        self.socket.send(create_sync_message(self.doc))
        self._synced = False
        self.read_until(lambda: self._synced and not self.unsaved)

    def edit(self, change):
        """Returns once the server has acknowledged it."""
        state = self.doc.get_state()
        change()
        self.socket.send(create_update_message(self.doc.get_update(state)))
        self.unsaved += 1
        self.read_until(lambda: not self.unsaved)

    def read_until(self, condition):
        coming = messages(self.socket)
        while not condition():
            message = next(coming)
            if isinstance(message, str):
                self.unsaved -= json.loads(message)["type"] == "saved"
            elif message[0] == 1:
                self.awareness.append(message)
            elif reply := handle_sync_message(message[1:], self.doc):
                self.socket.send(reply)
            else:
                self._synced |= message[1] == 1
