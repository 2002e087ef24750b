"""Turns under a line such as `Ada Novak  0:04`, which Teams and Otter both write."""

import re
from collections import Counter
from collections.abc import Sequence

from minutebook.formats.readers import names
from minutebook.formats.readers.turns import Line, Turn, count_from_the_start, opening, seconds

_TIME = re.compile(r"\d{1,4}:\d[\d:]{0,6}")
# In seconds
_SOON = 600
_OVERLAP = 60
_NEAR_MIDNIGHT = 23 * 3600


def find(lines: Sequence[Line]) -> dict[int, str]:
    """The speaker, or "" if there is none, by the number of each line that heads a turn."""
    wide: dict[int, str] = {}
    narrow: dict[int, str] = {}
    with_colon: dict[int, str] = {}
    small: dict[int, str] = {}
    set_apart: set[int] = set()
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        time = line.text.rsplit(maxsplit=1)[-1]
        if not _TIME.fullmatch(time):
            continue
        before = line.text.removesuffix(time)
        name = before.rstrip()
        if len(name) > names.MAX_NAME_CHARACTERS:
            continue
        if not name or len(before) - len(name) > 1 or before.endswith("\t"):
            (with_colon if names.labelled(name).speaker else wide)[line.number] = name
        elif names.is_name(name) and ":" not in name:
            narrow[line.number] = name
        elif below and ":" not in name and len(name.split()) <= 3 and not names.is_phrase(name):
            small[line.number] = name
            if line is lines[0] or line.blanks_before > below.blanks_before:
                set_apart.add(line.number)
    # `ben.okafor 0:09` heads a turn if it opens a paragraph, or comes more than once.
    counts = Counter(small.values())
    narrow |= {n: name for n, name in small.items() if n in set_apart or counts[name] > 1}
    # Speech can end in a time too ("Friday 10:30"), but with one space before it. So one space
    # counts only after a known name, or in a file whose spaces have been tidied away.
    known = set(wide.values()) - {""}
    if known:
        wide |= with_colon
    return wide | {number: name for number, name in narrow.items() if not known or name in known}


def outweigh_labels(headers: dict[int, str], lines: Sequence[Line]) -> bool:
    """Whether the file is laid out by these headers, and not as `Name: text`."""
    if not headers:
        return False
    first = min(headers)
    labels = names.count_named([line.text for line in lines if line.number > first])
    return sum(1 if name else 0.5 for name in headers.values()) > labels / 2


def turns(lines: Sequence[Line], headers: dict[int, str]) -> list[Turn]:
    before: list[Line] = []
    found: list[Turn] = []
    for line in lines:
        # Straight under a header, "10:30" or "come by  10:30" is what was said.
        is_first_line = found and not found[-1].parts and not line.blanks_before
        if line.number in headers and (not is_first_line or names.is_name(headers[line.number])):
            start = seconds(line.text.rsplit(maxsplit=1)[-1], line)
            found.append(Turn(headers[line.number] or None, start))
        elif found:
            found[-1].parts.append(line.text)
        else:
            before.append(line)
    if _is_a_date(found):
        before += [Line(0, part, 0) for part in found.pop(0).parts]
    count_from_the_start(found)
    return opening(before) + found


def _is_a_date(found: Sequence[Turn]) -> bool:
    """Whether the first header is a title that ends in a time: the talk then starts from zero."""
    if len(found) < 2 or (found[0].speaker and found[0].speaker in (t.speaker for t in found[1:])):
        return False
    title, talk = found[0].start or 0, found[1].start or 0
    return talk < _SOON and talk + _OVERLAP < title < _NEAR_MIDNIGHT
