"""Keeps a meeting's suggested decisions and actions in step with its transcript."""

from sqlalchemy import update

from minutebook.minutes.suggestions import suggest
from minutebook.minutes.summarizers.chat_summarizer import PREFIX
from minutebook.store.book import Store
from minutebook.store.database import run
from minutebook.store.minutes import outcomes, points
from minutebook.store.pads import transcript
from minutebook.store.pads.review import review
from minutebook.store.tables import MemoRow
from minutebook.workers.models import Models


def find_outcomes(store: Store, meeting_id: str, models: Models) -> None:
    with store.read(meeting_id) as book:
        meeting, utterances = book.meeting, transcript.read(book)
        stored = book.session.get(MemoRow, meeting_id)
    memo = dict(stored.data) if stored else {}
    # Only a chat model has a part in this, so no other is waited for.
    writer = models.writer_named(meeting.model) if meeting.model.startswith(PREFIX) else None
    try:
        found = suggest(
            utterances, models.finder, writer, meeting.language, meeting.started_at, memo
        )
    finally:  # what a chat model has answered is not asked again after a failure
        with store.write(meeting_id, durable=False) as book:
            mine = update(MemoRow).filter_by(meeting_id=meeting_id).values(data=memo)
            if not run(book.session, mine).rowcount:
                book.session.add(MemoRow(meeting_id=meeting_id, data=memo))
    cited_ids = {source for outcome in found for source in outcome.sources}
    cited = [utterance for utterance in utterances if utterance.id in cited_ids]
    with store.write(meeting_id) as book:
        review(book)
        # If one of them has been corrected meanwhile, that has asked for another look.
        if points.read_passage(book, [utterance.id for utterance in cited]) == cited:
            outcomes.accept(book, found, [utterance.id for utterance in utterances])
