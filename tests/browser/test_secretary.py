"""A board's secretary goes from a transcript to approved, circulated minutes, in few clicks."""

import time

from playwright.sync_api import expect

from minutebook.formats import docx_text
from minutebook.settings import Settings
from tests.support import formal
from tests.support.desk import Desk
from tests.support.instance import wait_for
from tests.support.pages import join as join

MOST_CLICKS = 19
AGENDA = "1. Apologies and interests\n2. Water\n3. Hose rota and mower\n4. Any other business"
SECRET = "Plot nine, the Zebedee family, owes 180 in rent."
TALK = [
    *formal.TALK,
    ("Marian Okoro", "Any other business. This next part is confidential."),
    ("Dev Patel", SECRET),
    ("Marian Okoro", "Back on the record. Thank you all, and good night."),
]
# Every press of a pointer counts, whichever page or dialog it falls on.
_COUNT_CLICKS = """addEventListener("pointerdown", () =>
    sessionStorage.clicks = Number(sessionStorage.clicks ?? 0) + 1, true)"""


def written(prompt):
    """The scripted minutes of those lines that the prompt holds, under its numbers for them."""
    lines = prompt.material.rpartition("\n---\n")[2].splitlines()
    items = {
        "water bill": [
            "Point: The water bill was 440.",
            "Action: Dev Patel | Call the plumber | -",
        ],
        "hose rota": ["Decision: End the hose rota (carried 3 to 1)."],
        "mower": ["Decision: The motion to buy a mower was lost (1 to 3)."],
        "Zebedee": ["Point: The Zebedee family owes 180 in rent."],
    }
    motions = {
        "hose rota": "\nMotion: Dev | Owen | 3 | 1 | - | carried",
        "mower": "\nMotion: Owen | Dev | 1 | 3 | - | lost",
    }
    found = [
        f"{number} {item} [{number}]{motions.get(words, '')}"
        for number, _, line in (line.partition(" ") for line in lines)
        for words in items
        if number.isdecimal() and words in line
        for item in items[words]
    ]
    return "\n".join(found) or "-"


def test_from_an_import_to_approved_and_circulated_minutes(start_instance, join, monkeypatch):
    instance = start_instance(command="web")
    desk = Desk(Settings(data_dir=instance.data_dir), monkeypatch)
    desk.model = desk.language_models["built-in"] = desk.language_models["first"]
    desk.model.answers = {"Write the minutes": written, "Sum up": "", **formal.ANSWERS}
    desk.judge.doubts = dict(formal.DOUBTS)
    ada = join(timezone_id="Europe/London")
    page, keys = ada.page, ada.page.keyboard
    ada.context.add_init_script(_COUNT_CLICKS)

    def work_until(done):
        def has_come():
            desk.now = max(desk.now, time.time_ns() / 1e9) + 1
            desk.work()
            return done()

        wait_for(has_come)

    def settle():
        ada.wait_saved()
        work_until(lambda: desk.json()["state"] == "idle")

    page.goto(instance.url)
    with page.expect_file_chooser() as chooser:
        ada.button("Import a file").click()
    content = "\n".join(f"{speaker}: {text}" for speaker, text in TALK).encode()
    with page.expect_response("**/api/meetings") as started:
        chooser.value.set_files(
            {"name": "Committee.txt", "mimeType": "text/plain", "buffer": content}
        )
    desk.id, desk.token = started.value.json()["id"], started.value.json()["token"]
    work_until(lambda: page.locator("#document").count())
    settle()
    expect(ada.transcript.pane).to_be_hidden()

    held = page.get_by_label("When was this meeting held?")
    held.click()
    held.fill("2025-02-04T19:00")
    ada.button("Set the date").click()
    ada.button("Add an agenda").click()
    keys.insert_text(AGENDA)
    ada.button("Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    ada.button("Make them formal minutes").click()
    expect(page.locator("#heading")).to_be_visible()
    settle()
    expect(page.get_by_role("textbox", name="Chair")).to_have_text("Marian Okoro")

    page.locator("#check").click()
    expect(ada.transcript.highlighted).to_contain_text("I will call the plumber.")
    keys.press("Enter")
    ada.button("Confirm all 2").click()
    ada.is_told("Everything has been checked.")
    settle()

    ada.button("Approve…").click()
    page.get_by_role("dialog").get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator("#stage")).to_contain_text("and locked")
    ada.button("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    ada.button("Share").click()
    ada.button("Copy link").click()
    expect(page.locator("#share-result")).to_contain_text("Copied")
    clicks = int(page.evaluate("sessionStorage.clicks"))
    print(f"{clicks} clicks")
    assert clicks <= MOST_CLICKS

    member = join(name="Rea").open(ada.clipboard(), as_it_opens=True)
    expect(member.page.locator("#stage")).to_contain_text("Approved")
    in_word = " ".join(docx_text.paragraphs(download.value.path().read_bytes()))
    for circulated in (in_word, member.page.locator("#document").inner_text()):
        for words in ("Marian Okoro", "2. Water", "End the hose rota", "Call the plumber"):
            assert words in circulated
        assert "A confidential item was taken." in circulated
        assert "Zebedee" not in circulated
        assert "Suggested" not in circulated
    assert "Signed as a true record" in in_word
    assert "Zebedee" not in member.page.content()
    expect(page.locator("#document")).to_contain_text("Zebedee")
    desk.database.close()
