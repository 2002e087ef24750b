import socket
import sys

import pytest
from pydantic import ValidationError

from minutebook.errors import ModelError
from minutebook.models.cache import ModelCache
from minutebook.models.chat import ChatModel
from minutebook.models.checkpoint import NEEDS_FILE
from minutebook.models.choice import Menu, choose_summarizer, default_summarizer
from minutebook.models.seq2seq import KIND, Seq2SeqChoice
from minutebook.settings import DEFAULT_SUMMARIZERS, Settings
from minutebook.store.jobs import WORKER_QUEUES
from minutebook.workers.startup import jobs_at_once
from tests.support.instance import wait_for


def test_a_checkpoint_runs_on_the_device_that_is_set():
    settings = Settings(summarizers="first,second", device="cuda")
    assert default_summarizer(settings) == Seq2SeqChoice("first", "cuda")
    assert Menu(settings).names == ["first", "second"]


def test_without_the_extra_only_converted_or_named_checkpoints_are_offered(monkeypatch, tmp_path):
    settings = Settings(models_dir=tmp_path)
    assert Menu(settings).names == DEFAULT_SUMMARIZERS
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert Menu(settings).names == ["built-in"]
    converted = tmp_path / KIND / "google--flan-t5-base"
    converted.mkdir(parents=True)
    (converted / NEEDS_FILE).touch()
    assert Menu(settings).names == ["built-in", "google/flan-t5-base"]
    assert Menu(Settings(summarizers="built-in,x/bart")).names == ["built-in", "x/bart"]


def test_a_chat_model_is_the_default_and_the_only_one_asked_of_its_server():
    url = "http://127.0.0.1/v1"
    settings = Settings(
        summarizers="first", chat_url=url, chat_model="small:1b", chat_key="key", chat_timeout=45
    )
    assert Menu(settings).names == ["chat:small:1b", "first"]
    assert default_summarizer(settings) == ChatModel(url, "small:1b", "key", 45)
    for without in (settings, Settings()):
        with pytest.raises(ModelError, match="not offered here"):
            choose_summarizer("chat:large", without)


@pytest.mark.parametrize("half", [{"chat_url": "http://127.0.0.1/v1"}, {"chat_model": "small"}])
def test_half_of_a_chat_model_is_refused(half):
    with pytest.raises(ValidationError, match="go together"):
        Settings(**half)


def test_a_model_of_a_server_that_is_no_longer_set_is_a_clear_error():
    with pytest.raises(ModelError, match="needs --torchserve-url"):
        choose_summarizer("torchserve:t5", Settings())


def test_a_model_s_name_cannot_change_the_request_s_path():
    with pytest.raises(ModelError, match="cannot be the name"):
        choose_summarizer("torchserve:../token", Settings(torchserve_url="http://127.0.0.1"))


def test_the_menu_does_not_wait_for_a_torchserve_that_hangs_or_fails(caplog):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = Settings(torchserve_url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        menu = Menu(settings)
        with silent.accept()[0]:
            assert menu.names == settings.summarizers
    wait_for(lambda: "TorchServe could not list its models" in caplog.text)
    assert menu.names == settings.summarizers


def test_a_torchserve_that_is_away_is_one_line_without_its_secrets(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://user:secret@127.0.0.1:{closed.getsockname()[1]}"
        choice = choose_summarizer("torchserve:t5", Settings(torchserve_url=url))
        with pytest.raises(ModelError) as raised:
            choice.load(ModelCache(tmp_path), 1)
    assert str(raised.value) == "TorchServe could not run t5: it cannot be reached (ConnectError)"
    assert "secret" not in repr(choice)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, [4, 1]),
        ({"device": "cuda"}, [8, 8]),
        ({"torchserve_url": "http://127.0.0.1"}, [4, 8]),
        ({"at_once": 3}, [3, 3]),
    ],
)
def test_jobs_at_once_follow_the_threads_or_the_batches(monkeypatch, given, expected):
    monkeypatch.setattr("minutebook.workers.startup.resolve", lambda device, runtime: device)
    settings = Settings(**{"device": "cpu", "threads": 2} | given)
    assert [jobs_at_once(queue, settings) for queue in WORKER_QUEUES] == expected
