"""Signing in at a real provider, sharing and administering, as people do it."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from minutebook.settings import Settings
from minutebook.store.database import Database
from minutebook.store.tables.accounts import SessionRow
from tests.browser.test_accessibility import PHONE, Inspector
from tests.support.instance import Instance, MeetingClient, http
from tests.support.links import holder
from tests.support.pages import join as join
from tests.support.provider import Provider

KEY = "the-instance-key"
TALK = "The roof leaks."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    instance = Instance(tmp_path_factory.mktemp("site"), command="web")
    # Under another name than the provider's, so that coming back from there crosses sites.
    instance.url = instance.url.replace("127.0.0.1", "localhost")
    provider = Provider(tmp_path_factory.mktemp("provider"), instance.url).start()
    try:
        yield instance.configure(**provider.settings, instance_key=KEY).start()
    finally:
        instance.stop()
        provider.stop()


def earlier_meeting(site, title):
    answer = http.post(
        f"{site.url}/api/meetings",
        json={"title": title},
        headers={"Authorization": f"Bearer {KEY}"},
    )
    meeting = MeetingClient(site.url, answer.raise_for_status().json())
    meeting.say(TALK)
    return meeting


def sign_in(visitor, who, address=None):
    if address:
        visitor.page.goto(address)
    visitor.button("Sign in").click()
    visitor.page.get_by_label("Who", exact=True).fill(who)
    assert "#" not in visitor.page.url
    visitor.button("Continue").click()
    return visitor


def choose(visitor, name):
    visitor.page.get_by_role("button", name=name).click()


def expect_closed(visitor, heading):
    expect(visitor.page.get_by_role("heading", name=heading)).to_be_visible()
    assert "leaks" not in visitor.page.content()


def test_a_meeting_is_started_shared_and_closed_to_links(join, site):
    ada = sign_in(join(name=None), "ada", site.url)
    expect(ada.button("Ada Novak")).to_be_visible()
    ada.page.get_by_label("Title", exact=True).fill("Board")
    ada.button("Start a meeting").click()
    address = ada.wait_saved().page.url
    assert "#" not in address
    expect(ada.page.locator("#greeting")).to_have_count(0)
    ada.button("Share").click()
    link = ada.page.get_by_label("Meeting link").input_value()
    by_link = {"id": address.split("/")[-1], "token": link.split("#")[1], "url": ""}
    MeetingClient(site.url, by_link).say(TALK)
    guest = join(name="Ada Novak").open(link)

    ben = sign_in(join(name="The chair"), "ben", address)
    expect_closed(ben, "This meeting is not shared with you")
    choose(ada, "People and groups")
    ada.page.get_by_label("Share with").fill("group:board")
    expect(ada.page.get_by_label("What they may do")).to_have_value("read")
    ada.page.get_by_label("What they may do").select_option("Can edit")
    ada.button("Add").click()
    expect(ada.page.get_by_label("What board may do")).to_have_value("edit")
    ada.page.get_by_label("What Ada Novak may do").select_option("Read-only")
    expect(ada.page.get_by_role("alert").filter(has_text="needs an owner")).to_be_visible()
    expect(ada.page.get_by_label("What Ada Novak may do")).to_have_value("owner")
    ben.reload().transcript.go_to(0)
    ben.transcript.type("So: ")
    guest.transcript.expect(f"So: {TALK}")
    for name in ("Ben Okafor", "Ada Novak (guest)"):
        expect(ada.page.locator("#people-list")).to_contain_text(name)

    inspector = Inspector(ada)
    inspector.check("people and groups", "dialog[open]")
    ada.button("Turn secret links off…").click()
    ada.button("Turn them off").click()
    expect_closed(guest, "This meeting's secret links are off")
    ada.page.get_by_label("What board may do").select_option("Read-only")
    expect(ben.page.locator(".naming")).to_contain_text("Read-only")
    ada.button("Close").click()
    ada.button("Share").click()
    expect(ada.page.get_by_label("Meeting link")).to_have_value(address)

    ben.page.goto(site.url)
    expect(ben.page.get_by_role("link", name="Board")).to_be_visible()
    ben.button("Ben Okafor").click()
    choose(ben, "Sign out")
    ben.button("Sign out there").click()
    expect(ben.button("Sign in")).to_be_visible()
    ben.page.goto(address)
    expect_closed(ben, "Sign in to open this meeting")
    assert not inspector.violations


def test_earlier_meetings_are_claimed_and_pass_to_another_when_their_owner_leaves(join, site):
    listed, opened = (earlier_meeting(site, title) for title in ("Garden", "Cellar"))
    cy = join()
    with cy.page.expect_response("**/listing"):
        cy.open(listed.link)
    sign_in(cy, "cy", site.url).button("Add to my account…").click()
    cy.button("Add them").click()
    expect(cy.page.locator("#claim-offer")).to_have_count(0)
    expect(cy.page.get_by_role("link", name="Garden")).to_be_visible()
    cy.open(opened.link).button("Share").click()
    choose(cy, "Own with my account")
    expect(cy.page.get_by_label("What Cy Lund may do")).to_have_value("owner")

    ida = sign_in(join(viewport=PHONE, color_scheme="dark"), "ida", f"{site.url}/admin")
    inspector = Inspector(ida)
    row = ida.page.get_by_role("row", name="Cy Lund")
    row.get_by_role("button", name="Shut out").click()
    ida.button("Shut out").click()
    expect_closed(cy, "Your account has been closed")
    assert opened.request("GET", "").status_code == 401
    expect(row).to_contain_text("Let in again")
    inspector.check("people")
    ida.button("2 meetings").click()
    expect(ida.page.get_by_role("row", name="Cy Lund (shut out)")).to_have_count(2)
    inspector.check("meetings")
    ida.page.get_by_label("Choose all").check()
    ida.button("Give a new owner…").click()
    ida.page.get_by_label("New owner", exact=True).fill("ida roy")
    ida.button("Make the owner").click()
    expect(ida.page.get_by_text("There are no such meetings")).to_be_visible()
    ida.button("Log").click()
    expect(ida.page.get_by_role("cell", name=re.compile("^Made Ida Roy"))).to_have_count(2)
    ida.page.goto(site.url)
    ida.page.get_by_role("link", name="Cellar").click()
    ida.transcript.expect(TALK)
    assert not inspector.violations


def test_where_sign_in_is_required_a_link_survives_the_way_to_the_provider(join, site):
    link = holder(earlier_meeting(site, "Attic"), "edit").link
    site.stop()
    site.configure(require_sign_in=True).start()
    ben = sign_in(join(), "nobody", link)
    expect(ben.page.get_by_role("alert")).to_contain_text("Signing in did not work")
    expect(ben.button("Start a meeting")).to_have_count(0)
    sign_in(ben, "ben", link).wait_saved().transcript.expect(TALK)
    assert ben.page.url == link

    # Another tab renews the session without a word, and this one goes on as it was.
    database = Database(Settings(data_dir=site.data_dir))
    with database.write() as session:
        session.execute(update(SessionRow).values(started_at=SessionRow.started_at - 13 * 3600))
    database.close()
    cookies = ben.context.cookies(site.url)
    ben.page.evaluate("window.isUntouched = true")
    tab = ben.context.new_page()
    tab.goto(link, wait_until="commit")
    expect(tab.locator("#link")).to_have_text("Saved")
    assert (tab.url, ben.context.cookies(site.url) != cookies) == (link, True)
    ben.transcript.go_to(0)
    ben.transcript.type("So: ")
    expect(tab.locator("#transcript")).to_contain_text(f"So: {TALK}")
    assert ben.page.evaluate("window.isUntouched")
