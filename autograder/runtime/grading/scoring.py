"""Turns a submission's runs into a `Result`."""

import contextlib
import math
from itertools import groupby

from msgspec.structs import replace

from autograder.runtime.checks.assertions.figures import render
from autograder.runtime.checks.failure import Draw
from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.diagnosis.known_mistakes import recognise
from autograder.runtime.diagnosis.telling import case_results, leading_case, told, verdict_only
from autograder.runtime.grading.case_runner import Run
from autograder.runtime.grading.concerns import find_concerns
from autograder.runtime.model.bundle import Bundle, Check, Mistake
from autograder.runtime.model.result import CheckResult, HandMarked, LeaderboardEntry, Result, total
from autograder.runtime.model.status import Status
from autograder.runtime.text import printable

_MAX_FIGURES = 3  # of one check


def unscored(bundle: Bundle, checks: list[Check], problem: str) -> Result:
    entries = [CheckResult(check, 0, Status.MISSING, message="Nothing was graded.") for check in checks]
    return _result(bundle, entries, problem=printable(problem, 2000))


def score(bundle: Bundle, runs: list[Run], notes: list[str], blocked: list[str], pictures: bool) -> Result:
    shown = {run.case: _shown_outcome(run) for run in runs}
    # While an earlier question may be the cause, a hint about this one could be false.
    failures = {
        run.case: shown[run.case].fingerprint
        for run in runs
        if run.check.is_public and run.credit < 1 and not run.waits_for
    }
    named = recognise(failures, bundle.public.mistakes) if failures else {}
    entries: dict[str, CheckResult] = {}
    illustrated: set[tuple[str, str]] = set()
    for check, cases in groupby(runs, lambda run: run.check):
        entries[check.id] = _entry(bundle, check, list(cases), named, illustrated if pictures else None)
    leaderboard = {
        board[0]: LeaderboardEntry(board[0], run.outcome.leaderboard, board[1])
        for run in runs
        if (board := run.check.leaderboard) and run.outcome.leaderboard is not None
    }
    said = "".join(entry.message + entry.hint for entry in entries.values() if entry.check.visibility == "visible")
    return _result(
        bundle,
        [entries[check.id] for check in bundle.checks if check.id in entries],
        notes=[printable(note, 600) for note in notes[:30] if note not in said],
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


def _shown_outcome(run: Run) -> Outcome:
    if run.credit == 1:
        return Outcome(credit=1.0)
    own, rerun = run.outcome, run.rerun
    if rerun and run.carried and (rerun.status, rerun.message) != (own.status, own.message):
        return verdict_only(rerun, run.carried)  # its own run shows the earlier question's fault, or a blend of both
    return own


def _entry(
    bundle: Bundle, check: Check, runs: list[Run], named: dict[str, Mistake], illustrated: set[tuple[str, str]] | None
) -> CheckResult:
    outcomes = {run.case: _shown_outcome(run) for run in runs}
    entry = CheckResult(
        check,
        check.worth,
        Status.PASSED,
        carried=list(dict.fromkeys(question for run in runs for question in run.carried)),
        margins=[margin for run in runs for margin in run.execution.margins],
    )
    if all(run.credit == 1 for run in runs):
        attached = [draw for run in runs for draw in run.execution.figures if not run.carried]
        figures = _draw(attached) if illustrated is not None else []
        return replace(entry, figures=figures, cases=case_results(check, outcomes))
    share = math.fsum(run.credit for run in runs) / len(runs)
    entry = replace(entry, score=max(0.0, min(round(check.worth * share, 2), round(check.worth - 0.01, 6))))
    if check.hide_errors is not None:
        return replace(entry, status=Status.WRONG, subject=check.id, message=check.hide_errors)
    run = runs[list(outcomes).index(leading_case(outcomes, named))]
    entry = told(replace(entry, waits_for=run.waits_for), outcomes, named, bundle)
    if illustrated is None or outcomes[run.case] is not run.outcome:
        return entry
    draws = run.execution.figures
    if run.outcome.figures and (key := (run.outcome.subject, check.visibility)) not in illustrated:
        illustrated.add(key)  # one picture of each definition's failure is enough, and each takes time
        draws = run.outcome.figures + draws
    return replace(entry, figures=_draw(draws))


def _draw(draws: list[Draw]) -> list[bytes]:
    figures = []
    for draw in draws[:_MAX_FIGURES]:
        # A wrong answer may be impossible to draw, and a picture never costs a score.
        with contextlib.suppress(Exception):
            figures.append(render(draw))
    return figures
