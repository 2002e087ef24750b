import os
import queue

import pytest

from minutebook.store import deletion, meetings
from minutebook.store.channels import LISTENING, PipeChannel
from minutebook.store.database import Database
from minutebook.store.relay import Relay


@pytest.fixture
def told(desk):
    """Returns the meetings that another process has been told of since the last call."""
    heard = queue.Queue()
    database = Database(desk.settings)
    Relay(database).listen(heard.put, lambda *_: None)
    assert heard.get(timeout=60) is None

    def since_last():
        desk.database.channel.send(["end"])
        return set(iter(lambda: heard.get(timeout=60), "end"))

    yield since_last
    database.close()


def test_a_commit_that_changes_a_meeting_is_told_and_no_other(desk, told):
    desk.say("Hello.")
    assert told() == {desk.id}
    desk.json()
    with desk.store.write(desk.id):
        pass
    assert told() == set()
    deletion.delete_meeting(desk.store, desk.id)
    assert told() == {desk.id}


def test_nothing_is_told_before_the_commit_or_after_a_rollback(desk, told):
    before = meetings.versions(desk.database, [desk.id])

    def fail_midway():
        with desk.store.write(desk.id) as opened:
            opened.announce()
            opened.session.flush()
            assert told() == set()
            raise RuntimeError

    with pytest.raises(RuntimeError):
        fail_midway()
    assert (told(), meetings.versions(desk.database, [desk.id])) == (set(), before)


def test_every_listener_hears_and_a_dead_ones_pipe_is_cleared_away(tmp_path):
    channel = PipeChannel(tmp_path / ("long" * 60))
    channel.send(["to no one"])
    first, second, dead = listeners = [channel.listen() for _ in range(3)]
    assert [next(each) for each in listeners] == [LISTENING] * 3
    dead.close()
    channel.send(["one", "two"])
    assert [next(each) for each in (first, second, first, second)] == ["one", "one", "two", "two"]
    assert len(list(tmp_path.glob("*/*"))) == 2


def test_a_listener_that_is_stuck_holds_up_no_sender(tmp_path):
    channel = PipeChannel(tmp_path)
    stuck = channel.listen()
    next(stuck)
    channel.send([os.urandom(32).hex()] * 50_000)
    assert len(next(stuck)) == 64
