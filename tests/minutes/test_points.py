import pytest
from hypothesis import given
from hypothesis import strategies as st

from minutebook.meeting import Meeting, Point, Utterance
from minutebook.minutes.grounding.form import tidy
from minutebook.minutes.language.statements import statements
from minutebook.minutes.points import Context, Draft, write_minutes, write_point
from tests.support.minutes import Parrot, ScriptedSummarizer, passage

ROOF = passage(
    "Ada: Good morning, everyone.",
    "Ada: Um, the the roof leaks.",
    "Ben: Mm-hmm.",
    "Ben: So, uh, I will call the roofer about twenty-five tiles on Friday.",
    "Ada: Okay.",
)
CALL = "Ben will call the roofer on Friday."
ITEMS = passage(
    "Ada: The roof leaks badly.",
    "Ben: Okay.",
    "Ben: The boiler needs a service.",
    "Ada: The garden fence fell down.",
)
WEEKEND = passage(
    "Ada: How was your weekend?",
    "Ben: We drove to the coast and went swimming with the neighbours.",
    "Ada: Was the water warm enough?",
    "Ben: The children loved the big waves.",
    "Ada: Cy, you're on mute.",
)


def test_the_model_reads_what_matters_and_the_point_cites_only_that():
    model = ScriptedSummarizer("Ben will call the roofer\non Friday")
    assert write_point(ROOF, model, "en") == Draft(CALL, ["4"], False)
    assert model.read == ["Ben: I will call the roofer about twenty-five tiles on Friday."]


@pytest.mark.parametrize("lines", [passage("Ada: Hello.", "Ben: Um, hi."), WEEKEND])
def test_small_talk_never_reaches_the_model(lines):
    model = Parrot()
    assert write_point(lines, model, "en") is None
    assert model.read == []


def test_business_after_small_talk_gives_a_point():
    lines = passage(*(line.text for line in WEEKEND), "We need a new boiler.")
    assert write_point(lines, Parrot(), "en") == Draft("The team needs a new boiler.", ["6"], False)


def test_a_person_who_insists_gets_a_point_of_any_content():
    assert write_point(WEEKEND, Parrot(), "en", insist=True)
    assert write_point(
        ROOF, ScriptedSummarizer(CALL), "en", None, Context(points=[CALL]), insist=True
    )
    assert write_point(passage("Hello."), Parrot(), "en", insist=True) is None


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "Ben.",
        "Call Roofer Friday",
        "Ben will call the roofer on Friday and call the roofer on Friday.",
        "Ben will call call the roofer on Friday.",
        "Write a short summary!",
        "Ben: I will call the roofer on Friday.",
        "Ben is discussing the call to the roofer about tiles on Friday.",
        "Ben says he will call the roofer on Friday.",
        "Ben will call the roofer about a holiday cottage on Friday.",
        "Carol will call the roofer on Friday.",
        "Ben will call the roofer on Monday.",
        "Ben will call the roofer about the tiles.",
        "Ben won't call the roofer on Friday.",
        "Ben will call about thirty tiles on Friday.",
    ],
)
def test_a_degenerate_or_invented_sentence_gives_way_to_a_quotation(answer):
    assert write_point(ROOF, ScriptedSummarizer(answer), "en") == Draft(
        "Ben: “I will call the roofer about twenty-five tiles on Friday.”", ["4"], True
    )


def test_the_fullest_sentence_that_passes_is_taken():
    full = "Ben will call the roofer about 25 tiles on Friday."
    model = ScriptedSummarizer(CALL, full.replace("Ben", "Carol"), f"{full} {full}")
    assert write_point(ROOF, model, "en").text == full


def test_a_sentence_that_only_says_less_than_the_one_before_is_dropped():
    said = statements(ROOF, "en")
    assert tidy(f"{CALL} Ben will call.", said, "en") == CALL


def test_the_judge_has_the_last_word():
    assert write_point(ROOF, ScriptedSummarizer(CALL), "en", lambda *texts: 0.5).quotation


def test_a_statement_is_written_with_the_line_that_it_leans_on():
    earlier, line = passage("Ada: The boiler is very old.", "Ben: It will be replaced in June.")
    model = ScriptedSummarizer("The boiler will be replaced in June.")
    draft = write_point([line], model, "en", context=Context([earlier]))
    assert draft == Draft(model.answers[0], ["2", "1"], False)


@pytest.mark.parametrize(
    ("lines", "kept", "gone"),
    [
        (
            [
                "Ada: We will hold the big annual dinner on Monday.",
                "Ben: Scratch that. Tuesday suits.",
            ],
            "Tuesday",
            "Monday",
        ),
        (
            ["Ada: We should buy a new printer by June.", "Ben: No, the old one works."],
            "works",
            "June",
        ),
    ],
)
def test_what_was_taken_back_or_turned_down_is_left_out(lines, kept, gone):
    text = write_point(passage(*lines), Parrot(), "en").text
    assert kept in text
    assert gone not in text


@pytest.mark.parametrize(
    ("line", "is_news"),
    [
        ("So the roof will be mended on Friday.", False),
        ("The roof will be mended.", False),
        ("The roof will be mended on Monday.", True),
        ("The roof won't be mended on Friday.", True),
    ],
)
def test_no_point_repeats_an_earlier_one(line, is_news):
    context = Context(points=["The roof will be mended on Friday."])
    assert bool(write_point(passage(line), Parrot(), "en", context=context)) == is_news


@pytest.mark.parametrize(
    ("language", "lines", "text"),
    [
        (
            "de",
            [
                "Ada: Guten Morgen. Es regnet.",
                "Ada: Äh, das Dach der Schule muss vor dem Winter repariert werden.",
                "Ben: Das Dach? Vor dem Winter?",
                "Ben: Die Reparatur kostet die Schule 12.400 Euro.",
            ],
            "Ada: “Das Dach der Schule muss vor dem Winter repariert werden.” "
            "Ben: “Die Reparatur kostet die Schule 12.400 Euro.”",
        ),
        (
            "cs",
            ["Jiří: Stihneme to do pátku?", "Eva: Ne."],
            "Jiří: “Stihneme to do pátku?” Eva: “Ne.”",
        ),
        (
            "ja",
            ["こんにちは。えーと、金曜日に新製品を発表します。"],
            "“金曜日に新製品を発表します。”",
        ),
    ],
)
def test_a_language_that_the_model_cannot_write_is_quoted(language, lines, text):
    model = ScriptedSummarizer("The roof leaks.")
    draft = write_point(passage(*lines), model, language)
    assert (draft.text, draft.quotation, model.read) == (text, True, [])


def test_what_the_model_cannot_take_in_is_quoted():
    model = ScriptedSummarizer(CALL, max_characters=10)
    assert write_point(ROOF, model, "en").quotation
    assert model.read == []


SPEECH = st.lists(
    st.sampled_from(
        ["we", "I'll", "not", "so", "it", "Ben", "roof", "5", "um", ",", ".", "?", "if"]
    )
).map(" ".join)


@given(
    st.lists(st.tuples(st.none() | st.text(max_size=8), st.text() | SPEECH), max_size=6),
    st.text() | SPEECH,
    st.sampled_from(["en", "de", "ja", "xx"]),
    st.booleans(),
)
def test_any_text_gives_no_point_or_one_line_with_sources(lines, answer, language, insist):
    lines = [Utterance(id=str(n), speaker=who, text=text) for n, (who, text) in enumerate(lines)]
    if draft := write_point(lines, ScriptedSummarizer(answer), language, insist=insist):
        assert len(draft.text.splitlines()) == 1
        assert draft.sources
        assert set(draft.sources) <= {line.id for line in lines}


def test_points_are_numbered_without_gaps_or_repeats():
    roof = "The roof leaks badly."
    lines = passage(roof, "Yeah, okay, right, yes.", roof, "The fence fell down.")
    points = write_minutes(Meeting(utterances=lines), Parrot(), 4).points
    assert [(point.id, point.sources) for point in points] == [("p1", ["1"]), ("p2", ["4"])]


def test_edited_points_stand_in_their_place_and_get_no_twin():
    meeting = write_minutes(Meeting(utterances=ITEMS), ScriptedSummarizer(), 4)
    first, second, third = meeting.points
    edited = second.model_copy(update={"text": "Book the boiler service.", "edited": True})
    added = Point(id="n1", text="Bring cake.", edited=True)
    meeting.points = [first.model_copy(update={"text": "Stale."}), edited, added, third]
    assert write_minutes(meeting, ScriptedSummarizer(), 4).points == [first, edited, added, third]


def test_lines_that_no_edited_point_covers_are_still_summarized():
    edited = Point(id="p1", text="Fix the roof.", sources=["1", "gone"], edited=True)
    points = write_minutes(Meeting(utterances=ITEMS, points=[edited]), Parrot(), 200).points
    assert points == [edited, Point(id="p2", text=ITEMS[2].text, sources=["3"])]
