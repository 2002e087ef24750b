"""Sends one delivery. It has threads of its own, so it and the writer never wait for each other."""

import logging
import time
from collections.abc import Callable
from functools import partial

from pydantic_core import to_json

from minutebook.delivery import channels, webhooks
from minutebook.delivery.destinations import DeliveryError
from minutebook.errors import InputError
from minutebook.formats.circulation import circulated
from minutebook.formats.translations import translate
from minutebook.meeting import Meeting
from minutebook.store import failed_jobs, status, views
from minutebook.store.database import destinations_of, settings_of
from minutebook.store.delivery import outbox, sending
from minutebook.store.formal import series
from minutebook.store.jobs import Job
from minutebook.store.open_meeting import OpenMeeting, Store
from minutebook.store.pads.typed_changes import sync_rows_if_edited
from minutebook.store.sharing import fingerprint
from minutebook.store.tables.delivery import DeliveryRow

log = logging.getLogger(__name__)

AT_ONCE = 4  # so that a destination which hangs does not hold up the others
UNSETTLED_SECONDS = 5.0


def deliver(store: Store, job: Job) -> float | None:
    sync_rows_if_edited(store, job.meeting_id)
    with store.read(job.meeting_id) as opened:
        seen = outbox.find(opened, job.subject)
        if seen is None or seen.state not in ("waiting", "sending"):
            return None
        if _must_wait(opened, seen):
            return UNSETTLED_SECONDS
        meeting, version = circulated(views.whole(opened)), opened.meeting.version
    with store.write(job.meeting_id) as opened:
        if (row := outbox.find(opened, job.subject)) is None:
            return None
        if row.state == "sending":
            _settle_broken_off(opened, row)
        if row.state != "waiting":
            return None
        if (early := row.due_at - time.time()) > 0:
            return early
        if _must_wait(opened, row):
            return UNSETTLED_SECONDS
        # Something may have been marked as confidential since the reading.
        if opened.meeting.version != version:
            meeting = circulated(views.whole(opened))
        attempt = _begin(store, opened, row, meeting)
    if attempt:
        _attempt(store, job, attempt)
    return None


def _must_wait(opened: OpenMeeting, row: DeliveryRow) -> bool:
    """What goes by itself waits until the minutes are whole, and all in them is marked."""
    is_automatic = row.state == "waiting" and row.event is not None
    return is_automatic and (
        opened.meeting.stage == "amending" or status.state(opened.session, row.meeting_id) != "idle"
    )


def _settle_broken_off(opened: OpenMeeting, row: DeliveryRow) -> None:
    """A webhook's receiver can tell a repeat by its id. People cannot, so they are asked."""
    destination = destinations_of(opened.session).get(row.destination)
    cause = "The sending broke off."
    if destination and destination.kind == "webhook":
        outbox.settle(opened, row, DeliveryError(cause))
    else:
        error = DeliveryError(f"{cause} {channels.MAY_HAVE_ARRIVED}", is_final=True)
        outbox.settle(opened, row, error)


def _begin(
    store: Store, opened: OpenMeeting, row: DeliveryRow, meeting: Meeting
) -> Callable[[], None] | None:
    """Returns the attempt, to be made once this is committed, or None if there is none to make."""
    destination = destinations_of(opened.session).get(row.destination)
    if destination is None or (destination.kind == "webhook" and row.event is None):
        gone = DeliveryError("The server no longer offers this destination.", is_final=True)
        outbox.settle(opened, row, gone)
        return None
    if row.event == "actions.changed":
        marks = (fingerprint(to_json(each).decode()) for each in (webhooks.actions(meeting), []))
        if not outbox.supersede(opened, row, *marks):
            return None
    outbox.begin(opened, row)
    if row.event == "meeting.ended" and failed_jobs.lacks_text(opened.session, row.meeting_id):
        cause = "Part of the meeting could not be transcribed or minuted."
        outbox.settle(opened, row, DeliveryError(cause))
        return None
    if row.event and destination.kind == "webhook":
        body = webhooks.payload(row.event, row.created_at, row.meeting_id, meeting)
        return lambda: webhooks.call(destination, f"msg_{row.id}", body, time.time())
    meeting = _marked(meeting, is_unchecked=row.event == "meeting.ended")
    link = sending.link_for(opened, row.destination)
    if destination.kind == "chat":
        return partial(channels.post, destination, meeting, link)
    settings = settings_of(opened.session)
    return lambda: channels.mail(
        destination,
        meeting,
        link,
        house_style=series.look_of(store.database, settings, row.meeting_id),
        is_reached=lambda address: fingerprint(address) in row.reached,
        on_reached=partial(_note_reached, store, row),
    )


def _marked(meeting: Meeting, *, is_unchecked: bool) -> Meeting:
    """The title is what a subject, a file's name, a document and a chat all show."""
    awaits_approval = is_unchecked or meeting.style == "formal" or meeting.state != "idle"
    if meeting.approval or not awaits_approval:
        return meeting
    draft, unnamed = (translate(word, meeting.language) for word in ("Draft", "Meeting"))
    return meeting.model_copy(update={"title": f"{draft}: {meeting.title or unnamed}"})


def _note_reached(store: Store, row: DeliveryRow, address: str) -> None:
    """At once, so that another attempt goes only to the rest, even after a crash."""
    with store.write(row.meeting_id) as opened:
        if current := outbox.find(opened, row.id):
            current.reached = [*current.reached, fingerprint(address)]


def _attempt(store: Store, job: Job, attempt: Callable[[], None]) -> None:
    failure = None
    try:
        attempt()
    except DeliveryError as error:
        failure = error
    except InputError as error:  # the document cannot be written
        failure = DeliveryError(str(error), is_final=True)
    with store.write(job.meeting_id) as opened:
        if row := outbox.find(opened, job.subject):
            outbox.settle(opened, row, failure)
            if failure:
                log.warning(
                    "Could not send meeting %s to %s: %s", job.meeting_id, row.destination, failure
                )
