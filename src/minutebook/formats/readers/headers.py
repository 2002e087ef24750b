"""Turns under a line such as `Ada Novak  0:04`, which Teams and Otter both write."""

import re
from collections.abc import Sequence

from minutebook.formats.readers import names
from minutebook.formats.readers.turns import Line, Turn, count_from_the_start, opening, seconds

_TIME = re.compile(r"\d{1,4}:\d[\d:]{0,6}")


def find(lines: Sequence[Line]) -> dict[int, str]:
    """The speaker, or "" if there is none, by the number of each line that heads a turn."""
    wide: dict[int, str] = {}
    narrow: dict[int, str] = {}
    with_colon: dict[int, str] = {}
    for line in lines:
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
    count_from_the_start(found)
    return opening(before) + found
