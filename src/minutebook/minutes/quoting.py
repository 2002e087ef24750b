"""A point made of the speakers' own words."""

from collections.abc import Sequence
from itertools import groupby

from minutebook.minutes.language.statements import Statement


def quote(excerpt: Sequence[Statement]) -> str:
    """`Ada: “…” Ben: “…”`."""
    quotations = []
    for speaker, turn in groupby(excerpt, lambda statement: statement.speaker):
        text = " ".join(statement.text for statement in turn)
        quotations.append(f"{speaker}: “{text}”" if speaker else f"“{text}”")
    return " ".join(quotations)
