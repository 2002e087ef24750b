"""A chat model writes an answer from what the search found. It is checked like any other."""

from pydantic import BaseModel

from minutebook.minutes.chat import ChatModel
from minutebook.minutes.grounding.checking import fault
from minutebook.minutes.grounding.form import is_well_formed, tidy
from minutebook.minutes.grounding.judge import Judge
from minutebook.minutes.language.statements import Statement
from minutebook.minutes.questions.searching import MOST_TOLD, Found
from minutebook.minutes.summarizers.chat_summarizer import MAX_CHARACTERS, Claim
from minutebook.minutes.talk import Talk
from minutebook.minutes.writing import Part, quoted

# How many statements it sees on each side of a find.
BEFORE, AFTER = 2, 5

_INSTRUCTIONS = (
    "You answer `question` from `lines`, which are excerpts of a meeting, and from nothing else."
    " Write at most `most_sentences` short sentences, the most important first, in the third"
    " person, in the language whose ISO 639-1 code is `language`. For each, first give the numbers"
    " of the few lines that it rests on. Keep close to the speakers' words, and keep names, numbers"
    " and dates as they were said. A suggestion stays a suggestion. Where something was changed or"
    " turned down, give what came of it. If the lines do not answer it, give no sentences."
)


class _Answer(BaseModel):
    sentences: list[Claim]


def ask_chat(
    chat: ChatModel, question: str, found: Found, talk: Talk, judge: Judge | None
) -> list[Part]:
    """Empty if the model finds no answer. A sentence that fails gives way to a quotation."""
    shown, most = _excerpts(found, talk), max(MOST_TOLD, len(found.told))
    data = {
        "question": question,
        "language": talk.language,
        "most_sentences": most,
        "lines": [
            {"number": number, "speaker": each.speaker, "text": each.text}
            for number, each in enumerate(shown, 1)
        ],
    }
    claims = chat.ask(_INSTRUCTIONS, data, _Answer).sentences[:most]
    parts = []
    for claim in claims:
        said = [
            shown[number - 1] for number in sorted(set(claim.lines)) if 0 < number <= len(shown)
        ]
        sentence = tidy(claim.text, said, talk.language)
        if (
            said
            and is_well_formed(sentence, said, talk.language)
            and fault(sentence, said, talk.language, judge) is None
        ):
            parts.append(Part(sentence, said, quotation=False))
    told = {statement for part in parts for statement in part.said}
    untold = [pick for pick in found.told if pick.statement not in told]
    return parts + [quoted(pick.excerpt) for pick in untold[: len(claims) - len(parts)]]


def _excerpts(found: Found, talk: Talk) -> list[Statement]:
    """The finds, then their neighbours, the nearest first, for as long as there is room."""
    place_of = {pick.statement: place for place, pick in enumerate(talk.picks)}
    finds = [place_of[pick.statement] for pick in (*found.told, *found.related)]
    steps = sorted(range(-BEFORE, AFTER + 1), key=abs)
    kept, room = [], 2 * MAX_CHARACTERS
    for place in dict.fromkeys(find + step for step in steps for find in finds):
        if 0 <= place < len(talk.picks) and room > 0:
            kept.append(place)
            room -= len(talk.text([place])) + 30
    return [talk.picks[place].statement for place in sorted(kept)]
