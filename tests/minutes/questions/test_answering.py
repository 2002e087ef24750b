"""Answers, with the real embedder and finder."""

import json
from pathlib import Path

import pytest

from minutebook.errors import InputError
from minutebook.meeting import Meeting, Utterance
from minutebook.minutes.questions.answering import Inquiry, last_minutes
from minutebook.minutes.questions.reading import checked_question
from minutebook.minutes.summarizers.chat_summarizer import ChatSummarizer
from tests.support.council import ALLOTMENTS, GERMAN, RELEASE, meeting_of
from tests.support.minutes import ScriptedSummarizer, passage, real_embedder

SAMPLE = json.loads((Path(__file__).parents[3] / "frontend/public/sample/sample.json").read_bytes())
LIBRARY = [f"{line['speaker']}: {line['text']}" for line in SAMPLE["utterances"]]
PARISH = (
    "Win: The first thing is the harvest supper. We said the twentieth of September.",
    "Cath: That is the night of the quiz.",
    "Win: Then forget the twentieth, we'll have the supper on the twenty-seventh.",
    "Win: Cath, could you print the tickets by Wednesday?",
    "Cath: Yes, I'll print them.",
    "Anil: We could fine latecomers ten pounds.",
    "Win: Now the mower. It has died.",
    "Anil: We can lease one for ninety a month.",
    "Anil: I move that we raise the dues to 60 pounds.",
    "Cath: Second.",
    "Win: In favour? Two. Against? Three. The motion is defeated.",
)


def ask(question, lines=ALLOTMENTS, writer=None, language="en"):
    inquiry = Inquiry(meeting_of(lines, language), question, real_embedder().embed)
    return inquiry.answer(writer or ScriptedSummarizer(), None)


class Chat:
    def __init__(self, *sentences):
        self.sentences = sentences

    def ask(self, instructions, data, shape):
        self.instructions, self.data = instructions, data
        number = {line["text"]: line["number"] for line in data["lines"]}
        cited = [{"text": text, "lines": [number.get(of, 99)]} for text, of in self.sentences]
        return shape(sentences=cited)


@pytest.mark.parametrize(
    ("question", "holds", "lacks", "first_source"),
    [
        ("When is the open day?", "nineteenth of July", "fifth", "4"),
        ("How much does the pump cost?", "640 euros", "fence", "12"),
        ("What is the price of the repair?", "640 euros", "fence", "12"),
        ("who is printing the posters", "Cora", "Ben", "6"),
        ("What did we say about bees?", "allergic", "pump", "9"),
        ("What did Ben say about the fence?", "rotten", "pump", "13"),
        ("What did we decide?", "nineteenth of July", "fifth", "4"),
        ("What does Cora have to do?", "posters", "open day", "6"),
        ("Who was there?", "Ada Novak, Ben, Cora", "open day", "1"),
    ],
)
def test_an_answer_holds_the_fact_and_cites_it_first(question, holds, lacks, first_source):
    answer = ask(question)
    assert holds in answer.text
    assert lacks not in answer.text
    assert answer.sources[0] == first_source


@pytest.mark.parametrize(
    "question",
    [
        "What did we say about the swimming pool?",
        "Who will print the tax return?",
        "When is the next release?",
        "What does Ada have to do?",
    ],
)
def test_what_the_meeting_does_not_say_gets_no_answer(question):
    answer = ask(question)
    assert (answer.text, answer.sources) == (None, [])


@pytest.mark.parametrize("lines", [(), ("Ada: Um.",), ("Ada: Hello.", "Ben: Okay.")])
@pytest.mark.parametrize("question", [None, "What about the roof?", "What happened?"])
def test_a_meeting_without_substance_says_nothing(lines, question):
    assert ask(question, lines).text is None


def test_a_first_name_asks_for_what_that_speaker_said():
    answer = ask("What did ada say?")
    assert "nineteenth" in answer.text
    assert "fence" not in answer.text


def test_the_subject_is_found_deep_in_a_long_meeting():
    assert (
        ask("What is wrong with the fence?", RELEASE * 8 + ALLOTMENTS + RELEASE * 8).sources[0]
        == "53"
    )


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("The pump repair will cost 640 euros.", False),
        ("The pump repair will cost 460 euros.", True),
        ("The pump is broken and needs a repair.", True),
    ],
)
def test_a_sentence_that_is_false_or_beside_the_point_gives_way_to_a_quotation(written, quoted):
    (sentence,) = ask("How much does the pump cost?", writer=ScriptedSummarizer(written)).sentences
    assert (sentence.quotation, "640" in sentence.text) == (quoted, True)


@pytest.mark.parametrize(
    ("lines", "language", "question", "holds"),
    [
        (GERMAN, "de", "Was haben wir über das Dach gesagt?", "Das Dach muss"),
        (GERMAN, "de", "Wie viel kostet die Reparatur?", "12.400"),
        (GERMAN, "de", "Was haben wir über den Parkplatz gesagt?", None),
        (
            ("A: 屋根の修理は来週です。", "B: 予算は足りません。"),
            "ja",
            "予算について何と言いましたか",
            "予算は",
        ),
        (("A: Katto vuotaa pahasti.", "B: Budjetti riittää."), "fi", "Entä katto?", "Katto"),
    ],
)
def test_other_languages_are_searched_by_their_words_and_quoted(lines, language, question, holds):
    answer = ask(question, lines, language=language)
    assert holds in answer.sentences[0].text if holds else answer.text is None
    assert all(sentence.quotation for sentence in answer.sentences)


def test_a_chat_model_writes_the_answer_and_is_checked():
    said, question = (
        "The pump is broken, and the repair will cost 640 euros.",
        "What about the pump?",
    )
    right = Chat(("Repairing the pump will cost 640 euros.", said))
    answer = ask(question, writer=ChatSummarizer(right))
    assert (answer.text, answer.sources[0]) == ("Repairing the pump will cost 640 euros.", "12")
    assert right.data["question"] == question
    assert "pump" not in right.instructions
    for wrong in (("The pump will cost 900 euros.", said), ("The pump is new.", "no such line")):
        (sentence,) = ask(question, writer=ChatSummarizer(Chat(wrong))).sentences
        assert sentence.quotation
        assert said in sentence.text
    assert ask(question, writer=ChatSummarizer(Chat())).text is None


def test_catching_up_tells_what_stands_in_order():
    text = ask(None).text
    assert "fifth" not in text
    assert text.index("nineteenth") < text.index("posters")


def test_catching_up_tells_a_lost_motion_only_with_its_defeat():
    assert "defeated" in ask(None, PARISH[-3:]).text


def test_the_last_minutes_go_by_times_or_else_by_words():
    timed = [Utterance(id=str(n), text="Yes.", start=60 * n, end=60 * n + 5) for n in range(10)]
    assert [line.id for line in last_minutes(timed, 2)] == ["7", "8", "9"]
    assert len(last_minutes(passage(*["word " * 100] * 10), 2)) == 4
    assert last_minutes(Meeting().utterances, 2) == []


@pytest.mark.parametrize("question", ["", " ?! ", "why " * 200])
def test_an_empty_or_endless_question_is_refused(question):
    with pytest.raises(InputError, match="question"):
        checked_question(question)


def test_a_figure_that_was_put_right_later_is_not_the_answer():
    later = "Cora: Sorry, I misread it. It's actually 710 euros for the pump, not 640."
    answer = ask("How much does the pump cost?", [*ALLOTMENTS, later])
    assert "710" in answer.text
    assert answer.sources[0] == str(len(ALLOTMENTS) + 1)


@pytest.mark.parametrize(
    ("lines", "question", "holds", "lacks"),
    [
        (LIBRARY, "How much does a new roof cost?", "twelve thousand", "fifteen"),
        (LIBRARY, "What’s the price of a new roof?", "twelve thousand", "fifteen"),
        (LIBRARY, "How much does the patch cost?", "three thousand", "twelve"),
        (LIBRARY, "How much is in the building fund?", "fifteen thousand", "twelve"),
        (LIBRARY, "How many books were damaged?", "forty", "thousand"),
        (LIBRARY, "When the roof came up, what did Ben say?", "leaking", "Friday"),
        (PARISH, "When is the harvest supper?", "twenty-seventh", "Wednesday"),
        (PARISH, "How much does the mower cost?", "ninety", "60"),
        (PARISH, "How much are the dues?", "defeated", "ninety"),
        (PARISH, "Did the dues go up?", "defeated", "mower"),
    ],
)
def test_the_answer_is_of_the_kind_asked_for_and_is_the_one_that_stands(
    lines, question, holds, lacks
):
    text = ask(question, lines).text
    assert holds in text
    assert lacks not in text


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (LIBRARY, "How much does a new boiler cost?"),
        (LIBRARY, "How much do the books cost?"),
        (PARISH, "How much do the tickets cost?"),
        (PARISH, "When is the Christmas supper?"),
    ],
)
def test_the_date_or_price_of_a_near_subject_is_no_answer(lines, question):
    assert ask(question, lines).text is None
