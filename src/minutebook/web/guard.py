"""Lets a request reach a meeting only with its link."""

from flask import request
from werkzeug.exceptions import Unauthorized

from minutebook.store import meetings
from minutebook.web.context import bearer, instance

WRONG_LINK = "This link opens no meeting. Check that it is whole, with the part after the #."


def check_link() -> None:
    with instance().store.database.read() as session:
        if not meetings.opens(session, (request.view_args or {})["meeting_id"], bearer()):
            raise Unauthorized(WRONG_LINK)
