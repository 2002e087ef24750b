"""Lines that are not plain speech by a known speaker: echoes, chat, gaps and unnamed voices."""

from playwright.sync_api import expect

from tests.support.pages import Scribe, said
from tests.support.pages import join as join


def test_a_withdrawn_line_is_hidden_unless_someone_edits_it(join, web):
    meeting = web.new_meeting(word_count=2000)
    first, last = "The builders will repair the roof", " on Friday, if the weather holds."
    meeting.say(first, "Echo one.", "Echo two.", last.strip())
    ada, ben, scribe = join(meeting), join(meeting, "Ben"), Scribe(web, meeting)
    pad = ada.transcript
    ben.go_offline()
    ben.transcript.select("two")
    ben.transcript.type("mine")
    pad.go_to(1, 2)
    scribe.withdraw("2", "3")
    pad.expect(first, "Echo one.", last.strip())
    expect(pad.lines.nth(1)).to_contain_text("Withdrawn")

    pad.press("ArrowUp")
    pad.expect(first, last.strip())
    pad.press("Control+a", "Control+c", "Control+Alt+s")
    assert ada.clipboard() == f"{first}\n{last.strip()}\n"
    ada.is_told("those 2 lines")
    pad.go_to(0, "end")
    pad.press("Delete", "Space")
    pad.expect(first + last)

    ben.go_online()
    for person in (ada, ben):
        person.transcript.expect(first + last, "Echo mine.")
    ada.wait_saved()
    assert [text for _, text in said(meeting)] == pad.texts()


def test_chat_gaps_and_right_to_left_lines_look_their_part(join, web):
    meeting = web.new_meeting()
    meeting.say(
        {"speaker": "Ada", "text": "שלום לכולם"},
        {"speaker": "דנה", "text": "See the quote.", "kind": "chat"},
        {"text": "The connection was lost.", "kind": "gap"},
    )
    pad = join(meeting).transcript
    expect(pad.pane.locator(".who")).to_have_text(["Ada", "דנהChat", "Gap"])
    expect(pad.lines.nth(0)).to_have_css("direction", "rtl")
    expect(pad.lines.nth(1)).to_have_css("direction", "ltr")
    assert len({name.bounding_box()["x"] for name in pad.pane.locator(".speaker").all()}) == 1

    pad.go_to(0)
    pad.press(*["ArrowLeft"] * 4)
    pad.type(",")
    pad.press("End")
    pad.type("!")
    pad.expect("שלום, לכולם!", "See the quote.", "The connection was lost.")


def test_voices_are_named_merged_and_corrected_on_one_line(join, web):
    meeting = web.new_meeting()
    meeting.say(*({"speaker": f"Speaker {voice}", "text": "Words."} for voice in (1, 2, 3, 1, 3)))
    ada = join(meeting)
    pad, dialog = ada.transcript, ada.page.get_by_role("dialog")
    speakers = pad.pane.locator(".speaker")
    for line, name in enumerate(["Adéla", "Ben"]):
        speakers.nth(line).click()
        expect(dialog).to_contain_text(f"Who is Speaker {line + 1}?")
        pad.type(f"{name}\n")
        expect(speakers.nth(line)).to_have_text(name)
        expect(dialog).to_be_hidden()

    speakers.nth(2).click()
    dialog.get_by_role("button", name="Ben").click()
    expect(dialog).to_contain_text("Merging gives Ben all 2 lines of Speaker 3")
    ada.button("Merge the two").click()
    expect(speakers).to_have_text(["Adéla", "Ben", "Ben", "Adéla", "Ben"])
    expect(dialog).to_be_hidden()

    # Enter must not merge two people who have names.
    pad.go_to(3)
    pad.press("Alt+Enter")
    pad.type("Ben\n")
    expect(speakers).to_have_text(["Adéla", "Ben", "Ben", "Ben", "Ben"])
    expect(pad.content).to_be_focused()
