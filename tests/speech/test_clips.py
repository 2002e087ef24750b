import pytest

from minutebook.meeting import Word
from minutebook.speech.clips import find_part

HEARD = [
    Word(text=text, start=0, end=0)
    for text in ["We", "use", "care", "daily.", "Yes,", "we", "use", "it."]
]


@pytest.mark.parametrize(
    ("texts", "place", "part"),
    [
        (["We use care daily.", "Yes, we use it."], 1, "Yes, we use it."),
        (["We use Kea weekly.", "Yes, we use it."], 0, "We use care daily."),
        (["We use care", "Rewritten.", "we use it."], 1, "daily. Yes,"),
        (["Yes, we use it."], 0, "Yes, we use it."),
    ],
    ids=["plain", "corrected", "nothing left of it", "the other part deleted"],
)
def test_a_part_of_a_split_line_gets_its_own_words(texts, place, part):
    assert " ".join(word.text for word in find_part(HEARD, texts, place)) == part
