"""A meeting's two pads: one Yjs document with two plain texts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from pycrdt import Doc, Text

from minutebook.errors import TooLargeError
from minutebook.pads import lines
from minutebook.pads.lines import Line, Splice
from minutebook.pads.updates import Checker

MAX_PAD_BYTES = 20_000_000  # two weeks of unbroken talk

PadName = Literal["transcript", "minutes"]
PAD_NAMES: tuple[PadName, ...] = ("transcript", "minutes")


class Pad:
    def __init__(self, text: Text, splice: Callable[[Text, Iterable[Splice]], None]) -> None:
        self._text = text
        self._splice = splice

    def lines(self) -> dict[str, Line]:
        """The lines that have a marker, by id, in order."""
        return {line.id: line for line in lines.parse(self.content()) if line.id}

    def ids(self) -> list[str]:
        return lines.ids(self.content())

    def in_order(self, line_ids: Iterable[str]) -> list[str]:
        """Those of the ids that are in the pad, in its order."""
        wanted = set(line_ids)
        return [line_id for line_id in self.ids() if line_id in wanted]

    def insert(self, line_id: str, text: str, *, before: str | None = None) -> None:
        """The machine's only kind of edit. It garbles nothing: no caret rests before a marker."""
        inserted = f"{lines.marker(line_id)}{lines.one_line(text)}\n"
        _check_room(len(self._text) + len(inserted))
        byte_offset = self.content().find(lines.marker(before).encode()) if before else -1
        if byte_offset < 0:
            byte_offset = len(self._text)
        self._splice(self._text, [Splice(byte_offset, 0, inserted)])

    def extend(self, texts: Mapping[str, str]) -> None:
        """Lines at the end, by id. One insertion, as each costs as much as the pad is long."""
        inserted = "".join(
            f"{lines.marker(line_id)}{lines.one_line(text)}\n" for line_id, text in texts.items()
        )
        _check_room(len(self._text) + len(inserted))
        self._splice(self._text, [Splice(len(self._text), 0, inserted)])

    def mend(self) -> None:
        self._splice(self._text, lines.mends(lines.parse(self.content())))

    def replace(self, line: Line, text: str) -> None:
        """Only for an edit relayed for a person, as is `delete`."""
        self._splice(self._text, [lines.replacement(line, lines.one_line(text))])

    def delete(self, line: Line) -> None:
        self._splice(self._text, [Splice(line.byte_start, line.byte_end - line.byte_start, "")])

    def put(self, texts: Mapping[str, str | None], order: Sequence[str]) -> None:
        """Changes, deletes and adds many lines at once, for a person: see `lines.changes`."""
        self._splice(self._text, lines.changes(lines.parse(self.content()), texts, order))
        _check_room(len(self._text))

    def content(self) -> bytes:
        return str(self._text).encode()


class Pads:
    """Not thread-safe: give it one owner at a time."""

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
        """Apply an update from the log."""
        self._doc.apply_update(update)
        self._checker.learn(update)

    def receive(self, update: bytes) -> None:
        """Apply a client's update, or raise InputError."""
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

    def _splice(self, text: Text, splices: Iterable[Splice]) -> None:
        def change() -> None:
            with self._doc.transaction():
                for splice in splices:
                    start = splice.byte_offset
                    if splice.deleted_bytes:
                        del text[start : start + splice.deleted_bytes]
                    if splice.inserted:
                        text.insert(start, splice.inserted)

        self._record(change)

    def _record(self, change: Callable[[], None]) -> None:
        # The event holds just what changed: nothing for a repeat, and not every past deletion.
        # A subscription cannot change threads, so it lasts for one change.
        before = len(self.unsaved)
        subscription = self._doc.observe(lambda event: self.unsaved.append(event.update))
        try:
            change()
        finally:
            self._doc.unobserve(subscription)
        for update in self.unsaved[before:]:
            self._checker.learn(update)


def _check_room(size: int) -> None:
    if size > MAX_PAD_BYTES:
        raise TooLargeError("This pad is full, at 20 MB. Go on in a new meeting.")
