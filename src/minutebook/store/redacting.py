"""What the read-only link is not told."""

from typing import TypeVar, cast

from minutebook.meeting import Role
from minutebook.store.shapes import CardChange, Changes, LineChange, OutcomeChange

_Line = TypeVar("_Line", bound=LineChange)


def for_role(changes: Changes, role: Role | None) -> Changes:
    """What people deleted from the pads is for those who may bring it back."""
    if role in ("edit", "owner"):
        return changes
    told = changes.copy()
    told["utterances"], told["points"] = _blank(changes["utterances"]), _blank(changes["points"])
    # A suggestion or a card that went with its line is that line in nearly the same words.
    told["outcomes"] = [
        {**item, "text": "", "owner": None, "due": None, "due_date": None}
        if item["deleted"] or _is_withdrawn(item)
        else item
        for item in changes["outcomes"]
    ]
    told["cards"] = [
        {**card, "text": ""} if _is_withdrawn(card) else card for card in changes["cards"]
    ]
    return told


def _is_withdrawn(row: CardChange | OutcomeChange) -> bool:
    return row["withdrawn"] and not row["edited"]


def _blank(lines: list[_Line]) -> list[_Line]:
    return [cast(_Line, {**line, "text": ""}) if line["deleted"] else line for line in lines]
