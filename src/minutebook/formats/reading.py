"""A transcript file as a meeting. Its layout is recognized from its content."""

import codecs
import json
import re

from minutebook.errors import InputError, TooLargeError
from minutebook.formats import docx_text, meeting_json
from minutebook.formats.readers import (
    automin,
    captions,
    jigasi_json,
    jigasi_text,
    meet,
    otter,
    teams,
    teams_older,
    typed,
    whisper,
    zoom,
)
from minutebook.formats.readers.turns import Line
from minutebook.meeting import Meeting

MAX_BYTES = 20_000_000
MAX_LINES = 1_000_000
HEAD_BYTES = 4096

# The first that recognizes a file reads it, so the most distinctive come first.
_LAYOUTS = (teams_older, captions, jigasi_text, zoom, automin, teams, meet, otter, typed)
_OTHER_DOCUMENTS = {
    b"%PDF-": "a PDF file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"{\\rtf": "an RTF file",
}
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_JSON = re.compile(r'\s*+(?:\{\s*+(?:["\'}]|\w+\s*:|$)|\[\s*+(?:[\[{"\]]|$))')
# The byte-order marks of files that were joined end to end, and a terminal's colour codes.
_UNSEEN = re.compile(r"\ufeff|\x1b\[[\d;]{0,20}m")
_WEB_PAGE = re.compile(r"\s*+<(?:!doctype|html|\?xml)", re.IGNORECASE)


def is_transcript(head: bytes) -> bool:
    """Whether a file's first 4 kB are those of text or a document, and not of audio or video."""
    marks = (docx_text.SIGNATURE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, *_OTHER_DOCUMENTS)
    if head.startswith(marks):
        return True
    # A recording's header has control bytes, even if silence follows.
    return not _CONTROLS.search(head[:64]) and len(_CONTROLS.findall(head)) <= len(head) // 50


def read(content: bytes) -> Meeting:
    """All of the file's speech, or an InputError. The caller adds the file's name."""
    text = text_of(content)
    if _JSON.match(text):
        return _from_json(text)
    if _WEB_PAGE.match(text):
        raise InputError("this is a web page or XML, not a transcript; save it as text or DOCX")
    lines = _lines(text)
    for layout in _LAYOUTS:
        if layout.recognizes(lines):
            meeting: Meeting = layout.read(lines)
            return meeting
    raise InputError(
        "not a transcript in a known layout: it has no captions, and too few of its lines start "
        'with a time or a speaker, as in "Ada: Good morning."'
    )


def text_of(content: bytes) -> str:
    """The text of a text file or a DOCX, whose paragraphs are parted by blank lines."""
    if len(content) > MAX_BYTES:
        raise TooLargeError(f"larger than {MAX_BYTES // 1_000_000} MB, the limit for a transcript")
    for signature, name in _OTHER_DOCUMENTS.items():
        if content.startswith(signature):
            raise InputError(f"this is {name}; save it as DOCX or as text")
    if content.startswith(docx_text.SIGNATURE):
        text = "\n\n".join(filter(None, map(str.strip, docx_text.paragraphs(content))))
    else:
        text = _decoded(content)
    if not text.strip():
        raise InputError("the file is empty")
    return text


def _decoded(content: bytes) -> str:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: not Unicode text; save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line}: holds zero bytes, so the file is damaged or is not text")
    return text


def _lines(text: str) -> list[Line]:
    lines: list[Line] = []
    previous = 0
    for number, raw in enumerate(_UNSEEN.sub("", text).replace("\xa0", " ").splitlines(), 1):
        if stripped := raw.strip():
            lines.append(Line(number, stripped, number - previous - 1))
            previous = number
            if len(lines) > MAX_LINES:
                raise TooLargeError(f"more than {MAX_LINES:,} lines, the limit for a transcript")
    return lines


def _from_json(text: str) -> Meeting:
    data = meeting_json.parse(text)
    if not (isinstance(data, dict) and "utterances" in data):
        if jigasi_json.recognizes(data):
            return jigasi_json.read(data)
        if whisper.recognizes(data):
            return whisper.read(data)
    return meeting_json.meeting_of(data)
