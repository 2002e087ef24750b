"""Suggests a transcript's decisions and actions, for the worker and the commands alike."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, TypeVar

from minutebook.meeting import Action, Decision, Meeting, Utterance
from minutebook.minutes.outcomes.finder import Finder
from minutebook.minutes.outcomes.outcome import Outcome
from minutebook.minutes.points import Writer
from minutebook.minutes.summarizers.chat_summarizer import ChatSummarizer

_Item = TypeVar("_Item", Decision, Action)


def suggest(
    utterances: Sequence[Utterance],
    finder: Finder,
    writer: Writer | None,
    language: str,
    started_at: datetime | None,
    memo: dict[str, Any],
) -> list[Outcome]:
    talk = [utterance for utterance in utterances if utterance.kind != "gap"]
    chat = writer.chat if isinstance(writer, ChatSummarizer) else None
    return finder.find(talk, language=language, started_at=started_at, memo=memo, chat=chat)


def with_suggestions(meeting: Meeting, finder: Finder, writer: Writer | None) -> Meeting:
    """A file's decisions and actions, suggested anew around those that a person has touched."""
    found = suggest(meeting.utterances, finder, writer, meeting.language, meeting.started_at, {})
    items = {
        "decisions": _merged(
            Decision, meeting.decisions, [o for o in found if o.kind == "decision"]
        ),
        "actions": _merged(Action, meeting.actions, [o for o in found if o.kind == "action"]),
    }
    return meeting.model_copy(update=items)


def _merged(shape: type[_Item], given: list[_Item], found: list[Outcome]) -> list[_Item]:
    kept = [item for item in given if item.edited or item.status != "suggested"]
    covered = {source for item in kept for source in item.sources}
    taken, letter = {item.id for item in kept}, shape.__name__[0].lower()
    ids = (id_ for number in itertools.count(1) if (id_ := f"{letter}{number}") not in taken)
    new = [outcome for outcome in found if outcome.sources[0] not in covered]
    return kept + [shape.model_validate(asdict(outcome) | {"id": next(ids)}) for outcome in new]
