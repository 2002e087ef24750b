"""The real model, on a short meeting that no lesson has."""

import pytest

from minutebook.errors import ModelError
from minutebook.minutes import prompts
from minutebook.minutes.check import check
from minutebook.minutes.excerpts import passage_excerpts
from minutebook.minutes.items import Item
from minutebook.models.built_in import BATCH
from minutebook.models.granite import Granite
from minutebook.models.language import Prompt
from minutebook.models.parked_sequences import FEWEST_TOKENS
from tests.support.minutes import passage, real_writer

[ENGLISH] = passage_excerpts(
    passage(
        "Noor: The kiln's element has gone again. A new one is three hundred and forty.",
        "Piet: We could fire everything in my pizza oven.",
        "Noor: Very funny. Shall we just buy the element?",
        "Piet: Yes, agreed, let's buy it. I'll order it by Thursday.",
    ),
    [],
    "en",
)
[GERMAN] = passage_excerpts(
    passage("Uta: Die Miete für den Proberaum steigt ab März auf zweihundertzehn Euro."), [], "de"
)


@pytest.fixture(scope="module")
def writer():
    yield real_writer()
    real_writer.cache_clear()


def test_it_minutes_a_batch_each_in_its_own_language(writer):
    english, german = writer.minutes([ENGLISH, GERMAN])
    [action] = [item for item in english if item.kind == "action"]
    assert (action.owner, action.due, action.sources[0]) == ("Piet", "by Thursday", "4")
    assert any("340" in item.text for item in english)
    assert any(
        "210" in item.text and "Miete" in item.text and not item.quotation for item in german
    )


def test_the_judge_tells_what_was_said_from_what_was_not(writer):
    claims = ["Piet will order a new element for the kiln.", "The kiln's element works well."]
    verdicts = check(writer.judge, [(ENGLISH, Item("point", text)) for text in claims])
    assert [verdict.passes for verdict in verdicts] == [True, False]


def test_what_it_has_read_before_changes_no_verdict(writer):
    asked = prompts.verdict(ENGLISH, Item("point", "Noor bakes pizza."))
    other = prompts.verdict(GERMAN, Item("point", "Die Miete sinkt."))
    first, _, again = writer.judge.chances([asked, other, asked])
    assert first == pytest.approx(again, abs=0.03)


def test_a_passage_is_not_read_again_after_another_has_taken_its_slot(writer, monkeypatch):
    [long] = passage_excerpts(passage(*(f"Noor: Shelf {n} is full." for n in range(12))), [], "en")
    asked = prompts.verdict(long, Item("point", "Shelf 3 is empty."))
    read, run = [], Granite._run
    monkeypatch.setattr(
        Granite, "_run", lambda self, *given: read.extend(given[1][0]) or run(self, *given)
    )
    [first] = writer.judge.chances([asked])
    assert len(read) > FEWEST_TOKENS
    writer.model.complete([Prompt("", f"{n}", "Count on.", 2) for n in range(BATCH)])
    read.clear()
    assert writer.judge.chances([asked]) == [pytest.approx(first, abs=0.03)]
    assert len(read) == 1


def test_guessing_tokens_changes_no_answer(writer, monkeypatch):
    asked = [prompts.minutes(ENGLISH)]
    guessed = writer.model.complete(asked)
    monkeypatch.setattr("minutebook.models.built_in.guess", lambda tokens: [])
    assert writer.model.complete(asked) == guessed


def test_it_answers_a_question(writer):
    [answer] = writer.answer(ENGLISH, "how much is the element?")
    assert "340" in answer.text


def test_a_prompt_that_is_too_long_is_refused_and_not_cut(writer):
    with pytest.raises(ModelError, match="tokens at most"):
        writer.model.complete([Prompt("", "1 " * 9000, "Sum up.", 10)])
