import gc
import shutil

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from werkzeug.routing import Rule

from minutebook.settings import Settings
from minutebook.store.database import Database
from minutebook.store.engines import SQLITE_FILE
from tests.support import services
from tests.support.chromium import launch_chromium
from tests.support.desk import Desk
from tests.support.instance import Instance

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    # Both would fail a test for the machine's being busy.
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Compiling each route's `url_for` is a quarter of a short test's time, so it waits for a call.
compile_builder = Rule._compile_builder
Rule._compile_builder = lambda _, append_unknown: (
    lambda rule, **values: compile_builder(rule, append_unknown)(rule, **values)
)


def pytest_configure(config):
    # By name, the long tests of browsers and services come first, and short ones even out the end.
    config.option.loadscopereorder = False


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through all of torch and transformers


@pytest.fixture(scope="session")
def postgresql():
    with services.postgresql() as running:
        yield running


@pytest.fixture(scope="session")
def rabbitmq():
    with services.rabbitmq() as running:
        yield running


@pytest.fixture(scope="session")
def blank_sqlite(tmp_path_factory):
    """Migrating takes longer than most tests do."""
    folder = tmp_path_factory.mktemp("blank")
    Database(Settings(data_dir=folder)).close()
    return folder / SQLITE_FILE


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.distributed)])
def empty_store(request, tmp_path):
    """The settings of a database with no meeting in it, on each back end."""
    has_tables = "desk" in request.fixturenames
    if request.param == "postgresql":
        empty = services.cleared if has_tables else services.emptied
        return Settings(database_url=empty(request.getfixturevalue("postgresql")))
    if has_tables:
        shutil.copy(request.getfixturevalue("blank_sqlite"), tmp_path)
    return Settings(data_dir=tmp_path)


@pytest.fixture
def desk(empty_store, monkeypatch):
    desk = Desk(empty_store, monkeypatch)
    yield desk
    desk.database.close()
    assert not desk.contract.breaches


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`minutebook serve`, with real models but for a scripted writer."""
    instance = Instance(tmp_path_factory.mktemp("server"))
    try:
        yield instance.start()
    finally:
        instance.stop()


@pytest.fixture(scope="session")
def web(tmp_path_factory):
    """The web process alone: nothing is transcribed or summarized."""
    instance = Instance(tmp_path_factory.mktemp("web"), command="web")
    try:
        yield instance.start()
    finally:
        instance.stop()


@pytest.fixture
def start_instance(tmp_path_factory):
    """Starts an instance that the test may `kill()` and `start()` again."""
    started = []

    def start(*flags, **options):
        started.append(Instance(tmp_path_factory.mktemp("instance"), *flags, **options))
        return started[-1].start()

    yield start
    for instance in started:
        instance.stop()


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    with launch_chromium(playwright) as chromium:
        yield chromium


@pytest.fixture
def launch_browser(playwright):
    """Starts a Chromium of its own, with those flags."""
    launched = []

    def launch(*flags):
        launched.append(launch_chromium(playwright, *flags))
        return launched[-1]

    yield launch
    for chromium in launched:
        chromium.close()
