"""The commands and variables of the Compose files, with real models, behind a real proxy."""

import json
import socket
import ssl
import subprocess

import httpx
import pytest
from websockets.sync.client import connect

from tests.support import compose
from tests.support.instance import MINUTEBOOK, clean_environment, http, wait_for
from tests.support.speech import real_recordings, sample_tracks, wer, write_wav

pytestmark = pytest.mark.distributed

OURS = ["web", "transcription", "summarization"]
BEN = sample_tracks()[1].until(11)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, postgresql, rabbitmq):
    passwords = {"POSTGRES_PASSWORD": postgresql.password, "RABBITMQ_PASSWORD": rabbitmq.password}
    return compose.prepare(tmp_path_factory.mktemp("deployment"), MINUTEBOOK_THREADS=1, **passwords)


@pytest.fixture(scope="module")
def deployment(folder, postgresql, rabbitmq):
    with compose.Deployment(folder) as deployment:
        assert not any(map(deployment.is_healthy, deployment.services))
        deployment.use(postgresql, rabbitmq)
        for name in [*OURS, "proxy"]:
            deployment.start(name)
        for name in deployment.services:
            deployment.wait_healthy(name)
        yield deployment


@pytest.fixture(scope="module")
def authority(deployment):
    """The certificate with which the proxy signs its own, as it does for localhost."""
    return deployment.folder / "proxy/caddy/pki/authorities/local/root.crt"


@pytest.fixture(scope="module")
def https(deployment, authority):
    port, trust = deployment.ports["proxy", "443"], ssl.create_default_context(cafile=authority)

    def has_certificate():
        with socket.create_connection(("127.0.0.1", port)) as plain:
            try:
                return trust.wrap_socket(plain, server_hostname="localhost").close() is None
            except ssl.SSLError:
                return False

    wait_for(has_certificate)
    with httpx.Client(base_url=f"https://localhost:{port}", verify=trust, timeout=60) as client:
        yield client


@pytest.fixture
def meeting(deployment, https):
    key = deployment.services["web"]["environment"]["MINUTEBOOK_INSTANCE_KEY"]
    return https.post("/api/meetings", headers=bearer(key)).raise_for_status().json()


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def test_the_public_gets_the_pages_but_no_meeting_and_no_metrics(https):
    assert https.get("/").status_code == https.get("/healthz").status_code == 200
    assert https.post("/api/meetings").status_code == 401
    assert https.get("/metrics").status_code == 404


@pytest.mark.parametrize("real", [None, *real_recordings()[:1]], ids=lambda r: r and r["file"])
def test_speech_becomes_a_transcript_and_minutes(deployment, https, authority, meeting, real):
    path = real["path"] if real else write_wav(deployment.folder / "ben.wav", BEN.samples)
    subprocess.run(
        [MINUTEBOOK, "replay", path, "--speed=20", f"--url={https.base_url.join(meeting['url'])}"],
        env=clean_environment() | {"SSL_CERT_FILE": str(authority)},
        check=True,
    )

    def finished():
        read = https.get(f"/api/meetings/{meeting['id']}", headers=bearer(meeting["token"])).json()
        return read["state"] == "idle" and read

    done = wait_for(finished, 600)
    heard = " ".join(utterance["text"] for utterance in done["utterances"])
    assert wer(real["text"] if real else BEN.text, heard) < (0.6 if real else 0.1)
    assert done["points"]
    for name in OURS:
        log = deployment.log(name).read_text()
        assert all(json.loads(line)["service"] == name for line in log.splitlines())
        assert done["utterances"][-1]["text"] not in log


def test_the_pad_socket_passes_the_proxy(https, authority, meeting):
    url = f"wss://localhost:{https.base_url.port}/api/meetings/{meeting['id']}/socket"
    trust = ssl.create_default_context(cafile=authority)
    with connect(url, ssl=trust, origin="https://localhost", open_timeout=60) as pads:
        pads.send(json.dumps({"token": meeting["token"]}))
        wait_for(lambda: isinstance(pads.recv(timeout=60), bytes), what="the pads")


def test_the_doctor_finds_a_worker_s_container_sound(deployment):
    result = deployment.execute("summarization", "minutebook", "doctor")
    assert result.returncode == 0, result.stdout + result.stderr
    for finding in ("live transcription workers: 1", "1 consuming", "parakeet-tdt-0.6b-v3 runs"):
        assert finding in result.stdout
    assert deployment.services["database"]["environment"]["POSTGRES_PASSWORD"] not in result.stdout


def test_the_web_process_of_the_development_file_reaches_the_same_services(deployment, folder):
    with compose.Deployment(folder, "docker-compose-dev.yml") as development:
        development.ports |= {k: p for k, p in deployment.ports.items() if k[0] not in OURS}
        development.start("web")
        for name in ("web", "database", "broker"):
            development.wait_healthy(name)
        port = development.ports["web", "7777"]
        assert http.get(f"http://127.0.0.1:{port}/healthz").is_success
