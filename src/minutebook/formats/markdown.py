"""The minutes as Markdown, with the transcript that they cite."""

import re
from collections.abc import Sequence
from datetime import datetime

from minutebook.formats.lines import clock, credit, one_line, spoken
from minutebook.meeting import Action, Meeting, Point, Utterance

# Inline markup of CommonMark and of GitHub (tables, strike-through, maths), then block markers.
_INLINE = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)")
_LIST_MARKER = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+]))")


def write(meeting: Meeting) -> str:
    utterances = spoken(meeting)
    line_of = {utterance.id: number for number, utterance in enumerate(utterances, 1)}

    def cited(text: str, sources: Sequence[str]) -> str:
        numbers = sorted({line_of[source] for source in sources if source in line_of})
        return f"- {text} {_citation(numbers, utterances)}".rstrip()

    points = [cited(_point(p), p.sources) for p in meeting.points if one_line(p.text)]
    sections = {
        "Agenda": "\n".join(f"- {escape(item)}" for item in meeting.agenda),
        "Overview": escape(meeting.overview),
        "Minutes": "\n".join(points) or "No points.",
        "Decisions": "\n".join(
            cited(_noted(d.text, [d.status]), d.sources) for d in meeting.decisions
        ),
        "Actions": "\n".join(cited(_action(a), a.sources) for a in meeting.actions),
        "Transcript": "\n".join(f"{n}. {_line(u)}" for n, u in enumerate(utterances, 1))
        or "Nothing was said.",
    }
    blocks = [f"# {escape(meeting.title) or 'Meeting'}"]
    if meeting.started_at:
        blocks.append(f"**Date:** {_date(meeting.started_at)}")
    if present := dict.fromkeys(escape(attendee.name) for attendee in meeting.attendees):
        blocks.append(f"**Present:** {', '.join(present)}")
    if speakers := [s for s in dict.fromkeys(escape(u.speaker) for u in utterances) if s]:
        blocks.append(f"**Speakers:** {', '.join(speakers)}")
    blocks += [f"## {heading}\n\n{body}" for heading, body in sections.items() if body]
    return "\n\n".join(blocks) + "\n"


def escape(text: str | None) -> str:
    return _LIST_MARKER.sub(r"\g<0>\\", _INLINE.sub(r"\\\g<0>", one_line(text)))


def _date(moment: datetime) -> str:
    text = moment.isoformat(" ", "minutes")
    return f"{text[:16]} UTC{text[16:]}".removesuffix("+00:00")


def _point(point: Point) -> str:
    # Once a person has reworded a quotation, it may no longer be what was said.
    label = "*Quoted:* " if point.quotation and not point.edited else ""
    return label + escape(point.text)


def _action(action: Action) -> str:
    due_date = action.due_date.isoformat() if action.due_date else None
    return _noted(action.text, [action.owner, action.due, due_date, action.status])


def _noted(text: str, notes: Sequence[str | None]) -> str:
    return f"{escape(text)} — {', '.join(escape(note) for note in notes if note)}"


def _citation(numbers: Sequence[int], utterances: Sequence[Utterance]) -> str:
    """`*(00:04:10, lines 7–9, 12)*`: when the first source starts, and where they all are."""
    if not numbers:
        return ""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    lines = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    starts = [start for n in numbers if (start := utterances[n - 1].start) is not None]
    time = f"{clock(min(starts))}, " if starts else ""
    return f"*({time}{'lines' if len(numbers) > 1 else 'line'} {lines})*"


def _line(utterance: Utterance) -> str:
    time = "" if utterance.start is None else f"`{clock(utterance.start)}` "
    speaker = escape(credit(utterance))
    return f"{time}{f'**{speaker}:** ' if speaker else ''}{escape(utterance.text)}"
