"""Real processes for tests, forked from one that has the program loaded, since loading it takes seconds."""

import multiprocessing
import os
import runpy
import sys


def process_context():
    if sys.platform != "linux":  # Elsewhere it is not safe to fork once these libraries are loaded.
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.preloaded"])
    forkserver.ensure_running()  # Now, before Dask can choose what it loads.
    return context


class ForkedPython:
    """Like `subprocess.Popen` of Python with these arguments, which start with a script or with `-m`."""

    def __init__(self, arguments, folder, environment, log):
        self._process = process_context().Process(target=_run, args=(arguments, folder, environment, log))
        self._process.start()

    def poll(self):
        return self._process.exitcode

    def kill(self):
        self._process.kill()

    def wait(self):
        self._process.join()


def _run(arguments, folder, environment, log):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    is_module = arguments[0] == "-m"
    sys.argv = arguments[1:] if is_module else arguments
    (runpy.run_module if is_module else runpy.run_path)(sys.argv[0], run_name="__main__")
