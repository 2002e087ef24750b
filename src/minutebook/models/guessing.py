"""Guesses a model's next tokens from its own prompt, as minutes reuse the words of the talk.

Checking a few tokens at once costs little more than writing one. A guess stands only if the
model chooses it too, so an answer changes only where rounding tips a close call.
"""

# For a match of one, two and three tokens. The longer it is, the likelier it goes on.
_GUESSED = (2, 4, 7)
MOST_GUESSED = _GUESSED[-1]


def guess(tokens: list[int]) -> list[int]:
    """Returns what followed when the tokens last ended as they do now."""
    ends = [end for end in range(len(tokens) - 1, 0, -1) if tokens[end - 1] == tokens[-1]]
    for length, count in reversed(list(enumerate(_GUESSED, 1))):
        for end in ends:
            if tokens[max(0, end - length) : end] == tokens[-length:]:
                return tokens[end : end + count]
    return []
