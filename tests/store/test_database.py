import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, select, text

from minutebook.errors import InputError
from minutebook.settings import Settings
from minutebook.store import open_meeting, sharing
from minutebook.store.accounts.admission import Admission, Caller
from minutebook.store.database import Database, migrations
from minutebook.store.open_meeting import _Replica
from minutebook.store.tables import Base, PadSnapshotRow
from minutebook.store.tables.imports import ImportRow
from scripts.services import free_port
from tests.support.instance import MINUTEBOOK, PATIENCE_SECONDS, clean_environment
from tests.support.person import Person


def test_the_migrations_make_the_tables(desk):
    with desk.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_services_that_start_at_once_agree(empty_store):
    database = Database(empty_store)
    with database.write() as session:
        Base.metadata.drop_all(session.connection())
        session.execute(text("DROP TABLE alembic_version"))
    database.close()
    environment = clean_environment() | empty_store.as_environment()
    starting = [
        subprocess.Popen([MINUTEBOOK, "key"], env=environment, stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    assert len({process.communicate()[0] for process in starting}) == 1
    assert [process.returncode for process in starting] == [0, 0, 0]


def test_only_its_owner_can_read_the_database(tmp_path):
    Database(Settings(data_dir=tmp_path))
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("*.sqlite3*")} == {0}


def test_data_from_a_newer_release_is_refused(tmp_path):
    with Database(Settings(data_dir=tmp_path)).write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer Minutebook"):
        Database(Settings(data_dir=tmp_path))


def test_a_database_that_is_away_is_named_without_its_password():
    url = f"postgresql://ada:secret@127.0.0.1:{free_port()}/minutes"
    with pytest.raises(InputError, match=r"^postgresql://ada:\*\*\*@[^\n]+refused$"):
        Database(Settings(database_url=url))


def test_a_failed_transaction_leaves_nothing_in_the_pads(desk):
    desk.say("kept")
    with pytest.raises(ZeroDivisionError), desk.store.write(desk.id) as opened:  # noqa: PT012
        opened.pads.transcript.insert("lost", "rolled back")
        raise ZeroDivisionError
    desk.say("also kept")
    for store in (desk.store, desk.open_store()):
        with store.read(desk.id) as opened:
            assert [line.text for line in opened.pads.transcript.lines().values()] == [
                "kept",
                "also kept",
            ]


def test_a_meeting_opens_from_its_snapshot_and_the_log_after_it(desk, monkeypatch):
    monkeypatch.setattr(open_meeting, "UPDATES_PER_SNAPSHOT", 4)
    desk.say("counting:")
    person = desk.sync(Person())
    for number in range(10):
        person.type_after("transcript", ":", f" {number}")
        desk.sync(person)
    assert desk.rows(PadSnapshotRow)
    desk.restart()
    assert desk.texts("utterances") == ["counting: 9 8 7 6 5 4 3 2 1 0"]


def test_an_import_that_is_under_way_keeps_its_tracks_in_an_upgrade(tmp_path):
    config, engine = migrations(), create_engine(f"sqlite:///{tmp_path}/old.sqlite3")
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0009")
        connection.exec_driver_sql(
            "INSERT INTO imports (meeting_id, id, files, seen_at, state, is_transcript, progress,"
            " step, file, position, seconds, start)"
            " VALUES ('m', 'i', '[{}, {}]', 0, 'reading', 0, 0, 0, 1, 0, 0, 0)"
        )
        command.upgrade(config, "head")
        row = connection.execute(select(ImportRow.tracks, ImportRow.track)).one()
    engine.dispose()
    assert tuple(row) == ([{"file": 0}, {"file": 1}], 1)


@pytest.mark.parametrize("slow", [(sharing, "grants"), (_Replica, "catch_up")])
def test_a_slow_read_of_one_meeting_holds_up_no_other(desk, monkeypatch, slow):
    both, real = threading.Barrier(2, timeout=PATIENCE_SECONDS), getattr(*slow)
    tokens = {desk.id: desk.token}
    desk.new_meeting()
    tokens[desk.id] = desk.token

    def meet(*given):
        both.wait()
        return real(*given)

    def read(meeting_id):
        caller = Caller.of(tokens[meeting_id], None)
        with desk.store.read(meeting_id) as opened:
            grant = Admission(opened.session, None, meeting_id, [caller]).grant(caller)
            return grant.role, opened.pads.transcript.ids()

    monkeypatch.setattr(*slow, meet)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(read, tokens)) == [("owner", [])] * 2
