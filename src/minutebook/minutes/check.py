"""The one check that every sentence passes, whichever feature or person wrote it.

First it gets its sources, which must hold its names, figures and units. Then the judge reads it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

from minutebook.meeting import Motion
from minutebook.minutes import prompts
from minutebook.minutes.excerpts import Excerpt, Line
from minutebook.minutes.items import Item, Kind
from minutebook.models.language import Judge
from minutebook.text import units
from minutebook.text.content import terms
from minutebook.text.frequency import frequency
from minutebook.text.numbers import figures, large_scales, possible_figures
from minutebook.text.words import (
    QUESTION_MARKS,
    UNSPACED,
    base_language,
    sentences,
    without_accents,
)

# The judge's chances, chosen on held-out lessons.
FALSE_BELOW = 0.5
DOUBTFUL_BELOW = 0.85
MOST_CHARACTERS = 700
# "None", "a" and "both" are figures too, so these are left to the judge.
_UNSPOKEN_FIGURES = {"0", "1", "2"}
# A word this common has a capital because it opens the sentence.
_COMMON = 1e-6
# And this common an owner is "Everyone".
_NO_NAME = 2e-4
_LETTERS = re.compile(rf"(?:(?![{UNSPACED}])[^\W\d_])+")
_SIGN = re.compile(r"[€£$] ?(?=\d)|(?<=\d) ?[€£$]")

# What an item says exactly, and a test of whether a text says so too.
_Fact = tuple[str, Callable[[str], bool]]


@dataclass(frozen=True)
class Verdict:
    item: Item
    """With its sources, and without a deadline, count or currency sign that they lack."""
    missing: str | None
    """A name, figure or unit of the item that is in no line."""
    chance: float
    """That it is true."""

    @property
    def passes(self) -> bool:
        return self.chance >= FALSE_BELOW


def check(judge: Judge, claims: Sequence[tuple[Excerpt, Item]]) -> list[Verdict]:
    """Returns a verdict on each item. Those about one excerpt are quickest side by side."""
    cited = [(excerpt, *with_sources(excerpt, item)) for excerpt, item in claims]
    asked = [prompts.verdict(excerpt, item) for excerpt, item, missing in cited if not missing]
    chances, verdicts = iter(judge.chances(asked)), []
    for excerpt, item, missing in cited:
        chance = 0.0 if missing else next(chances)
        if chance >= FALSE_BELOW and item.motion:
            item = replace(item, motion=_judged_motion(judge, excerpt, item.motion))
        verdicts.append(Verdict(replace(item, doubtful=chance < DOUBTFUL_BELOW), missing, chance))
    return verdicts


def with_sources(excerpt: Excerpt, item: Item) -> tuple[Item, str | None]:
    """Returns the item citing all the lines that it needs, and the first fact that none holds."""
    language = excerpt.language
    whole = " ".join([excerpt.subject, *map(_said, excerpt.lines)])
    item = _without_unsaid(item, excerpt, whole)
    if len(item.wording) > MOST_CHARACTERS:
        return item, f"{item.text[:40]}…"
    cited = [
        line for line in excerpt.lines if line.sources and set(line.sources) <= {*item.sources}
    ]
    own = terms(item.wording, language)
    added: list[str] = []

    def uncovered() -> set[str]:
        return own.difference(*(terms(_said(line), language) for line in cited))

    def add_best(lines: Sequence[Line], least: int) -> bool:
        wanted = uncovered()
        gains = {line: len(wanted & terms(line.text, language)) for line in reversed(lines)}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] < least:
            return False
        cited.append(best)
        added.extend(best.sources)
        return True

    def bears_on_it(place: int) -> bool:
        """Without this, any line of a speaker's would make whatever the item says theirs."""
        line, asked = excerpt.lines[place], excerpt.lines[place - 1]
        answers = place > 0 and asked in cited and asked.text.endswith(QUESTION_MARKS)
        return answers or bool(uncovered() & terms(line.text, language))

    while add_best(excerpt.lines, 2 if cited else 1):
        pass
    missing = None if cited else item.text
    for name, is_in in [*_facts(item, language), *_speakers(item, excerpt)]:
        if not is_in(" ".join(map(_said, cited))):
            holding = [
                line
                for place, line in enumerate(excerpt.lines)
                if is_in(line.text) or (is_in(line.label) and bears_on_it(place))
            ]
            if not (add_best(holding, 0) or is_in(excerpt.subject)):
                missing = missing or name
    return replace(item, sources=list(dict.fromkeys([*item.sources, *added]))), missing


def without_stray_sources(excerpt: Excerpt, item: Item) -> Item:
    """Drops the cited lines that come well before any that shares a term with the item.

    A model is apt to cite the first line that it read. A question may lead up to an item, and
    agreement may follow it at any distance, so those stay.
    """
    own, language = terms(item.wording, excerpt.language), excerpt.language
    cited = {at: line for at, line in enumerate(excerpt.lines) if {*line.sources} & {*item.sources}}
    first = next((at for at, line in cited.items() if own & terms(_said(line), language)), 0)
    kept = {source for at, line in cited.items() if at >= first - 1 for source in line.sources}
    return replace(item, sources=[source for source in item.sources if source in kept])


def _judged_motion(judge: Judge, excerpt: Excerpt, motion: Motion) -> Motion | None:
    """Its counts have been judged in the decision's text. The rest is judged here."""
    claims = {
        "result": f"The motion was {motion.result}.",
        "mover": f"{motion.mover} moved the motion.",
        "seconder": f"{motion.seconder} seconded the motion.",
    }
    names = [name for name in claims if getattr(motion, name)]
    chances = judge.chances([prompts.verdict(excerpt, Item("point", claims[n])) for n in names])
    false = [name for name, chance in zip(names, chances, strict=True) if chance < FALSE_BELOW]
    return None if "result" in false else motion.model_copy(update=dict.fromkeys(false))


def _said(line: Line) -> str:
    return f"{line.label}: {line.text}"


def _facts(item: Item, language: str) -> Iterator[_Fact]:
    text = ". ".join(filter(None, (item.text, item.due)))
    for figure in dict.fromkeys(figures(text, language)):
        if figure not in _UNSPOKEN_FIGURES:
            yield figure, partial(_holds, possible_figures, language, figure)
    for scale in large_scales(text):
        yield scale, partial(_has_word, "", scale[:5])
    for unit in sorted(units.measures(text, language)):
        yield unit.rpartition("-")[2], partial(_holds, units.units, language, unit)
    # English gives these a capital, and has "may" and "march" as verbs.
    if base_language(language) != "en":
        for day in sorted(units.calendar_words(text, language)):
            yield day, partial(_has_word, language, day)
    owners = [
        word for word in _capitalized(item.owner or "") if frequency(word, language) < _NO_NAME
    ]
    for name in [*names_in(text, language), *owners[:1]]:
        yield name, partial(_has_word, language, name)


def _speakers(item: Item, excerpt: Excerpt) -> Iterator[_Fact]:
    """A speaker's name may be a common word, or differ from another's only in its number."""
    for label in dict.fromkeys(line.label for line in excerpt.lines if len(line.label) > 1):
        is_named = re.compile(rf"(?<!\w){re.escape(label)}(?!\w)").search
        if label.lower() not in get_args(Kind) and is_named(item.wording):
            called = label if label[-1].isdigit() else label.split()[0]
            yield (
                label,
                partial(_has_word, "en" if label[-1].isdigit() else excerpt.language, called),
            )


def _holds(find: Callable[[str, str], set[str]], language: str, fact: str, text: str) -> bool:
    return fact in find(text, language)


def _has_word(language: str, word: str, text: str) -> bool:
    """Outside English its ending may differ, as many languages decline names."""
    word = without_accents(word)
    start = re.escape(word[: max(3, min(len(word) - 3, 5))])
    if base_language(language) == "en":
        start = f"{re.escape(word.removesuffix('s'))}s?(?![a-z])"
    return bool(re.search(rf"(?<![a-z]){start}", without_accents(text)))


def _capitalized(text: str) -> list[str]:
    return [word for word in _LETTERS.findall(text) if word[0].isupper() and len(word) > 1]


def names_in(text: str, language: str) -> Iterator[str]:
    """German gives every noun a capital, which leaves its names to the judge."""
    if base_language(language) == "de":
        return
    text = units.without_measures(text, language)
    for sentence in (part for each in sentences(text, language) for part in each.split(": ")):
        for word in _capitalized(sentence):
            opens = sentence.lstrip("“\"'(¿¡").startswith(word)
            if not opens or (base_language(language) == "en" and frequency(word, "en") < _COMMON):
                yield word


def _without_unsaid(item: Item, excerpt: Excerpt, whole: str) -> Item:
    """What can be left empty is left empty, rather than costing the whole item."""
    language, said = excerpt.language, units.units(whole, excerpt.language)
    text = _SIGN.sub(lambda sign: sign[0] * (units.units(sign[0], language) <= said), item.text)
    due, motion = item.due, item.motion
    if due and not all(is_in(whole) for _, is_in in _facts(Item("point", f"- {due}"), language)):
        due = None
    if motion:
        # Each count must stand in the text, and in this order.
        written = iter(figures(text, language))
        counts = {name: getattr(motion, name) for name in ("in_favour", "against", "abstain")}
        unsaid = [name for name, n in counts.items() if n is not None and f"{n}" not in written]
        people = {"mover": motion.mover, "seconder": motion.seconder}
        unsaid += [
            name for name, who in people.items() if who and not _has_word(language, who, whole)
        ]
        motion = motion.model_copy(update=dict.fromkeys(unsaid))
    return replace(item, text=text, due=due, motion=motion, owner=_speaker(item.owner, excerpt))


def _speaker(owner: str | None, excerpt: Excerpt) -> str | None:
    """Returns "Ada Novak" for "Ada", if only one speaker is called that."""
    called = {line.label for line in excerpt.lines if owner in line.label.split()[:1]}
    return called.pop() if len(called) == 1 else owner
