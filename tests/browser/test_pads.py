"""The pads behave as any editor does, and stay well formed on the server."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import join as join
from tests.support.pages import said

LINES = [("Ada", "The roof leaks."), ("Ben", "We fix it on Friday."), ("Cy", "Good.")]
TEXTS = [text for _, text in LINES]


@pytest.fixture
def meeting(web):
    meeting = web.new_meeting()
    meeting.say(
        *({"speaker": who, "text": text, "start": at * 65} for at, (who, text) in enumerate(LINES))
    )
    return meeting


def test_the_caret_moves_through_text_alone(join, meeting):
    ada = join(meeting)
    pad = ada.transcript
    expect(pad.pane.locator(".time")).to_have_text(["0:00", "1:05", "2:10"])
    pad.go_to(0)
    for keys, mark in [
        (["ArrowLeft", "ArrowUp"], "1"),
        (["End", "ArrowRight"], "2"),
        (["Home", "Home", "ArrowLeft"], "3"),
        (["Home", "ArrowDown", "ArrowDown"], "4"),
        (["Control+End", "ArrowRight", "ArrowLeft"], "5"),
    ]:
        pad.press(*keys)
        pad.type(mark)
    pad.pane.locator(".time").nth(1).click()  # which plays the line, and leaves the caret alone
    pad.type("6")
    ada.wait_saved()
    assert said(meeting) == [
        ("Ada", "1The roof leaks.3"),
        ("Ben", "2We fix it on Friday."),
        ("Cy", "4Good.56"),
    ]


def test_lines_are_added_split_and_joined(join, meeting):
    ada = join(meeting)
    pad = ada.transcript
    pad.go_to(0, "end")
    pad.type("\nBelow")
    pad.go_to(2, len("We fix it "))
    pad.press("Enter")
    pad.go_to(0)
    pad.press("Enter", "ArrowUp")
    pad.type("Above")
    ada.wait_saved()
    assert said(meeting) == [
        *[(None, "Above"), LINES[0], (None, "Below")],
        *[("Ben", "We fix it"), ("Ben", "on Friday."), LINES[2]],
    ]
    pad.go_to(4)
    pad.press("Backspace", "End", "Delete", "Control+Delete", "Control+Backspace")
    ada.wait_saved()
    assert said(meeting)[3:] == [("Ben", "We fix it on Friday.")]


def test_a_line_that_is_typed_over_keeps_its_speaker(join, meeting):
    ada = join(meeting)
    ada.transcript.lines.nth(1).click(click_count=3)
    ada.transcript.type("On Monday.")
    ada.transcript.lines.first.click(click_count=3)
    for draft in ("や", "やね"):
        ada.compose(draft)
        ada.transcript.expect(draft, "On Monday.", "Good.")
    ada.page.keyboard.insert_text("屋根")
    ada.wait_saved()
    assert said(meeting) == [("Ada", "屋根"), ("Ben", "On Monday."), LINES[2]]
    ada.transcript.select("Monday", "Go")
    ada.compose("g")
    ada.page.keyboard.insert_text("go")
    ada.transcript.expect("屋根", "On good.")


def test_the_clipboard_carries_plain_text(join, meeting):
    ada = join(meeting)
    pad = ada.transcript
    pad.go_to(0)
    pad.press("Control+a", "Control+c")
    assert ada.clipboard() == "".join(f"{text}\n" for text in TEXTS)
    pad.press("ArrowLeft")
    pad.select("leaks", "We fix")
    pad.press("Control+x")
    assert ada.clipboard() == "leaks.\nWe fix"
    pad.press("Control+End")
    pad.paste("Příliš 👩‍👩‍👧\r\n\ue0001\ue001日本語")
    pad.expect("The roof  it on Friday.", "Good.", "Příliš 👩‍👩‍👧", "1日本語")
    ada.wait_saved()
    assert [text for _, text in said(meeting)] == pad.texts()

    pad.paste("語" * 400_000)
    ada.is_told("more than can be saved")
    assert len(pad.texts()) == 4
    pad.press("Control+a", "Delete")
    pad.expect()
    pad.press("Control+z")
    ada.wait_saved()
    assert said(meeting)[1] == LINES[2]


def test_words_are_dragged_to_another_line(join, meeting):
    ada = join(meeting)
    pad, mouse = ada.transcript, ada.page.mouse
    pad.select(" on Friday")
    mouse.move(*pad.spot("on")[1])
    mouse.down()
    mouse.move(*pad.spot("leaks")[1], steps=5)
    mouse.up()
    pad.expect("The roof leaks on Friday.", "We fix it.", "Good.")
    ada.wait_saved()
    assert said(meeting)[:2] == [("Ada", "The roof leaks on Friday."), ("Ben", "We fix it.")]


@pytest.mark.parametrize("name", ["transcript", "minutes"])
def test_an_input_method_works_in_an_empty_pad(join, web, name):
    meeting = web.new_meeting()
    ada = join(meeting)
    pad = getattr(ada, name)
    pad.content.click()
    for draft in ["n", "に", "にほ", "にほん"]:
        ada.compose(draft)
        pad.expect(draft)
    ada.page.keyboard.insert_text("日本")
    pad.type("!\n")
    for draft in ["😀", "😁"]:
        ada.compose(draft)
        pad.expect("日本!", draft)
    ada.page.keyboard.insert_text("😂")
    ada.wait_saved()
    kept = meeting.json()["utterances" if name == "transcript" else "points"]
    assert [line["text"] for line in kept] == ["日本!", "😂"]


@pytest.mark.parametrize(("column", "wanted"), [(0, "屋根Good."), ("end", "Good.屋根")])
def test_a_composition_outlasts_the_machines_lines(join, meeting, column, wanted):
    ada = join(meeting)
    pad = ada.transcript
    pad.go_to(2, column)
    for count, (draft, start) in enumerate([("y", 100), ("や", 200), ("やね", 120)]):
        ada.compose(draft)
        meeting.say({"text": "Good day.", "start": start})
        expect(pad.lines).to_have_count(4 + count)
    ada.page.keyboard.insert_text("屋根")
    pad.expect(*TEXTS[:2], "Good day.", "Good day.", wanted, "Good day.")
    ada.wait_saved()
    assert said(meeting)[4] == ("Cy", wanted)


def test_undo_takes_back_only_ones_own_edits(join, meeting):
    ada, ben = join(meeting), join(meeting, "Ben")
    ada.transcript.select("Friday")
    ada.page.keyboard.insert_text("Monday")
    ben.transcript.go_to(1)
    ben.transcript.type("So ")
    meeting.say("Thanks.")
    ada.transcript.expect(TEXTS[0], "So We fix it on Monday.", "Good.", "Thanks.")
    ada.transcript.press(*["Control+z"] * 3)
    ben.transcript.expect(TEXTS[0], "So We fix it on Friday.", "Good.", "Thanks.")
    assert ada.page.evaluate("getSelection().toString()") == "Friday"
    ada.transcript.press("Control+Shift+Z")
    ben.transcript.expect(TEXTS[0], "So We fix it on Monday.", "Good.", "Thanks.")


def test_people_see_each_others_named_cursors(join, meeting):
    ada = join(meeting)
    ada.transcript.select("Friday")
    ben = join(meeting, "Ben")
    caret = ben.transcript.pane.locator(".peer-caret")
    expect(caret).to_have_text("Ada")
    expect(ben.transcript.pane.locator(".peer-selection")).to_have_count(1)
    assert caret.bounding_box()["x"] == pytest.approx(ben.transcript.spot("Friday")[1][0], abs=3)

    ben.go_offline()
    expect(caret).to_have_count(0)
    ben.go_online()
    expect(caret).to_have_text("Ada")
    ada.page.close()
    expect(ben.button("Who is here: only you")).to_be_visible()


def test_new_text_is_followed_until_the_reader_scrolls_up(join, meeting):
    meeting.say(*(f"Line {number}." for number in range(300)))
    ada = join(meeting)
    pad, jump = ada.transcript, ada.button("Jump to latest")
    expect(pad.pane.get_by_text("Line 299.")).to_be_in_viewport()
    meeting.say(*["More."] * 20, "Followed.")
    expect(pad.pane.get_by_text("Followed.")).to_be_in_viewport()
    expect(jump).to_be_hidden()

    pad.pane.hover()
    ada.page.mouse.wheel(0, -300)
    expect(jump).to_be_visible()
    meeting.say("Unseen.")
    expect(pad.pane.get_by_text("Unseen.")).to_be_attached()
    expect(pad.pane.get_by_text("Unseen.")).not_to_be_in_viewport()
    jump.click()
    meeting.say(*["More."] * 20, "Followed again.")
    expect(pad.pane.get_by_text("Followed again.")).to_be_in_viewport()
    assert pad.lines.count() < 150  # only the viewport is drawn
