"""Whatever a process reads by following changes is what a new process would read whole."""

import contextlib
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minutebook.pads.document import Pads
from minutebook.pads.lines import marker, parse
from minutebook.store import copies, open_meeting, views
from minutebook.store.jobs import Kind
from minutebook.store.pads import transcript
from minutebook.store.pads.typed_changes import sync_rows
from minutebook.store.tables import JobRow, UtteranceRow
from tests.support.person import Person

MARKERS = [marker("1"), marker("2"), marker("p1.0")]
PIECES = [*MARKERS, *(f"{each}Too\n" for each in MARKERS), "\n", "roof ", "ř😀", "\ue000"]
LINE = "The builders want {} pounds for the roof of the hall, and can start in May."


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 4), st.sampled_from(PIECES))))
def test_a_pad_that_is_read_after_each_edit_gives_what_parsing_it_does(edits):
    person, pads = Person(), Pads()
    person.splice("minutes", 0, 0, f"{marker('1')}One\n{marker('n')} Two \n")
    for at, deleted, inserted in edits:
        person.splice("minutes", at, deleted, inserted)
        pads.receive(person.doc.get_update(pads.state()))
        parsed = parse(person.text("minutes").encode())
        assert list(pads.minutes.texts().items()) == [(x.id, x.text) for x in parsed if x.id]


def seen(store, meeting_id):
    with store.read(meeting_id) as opened:
        return (
            views.whole(opened),
            vars(copies.utterances(opened)).copy(),
            dict(copies.points(opened)),
        )


@pytest.mark.parametrize("seed", range(2))
def test_copies_follow_talk_typing_and_failed_writes(desk, seed):
    chance, person, other = random.Random(seed), Person(), desk.open_store()
    for step in range(14):
        ids = desk.say(LINE.format(step), LINE.format(100 + step))
        desk.sync(person)
        for pad in person.pads:
            at = chance.randrange(len(person.text(pad)) + 1)
            person.splice(pad, at, chance.choice([0, 3, 120]), chance.choice(["slate", "\n", ""]))
        desk.sync(person)
        with contextlib.suppress(ZeroDivisionError), other.write(desk.id) as opened:
            opened.session.get_one(UtteranceRow, (desk.id, ids[0])).speaker = "Nobody"
            transcript.read(opened)
            raise ZeroDivisionError
        with chance.choice([other, desk.store]).write(desk.id) as opened:
            sync_rows(opened)
        desk.wait(chance.choice([0, 2]))
        whole = seen(desk.open_store(), desk.id)
        assert seen(other, desk.id) == seen(desk.store, desk.id) == whole
        with other.read(desk.id) as opened:
            in_pad = parse(opened.pads.transcript.content())
        assert [x.text for x in whole[0].utterances] == [x.text for x in in_pad if x.text]


def test_copies_of_a_quiet_meeting_are_dropped(desk, monkeypatch):
    def copy():
        desk.store.forget_deleted()
        with desk.store.read(desk.id) as opened:
            return copies.utterances(opened)

    first = copy()
    assert copy() is first
    monkeypatch.setattr(open_meeting, "KEPT_SECONDS", -1)
    assert copy() is not first


def due_in(desk, kind):
    return [round(job.due_at - desk.now) for job in desk.rows(JobRow) if job.kind == kind]


def test_typing_in_a_long_meeting_waits_longer_for_its_topics(desk):
    desk.new_meeting(word_count=2000)
    for _ in range(3):
        desk.say(*["Right."] * 1000)
    person = desk.sync(Person())
    person.type_after("transcript", "Right.", " Good.")
    desk.sync(person)
    with desk.store.write(desk.id) as opened:
        sync_rows(opened)
    assert due_in(desk, Kind.TOPICS) == [5]
