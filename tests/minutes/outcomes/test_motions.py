import pytest

MOVED = ["Ada: I move that we buy a new mower.", "Ben: Seconded."]


@pytest.mark.parametrize(
    ("vote", "outcome"),
    [
        (
            "All in favour? That's six, none against. Carried.",
            "carried, six in favour, none against",
        ),
        ("Those in favor? Five. Opposed? Two. It passes.", "carried, five in favour, two against"),
        (
            "All in favour? Six for, no one against. Carried unanimously.",
            "carried unanimously, six in favour, none against",
        ),
        ("The motion carries, 7 to 2.", "carried, 7 to 2"),
        ("All in favour? Carried unanimously.", "carried unanimously"),
        (
            "Let's vote. Four for, one against, two abstentions.",
            "carried, four in favour, one against, two abstaining",
        ),
    ],
)
def test_a_motion_keeps_its_outcome_and_count(decisions, vote, outcome):
    assert decisions(*MOVED, f"Cy: {vote}") == [f"Buy a new mower (motion {outcome})"]


def test_a_lost_motion_says_so_first(decisions):
    vote = "Cy: All in favour? Two. Against? Five. The motion fails."
    assert decisions(*MOVED, vote) == [
        "Motion failed, two in favour, five against: buy a new mower"
    ]


@pytest.mark.parametrize(
    ("vote", "outcome"),
    [
        ("All in favour? Any opposed? That's unanimous.", "carried unanimously"),
        ("All in favour? Nobody. Against? That's unanimous.", "failed unanimously, none in favour"),
        ("All in favour? The motion fails. That was unanimous.", "failed unanimously"),
        ("All in favour? The motion is not approved.", "failed"),
        ("All in favour? I think that carries.", "carried"),
        ("All in favour? It passes five to two.", "carried, five to two"),
        ("All in favour? Not unanimous, but it carries.", "carried"),
        (
            "Let's vote. Two in favour, five against. So it is not unanimous.",
            "failed, two in favour, five against",
        ),
        (
            "Let's vote. Thirty in favour, one hundred and five against.",
            "failed, thirty in favour, one hundred and five against",
        ),
        (
            "All in favour? A hundred and twelve. Against? Ninety.",
            "carried, a hundred and twelve in favour, ninety against",
        ),
        ("Let's vote. 1,020 in favour, 300 against.", "carried, 1,020 in favour, 300 against"),
    ],
)
def test_the_result_is_the_one_that_the_vote_gave(decisions, vote, outcome):
    is_lost = outcome.startswith("failed")
    assert decisions(*MOVED, f"Cy: {vote}") == [
        f"Motion {outcome}: buy a new mower" if is_lost else f"Buy a new mower (motion {outcome})"
    ]


@pytest.mark.parametrize(
    "remark",
    [
        "I hope it passes.",
        "I doubt that it goes through.",
        "Who pays when the motion carries, I wonder.",
        "The old one is dead, it failed its inspection.",
        "We tried a repair. It failed.",
        "It carries a lot of grass.",
        "It carries two people.",
        "Approved dealers are dear.",
        "The last committee was unanimous.",
        "The bank lets us withdraw the money.",
        "I won't withdraw the motion.",
    ],
)
def test_the_debate_does_not_settle_a_motion(decisions, remark):
    vote = "Cy: All in favour? Two. Against? Five."
    assert decisions(*MOVED, f"Ada: {remark}", "Ben: Hm.", vote) == [
        "Motion failed, two in favour, five against: buy a new mower"
    ]


@pytest.mark.parametrize("then", ["Cy: Any discussion?", "Ada: I withdraw the motion."])
def test_a_motion_without_a_vote_is_nothing(find, then):
    assert find(*MOVED, then) == []


@pytest.mark.parametrize(
    "then", ["I withdraw my motion.", "I'll withdraw it.", "Motion withdrawn."]
)
def test_a_later_vote_is_not_on_a_withdrawn_motion(decisions, then):
    later = "Cy: All in favour of painting the shed? Carried."
    [decided] = decisions(*MOVED, f"Ada: {then}", later)
    assert "shed" in decided


def test_an_amendment_is_voted_on_first(decisions):
    assert decisions(
        *MOVED,
        "Ben: I move to limit the price to 400 pounds.",
        "Cy: All in favour? The amendment carries, five to one.",
        "Cy: Now the main motion. All in favour? Six, none against. Carried.",
    ) == [
        "Buy a new mower (motion carried, six in favour, none against)",
        "Limit the price to 400 pounds (motion carried, five to one)",
    ]


def test_a_motion_to_adjourn_is_left_out(find):
    assert find("Ada: I move that we adjourn.", "Cy: All in favour? Carried.") == []


@pytest.mark.parametrize("aside", ["so leasing makes no sense", "and repairing is too dear"])
def test_it_is_the_thing_under_discussion_and_not_a_way_to_treat_it(decisions, aside):
    found = decisions(
        "Ada: Item two, the minibus.",
        f"Ben: We only use it twice a week, {aside}. I move that we sell it.",
        "Ada: All in favour? Carried.",
    )
    assert found == ["Sell the minibus (motion carried)"]
