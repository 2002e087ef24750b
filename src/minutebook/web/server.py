"""Serves the application on gunicorn's ASGI worker."""

import gc

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from minutebook.pads.protocol import MAX_UPDATE_BYTES
from minutebook.settings import Settings
from minutebook.web.app import Application


class _Arbiter(Arbiter):  # type: ignore[misc]
    def stop(self, graceful: bool = True) -> None:
        # Pad sockets never end by themselves, and clients resend what was not acknowledged.
        super().stop(graceful=False)


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._settings.address,
            "worker_class": "asgi",
            "asgi_lifespan": "off",
            # Longer than a browser's, so that a chunk is never posted into a closing connection.
            "keepalive": 75,
            # Above our own limit, so that an oversized edit is refused in words.
            "websocket_max_message_size": 8 * MAX_UPDATE_BYTES,
            "control_socket_disable": True,
            "loglevel": "error",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        _Arbiter(self).run()

    def load(self) -> Application:
        application = Application(self._settings)
        gc.freeze()  # Each full collection would go through all that has been imported.
        return application
