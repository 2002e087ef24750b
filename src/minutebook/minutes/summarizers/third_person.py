"""English speech in the third person, so that a model need not work out who "I" and "we" are."""

import re

from minutebook.minutes.language.statements import Statement

_CONTRACTED = {"'m": " is", "'re": " is", "'ve": " has", "'ll": " will", "'d": " would"}
_IRREGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_IRREGULAR |= {"aren't": "isn't", "weren't": "wasn't", "haven't": "hasn't", "don't": "doesn't"}
_REGULAR = {
    *("need", "want", "think", "know", "use", "make", "get", "take", "keep", "like", "see", "say"),
    *("agree", "start", "decide", "prefer", "suggest", "propose", "move", "hope", "plan", "ship"),
    *("accept", "look", "give", "come", "meet", "stick", "choose", "expect", "add", "pay", "find"),
}
_AFTER = r"('(?:m|re|ve|ll|d))?\b((?: (?:also|just|really|still|only|already|then|now|\w+ly))*)"
_I = re.compile(rf"\bI{_AFTER}( [\w']+)?")
_WE = re.compile(rf"(?<![Dd]o )(?<![Aa]re )\b[Ww]e(?! (?:all|both|each)\b){_AFTER}( [\w']+)?")
_LET_US = re.compile(r"^Let's(?! (?:say|see)\b)")


def as_team(text: str) -> str:
    """ "We need" becomes "The team needs". A small model would give that need to the speaker."""
    text = _LET_US.sub("We should", text.replace("’", "'"))
    text = _WE.sub(lambda found: _with_verb("the team", found), text, count=1)
    text = re.sub(
        r"\b[Ww]e\b", "they" if "the team" in text else "we", re.sub(r"\bus\b", "the team", text)
    )
    text = re.sub(r"\b[Oo]ur\b", "the", text)
    return text[:1].upper() + text[1:] if re.match(r"they?\b", text) else text


def reported(statement: Statement) -> str:
    """ "Ben says that Ben will call." Clumsy, but an entailment model reads it well."""
    speaker, text = statement.speaker, as_team(statement.text)
    if not speaker:
        return text
    text = _I.sub(lambda found: _with_verb(speaker, found), text)
    text = re.sub(r"\b(?:(me)|[Mm]y)\b", lambda my: speaker if my[1] else f"{speaker}'s", text)
    if statement.is_question:
        return f"{speaker} asks: {text}"
    text = re.sub(
        r"^(?:The|They|A|It|If|There|That|This|You|Maybe)\b", lambda m: m[0].lower(), text
    )
    return f"{speaker} says that {text}"


def _with_verb(subject: str, found: re.Match[str]) -> str:
    contracted, adverbs, verb = found[1], found[2], (found[3] or "").strip()
    if not contracted:
        verb = _IRREGULAR.get(verb) or (f"{verb}s" if verb in _REGULAR else verb)
    return f"{subject}{_CONTRACTED.get(contracted, '')}{adverbs} {verb}".rstrip()
