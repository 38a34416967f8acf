"""Lets lost points count only once it is clear that neither we nor the machine lost them."""

from collections.abc import Callable

from autograder.runtime.errors import GraderFault
from autograder.runtime.grading.case_runner import Run
from autograder.runtime.grading.sandbox import Sandbox, Try
from autograder.runtime.model.manifest import Manifest
from autograder.runtime.model.result import Result
from autograder.runtime.model.status import Status
from autograder.runtime.text import printable
from autograder.runtime.worker.clock import CAN_TELL_WAITING
from autograder.runtime.worker.scratch import MAX_NEW_BYTES

_NO_ROOM = 2**18  # free bytes, below which a disk is full


class TryAlone(GraderFault):
    """It timed out on a loaded machine. Grade it again once the other submissions are done."""


class TooBusy(GraderFault):
    """The machine never gave it its time. `result` holds the points that it earned even so."""

    def __init__(self, result: Result) -> None:
        super().__init__("The machine was too busy to give the submission its time. Grade it again when it is not.")
        self.result = result


def grade_beyond_doubt(grade: Callable[[], Result], manifest: Manifest | None, sandbox: Sandbox) -> Result:
    """The result of `grade`, which is called again if the machine's load may have cost points."""
    results = [grade()]
    if not _is_in_doubt(results[0], manifest, sandbox):
        return results[0]
    if sandbox.makes_try is Try.FIRST:
        raise TryAlone("It timed out while the machine was loaded.")
    had_its_time = _had_its_time(sandbox)
    if sandbox.makes_try is Try.BOTH and not sandbox.watchdog.was_cut_short:  # as another try would be
        results.insert(0, grade())
        had_its_time |= not _is_in_doubt(results[0], manifest, sandbox) or _had_its_time(sandbox)
    better = max(results, key=lambda result: result.score)
    if not had_its_time:
        raise TooBusy(better)
    return better


def _is_in_doubt(result: Result, manifest: Manifest | None, sandbox: Sandbox) -> bool:
    """Whether load may have cost points. Raises if something worse did."""
    if all(entry.passed for entry in result.checks):
        return False
    if manifest:
        manifest.verify()
    _require_room(result, sandbox)
    watchdog = sandbox.watchdog
    return watchdog.was_disturbed or watchdog.was_cut_short or (watchdog.has_timed_out and watchdog.clock.was_crowded())


def _had_its_time(sandbox: Sandbox) -> bool:
    return CAN_TELL_WAITING and not sandbox.watchdog.was_cut_short


def _require_room(result: Result, sandbox: Sandbox) -> None:
    """Student code may write `MAX_NEW_BYTES`. With less room than that, a write that failed was not its fault."""
    scratch = sandbox.scratch
    told = [*result.notes, *(entry.message + entry.hint for entry in result.checks)]
    may_have_failed_to_write = any("OSError" in text for text in told)
    if scratch.least_room < (MAX_NEW_BYTES if may_have_failed_to_write else _NO_ROOM):
        raise scratch.fault("No space left on device")


def refuse_broken_checks(runs: list[Run]) -> None:
    """Raise if a check failed before it had so much as looked at the student's code."""
    for run in runs:
        if run.outcome.status is Status.ERROR and not run.execution.requests:
            error = run.outcome.error
            cause = f"{type(error).__name__}: {error}" if error else run.outcome.message
            raise GraderFault(printable(f"{run.check.id} cannot run. {cause}", 600))
