"""Which words of a line the recognizer was unsure of."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from minutebook.meeting import Word
from minutebook.speech.terms import DOUBTFUL_BELOW
from minutebook.store.tables import UtteranceRow


def heard(
    session: Session, meeting_id: str, utterance_ids: Collection[str]
) -> dict[str, list[tuple[str, bool]]]:
    """Each line's words as they were heard, and whether in doubt. Other lines are left out."""
    query = select(UtteranceRow.id, UtteranceRow.words).filter_by(meeting_id=meeting_id)
    query = query.where(UtteranceRow.id.in_(utterance_ids), UtteranceRow.stands())
    return {
        row.id: [
            (word.text, word.confidence < DOUBTFUL_BELOW)
            for word in map(Word.model_validate, row.words)
        ]
        for row in session.execute(query)
        if row.words
    }
