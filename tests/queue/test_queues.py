"""The same tests on both queues, with real processes on both ends."""

import subprocess
import sys
from pathlib import Path

import pika
import pytest

from minutebook.queue.rabbitmq import inspect
from minutebook.settings import Settings
from minutebook.store import meetings
from minutebook.store.database import Database
from minutebook.store.jobs import LEASE_SECONDS, Queue, next_turn
from minutebook.store.tables import JobRow
from tests.support import services
from tests.support.instance import clean_environment, wait_for

on_rabbitmq = pytest.mark.parametrize("line", ["rabbitmq"], indirect=True)


class Line:
    """One process that asks for jobs, and workers that do them."""

    def __init__(self, settings, folder):
        self.settings = settings
        self.database = Database(settings)
        self.output = folder / "done"
        self.output.touch()
        self.processes = []
        self.web = self.start("web", subprocess.PIPE)

    def start(self, role, output):
        command = [sys.executable, Path(__file__).with_name("worker.py"), role]
        environment = clean_environment() | self.settings.as_environment()
        pipes = {"stdin": subprocess.PIPE, "stdout": output, "text": True}
        self.processes.append(subprocess.Popen(command, env=environment, **pipes))
        return self.processes[-1]

    def start_worker(self):
        with self.output.open("a") as output:
            return self.start("worker", output)

    def ask(self, *subjects, delay=0):
        """In a new meeting."""
        with self.database.write() as session:
            meeting_id, _ = meetings.create(
                session, title="", language="en", word_count=20, model=""
            )
        print(meeting_id, delay, *subjects, file=self.web.stdin, flush=True)
        assert self.web.stdout.readline() == "asked\n"

    def jobs(self):
        with self.database.read() as session:
            return session.query(JobRow).all()

    def wait_done(self):
        wait_for(lambda: not self.jobs(), what="all jobs")
        return self.output.read_text().split()


@pytest.fixture(params=["database", pytest.param("rabbitmq", marks=pytest.mark.distributed)])
def line(request, tmp_path):
    settings = Settings(data_dir=tmp_path)
    if request.param == "rabbitmq":
        settings = Settings(
            database_url=services.emptied(request.getfixturevalue("postgresql")),
            broker_url=request.getfixturevalue("rabbitmq").url + "?heartbeat=1",
        )
    line = Line(settings, tmp_path)
    yield line
    for process in line.processes:
        process.kill()
        process.communicate()
    line.database.close()


def test_one_busy_meeting_does_not_starve_another_and_delayed_jobs_come(line):
    busy = [f"busy{number}:0.02" for number in range(20)]
    line.ask(*busy)
    line.ask("quiet")
    line.ask("later", delay=1)
    line.start_worker()
    done = line.wait_done()
    assert sorted(done) == sorted([*busy, "quiet", "later"])
    assert done.index("quiet") <= 2


def test_a_long_job_is_done_once_unless_its_worker_dies(line):
    def claimed(unless=None):
        [job] = line.jobs()
        return job.claim not in (None, unless) and job

    def is_kept_from_other_workers():
        [job] = line.jobs()
        assert job.claim == taken.claim
        # For longer than a claim lasts, and than the broker waits for a heartbeat.
        is_renewed = job.held_until > taken.held_until + LEASE_SECONDS
        return is_renewed and next_turn(line.database, Queue.TRANSCRIPTION) is None

    doomed = line.start_worker()
    line.ask("long")
    lost = wait_for(claimed)
    doomed.kill()
    worker = line.start_worker()
    taken = wait_for(lambda: claimed(unless=lost.claim))
    wait_for(is_kept_from_other_workers)
    print(file=worker.stdin, flush=True)
    assert line.wait_done() == ["long"]
    assert worker.poll() is None


@pytest.mark.distributed
@on_rabbitmq
def test_messages_outlive_the_broker_and_both_ends_reconnect(line, rabbitmq):
    def waiting_and_consumers():
        return inspect(rabbitmq.url)[Queue.TRANSCRIPTION]

    def is_published():
        waiting, consumers = waiting_and_consumers()
        return waiting >= 2 and not consumers  # one that is confirmed late is sent again

    wait_for(lambda: not waiting_and_consumers()[1], what="earlier tests' workers to be missed")
    with pika.Connection(pika.URLParameters(rabbitmq.url)) as connection:
        channel = connection.channel()
        channel.queue_purge("minutebook.transcription")
        channel.basic_publish("", "minutebook.transcription", b"\x80not JSON")
    line.ask("before")
    wait_for(is_published)
    rabbitmq.stop()
    line.ask("meanwhile")
    line.start_worker()
    rabbitmq.start()
    assert sorted(line.wait_done()) == ["before", "meanwhile"]
    wait_for(lambda: waiting_and_consumers() == (0, 1))
