"""Tries the checks on the reference and the stub, and records what the handout will replay."""

import re
from functools import partial
from pathlib import Path
from typing import NoReturn

import pytest
from msgspec.structs import replace

from autograder.build.error_locator import Locator
from autograder.build.from_notebook import cell_trees
from autograder.build.refusals import boundary
from autograder.build.refusals.watcher import Watcher
from autograder.build.time_limit import time_limit
from autograder.course.assignment import files_below, parse_file, read_text
from autograder.course.solution import Solution
from autograder.runtime.checks.execution import Execution, Transport
from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.checks.pickling import places_of
from autograder.runtime.checks.proxy.link import connect
from autograder.runtime.checks.proxy.recording import NotRecorded, Recording, nudged, recorder, replayer
from autograder.runtime.errors import UnsoundChecks
from autograder.runtime.grading.grader import Grader, blank_execution
from autograder.runtime.grading.host import transport_to
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.status import Status
from autograder.runtime.submission.read import Submission
from autograder.runtime.text import points

_SEED_NOTE = "a global seed does not reach student code, which runs in another process: pass a generator."
_OUTPUT_NOTE = "a test must show what is saved below its cell. Run the whole notebook, and save it."
_PROCESS_NOTE = 'if it passes in a single process, see "What cannot cross" in docs/boundary.md.'


def try_loading(grader: Grader, solution: Solution) -> None:
    try:
        with time_limit(grader.bundle.config.limits.submission_seconds / 2):
            grader.reference.load()
    except (Exception, SystemExit) as error:
        assignment, root = solution.assignment, grader.bundle.root
        originals = {file: assignment.reference_file(file) for file in solution.texts}
        provided = {str(root / name): assignment.published_files[name] for name in grader.bundle.public.provided}
        places = [(file, line) for file, line in places_of(error) if file in originals or file in provided]
        file, line = places[-1] if places else (next(iter(originals)), 1)
        if file in provided:
            message = f"this file cannot be imported: {type(error).__name__}: {error}"
            raise assignment.error(provided[file], line, message) from None
        message = f"the reference cannot be loaded: {type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            folder = f"assignments/{assignment.name}/"
            message = f"{error.name} cannot be imported. Install it or, if it is your own file, move it to {folder}."
        raise assignment.error(originals[file], line, message) from None


def try_reference(
    grader: Grader, sandbox: Sandbox, locator: Locator, checks: list[Check]
) -> tuple[list[Check], dict[str, Recording]]:
    """Require full marks. Returns the checks, now knowing what they use, and the public cases' recordings."""
    bundle, recordings, tried = grader.bundle, {}, []
    trees = {copy: parse_file(locator.assignment, path) for copy, path in locator.originals.items()}
    watcher = Watcher(trees | cell_trees(locator.assignment))
    files = _file_times(bundle.root)
    host = sandbox.host(Submission.of_source(bundle.private.reference, bundle))
    try:
        for check in checks:
            executions = []
            for case in check.cases:
                execution = blank_execution(bundle, check, case)
                execution.allows_operators, execution.is_recording = True, check.is_public
                record = partial(_record, grader, watcher, case, execution)
                outcome, execution, recording = grader.suite.isolated(execution, record, transport_to(host))
                host.end_check()
                if not outcome.passed:
                    _refuse_reference(grader, locator, case, outcome, host.loaded.notes)
                if recording:
                    recordings[case] = recording
                executions.append(execution)
            item = grader.suite.items[check.cases[0]]
            _refuse_if_blind(locator, check, item, executions)
            if check.may_keep_state:
                _refuse_changed_files(locator, item, files, _file_times(bundle.root))
            uses = sorted(set().union(*(execution.names_used for execution in executions)))
            uses_operators = any(execution.used_operators for execution in executions)
            largest_reply = max(execution.largest_reply for execution in executions)
            tried.append(replace(check, uses=uses, uses_operators=uses_operators, largest_reply=largest_reply))
    finally:
        host.close()
    return tried, recordings


def _record(
    grader: Grader, watcher: Watcher, case: str, execution: Execution, student: Transport
) -> tuple[Outcome, Execution, Recording]:
    bundle = grader.bundle
    recording: Recording = []
    reference = grader.reference.transport()
    if execution.is_recording:
        reference = boundary.refusing_paths(recorder(reference, recording), bundle.root)
    connect(execution, boundary.refusing_paths(student, bundle.root), reference)
    with time_limit(5 * bundle.config.limits.check_seconds), watcher.watching(execution):
        return grader.suite.run(case, execution), execution, recording


def _refuse_if_blind(locator: Locator, check: Check, item: pytest.Function, executions: list[Execution]) -> None:
    is_blind = check.worth and not any(execution.requests for execution in executions)
    # A notebook's points come over as they are.
    if is_blind and not re.search("check_submitted_files|run_cells", read_text(item.path)):
        message = f"{item.originalname} never uses student code, so it cannot fail. Call `student`, or weigh it 0."
        raise locator.error(item, message, None, UnsoundChecks)


def _file_times(root: Path) -> dict[str, int]:
    return {name: path.stat().st_mtime_ns for name, path in files_below(root).items()}


def _refuse_changed_files(
    locator: Locator, item: pytest.Function, before: dict[str, int], after: dict[str, int]
) -> None:
    """Every submission is graded from these files, and no fork keeps a change to them from the next."""
    if changed := sorted({name for name, _ in before.items() ^ after.items()}):
        message = f"{item.originalname} writes to {changed[0]}, where the next submission would find it. Use tmp_path."
        raise locator.error(item, message)


def _refuse_reference(grader: Grader, locator: Locator, case: str, outcome: Outcome, notes: list[str]) -> NoReturn:
    item = grader.suite.items[case]
    if missing := getattr(outcome.error, "argname", None):
        raise locator.error(
            item, f"{item.name} asks for a fixture {missing!r}, which does not exist. Check its spelling."
        )
    if outcome.status is Status.ERROR:
        detail = re.sub(r".*?(staff\.|cannot run:) ", "", outcome.message, count=1)
        raise locator.error(item, f"{item.name} cannot run: {detail}", outcome.error)
    if outcome.status is Status.SKIPPED:
        why = str(outcome.error) or "it is marked as expected to fail"
        message = f"{item.name} is skipped, so nobody could earn its points ({why}). Mend it or remove it."
        raise locator.error(item, message, outcome.error, UnsoundChecks)
    where = "".join(f" ({line.location})" for line in outcome.frames[-1:])
    notes = [note for note in notes if "raised" in note]
    if "expected_output='" in (source := read_text(item.path)) and " should show " in outcome.message:
        notes.append(_OUTPUT_NOTE)
    else:
        notes.append(_SEED_NOTE if "random.seed(" in source and "run_cells" not in source else _PROCESS_NOTE)
    remarks = "".join(f"\n  Note: {note}" for note in notes)
    message = f"the reference misses full marks on {item.name}. Fix one of them.\n  {outcome.message}{where}{remarks}"
    raise locator.error(item, message, outcome.error, UnsoundChecks)


def try_replay(grader: Grader, locator: Locator) -> None:
    """Run public checks on answers changed in their last digits: the calls to the reference must stay the same."""
    for check in grader.bundle.public.checks:
        for case in check.cases:
            if recording := grader.bundle.public.recordings.get(case):
                execution = blank_execution(grader.bundle, check, case)
                execution.is_recording = True
                replay = partial(_replay, grader, case, execution)
                error = grader.suite.isolated(execution, replay, replayer(recording, exact=True))
                if isinstance(error, NotRecorded):
                    message = (
                        "this public check passes student output, or something else that varies, to `reference`. "
                        "The handout can only replay recorded calls: draw inputs from `rng`, or make the check hidden."
                    )
                    raise locator.error(grader.suite.items[case], message, error)


def _replay(grader: Grader, case: str, execution: Execution, recorded: Transport) -> BaseException | None:
    connect(execution, nudged(grader.reference.transport()), recorded)
    return grader.suite.run(case, execution).error


def try_stub(grader: Grader, sandbox: Sandbox, locator: Locator) -> None:
    bundle = grader.bundle
    result = grader.grade(Submission.of_source(bundle.public.stub, bundle), sandbox)
    for question in result.questions:
        earned, possible = result.question_score(question)
        # A notebook may well ask only that its given cells run.
        if earned == possible > 0 and (bundle.config.questions[question].defines or not bundle.public.outline):
            first = next(check for check in bundle.checks if check.question == question)
            message = (
                f"the stub already earns all {points(possible)} points of {question}. "
                "Put solution markers around what students write, or strengthen the checks."
            )
            raise locator.error(grader.suite.items[first.cases[0]], message, None, UnsoundChecks)
