"""The JSON of Whisper and its kin: OpenAI's service, WhisperX and whisper.cpp."""

from typing import Any

from pydantic import AliasPath, Field

from minutebook.errors import InputError
from minutebook.formats import meeting_json
from minutebook.formats.readers.turns import Turn, meeting_of
from minutebook.languages import LANGUAGES
from minutebook.meeting import Meeting, Record, Seconds


class _Segment(Record):
    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None


class _Result(Record):
    language: str = ""
    segments: list[_Segment] = Field(fail_fast=True)


class _CppSegment(Record):
    text: str
    start_ms: Seconds = Field(validation_alias=AliasPath("offsets", "from"))
    end_ms: Seconds = Field(validation_alias=AliasPath("offsets", "to"))


class _CppResult(Record):
    language: str = Field("", validation_alias=AliasPath("result", "language"))
    transcription: list[_CppSegment] = Field(fail_fast=True)


def recognizes(data: Any) -> bool:
    return isinstance(data, dict) and ("segments" in data or "transcription" in data)


def read(data: dict[str, Any]) -> Meeting:
    if "segments" in data:
        # Only what is used is checked: Whisper writes NaN among its scores.
        if isinstance(data["segments"], list):
            data = data | {"segments": [_without_scores(entry) for entry in data["segments"]]}
        result = meeting_json.validated(_Result, data)
        language = result.language
        turns = [Turn(s.speaker, s.start, s.end, [s.text]) for s in result.segments]
    else:
        cpp = meeting_json.validated(_CppResult, data)
        language = cpp.language
        turns = [
            Turn(None, s.start_ms / 1000, s.end_ms / 1000, [s.text]) for s in cpp.transcription
        ]
    for turn in turns:
        if turn.start is not None and turn.end is not None:
            turn.end = max(turn.start, turn.end)
    return meeting_of(turns, language=_code(language))


def _without_scores(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    return {key: value for key, value in entry.items() if key in _Segment.model_fields}


def _code(language: str) -> str | None:
    """OpenAI's service gives the language's name."""
    if not (given := language.strip().lower()):
        return None
    for code, name in LANGUAGES.items():
        if given == name.lower() or given.split("-")[0] == code:
            return code
    raise InputError(f"language: {language[:40]!r} is not a code such as en")
