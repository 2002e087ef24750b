from pycrdt import create_sync_message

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
