"""The lesser links of a test's meeting."""

from tests.support.instance import MeetingClient


def tokens(desk):
    return {link["role"]: link["token"] for link in desk.request("GET", "/links")["links"]}


def holder(meeting, role):
    """The same meeting of a running instance, by that link."""
    links = meeting.request("GET", "/links").raise_for_status().json()["links"]
    [link] = [link for link in links if link["role"] == role]
    return MeetingClient(meeting.link.partition("/m/")[0], link | {"id": meeting.id})


def ask(desk, token, method="GET", path="", **options):
    """The answer to a holder of that token, whatever it is."""
    headers = {"Authorization": f"Bearer {token}"} | options.pop("headers", {})
    return desk.http.open(
        f"/api/meetings/{desk.id}{path}", method=method, headers=headers, **options
    )
