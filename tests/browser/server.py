"""A real dashboard server in a process of its own."""

import os
import socket
import subprocess
import sys
import time

from tests.forking import ForkedPython
from tkcore.common.locations import RESOURCES

_START_SECONDS = 120


class Server:
    """Started from `folder`, which is not the project's, and keeping its studies there."""

    def __init__(self, folder, launcher=("-m", "streamlit"), **environment):
        self.folder = folder
        self.home = folder / "home"
        self.log = folder / "server.log"
        self._launcher = launcher
        inherited = {name: value for name, value in os.environ.items() if name != "TKCORE_SHARED"}
        self._environment = inherited | {"TKCORE_HOME": str(self.home)} | environment
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self):
        options = ["--server.port", str(self.port), "--server.headless", "true"]
        return [sys.executable, *self._launcher, "run", str(RESOURCES / "app.py"), *options]

    def _launch(self):
        with self.log.open("ab") as log:
            return subprocess.Popen(
                self.command(), cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )

    def start(self):
        self.process = self._launch()
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self):
        """With no chance to tidy up, as in a crash."""
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()


class ForkedServer(Server):
    """Seconds quicker to start, from a process that has the program loaded."""

    def _launch(self):
        self.log.touch()
        return ForkedPython(self.command()[1:], self.folder, self._environment, self.log)
