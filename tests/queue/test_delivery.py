"""Deliveries on both queues, by the real worker, whose writer never gets as far as loading."""

import subprocess
import sys

import pytest

from minutebook.settings import Settings
from minutebook.store import meetings
from minutebook.store.database import Database
from minutebook.store.delivery import outbox
from minutebook.store.open_meeting import Store
from tests.support import services
from tests.support.instance import clean_environment, until_equal, wait_for
from tests.support.receivers import TOKEN, write_destinations
from tests.support.receivers import mailbox as mailbox
from tests.support.receivers import receiver as receiver

WORKER = """
import threading
from minutebook.cli import main
from minutebook.workers import startup
startup._summarization = lambda *_: threading.Event().wait()
main()
"""


@pytest.fixture(params=["database", pytest.param("rabbitmq", marks=pytest.mark.distributed)])
def settings(request, tmp_path, mailbox, receiver):
    file = write_destinations(tmp_path, mailbox, receiver)
    found = Settings(data_dir=tmp_path, destinations=file, log_format="json")
    if request.param == "rabbitmq":
        found.database_url = services.emptied(request.getfixturevalue("postgresql"))
        found.broker_url = request.getfixturevalue("rabbitmq").url
    return found


@pytest.fixture
def start_worker(settings, tmp_path):
    started, log = [], tmp_path / "log"

    def start():
        command = [sys.executable, "-c", WORKER, "worker", "summarization"]
        with log.open("a") as output:
            environment = clean_environment() | settings.as_environment()
            started.append(subprocess.Popen(command, env=environment, stderr=output))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
    assert TOKEN not in log.read_text()


def test_one_that_hangs_holds_up_no_other_and_a_restart_repeats_neither(
    settings, start_worker, mailbox, receiver
):
    store = Store(Database(settings))
    with store.database.write() as session:
        meeting_id, _ = meetings.create(session, title="", language="en", word_count=20, model="")

    def send(name):
        with store.write(meeting_id) as opened:
            outbox.ask_for(opened, name, name)

    def states():
        with store.database.read() as session:
            return {each["id"]: each["state"] for each in outbox.describe(session, meeting_id)}

    receiver.may_answer.clear()
    doomed = start_worker()
    send("Chat")
    wait_for(lambda: receiver.requests)
    send("The board")
    wait_for(lambda: states()["The board"] == "sent")
    doomed.kill()
    start_worker()
    until_equal(states, {"Chat": "failed", "The board": "sent"})
    assert (len(receiver.requests), len(mailbox.letters)) == (1, 2)
    store.database.close()
