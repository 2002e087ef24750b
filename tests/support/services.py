"""PostgreSQL and RabbitMQ in folders that are thrown away."""

import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg2
from alembic.script import ScriptDirectory

from minutebook.store.database import migrations
from minutebook.store.tables import Base
from scripts.services import PostgreSQL, RabbitMQ

NEWEST = ScriptDirectory.from_config(migrations()).get_current_head()


@contextmanager
def _running(service):
    # Not under pytest's folder, which PostgreSQL's own user cannot enter.
    with tempfile.TemporaryDirectory() as folder, service(Path(folder)) as running:
        yield running


def postgresql():
    return _running(PostgreSQL)


def rabbitmq():
    return _running(RabbitMQ)


def emptied(postgresql):
    """Its URL, with every table gone."""
    with closing(psycopg2.connect(postgresql.url)) as connection, connection:
        connection.cursor().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return postgresql.url


def cleared(postgresql):
    """Its URL, with every row gone. Tables that are up to date stay, as making them is slow."""
    with closing(psycopg2.connect(postgresql.url)) as connection, connection:
        cursor = connection.cursor()
        with suppress(psycopg2.errors.UndefinedTable):
            cursor.execute("SELECT version_num FROM alembic_version")
            if cursor.fetchall() == [(NEWEST,)]:
                tables = reversed(Base.metadata.sorted_tables)
                cursor.execute(";".join(f'DELETE FROM "{table.name}"' for table in tables))
                return postgresql.url
    return emptied(postgresql)
