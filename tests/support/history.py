"""A person with a list of meetings, at the desk."""

import secrets


class Holder:
    def __init__(self, desk, secret=None):
        self.desk, self.secret = desk, secret or secrets.token_hex(20)

    def open(self, token=None, expect=204):
        """Lists the desk's meeting, as opening its page does."""
        answer = self.desk.http.put(
            f"/api/meetings/{self.desk.id}/listing",
            json={"secret": self.secret},
            headers={"Authorization": f"Bearer {token or self.desk.token}"},
        )
        assert answer.status_code == expect, answer.text
        return self

    def request(self, method, path, body=None, expect=(200, 204)):
        answer = self.desk.http.open(
            f"/api/history{path}",
            method=method,
            json=body,
            headers={"Authorization": f"Bearer {self.secret}"},
        )
        assert answer.status_code in expect, (answer.status_code, answer.text)
        return answer.json if answer.data else None

    def meetings(self):
        return self.request("GET", "")["meetings"]

    def ids(self):
        return [meeting["id"] for meeting in self.meetings()]

    def actions(self):
        return self.request("GET", "/actions")["actions"]

    def search(self, query, **more):
        return self.request("POST", "/search", {"query": query, **more})

    def find(self, query):
        """Each snippet, with its matches in brackets."""
        found = self.search(query)["found"]
        return [bracketed(hit["snippet"]) for meeting in found for hit in meeting["hits"]]


def bracketed(parts):
    return "".join(f"[{part['text']}]" if part["is_match"] else part["text"] for part in parts)


def add_action(desk, text, **fields):
    return desk.request("POST", "/outcomes", {"kind": "action", "text": text, **fields})["id"]


def later_meeting(desk, title):
    desk.now += 60
    desk.new_meeting()
    desk.request("PATCH", "", {"title": title})
    return desk.id
