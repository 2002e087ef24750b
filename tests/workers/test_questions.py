"""Questions, catching up and the review, through the routes and the worker."""

import json

import pytest

from minutebook.errors import ModelError
from minutebook.store.jobs import Queue
from minutebook.store.minutes import questions
from minutebook.store.tables import JobRow
from minutebook.store.tables.questions import AuditRow, QuestionRow
from minutebook.workers import pace
from tests.support.council import ALLOTMENTS, as_spoken
from tests.support.fakes import raising
from tests.support.links import tokens

PUMP = ALLOTMENTS[11].removeprefix("Cora: ")
COST = "How much does the pump cost?"


@pytest.fixture
def council(desk):
    """The last passage, from line 11 on, has no point yet."""
    desk.new_meeting(word_count=2000)
    desk.say(*as_spoken(ALLOTMENTS))
    desk.wait(5)
    return desk


def ask(desk, question=COST, **options):
    return desk.request("POST", "/questions", {"question": question}, **options).get("id")


def settled(desk, path):
    desk.request("GET", path)
    desk.wait(4)
    return desk.request("GET", path)


def answer(desk, question_id):
    return settled(desk, f"/questions/{question_id}")


def correct(desk, text):
    desk.request("PATCH", "/utterances/12", {"text": text, "based_on": PUMP})


def test_a_reader_asks_and_no_one_else_can_tell(council):
    council.token = tokens(council)["read"]
    before = council.changes()
    asked = ask(council)
    assert council.request("GET", f"/questions/{asked}")["state"] == "pending"
    assert council.changes() == before
    reply = answer(council, asked)
    assert (reply["state"], reply["sources"][0]) == ("answered", "12")
    assert "640" in reply["answer"]
    assert council.changes()["version"] == before["version"]
    assert "How much" not in json.dumps(council.json())
    council.request(
        "POST", f"/questions/{asked}/point", {"based_on": reply["answer"]}, expect=[403]
    )
    council.new_meeting()
    council.request("GET", f"/questions/{asked}", expect=[404])


def test_an_answer_follows_corrections_but_is_not_written_twice(council):
    asked, unsaid = ask(council), ask(council, "What about the greenhouse?")
    assert answer(council, unsaid)["answer"] is None
    council.say("Good night.")
    assert council.request("GET", f"/questions/{asked}")["state"] == "answered"
    written = [said for said in council.summarizer.calls if "pump" in said]
    council.request("PATCH", "/utterances/5", {"text": "Fine.", "based_on": "Agreed."})
    assert "640" in answer(council, asked)["answer"]
    assert [said for said in council.summarizer.calls if "pump" in said] == written
    correct(council, "The greenhouse pump is broken, and the repair will cost 460 euros.")
    assert "460" in answer(council, asked)["answer"]
    assert "greenhouse" in answer(council, unsaid)["answer"]


def test_a_correction_made_while_the_answer_is_written_counts(council):
    council.summarizer.meanwhile.append(lambda: correct(council, PUMP.replace("640", "460")))
    asked = ask(council)
    council.work()
    assert council.request("GET", f"/questions/{asked}")["state"] == "pending"
    assert "460" in answer(council, asked)["answer"]


def test_an_answer_becomes_a_point_that_keeps_and_follows_its_sources(council):
    asked = ask(council)
    text = answer(council, asked)["answer"]
    path = f"/questions/{asked}/point"
    council.request("POST", path, {"based_on": "Something else."}, expect=[409])
    assert len({council.request("POST", path, {"based_on": text})["id"] for _ in "ab"}) == 1
    council.wait(3)
    assert [(p["text"], p["sources"]) for p in council.json()["points"][1:]] == [(text, ["12"])]
    correct(council, PUMP.replace("640", "460"))
    council.wait(3)
    assert "460" in council.texts("points")[-1]
    council.request("POST", path, {"based_on": text}, expect=[409])


@pytest.mark.parametrize("span", [{"after": "10"}, {"minutes": 1.6}])
def test_catching_up_covers_just_what_was_missed(council, span):
    reply = answer(council, council.request("POST", "/catch-up", span)["id"])
    assert sorted(reply["sources"]) == ["12", "13"]
    assert "pump" not in " ".join(council.texts("points"))


def test_catching_up_from_a_deleted_or_the_last_line(council):
    council.request("DELETE", "/utterances/12", {"based_on": PUMP})
    replies = [council.request("POST", "/catch-up", {"after": line})["id"] for line in ("12", "14")]
    assert [answer(council, each)["sources"] for each in replies] == [["13"], []]
    council.request("POST", "/catch-up", {"after": "99"}, expect=[404])


def test_a_failure_is_told_to_the_asker_alone(council):
    council.summarizer.meanwhile.append(raising(ModelError("The model is away")))
    reply = answer(council, ask(council))
    assert (reply["state"], reply["error"]) == ("failed", "The model is away")
    assert (council.changes()["status"]["notices"], council.rows(JobRow)) == ([], [])


def test_questions_are_bounded_and_forgotten(council, monkeypatch):
    monkeypatch.setattr(questions, "MOST_KEPT", 3)
    ask(council, "why " * 200, expect=[400])
    ask(council, "?", expect=[400])
    for _ in range(questions.MOST_WAITING):
        ask(council, "Who was there?")
    ask(council, expect=[429])
    council.wait(1)
    removed = ask(council)
    assert len(council.rows(QuestionRow)) == 3
    council.request("DELETE", f"/questions/{removed}")
    council.work()
    old = ask(council)
    council.now += questions.KEPT_SECONDS + 1
    council.request("GET", f"/questions/{old}", expect=[404])
    questions.forget_old(council.database)
    assert council.rows(QuestionRow) == []


def test_the_review_is_made_for_a_viewer_and_follows_edits(council):
    council.request(
        "PUT", "/points/n0000000000", {"text": "The pump repair costs 460 euros.", "after": None}
    )
    council.wait(5)
    assert council.rows(AuditRow) == []
    review = settled(council, "/review")
    (line,) = review["report"]["unsupported"]
    assert (review["state"], line["id"], line["reason"]) == ("current", "n0000000000", "number")
    assert line["nearest"][0] == "12"

    correct(council, PUMP.replace("640", "460"))
    council.wait(5)
    report = settled(council, "/review")["report"]
    assert report["unsupported"] == []
    gap = next(gap for gap in report["uncovered"] if "fence" in gap["quotation"])
    council.request("POST", "/points", {"sources": gap["passage"]})
    council.wait(5)
    assert "fence" not in json.dumps(settled(council, "/review")["report"])


def test_a_long_first_look_is_taken_in_steps(desk, monkeypatch):
    monkeypatch.setattr(pace, "STEP_SECONDS", 0.0)
    desk.new_meeting(word_count=2000)
    desk.say(*as_spoken(ALLOTMENTS), f"The kiln in {desk.id} is cracked.")
    desk.wait(5)
    ask(desk, "What about the kiln?")
    job, handle = desk.claim(Queue.SUMMARIZATION), desk.handlers[Queue.SUMMARIZATION]
    steps = next(count for count in range(1, 1000) if handle(job) is None)
    assert steps > 1
    assert "cracked" in desk.request("GET", f"/questions/{job.subject}")["answer"]
