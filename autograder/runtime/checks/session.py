"""Holds a pytest session open, so that checks are collected once and run for a whole class."""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from autograder.runtime.checks.plugin import ChecksPlugin
from autograder.runtime.errors import GraderFault
from autograder.runtime.model.bundle import HANDOUT_HOME

_UNUSED_PLUGINS = (
    "cacheprovider doctest faulthandler freeze_support junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests threadexception unraisableexception warnings"
)
_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


class _Doorstop:
    """`pytest.main` ends its session when it returns, so it is left waiting here, on a thread of its own."""

    def __init__(self, plugin: ChecksPlugin) -> None:
        self.session: pytest.Session | None = None
        self.is_open, self.may_close = threading.Event(), threading.Event()
        self._plugin = plugin

    def main(self, arguments: list[str]) -> None:
        try:
            pytest.main(arguments, plugins=[self])
        finally:
            self.is_open.set()

    def pytest_configure(self, config: pytest.Config) -> None:
        self._plugin.register(config.pluginmanager)

    def pytest_collection(self, session: pytest.Session) -> bool:
        self.session = session
        self.is_open.set()
        self.may_close.wait()
        return True

    def pytest_runtestloop(self) -> bool:
        return True


@contextlib.contextmanager
def open_session(root: Path, plugin: ChecksPlugin) -> Iterator[pytest.Session]:
    """A session that has collected nothing yet, and that no setting of this machine's affects."""
    # pytest starts by importing every conftest.py from its argument up to --confcutdir. This folder has none, and as
    # the cut it also rules out those in `root` and above.
    start = root / (HANDOUT_HOME if (root / HANDOUT_HOME).is_dir() else "hidden")
    start.mkdir(exist_ok=True)
    arguments = [str(start), f"--confcutdir={start}", f"--rootdir={root}", "--import-mode=importlib"]
    arguments += ["-c", str(Path(__file__).with_name("pytest.ini")), "-s", "-qq", "--color=no", "--no-summary"]
    arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    doorstop = _Doorstop(plugin)
    thread = threading.Thread(target=doorstop.main, args=[arguments], daemon=True)
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in _ENVIRONMENT.items():
                patch.setenv(name, value)
            thread.start()
            doorstop.is_open.wait()
        if not doorstop.session:
            raise GraderFault(f"pytest {pytest.__version__} did not start. Install it again.")
        yield doorstop.session
    finally:
        with working_in(os.curdir):  # pytest goes back to where it started
            doorstop.may_close.set()
            thread.join()


@contextlib.contextmanager
def working_in(folder: Path | str) -> Iterator[None]:
    outer = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(outer)
