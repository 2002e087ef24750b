import pytest

from minutebook.minutes.questions.reading import read_question
from minutebook.minutes.questions.wanted import has_what_is_wanted
from minutebook.minutes.talk import Talk


@pytest.mark.parametrize(
    ("question", "has", "lacks"),
    [
        ("What does it cost?", "Harris quoted 3,100.", "We have 3,100 in the bank."),
        ("What does it cost?", "It is £8.", "It takes 30 minutes."),
        ("What does it cost?", "We have a quote for 640.", "Seventy percent were in favour."),
        ("What does it cost?", "The budget is 900, and it costs 12.", "The budget is 900 euros."),
        ("How much is the budget?", "The budget is 900 euros.", "We meet on the twenty-first."),
        ("How many came?", "Forty came.", "It took six months."),
        ("How many weeks is it?", "It takes six weeks.", "It takes ages."),
        ("How often is it?", "Twice a week.", "That one is fine."),
        ("When is it?", "Let's change it to ten.", "Let's change it to green."),
        ("When is it?", "In two weeks.", "Two of them."),
        ("When is the quiz evening?", "The quiz is on Friday evening.", "The quiz evening."),
        ("Why is that?", "Because of the algae.", "It is closed."),
    ],
)
def test_a_statement_has_the_kind_of_thing_that_is_asked_for(question, has, lacks):
    asked = read_question(question, Talk([], "en"))
    assert has_what_is_wanted(has, asked)
    assert not has_what_is_wanted(lacks, asked)
