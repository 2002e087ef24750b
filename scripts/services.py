"""A private PostgreSQL and RabbitMQ from Debian's packages, on loopback, in a folder of their own.

`make run-services`, the tests and the benchmarks all start them from here.
"""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

import psycopg2

from minutebook.errors import MinutebookError
from minutebook.queue.rabbitmq import inspect

START_SECONDS = 300

_reserved: list[socket.socket] = []


def free_port() -> int:
    """It stays bound here, so Linux gives it to nobody else before its server starts or restarts.

    With SO_REUSEADDR on both sides, that server can still listen on it.
    """
    _reserved.append(holder := socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


class Service:
    """Its password is made once and kept in the folder, as is its data."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.log = folder / "log"
        self.port = free_port()
        self.password_file = folder / "password"
        if not self.password_file.exists():
            self.password_file.write_text(secrets.token_hex(16))
        self.password = self.password_file.read_text()
        self.processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Any:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self.launch()
        give_up_at = time.monotonic() + START_SECONDS
        while not self.answers():
            if self.processes[-1].poll() is not None or time.monotonic() > give_up_at:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log.read_text()}")
            time.sleep(0.2)

    def stop(self) -> None:
        self.processes[-1].send_signal(self.stop_signal)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.processes[-1].wait(30)
        self.kill()

    def kill(self) -> None:
        while self.processes:
            process = self.processes.pop()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def spawn(self, *command: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            options |= {"stdout": log, "stderr": log, "stdin": subprocess.DEVNULL}
            process = subprocess.Popen(command, cwd=self.folder, start_new_session=True, **options)
        self.processes.append(process)
        return process

    stop_signal = signal.SIGTERM

    def launch(self) -> None:
        raise NotImplementedError

    def answers(self) -> bool:
        raise NotImplementedError


class PostgreSQL(Service):
    stop_signal = signal.SIGINT  # does not wait for clients

    @property
    def url(self) -> str:
        return f"postgresql://minutebook:{self.password}@127.0.0.1:{self.port}/postgres"

    def launch(self) -> None:
        programs = max(
            Path("/usr/lib/postgresql").glob("*/bin"), key=lambda p: float(p.parent.name)
        )
        options: dict[str, Any] = {}
        if os.geteuid() == 0:  # which PostgreSQL refuses to run as
            options = {"user": "postgres", "group": "postgres", "extra_groups": []}
            for path in (self.folder, self.password_file):
                shutil.chown(path, "postgres")
        data = self.folder / "data"
        if not data.exists():
            settings = ["--username=minutebook", "--auth=scram-sha-256", "--encoding=UTF8"]
            settings += ["--no-locale", f"--pwfile={self.password_file}"]
            self.spawn(programs / "initdb", *settings, data, **options).wait()
        listening = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.spawn(programs / "postgres", "-D", data, *listening, **options)

    def crash(self) -> None:
        """Ends every backend at once, with no checkpoint: the next start recovers from the log."""
        self.processes[-1].send_signal(signal.SIGQUIT)
        self.processes[-1].wait()
        self.kill()

    def answers(self) -> bool:
        with contextlib.suppress(psycopg2.OperationalError):
            psycopg2.connect(self.url).close()
            return True
        return False


class RabbitMQ(Service):
    @property
    def url(self) -> str:
        return f"amqp://minutebook:{self.password}@127.0.0.1:{self.port}/%2F"

    def launch(self) -> None:
        folder, mapper_port = self.folder, str(free_port())
        settings = {
            "listeners.tcp.1": f"127.0.0.1:{self.port}",
            "distribution.listener.interface": "127.0.0.1",
            "default_user": "minutebook",
            "default_pass": self.password,
            "log.console.level": "warning",
        }
        (folder / "rabbitmq.conf").write_text("".join(f"{k} = {v}\n" for k, v in settings.items()))
        (folder / "plugins").write_text("[].")
        environment = os.environ | {
            "HOME": str(folder),
            "ERL_EPMD_PORT": mapper_port,
            "RABBITMQ_NODENAME": "minutebook@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "none"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder),
            "RABBITMQ_LOGS": "-",
            # Erlang would leave a daemon behind, and spin on cores that the models need.
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": (
                "-start_epmd false +sbwt none +sbwtdcpu none +sbwtdio none"
            ),
        }
        self.spawn("epmd", "-address", "127.0.0.1", "-port", mapper_port)
        self.spawn("/usr/lib/rabbitmq/bin/rabbitmq-server", env=environment)

    def answers(self) -> bool:
        with contextlib.suppress(MinutebookError):
            return bool(inspect(self.url))
        return False
