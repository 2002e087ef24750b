"""Open sockets, held by another web process than the one that takes the change."""

import json
from contextlib import suppress
from types import SimpleNamespace

import pytest
from pycrdt import create_update_message
from websockets.exceptions import ConnectionClosed

from minutebook.cli.replay import replay
from minutebook.errors import MinutebookError
from minutebook.pads import protocol
from minutebook.settings import Settings
from minutebook.store.accounts import sessions
from tests.support.colleagues import SETTINGS, SITE, Colleague, configure
from tests.support.desk import Desk
from tests.support.instance import Instance
from tests.support.pad_client import messages, open_socket, until_closed
from tests.support.person import Person


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    instance = Instance(tmp_path_factory.mktemp("web"), command="web").configure(**SETTINGS)
    yield instance.start()
    instance.stop()


@pytest.fixture
def desk(other, monkeypatch):
    desk = Desk(Settings(data_dir=other.data_dir), monkeypatch)
    monkeypatch.undo()  # both processes go by the real clock
    configure(desk, **SETTINGS)
    yield desk
    desk.database.close()


@pytest.fixture
def join(other):
    sockets = []

    def connect(colleague, meeting_id, token="account", origin=SITE, is_admitted=True):
        meeting = SimpleNamespace(api=f"{other.url}/api/meetings/{meeting_id}")
        cookie = {"Cookie": f"minutebook-session={colleague.cookie}"}
        sockets.append(open_socket(meeting, token, origin=origin, additional_headers=cookie))
        if is_admitted:
            assert json.loads(next(messages(sockets[-1])))["type"] == "changes"
        return sockets[-1]

    yield connect
    for socket in sockets:
        socket.close()


def reason(socket):
    last, code, said = until_closed(socket)
    assert code == 4401
    assert "zebra" not in repr(said)
    return last["reason"]


def say_a_secret(owner, meeting):
    owner.at(meeting, "POST", "/utterances", {"utterances": [{"text": "The word is zebra."}]})


def test_the_cookie_counts_only_from_our_own_pages(team, join, other):
    ada = team[0]
    meeting = ada.start()
    for origin in (None, other.url):
        assert reason(join(ada, meeting, origin=origin, is_admitted=False)) == "signed_out"
    assert reason(join(team[1], meeting, is_admitted=False)) == "unshared"


def test_someone_shut_out_hears_nothing_more_and_edits_nothing(desk, team, join):
    ada, *_, ida = team
    leaver = Colleague(desk, "lee", {"name": "Lee", "groups": ["it"]})
    meeting = ada.start()
    ada.share(meeting, leaver.grantee, "edit")
    typing, *others = (
        join(leaver, meeting, token)
        for token in ("account", "account", ada.tokens(meeting)["edit"])
    )
    staying = join(ada, meeting)
    ida.ask("PUT", f"/api/admin/accounts/{leaver.id}/shut-out")
    writer = Person()
    writer.doc["transcript"].insert(0, "A parting word")
    with suppress(ConnectionClosed):
        typing.send(create_update_message(writer.doc.get_update()))
    say_a_secret(ada, meeting)
    assert {reason(socket) for socket in (typing, *others)} == {"shut_out"}
    assert any("zebra" in repr(message) for message in messages(staying))
    assert "parting" not in repr(ada.at(meeting, "GET", ""))


def test_each_way_of_losing_access_closes_the_socket(desk, team, join):
    ada, ben, cy, ida = team
    meeting = ada.start()
    for colleague in (ben, cy, ida):
        ada.share(meeting, colleague.grantee, "edit")
    sockets = [join(colleague, meeting) for colleague in (ben, cy, ida)]
    sockets.append(join(Colleague(desk), meeting, ada.tokens(meeting)["read"]))
    owners = join(ada, meeting)
    ada.share(meeting, ben.grantee, None)
    ada.share(meeting, cy.grantee, "read")
    with desk.database.write() as session:
        sessions.end(session, ida.cookie)
    ada.at(meeting, "PUT", "/secret-links", {"on": False})
    say_a_secret(ada, meeting)
    assert list(map(reason, sockets)) == ["unshared", "changed", "signed_out", "off"]
    assert any("zebra" in repr(message) for message in messages(owners))
    ada.at(meeting, "DELETE", "")
    assert until_closed(owners)[0]["reason"] == "deleted"


def test_no_one_appears_under_anothers_name(desk, team, join):
    ada, ben, *_ = team
    meeting = ada.start()
    watching, link = join(ada, meeting), ada.tokens(meeting)["edit"]
    for client, colleague in enumerate((ben, Colleague(desk))):
        posing = protocol.Awareness({client: 1}, {client: {"name": "Ada Novak"}})
        join(colleague, meeting, link).send(protocol.awareness_message(posing))
    states = {}
    for message in messages(watching):
        if isinstance(message, bytes) and message[0] == 1:
            states |= protocol.read(message).states
        if len(states) == 2:
            break
    assert states == {0: {"name": "Ben Okafor"}, 1: {"name": "Ada Novak (guest)"}}


def test_replay_says_that_it_cannot_sign_in(team, other, tmp_path):
    (tmp_path / "talk.txt").write_text("Ada: Good morning.\nBen: Hello.\n")
    with pytest.raises(MinutebookError, match="`replay` cannot do"):
        replay(tmp_path / "talk.txt", f"{other.url}/m/{team[0].start()}#account", 1)
