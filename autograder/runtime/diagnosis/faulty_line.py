"""Finds the line that each failure comes from."""

from msgspec.structs import replace

from autograder.runtime.model.result import CheckResult, FaultyLine, Result
from autograder.runtime.model.status import Status


def locate_faults(result: Result) -> Result:
    return replace(result, checks=[_located(entry) for entry in result.checks])


def _located(entry: CheckResult) -> CheckResult:
    if not entry.check.is_public or entry.status is not Status.RAISED or not entry.frames or entry.carried:
        return entry
    return replace(entry, where=FaultyLine(entry.frames[-1].location, entry.frames[-1].code))
