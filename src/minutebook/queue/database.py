"""The queue for one machine: workers look for due jobs in the database, when told to and often."""

import contextlib
import threading
from collections.abc import Callable

from minutebook.store.channels import follow
from minutebook.store.database import UNAVAILABLE, Database, Ticket
from minutebook.store.jobs import SWEEP_SECONDS, Queue, next_turn


class DatabaseQueue:
    is_connected = True

    def __init__(self, database: Database) -> None:
        self._database = database
        database.on_due = lambda queue, _: database.channel.send([_message(queue)])

    def consume(self, queue: Queue, take_turn: Callable[[Ticket], None], at_once: int) -> None:
        looking = threading.Lock()  # Of the idle threads, one looks.
        is_due = threading.Event()
        in_hand: set[Ticket] = set()

        def wait_for_turn() -> Ticket:
            while True:
                is_due.clear()
                with contextlib.suppress(*UNAVAILABLE):
                    if ticket := next_turn(self._database, queue, but=in_hand.copy()):
                        return ticket
                is_due.wait(SWEEP_SECONDS)

        def work() -> None:
            while True:
                with looking:
                    in_hand.add(ticket := wait_for_turn())
                take_turn(ticket)
                in_hand.remove(ticket)

        threading.Thread(target=self._listen, args=(queue, is_due), daemon=True).start()
        for _ in range(at_once - 1):
            threading.Thread(target=work, daemon=True).start()
        work()

    def _listen(self, queue: Queue, is_due: threading.Event) -> None:
        for message in follow(self._database.channel):
            if message == _message(queue):
                is_due.set()


def _message(queue: str) -> str:
    """It has two words, as none of the relay's messages on the same channel has."""
    return f"due {queue}"
