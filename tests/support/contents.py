"""All that a database holds, whichever tables there are."""

from datetime import date

from sqlalchemy import JSON

from minutebook.store.tables import Base

_SAMPLES = {
    str: 'Příliš "žluťoučký" 😀\n\\ \'',
    int: 7,
    float: 1798711084.1234567,
    bool: True,
    bytes: bytes(range(256)),
    date: date(2027, 1, 8),
}


def contents(database):
    with database.read() as session:
        return {
            table.name: sorted((row._asdict() for row in session.execute(table.select())), key=repr)
            for table in Base.metadata.sorted_tables
        }


def fill_every_table(database, meeting_id):
    """Gives the meeting a row in each table where it has none. Such rows mean nothing."""
    with database.write() as session:
        for table in Base.metadata.sorted_tables:
            own = [table.c.meeting_id == meeting_id] if "meeting_id" in table.c else []
            if not session.execute(table.select().where(*own)).first():
                row = {column.name: _sample(session, column, meeting_id) for column in table.c}
                session.execute(table.insert().values(row))


def _sample(session, column, meeting_id):
    if column.name == "meeting_id":
        return meeting_id
    for key in column.foreign_keys:
        return getattr(session.execute(key.column.table.select()).first(), key.column.name)
    if isinstance(column.type, JSON):
        return {"a": [1.5, None, _SAMPLES[str]]}
    return _SAMPLES[column.type.python_type]
