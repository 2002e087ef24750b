"""Services as separate processes, which share nothing but a database and a broker."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx

from scripts.services import free_port
from tests.support import services
from tests.support.instance import MINUTEBOOK, MeetingClient, clean_environment, http, wait_for

ROOT = Path(__file__).parents[2]
COMMANDS = {
    "web": ["web"],
    "transcription": ["worker", "transcription"],
    "summarization": ["worker", "summarization"],
}


class Service:
    def __init__(self, kind, name, folder, variables, scripted):
        self.kind, self.name = kind, name
        self.log = Path(folder, f"{name}.log")
        port, metrics_port = free_port(), free_port()
        self.url, self.metrics_url = (f"http://127.0.0.1:{p}" for p in (port, metrics_port))
        program = [sys.executable, "-m", "tests.support.scripted_models"]
        self._command = (program if scripted and kind != "web" else [MINUTEBOOK]) + COMMANDS[kind]
        self._environment = clean_environment() | variables
        self._environment |= {
            "MINUTEBOOK_PORT": str(port),
            "MINUTEBOOK_METRICS_PORT": str(metrics_port),
        }

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self._command,
                env=self._environment,
                cwd=ROOT,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def is_ready(self):
        if self.process.poll() is not None:  # it started while the database was away
            self.kill()
            self.start()
        with contextlib.suppress(httpx.TransportError):
            return http.get(f"{self.metrics_url}/readyz").is_success

    def metrics(self):
        lines = http.get(f"{self.metrics_url}/metrics").raise_for_status().text.splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in pairs}


class Cluster(contextlib.ExitStack):
    def __init__(self, folder, postgresql, rabbitmq, *, each=2, scripted=True):
        super().__init__()
        self.postgresql, self.rabbitmq = postgresql, rabbitmq
        variables = {
            "MINUTEBOOK_DATABASE_URL": services.emptied(postgresql),
            "MINUTEBOOK_BROKER_URL": rabbitmq.url,
            "MINUTEBOOK_DATA_DIR": "/dev/null/no-shared-disk",
            "MINUTEBOOK_LOG_FORMAT": "json",
            "MINUTEBOOK_THREADS": "1",
        }
        self.services = [
            Service(kind, f"{kind}{number}", folder, variables, scripted)
            for kind in COMMANDS
            for number in range(each)
        ]

    def __enter__(self):
        with contextlib.ExitStack() as started:
            for service in self.services:
                service.start()
                started.callback(service.kill)
            self.wait_ready()
            self.push(started.pop_all())
        return self

    def of(self, kind):
        return [service for service in self.services if service.kind == kind]

    def wait_ready(self):
        for service in self.services:
            wait_for(service.is_ready, 600, service.name)

    def new_meeting(self, **fields):
        """The same meeting, as each web process serves it."""
        webs = self.of("web")
        answer = http.post(f"{webs[0].url}/api/meetings", json=fields)
        return [MeetingClient(web.url, answer.raise_for_status().json()) for web in webs]
