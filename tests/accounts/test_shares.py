"""Who may open a meeting, and whose list it is on."""

import pytest

from minutebook.cli.backup import back_up, restore
from minutebook.settings import Settings
from minutebook.store.accounts import shares
from tests.support.colleagues import Colleague, configure
from tests.support.contents import contents
from tests.support.history import Holder
from tests.support.links import tokens
from tests.support.provider import claims

sqlite_only = pytest.mark.parametrize("empty_store", ["sqlite"], indirect=True)


@sqlite_only
def test_without_sign_in_an_account_is_nothing(desk):
    stranger = Colleague(desk)
    assert stranger.ask("GET", "/api/instance")["sign_in"] == "off"
    assert stranger.send("GET", f"/api/meetings/{desk.id}").status_code == 401
    for path in ("/sign-in", "/api/account", "/api/history", "/api/admin/log"):
        assert stranger.send("GET", path).status_code == 404


def test_a_meeting_is_its_starters_on_every_device_and_no_one_elses(desk, team):
    ada, ben, _, ida = team
    assert not ada.ask("GET", "/api/instance")["needs_key"]
    meeting, phone = ada.start(), Colleague(desk, "ada")
    ada.at(meeting, "POST", "/utterances", {"utterances": [{"text": "The roof leaks."}]})
    assert (phone.listed(), phone.tokens(meeting)) == ({meeting: "owner"}, ada.tokens(meeting))
    [found] = phone.ask("POST", "/api/history/search", {"query": "leaks"})["found"]
    assert found["hits"][0]["url"].endswith("#account")
    assert ben.ask("POST", "/api/history/search", {"query": "leaks"})["found"] == []
    assert [each.role(meeting) for each in (ben, ida)] == ["unshared"] * 2
    assert (ben.role("nothing"), Colleague(desk).role(meeting)) == ("unshared", "signed_out")
    assert Colleague(desk).role(meeting, ada.tokens(meeting)["edit"]) == "edit"


@sqlite_only
def test_the_cookie_alone_opens_and_changes_nothing(desk, team):
    ada, *_, ida = team
    meeting = ida.start()
    ida.share(meeting, ada.grantee, "edit")
    public = ("/api/instance", "/api/preparation", "/api/openapi.json")
    for rule in desk.http.application.url_map.iter_rules():
        if rule.rule.startswith("/api/") and rule.rule not in public:
            values = dict.fromkeys(rule.arguments, 1) | {
                "meeting_id": meeting,
                "account_id": ada.id,
            }
            path = rule.build(values, append_unknown=False)[1]
            body = {"secret": "s" * 32, "query": "", "meetings": [meeting], "owner": ida.grantee}
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                assert ida.send(method, path, body, token="").status_code in (401, 403, 429), rule
    elsewhere = {"Origin": "https://example.com"}
    assert ida.send("DELETE", f"/api/meetings/{meeting}", headers=elsewhere).status_code == 403


def test_people_and_groups_get_the_strongest_role_and_no_secret_link(desk, team):
    ada, ben, cy, _ = team
    meeting = ada.start()
    ada.share(meeting, "group:board", "read")
    assert (ben.listed(), cy.listed()) == ({meeting: "read"}, {})
    assert ben.send("PATCH", f"/api/meetings/{meeting}", {"title": "Mine"}).status_code == 403
    shown = ada.share(meeting, " Ben Okafor <BEN@example.org>", "edit")
    assert [(each["name"], each["role"]) for each in shown] == [
        *(("Ada Novak", "owner"), ("Ben Okafor", "edit"), ("board", "read"))
    ]
    assert ben.tokens(meeting) == {"edit": "account"}
    body = {"grantee": ben.grantee, "role": "owner"}
    assert ben.send("PUT", f"/api/meetings/{meeting}/shares", body).status_code == 403
    ada.share(meeting, ben.grantee, None)
    assert ben.role(meeting) == "read"
    Colleague(desk, "ben", claims("Ben Okafor"))  # he has left the group, and signs in elsewhere
    assert (ben.role(meeting), ben.listed()) == ("unshared", {})


@sqlite_only
def test_a_share_must_name_someone_and_leave_an_owner(team):
    ada = team[0]
    path = f"/api/meetings/{ada.start()}/shares"
    for grantee, status in [("Ben", 400), ("group:", 400), ("account:0", 404), (ada.grantee, 409)]:
        assert ada.send("PUT", path, {"grantee": grantee, "role": "read"}).status_code == status


def test_a_meeting_given_to_an_address_waits_for_its_verified_holder(desk, team):
    with desk.database.write() as session:
        shares.give(session, desk.id, "Dee@example.org", desk.token, desk.settings.sign_in_key)
    configure(desk, sign_in_allow="everyone")
    assert Colleague(desk, "eve", claims("Dee", email_verified=False)).role(desk.id) == "unshared"
    dee = Colleague(desk, "dee", claims("Dee"))
    assert dee.tokens(desk.id) == tokens(desk) | {"owner": "account"}
    heir_of_the_address = Colleague(desk, "other", claims("Dee"))
    assert (dee.role(desk.id), heir_of_the_address.role(desk.id)) == ("owner", "unshared")


def test_a_series_is_shared_backwards_and_forwards_but_only_by_its_owner(team):
    ada, ben, cy, ida = team
    first = ada.start()
    second = ada.start_next(first)
    ada.share(second, ben.grantee, "edit", series=True)
    ada.share(second, ida.grantee, "read")
    third = ben.start_next(second)
    assert ben.listed() == {first: "edit", second: "edit", third: "owner"}
    assert (ada.role(third), ida.listed()) == ("owner", {second: "read"})
    ben.share(third, cy.grantee, "read", series=True)
    assert cy.listed() == {third: "read"}
    fourth = ada.start_next(third)
    assert (ben.role(fourth), cy.role(fourth)) == ("edit", "read")
    ada.share(first, ben.grantee, None, series=True)
    assert ben.listed() == {}


def test_actions_pass_along_a_series_while_its_continuer_has_a_share(team):
    ada, ben, *_ = team
    first = ada.start()
    action = ada.at(first, "POST", "/outcomes", {"kind": "action", "text": "Call the roofer"})["id"]
    ada.share(first, "group:board", "edit")
    second = ben.start_next(first)

    def carried_after(status):
        ada.at(first, "PATCH", f"/outcomes/{action}", {"status": status})
        return ben.at(second, "GET", "")["actions"][0]["status"]

    assert carried_after("done") == "done"
    ada.share(first, "group:board", None)
    assert carried_after("confirmed") == "done"


def test_secret_links_go_off_for_good_and_for_the_next_meeting(desk, team):
    ada, ben, *_ = team
    meeting = ada.start()
    old = ada.tokens(meeting)
    ben.at(meeting, "PUT", "/listing", {"secret": "account"}, token=old["edit"])
    assert ben.listed() == {meeting: "edit"}
    assert ada.at(meeting, "PUT", "/secret-links", {"on": False})["secret_links"] == "off"
    assert (ben.role(meeting, old["edit"]), ben.listed()) == ("off", {})
    assert ada.tokens(meeting) == ada.tokens(ada.start_next(meeting)) == {"owner": "account"}
    ada.at(meeting, "PUT", "/secret-links", {"on": True})
    new = ada.tokens(meeting)["edit"]
    assert [ben.role(meeting, token) for token in (old["edit"], new)] == ["replaced", "edit"]
    ada.at(meeting, "POST", "/links/replace", {"roles": ["edit"]})
    assert ben.role(meeting, ada.tokens(meeting)["edit"]) == "edit"
    assert ben.role(meeting, new) == "replaced"


@sqlite_only
def test_the_database_holds_no_link_and_a_new_key_loses_no_meeting(desk, team):
    ada = team[0]
    ada.at(desk.id, "POST", "/claim", token=desk.token)
    ada.at(desk.id, "PUT", "/listing", {"secret": "account"}, token=desk.token)
    stored = repr(contents(desk.database))
    assert not [token for token in tokens(desk).values() if token in stored]
    configure(desk, sign_in_key="n" * 32)
    assert ada.listed() == {desk.id: "owner"}
    assert ada.at(desk.id, "GET", "/shares")["secret_links"] == "unseen"
    assert ada.at(desk.id, "PUT", "/secret-links", {"on": True})["secret_links"] == "on"


@sqlite_only
def test_the_operator_can_require_sign_in_for_every_link(desk, team):
    holder, guest, cy = Holder(desk).open(), Colleague(desk), team[2]
    configure(desk, require_sign_in=True, instance_key="the-instance-key")
    assert [each.role(desk.id, desk.token) for each in (guest, cy)] == ["signed_out", "owner"]
    assert guest.send("GET", "/api/history", token=holder.secret).json["reason"] == "signed_out"
    assert cy.ask("GET", "/api/history", token=holder.secret)["meetings"]
    assert guest.send("POST", "/api/meetings", token="the-instance-key").status_code == 401


def test_claiming_a_list_keeps_each_link_worth_what_it_was(desk, team):
    ada, ben, *_ = team
    holder, bens = Holder(desk).open(), ben.start()
    edit_link = ben.tokens(bens)["edit"]
    ada.at(bens, "PUT", "/listing", {"secret": holder.secret}, token=edit_link)
    assert ada.send("POST", f"/api/meetings/{bens}/claim", token=edit_link).status_code == 403
    claimed = ada.ask("POST", "/api/account/claim", {"secret": holder.secret})
    assert claimed == {"meetings": 2, "owned": 1}
    assert Colleague(desk, "ada").listed() == {desk.id: "owner", bens: "edit"}
    assert set(holder.ids()) == {desk.id, bens}
    ben.at(bens, "POST", "/links/replace", {"roles": ["edit"]})
    desk.request("POST", "/links/replace", {"roles": ["owner"]})
    assert ada.listed() == {desk.id: "owner"}
    assert "edit" in ada.tokens(desk.id)


def test_a_shared_meeting_leaves_the_list_until_it_is_opened_again(team):
    ada, ben, *_ = team
    meeting = ada.start()
    ada.share(meeting, "group:board", "read")
    ben.ask("DELETE", f"/api/history/meetings/{meeting}")
    assert (ben.listed(), ben.role(meeting), len(ada.listed())) == ({}, "read", 1)
    ben.at(meeting, "PUT", "/listing", {"secret": "account"})
    assert ben.listed() == {meeting: "read"}


@sqlite_only
def test_a_recording_bears_the_accounts_name(team):
    ada = team[0]
    meeting = ada.start()
    ada.at(meeting, "PUT", "/sittings/s", {"recorder": "The chair", "source": "microphone"})
    assert ada.at(meeting, "GET", "/changes")["status"]["sittings"][0]["recorder"] == "Ada Novak"


def test_only_those_who_had_a_share_learn_of_a_deletion(team):
    ada, ben, cy, _ = team
    meeting = ada.start()
    ada.share(meeting, "group:board", "read")
    ada.at(meeting, "DELETE", "")
    assert (ben.role(meeting), cy.role(meeting), ben.listed()) == ("deleted", "unshared", {})


def test_a_backup_brings_shares_along_but_gives_back_no_access(desk, team, tmp_path):
    ada, ben, *_ = team
    meeting, file = ada.start(), tmp_path / "backup"
    ada.share(meeting, ben.grantee, "edit")
    link = ada.tokens(meeting)["edit"]
    back_up(desk.settings, file)
    ada.share(meeting, ben.grantee, None)
    ada.at(meeting, "PUT", "/secret-links", {"on": False})
    restore(desk.settings, file, "replace")
    assert [ada.role(meeting), ben.role(meeting), ben.role(meeting, link)] == [
        *("owner", "unshared", "off")
    ]
    elsewhere = Settings(data_dir=tmp_path / "elsewhere")
    restore(elsewhere, file, "refuse")
    desk.database.close()
    desk.database = type(desk.database)(elsewhere)
    desk.restart()
    assert ben.role(meeting) == "signed_out"
    assert Colleague(desk, "ben").role(meeting) == "edit"
    assert Colleague(desk, "ada").tokens(meeting)["edit"] == link


@sqlite_only
def test_a_share_to_read_lists_and_finds_nothing_confidential(team):
    ada, ben, *_ = team
    meeting = ada.start()
    ada.share(meeting, ben.grantee, "read")
    decision = ada.at(meeting, "POST", "/outcomes", {"kind": "decision", "text": "Sell the zebra"})
    ada.at(meeting, "PUT", "/confidential", {"confidential": True, "outcomes": [decision["id"]]})

    def told(colleague):
        [listed] = colleague.ask("GET", "/api/history")["meetings"]
        found = colleague.ask("POST", "/api/history/search", {"query": "zebra"})["found"]
        return (
            listed["decision_count"],
            len(found),
            "zebra" in repr(colleague.at(meeting, "GET", "")),
        )

    assert (told(ada), told(ben)) == ((1, 1, True), (0, 0, False))
