"""What earlier versions and a rename cost in a long meeting, in CPU time under the write lock.

    python benchmarks/versions.py [--lines 5000] [--updates 200]

The updates are keystrokes, 40 a minute. Every fiftieth deletes 40 characters.
"""

import argparse
import random
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from pycrdt import Doc, Text
from sqlalchemy import func, select

from minutebook.settings import Settings
from minutebook.store.book import Store
from minutebook.store.database import Database
from minutebook.store.pads import moments, recovery
from minutebook.store.pads.review import receive_update, review
from minutebook.store.speech import glossary, speakers
from minutebook.store.tables.corrections import MomentRow
from minutebook.web.app import create_flask

PER_MINUTE = 40


def talk(http, lines, rng):
    started = http.post("/api/meetings", json={}).json
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(3000)]
    for first in range(0, lines, 1000):
        said = [
            {
                "id": str(at),
                "speaker": "Ada",
                "start": at,
                "text": " ".join(rng.choices(words, k=14)) + ".",
            }
            for at in range(first, min(first + 1000, lines))
        ]
        http.post(
            f"/api/meetings/{started['id']}/utterances",
            json={"utterances": said},
            headers={"Authorization": f"Bearer {started['token']}"},
        )
    return started["id"]


def measure(store, meeting_id, updates, rng):
    costs = {}

    @contextmanager
    def timed(name):
        began = time.process_time()
        with store.write(meeting_id) as book:
            yield book
        costs.setdefault(name, []).append(time.process_time() - began)

    doc, sent = Doc(), []
    text = doc.get("transcript", type=Text)
    with store.read(meeting_id) as book:
        doc.apply_update(book.pads.update_since())
        places = [line.text_byte_start for line in book.pads.transcript.lines().values()]
    doc.observe(lambda event: sent.append(event.update))
    now = time.time()
    # From the last line up, so that the places above still hold.
    for count in range(updates):
        place = places[-1 - count * len(places) // updates]
        deletes = count % 50 == 49
        if deletes:
            del text[place : place + 40]
        else:
            text.insert(place, rng.choice("abc "))
        name = "The first keystroke in a minute" if count % PER_MINUTE == 0 else "A keystroke"
        clock = patch("time.time", return_value=now + count // PER_MINUTE * 61)
        with clock, timed("Deleting 40 characters" if deletes else name) as book:
            receive_update(book, sent.pop())
    with store.write(meeting_id) as book:
        review(book)

    with timed("Reading the glossary") as book:
        glossary.read(book)
    with timed("Renaming the speaker") as book:
        speakers.rename(book, "Ada", "Ben")
    del text[:]
    with timed("Deleting everything") as book:
        receive_update(book, sent.pop())
    with timed("The review after that") as book:
        review(book)
        number = moments.listed(book, "transcript", None, 1)[0].number
    with timed("Comparing a version") as book:
        recovery.differences(book, "transcript", number)
    with timed("Restoring it") as book:
        assert len(recovery.restore(book, "transcript", number, None).restored) == len(places)
    return costs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lines", type=int, default=5000)
    parser.add_argument("--updates", type=int, default=200)
    arguments, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder))
        store = Store(Database(settings))
        meeting_id = talk(create_flask(settings, store).test_client(), arguments.lines, rng)
        costs = measure(store, meeting_id, arguments.updates, rng)
        with store.database.read() as session:
            stored = select(func.count(), func.sum(func.length(MomentRow.data)))
            count, size = session.execute(stored).one()
    print("| | Median CPU ms |\n|---|---|")
    for name, seconds in costs.items():
        print(f"| {name} | {1000 * statistics.median(seconds):.0f} |")
    print(f"\n{count} versions take {size / 1e3:.0f} kB.")


if __name__ == "__main__":
    main()
