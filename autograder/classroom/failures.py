"""Tells when two students' code fails in the same way."""

import hashlib
import re

from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.status import Status

_PLACE = re.compile(r"[^\s(]+(?: \(\d+\))?\.(?:py|ipynb)\b|\b(?:cell|line) \d+|0x[0-9a-f]+")


def failed_checks(result: Result, question: str) -> list[CheckResult]:
    """Those that say the most about the cause come first."""
    failed = [entry for entry in result.checks if entry.check.question == question and not entry.passed]
    return sorted(failed, key=lambda entry: (not entry.mistake, not entry.check.is_public))


def failure_digests(result: Result) -> dict[str, str]:
    """For each question that has a failure, a digest that others share only if one mark would suit them all."""
    digests = {}
    for question in result.questions:
        if failed := failed_checks(result, question):
            signs = [(entry.check.title, entry.score, entry.status.value, _symptom(entry)) for entry in failed]
            problem = _PLACE.sub("", result.problem)
            digests[question] = hashlib.sha256(ascii((question, problem, signs)).encode()).hexdigest()[:16]
    return digests


def _symptom(entry: CheckResult) -> str:
    """Public checks give everyone the same inputs, so the same bug gets the same message, but for where it is."""
    if entry.mistake or (not entry.check.is_public and entry.status is Status.WRONG):
        return entry.mistake or entry.subject
    return _PLACE.sub("", entry.message)
