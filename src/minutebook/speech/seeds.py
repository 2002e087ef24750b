"""The terms that a glossary starts with: the participants' names, and those in the agenda."""

import re
from collections.abc import Iterable, Iterator

from minutebook.meeting import Term

LONGEST_TERM = 80

_UNNAMED = re.compile(r"Speaker \d+")
_ASIDE = re.compile(r"\([^)]*\)|\[[^]]*\]")  # "Ada (she/her)", "Ben [guest]"
_WORD = re.compile(r"\w+(?:[-.]\w+)*")
# A capital at the start of an item, or in a heading, does not make these names.
_AGENDA_WORDS = frozenset(
    """about action actions adjourn adjournment agenda and any aob apologies approval approve
    budget business call chair check closing committee date decide decision decisions demo discuss
    discussion finance financial follow follow-up for from goals hiring how intro introduction
    introductions issues item items last matters meeting minutes new next notes old open opening
    order other our overview plan planning plans previous progress project proposal questions
    recap release report reports review risks roadmap schedule status steps summary team the
    timeline treasurer update updates vote welcome what when who why with wrap wrap-up""".split()  # noqa: SIM905
)


def seeds(names: Iterable[str], agenda: Iterable[str]) -> list[Term]:
    found: dict[str, Term] = {}
    for term in (*_of_names(names), *_of_agenda(agenda)):
        if len(term.text) <= LONGEST_TERM and any(map(str.isalpha, term.text)):
            found.setdefault(term.text.casefold(), term)
    return list(found.values())


def _of_names(names: Iterable[str]) -> Iterator[Term]:
    for name in names:
        if not _UNNAMED.fullmatch(name):
            yield Term(text=" ".join(_ASIDE.sub(" ", name).split()), source="name")


def _of_agenda(agenda: Iterable[str]) -> Iterator[Term]:
    for item in agenda:
        for word in _WORD.findall(item):
            if len(word) > 2 and word != word.lower() and word.lower() not in _AGENDA_WORDS:
                yield Term(text=word, source="agenda")
