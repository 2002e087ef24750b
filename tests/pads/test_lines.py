from hypothesis import given
from hypothesis import strategies as st

from minutebook.pads.document import Pads
from minutebook.pads.lines import marker, one_line, parse
from minutebook.pads.versions import shown
from tests.support.person import Person

texts = st.text("ab ř語😀\u0301\n\r\x00\ue000\ue001", max_size=12)
wreckage = st.lists(texts | st.sampled_from(["1", "2", "p1.0"]).map(marker)).map("".join)


def pads_holding(text):
    person, pads = Person(), Pads()
    person.splice("transcript", 0, 0, text)
    pads.receive(person.doc.get_update())
    return pads


def seen_by_another(pads):
    person = Person()
    for update in pads.unsaved:
        person.doc.apply_update(update)
    return person.text("transcript")


@given(wreckage)
def test_lines_cover_every_byte_once(text):
    lines = parse(text.encode())
    edges = [0, *(line.byte_end for line in lines)]
    assert [line.byte_start for line in lines] == edges[:-1]
    assert edges[-1] == len(text.encode())
    ids = [line.id for line in lines if line.id]
    assert len(ids) == len(set(ids))


@given(wreckage)
def test_mending_makes_whole_lines_and_loses_no_text(text):
    pads = pads_holding(text)
    pads.transcript.mend()
    lines = parse(seen_by_another(pads).encode())
    assert all(line.id and line.terminated for line in lines)
    assert [line.raw for line in lines] == [line.raw for line in parse(text.encode())]
    saved = len(pads.unsaved)
    pads.transcript.mend()
    assert len(pads.unsaved) == saved


@given(st.lists(st.tuples(st.sampled_from("ird"), st.integers(0, 9), texts), max_size=25))
def test_edits_are_exact_in_any_script(steps):
    pads, expected = Pads(), []
    for number, (kind, place, text) in enumerate(steps):
        pad, there = pads.transcript, expected[place][0] if place < len(expected) else None
        if kind == "i" or there is None:
            pad.insert(str(number), text, before=there)
            expected.insert(place, (str(number), one_line(text)))
        elif kind == "r":
            pad.replace(pad.lines()[there], text)
            expected[place] = (there, one_line(text))
        else:
            pad.delete(pad.lines()[there])
            del expected[place]
    assert seen_by_another(pads) == "".join(f"{marker(id_)}{text}\n" for id_, text in expected)
    assert [(id_, line.text) for id_, line in pads.transcript.lines().items()] == expected


def test_text_cannot_forge_a_line():
    assert one_line(f"one\r\n{marker('p1.1')}two\u2028three\x00") == "one p1.1two three"


def test_a_replacement_leaves_a_concurrent_edit_alone():
    pads, person = Pads(), Person()
    pads.transcript.insert("1", "Jiří ships on Friday")
    person.doc.apply_update(pads.update_since())
    person.change("transcript", "Jiří", "Jiřina")
    pads.transcript.replace(pads.transcript.lines()["1"], "Jiří ships on Monday")
    pads.receive(person.doc.get_update(pads.state()))
    assert pads.transcript.lines()["1"].text == "Jiřina ships on Monday"


def showing(**in_pad):
    content = "".join(f"{marker(f'p1.{name[1]}')}{text}\n" for name, text in in_pad.items())
    lines = {line.id: line for line in parse(content.encode())}
    result = shown("p1", {"0": "", "1": "old", "2": "new"}, lines)
    return "deleted" if result.deleted else (result.text, result.edited)


def test_which_versions_show():
    assert showing(v0="", v1="old", v2="new ") == ("new", False)
    assert showing(v0="", v1="mine", v2="new") == ("mine", True)
    assert showing(v0="", v1="mine", v2="yours") == ("mine yours", True)
    assert showing(v0="typed early", v1="old", v2="new") == ("typed early", True)
    assert showing(v1="mine") == ("mine", True)
    assert showing(v0="", v2="new") == "deleted"
    assert showing(v0="", v1="old", v2=" ") == "deleted"
