import re

import numpy as np
import pytest

from minutebook.errors import ModelError
from minutebook.meeting import SAMPLE_RATE
from minutebook.models.built_in import BATCH
from minutebook.models.registry import PendingDownload
from minutebook.pads.lines import marker
from minutebook.settings import BUILT_IN
from minutebook.store.jobs import MAX_ATTEMPTS
from tests.support.fakes import raising
from tests.support.person import Person

FILLING = "Things like this just go round and round here for a while, until these lines fill."
ROOF = "The roof will be mended on Friday."
HALL = "The hall costs 90 pounds a night."


@pytest.fixture
def person(desk):
    """Has the pads open on two passages, each with its point."""
    desk.say(ROOF, FILLING, HALL, FILLING)
    desk.work()
    assert desk.texts("points") == [ROOF, HALL]
    desk.model.calls.clear()
    return desk.sync(Person())


def settle(desk, *people):
    for each in people:
        desk.sync(each)
    desk.wait(4)
    assert desk.json()["state"] == "idle"
    return desk.texts("points")


def passage_of(desk, point_id):
    return next(point["passage"] for point in desk.changes()["points"] if point["id"] == point_id)


def test_a_placeholder_shows_once_the_word_count_is_reached(desk):
    desk.say(ROOF)
    assert desk.changes()["points"] == []
    desk.say(FILLING)
    [point] = desk.changes()["points"]
    assert (point["state"], point["versions"], point["passage"]) == (
        "pending",
        {"0": ""},
        ["1", "2"],
    )
    assert desk.json()["state"] == "processing"
    desk.work()
    assert desk.json()["points"] == [
        {"id": "p1", "text": ROOF, "sources": ["1"], "edited": False, "quotation": False}
        | {"topic": None, "moved": False}
    ]


def test_stop_closes_the_last_passage_and_a_trivial_one_gives_no_point(desk):
    for line in ("Um, okay. Thanks, bye.", ROOF):
        desk.say(line)
        desk.request("POST", "/stop")
        settle(desk)
    assert desk.texts("points") == [ROOF]
    assert len(desk.model.calls) == 1


def test_a_lower_word_count_closes_the_passage(desk):
    desk.new_meeting(word_count=200)
    desk.say(ROOF, FILLING)
    desk.request("PATCH", "", {"word_count": 20})
    assert settle(desk) == [ROOF]


def test_a_correction_rewrites_only_its_point_and_only_when_typing_stops(desk, person):
    person.change("transcript", "Friday", "M")
    for done, letter in enumerate("onday", 1):
        desk.sync(person)
        desk.wait(0.5)
        person.type_after("transcript", f"on {'Monday'[:done]}", letter)
    assert settle(desk, person) == [ROOF.replace("Friday", "Monday"), HALL]
    assert len(desk.model.calls) == 1


def test_an_edited_point_is_frozen_until_it_is_regenerated(desk, person):
    person.change("minutes", "will be", "must be")
    person.change("transcript", "Friday", "Monday")
    assert settle(desk, person) == ["The roof must be mended on Friday.", HALL]
    assert [point["edited"] for point in desk.json()["points"]] == [True, False]
    desk.request("POST", "/points/p1/regenerate")
    assert settle(desk) == ["The roof will be mended on Monday.", HALL]
    assert [point["edited"] for point in desk.json()["points"]] == [False, False]


def test_an_edit_wins_over_a_result_on_its_way(desk, person):
    def reword():
        person.change("minutes", "will be", "must be")
        desk.sync(person)

    desk.model.meanwhile.append(reword)
    person.change("transcript", "Friday", "Monday")
    assert settle(desk, person) == ["The roof must be mended on Friday.", HALL]
    assert "Monday" not in desk.sync(person).text("minutes")


def test_an_offline_edit_wins_over_a_later_version(desk, person):
    desk.request("PATCH", "/utterances/1", {"based_on": ROOF, "text": "The roof can wait a year."})
    assert settle(desk) == ["The roof can wait a year.", HALL]
    person.change("minutes", "Friday", "Sunday")
    assert settle(desk, person) == ["The roof will be mended on Sunday.", HALL]


def test_a_result_whose_sources_changed_is_dropped(desk, person):
    def correct_again():
        person.change("transcript", "Monday", "Sunday")
        desk.sync(person)

    desk.model.meanwhile.append(correct_again)
    person.change("transcript", "Friday", "Monday")
    desk.sync(person)
    desk.wait(4)
    assert settle(desk) == ["The roof will be mended on Sunday.", HALL]
    assert "Monday" not in desk.sync(person).text("minutes")


def test_a_deleted_point_stays_deleted(desk, person):
    desk.request("PATCH", "/utterances/1", {"based_on": ROOF, "text": "The roof can wait a year."})
    settle(desk)
    person.delete_line("minutes", "p1.1")  # offline, so not the newest version
    assert settle(desk, person) == [HALL]
    person.change("transcript", "a year", "a month")
    assert settle(desk, person) == [HALL]


def test_a_point_goes_with_its_lines_and_comes_back_with_them(desk, person):
    whole = person.text("transcript")
    person.delete_line("transcript", "1")
    person.delete_line("transcript", "2")
    assert settle(desk, person) == [HALL]
    person.splice("transcript", 0, 0, whole[: whole.index(marker("3"))])
    assert settle(desk, person) == [ROOF, HALL]


def test_an_edited_point_outlives_its_lines(desk, person):
    person.change("minutes", "will be", "must be")
    person.splice("transcript", 0, len(person.text("transcript")))
    assert settle(desk, person) == ["The roof must be mended on Friday."]
    desk.request("POST", "/points/p1/regenerate", expect=[409])


def test_peoples_own_lines_are_kept_and_feed_their_passage(desk, person):
    person.type_after("transcript", f"{ROOF}\n", f"{marker('nabc')}Zoë pays for the tiles.\n")
    person.type_after("minutes", f"{HALL}\n", "Typed without a marker 😀")
    assert settle(desk, person) == [ROOF, HALL, "Typed without a marker 😀"]
    assert desk.texts("utterances")[:2] == [ROOF, "Zoë pays for the tiles."]
    assert "nabc" in passage_of(desk, "p1")
    assert desk.json()["points"][2]["edited"]


def test_a_split_line_keeps_its_speaker_and_passage(desk):
    desk.say({"text": f"{ROOF} {FILLING}", "speaker": "Ada", "start": 1, "end": 9})
    person = desk.sync(Person())
    person.type_after("transcript", f"{ROOF} ", f"\n{marker('sabc')}")
    settle(desk, person)
    assert [(u["speaker"], u["start"]) for u in desk.json()["utterances"]] == [("Ada", 1)] * 2
    assert passage_of(desk, "p1") == ["1", "sabc"]


def test_selected_lines_get_a_point_in_their_place(desk, person):
    created = desk.request("POST", "/points", {"sources": ["2"]})
    assert settle(desk) == [ROOF, FILLING, HALL]
    assert desk.json()["points"][1] | created == desk.json()["points"][1]
    assert desk.json()["points"][1]["sources"] == ["2"]
    desk.request("POST", "/points", {"sources": desk.say("Um.")}, expect=[400])
    desk.request("POST", "/points", {"sources": ["99"]}, expect=[404])


def test_a_repetition_gives_no_point_unless_it_is_selected(desk, person):
    [again] = desk.say(ROOF)
    desk.request("POST", "/stop")
    assert settle(desk) == [ROOF, HALL]
    desk.request("POST", "/points", {"sources": [again]})
    assert settle(desk) == [ROOF, HALL, ROOF]


def test_a_point_follows_an_earlier_line_that_it_cites(desk):
    def naming(prompt):
        thing = re.search("The (.+) is very", prompt.material)[1]
        return f"2 Point: The {thing} will be replaced in June. [2,1]"

    old, desk.model.answers = "The boiler is very old.", {"replaced in June.\n\nWrite": naming}
    for line in (old, "It will be replaced in June."):
        desk.say(line)
        desk.request("POST", "/stop")
        settle(desk)
    desk.request("PATCH", "/utterances/1", {"based_on": old, "text": "The fence is very old."})
    assert settle(desk) == ["The fence is very old.", "The fence will be replaced in June."]


def test_each_of_a_passages_points_is_edited_and_rewritten_by_itself(desk):
    def each_line(prompt):
        rows = re.findall(r"(\d) : (.*)", prompt.material)
        return "\n".join(f"{number} Point: {text} [{number}]" for number, text in rows)

    desk.new_meeting(word_count=200)
    desk.model.answers = {"Write the minutes": each_line}
    desk.say(ROOF, HALL, "The gate is stuck.")
    desk.request("POST", "/stop")
    assert settle(desk) == [ROOF, HALL, "The gate is stuck."]
    desk.request("DELETE", "/points/p1", {"based_on": ROOF})
    desk.request("PATCH", "/utterances/2", {"based_on": HALL, "text": HALL.replace("90", "80")})
    states = {point["id"]: point["state"] for point in desk.changes()["points"]}
    assert (states["p2"], states["p3"]) == ("pending", "written")
    assert settle(desk) == [HALL.replace("90", "80"), "The gate is stuck."]


def test_passages_that_wait_together_are_written_in_one_batch(desk, sizes):
    desk.say(ROOF, FILLING, HALL, FILLING)
    assert settle(desk) == [ROOF, HALL]
    assert (sizes[0], len(desk.model.calls)) == (2, 2)


@pytest.fixture
def sizes(desk, monkeypatch):
    """Holds the size of each batch that the model is given."""
    sizes, complete = [], desk.model.complete
    monkeypatch.setattr(
        desk.model, "complete", lambda asked: sizes.append(len(asked)) or complete(asked)
    )
    return sizes


def live_meetings(desk, model, *lines):
    """Returns the id and token of a meeting for each line, which waits for its point."""
    desk.language_models[model], started = desk.model, []
    for line in lines:
        desk.new_meeting()
        with desk.store.write(desk.id) as opened:
            opened.meeting.model = model
        desk.request("PUT", "/tracks/t", {})
        desk.send_chunk("t", 0, np.zeros(SAMPLE_RATE, np.float32))
        desk.say(line, FILLING)
        started.append((desk.id, desk.token))
        desk.now += 0.01
    return started


@pytest.mark.parametrize(("model", "size"), [(BUILT_IN, 2), ("first", 1)])
def test_live_meetings_share_a_batch_only_of_the_built_in_model(desk, sizes, model, size):
    started = live_meetings(desk, model, ROOF, HALL)
    desk.work()
    assert (sizes[0], len(desk.model.calls)) == (size, 2)
    for (desk.id, desk.token), line in zip(started, (ROOF, HALL), strict=True):
        assert desk.texts("points") == [line]


@pytest.mark.parametrize("deleted", [0, 1])
def test_a_meeting_that_is_deleted_during_a_shared_batch_costs_the_other_nothing(desk, deleted):
    started = live_meetings(desk, BUILT_IN, ROOF, HALL)
    desk.id, desk.token = started.pop(deleted)
    desk.model.meanwhile.append(lambda: desk.request("DELETE", ""))
    desk.work()
    [(desk.id, desk.token)] = started
    assert desk.texts("points") == [ROOF if deleted else HALL]


def test_an_endless_line_is_written_in_steps_and_stops_with_its_meeting(desk):
    desk.say(" ".join(f"room {number} needs paint" for number in range(400)))
    desk.say(" ".join(f"door {number} needs oil" for number in range(400)))
    desk.model.meanwhile.append(lambda: desk.request("DELETE", ""))
    desk.wait(4)
    assert 0 < len(desk.model.calls) <= BATCH


def test_renaming_a_speaker_reaches_their_points(desk):
    desk.say({"text": ROOF, "speaker": "Guest"}, FILLING)
    settle(desk)
    desk.request("POST", "/speakers/rename", {"from": "Guest", "to": "Ada"})
    assert settle(desk)[0].startswith("Ada says")


def test_giving_a_line_to_another_speaker_rewrites_only_what_names_someone(desk):
    desk.say({"text": ROOF, "speaker": "Ada"}, FILLING, HALL, FILLING)
    settle(desk)
    desk.model.calls.clear()
    for line_id in ("1", "3"):
        desk.request("PATCH", f"/utterances/{line_id}", {"speaker": "Ben"})
    assert settle(desk) == [f"Ben says that {ROOF}", HALL]
    assert len(desk.model.calls) == 1


def test_a_failure_is_shown_and_retried(desk):
    desk.model.meanwhile.append(raising(RuntimeError(f"could not read {ROOF}")))
    desk.say(ROOF, FILLING)
    desk.work()
    changes = desk.changes()
    assert changes["points"][0]["state"] == "failed"
    assert "RuntimeError" in changes["status"]["notices"][0]
    assert settle(desk) == [ROOF]
    assert desk.changes()["status"]["notices"] == []


def test_the_chosen_model_takes_over_once_fetched_and_governs_rewrites(desk, person):
    second = desk.language_models["second"]
    second.download = PendingDownload("second")
    desk.request("PATCH", "", {"model": "second"})
    desk.wait(2)
    status = desk.changes()["status"]
    assert (status["model"], status["wanted_model"]) == ("first", "second")
    second.download = None
    settle(desk)
    person.change("transcript", "Friday", "Monday")
    settle(desk, person)
    assert (len(desk.model.calls), len(second.calls)) == (0, 1)
    assert {p["id"]: p["model"] for p in desk.changes()["points"]} == {
        "p1": "second",
        "p2": "first",
    }


def test_a_failed_download_is_shown_and_the_old_model_stays(desk):
    desk.language_models["second"].load_error = ModelError("Cannot download second")
    desk.request("PATCH", "", {"model": "second"})
    settle(desk)
    status = desk.changes()["status"]
    assert (status["model"], status["wanted_model"]) == ("first", None)
    assert status["model_error"] == "Cannot download second"
    desk.request("PATCH", "", {"model": "not/offered"}, expect=[400])


def test_a_download_that_keeps_failing_is_parked(desk):
    desk.say(ROOF, FILLING)
    for _ in range(MAX_ATTEMPTS):
        for download in (PendingDownload("first"), None):
            desk.model.download, desk.model.load_error = download, ModelError("No network")
            desk.now += 31
            desk.work()
    status = desk.changes()["status"]
    assert (status["state"], status["parked"][0][-10:]) == ("idle", "No network")
