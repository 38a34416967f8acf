"""Turns a submission's runs into a `Result`."""

import contextlib
import math
from itertools import groupby

from msgspec.structs import replace

from autograder.runtime.checks.assertions.figures import render
from autograder.runtime.checks.failure import Draw
from autograder.runtime.diagnosis.known_mistakes import recognise
from autograder.runtime.grading.case_runner import Run
from autograder.runtime.grading.concerns import find_concerns
from autograder.runtime.model.bundle import Bundle, Check, Mistake
from autograder.runtime.model.result import CaseResult, CheckResult, HandMarked, LeaderboardEntry, Result, total
from autograder.runtime.model.source import TraceLine
from autograder.runtime.model.status import Status
from autograder.runtime.text import printable

_MAX_FIGURES = 3  # of one check


def unscored(bundle: Bundle, checks: list[Check], problem: str) -> Result:
    entries = [CheckResult(check, 0, Status.MISSING, message="Nothing was graded.") for check in checks]
    return _result(bundle, entries, problem=printable(problem, 2000))


def score(bundle: Bundle, runs: list[Run], notes: list[str], blocked: list[str], pictures: bool) -> Result:
    # While an earlier question may be the cause, a hint about this one could be false.
    failures = {
        run.case: run.outcome.fingerprint
        for run in runs
        if run.check.is_public and run.credit < 1 and not run.waits_for
    }
    named = recognise(failures, bundle.public.mistakes) if failures else {}
    entries: dict[str, CheckResult] = {}
    illustrated: set[tuple[str, str]] = set()
    for check, cases in groupby(runs, lambda run: run.check):
        own_runs = list(cases)
        entry = _entry(check, own_runs, named, illustrated if pictures else None)
        entries[check.id] = replace(entry, cases=_cases(check, own_runs))
    leaderboard = {
        board[0]: LeaderboardEntry(board[0], run.outcome.leaderboard, board[1])
        for run in runs
        if (board := run.check.leaderboard) and run.outcome.leaderboard is not None
    }
    told = "".join(entry.message + entry.hint for entry in entries.values() if entry.check.visibility == "visible")
    return _result(
        bundle,
        [entries[check.id] for check in bundle.checks if check.id in entries],
        notes=[printable(note, 600) for note in notes[:30] if note not in told],
        leaderboard=list(leaderboard.values()),
        concerns=find_concerns(list(entries.values()), runs),
        blocked=sorted(
            {printable(action, 50) for action in blocked[:5]}.union(*(run.execution.blocked for run in runs))
        ),
    )


def _result(bundle: Bundle, entries: list[CheckResult], **details: object) -> Result:
    graded = {entry.check.question for entry in entries}
    questions = {name: question.title or name for name, question in bundle.config.questions.items() if name in graded}
    ungraded = total(bundle.public.hidden_points.get(name, 0) for name in questions) if bundle.is_handout else 0
    by_hand = [HandMarked(name, q.title or name, q.hand_marked) for name, q in bundle.config.hand_marked.items()]
    return Result(bundle.config.title, questions, entries, ungraded_points=ungraded, hand_marked=by_hand, **details)  # type: ignore[arg-type]


def _entry(
    check: Check, runs: list[Run], named: dict[str, Mistake], illustrated: set[tuple[str, str]] | None
) -> CheckResult:
    failed = [run for run in runs if run.credit < 1]
    carried = list(dict.fromkeys(question for run in runs for question in run.carried))
    margins = [margin for run in runs for margin in run.execution.margins]
    if not failed:
        attached = [draw for run in runs for draw in run.execution.figures if not run.carried]
        figures = _draw(attached) if illustrated is not None else []
        return CheckResult(check, check.worth, Status.PASSED, figures=figures, carried=carried, margins=margins)
    share = math.fsum(run.credit for run in runs) / len(runs)
    earned = max(0.0, min(round(check.worth * share, 2), round(check.worth - 0.01, 6)))
    if check.hide_errors is not None:
        return CheckResult(check, earned, Status.WRONG, check.id, check.hide_errors, carried=carried, margins=margins)
    run = next((run for run in failed if run.case in named), failed[0])
    outcome, mistake = run.outcome, named.get(run.case)
    message = printable(outcome.message, 1500)
    # The numbers may be off because of the earlier question's error too.
    is_doubtful = run.waits_for or (run.carried and outcome.fingerprint and outcome.fingerprint.measures)
    draws = run.execution.figures
    if illustrated is not None and outcome.figures and (key := (outcome.subject, check.visibility)) not in illustrated:
        illustrated.add(key)  # one picture of each definition's failure is enough, and each takes time
        draws = outcome.figures + draws
    return CheckResult(
        check,
        earned,
        outcome.status,
        subject=printable(outcome.subject, 100),
        message=message,
        hint=mistake.hint if mistake else "" if is_doubtful else outcome.hint,
        mistake=mistake.id if mistake else None,
        frames=[_printable_line(line) for line in outcome.frames[-5:]],
        printed=printable(outcome.printed, 600).rstrip(),
        figures=_draw(draws) if illustrated is not None else [],
        carried=carried,
        margins=margins,
        waits_for=run.waits_for,
    )


def _cases(check: Check, runs: list[Run]) -> list[CaseResult]:
    if len(runs) == 1 or check.hide_errors is not None:
        return []
    cases = []
    for number, (label, run) in enumerate(zip(check.labels, runs), 1):
        label = printable(label, 80) or f"case {number}"
        if run.credit == 1:
            cases.append(CaseResult(label, Status.PASSED))
        else:
            cases.append(CaseResult(label, run.outcome.status, printable(run.outcome.message, 1500)))
    return cases


def _printable_line(line: TraceLine) -> TraceLine:
    """The worker wrote it, so it may hold anything."""
    location = replace(line.location, file=printable(line.location.file, 200))
    return TraceLine(location, printable(line.function, 100), printable(line.code, 200))


def _draw(draws: list[Draw]) -> list[bytes]:
    figures = []
    for draw in draws[:_MAX_FIGURES]:
        # A wrong answer may be impossible to draw, and a picture never costs a score.
        with contextlib.suppress(Exception):
            figures.append(render(draw))
    return figures
