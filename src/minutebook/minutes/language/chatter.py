"""Finds the English statements that are not the meeting's business."""

import re
from collections.abc import Sequence

from minutebook.minutes.language.statements import Statement

# Small talk is taken to go on for this many statements after its last sign.
REACH = 4

_SOCIAL = re.compile(
    r"\b(?:how(?: was| were|'s|'re| is| are| did) (?:your|you|everyone|things|life)"
    r"|how(?:'s| is| are| was) the (?:family|kids|baby|dog|weather|trip|holiday|vacation)"
    r"|(?:good|nice|lovely|great|quiet|your|my) (?:weekend|holiday|vacation|birthday)"
    r"|(?:did|have) (?:you|anyone|anybody) (?:watch|catch|seen? (?:the"
    r"|that) (?:game|match|film|movie))"
    r"|weather|(?:it's|it is|it was|been|still) (?:so |really )?(?:raining|pouring|snowing|freezing"
    r"|sunny|boiling|cold|hot)|(?:grab|get|make|need) (?:a|some|another|my) (?:coffee|tea)"
    r"|my (?:kids?|son|daughter|wife|husband|partner|dog|cat|mum|mom|dad|sister|brother|in-laws)"
    r"|(?:train|bus|flight) was (?:late|delayed|cancelled)|traffic was|stuck in traffic"
    r"|(?:sorry|apologies),? (?:I'm|for being) late|happy birthday|what a (?:game|match))\b",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(
    r"\b(?:on mute|(?:un)?muted|you(?:'re| are) (?:frozen|breaking up)|you froze|shar\w+ my screen"
    r"|(?:see|hear) (?:me|you|my screen)|my (?:camera|mic|microphone|headset|wi-?fi|connection)"
    r"|wait(?:ing)? (?:for (?:the others|everyone|people)|a (?:minute|moment))|we're all here"
    r"|(?:let's|we can|shall we|should we) (?:get started|start|begin|wrap up"
    r"|move on)(?=[.,?!]| then)"
    r"|anything else|next slide|that's (?:it|all) (?:for|from))\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:was|were|went|had|did|took|watched|loved?|nice|lovely|fun)\b", re.I)
_BUSINESS = re.compile(
    r"\b(?:we(?:'ll| will| need| must| have to| decided| agreed)|needs? to be|deadline|budget"
    r"|agenda|item|customers?|clients?|project|(?:can|could) you|cancel\w*|postpon\w+|delay\w*"
    r"|let's (?:start|begin|talk|get))\b",
    re.IGNORECASE,
)


def chatter(passage: Sequence[Statement]) -> set[int]:
    """The places of small talk and of sound checks."""
    found, until = set(), -1
    texts = [statement.text.replace("’", "'") for statement in passage]
    social = [bool(_SOCIAL.search(text)) for text in texts]
    for index, text in enumerate(texts):
        if _HOUSEKEEPING.search(text):
            found.add(index)
        elif _BUSINESS.search(text):
            until = -1
        elif social[index] or index <= until:
            found.add(index)
            # One remark is only an aside; a question or a second remark makes a conversation.
            talk = (
                passage[index].is_question or sum(social[max(0, index - REACH) :][: 2 * REACH]) > 1
            )
            if (social[index] and talk) or (index <= until and _PERSONAL.search(text)):
                until = index + REACH
    return found
