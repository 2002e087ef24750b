"""Times each feature through the API, the page and the command line, on a meeting and on ten.

    python -m benchmarks.features DIR/meetings/qmsum/B*.json.gz [--lines 600] [--only api page]

The writer is scripted, so this is all that a feature costs beside it. The other models are real.
"""

import argparse
import gzip
import json
import secrets
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.imports import Uploader, status
from minutebook.formats.exports import FORMATS
from minutebook.meeting import Meeting
from tests.support.chromium import PATIENCE_MS, launch_chromium
from tests.support.imports import upload
from tests.support.instance import MINUTEBOOK, Instance, clean_environment, http, wait_for
from tests.support.pages import Visitor

QUESTION = "What did they say about the microphones?"
FILES = ("minutes.md", "minutes.html", "minutes.docx", "actions.csv", "actions.ics", "board.svg")
FILES += ("transcript.txt", "transcript.vtt", "transcript.srt", "chat.txt")

seconds = defaultdict(list)


@contextmanager
def timed(name):
    began = time.monotonic()
    yield
    seconds[name].append(time.monotonic() - began)


def transcript(paths, count):
    """Returns so many lines of those meetings, end to end, as WebVTT."""
    lines = []
    for path in paths:
        for line in json.loads(gzip.decompress(path.read_bytes()))["utterances"]:
            start = lines[-1]["end"] + 1 if lines else 0
            times = {"start": start, "end": start + len(line["text"]) / 15}
            lines.append({"speaker": line["speaker"], "text": line["text"], **times})
        if len(lines) >= count:
            break
    lines = [line | {"id": str(number)} for number, line in enumerate(lines[:count])]
    return FORMATS["vtt"].export(Meeting(utterances=lines))


def through_the_api(server, file):
    meeting = server.new_meeting()
    call = Uploader(meeting).request

    def settle():
        wait_for(lambda: status(meeting)["state"] == "idle", 600)

    def answered(path, body):
        asked = call("POST", path, body)["id"]
        wait_for(lambda: call("GET", f"/questions/{asked}")["state"] != "pending")

    with timed("API: import, to finished minutes"):
        upload(Uploader(meeting), {file.name: file.read_bytes()})
        settle()
    with timed("API: meeting JSON"):
        whole = meeting.json()
    with timed("API: all changes"):
        meeting.changes()
    with timed("API: ask"):
        answered("/questions", {"question": QUESTION})
    with timed("API: ask again"):
        answered("/questions", {"question": "Who will send the data?"})
    with timed("API: catch up"):
        answered("/catch-up", {})
    with timed("API: review"):
        wait_for(lambda: call("GET", "/review")["state"] == "current")
    point = whole["points"][len(whole["points"]) // 2]
    [line] = [line for line in whole["utterances"] if line["id"] == point["sources"][0]]
    action = {"kind": "action", "text": "Buy disks.", "due_date": "2030-01-01"}
    agenda = "1. Microphones\n2. Transcription\n3. Disk space\n4. Consent forms"
    for name, request in {
        "correct a line": (
            "PATCH",
            f"/utterances/{line['id']}",
            {"based_on": line["text"], "text": f"No. {line['text']}"},
        ),
        "add an action": ("POST", "/outcomes", action),
        "add a card": ("POST", "/cards", {"text": "More disks"}),
        "add a term": ("POST", "/glossary", {"text": "Aurora"}),
        "rename a speaker": ("POST", "/speakers/rename", {"from": line["speaker"], "to": "Ada"}),
        "set an agenda": ("PUT", "/agenda", {"text": agenda}),
        "mark a line": ("PUT", "/confidential", {"confidential": True, "utterances": [line["id"]]}),
        "make them formal": ("PATCH", "", {"style": "formal"}),
        "erase what was removed": ("POST", "/erase", {}),
    }.items():
        with timed(f"API: {name}, and all that follows"):
            with timed(f"API: {name}"):
                call(*request)
            settle()
    for name in FILES:
        with timed(f"API: {name}"):
            meeting.request("GET", f"/{name}?transcript=true").raise_for_status()
    secret = secrets.token_hex(16)
    call("PUT", "/listing", {"secret": secret})
    with timed("API: first search"):
        own = {"headers": {"Authorization": f"Bearer {secret}"}, "json": {"query": "disk"}}
        wait_for(
            lambda: not http.post(f"{server.url}/api/history/search", **own).json()["unindexed"]
        )
    with timed("API: start the next meeting"):
        call("POST", "/next", {})
    with timed("API: delete"):
        call("DELETE", "")


def through_the_page(server, file):
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE_MS)
        ada = Visitor(launch_chromium(playwright), "Ada")
        page, meeting = ada.page, server.new_meeting()
        with timed("Page: home"):
            page.goto(server.url)
            expect(ada.button("Start a meeting")).to_be_enabled()
        ada.open(meeting.link)
        with timed("Page: import, to finished minutes"):
            with timed("Page: import, to its first lines"):
                page.locator("#import-files").set_input_files(file)
                ada.transcript.lines.nth(5).wait_for()
            wait_for(lambda: status(meeting)["state"] == "idle", 600)
        ben = Visitor(ada.context.browser, "Ben")
        ada.context.close()
        page = ben.page
        with timed("Page: open"):
            ben.open(meeting.link).minutes.lines.nth(3).wait_for()
        with timed("Page: open again"):
            ben.reload().minutes.lines.nth(3).wait_for()
        for pad in (ben.transcript, ben.minutes):
            pad.lines.nth(3).click()
            with timed(f"Page: 20 keys in the {pad.name}, saved"):
                pad.type("one two three four. ")
                ben.wait_saved()
        with timed("Page: Ask"):
            ben.button("Ask").click()
            page.get_by_label("Your question").fill(QUESTION)
            page.keyboard.press("Enter")
            page.locator("#ask .answer .source").first.wait_for()
        with timed("Page: Review"):
            ben.button("Review").click()
            page.locator("#review").get_by_text("checked against the transcript.").wait_for()
        with timed("Page: Word file"):
            ben.button("Export").click()
            with page.expect_download():
                page.get_by_role("button", name="Word").click()
        with timed("Page: Share"):
            ben.button("Share").click()
            ben.button("Copy link").first.wait_for()
        page.keyboard.press("Escape")
        with timed("Page: Board"):
            ben.button("Board").click()
            ben.button("Add a card").wait_for()


def through_the_command_line(server, file):
    folder, data = file.parent, f"--data-dir={server.data_dir}"
    minutes, backup = folder / "minutes.json", folder / f"{file.stem}.zip"
    for name, arguments in {
        "--help": ["--help"],
        "transcribe": ["transcribe", file],
        "minutes": ["minutes", file, "--format=json"],
        "minutes, from JSON to Word": ["minutes", minutes, "--format=docx"],
        "ask": ["ask", minutes, QUESTION],
        "compare": ["compare", minutes, file],
        "meetings": ["meetings", data],
        "key": ["key", data],
        "doctor": ["doctor", data],
        "backup": ["backup", backup, data],
        "restore": ["restore", backup, f"--data-dir={folder / file.stem}"],
    }.items():
        with timed(f"Command: {name}"):
            done = subprocess.run(
                [MINUTEBOOK, *arguments], capture_output=True, env=clean_environment(), check=False
            )
        assert done.returncode == 0, (name, done.stdout, done.stderr)
        if name == "minutes":
            minutes.write_bytes(done.stdout)


INTERFACES = {"api": through_the_api, "page": through_the_page, "command": through_the_command_line}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("meetings", type=Path, nargs="+")
    parser.add_argument("--lines", type=int, default=600)
    parser.add_argument("--only", nargs="+", choices=INTERFACES, default=INTERFACES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Instance(folder)
        try:
            server.start()
            for count in (options.lines, 10 * options.lines):
                file = Path(folder, f"{count}.vtt")
                file.write_bytes(transcript(options.meetings, count))
                for name in options.only:
                    INTERFACES[name](server, file)
        finally:
            server.stop()
            print(f"Seconds for {options.lines} lines, and for ten times as many")
            for name, took in sorted(seconds.items(), key=lambda pair: -pair[1][-1]):
                print(*(f"{each:7.2f}" for each in took), name)


if __name__ == "__main__":
    main()
