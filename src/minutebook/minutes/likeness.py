"""Compares items by their terms, with each other and with the talk."""

from collections.abc import Sequence

from minutebook.minutes.excerpts import Excerpt, Line
from minutebook.minutes.items import Item
from minutebook.text.content import terms
from minutebook.text.numbers import figures
from minutebook.text.words import sentences, words

SAME_ITEM = 0.3
MOST_QUOTED_WORDS = 45


def likeness(one: Item, other: Item, language: str) -> float:
    """Returns the share of terms that two items have in common, from 0 to 1."""
    first, second = terms(one.wording, language), terms(other.wording, language)
    if not first or not second:
        return float(one.wording == other.wording)
    return 2 * len(first & second) / (len(first) + len(second))


def quotation(excerpt: Excerpt, item: Item, fewest_terms: int = 0) -> Item | None:
    """Returns a point that quotes the sentence with the item's figure, or the one most like it.

    It begins as many sentences earlier as it needs to have the `fewest_terms` beside its figures.
    """
    language = excerpt.language
    ends = [
        (line, said[: at + 1])
        for line in excerpt.narrowed(item.sources).lines
        for said in [sentences(line.text, language)]
        for at in range(len(said))
        if len(words(said[at])) <= MOST_QUOTED_WORDS
    ]
    own = set(figures(item.text, language)) - {"1", "2"}

    def fit(end: tuple[Line, list[str]]) -> float:
        quoted = _quoted(end[0], end[1][-1])
        has_figure = not own.isdisjoint(figures(quoted.text, language))
        return likeness(quoted, item, language) + SAME_ITEM * has_figure

    if not ends or fit(best := max(ends, key=fit)) < SAME_ITEM:
        return None
    line, said = best
    for text in (" ".join(said[first:]) for first in reversed(range(len(said)))):
        if sum(not term[0].isdigit() for term in terms(text, language)) >= fewest_terms:
            return _quoted(line, text) if len(words(text)) <= MOST_QUOTED_WORDS else None
    return None


def as_point(items: Sequence[Item], excerpt: Excerpt) -> Item:
    """Returns a point for lines that gave none: their first outcome, or else a quotation."""
    if items:
        first = items[0]
        text = ": ".join(filter(None, (first.owner, first.text)))
        return Item("point", f"{text} ({first.due})" if first.due else text, first.sources)
    line = max(
        excerpt.lines[excerpt.earlier :], key=lambda each: len(terms(each.text, excerpt.language))
    )
    return _quoted(line, line.text)


def _quoted(line: Line, said: str) -> Item:
    return Item(
        "point", f"{line.label}: “{said}”".removeprefix(": "), [*line.sources], quotation=True
    )
