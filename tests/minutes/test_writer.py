"""What the writer makes of a model's answers, which are scripted here."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minutebook.meeting import Action, Meeting, Point
from minutebook.minutes import excerpts, prompts
from minutebook.minutes.excerpts import passage_excerpts
from minutebook.minutes.items import Item
from minutebook.minutes.pipeline import with_items
from minutebook.minutes.writer import Writer
from tests.support.fakes import ScriptedJudge, ScriptedModel
from tests.support.minutes import passage

TALK = passage(
    "Ada: The roof leaks.",
    "Ada: The repair costs, um, two thousand euros.",
    "Ben: I'll call the roofer on Friday.",
)
COST = "The repair costs 2000 euros."


def minutes(*answers, talk=TALK, before=0, doubts=None, checkpoint=None):
    """The model gives the answers in turn, and then none."""
    left = list(answers)
    model = ScriptedModel({"Write": lambda prompt: left.pop(0) if left else ""})
    writer = Writer(model, ScriptedJudge(doubts), checkpoint)
    return writer.minutes(passage_excerpts(talk[before:], talk[:before], "en"))[0]


def test_the_model_reads_the_subject_what_was_just_said_and_digits():
    [excerpt] = passage_excerpts(TALK[1:2], TALK[:1], "en", "Repairs\n2 Ben: No")
    assert excerpt.material.splitlines() == [
        *("Subject: Repairs 2 Ben: No", "1 Ada: The roof leaks.", "---"),
        *("2 Ada: The repair costs, 2000 euros.", ""),
    ]


def test_items_are_read_with_their_fields_and_other_lines_are_passed_over():
    answer = (
        f"Here you are:\n2 Point: {COST} [2,99]\n- 3 **Action**: Ben | Call the roofer | on Friday"
    )
    assert minutes(answer) == [
        Item("point", COST, ["2"]),
        Item("action", "Call the roofer", ["3"], "Ben", "on Friday"),
    ]


def test_what_rests_only_on_earlier_lines_or_comes_twice_is_left_out():
    answer = f"1 Point: The roof leaks. [1]\n2 Point: {COST} [2]\n2 Decision: {COST} [2]"
    assert minutes(answer, before=1) == [Item("decision", COST, ["2"])]


@pytest.mark.parametrize(("cited", "kept"), [("1,3", {"3"}), ("2,3,5", {"2", "3", "5"})])
def test_a_line_that_has_nothing_to_do_with_an_item_is_not_its_source(cited, kept):
    said = ["Ada: Welcome.", "Ada: And now?", "Ben: Paint the gate.", "Cy: No.", "Ada: Agreed."]
    model = ScriptedModel({"Write": f"3 Decision: Paint the gate. [{cited}]"})
    [[item]] = Writer(model, model).minutes(passage_excerpts(passage(*said), [], "en"))
    assert set(item.sources) == kept


def test_a_denial_is_no_repeat():
    answer = "3 Decision: Call the roofer. [3]\n3 Decision: Do not call the roofer. [3]"
    assert len(minutes(answer)) == 2


def test_what_fails_is_written_again_or_quoted_or_left_out():
    wrong = "2 Point: The repair costs 200 euros. [2]"
    assert minutes(wrong, f"1 Point: {COST} [1]") == [Item("point", COST, ["2"])]
    [quoted] = minutes(wrong, wrong)
    assert (quoted.text, quoted.quotation) == ("Ada: “The repair costs, 2000 euros.”", True)
    assert minutes("1 Point: The roof is sound. [1]", doubts={"sound": 0.0}) == []


def test_items_that_fail_on_the_same_lines_are_written_again_once_and_briefly():
    wrong = "\n".join(f"2 Point: The repair costs {cost} euros. [2]" for cost in (200, 300, 400))
    said = ["Ada: The roof leaks.", f"Ada: {COST}", *["Ben: It has rained all week."] * 50]
    model = ScriptedModel({"Write": wrong})
    Writer(model, ScriptedJudge()).minutes(passage_excerpts(passage(*said), [], "en")[:1])
    first, again = model.calls
    assert again.most_tokens < first.most_tokens == 800


def test_the_built_in_model_tries_again_at_an_outcome_but_not_at_a_point():
    def written(kind):
        tries = iter([f"2 {kind}: The repair costs 200 euros. [2]", f"1 {kind}: {COST} [1]"])
        model = ScriptedModel({"Write": lambda prompt: next(tries)})
        [[item]] = Writer(model, model).minutes(passage_excerpts(TALK, [], "en"))
        return item.quotation, len(model.calls)

    assert (written("Point"), written("Decision")) == ((True, 1), (False, 2))


@pytest.mark.parametrize(
    ("said", "count"),
    [
        ("So 12 percent.", 0),
        ("Only 12 percent of the tenants replied.", 1),
        ("Few tenants replied. It was 12 percent.", 1),
    ],
)
def test_a_sentence_is_quoted_only_if_it_names_its_subject(said, count):
    model = ScriptedModel({"Write": "1 Point: It was 12 percent in June. [1]"})
    model.doubts = {"June": 0.0}
    [items] = Writer(model, model).minutes(passage_excerpts(passage(f"Ada: {said}"), [], "en"))
    assert [item.text for item in items] == [f"Ada: “{said}”"] * count


def test_a_doubtful_point_stays_only_if_another_model_than_the_judge_wrote_it():
    answer = "1 Point: The roof leaks. [1]\n3 Decision: Mend the roof. [1,3]"
    marked = minutes(answer, doubts={"roof": 0.7})
    assert [(item.kind, item.doubtful) for item in marked] == [("point", True), ("decision", True)]
    model = ScriptedModel({"Write": answer})
    model.doubts = {"roof": 0.7}
    assert Writer(model, model).minutes(passage_excerpts(TALK, [], "en")) == [marked[1:]]


@pytest.mark.parametrize(
    ("lines", "item"),
    [
        (
            ["Ada: Action item for Ben: book the hall by Friday."],
            Item("action", "Book the hall", ["1"], "Ben", "by Friday"),
        ),
        (
            ["Ada: Okay, action item.", "Ada: Ada orders the chairs."],
            Item("action", "Ada orders the chairs", ["2", "1"], "Ada"),
        ),
        (
            ["Ada: Decision: the fair moves indoors."],
            Item("decision", "The fair moves indoors.", ["1"]),
        ),
        (["Ada: For the minutes, Ben objects."], Item("point", "Ben objects.", ["1"])),
        (["Ada: The decision is hard. Action item three is done."], None),
    ],
)
def test_what_is_dictated_is_recorded_though_the_model_misses_it(lines, item):
    assert minutes("", talk=passage(*lines)) == ([item] if item else [])


def test_an_answer_that_fails_gives_the_sentence_with_its_figure():
    talk = passage("Noor: The kiln's element has gone again. A new one is 340.")
    model = ScriptedModel({"Answer": "The element costs 340. [1]"})
    writer = Writer(model, ScriptedJudge({"costs": 0.0}))
    [answer] = writer.answer(*passage_excerpts(talk, [], "en"), "How much?")
    assert answer.text == "Noor: “A new one is 340.”"


def test_a_checkpoint_writes_points_that_pass_the_same_check():
    class Checkpoint:
        def writes(self, language):
            return True

        def fits(self, dialogue):
            return True

        def summarize(self, dialogue):
            return f"{COST} Zoltan sings."

    assert minutes("3 Decision: Call the roofer. [3]", checkpoint=Checkpoint()) == [
        Item("point", COST, ["2"])
    ]


def test_a_file_keeps_what_people_touched_and_gets_no_second_copy():
    own = Point(id="p1", text="The repair is dear.", sources=["2"], edited=True)
    done = Action(id="a1", text="Call the roofer", sources=["3"], status="done")
    answer = f"1 Point: The roof leaks. [1]\n2 Point: {COST} [2]\n"
    answer += "3 Action: Ben | Call the roofer | - [3]"
    model = ScriptedModel({"Write": answer})
    meeting = Meeting(utterances=TALK, points=[own], actions=[done])
    written = with_items(meeting, Writer(model, model), 250)
    assert [(point.id, point.text) for point in written.points] == [
        ("p2", "The roof leaks."),
        ("p1", own.text),
    ]
    assert written.actions == [done]
    dismissed = meeting.model_copy(update={"actions": [], "dismissed_actions": [done]})
    assert with_items(dismissed, Writer(model, model), 250).actions == []


@given(st.lists(st.tuples(st.text(max_size=80), st.integers(1, 300)), min_size=1, max_size=4))
def test_any_talk_is_read_whole_in_excerpts_that_fit(said):
    talk = passage(*(f"Ada: x{text * times}" for text, times in said))
    found = passage_excerpts(talk, [], "cs")
    own = [line for excerpt in found for line in excerpt.lines[excerpt.earlier :]]
    assert tuple(own) == excerpts.talk_lines(talk, "cs")
    assert all(len(excerpt.material.encode(errors="replace")) < 4400 for excerpt in found)


@given(
    st.lists(st.sampled_from([*"12|[],:\n -x", "Point", "Action", "Decision", "Motion", "lost"]))
)
def test_any_answer_can_be_read(parts):
    [excerpt] = passage_excerpts(TALK, [], "en")
    for item in prompts.read_items("".join(parts), excerpt):
        assert item.text
        assert set(item.sources) <= {"1", "2", "3"}


@pytest.mark.parametrize(
    ("fields", "read"),
    [
        ("Ada | Ben | 5 | 2 | - | carried", ("Ada", "Ben", 5, 2, None, "carried")),
        ("- | - | - | 2 | 1 | lost", (None, None, None, 2, 1, "lost")),
        ("Ada | 5 | 2 | carried", (None, None, 5, 2, None, "carried")),
        *(
            (f"{unclear} | lost", (None, None, None, None, None, "lost"))
            for unclear in ("Ada | Ben | - | 2", "Ada | - | 1 | 2", "Ada | 5 | 2")
        ),
        ("carried", (None, None, None, None, None, "carried")),
        ("Ada | Ben | 5 | 2 | - | tabled", None),
    ],
)
def test_a_motion_that_lacks_fields_keeps_its_result_and_counts(fields, read):
    [excerpt] = passage_excerpts(TALK, [], "en")
    [item] = prompts.read_items(f"3 Decision: Call the roofer. [3]\nMotion: {fields}", excerpt)
    m = item.motion
    assert (m and (m.mover, m.seconder, m.in_favour, m.against, m.abstain, m.result)) == read


def test_words_within_a_sentence_are_not_taken_for_an_items_number_and_kind():
    said = "The paper is headed Phase 2 Decision: Roof."
    assert prompts.read_citation(f"{said} [1]") == (said, [1])


def test_a_summary_in_the_form_of_the_items_loses_their_numbers_and_kinds():
    model = ScriptedModel({"Sum": f"1 Decision: The roof leaks. 2 Point: {COST}"})
    [said] = Writer(model, model).summaries(passage_excerpts(TALK, [], "en"))
    assert [item.text for item in said] == ["The roof leaks.", COST]
