"""The system's Firefox, kept off the network and driven over WebDriver BiDi.

Playwright drives only its own build.
"""

import itertools
import json
import re
import shutil
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.instance import PATIENCE_SECONDS, wait_for

# Remote control turns most of its background traffic off too.
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@contextmanager
def launch_firefox(folder, preferences, environment=None):
    found = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
    assert found, "The tests need Firefox on the PATH; `make test` installs it."
    folder.mkdir()
    lines = [
        f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in (QUIET | preferences).items()
    ]
    (folder / "user.js").write_text("\n".join(lines))
    log = folder / "firefox.log"
    command = [found, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"]
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    try:
        address = wait_for(lambda: re.search(r"ws://127\S+", log.read_text()), what="Firefox")
        patient = {"open_timeout": PATIENCE_SECONDS, "ping_interval": None}
        with connect(f"{address[0]}/session", proxy=None, **patient) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


class Firefox:
    """Acts on the tab that it starts with."""

    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        """Runs it as if after a click. Gives its value, if that is a plain one."""
        answer = self._call(
            "script.evaluate",
            expression=script,
            target={"context": self._tab},
            awaitPromise=True,
            userActivation=True,
        )
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def open_another_tab(self):
        self._call("browsingContext.create", type="tab")

    def return_to_tab(self):
        self._call("browsingContext.activate", context=self._tab)

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]
