import pytest

from minutebook.settings import Settings
from minutebook.web import limits
from minutebook.web.app import create_flask
from minutebook.web.limits import Client, client_of
from tests.support.links import ask, tokens

KEY = "a-key-of-sixteen-letters"
HTTPS = {"public_url": "https://minutes.example"}


def configure(desk, **settings):
    desk.http = create_flask(Settings(instance_key=KEY, **settings), desk.store).test_client()


def start(desk, key=KEY, address="192.0.2.1"):
    headers = {"Authorization": f"Bearer {key}", "X-Forwarded-For": address}
    return desk.http.post("/api/meetings", headers=headers)


def test_a_script_may_start_dozens_of_meetings_but_not_without_end(desk):
    configure(desk)
    answers = [desk.http.post("/api/meetings") for _ in range(101)]
    assert [answer.status_code for answer in answers] == [201] * 100 + [429]
    desk.now += int(answers[-1].headers["Retry-After"])
    assert desk.http.post("/api/meetings").status_code == 201


def test_guessing_is_limited_and_locks_out_no_right_link(desk):
    old = tokens(desk)["edit"]
    desk.request("POST", "/links/replace", {"roles": ["edit"]})
    assert {ask(desk, old).status_code for _ in range(40)} == {401}  # a recorder's retries
    answers = [ask(desk, f"guess{number}") for number in range(31)]
    assert [answer.status_code for answer in answers] == [401] * 30 + [429]
    assert "Too many wrong links" in answers[-1].json["error"]
    assert ask(desk, desk.token).status_code == 200
    assert ask(desk, "x", headers={"X-Forwarded-For": "192.0.2.9"}).status_code == 429
    desk.now += int(answers[-1].headers["Retry-After"])
    assert ask(desk, "again").status_code == 401


def test_past_the_limit_a_guesser_cannot_tell_the_right_key(desk):
    configure(desk, guesses_per_minute=2, **HTTPS)
    keys = ["one", "two", "three", KEY]
    assert [start(desk, key).status_code for key in keys] == [401, 401, 429, 429]
    assert start(desk, address="192.0.2.2").status_code == 201


def test_forged_addresses_that_a_proxy_passes_on_meet_a_limit_too(desk):
    configure(desk, guesses_per_minute=2, **HTTPS)
    statuses = [start(desk, "wrong", f"192.0.2.{number}").status_code for number in range(21)]
    assert statuses == [401] * 20 + [429]
    assert start(desk, address="192.0.2.99").status_code == 201


@pytest.mark.parametrize(
    ("settings", "peer", "forwarded_for", "client"),
    [
        ({}, "192.0.2.1", "192.0.2.9", Client("192.0.2.1")),
        ({}, "::ffff:192.0.2.1", "", Client("192.0.2.1")),
        ({}, "2001:db8::1:2", "", Client("2001:db8::/64")),
        (HTTPS, "10.0.0.1", "192.0.2.9, 192.0.2.1", Client("192.0.2.1", "10.0.0.1")),
        (HTTPS, "10.0.0.1", "nonsense", Client("10.0.0.1")),
        (HTTPS | {"proxies": 0}, "10.0.0.1", "192.0.2.9", Client("10.0.0.1")),
        ({"proxies": 2}, "10.0.0.1", "x, 192.0.2.1, 10.0.0.2", Client("192.0.2.1", "10.0.0.1")),
    ],
)
def test_who_counts_as_one_client(settings, peer, forwarded_for, client):
    assert client_of(Settings(**settings), peer, forwarded_for) == client


def test_the_client_seen_longest_ago_is_forgotten_first(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLIENTS", 2)
    limit = limits.Limit(1, "tries")
    for name in "abca":
        limit.spend(Client(name))
    with pytest.raises(limits.LimitError):
        limit.spend(Client("c"))
