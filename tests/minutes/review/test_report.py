"""Minutes against the record, with the real embedder and a scripted judge."""

from itertools import groupby

import pytest

from minutebook.meeting import Action, Meeting, Point, Topic
from minutebook.minutes.review.comparison import compare
from minutebook.minutes.review.evidence import MOST_WORDS
from tests.support.council import ALLOTMENTS, GERMAN, NOTES, RELEASE
from tests.support.fakes import ScriptedJudge
from tests.support.minutes import passage, real_embedder

LONG = RELEASE * 12 + ALLOTMENTS + RELEASE * 12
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


def compared(a, b, judge=None):
    return compare(a, b, real_embedder(), lambda: judge or ScriptedJudge())


def test_good_minutes_belong_and_differ_in_nothing():
    found = compared(minutes(*NOTES), transcript(ALLOTMENTS))
    assert (found.same_meeting, found.a.unsupported, found.b.uncovered) == (True, [], [])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Subscription fees rise in spring.", "absent"),
        ("Repairing the pump costs 460 euros.", "number"),
        ("The fence will be replaced by Zielinski.", "name"),
        ("The pump is not broken.", "meaning"),
    ],
)
def test_a_false_line_has_no_support(line, reason):
    judge = ScriptedJudge({"not broken": 0.1})
    (listed,) = compared(minutes(line), transcript(LONG), judge).a.unsupported
    assert (listed.text, listed.reason, listed.plain) == (line, reason, True)
    assert bool(listed.nearest) == (reason != "absent")


def test_a_doubtful_line_is_worth_a_second_look():
    judge = ScriptedJudge({"pump": 0.5})
    (listed,) = compared(minutes(*NOTES), transcript(ALLOTMENTS), judge).a.unsupported
    assert (listed.text, listed.plain, listed.nearest[0]) == (NOTES[2], False, "12")


def test_a_persons_line_that_the_judge_mostly_believes_is_not_listed():
    judge = ScriptedJudge({"pump": 0.82})
    assert compared(minutes(*NOTES), transcript(ALLOTMENTS), judge).a.unsupported == []


@pytest.mark.parametrize(("chance", "listed"), [(0.7, ["point"]), (0.55, ["point", "action"])])
def test_an_action_is_allowed_more_doubt_than_a_point(chance, listed):
    own = minutes("Cora prints the posters.")
    own.actions = [Action(id="a", text="Print the posters", owner="Cora", edited=True)]
    found = compared(own, transcript(ALLOTMENTS), ScriptedJudge({"posters": chance}))
    assert [line.kind for line in found.a.unsupported] == listed


def test_a_rare_name_may_be_spelled_better_than_it_was_heard_but_a_common_one_may_not():
    said = transcript(["Ada: The invoice from Kowalchik is late.", "Ben: I told Mario about it."])
    written = minutes(
        "The invoice from Kowalczik is late.",
        "The invoice from Zielinski is late.",
        "Ben told Maria about the invoice.",
    )
    assert [line.id for line in compared(written, said).a.unsupported] == ["1", "2"]


def test_a_name_is_found_even_if_other_lines_have_more_of_the_sentence():
    works = ["gutters and drains", "slates and battens", "doors and locks", "pipes and valves"]
    talk = ["Ada: We hired Zielinski."]
    for work in works:
        talk += [*RELEASE * 6, f"Ben: He mends the {work}."]
    written, judge = minutes(f"Zielinski mends the {', '.join(works)}."), ScriptedJudge()
    assert compared(written, transcript(talk), judge).a.unsupported == []
    assert "Zielinski" in judge.judged[0].material


def test_excerpts_are_small_and_those_that_are_shared_are_read_in_a_row():
    judge, notes = ScriptedJudge(), [NOTES[2], OTHER_NOTES[0], "The pump repair is 640 euros."]
    assert compared(minutes(*notes), transcript(LONG), judge).a.unsupported == []
    read = [material for material, _ in groupby(prompt.material for prompt in judge.judged)]
    assert len(read) == 2
    assert all(len(each.split()) - 3 * each.count("\n") <= MOST_WORDS for each in read)


@pytest.mark.parametrize(("source", "first_read"), [("72", "pump"), ("2", "login")])
def test_own_sources_are_read_first_and_other_lines_if_those_fail(source, first_read):
    point = Point(id="p", text="The broken pump needs an upgrade.", sources=[source])

    class Judge(ScriptedJudge):
        def chances(self, prompts):
            self.judged += prompts
            return [float("pump" in prompt.material) for prompt in prompts]

    judge = Judge()
    assert compared(Meeting(points=[point]), transcript(LONG), judge).a.unsupported == []
    assert first_read in judge.judged[0].material
    assert len(judge.judged) == (1 if first_read == "pump" else 2)


def test_a_persons_overview_and_notes_are_checked():
    note = Topic(id="t", title="Pump", summary="The pump costs 460 euros.", edited=True)
    own = Meeting(overview="The fence costs 900.", topics=[Topic(title="Works", subtopics=[note])])
    listed = compared(own, transcript(ALLOTMENTS)).a.unsupported
    assert [(line.kind, line.id) for line in listed] == [("overview", "overview"), ("note", "t")]


def test_minutes_in_another_language_are_checked():
    own = minutes("Die Reparatur kostet 12.400 Euro.", "Die Reparatur kostet 14.200 Euro.")
    assert [line.id for line in compared(own, transcript(GERMAN * 30, "de")).a.unsupported] == ["1"]


def test_a_figure_may_be_written_otherwise_than_it_was_said():
    said = transcript(["Ada: A ticket costs twelve fifty.", "Ben: The gates open at eight thirty."])
    written = minutes("A ticket costs 12.50.", "The gates open at 8:30.", "A ticket costs 12.80.")
    assert [line.id for line in compared(written, said).a.unsupported] == ["2"]


def test_the_false_sentence_of_a_line_is_named():
    line = f"{NOTES[2]} The greenhouse was sold."
    (listed,) = compared(minutes(line), transcript(ALLOTMENTS)).a.unsupported
    assert listed.sentence == "The greenhouse was sold."


def test_an_action_is_checked_with_its_owner_and_deadline_unless_it_was_carried_over():
    actions = [
        Action(id="right", text="Print the posters", owner="Cora", due="on Thursday", edited=True),
        Action(id="wrong", text="Print the posters", owner="Zoe", edited=True),
        Action(id="late", text="Print the posters", owner="Cora", due="on Monday", edited=True),
        Action(id="old", text="Paint the gate", owner="Ben", carried_from="May"),
    ]
    found = compared(Meeting(actions=actions), transcript(ALLOTMENTS))
    assert [line.id for line in found.a.unsupported] == ["wrong", "late"]


def test_a_stretch_with_figures_that_no_line_covers_is_listed():
    said = transcript(
        [*ALLOTMENTS[:8], *["Ben: Yes, that is all right with me."] * 20, ALLOTMENTS[11]]
    )
    (gap,) = compared(said, minutes(*NOTES[:2])).a.uncovered
    assert (gap.sources, "640" in gap.quotation) == (["29"], True)
    assert compared(said, minutes(*NOTES[:3])).a.uncovered == []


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
