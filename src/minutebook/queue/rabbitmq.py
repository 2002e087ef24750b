"""The queue for many machines. The only module that imports pika.

pika's `Connection` keeps the heartbeat on a thread of its own, so a long job does not stop it.
"""

import contextlib
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, Full, SimpleQueue
from queue import Queue as Outbox
from typing import Any

import pika
from pika.adapters.thread_safe_connection import Channel
from pika.adapters.utils.connection_workflow import AMQPConnectorException
from pika.exceptions import AMQPError
from pydantic import TypeAdapter, ValidationError

from minutebook.errors import InputError, MinutebookError
from minutebook.store import jobs
from minutebook.store.database import UNAVAILABLE, Database, Ticket
from minutebook.store.jobs import SWEEP_SECONDS, Queue

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 1.0
CONFIRM_SECONDS = 5.0
_LOST = (AMQPError, AMQPConnectorException, OSError)
_PERSISTENT = pika.BasicProperties(content_type="application/json", delivery_mode=2)
_MESSAGE = TypeAdapter(Ticket)


class RabbitQueue:
    def __init__(self, broker_url: str, database: Database) -> None:
        self.is_connected = False
        self._parameters = _parameters(broker_url)
        self._database = database
        self._outbox: Outbox[tuple[str, Ticket]] = Outbox(100_000)
        database.on_due = self._announce
        threading.Thread(target=self._keep, args=[self._publish], daemon=True).start()

    def consume(self, queue: Queue, take_turn: Callable[[Ticket], None], at_once: int) -> None:
        pool = ThreadPoolExecutor(at_once)

        def work(channel: Channel, tag: int, body: bytes) -> None:
            try:
                take_turn(_MESSAGE.validate_json(body))
            except ValidationError:
                log.warning("Dropped a message that Minutebook did not send")
            except Exception:  # the pool would keep it to itself
                log.exception("A turn failed")
            # If the connection is gone the broker delivers it again, which is harmless.
            with contextlib.suppress(*_LOST):
                channel.basic_ack(tag)

        def receive(channel: Channel, delivery: Any, _: object, body: bytes) -> None:
            pool.submit(work, channel, delivery.delivery_tag, body)

        def listen(channel: Channel) -> None:
            cancelled = threading.Event()  # someone deleted the queue
            channel.add_on_cancel_callback(lambda _: cancelled.set())
            channel.basic_qos(prefetch_count=at_once)
            channel.basic_consume(_name(queue), receive)
            self.is_connected = True
            while channel.is_open and not cancelled.wait(SWEEP_SECONDS):
                with contextlib.suppress(*UNAVAILABLE), self._database.write() as session:
                    jobs.sweep(session, queue)
            self.is_connected = False

        self._keep(listen)

    def _announce(self, queue: str, ticket: Ticket) -> None:
        # The job is durable already. A request must not wait for a broker that is away.
        with contextlib.suppress(Full):
            self._outbox.put_nowait((queue, ticket))

    def _publish(self, channel: Channel) -> None:
        answers: SimpleQueue[Any] = SimpleQueue()
        channel.confirm_delivery(answers.put)
        while channel.is_open:
            with contextlib.suppress(Empty):
                batch = [self._outbox.get(timeout=RECONNECT_SECONDS)]
                batch += [self._outbox.get() for _ in range(self._outbox.qsize())]
                try:
                    _publish_confirmed(channel, batch, answers)
                except _LOST:
                    for queue, ticket in batch:
                        self._announce(queue, ticket)
                    raise

    def _keep(self, duty: Callable[[Channel], None]) -> None:
        """Runs the duty on a new connection each time that it loses one."""
        is_reported = False
        while True:
            try:
                with _channel(self._parameters) as channel:
                    log.info("Connected to the broker")
                    is_reported = False
                    duty(channel)
            except _LOST as error:
                if not is_reported:
                    log.warning("No broker; trying again each second: %s", _cause(error))
                is_reported = True
            time.sleep(RECONNECT_SECONDS)


def inspect(broker_url: str) -> dict[Queue, tuple[int, int]]:
    """Returns each queue's waiting messages and consumers, or raises why the broker is no use."""
    try:
        with _channel(_parameters(broker_url)) as channel:
            found = {q: channel.queue_declare(_name(q), passive=True).method for q in Queue}
    except _LOST as error:
        raise MinutebookError(_cause(error)) from None
    return {queue: (it.message_count or 0, it.consumer_count or 0) for queue, it in found.items()}


def _publish_confirmed(
    channel: Channel, batch: list[tuple[str, Ticket]], answers: SimpleQueue[Any]
) -> None:
    first_tag = channel.next_publish_seq_no or 1
    unconfirmed = set(range(first_tag, first_tag + len(batch)))
    for queue, ticket in batch:
        body = _MESSAGE.dump_json(ticket)
        channel.basic_publish("", _name(queue), body, _PERSISTENT)
    while unconfirmed:
        try:
            answer = answers.get(timeout=CONFIRM_SECONDS).method
        except Empty:
            raise TimeoutError("the broker did not confirm a message") from None
        if not isinstance(answer, pika.spec.Basic.Ack):
            raise AMQPError("the broker refused a message")
        tag = answer.delivery_tag
        unconfirmed.difference_update(range(first_tag if answer.multiple else tag, tag + 1))


@contextlib.contextmanager
def _channel(parameters: pika.URLParameters) -> Iterator[Channel]:
    with pika.Connection(parameters) as connection:
        channel = connection.channel()
        for queue in Queue:
            channel.queue_declare(_name(queue), durable=True)
        yield channel


def _parameters(broker_url: str) -> pika.URLParameters:
    try:
        parameters = pika.URLParameters(broker_url)
    except (ValueError, TypeError):
        raise InputError("broker_url: write amqp://USER:PASSWORD@HOST/VHOST") from None
    if parameters.heartbeat is None:
        parameters.heartbeat = 15
    # A broker that is short of memory or disk blocks publishers, without end.
    parameters.blocked_connection_timeout = parameters.blocked_connection_timeout or 30
    return parameters


def _name(queue: str) -> str:
    return f"minutebook.{queue}"


def _cause(error: BaseException) -> str:
    # pika wraps the system's error in several of its own, and names only those.
    found = re.search(r"\w+\(-?\d+, '([^']+)'\)", repr(error))
    return found[1] if found else " ".join(repr(error).split())[:300]
