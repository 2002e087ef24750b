"""Small ways in which the page keeps from misleading people, or from losing what they typed."""

from playwright.sync_api import expect

from tests.support.pages import join as join


def test_all_lines_start_in_one_column(join, web):
    meeting = web.new_meeting(word_count=2000)
    meeting.say(
        {"speaker": "Ada", "start": 1, "text": "Named."},
        {"text": "Typed."},
    )
    pad = join(meeting).transcript

    def columns(*texts):
        expect(pad.lines).to_have_count(len(texts))
        expect(pad.pane.locator(".speaker").last).not_to_be_empty()
        return {round(pad.spot(text)[0][0]) for text in texts}

    assert len(columns("Named.", "Typed.")) == 1
    meeting.say(
        {"start": 2, "text": "Nameless."},
        {"speaker": "Wilhelmina Montgomery-Ward", "start": 3, "text": "Written.", "kind": "chat"},
    )
    assert len(columns("Named.", "Typed.", "Nameless.", "Written.")) == 1


def test_an_undone_correction_is_no_longer_offered(join, web):
    meeting = web.new_meeting(word_count=2000)
    meeting.say("We moved to care.", "So care is faster.")
    ada = join(meeting)
    ada.transcript.select("care")
    ada.page.keyboard.insert_text("Kea")
    expect(ada.button("Review and fix")).to_be_visible()
    ada.transcript.press("Control+z")
    expect(ada.button("Review and fix")).to_be_hidden()


def test_a_typed_agenda_outlasts_one_escape(join, web):
    ada = join(web.new_meeting())
    dialog = ada.page.get_by_role("dialog")
    ada.button("Add an agenda").click()
    ada.page.keyboard.type("Roof")
    ada.page.keyboard.press("Escape")
    expect(dialog.get_by_role("alert")).to_contain_text("Press Escape again")
    ada.page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
