"""The process beside a Dask worker that holds one run's bundle. It proves itself fit, then forks slots on request.

It ends, with its slots and its folder, on SIGTERM or when the Dask worker is gone.
"""

import contextlib
import gc
import multiprocessing
import pickle
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from autograder.executors.cluster import versions
from autograder.executors.jobs import JobFailed, as_failure
from autograder.runtime import storage
from autograder.runtime.errors import GraderFault, Unconfinable
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.rehearsal import rehearse
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.manifest import Manifest
from autograder.runtime.worker.scratch import remove

_SECONDS_TO_TIDY = 5


def main(control: Connection, folder: Path) -> None:
    """Answers the station's first message with why this worker is unfit, or with nothing."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds, here and in the slots, so that all is tidied
    try:
        with contextlib.suppress(EOFError, ConnectionError, KeyboardInterrupt), contextlib.ExitStack() as stack:
            try:
                grader, new_sandbox = _prepare(control, folder, stack)
            except Unconfinable as error:
                control.send(f"It cannot confine student code: {error.reason}.")
            except Exception as error:
                control.send(str(as_failure(error)))
            else:
                control.send("")
                _fork_slots(control, grader, new_sandbox)
    finally:
        _finish_undisturbed()
        _end_slots()
        remove(folder)


def _prepare(control: Connection, folder: Path, stack: contextlib.ExitStack) -> tuple[Grader, Callable[[], Sandbox]]:
    wanted, secrets, packed_bundle = control.recv()
    if differences := versions.differences(wanted):
        raise GraderFault(f"Its versions differ: {'; '.join(differences)}.")
    root = folder / "bundle"
    for name, data in pickle.loads(packed_bundle).items():
        storage.write(root / name, data)
    Manifest(root).verify()
    bundle = Bundle.open(root)
    new_sandbox = partial(Sandbox, bundle, confined=True, secrets=[Path(secret) for secret in secrets])
    with new_sandbox() as sandbox:
        grader = stack.enter_context(Grader(bundle))
        rehearse(grader, sandbox)
    return grader, new_sandbox


def _fork_slots(control: Connection, grader: Grader, new_sandbox: Callable[[], Sandbox]) -> None:
    """One for each pipe that the station sends."""
    gc.freeze()  # a collection in a fork would copy every page
    with socket.fromfd(control.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as requests:
        control.close()
        while descriptors := socket.recv_fds(requests, 1, 1)[1]:
            with Connection(descriptors[0]) as pipe:
                arguments = (pipe, requests, grader, new_sandbox)
                multiprocessing.get_context("fork").Process(target=_be_a_slot, args=arguments).start()


def _be_a_slot(pipe: Connection, inherited: socket.socket, grader: Grader, new_sandbox: Callable[[], Sandbox]) -> None:
    """Answers each job with its result and whether the slot can take another."""
    inherited.close()
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt), contextlib.ExitStack() as stack:
        sandbox, is_sound = None, True
        while is_sound:
            job = pipe.recv_bytes()
            try:
                if not sandbox:
                    sandbox = stack.enter_context(new_sandbox())
                    stack.callback(_finish_undisturbed)
                task, sandbox.makes_try = pickle.loads(job)
                done = task(grader, sandbox)
            except Exception as error:
                done = as_failure(error)
            is_sound = not isinstance(done, JobFailed)  # or else its sandbox may be in any state
            pipe.send((pickle.dumps(done), is_sound))


def _finish_undisturbed() -> None:
    """A worker's end brings both closed pipes and SIGTERM. The second must not cut the tidying short."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _end_slots() -> None:
    slots = multiprocessing.active_children()
    for slot in slots:
        slot.terminate()
    for slot in slots:
        slot.join(_SECONDS_TO_TIDY)
        slot.kill()


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])), Path(sys.argv[2]))
