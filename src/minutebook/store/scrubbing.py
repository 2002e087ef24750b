"""Clears SQLite's files of rows that have been deleted.

`secure_delete` zeroes a row where it lies. That leaves its older copies: in the write-ahead log,
and in the unused parts of pages that it was moved out of. Only VACUUM reaches the latter.
"""

import logging
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from minutebook.store.database import Database

log = logging.getLogger(__name__)

# VACUUM holds up every writer, so a larger file waits until no meeting is going on.
BRIEF_VACUUM_BYTES = 32_000_000
WAIT_SECONDS = 0.5  # emptying the log holds writers up while it waits for readers


def scrub(database: Database, *, is_quiet: bool) -> bool:
    """Whether no trace is left that is ours to clear. If one is, try again later."""
    if database.engine.dialect.name != "sqlite":
        return True
    path = Path(database.engine.url.database or "")
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as connection:
            (used,) = connection.execute(
                "SELECT (page_count - freelist_count) * page_size"
                " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).fetchone()
            has_room = shutil.disk_usage(path).free > 3 * used  # VACUUM writes two copies
            may_vacuum = has_room and (is_quiet or used < BRIEF_VACUUM_BYTES)
            if may_vacuum:
                connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")  # the bulk, holding up no one
            is_busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            return may_vacuum and not is_busy
    except sqlite3.OperationalError as error:
        log.warning("Deleted meetings will be cleared from the file later: %s", error)
        return False
