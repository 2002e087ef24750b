"""Tells from one line alone whether the decisions and actions are worth a look at once."""

from minutebook.meeting import Utterance
from minutebook.minutes.outcomes.cues import Cue
from minutebook.minutes.outcomes.frames import TASK_ACTS, Act
from minutebook.minutes.outcomes.moves import read_moves
from minutebook.minutes.outcomes.patterns import phrases
from minutebook.minutes.outcomes.people import People

_ANYONE = People([])
_SETTLING = {Cue.AGREE, Cue.SEAL, Cue.DROP, Cue.REVISE}
_FORMAL = phrases(
    r"motion|vot\w+|favou?r|oppos\w+|abst\w+|carrie[sd]|passe[sd]|fail(?:s|ed)|unanimous\w*"
    r"|action|decision|minutes?|record|note"
)


def may_settle(text: str) -> bool:
    """Of English. What it misses is found a little later."""
    return bool(_FORMAL.search(text)) or any(
        move.act in TASK_ACTS or (move.firm and move.act != Act.OTHER) or move.cues & _SETTLING
        for move in read_moves(Utterance(id="", text=text), _ANYONE)
    )
