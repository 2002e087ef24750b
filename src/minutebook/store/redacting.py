"""What the read-only link is not told: whatever its page would not show.

Deleted lines, a point's other versions and a withdrawn echo may all hold words that someone has
since taken out.
"""

from collections.abc import Mapping

from minutebook.pads.versions import shown_ids, version_id
from minutebook.store import copies
from minutebook.store.book import Book, Store
from minutebook.store.pads.moments import withdrawn
from minutebook.store.shapes import CardChange, Changes, OutcomeChange, PointChange, UtteranceChange
from minutebook.store.tables import UtteranceRow


def for_reader(store: Store, meeting_id: str, changes: Changes) -> Changes:
    """Not while the meeting is held open: it may open it, to see which versions show."""
    told = changes.copy()
    if changes["points"]:
        with store.read(meeting_id) as book:
            minutes, known = book.pads.minutes.texts(), copies.points(book)
            taken_back = {point.id for point in known.values() if point.withdrawn}
        told["points"] = [
            _as_shown(point, point["id"] in taken_back, minutes) for point in changes["points"]
        ]
    told["utterances"] = [
        {**line, "text": ""} if line["deleted"] or _is_withdrawn(line) else line
        for line in changes["utterances"]
    ]
    # A suggestion or a card that went with its line is that line in nearly the same words.
    told["cards"] = [
        {**card, "text": ""} if _is_withdrawn(card) else card for card in changes["cards"]
    ]
    told["outcomes"] = [
        {**item, "text": "", "owner": None, "due": None, "due_date": None}
        if item["deleted"] or _is_withdrawn(item)
        else item
        for item in changes["outcomes"]
    ]
    return told


def pads_for_reader(book: Book, state: bytes) -> bytes:
    """What a reader's copy lacks, with the hidden lines deleted.

    Later updates go to readers as they are, since what is written shows at that moment.
    """
    transcript, minutes = book.pads.transcript.texts(), book.pads.minutes.texts()
    echoes = [
        id_ for id_, text in withdrawn(book, UtteranceRow).items() if transcript.get(id_) == text
    ]
    versions = []
    for point in copies.points(book).values():
        shown = _shown_versions(point.id, point.versions, point.withdrawn, minutes)
        versions += [version_id(point.id, each) for each in point.versions if each not in shown]
    return book.pads.update_without(state, {"transcript": echoes, "minutes": versions})


def _is_withdrawn(row: UtteranceChange | CardChange | OutcomeChange) -> bool:
    return row["withdrawn"] and not row["edited"]


def _as_shown(point: PointChange, is_withdrawn: bool, minutes: Mapping[str, str]) -> PointChange:
    is_gone = point["deleted"] or (is_withdrawn and not point["edited"])
    versions = _shown_versions(point["id"], point["versions"], is_withdrawn, minutes)
    return {**point, "text": "" if is_gone else point["text"], "versions": versions}


def _shown_versions(
    point_id: str, written: Mapping[str, str], is_withdrawn: bool, minutes: Mapping[str, str]
) -> dict[str, str]:
    """Blank for an edited one: the pad still differs from that, so the same rules hold."""
    line_ids, edited, _ = shown_ids(point_id, written, minutes)
    return {
        version: "" if edited else text
        for version, text in written.items()
        if version_id(point_id, version) in line_ids and (edited or not is_withdrawn)
    }
