"""What the recorder says when it cannot record, and about recordings that are not its own."""

import pytest
from playwright.sync_api import expect

from tests.support.recorder import open_recorder, sittings


@pytest.fixture
def context(browser):
    with browser.new_context() as made:
        yield made


def test_a_denied_microphone_is_explained_and_nobody_is_told_of_a_recording(web, launch_browser):
    browser = launch_browser("--use-fake-device-for-media-stream", "--deny-permission-prompts")
    meeting = web.new_meeting()
    recorder = open_recorder(browser, meeting)
    recorder.record_microphone()
    recorder.shows("The microphone is blocked")
    assert sittings(meeting) == []
    recorder.panel.get_by_role("button", name="Dismiss").click()
    recorder.shows_nothing()


def test_a_missing_microphone_is_explained(web, context):
    # Chromium's fake devices always include a microphone, and the machine may have a real one.
    context.add_init_script(
        "MediaDevices.prototype.getUserMedia = "
        "() => Promise.reject(new DOMException('', 'NotFoundError'))"
    )
    recorder = open_recorder(context, web.new_meeting())
    recorder.record_microphone()
    recorder.shows("No microphone was found")


def test_an_insecure_page_says_where_recording_works(web, context):
    context.add_init_script("Object.defineProperty(window, 'isSecureContext', {value: false})")
    recorder = open_recorder(context, web.new_meeting())
    recorder.record_microphone()
    recorder.shows("Open this meeting over HTTPS, or at localhost")


def test_a_link_without_a_room_is_explained(web, context):
    recorder = open_recorder(context, web.new_meeting())
    recorder.record_room("")
    recorder.shows("Paste the Jitsi room's link first")
    recorder.record_room("roof")
    recorder.shows("A room's link ends in the room's name")
    expect(recorder.controls.get_by_label("Jitsi room link")).to_be_focused()


def test_a_link_to_something_other_than_jitsi_ends_the_sitting(web, context):
    meeting = web.new_meeting()
    recorder = open_recorder(context, meeting)
    recorder.record_room(f"{web.url}/roof")
    recorder.shows("No Jitsi server answered at that link")
    recorder.wait_until(lambda: not sittings(meeting), "the sitting's end")
    expect(recorder.page.locator("iframe")).to_have_count(0)


def test_audio_from_a_program_is_shown_as_recording_and_so_is_its_delay(web, context):
    meeting = web.new_meeting()
    reader = open_recorder(context, meeting)
    meeting.request("PUT", "/tracks/file", json={"speaker": "Ada"}).raise_for_status()
    meeting.request("POST", "/tracks/file/chunks/0?start=0", content=bytes(2)).raise_for_status()
    reader.shows("Recording")
    reader.shows("seconds behind")  # no worker runs


def test_a_recorders_name_is_never_markup(web, context):
    meeting = web.new_meeting()
    sitting = {"recorder": "<b>Ada</b>", "source": "jitsi", "room": "https://example.org/caf%c3%a9"}
    reader = open_recorder(context, meeting)
    meeting.request("PUT", "/sittings/s", json=sitting).raise_for_status()
    reader.shows("<b>Ada</b> is recording example.org/café")
