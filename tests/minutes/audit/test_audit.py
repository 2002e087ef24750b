"""Minutes against the record, with the real embedder, finder and judge."""

import pytest

from minutebook.meeting import Action, Meeting, Point
from minutebook.minutes.audit.comparing import compare
from tests.support.council import ALLOTMENTS, GERMAN, NOTES, RELEASE, finder, meeting_of
from tests.support.minutes import passage, real_embedder, real_judge

OTHER_NOTES = (
    "The login service crashed because of a full cache.",
    "The database must be upgraded before the release on 3 March.",
    "Dev writes the migration script.",
)


def minutes(*texts, language="en"):
    points = [Point(id=str(n), text=text, edited=True) for n, text in enumerate(texts)]
    return Meeting(language=language, points=points)


def transcript(lines, language="en"):
    return Meeting(language=language, utterances=passage(*lines))


def compared(a, b):
    return compare(a, b, finder(), real_embedder(), real_judge())


def test_good_minutes_belong_and_differ_in_nothing():
    found = compared(minutes(*NOTES), transcript(ALLOTMENTS))
    assert (found.same_meeting, found.a.unsupported, found.b.uncovered) == (True, [], [])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Membership fees rise next spring.", "absent"),
        ("Repairing the pump costs 460 euros.", "number"),
        ("Cora will print the posters on Monday.", "date"),
        ("The fence will be replaced by Zielinski.", "name"),
        ("The open day will be on the fifth of July.", "changed"),
        ("Ben will print the posters.", None),
        ("The pump is not broken.", None),
        ("We will keep bees behind the shed.", None),
    ],
)
def test_a_false_line_is_listed(line, reason):
    (listed,) = compared(minutes(line), transcript(ALLOTMENTS)).a.unsupported
    assert listed.text == line
    assert listed.reason == reason if reason else listed.nearest


def test_a_figure_may_be_written_otherwise_than_it_was_said():
    said = transcript(["Ada: A ticket costs twelve fifty.", "Ben: The gates open at eight thirty."])
    written = minutes("A ticket costs 12.50.", "The gates open at 8:30.", "A ticket costs 12.80.")
    assert [line.id for line in compared(written, said).a.unsupported] == ["2"]


def test_a_point_whose_figure_was_put_right_later_is_listed():
    said = transcript(["Ada: The insurance is 610 pounds.", "Ada: Insurance is 680, not 610."])
    point = Point(id="p1", text="The insurance is 610 pounds.", sources=["1"])
    (listed,) = compared(Meeting(points=[point]), said).a.unsupported
    assert (listed.reason, listed.nearest) == ("changed", ["2"])


def test_the_false_sentence_of_a_line_is_named():
    line = f"{NOTES[2]} The greenhouse was sold."
    (listed,) = compared(minutes(line), transcript(ALLOTMENTS)).a.unsupported
    assert listed.sentence == "The greenhouse was sold."


def test_an_action_is_checked_with_its_owner_unless_it_was_carried_over():
    actions = [
        Action(id="right", text="Print the posters", owner="Cora", due="on Thursday", edited=True),
        Action(id="wrong", text="Print the posters", owner="Ben", edited=True),
        Action(id="old", text="Paint the gate", owner="Ben", carried_from="May"),
    ]
    found = compared(Meeting(actions=actions), transcript(ALLOTMENTS))
    assert [line.id for line in found.a.unsupported] == ["wrong"]


def test_our_own_decisions_actions_and_quotations_are_supported():
    own = meeting_of(ALLOTMENTS)
    own.points = minutes(f"Cora: “{ALLOTMENTS[11].removeprefix('Cora: ')}”").points
    assert own.decisions
    assert compared(own, transcript(ALLOTMENTS)).a.unsupported == []


@pytest.mark.parametrize(("left_out", "source"), [(2, "12"), (3, "13")])
def test_a_weighty_passage_that_is_left_out_is_listed(left_out, source):
    kept = [note for place, note in enumerate(NOTES) if place != left_out]
    found = compared(transcript(ALLOTMENTS), minutes(*kept))
    assert [gap.sources[0] for gap in found.a.uncovered] == [source]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        (minutes(*OTHER_NOTES), transcript(RELEASE), True),
        (minutes(*OTHER_NOTES), transcript(ALLOTMENTS), False),
        (
            minutes(*NOTES),
            minutes("Open day: 19 July.", "Pump repair: 640 euros.", "New fence."),
            True,
        ),
        (minutes(*NOTES), minutes(*OTHER_NOTES), False),
        (transcript(ALLOTMENTS), transcript(ALLOTMENTS[3:]), True),
        (transcript(ALLOTMENTS), transcript(RELEASE), False),
        (
            minutes("Das Dach wird repariert, für 12.400 Euro.", "Sommerfest im Juli."),
            transcript(GERMAN),
            True,
        ),
        (minutes("Der Vertrag mit dem Lieferanten wird gekündigt."), transcript(GERMAN), False),
    ],
)
def test_the_verdict_is_the_same_in_either_order(a, b, same):
    forth, back = compared(a, b), compared(b, a)
    assert forth.same_meeting == same
    assert (forth.score, forth.a, forth.b) == (back.score, back.b, back.a)


def test_two_sets_of_minutes_show_what_each_has_alone():
    found = compared(minutes(*NOTES[:3]), minutes(*NOTES[1:]))
    assert [[line.text for line in side.unsupported] for side in (found.a, found.b)] == [
        [NOTES[0]],
        [NOTES[3]],
    ]


@pytest.mark.parametrize("other", [transcript(ALLOTMENTS), minutes(*NOTES)])
def test_minutes_in_another_order_are_still_of_the_meeting(other):
    assert compared(minutes(*reversed(NOTES)), other).same_meeting
