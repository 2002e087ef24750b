"""Getting in: each state of the door has a plain message and a next step."""

import pytest
from playwright.sync_api import expect

from tests.jitsi.prosody import TOKEN, TOKEN_TENANT
from tests.support.instance import until_equal, wait_for
from tests.support.recorder import open_recorder, sittings

pytestmark = pytest.mark.jitsi

STORED = """async () => {
  const settled = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const kept = [{ ...localStorage }, { ...sessionStorage }, history.state, location.href];
  for (const { name } of await indexedDB.databases()) {
    const database = await settled(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      kept.push(await settled(database.transaction(store).objectStore(store).getAll()));
    }
  }
  return JSON.stringify(kept);
}"""


def test_a_jwt_and_a_password_let_it_in_and_go_only_to_jitsi(web, jitsi, recorder, meeting):
    room = jitsi.room("roof", tenant=TOKEN_TENANT)
    room.configure(roomsecret="sesame")
    page, sent = recorder.page, []
    page.on("request", lambda r: r.url.startswith(web.url) and sent.append((r.url, r.post_data)))

    recorder.record_room(room.url)
    recorder.shows("This Jitsi server wants a sign-in")
    recorder.record_room(f"{room.url}?jwt=e30.e30.stale")
    recorder.shows("refused the link's jwt")
    recorder.record_room(f"{room.url}?jwt={TOKEN}#config.prejoinConfig.enabled=false")
    recorder.shows("The room has a password")
    expect(recorder.panel.get_by_label("Room password")).to_be_focused()
    wait_for(lambda: sittings(meeting)[0]["paused"], what="others to see that nothing is heard")
    page.keyboard.type("barley\n")
    recorder.shows("That is not the room's password")
    expect(recorder.panel.get_by_label("Room password")).to_be_focused()
    page.keyboard.type("sesame\n")
    recorder.shows("You are recording")
    until_equal(lambda: [each.name for each in room.occupants], ["Minutebook (recording)"])

    exposed = f"{sent} {page.evaluate(STORED)} {web.log.read_text()}"
    assert room.url in exposed
    assert not [secret for secret in (TOKEN, "stale", "barley", "sesame") if secret in exposed]


def test_it_waits_for_the_host_and_in_the_lobby_and_takes_no_for_an_answer(room, recorder):
    lobby = room.open_lobby()
    room.await_host(True)
    recorder.record_room(room.url)
    recorder.shows("waiting for its host")
    room.await_host(False)
    recorder.shows("waiting in the lobby")
    (waiting,) = wait_for(lambda: lobby.occupants, what="a knock")
    assert waiting.name == "Minutebook (recording)"
    lobby.kick(waiting)
    recorder.shows("turned the recorder away")

    recorder.button("Record").click()
    recorder.shows("waiting in the lobby")
    room.admit(
        wait_for(lambda: [o for o in lobby.occupants if o is not waiting], what="a knock")[0]
    )
    recorder.shows("You are recording")
    recorder.no_longer_shows("lobby")


def test_a_closed_door_is_explained_and_the_calls_tab_is_offered(room, network, recorder):
    room.configure(roomdesc="full")
    recorder.record_room(room.url)
    recorder.shows("The room is full")
    room.configure(roomdesc="", membersonly=1)
    recorder.record_room(room.url)
    recorder.shows("admits only its members")

    network.refused_header = "Origin: null"
    recorder.record_room(room.url)
    recorder.shows("refuses connections from any page but its own")
    recorder.page.evaluate(
        "() => { navigator.mediaDevices.getDisplayMedia = () => new Promise(() => {}) }"
    )
    recorder.panel.get_by_role("button", name="Record the call's tab").click()
    recorder.shows("Choose the call's tab")


def test_a_bare_name_is_on_the_default_server_and_bosh_passes_where_websockets_do_not(
    start_instance, jitsi, room, network, webrtc_browser
):
    meeting = start_instance(f"--jitsi-url={jitsi.url}", command="web").new_meeting()
    network.refused_header = "Upgrade: websocket"
    recorder = open_recorder(webrtc_browser, meeting)
    recorder.record_room(room.name.title())
    recorder.shows("You are recording")
    assert [sitting["room"] for sitting in sittings(meeting)] == [room.url]
