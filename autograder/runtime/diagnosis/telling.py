"""Chooses which of a check's failed cases tells its story, and puts that into words that are safe to show."""

import ast
import re
from collections.abc import Mapping

from msgspec.structs import replace

from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.model.bundle import Bundle, Check, Mistake
from autograder.runtime.model.result import CaseResult, CheckResult
from autograder.runtime.model.source import TraceLine
from autograder.runtime.model.status import Status
from autograder.runtime.text import listing, printable

WRONG_CALL = re.compile(
    r"TypeError: ([\w.]+)\(\) (?:missing \d+ required|takes .* positional|got an unexpected keyword|got multiple)"
)
_VERDICTS = {
    Status.WRONG: "gives a wrong result",
    Status.RAISED: "raises an exception",
    Status.UNFINISHED: "reaches a part that is not written yet",
    Status.MISSING: "lacks a definition",
    Status.TIMEOUT: "does not finish in time",
    Status.MEMORY: "runs out of memory",
}


def verdict_only(rerun: Outcome, corrected: list[str]) -> Outcome:
    """What may be shown of a rerun, whose worker held solution code. The fingerprint only ever names a mistake."""
    verdict = _VERDICTS.get(rerun.status, "fails")
    message = f"This has a fault of its own: with correct code for {listing(corrected)}, your code still {verdict}."
    status = rerun.status if rerun.status is not Status.UNFINISHED else Status.RAISED  # which part must not leave
    return Outcome(status, rerun.credit, message, fingerprint=rerun.fingerprint)


def leading_case(outcomes: Mapping[str, Outcome], named: Mapping[str, Mistake]) -> str:
    failed = [case for case, outcome in outcomes.items() if not outcome.passed]
    return next((case for case in failed if case in named), failed[0])


def told(
    entry: CheckResult, outcomes: Mapping[str, Outcome], named: Mapping[str, Mistake], bundle: Bundle
) -> CheckResult:
    """A failed `entry`, with the words for these `outcomes` of its cases."""
    case = leading_case(outcomes, named)
    outcome, mistake = outcomes[case], named.get(case)
    hint = "" if entry.waits_for else _expected_signature(outcome, bundle) or outcome.hint
    return replace(
        entry,
        status=outcome.status,
        subject=printable(outcome.subject, 100),
        message=printable(outcome.message, 1500),
        hint=mistake.hint if mistake else hint,
        mistake=mistake.id if mistake else None,
        frames=[_printable_line(line) for line in outcome.frames[-5:]],
        printed=printable(outcome.printed, 600).rstrip(),
        cases=case_results(entry.check, outcomes),
    )


def case_results(check: Check, outcomes: Mapping[str, Outcome]) -> list[CaseResult]:
    if len(outcomes) == 1 or check.hide_errors is not None:
        return []
    return [
        CaseResult(printable(label, 80) or f"case {number}", outcome.status, printable(outcome.message, 1500))
        for number, (label, outcome) in enumerate(zip(check.labels, outcomes.values()), 1)
    ]


def _expected_signature(outcome: Outcome, bundle: Bundle) -> str:
    wrong_call = WRONG_CALL.search(outcome.message)
    signature = wrong_call and _signatures(bundle).get(wrong_call[1])
    return f"The assignment asks for {signature}." if signature else ""


def _signatures(bundle: Bundle) -> dict[str, str]:
    """Of the stub's functions and methods, by the names that Python's messages give them."""
    signatures = {}
    for text in (text for file, text in bundle.public.stub.items() if file.endswith(".py")):
        for node in ast.parse(text).body:
            owner, members = (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
            for function in (member for member in members if isinstance(member, ast.FunctionDef)):
                signatures[owner + function.name] = f"{owner}{function.name}({ast.unparse(function.args)})"
    return signatures


def _printable_line(line: TraceLine) -> TraceLine:
    """The worker wrote it, so it may hold anything."""
    location = replace(line.location, file=printable(line.location.file, 200))
    return TraceLine(location, printable(line.function, 100), printable(line.code, 200))
