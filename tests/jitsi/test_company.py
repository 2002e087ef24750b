"""Who said, wrote and missed what, through joins, renames, outages and reloads."""

import pytest

from tests.support.instance import until_equal, wait_for
from tests.support.recorder import lines, open_recorder, stays, voices_with_tone

pytestmark = pytest.mark.jitsi


def heard(web, meeting, hertz):
    return {speaker for speaker, _ in voices_with_tone(web, meeting, hertz)}


def chat(meeting):
    return [(line["speaker"], line["text"]) for line in lines(meeting, "chat")]


def test_namesakes_chat_and_attendance_through_an_outage_and_a_reload(
    web, room, webrtc_browser, meeting
):
    first = room.join(webrtc_browser, "Ada")
    first.write("Before the recording")
    recorder = open_recorder(webrtc_browser, meeting, "Rita")
    recorder.record_room(room.url)
    recorder.has_meters("Ada")
    second = room.join(webrtc_browser, "Ada")
    recorder.has_meters("Ada", "Ada (2)")
    (told,) = wait_for(lambda: second.private_chat, what="the latecomer to be told")
    assert told.startswith("Rita is recording this meeting")
    assert first.private_chat == []

    room.wait_for_media(3)
    first.hum(440)
    second.hum(880)
    wait_for(lambda: heard(web, meeting, 440) and heard(web, meeting, 880), what="both tones")
    assert (heard(web, meeting, 440), heard(web, meeting, 880)) == ({"Ada"}, {"Ada (2)"})

    recorder.page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()) }")
    second.write("For the recorder alone", to=room.occupants[1])
    second.write("See <b>page 4</b>\nof the quote")
    second.mute()
    recorder.has_meters("Ada", "Ada (2) (muted)")
    first.leave()
    recorder.has_meters("Ada (2) (muted)")
    assert chat(meeting) == []

    recorder.page.on("dialog", lambda dialog: dialog.accept())
    recorder.page.reload()
    recorder.wait_connected()
    wait_for(lambda: all(stay["left"] for stay in stays(meeting)), what="both stays to end")
    until_equal(lambda: chat(meeting), [("Ada (2)", "See <b>page 4</b> of the quote")])
    one, two = stays(meeting)
    assert (one["name"], two["name"]) == ("Ada", "Ada (2)")
    assert one["joined"] < two["joined"] < one["left"] <= two["left"]

    # She does not become the first Ada by being the only one now.
    recorder.button("Record").click()
    wait_for(lambda: len(stays(meeting)) == 3, what="a new stay")
    assert stays(meeting)[2]["name"] == "Ada (2)"

    second.page.evaluate("conference.setLocalParticipantProperty('e2ee.enabled', true)")
    recorder.shows("end-to-end encrypted")
    assert len(chat(meeting)) == 1


def test_it_reconnects_after_a_network_drop_and_marks_the_gap(
    web, jitsi, room, network, webrtc_browser, recorder, meeting
):
    ada = room.join(webrtc_browser, "Ada")
    room.configure(roomsecret="sesame")
    recorder.record_room(room.url)
    recorder.panel.get_by_label("Room password").fill("sesame")
    recorder.page.keyboard.press("Enter")
    room.wait_for_media(2)
    ada.write("Before the drop")
    wait_for(lambda: chat(meeting), what="the first message")

    jitsi.run(network.cut())
    recorder.shows("The connection to the room")
    assert recorder.page.title().startswith("⚠")
    wait_for(lambda: len(room.occupants) == 1, what="the session to expire")
    ada.write("During the drop")
    network.down = False

    (gap,) = wait_for(lambda: lines(meeting, "gap"), what="the gap's line")
    assert gap["text"].endswith("the connection to the room was lost.")
    recorder.no_longer_shows("The connection to the room")
    room.wait_for_media(2)
    ada.hum(440)
    assert wait_for(lambda: heard(web, meeting, 440), what="sound again") == {"Ada"}
    until_equal(lambda: chat(meeting), [("Ada", "Before the drop"), ("Ada", "During the drop")])
    assert [(stay["name"], stay["left"]) for stay in stays(meeting)] == [("Ada", None)]
    assert len([text for text in ada.chat + ada.private_chat if "Minutebook" in text]) == 1
