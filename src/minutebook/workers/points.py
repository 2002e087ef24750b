"""Writes passages' points, decisions and actions, and takes the second look at them."""

import time
from collections.abc import Sequence
from contextlib import suppress

from minutebook.errors import MinutebookError
from minutebook.minutes.confidential.separation import look_apart
from minutebook.minutes.excerpts import Excerpt
from minutebook.minutes.items import Item, as_json, from_json
from minutebook.minutes.likeness import as_point
from minutebook.minutes.memo import Memo
from minutebook.minutes.models import MinutesModels
from minutebook.minutes.revision import Revision, revise, revise_answer
from minutebook.minutes.writer import Writer
from minutebook.models.built_in import BATCH
from minutebook.settings import BUILT_IN
from minutebook.store.jobs import Job, Kind, schedule
from minutebook.store.memos import StoredMemo
from minutebook.store.open_meeting import OpenMeeting, Store
from minutebook.store.pads.typed_changes import sync_rows
from minutebook.store.points import drafts, passages
from minutebook.store.points.drafts import Task
from minutebook.store.tables import PointRow
from minutebook.workers.passage_batches import Taken, give_back, take_others
from minutebook.workers.runner import cause


def write_passages(store: Store, job: Job, models: MinutesModels) -> float | None:
    """Returns the seconds until it should run again, if it should."""
    with store.read(job.meeting_id) as opened:
        task, model = drafts.task(opened, job.subject), opened.meeting.model
    if task is None:
        return None
    own = Taken(job.meeting_id, task)
    # Meetings share only the built-in model, as a server's error may quote what it was sent.
    others, room = take_others(store, own, across=model == BUILT_IN and not job.failures)
    try:
        return None if _write_batch(store, [own, *others], room, model, models) else 0.0
    finally:
        give_back(store, others)


def look_again(store: Store, meeting_id: str, models: MinutesModels) -> float | None:
    """Returns the seconds until it should run again, if it should."""
    with store.read(meeting_id) as opened:
        entries, stored = drafts.entries(opened), StoredMemo(opened, "second look")
        secret = drafts.confidential_keys(opened)
        model, language = opened.meeting.model, opened.meeting.language
    if not entries:
        return None
    writer = models.writer_named(model)
    memo = stored.for_models(f"{writer.version} {language}")
    apart = {at: secret[key] for at, key in enumerate(entries) if key in secret}
    standing = look_apart(list(entries.values()), apart, writer, language, memo, BATCH)
    memo.drop_unused()
    with store.write(meeting_id) as opened:
        stored.save(opened)
        sync_rows(opened)
        now = drafts.entries(opened), drafts.confidential_keys(opened)
        if standing is None or now != (entries, secret):
            return 0.0
        drafts.accept_second_look(opened, dict(zip(entries, standing, strict=True)))
    return None


def _write_batch(
    store: Store, batch: Sequence[Taken], room: int, model: str, models: MinutesModels
) -> bool:
    """Returns whether it is done. A passage that is longer than the room takes several steps."""
    (meeting_id, own), tasks = batch[0], [each.task for each in batch]
    with store.read(meeting_id) as opened:
        stored = StoredMemo(opened, f"passage {own.lead_id}")
    try:
        writer, began = models.writer_named(model), time.perf_counter()
        written = _written(tasks, writer, stored.for_models(f"{model} {writer.version}"), room)
        revisions = [_revision(*pair, writer) for pair in zip(tasks, written or (), strict=False)]
    except Exception as error:
        with store.write(meeting_id) as opened:
            for point in passages.of_passage(opened, _lead(opened, own.lead_id)):
                point.error = cause(error) if point.pending else point.error
        raise
    seconds = round((time.perf_counter() - began) / len(tasks), 2)
    if written:
        stored.results.clear()
    with store.write(meeting_id) as opened:
        stored.save(opened)
        if written:
            _accept(opened, own, revisions[0], model, seconds)
    for (other_id, task), revision in zip(batch[1:], revisions[1:], strict=False):
        # What is wrong with its meeting, such as a full pad, is for its own job to report.
        with suppress(MinutebookError), store.write(other_id) as opened:
            _accept(opened, task, revision, model, seconds)
    return bool(written)


def _accept(
    opened: OpenMeeting, task: Task, revision: Revision, model: str, seconds: float
) -> None:
    # Meanwhile a person may have corrected its lines, or touched one of its items.
    sync_rows(opened)
    now = drafts.task(opened, task.lead_id)
    if now == task:
        drafts.accept(opened, task, revision, model, seconds)
    elif now:
        delay = passages.DEBOUNCE_SECONDS * (now.passage != task.passage)
        schedule(opened, Kind.POINT, task.lead_id, delay=delay)


def _written(
    tasks: Sequence[Task], writer: Writer, memo: Memo, room: int
) -> list[list[Item]] | None:
    def write(excerpts: list[Excerpt]) -> list[list[object]]:
        return [[as_json(item) for item in items] for items in writer.minutes(excerpts)]

    found = memo.get_all([each for task in tasks for each in task.excerpts], write, room)
    if found is None:
        return None
    parts = iter(found)
    return [[from_json(item) for _ in task.excerpts for item in next(parts)] for task in tasks]


def _revision(task: Task, items: list[Item], writer: Writer) -> Revision:
    if task.is_answer:
        return revise_answer(task.held, items, task.stale, task.cited, writer.judge)
    revision = revise(task.held, items, task.stale, task.cited, writer.judge)
    if task.is_asked_for and task.excerpts and all(item.kind != "point" for item in items):
        revision.added.append(as_point(items, task.excerpts[0]))
    return revision


def _lead(opened: OpenMeeting, lead_id: str) -> PointRow:
    return opened.session.get_one(PointRow, (opened.meeting.id, lead_id))
