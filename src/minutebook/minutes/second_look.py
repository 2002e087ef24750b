"""The second look: merges repeats, and applies later reversals, corrections and hand-overs.

It compares items two at a time, and never changes what their passages gave. So an item that was
set aside comes back if the line that overturned it is corrected.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from minutebook.minutes import prompts
from minutebook.minutes.check import check
from minutebook.minutes.excerpts import Excerpt, item_lines
from minutebook.minutes.items import Item, as_json, from_json
from minutebook.minutes.memo import Memo
from minutebook.minutes.writer import Writer
from minutebook.text.content import terms

# The likeness from which a pair is put to the model, chosen on held-out lessons.
RELATED = 0.22
RELATED_OUTCOMES = 0.15
MOST_COMPARED = 2


@dataclass(frozen=True)
class Entry:
    item: Item
    passage: str
    """Names the passage that gave it, which has already settled its own items."""
    is_frozen: bool = False
    is_removed: bool = False
    """A person took it out. Its repeats and its other half stay out, but it overturns nothing."""


def related_pairs(entries: Sequence[Entry], language: str) -> Iterator[tuple[int, int]]:
    """Yields the places of an earlier and a later item that may be about the same thing.

    Only earlier items weigh the terms, so a pair stays a pair as the meeting goes on.
    """
    own = [terms(entry.item.text, language) for entry in entries]
    places_of: defaultdict[str, list[int]] = defaultdict(list)
    weights = dict.fromkeys(chain(*own), 1.0)

    def weight(these: set[str]) -> float:
        return math.fsum(map(weights.__getitem__, these))

    for later, entry in enumerate(entries):
        size, found = weight(own[later]), []
        for earlier in set(chain(*(places_of[term][-50:] for term in own[later]))):
            other = entries[earlier]
            score = weight(own[earlier] & own[later]) / math.sqrt(weight(own[earlier]) * size)
            least = RELATED if other.item.kind == "point" else RELATED_OUTCOMES
            if other.passage != entry.passage and score >= least:
                found.append((score, earlier))
        for _, earlier in sorted(found, reverse=True)[:MOST_COMPARED]:
            yield earlier, later
        for term in own[later]:
            places_of[term].append(later)
            weights[term] = 1 / math.sqrt(len(places_of[term]))


def compare(writer: Writer, pairs: Sequence[tuple[Item, Item]], language: str) -> list[Any]:
    """Returns, as JSON, which of each pair stands, or the item that stands for both."""
    excerpts = [Excerpt(item_lines(pair, language), language) for pair in pairs]
    found: list[Any] = []
    answers = writer.model.complete([prompts.second_look(excerpt) for excerpt in excerpts])
    for (earlier, later), excerpt, answer in zip(pairs, excerpts, answers, strict=True):
        choice = answer.strip(' \n"*').partition("\n")[0].strip(' ."*:')
        found.append(choice if choice in (prompts.FIRST, prompts.SECOND) else prompts.BOTH)
        for merged in prompts.read_items(answer, excerpt)[:1] if choice == prompts.MERGE else ():
            sources = list(dict.fromkeys([*later.sources, *earlier.sources]))
            [verdict] = check(writer.judge, [(excerpt, replace(merged, sources=sources))])
            if verdict.passes and merged.kind == later.kind:
                found[-1] = as_json(replace(verdict.item, motion=later.motion or earlier.motion))
    return found


def second_look(
    entries: Sequence[Entry], writer: Writer, language: str, memo: Memo, most_new: int | None = None
) -> list[Item | None] | None:
    """Returns what stands of each entry, which are in the order of the talk.

    If more than `most_new` comparisons are to be made, it remembers so many and returns None.
    """
    places = list(related_pairs(entries, language))
    verdicts = memo.get_all(
        [(entries[earlier].item, entries[later].item) for earlier, later in places],
        lambda pairs: compare(writer, pairs, language),
        most_new,
    )
    return None if verdicts is None else _applied(entries, dict(zip(places, verdicts, strict=True)))


def _applied(
    entries: Sequence[Entry], verdicts: Mapping[tuple[int, int], Any]
) -> list[Item | None]:
    standing: list[Item | None] = [entry.item for entry in entries]
    # What overturns a repeat overturns the item that it repeated.
    repeated: dict[int, int] = {}
    for (compared, later), verdict in verdicts.items():
        earlier = repeated.get(compared, compared)
        first, second = entries[earlier], entries[later]
        if verdict == prompts.BOTH or not standing[earlier] or not standing[later]:
            continue
        is_weak = second.item.doubtful or second.item.quotation
        if verdict == prompts.FIRST or (first.is_removed and first.item.text == second.item.text):
            # A decision or an action says more than the point that it repeats.
            if not second.is_frozen and second.item.kind in ("point", first.item.kind):
                standing[later], repeated[later] = None, earlier
        elif first.is_frozen or is_weak or (second.is_removed and verdict == prompts.SECOND):
            continue
        elif verdict == prompts.SECOND:
            standing[earlier] = None
        elif standing[earlier] == entries[compared].item and standing[later] == second.item:
            standing[earlier], standing[later] = None, from_json(verdict)
    return standing
