import pytest

from minutebook.minutes.check import check
from minutebook.minutes.excerpts import Excerpt, talk_lines
from minutebook.minutes.items import Item
from tests.support.fakes import ScriptedJudge
from tests.support.minutes import passage

TALK = passage(
    "Ada Novak: The roof repair costs two thousand four hundred euros.",
    "Ben: I'll ring Priya about it on Friday.",
    "Ada Novak: It takes thirty-five days.",
)


def verdict(item, judge=None, talk=TALK, language="en"):
    excerpt = Excerpt(talk_lines(talk, language), language)
    return check(judge or ScriptedJudge(), [(excerpt, item)])[0]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("The roof repair costs 2,400 euros.", None),
        ("The roof repair costs €2400.", None),
        ("The roof repair costs 2,500 euros.", "2500"),
        ("The roof repair costs 2,400 pounds.", "pound"),
        ("The roof repair takes 350 days.", "350"),
        ("The roof repair takes 35 weeks.", "week"),
        ("Ben will ring Priya on Monday.", "Monday"),
        ("Ben will ring Zoltan about the roof.", "Zoltan"),
        ("Ben will ring Priyanka.", "Priyanka"),
        ("The roof repair costs 2400 million.", "million"),
        ("Bananas ripen.", "Bananas ripen."),
    ],
)
def test_names_figures_and_units_must_have_been_said(text, missing):
    found = verdict(Item("point", text))
    assert (found.missing, found.passes) == (missing, missing is None)


@pytest.mark.parametrize(
    ("language", "said", "text", "missing"),
    [
        ("en", "The disk holds 40 gigabytes.", "The disk holds 40 GB.", None),
        ("en", "The disk holds 40 gigabytes.", "The disk holds 40 TB.", "terabyte"),
        ("cs", "Oprava stojí 900 korun.", "Oprava stojí 900 Kč.", None),
        ("cs", "Oprava stojí 900 eur.", "Oprava stojí 900 Kč.", "koruna"),
    ],
)
def test_a_unit_may_be_abbreviated(language, said, text, missing):
    assert verdict(Item("point", text), None, passage(f"Ada: {said}"), language).missing == missing


def test_an_item_gets_the_lines_that_it_needs_and_no_others():
    assert verdict(Item("point", "The roof repair takes 35 days.", ["1"])).item.sources == [
        "1",
        "3",
    ]
    assert verdict(Item("point", "Ben will ring Priya.")).item.sources == ["2"]


def test_what_was_not_said_and_can_be_left_empty_is():
    assert verdict(Item("point", "The repair costs £2,400.")).item.text == "The repair costs 2,400."
    task = verdict(Item("action", "Ring Priya", ["2"], "Ben", "by Monday"))
    assert (task.passes, task.item.due) == (True, None)


def test_an_owner_must_be_named_and_gets_the_speakers_whole_name():
    assert verdict(Item("action", "Ring Priya", ["2"], "Zoltan")).missing == "Zoltan"
    assert verdict(Item("action", "Ring Priya", ["2"], "Everyone")).passes
    assert verdict(Item("action", "Repair the roof", ["1"], "Ada")).item.owner == "Ada Novak"


def test_what_one_speaker_said_is_not_given_to_another():
    talk = passage("Speaker 1: I'll ring the roofer.", "Speaker 2: Good luck.")
    assert verdict(Item("action", "Ring the roofer", ["1"], "Speaker 2"), talk=talk).missing
    assert verdict(Item("point", "Ben said that it takes 35 days.", ["3"])).missing == "Ben"
    asked = passage("Ada: Can you ring the roofer?", "Ben: Sure.")
    taken = verdict(Item("action", "Ring the roofer", ["1"], "Ben"), talk=asked)
    assert (taken.passes, taken.item.sources) == (True, ["1", "2"])


def test_a_declined_name_is_the_same_name_but_another_month_is_not():
    talk = passage("Jana: Pan Kubeš to pošle v lednu.")
    assert verdict(Item("point", "Psát panu Kubešovi.", ["1"]), None, talk, "cs").passes
    assert not verdict(Item("point", "Kubeš to pošle do února.", ["1"]), None, talk, "cs").passes


@pytest.mark.parametrize(
    ("chance", "passes", "doubtful"), [(0.99, True, False), (0.7, True, True), (0.01, False, True)]
)
def test_the_judge_has_the_last_word(chance, passes, doubtful):
    found = verdict(Item("point", "Ben will ring Priya."), ScriptedJudge({"Priya": chance}))
    assert (found.passes, found.item.doubtful) == (passes, doubtful)
