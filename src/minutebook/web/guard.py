"""Lets a request reach a meeting only with a link or share that allows it, and limits guessing."""

import secrets
from contextlib import suppress

from flask import g, request
from werkzeug.exceptions import Forbidden, NotFound, Unauthorized

from minutebook.meeting import Role
from minutebook.store import deletion, sharing
from minutebook.store.accounts import admission
from minutebook.store.accounts.admission import Admission, Caller, Reason, RefusedError
from minutebook.store.accounts.people import Person
from minutebook.store.accounts.policy import Policy
from minutebook.store.database import UNAVAILABLE
from minutebook.web.context import bearer, cookie, instance, is_by_account, signed_in
from minutebook.web.limits import Client, client_of
from minutebook.web.operations import current_operation

CLOSED: dict[Reason | None, str] = {
    None: "This link opens no meeting. Check that it is whole, with the part after the #.",
    "replaced": "This link has been replaced. Ask the meeting's owner for the new one.",
    "deleted": "This meeting has been deleted.",
    "off": "The owner has turned this meeting's secret links off. Sign in to open it.",
    "signed_out": "Sign in first.",
    "shut_out": "An administrator has closed your account on this server.",
    "unshared": "No such meeting is shared with you. Ask its owner.",
    "changed": "What you may do in this meeting has changed. Open it again.",
}
NEEDS: dict[Role, str] = {
    "read": "This link opens only the minutes. That takes the read-only link.",
    "edit": "This link is read-only. Changing the meeting takes its edit link.",
    "owner": "Only the owner's link can do that.",
}
_SHARE_NEEDS: dict[Role, str] = {
    "read": "Only this meeting's minutes are shared with you.",
    "edit": "This meeting is shared with you to read only. Ask its owner to let you edit.",
    "owner": "Only an owner of the meeting can do that.",
}


def check_link() -> None:
    store, meeting_id = instance().store, (request.view_args or {})["meeting_id"]
    caller = Caller.of(bearer(), cookie())
    with store.database.look() as session:
        door = Admission(session, instance().policy, meeting_id, [caller])
        g.person = door.person(caller)
        try:
            role = g.role = door.grant(caller).role
        except RefusedError as refusal:
            if refusal.reason:
                raise
            count_guess()
            raise Unauthorized(CLOSED[None]) from None
        needed = current_operation().role(request.method)
        if not sharing.allows(role, needed):
            raise Forbidden((_SHARE_NEEDS if is_by_account() else NEEDS)[needed])
        is_news = sharing.allows(needed, "edit") and deletion.was_at_rest(session, meeting_id)
    if is_news:
        # On a full disk, the request may be the one that makes room.
        with suppress(*UNAVAILABLE), store.write(meeting_id) as opened:
            deletion.note_activity(opened)


def check_visitor() -> None:
    """Refuses a request that should be signed in, though it has a secret other than a meeting's."""
    admission.check_person(instance().policy, signed_in(), by_account=False)


def check_account() -> tuple[Policy, Person]:
    """Returns the policy and who is signed in.

    The request must ask to act as the account, which no other site's request can.
    """
    policy, person = instance().policy, signed_in() if is_by_account() else None
    if policy is None:
        raise NotFound("This server has no sign-in.")
    admission.check_person(policy, person, by_account=True)
    assert person
    return policy, person


def check_key(given: str) -> None:
    """Refuses a wrong instance key.

    Past the limit even the right key is refused, as an operator's own may be easy to guess.
    """
    keys = instance().limits.keys
    keys.check(_client())
    if not secrets.compare_digest(given.encode(), instance().key.encode()):
        keys.spend(_client())
        raise Unauthorized(
            "Starting a meeting here needs the instance key. `minutebook key` prints it."
        )


def count_guess() -> None:
    """Counts a guess against the client.

    Call it once a link has proved wrong, so that no one can lock out those with a right one.
    """
    instance().limits.links.spend(_client())


def count_start() -> None:
    instance().limits.starts.spend(_client())


def count_list() -> None:
    instance().limits.lists.spend(_client())


def count_sign_in() -> None:
    instance().limits.sign_ins.spend(_client())


def _client() -> Client:
    forwarded_for = request.headers.get("X-Forwarded-For", "")
    return client_of(instance().settings, request.remote_addr, forwarded_for)
