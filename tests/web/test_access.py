import pytest

from minutebook.settings import Settings
from minutebook.store.tables import Base
from minutebook.web.app import create_flask

KEY = "a-key-of-sixteen-letters"
STRANGER = {"REMOTE_ADDR": "192.0.2.7"}


def client(desk, **settings):
    settings = Settings(instance_key=KEY, **settings)
    return create_flask(settings, desk.store).test_client()


def test_no_route_of_a_meeting_answers_without_its_token(desk):
    desk.http = client(desk, guesses_per_minute=0)
    victim, victims_token = desk.id, desk.token
    desk.new_meeting()
    rules = [r for r in desk.http.application.url_map.iter_rules() if "/api/meetings/" in r.rule]
    assert len(rules) > 10
    for rule in rules:
        for meeting_id, token in [(victim, ""), (victim, desk.token), ("none", victims_token)]:
            _, path = rule.build(dict.fromkeys(rule.arguments, 1) | {"meeting_id": meeting_id})
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                headers = {"Authorization": f"Bearer {token}"}
                answer = desk.http.open(path, method=method, headers=headers)
                assert (answer.status_code, list(answer.json)) == (401, ["error"]), rule


def test_the_token_is_long_and_is_not_stored(desk):
    assert len(desk.token) * 6 >= 128
    with desk.database.read() as session:
        stored = str(
            [session.execute(table.select()).all() for table in Base.metadata.sorted_tables]
        )
    assert desk.id in stored
    assert desk.token not in stored


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:7777"}, 201),
        ({"Host": "[::1]:7777", "Origin": "http://[::1]:7777"}, 201),
        ({"Host": "rebound.example:7777"}, 403),
        ({"Host": "localhost:7777", "Origin": "https://other.example"}, 403),
        ({"Host": "localhost:7777", "Origin": "http://localhost:8000"}, 403),
        ({"Host": "localhost:7777", "Origin": "null"}, 403),
        ({"Host": "192.0.2.1:7777"}, 401),
        ({"Host": "localhost:7777", "X-Forwarded-For": "192.0.2.7"}, 401),
    ],
)
def test_who_may_start_a_meeting_without_the_key(desk, headers, status):
    assert desk.http.post("/api/meetings", headers=headers).status_code == status


def test_another_computer_needs_the_key(desk):
    http = client(desk)
    assert http.get("/api/instance", environ_base=STRANGER).json["needs_key"]
    for key, status in [("wrong", 401), ("klíč", 401), (KEY, 201)]:
        headers = {"Authorization": f"Bearer {key}"}
        assert (
            http.post("/api/meetings", environ_base=STRANGER, headers=headers).status_code == status
        )


def test_a_public_url_is_let_in_and_makes_everyone_need_the_key(desk):
    http = client(desk, public_url="https://Minutes.example:443/")
    assert http.post("/api/meetings").status_code == 401
    for host in ("minutes.example", "127.0.0.1:7777"):
        headers = {
            "Host": host,
            "Origin": "https://minutes.example",
            "Authorization": f"Bearer {KEY}",
        }
        assert http.post("/api/meetings", headers=headers).status_code == 201


def test_the_pages_have_a_strict_policy_and_the_frame_a_sandbox(desk):
    for path in ("/", f"/m/{desk.id}"):
        policy = desk.http.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';")
        assert "unsafe" not in policy
    with desk.http.get("/jitsi-frame") as frame:
        assert frame.headers["Content-Security-Policy"].startswith("sandbox allow-scripts;")
