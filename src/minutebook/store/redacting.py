"""What the read-only link is not told."""

from typing import TypeVar, cast

from minutebook.meeting import Role
from minutebook.store.shapes import Changes, LineChange

_Line = TypeVar("_Line", bound=LineChange)


def for_role(changes: Changes, role: Role | None) -> Changes:
    """What people deleted from the pads is for those who may bring it back."""
    if role in ("edit", "owner"):
        return changes
    told = changes.copy()
    told["utterances"], told["points"] = _blank(changes["utterances"]), _blank(changes["points"])
    return told


def _blank(lines: list[_Line]) -> list[_Line]:
    return [cast(_Line, {**line, "text": ""}) if line["deleted"] else line for line in lines]
