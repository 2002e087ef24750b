"""`Name: text`, as people type it and as our own TXT has it, with or without times."""

import re
from collections import Counter
from collections.abc import Sequence

from minutebook.errors import InputError
from minutebook.formats.readers import names
from minutebook.formats.readers.turns import (
    Line,
    Turn,
    count_from_the_start,
    ends_sentence,
    meeting_of,
    opening,
    seconds,
)
from minutebook.meeting import Meeting

_TIME = r"\d{1,4}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?: ?[AaPp][Mm]\b)?"
_TIME_FIRST = re.compile(
    rf"([\[(])?({_TIME})(?: ?(?:-->|[-–]) ?{_TIME})?(?(1)[\])]:?|(?=\s|$))\s*+(?:[-–|]\s++)?"
)
_BARE_TIME = re.compile(_TIME)
_TIME_AFTER_NAME = re.compile(rf"([^:\[]{{1,100}}?) ?[\[(]({_TIME})[\])](?::|$)")
_MARKDOWN = re.compile(r"^#{1,6} |^\*(?=[^* ].*\*$)| \{#[\w:-]{1,80}\}$")
_BOLD = re.compile(r"^([-*] |\[[\d:]{4,9}\] )?\*\*([^*]{1,300})\*\*")
_RULE = re.compile(r"[-_=* ]{3,}")
_TITLE_FIELD = re.compile(r"(?:title|meeting|subject|topic): *", re.IGNORECASE)
_OF_A_MEETING = re.compile(
    r"\d|\b(?:board|call|committee|council|meeting|minutes|planning|project|review|sync|team"
    r"|transcript|workshop)\b",
    re.IGNORECASE,
)
_GREETING = re.compile(r"(?:good|hello|hey|hi|morning|ok|thanks?|welcome|yes)\b", re.IGNORECASE)
_CITATION = re.compile(r"\((?:quoted|\d\d:\d\d:\d\d|lines? \d)[^()]{0,200}\)\*?$")
_TITLE_CHARACTERS = 120
_FIELD_LINES = 20


def recognizes(lines: Sequence[Line]) -> bool:
    """A letter or a report has the odd colon too, but most of its text comes before or between."""
    marked = [
        turn for turn in turns(without_markdown(lines)) if turn.speaker or turn.start is not None
    ]
    recurring = len({turn.speaker for turn in marked}) < len(marked)
    spoken = sum(len(turn.parts) for turn in marked)
    dense = len(marked) * (20 if recurring else 4) >= len(lines)
    # Settings have colons too, but no names, times or sentences.
    is_talk = recurring or any(
        not turn.speaker or names.is_name(turn.speaker) or ends_sentence(turn.text)
        for turn in marked
    )
    return is_talk and dense and (len(lines) - spoken <= 20 or 2 * spoken >= len(lines))


def read(lines: Sequence[Line]) -> Meeting:
    lines = without_markdown(lines)
    if any(line.text == "Discussion" for line in lines) and any(
        _CITATION.search(line.text[-300:]) for line in lines
    ):
        raise InputError("these are minutes, not a transcript; import the meeting's JSON instead")
    found = turns(lines)
    first = lines[0].text
    spoken = next((turn.parts[0] for turn in found if turn.parts), "")
    is_title = len(first) <= _TITLE_CHARACTERS and not (
        first.endswith((spoken, ":")) or _timed(lines[0])[0]
    )
    return meeting_of(found, title=_TITLE_FIELD.sub("", first, count=1) if is_title else "")


def without_markdown(lines: Sequence[Line]) -> list[Line]:
    """Without rules, and the marks of a heading or of bold type at the start of a line."""
    plain = []
    for line in lines:
        text = line.text
        if text[0] in "#*-_=[":
            text = _BOLD.sub(r"\1\2", _MARKDOWN.sub("", text)).strip()
        if text and not _RULE.fullmatch(text):
            plain.append(line if text == line.text else line._replace(text=text))
    return plain


def turns(lines: Sequence[Line], *, wrapped: bool = True) -> list[Turn]:
    """A line with no name and no time goes on from the one above. A time alone heads the turns."""
    timed = [_timed(line) for line in lines]
    wrapped = wrapped and not all(time for time, _ in timed)
    texts = iter(names.attribute([text for _, text in timed if text], wrapped=wrapped))
    said = [next(texts) if text else names.Said(None, "") for _, text in timed]
    if wrapped and _opens_with_a_title(said) and not timed[0][0]:
        said[0] = names.Said(None, lines[0].text)
    for index in _fields(said) if wrapped else ():
        if not timed[index][0]:
            said[index] = names.Said(None, lines[index].text)
    stamped = 2 * sum(1 for line in lines if _BARE_TIME.match(line.text)) > len(lines)
    # One time on a line of its own is when the meeting was held.
    alone = [time for time, text in timed if time and not text]
    heads_turns = len(alone) > 1 or any(time.startswith("00:") for time in alone)
    before: list[Line] = []
    found: list[Turn] = []
    heading: float | None = None
    for line, (time, _), (speaker, text) in zip(lines, timed, said, strict=True):
        if time and not (speaker or text):
            heading = seconds(time, line) if heads_turns else None
        # A wrapped line may well begin "10:30 on Friday".
        elif speaker or (time and (stamped or line.text[0] in "[(")):
            found.append(Turn(speaker, seconds(time, line) if time else heading, parts=[text]))
        elif found:
            found[-1].parts.append(line.text)
        elif heading is None:
            before.append(line)
        else:
            found.append(Turn(None, heading, parts=[line.text]))
    count_from_the_start(found)
    return opening(before) + found


def _timed(line: Line) -> tuple[str | None, str]:
    if found := _TIME_FIRST.match(line.text):
        return found[2], line.text[found.end() :]
    if (found := _TIME_AFTER_NAME.match(line.text)) and names.is_name(found[1]):
        return found[2], f"{found[1]}: {line.text[found.end() :]}"
    return None, line.text


def _opens_with_a_title(said: Sequence[names.Said]) -> bool:
    """`Roof Committee: March meeting` is no sentence, unlike the rest, and never speaks again."""
    if len(said) < 3 or not said[0].speaker:
        return False
    (label, text), rest = said[0], [each for each in said[1:] if each.text]
    return (
        0 < len(text.split()) <= 8
        and not ends_sentence(text)
        and bool(_OF_A_MEETING.search(f"{label} {text}") or not names.is_name(label or ""))
        and all(each.speaker != label for each in rest)
        and 2 * sum(ends_sentence(each.text) for each in rest) > len(rest)
    )


def _fields(said: Sequence[names.Said]) -> list[int]:
    """The places of `Chair: Ada Novak` and its like above the talk, in any language.

    Such a label never speaks again, and has names or numbers after it where the rest has sentences.
    """
    counts = Counter(each.speaker for each in said if each.speaker)
    places: list[int] = []
    for index, (label, text) in enumerate(said[:_FIELD_LINES]):
        if not label:
            if places and ends_sentence(text):
                return []  # a turn that went on
            continue
        is_capital = text[:1].isupper() or text[:1].isdigit()
        is_value = is_capital and (names.is_name(text) or not any(map(str.isalpha, text)))
        is_more_than_a_word = " " in text or text in counts or bool(places)
        is_speech = counts[label] > 1 or ends_sentence(text) or _GREETING.match(text)
        if is_speech or not (is_value and is_more_than_a_word):
            break
        places.append(index)
    rest = [each for each in said[max(places, default=0) + 1 :] if each.text]
    is_talk = len(counts) < counts.total()
    return places if is_talk and 2 * sum(ends_sentence(s.text) for s in rest) > len(rest) else []
