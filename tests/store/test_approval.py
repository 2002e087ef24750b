"""Approved minutes stay as they are, whoever or whatever tries, until an amendment is open."""

import pytest
from pycrdt import create_update_message

from minutebook.errors import LockedError
from minutebook.store.tables import OutcomeRow
from tests.support.formal import TALK, approve, hold_meeting, markdown
from tests.support.gossip import secrets_in, told
from tests.support.imports import import_json, settle
from tests.support.instance import wait_for
from tests.support.links import tokens
from tests.support.pad_client import PadClient, until_closed
from tests.support.person import Person

sqlite_only = pytest.mark.parametrize("empty_store", ["sqlite"], indirect=True)
BILL = "The water bill was 440."


@pytest.fixture
def approved(desk):
    approve(hold_meeting(desk))
    return desk


def amend(desk):
    desk.request("PUT", "/amendment", {"by": "Dev", "reason": "A wrong figure"})


@sqlite_only
def test_only_formal_minutes_at_rest_are_approved(desk):
    assert "Only formal" in desk.request("PUT", "/approval", {"by": "Al"}, expect=[409])["error"]
    hold_meeting(desk)
    desk.request("PUT", "/approval", {"by": "Al", "date": "2026-02-02"}, expect=[400])
    desk.request("PUT", "/amendment", {"by": "Al"}, expect=[409])
    desk.request("PATCH", "/utterances/6", {"based_on": TALK[5][1], "text": "The bill was 400."})
    assert "still following" in approve(desk, expect=[409])["error"]
    settle(desk)
    approve(desk)
    approve(desk)  # whoever gets no answer asks again
    desk.request("PUT", "/approval", {"by": "Someone else"}, expect=[409])
    meeting = desk.json()
    assert (meeting["minutes_status"], meeting["approval"]["date"]) == ("approved", "2026-03-09")
    assert {each["status"] for each in meeting["decisions"] + meeting["actions"]} == {"confirmed"}


@sqlite_only
def test_no_request_changes_them(approved):
    before, meeting = markdown(approved), approved.json()
    rota, topic = meeting["decisions"][0], meeting["topics"][0]["id"]
    decision, action = f"/outcomes/{rota['id']}", f"/outcomes/{meeting['actions'][0]['id']}"
    for method, path, body in [
        *(("PATCH", "", {name: value}) for name, value in (("title", "X"), ("style", "notes"))),
        ("PATCH", "", {"started_at": "2026-01-01T10:00:00Z"}),
        ("PUT", "/heading/chair", {"text": "Al"}),
        ("DELETE", "/heading/chair", None),
        ("PATCH", "/points/p1", {"based_on": BILL, "text": "No bill."}),
        ("DELETE", "/points/p1", {"based_on": BILL}),
        ("PUT", "/points/n0123456789", {"text": "More.", "after": None}),
        ("POST", "/points", {"sources": ["6"]}),
        ("POST", "/points/p1/regenerate", None),
        ("POST", "/outcomes", {"kind": "decision", "text": "Sell up."}),
        ("PATCH", decision, {"dismissed": True}),
        ("PATCH", decision, {"status": "suggested"}),
        ("PUT", f"{decision}/motion", {"based_on": rota["text"], "wording": "X", "result": "lost"}),
        ("DELETE", f"{decision}/motion", None),
        ("PATCH", action, {"owner": "Al"}),
        ("PUT", f"{decision}/topic", {"before": None}),
        ("POST", "/rewordings", {"field": "heading", "id": "place", "text": "X", "based_on": ""}),
        ("PUT", "/agenda", {"text": "Roof"}),
        ("PATCH", f"/topics/{topic}", {"title": "Roof"}),
        ("PUT", f"/topics/{topic}/note", {"text": "A note."}),
        ("PUT", "/overview", {"text": "All is well."}),
        ("POST", "/overview/regenerate", None),
        ("PUT", "/sittings/a", {"recorder": "Al", "source": "microphone"}),
        ("PUT", "/imports/a", {"files": [{"name": "a.txt", "size": 5}]}),
    ]:
        assert "approved" in approved.request(method, path, body, expect=[409, 423])["error"], path
    approved.request("PATCH", action, {"status": "done"})
    settle(approved)
    assert (markdown(approved), approved.json()["actions"][0]["status"]) == (before, "done")


@pytest.mark.parametrize("is_amending", [False, True])
def test_the_transcript_can_be_corrected_and_the_machine_leaves_them_alone(approved, is_amending):
    desk, asked = approved, len(approved.model.asked)
    if is_amending:
        amend(desk)
    before, person = markdown(desk), desk.sync(Person())
    person.change("transcript", "440", "400")
    person.delete_line("transcript", "7")
    desk.sync(person)
    desk.request("POST", "/speakers/rename", {"from": "Dev Patel", "to": "Dev Shah"})
    desk.say(*["A late remark on the state of the paths and the hedges."] * 3)
    desk.request("POST", "/stop")
    settle(desk)
    desk.request("POST", "/erase")
    assert "The water bill was 400." in str(desk.texts("utterances"))
    assert (markdown(desk), len(desk.model.asked)) == (before, asked)
    assert desk.changes()["status"]["notices"] == []
    person.change("transcript", "400", "410")
    desk.sync(person)


@sqlite_only
def test_a_result_that_comes_late_is_refused(approved):
    with pytest.raises(LockedError), approved.store.write(approved.id) as opened:
        opened.session.get_one(OutcomeRow, (approved.id, "a1")).text = "Call the roofer"


def test_an_amendment_shows_each_change_and_the_approved_text_is_kept(approved):
    desk, before, rota = approved, markdown(approved), approved.json()["decisions"][0]
    amend(desk)
    desk.request("POST", "/amendment/finish")
    assert (markdown(desk), desk.json()["amendments"]) == (before, [])

    amend(desk)
    desk.request("PUT", "/amendment", {"by": "Someone else"}, expect=[409])
    person = desk.sync(Person())
    person.change("minutes", "440", "400")
    desk.sync(person)
    assert "Amendment 1, in progress, Dev" in markdown(desk)
    desk.request("PUT", "/heading/place", {"text": ""})
    desk.request("PATCH", f"/outcomes/{rota['id']}", {"dismissed": True})
    desk.request("POST", "/outcomes", {"kind": "action", "text": "Pay", "owner": "Owen"})
    desk.request("POST", "/amendment/finish")
    [amendment] = desk.json()["amendments"]
    assert {(each["before"], each["after"]) for each in amendment["changes"]} == {
        ("Place: Scout hut", ""),
        (BILL, "The water bill was 400."),
        ("End the hose rota. Moved by Dev. Seconded by Owen. Carried: for 3, against 1.", ""),
        ("", "Pay, Owen"),
    }
    assert f"Before: “{BILL}” Now: “The water bill was 400.”" in markdown(desk)
    assert markdown(desk, "&as_approved=true") == before
    desk.request("PUT", "/heading/place", {"text": "Hut"}, expect=[423])

    settle(desk)
    exported, amended = desk.json(), markdown(desk)
    desk.new_meeting()
    assert import_json(desk, exported) == exported
    assert (markdown(desk), markdown(desk, "&as_approved=true")) == (amended, before)
    desk.request("PUT", "/heading/place", {"text": "Hut"}, expect=[423])


@sqlite_only
def test_imported_into_other_minutes_they_are_a_draft(approved):
    exported = approved.json()
    approved.new_meeting()
    approved.say("Something else was said here.")
    assert import_json(approved, exported)["minutes_status"] == "draft"


@sqlite_only
def test_an_earlier_meeting_cannot_reword_an_action_in_them(desk):
    earlier = hold_meeting(desk).id, desk.token
    started = desk.request("POST", "/next", {})
    later = desk.id, desk.token = started["id"], started["token"]
    settle(desk)
    desk.request("PUT", "/approval", {"by": "The committee"})
    desk.id, desk.token = earlier
    desk.request("PATCH", "/outcomes/a1", {"owner": "Al", "status": "done"})
    desk.id, desk.token = later
    assert [(a["owner"], a["status"]) for a in desk.json()["actions"]] == [("Dev Patel", "done")]


@sqlite_only
@pytest.mark.parametrize("is_marked_first", [False, True])
def test_a_mark_reaches_the_approved_text_and_the_amendments(desk, is_marked_first):
    hold_meeting(desk)
    desk.request("PATCH", "/points/p1", {"based_on": BILL, "text": "The zebraold bill."})
    desk.request("PUT", "/heading/interests", {"text": "Owen sells a zebrafence."})
    desk.request("PUT", "/overview", {"text": "We heard of the zebraoverview."})
    gone = desk.request("POST", "/outcomes", {"kind": "decision", "text": "Sell the zebragone."})
    settle(desk)
    approve(desk)
    marks = {"confidential": True, "points": ["p1"], "outcomes": [gone["id"]], "utterances": ["5"]}
    if is_marked_first:
        desk.request("PUT", "/confidential", marks)
    amend(desk)
    desk.request("PATCH", "/points/p1", {"based_on": "The zebraold bill.", "text": "A zebranew."})
    desk.request("PUT", "/heading/interests", {"text": "", "based_on": "Owen sells a zebrafence."})
    desk.request("PUT", "/heading/place", {"text": "The shed"})
    desk.request("PUT", "/overview", {"text": "We met.", "based_on": desk.json()["overview"]})
    desk.request("PATCH", f"/outcomes/{gone['id']}", {"dismissed": True})
    desk.request("POST", "/amendment/finish")
    if not is_marked_first:
        desk.request("PUT", "/confidential", marks)
    desk.request("PUT", "/confidential", {"confidential": False, "overview": True})
    for role in ("read", "minutes"):
        assert told(desk, tokens(desk)[role]) == {}
    amended, first = markdown(desk), markdown(desk, "&as_approved=true")
    assert not secrets_in(amended + first)
    assert "Now: “Place: The shed”\n- Confidential item\n" in amended
    assert "Scout hut" in first
    assert len(secrets_in(markdown(desk, "&confidential=true"))) == 5


def test_the_socket_refuses_typing_which_an_amendment_then_takes_in(server):
    meeting = server.new_meeting(style="formal")
    meeting.request("PUT", "/points/n0123456789", json={"text": BILL, "after": None})
    ada = PadClient(meeting)
    wait_for(lambda: meeting.request("PUT", "/approval", json={"by": "Al"}).is_success, 120)
    state = ada.doc.get_state()
    ada.change("minutes", "440", "400")
    ada.socket.send(create_update_message(ada.doc.get_update(state)))
    last, code, _ = until_closed(ada.socket)
    assert (code, "start an amendment" in last["error"]) == (4423, True)
    assert meeting.json()["points"][0]["text"] == BILL
    meeting.request("PUT", "/amendment", json={"by": "Ada"}).raise_for_status()
    ada.connect()
    assert meeting.json()["amendments"][0]["changes"][0]["after"] == "The water bill was 400."


def test_corrections_are_kept_though_a_key_in_the_approved_minutes_follows_at_once(server):
    meeting = server.new_meeting(style="formal")
    meeting.request("PUT", "/points/n0123456789", json={"text": BILL, "after": None})
    meeting.say("typed:")
    meeting.request("POST", "/stop")
    wait_for(lambda: meeting.request("PUT", "/approval", json={"by": "Al"}).is_success, 120)
    ada, burst = PadClient(meeting), []
    for pad, old, new in [("transcript", ":", ":x")] * 5 + [("minutes", "440", "400")]:
        state = ada.doc.get_state()
        ada.change(pad, old, new)
        burst.append(create_update_message(ada.doc.get_update(state)))
    for message in burst:
        ada.socket.send(message)
    assert until_closed(ada.socket)[1] == 4423
    assert meeting.json()["utterances"][0]["text"] == "typed:xxxxx"
