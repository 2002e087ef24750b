import pytest
from pycrdt import create_awareness_message, create_update_message
from websockets.exceptions import InvalidStatus

from tests.support.instance import wait_for
from tests.support.pad_client import PadClient, open_socket, until_closed
from tests.support.person import Person


def test_edits_and_the_machines_lines_reach_everyone(web):
    meeting = web.new_meeting()
    ada, ben = PadClient(meeting), PadClient(meeting)
    meeting.say("Příliš 😀 žluťoučký kůň")
    ada.read_until(lambda: "kůň" in ada.text("transcript"))
    ada.edit(lambda: ada.change("transcript", "kůň", "馬"))
    assert meeting.json()["utterances"][0]["text"] == "Příliš 😀 žluťoučký 馬"
    ben.read_until(lambda: ben.text("transcript") == ada.text("transcript"))


def test_edits_sent_just_before_closing_are_kept(web):
    meeting = web.new_meeting()
    meeting.say("typed:")
    ada = PadClient(meeting)
    for count in range(25):
        state = ada.doc.get_state()
        ada.type_after("transcript", ":" + "x" * count, "x")
        ada.socket.send(create_update_message(ada.doc.get_update(state)))
    ada.socket.close()
    wait_for(lambda: meeting.json()["utterances"][0]["text"] == "typed:" + "x" * 25, 30)


def test_a_wrong_token_learns_nothing(web):
    meeting = web.new_meeting(title="Secret")
    last, code, said = until_closed(open_socket(meeting, token=web.new_meeting().token))
    assert (len(said), last["type"], code) == (1, "refused", 4401)


def test_another_site_cannot_open_the_socket(web):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(web.new_meeting(), origin="https://other.example")


def oversized():
    person = Person()
    person.splice("minutes", 0, 0, "x" * 1_100_000)
    return create_update_message(person.doc.get_update())


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (oversized(), 4413),
        (create_update_message(b"\x01\xff\xff\xff\xff\x0f\x01\x00\x04"), 4400),
        (b"\x00\x00\x03\xff\xff\x7f", 4400),
        (create_awareness_message(b"\x01\x01\x01\x03NaN"), 4400),
        ("text", 4400),
    ],
    ids=["oversized", "update", "state", "awareness", "text"],
)
def test_a_bad_message_is_refused_and_harms_no_one_else(web, message, code):
    meeting = web.new_meeting()
    meeting.say("before")
    bystander, sender = PadClient(meeting), PadClient(meeting)
    sender.socket.send(message)
    last, closed_with, _ = until_closed(sender.socket)
    assert (last["type"], closed_with) == ("refused", code)
    bystander.edit(lambda: bystander.change("transcript", "before", "after"))
    assert bystander.awareness == []
    assert ([u["text"] for u in meeting.json()["utterances"]], meeting.json()["points"]) == (
        ["after"],
        [],
    )


@pytest.mark.parametrize("bad", [create_update_message(b"\x01\xff\xff\xff\xff\x0f\x01"), "text"])
def test_a_burst_of_edits_is_kept_up_to_a_bad_message(web, bad):
    meeting = web.new_meeting()
    meeting.say("typed:")
    ada, burst = PadClient(meeting), []
    for count in range(25):
        state = ada.doc.get_state()
        ada.type_after("transcript", ":" + "x" * count, "x")
        burst.append(create_update_message(ada.doc.get_update(state)))
    for message in [*burst, bad]:
        ada.socket.send(message)
    assert until_closed(ada.socket)[1] == 4400
    assert meeting.json()["utterances"][0]["text"] == "typed:" + "x" * 25


def test_a_cursor_is_relayed_and_leaves_with_its_socket(web):
    meeting = web.new_meeting()
    ada, ben = PadClient(meeting), PadClient(meeting)
    here = create_awareness_message(b"\x01\x07\x02\x02{}")
    ada.socket.send(here)
    ada.socket.close()
    ben.read_until(lambda: len(ben.awareness) == 2)
    assert ben.awareness == [here, create_awareness_message(b"\x01\x07\x02\x04null")]
