import pytest

from minutebook.meeting import Utterance
from minutebook.minutes.passages import close_passages
from minutebook.minutes.topics.announcements import announcement


@pytest.mark.parametrize(
    ("language", "text", "number"),
    [
        ("en", "We are on item 3 now.", 3),
        ("en", "okay so um we’re on item three now", 3),
        ("en", "Thanks, Ben. Let's move on to agenda item number 12, the roof.", 12),
        ("en", "Moving on to item two.", 2),
        ("en", "Can we go back to item one?", 1),
        ("en", "Item two is done, so on to item three.", 3),
        ("en", "That brings us to item 4.", 4),
        ("en", "Item five, parking charges.", 5),
        ("de", "Gut, dann kommen wir zu Punkt drei.", 3),
        ("fr", "Bon, passons au point 2.", 2),
        ("es", "Pasamos al punto cuatro.", 4),
        ("cs", "Tak, přejdeme k bodu 3.", 3),
    ],
)
def test_an_item_is_heard_by_its_number(language, text, number):
    assert announcement(text, language).number == number


@pytest.mark.parametrize(
    ("text", "subject", "returns"),
    [
        ("Next item is the library.", "the library.", False),
        ("Okay, next item. The library.", "The library.", False),
        ("Moving on to the budget.", "the budget.", False),
        ("Next, hiring. We had forty applications.", "hiring.", False),
        ("Thanks. Right, the open day. Who is coming?", "open day.", True),
        ("Fine. Let’s move on to the budget.", "the budget.", False),
        ("Sorry, going back to the fair, who pays?", "the fair, who pays?", True),
    ],
)
def test_the_words_after_it_may_name_the_item(text, subject, returns):
    heard = announcement(text, "en")
    assert (heard.subject, heard.returns) == (subject, returns)


@pytest.mark.parametrize(
    "text",
    [
        "We'll cover that under item 3.",
        "We'll come to item four later.",
        "We are not on item 3 yet.",
        "Item one is the roof, and item two is the gate.",
        "Item one is the roof. Item two is the gate.",
        "Are we on item 3?",
        "I sold item 3 in the catalogue.",
        "Next week we meet at nine.",
        "Next, you click on the menu.",
        "Next, please. Thank you.",
        "Right, the roof is old.",
        "He went back to Leeds.",
    ],
)
def test_a_mention_is_no_announcement(text):
    assert announcement(text, "en") is None


def test_a_short_passage_ends_where_the_next_item_is_announced():
    said = ["word " * 40, "We're on item 2 now.", "word " * 5, "Item three.", "word " * 5]
    lines = [Utterance(id=str(at), text=text) for at, text in enumerate(said)]
    assert [len(each) for each in close_passages(lines, 200, final=True)] == [1, 4]
