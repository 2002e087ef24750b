"""Makes a meeting from a file fit into a stored one: its ids, its times and its texts.

What Minutebook exported fits an empty meeting as it is.
"""

import itertools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from minutebook.errors import InputError, TooLargeError
from minutebook.meeting import Meeting
from minutebook.pads.lines import one_line

MAX_LINE_CHARACTERS = 100_000
MAX_LABEL_CHARACTERS = 300
MAX_SECONDS = 5e8

# What a marker can hold. A point's id is followed by a dot and its version.
_ID = re.compile(r"[A-Za-z0-9_-]{1,56}")
_LABELS = ("speaker", "name", "owner", "due")
_TIMES = ("start", "end", "joined", "left")

Json = dict[str, Any]


@dataclass(frozen=True)
class Taken:
    """The ids that the stored meeting has used."""

    utterances: Collection[str] = ()
    points: Collection[str] = ()
    outcomes: Collection[str] = ()


def fit(meeting: Meeting, taken: Taken, start: float) -> Meeting:
    """Its times then count from `start`. Blank lines are left out, and so are ids of no line."""
    data = meeting.model_dump()
    given = [line["id"] for line in data["utterances"]]
    for field in ("utterances", "points", "decisions", "actions", "attendees"):
        items = (_tidy(item, start) for item in data[field])
        data[field] = [item for item in items if item.get("text") or item.get("name")]
    lines = _rename(data["utterances"], taken.utterances, "")
    _rename(data["points"], taken.points, "p")
    decisions = _rename(data["decisions"], taken.outcomes, "d")
    _rename(data["actions"], {*taken.outcomes, *decisions.values()}, "a")
    data["title"] = label(data["title"])
    data["agenda"] = list(filter(None, map(label, data["agenda"])))
    links = _Links(lines, _nearest(reversed(given), lines), _nearest(given, lines))
    rest = {field: value for field, value in data.items() if field != "utterances"}
    return Meeting.model_validate(links.follow(rest) | {"utterances": data["utterances"]})


def label(text: str) -> str:
    return one_line(text)[:MAX_LABEL_CHARACTERS].strip()


def _tidy(item: Json, start: float) -> Json:
    if "text" in item:
        item["text"] = one_line(item["text"])
        if len(item["text"]) > MAX_LINE_CHARACTERS:
            raise TooLargeError(
                f"a line is longer than {MAX_LINE_CHARACTERS:,} characters; break it into several"
            )
    for name in _LABELS:
        if item.get(name) is not None:
            item[name] = label(item[name]) or None
    for name in _TIMES:
        if item.get(name) is not None:
            if item[name] > MAX_SECONDS:
                raise InputError(f"{name} {item[name]:g}: times are seconds from the start")
            item[name] = round(item[name] + start, 3) if start else item[name]
    return item


def _rename(items: list[Json], taken: Collection[str], prefix: str) -> dict[str, str]:
    """Gives a new id to each item that needs one. Returns every item's id by its old one."""
    used = {*taken, *(item["id"] for item in items)}
    free = (id_ for number in itertools.count(1) if (id_ := f"{prefix}{number}") not in used)
    renamed = {}
    for item in items:
        old = item["id"]
        item["id"] = renamed[old] = old if _ID.fullmatch(old) and old not in taken else next(free)
    return renamed


def _nearest(given: Iterable[str], lines: dict[str, str]) -> dict[str, str | None]:
    """For each old id, the new one of that line or else of the last one before it."""
    nearest, last = {}, None
    for old in given:
        last = nearest[old] = lines.get(old, last)
    return nearest


@dataclass(frozen=True)
class _Links:
    lines: dict[str, str]
    firsts: dict[str, str | None]
    lasts: dict[str, str | None]

    def _range(self, first: str, last: str) -> tuple[str, str] | None:
        begins, ends = self.firsts.get(first), self.lasts.get(last)
        is_blank = last not in self.lines and begins == self.firsts.get(last)
        return (begins, ends) if begins and ends and not is_blank else None

    def follow(self, value: Any, field: str = "") -> Any:
        """Whatever cites lines, at any depth, with their new ids."""
        if field.endswith("sources"):
            return [self.lines[old] for old in dict.fromkeys(value) if old in self.lines]
        if field == "ranges":
            return [ends for first, last in value if (ends := self._range(first, last))]
        if isinstance(value, dict):
            return {name: self.follow(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.follow(item) for item in value]
        return value.replace("\0", "") if isinstance(value, str) else value  # PostgreSQL holds none
