"""AutoMin and ELITR: `(PERSON3) text`, a sentence a line, with tags for what is not speech."""

import re
from collections.abc import Sequence

from minutebook.formats.readers import names
from minutebook.formats.readers.turns import Line, Turn, ends_sentence, meeting_of, opening
from minutebook.meeting import Meeting

# In square brackets, a person is spoken of.
_SPEAKER = re.compile(r"\(\s?(PERSON\s?\d{0,9})\s?\):?")
_TAG = re.compile(r" ?</?[^\W\d][\w -]{0,40}/?>([.,?!])?")


def recognizes(lines: Sequence[Line]) -> bool:
    marked = sum(1 for line in lines if _SPEAKER.match(line.text))
    return marked > 0 and 2 * marked >= names.count_named([line.text for line in lines])


def read(lines: Sequence[Line]) -> Meeting:
    before: list[Line] = []
    turns: list[Turn] = []
    for line in lines:
        text = _TAG.sub(lambda tag: tag[1] or " ", line.text).strip()
        if marker := _SPEAKER.match(text):
            turns.append(Turn(marker[1], parts=[text[marker.end() :]]))
        elif not turns:
            before.append(line._replace(text=text))
        elif text[:1].islower() and not ends_sentence(turns[-1].parts[-1]):
            turns[-1].parts.append(text)
        elif text.strip(".,?! "):
            turns.append(Turn(turns[-1].speaker, parts=[text]))
    # The corpus has no titles, and some of its transcripts open without a speaker.
    return meeting_of(opening(before, fewest_words=1) + turns)
