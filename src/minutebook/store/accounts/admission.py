"""Who may open a meeting, by a link or by an account. HTTP and the pad socket both ask here."""

import hmac
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from propcache import cached_property
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from minutebook.meeting import Role
from minutebook.store import sharing
from minutebook.store.accounts import sessions, shares
from minutebook.store.accounts.people import Person
from minutebook.store.accounts.policy import Policy
from minutebook.store.database import run
from minutebook.store.sharing import Grant
from minutebook.store.tables import MeetingRow

# "changed" is for an open page, whose share now allows more or less than it did.
Reason = sharing.Fate | Literal["signed_out", "shut_out", "unshared", "changed"]

_BY_ACCOUNT = sharing.fingerprint(sharing.ACCOUNT)
_EDITION = select(MeetingRow.edition).filter_by(id=bindparam("meeting"), deleted=False)


@dataclass(frozen=True)
class Caller:
    token_hash: str
    cookie_hash: str | None

    @classmethod
    def of(cls, token: str, cookie: str | None) -> "Caller":
        return cls(sharing.fingerprint(token), sharing.fingerprint(cookie) if cookie else None)


class RefusedError(Exception):
    """The caller may not open this meeting.

    With no reason, the link never opened this meeting, and counts as a guess.
    """

    def __init__(self, reason: Reason | None) -> None:
        self.reason = reason


def check_person(policy: Policy | None, person: Person | None, *, by_account: bool) -> None:
    if person and person.is_shut_out:
        raise RefusedError("shut_out")
    if policy and not person and (by_account or policy.is_required):
        raise RefusedError("signed_out")


class Admission:
    """One meeting's links and shares at one moment, read once for any number of callers."""

    def __init__(
        self, session: Session, policy: Policy | None, meeting_id: str, callers: Collection[Caller]
    ) -> None:
        self._session, self._policy, self._meeting_id = session, policy, meeting_id
        cookie_hashes = {caller.cookie_hash for caller in callers if caller.cookie_hash}
        self._people = sessions.people_of(session, policy, cookie_hashes) if policy else {}

    def person(self, caller: Caller) -> Person | None:
        return self._people.get(caller.cookie_hash or "")

    def grant(self, caller: Caller) -> Grant:
        person, by_account = self.person(caller), caller.token_hash == _BY_ACCOUNT
        check_person(self._policy, person, by_account=by_account)
        if person and by_account:
            return self._by_share(person)
        for grant in self._link_grants:
            if hmac.compare_digest(grant.token_hash, caller.token_hash):
                return grant
        raise RefusedError(sharing.fate(self._session, self._meeting_id, caller.token_hash))

    def confirm(self, caller: Caller, earlier: Grant) -> Grant:
        """Returns an open socket's grant, or raises if it has lapsed.

        To a socket, an owner and an editor are the same.
        """
        grant = self.grant(caller)
        if grant.role != earlier.role and {grant.role, earlier.role} != {"owner", "edit"}:
            raise RefusedError("changed")
        return grant

    @cached_property
    def share_grants(self) -> set[Grant]:
        """Returns every grant that a share of this meeting could give."""
        edition = run(self._session, _EDITION, meeting=self._meeting_id).scalar()
        if edition is None:
            return set()
        return {Grant(role, _BY_ACCOUNT, edition) for role in sharing.ROLES}

    def _by_share(self, person: Person) -> Grant:
        role = shares.role_among(self._shared, person)
        if grant := next((each for each in self.share_grants if each.role == role), None):
            return grant
        # A stranger is not told whether there is, or was, such a meeting.
        fates = (sharing.fate(self._session, self._meeting_id, each) for each in person.grantees)
        raise RefusedError("deleted" if "deleted" in fates else "unshared")

    @cached_property
    def _link_grants(self) -> set[Grant]:
        return sharing.grants(self._session, self._meeting_id)

    @cached_property
    def _shared(self) -> dict[str, Role]:
        return shares.roles(self._session, self._meeting_id)
