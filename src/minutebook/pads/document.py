"""A meeting's two pads: one Yjs document with two plain texts."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from propcache import cached_property
from pycrdt import Doc, Text

from minutebook.errors import TooLargeError
from minutebook.pads import lines
from minutebook.pads.lines import Line, Splice
from minutebook.pads.updates import Checker

MAX_PAD_BYTES = 20_000_000  # two weeks of unbroken talk
# Yjs merges text that was written in order into one run, and each later edit in a run copies all
# of it. Pieces that are inserted last first stay apart.
_RUN_LENGTH = 8192

PadName = Literal["transcript", "minutes"]
PAD_NAMES: tuple[PadName, ...] = ("transcript", "minutes")


@dataclass
class _Reading:
    """A pad's content, and whatever has been asked of it so far."""

    content: bytes
    reader: lines.Rereader

    @cached_property
    def whole_lines(self) -> dict[str, str] | None:
        return self.reader.texts(self.content)

    @cached_property
    def texts(self) -> dict[str, str]:
        return self.whole_lines or {line_id: line.text for line_id, line in self.lines.items()}

    @cached_property
    def all_texts(self) -> dict[str, str]:
        return self.whole_lines or {
            line.id or f"~{line.byte_start}": line.text for line in lines.parse(self.content)
        }

    @cached_property
    def lines(self) -> dict[str, Line]:
        return {line.id: line for line in lines.parse(self.content) if line.id}


class Pad:
    def __init__(self, text: Text, splice: Callable[[Text, Iterable[Splice]], None]) -> None:
        self._text = text
        self._splice = splice
        self._reading = _Reading(b"", lines.Rereader())
        self.is_read = True  # whether the document is as it was when this pad was last read

    def lines(self) -> Mapping[str, Line]:
        """Returns the lines that have a marker, by id, in order."""
        return self._read().lines

    def texts(self) -> Mapping[str, str]:
        """Returns the texts of the lines that have a marker.

        After a small change, this is far quicker than `lines`.
        """
        return self._read().texts

    def all_texts(self) -> Mapping[str, str]:
        """Returns the texts of all lines, under stand-in ids for those that lack a marker."""
        return self._read().all_texts

    def ids(self) -> list[str]:
        return list(self.texts())

    def in_order(self, line_ids: Iterable[str]) -> list[str]:
        """Returns those of the ids that are in the pad, in its order."""
        wanted = set(line_ids)
        return list(filter(wanted.__contains__, self.texts()))

    def insert(self, line_id: str, text: str, *, before: str | None = None) -> None:
        """Inserts a line, which is the machine's only kind of edit.

        It garbles nothing: no caret rests before a marker.
        """
        inserted = f"{lines.marker(line_id)}{lines.one_line(text)}\n"
        _check_room(len(self._text) + len(inserted))
        byte_offset = self.content().find(lines.marker(before).encode()) if before else -1
        if byte_offset < 0:
            byte_offset = len(self._text)
        self._splice(self._text, [Splice(byte_offset, 0, inserted)])

    def extend(self, texts: Mapping[str, str]) -> None:
        """Adds lines at the end, given their texts by id."""
        inserted = "".join(
            f"{lines.marker(line_id)}{lines.one_line(text)}\n" for line_id, text in texts.items()
        )
        _check_room(len(self._text) + len(inserted))
        self._splice(self._text, [Splice(len(self._text), 0, inserted)])

    def mend(self) -> None:
        if self._read().whole_lines is None:
            self._splice(self._text, lines.mends(lines.parse(self.content())))

    def replace(self, line: Line, text: str) -> None:
        """Changes a line's text. Like `delete`, it is only for an edit relayed for a person."""
        self._splice(self._text, [lines.replacement(line, lines.one_line(text))])

    def delete(self, line: Line) -> None:
        self._splice(self._text, [Splice(line.byte_start, line.byte_end - line.byte_start, "")])

    def put(self, texts: Mapping[str, str | None], order: Sequence[str]) -> None:
        """Changes, deletes and adds many lines at once, for a person: see `lines.changes`."""
        self._splice(self._text, lines.changes(lines.parse(self.content()), texts, order))
        _check_room(len(self._text))

    def content(self) -> bytes:
        return self._read().content

    def _read(self) -> _Reading:
        if not self.is_read and (content := str(self._text).encode()) != self._reading.content:
            self._reading = _Reading(content, self._reading.reader)
        self.is_read = True
        return self._reading


class Pads:
    """A meeting's transcript and minutes, as one document. It is not thread-safe."""

    def __init__(self) -> None:
        self._doc: Doc[Text] = Doc()
        self._texts = {name: self._doc.get(name, type=Text) for name in PAD_NAMES}
        self.transcript = Pad(self._texts["transcript"], self._splice)
        self.minutes = Pad(self._texts["minutes"], self._splice)
        self._checker = Checker(self._texts.keys())
        self.unsaved: list[bytes] = []  # updates that the store has yet to log

    def __getitem__(self, name: PadName) -> Pad:
        return self.transcript if name == "transcript" else self.minutes

    def replay(self, update: bytes) -> None:
        """Applies an update from the log."""
        self.transcript.is_read = self.minutes.is_read = False
        self._doc.apply_update(update)
        self._checker.learn(update)

    def receive(self, update: bytes) -> None:
        """Applies a client's update, or raises InputError."""
        self._checker.check_update(update, self.state())
        self._record(lambda: self._doc.apply_update(update))
        _check_room(max(map(len, self._texts.values())))

    def count_deleted(self, update: bytes) -> int:
        return self._checker.count_deleted(update)

    def state(self) -> bytes:
        return self._doc.get_state()

    def update_since(self, state: bytes = b"\x00") -> bytes:
        self._checker.check_state(state)
        return self._doc.get_update(state)

    def update_without(self, state: bytes, line_ids: Mapping[PadName, Collection[str]]) -> bytes:
        """Returns an update in which those lines are deleted.

        A copy that takes this must never be merged back.
        """
        if not any(line_ids.values()):
            return self.update_since(state)
        self._checker.check_state(state)
        copy: Doc[Text] = Doc()
        copy.apply_update(self._doc.get_update())
        for name, ids in line_ids.items():
            deletions = lines.changes(lines.parse(self[name].content()), dict.fromkeys(ids), [])
            _apply(copy.get(name, type=Text), deletions)
        return copy.get_update(state)

    def _splice(self, text: Text, splices: Iterable[Splice]) -> None:
        self._record(lambda: _apply(text, splices))

    def _record(self, change: Callable[[], None]) -> None:
        # The event holds just what changed: nothing for a repeat, and not every past deletion.
        # A subscription cannot change threads, so it lasts for one change.
        before = len(self.unsaved)
        subscription = self._doc.observe(lambda event: self.unsaved.append(event.update))
        try:
            change()
        finally:
            self._doc.unobserve(subscription)
            self.transcript.is_read = self.minutes.is_read = False
        for update in self.unsaved[before:]:
            self._checker.learn(update)


def _apply(text: Text, splices: Iterable[Splice]) -> None:
    with text.doc.transaction():
        for splice in splices:
            start = splice.byte_offset
            if splice.deleted_bytes:
                del text[start : start + splice.deleted_bytes]
            inserted = splice.inserted
            cuts = lines.cuts(inserted, range(-start % _RUN_LENGTH, len(inserted), _RUN_LENGTH))
            for first, after in reversed(list(pairwise([0, *cuts, len(inserted)]))):
                if first < after:
                    text.insert(start, inserted[first:after])


def _check_room(size: int) -> None:
    if size > MAX_PAD_BYTES:
        raise TooLargeError("This pad is full, at 20 MB. Go on in a new meeting.")
