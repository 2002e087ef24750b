from pycrdt import create_sync_message

from minutebook.minutes.outcomes.outcome import Outcome
from tests.support.links import ask, holder, tokens
from tests.support.pad_client import open_socket
from tests.support.person import Person

SECRET = "Ben is paid in zebras."


def test_deleted_lines_are_not_given_to_the_read_only_link(desk):
    desk.request("POST", "/utterances", {"utterances": [{"id": "1", "text": SECRET}]})
    desk.request("PUT", "/points/n0123456789", {"text": SECRET, "after": None})
    known = tokens(desk)

    def told(role):
        return ask(desk, known[role], path="/changes?since=0").text.count(SECRET)

    assert told("read") == 2
    desk.request("DELETE", "/utterances/1", {"based_on": SECRET})
    desk.request("DELETE", "/points/n0123456789", {"based_on": SECRET})
    assert (told("read"), told("edit")) == (0, 2)


def test_nor_are_the_card_and_the_action_that_went_with_a_line(desk):
    said = "We could pay the caretaker in zebras and giraffes."
    desk.new_meeting(word_count=2000)
    desk.finder.finds = [Outcome("action", "Pay in zebras", ["1"], owner="zebras")]
    desk.request("PUT", "/board/switches/ada")
    desk.say(said)
    desk.wait(15)
    reader = tokens(desk)["read"]
    told = ask(desk, reader, path="/changes?since=0").json
    assert "zebras" in told["cards"][0]["text"]
    assert "zebras" in told["outcomes"][0]["text"]

    desk.finder.finds = []
    desk.request("DELETE", "/utterances/1", {"based_on": said})
    desk.wait(5)
    assert "zebras" not in ask(desk, reader, path="/changes?since=0").text


def test_nor_does_its_socket_send_them(web):
    meeting = web.new_meeting()
    line = {"id": "1", "speaker": "Ada", "text": SECRET}
    meeting.request("POST", "/utterances", json={"utterances": [line]}).raise_for_status()
    meeting.request("DELETE", "/utterances/1", json={"based_on": SECRET}).raise_for_status()
    with open_socket(holder(meeting, "read")) as socket:
        socket.send(create_sync_message(Person().doc))
        said = [socket.recv(timeout=60)]
        while not isinstance(said[-1], bytes):
            said.append(socket.recv(timeout=60))
        # This changes the deleted line too, so it is sent again.
        meeting.request("POST", "/speakers/rename", json={"from": "Ada", "to": "Adele"})
        while "Adele" not in repr(said[-1]) and len(said) < 20:
            said.append(socket.recv(timeout=60))
    assert "Adele" in repr(said)
    assert "zebras" not in repr(said)
