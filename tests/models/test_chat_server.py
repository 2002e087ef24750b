"""The chat client, against the server that comes with transformers and a tiny real model."""

import os
import sys
from pathlib import Path

import httpx
import pytest
from huggingface_hub import snapshot_download

from minutebook.errors import ModelError
from minutebook.models.chat import ChatModel
from minutebook.models.language import Prompt
from scripts.services import Service

GUIDE = "Answer briefly."


class ChatServer(Service):
    def launch(self):
        files = ["*.json", "model.safetensors"]
        self.model = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files)
        self.url = f"http://127.0.0.1:{self.port}/v1"
        alone = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_NUM_THREADS": "1"}
        options = ["--host=127.0.0.1", f"--port={self.port}", "--device=cpu", "--dtype=float32"]
        program = Path(sys.executable).with_name("transformers")
        self.spawn(program, "serve", self.model, *options, env=os.environ | alone)

    def answers(self):
        try:
            return httpx.get(f"http://127.0.0.1:{self.port}/health").is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ChatServer(tmp_path_factory.mktemp("chat")) as started:
        yield started


def test_it_answers_from_the_material(server):
    prompt = Prompt(GUIDE, "Ada's van is purple.\n\n", "What colour is the van?", 40)
    [reply] = ChatModel(server.url, server.model).complete([prompt])
    assert "purple" in reply.lower()


def test_an_answer_that_is_cut_off_loses_its_unfinished_line(server):
    [reply] = ChatModel(server.url, server.model).complete([Prompt(GUIDE, "", "Tell a story.", 3)])
    assert reply == ""


def test_a_wrong_url_is_named_as_the_cause(server):
    with pytest.raises(ModelError, match="usually ends in /v1"):
        ChatModel(server.url.removesuffix("/v1"), server.model).complete([Prompt("", "", "Hi", 3)])
