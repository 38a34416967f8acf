"""Carries marks into grades.csv, the import file and the pages, in a process of its own so that no marker waits for it.

What is left to publish follows from the store alone. So if this process is killed, the next one catches up.
"""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from autograder.classroom.output import Output
from autograder.classroom.publish import publish
from autograder.classroom.store.graded import Store
from autograder.classroom.store.marks import Marks
from autograder.runtime.errors import UsageError

PROBLEM = "problem"  # the fact that says why the files are behind the marks


class Publisher:
    def __init__(self, folder: Path) -> None:
        # Not in the current folder, where a student's file could be imported in place of a library.
        command, installed = [sys.executable, "-m", __name__, str(folder)], Path(__file__).parents[3]
        self._process = subprocess.Popen(command, cwd=installed, stdin=subprocess.PIPE, bufsize=0)
        self.wake()

    def wake(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # a mark is saved whatever has become of the process
            self._process.stdin.write(b".")

    def close(self) -> None:
        """Waits until the last mark is published."""
        self._process.communicate()


def catch_up(store: Store) -> None:
    marks, output = Marks(store.database), Output(store.folder)
    if marks.last_action() == store.fact("published") and not store.fact(PROBLEM):
        return
    try:
        with output.claimed(store.outline().name, [], say=lambda line: None):
            publish(store, output, only=())
        store.set_fact(PROBLEM, "")
    except (UsageError, OSError) as error:
        if str(error) != store.fact(PROBLEM):
            print(f"The marks are saved, but not published: {error}", file=sys.stderr)
        store.set_fact(PROBLEM, str(error))


def main() -> None:
    """Publishes whenever something is written to its input, and a last time when that closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with Store(Path(sys.argv[1])) as store:
        while os.read(sys.stdin.fileno(), 65536):
            started = time.monotonic()
            catch_up(store)
            time.sleep(min(time.monotonic() - started, 2))  # a large class does not keep a core busy
        catch_up(store)


if __name__ == "__main__":
    main()
