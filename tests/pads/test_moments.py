import pytest
from hypothesis import given
from hypothesis import strategies as st

from minutebook.pads.document import Pads
from minutebook.pads.moments import compare, count_changes, merged_order, pack, unpack

TEXTS = st.dictionaries(st.sampled_from("abcdefgh"), st.text("xž😀", min_size=1, max_size=3))
LINE = "We take the cheaper offer on Monday."


@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_a_chain_of_packs_gives_the_last_moment(history):
    packs = map(pack, history, [{}, *history])
    assert list(unpack(packs).items()) == list(history[-1].items())


def test_a_small_change_to_a_long_pad_packs_small():
    texts = {str(number): f"Line {number}" for number in range(5000)}
    assert len(pack(texts | {"2500": "Changed"}, texts)) < 60


@given(TEXTS, TEXTS)
def test_putting_lines_back_keeps_those_of_now_in_their_order(then, now):
    pads = Pads()
    for line_id, text in now.items():
        pads.transcript.insert(line_id, text)
    order = merged_order(list(then), list(now))
    pads.transcript.put(then, order)
    assert {id_: line.text for id_, line in pads.transcript.lines().items()} == now | then
    assert pads.transcript.ids() == order
    assert pads.transcript.in_order(now) == list(now)

    pads.transcript.put({line_id: now.get(line_id) for line_id in then}, order)
    assert [(id_, line.text) for id_, line in pads.transcript.lines().items()] == list(now.items())


@pytest.mark.parametrize(
    ("now", "changes"),
    [
        ({"1": "We take the cheaper offer on Friday.", "2": "Fine."}, "changed same"),
        ({"1": "We take the", "2": "Fine."}, "cut same"),
        ({"1": f"{LINE}Fine."}, "cut deleted"),
        ({"1": "x"}, "overwritten deleted"),
        ({"1": "We take", "s": "the cheaper offer on Monday.", "2": "Fine."}, "changed added same"),
        ({"n": "New."}, "deleted deleted added"),
    ],
)
def test_a_loss_is_told_from_a_correction(now, changes):
    assert [line.change for line in compare({"1": LINE, "2": "Fine."}, now)] == changes.split()


def test_words_that_only_moved_are_no_change():
    assert count_changes({"1": "a b c"}, {"1": "a", "2": "b c d"}) == (1, 0)
