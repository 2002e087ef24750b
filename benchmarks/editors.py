"""Thirty people at work on a meeting's pads, each with a Yjs document of their own.

They are meant to run in a process of their own, so that their time and memory are not the server's.
"""

import random
import re
from collections import defaultdict

from minutebook.pads.lines import marker
from tests.support.person import Person

EDITORS = 30
_WORD = re.compile(r"(?<= )[a-z]+(?= )")
_SAID = "the budget for new buttons was agreed with marketing but we still need their figures"
_people = defaultdict(lambda: [Person() for _ in range(EDITORS + 1)])  # the last only listens


def bursts(meeting_id, news, count, seed, since):
    """The updates of so many runs of keystrokes, one a key, once the server's `news` are in.

    Two in three retype a word of the transcript. The others add a line to the minutes or, now and
    then, retype a word there. `since` is the share of each pad, from its top, that is left alone.
    """
    chance, (*editors, listener) = random.Random(seed), _people[meeting_id]
    for update in news:
        listener.doc.apply_update(update)
    made = []
    for number in range(count):
        person, keys = chance.choice(editors), []
        person.doc.apply_update(listener.doc.get_update(person.doc.get_state()))
        subscription = person.doc.observe(lambda event, keys=keys: keys.append(event.update))
        _type(person, "minutes" if number % 3 == 2 else "transcript", chance, since)
        person.doc.unobserve(subscription)
        for update in keys:
            listener.doc.apply_update(update)
        made.append(keys)
    return made


def _type(person, name, chance, since):
    text, pad = person.text(name), person.pads[name]
    typed = " ".join(chance.sample(_SAID.split(), 3))
    spot = int(len(text) * (since + (1 - since) * chance.random()))
    word = _WORD.search(text, spot)
    if word and (name == "transcript" or chance.random() < 0.2):
        at = len(text[: word.start()].encode())
        for left in reversed(range(len(word[0]))):
            del pad[at + left]
    else:
        at = len(text[: text.find("\n", spot) + 1].encode())
        opening = marker(f"n{chance.getrandbits(40):x}")
        pad.insert(at, f"{opening}\n")
        at += len(opening.encode())
    for offset, letter in enumerate(typed):
        pad.insert(at + offset, letter)
